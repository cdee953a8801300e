#pragma once

#include "phase_graph.hpp"
#include "tracers.hpp"

#include <cstdint>

namespace gamekit::detail {

class AnyExecutor;

/// One call of `run` or `runSystem`.
struct SchedulePass {
    const char* operation;
    PhaseGraph& graph;
    const Tracers& tracers;
    World& world;
    float delta;
    std::uint64_t tick;
    const AnyExecutor* executor; // null for one system at a time
};

} // namespace gamekit::detail
