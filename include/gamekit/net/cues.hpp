#pragma once

#include "../core/event_scope.hpp"
#include "../core/keys.hpp"
#include "../ecs/world.hpp"
#include "../wire/wire_format.hpp"
#include "detail/basics.hpp"
#include "detail/session/cue_ledger.hpp"

#include <cstdint>
#include <type_traits>

namespace gamekit::net {

namespace detail {
class Simulation;
}

/// Sounds, sparks and other one-off effects of ticks that may run more than once. Two cues are the same if their tick,
/// key and payload are. Listeners run between ticks, in the order of emission, and must leave the state alone.
class Cues {
public:
    /// Takes cues and drops them, so that a step function can run with no session, as in a SyncTest.
    Cues() = default;

    /// Notes a cue of the running tick. The payload needs `fields` and a default value. Does nothing in the hooks and
    /// observers of a restore. Throws InvalidOperation anywhere else outside a tick, and in `eachParallel`.
    template <class T>
    void add(const EventKey<T>& key, const std::type_identity_t<T>& payload) {
        if (world_ == nullptr || (!emitting_ && world_->isReplaying())) {
            return;
        }
        detail::require(emitting_, "Cues::add", "no tick is running; add cues from the step function or its systems");
        detail::requireSerial(*world_, "Cues::add");
        WireWriter out = ledger_.beginCue();
        WireFormat::write(out, *world_, payload);
        ledger_.endCue(tick_, key, &publish<T>);
    }

    /// A temporary key would dangle.
    template <class T>
    void add(const EventKey<T>&&, const std::type_identity_t<T>&) = delete;

    /// Publishes each cue once, as soon as some run of its tick emits it.
    [[nodiscard]] EventScope& predicted() noexcept { return predicted_; }

    /// Publishes a predicted cue once more if its tick is confirmed without it.
    [[nodiscard]] EventScope& cancelled() noexcept { return cancelled_; }

    /// Publishes each real cue once, when its tick is confirmed.
    [[nodiscard]] EventScope& confirmed() noexcept { return confirmed_; }

    /// In a listener, the tick of its cue.
    [[nodiscard]] std::uint64_t tick() const noexcept { return tick_; }

private:
    friend detail::Simulation;

    explicit Cues(const World& world) noexcept : world_{&world} {}

    template <class T>
    static void publish(EventScope& scope, const EventKeyBase& key, const World& world, detail::ByteView bytes) {
        T payload{};
        WireReader in{bytes};
        WireFormat::read(in, world, payload);
        if (const FileResult result = in.finish(); !result) {
            detail::fail<InvalidOperation>({"Cues::add", &key}, {"the payload can't be read back ", result.message()});
        }
        scope.publish(static_cast<const EventKey<T>&>(key), payload);
    }

    void deliver(std::uint64_t confirmedTicks) {
        ledger_.settle(confirmedTicks, [&](const detail::Cue& cue, detail::CueFate fate) {
            using enum detail::CueFate;
            tick_ = cue.tick;
            EventScope& scope = fate == Predicted ? predicted_ : fate == Cancelled ? cancelled_ : confirmed_;
            cue.publish(scope, *cue.key, *world_, ledger_.payloadOf(cue));
        });
    }

    const World* world_ = nullptr;
    detail::CueLedger ledger_;
    EventScope predicted_;
    EventScope cancelled_;
    EventScope confirmed_;
    std::uint64_t tick_ = 0;
    bool emitting_ = false;
};

} // namespace gamekit::net
