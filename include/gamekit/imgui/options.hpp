#pragma once

#include "../definitions/definitions.hpp"
#include "../schedule/phase_schedule.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace gamekit::imgui {

/// How an Inspector is set up.
struct Options {
    /// Its systems are timed, can be switched off, and are named when they change a field. Its tracer stays.
    PhaseSchedule* schedule = nullptr;

    /// What can be instantiated. It must outlive the Inspector.
    const Definitions* definitions = nullptr;

    std::size_t historyTicks = 600;                    ///< How far back the timeline and the plots reach.
    std::size_t historyBytes = std::size_t{64} << 20U; ///< The most memory for the timeline's snapshots.

    /// Called after the timeline has restored the World, with the tick that runs next. Set the game's own counters
    /// here.
    std::function<void(std::uint64_t tick)> onRestored{};

    /// The path of the value that names a member, such as "name" or "person.name". Lists and links show it, and a
    /// search finds it.
    std::string namedBy{};
};

} // namespace gamekit::imgui
