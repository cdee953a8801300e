#pragma once

#include "../core/errors.hpp"
#include "../core/event_scope.hpp"
#include "../core/keys.hpp"
#include "../ecs/world.hpp"
#include "../wire/wire_format.hpp"
#include "detail/basics.hpp"

#include <cstdint>
#include <type_traits>

namespace gamekit::net {

namespace detail {
class CueLedger;
class Simulation;
} // namespace detail

/// Sounds, sparks and other one-off effects of ticks that may run more than once. Two cues are the same if their tick,
/// key and payload are. Listeners run between ticks, in the order of emission, and must leave the state alone.
class Cues {
public:
    /// Takes cues and drops them, so that a step function can run with no session, as in a SyncTest.
    Cues() = default;

    /// Notes a cue of the running tick. The payload needs a description and a default value. Does nothing in the hooks
    /// and observers of a restore. Throws InvalidOperation anywhere else outside a tick, and in `eachParallel`.
    /// Systems that run side by side need declare nothing for it: their cues come out in the order of a serial run.
    template <class T>
    void add(const EventKey<T>& key, const std::type_identity_t<T>& payload) {
        if (takesCues()) {
            [[maybe_unused]] static const bool whole = requireWhole(key, *gamekit::detail::describe<T>());
            const gamekit::detail::Workers::TableLock lock{guard().workers()}; // systems share the ledger's bytes
            WireWriter out = beginCue();
            WireFormat::write(out, *world_, payload);
            endCue(key, &publish<T>);
        }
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

    using Publish = void (*)(EventScope&, const EventKeyBase&, const World&, detail::ByteView payload);

    Cues(const World& world, detail::CueLedger* ledger) noexcept : world_{&world}, ledger_{ledger} {}

    [[nodiscard]] const gamekit::detail::StructuralGuard& guard() const noexcept {
        return gamekit::detail::WorldAccess::core(*world_).storage.guard;
    }

    [[nodiscard]] bool takesCues() const;
    static bool requireWhole(const EventKeyBase& key, const gamekit::detail::TypeDescription& payload);
    [[nodiscard]] WireWriter beginCue();
    void endCue(const EventKeyBase& key, Publish publishAs);
    static void requireReadBack(WireReader& in, const EventKeyBase& key);

    template <class T>
    static void publish(EventScope& scope, const EventKeyBase& key, const World& world, detail::ByteView bytes) {
        T payload{};
        WireReader in{bytes};
        WireFormat::read(in, world, payload);
        requireReadBack(in, key);
        scope.publish(static_cast<const EventKey<T>&>(key), payload);
    }

    void deliver(std::uint64_t confirmedTicks);

    const World* world_ = nullptr;
    detail::CueLedger* ledger_ = nullptr;
    EventScope predicted_;
    EventScope cancelled_;
    EventScope confirmed_;
    std::uint64_t tick_ = 0;
    bool emitting_ = false;
};

} // namespace gamekit::net

#ifndef GAMEKIT_COMPILED
#include "cues.ipp"
#endif
