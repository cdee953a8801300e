#pragma once

#include "../core/event_scope.hpp"
#include "../ecs/world.hpp"
#include "../wire/wire_format.hpp"
#include "cues.hpp"
#include "detail/replay/replay_handle.hpp"
#include "detail/rules.hpp"
#include "tick.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

namespace gamekit::net {

/// Plays what Session::record wrote, through the same step function. It borrows the World.
template <class Input, class Order = NoOrders>
class Replay {
public:
    /// A replay with nothing open.
    Replay(const WireFormat& wire, World& world, std::function<void(const Tick<Input, Order>&)> stepFunction)
        : rules_{"Replay", world, std::move(stepFunction)}, playback_{wire, world, rules_} {}

    /// Checks and copies a recording, and restores its first state. One that was cut short ends at the cut. Throws
    /// LoadError, and changes nothing, if it is damaged or of another Schema, Definitions, Input, Order or game
    /// version.
    void open(std::span<const std::byte> bytes, std::string_view gameVersion = {}) {
        playback_.open(bytes, gameVersion);
    }

    /// Like `open`, but returns the failure.
    FileResult tryOpen(std::span<const std::byte> bytes, std::string_view gameVersion = {}) {
        return playback_.tryOpen(bytes, gameVersion);
    }

    /// Runs one tick and delivers its cues. False at the end.
    bool step() { return playback_.step(); }

    /// Goes to where `target` runs next, from the nearest keyframe. The ticks on the way count as replayed and give no
    /// cues. Throws InvalidOperation for a tick that is not from `firstTick` to `endTick`.
    void seek(std::uint64_t target) { playback_.seek(target); }

    /// The tick that runs next.
    [[nodiscard]] std::uint64_t tick() const noexcept { return playback_.tick(); }

    /// The first tick that was recorded.
    [[nodiscard]] std::uint64_t firstTick() const noexcept { return playback_.firstTick(); }

    /// The tick after the last.
    [[nodiscard]] std::uint64_t endTick() const noexcept { return playback_.endTick(); }

    /// True if the file stops before its end mark, as after a crash, so that the match may have gone on.
    [[nodiscard]] bool isCut() const noexcept { return playback_.isCut(); }

    /// The ticks in a second of the match.
    [[nodiscard]] std::uint32_t tickRate() const noexcept { return playback_.tickRate(); }

    /// Each cue is both predicted and confirmed at once.
    [[nodiscard]] Cues& cues() noexcept { return playback_.cues(); }

    /// Publishes kCheckpoint, and kDesync if the game no longer plays as it did. The next keyframe heals that.
    [[nodiscard]] EventScope& events() noexcept { return playback_.events(); }

private:
    detail::RulesFor<Input, Order> rules_;
    detail::ReplayHandle playback_;
};

} // namespace gamekit::net
