#pragma once

#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/threads/workers.hpp"
#include "phase.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// A system's place in its group, and what it has done in the present run.
struct Turn {
    enum class Visits : std::uint8_t { Unknown, Never, Sometimes };

    const ScheduledSystem* system = nullptr;
    Vector<std::size_t> followers; // by their places in the group, once for each wait
    std::size_t waits = 0;
    std::uint64_t plannedAt = 0;     // of a group's first: the phase's revision
    Visits visits = Visits::Unknown; // whether it calls eachParallel, which tells idle tasks whether to stay

    CommandBatch* lane = nullptr;
    RecentPrefabs* recentPrefabs = nullptr;
    DeclaredSystems::Note* firstNote = nullptr;
    DeclaredSystems::Note* lastNote = nullptr;
    ParallelRun* visiting = nullptr;
    FirstError error;

    // The Dispatcher's.
    std::size_t waitsLeft = 0;
    std::size_t helpers = 0;
    Turn* nextOffer = nullptr;
};

} // namespace gamekit::detail
