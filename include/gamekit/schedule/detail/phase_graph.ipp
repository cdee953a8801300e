#pragma once

#include "phase_graph.hpp"

#include "../../core/detail/fail.hpp"
#include "phase_sorter.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY PhaseGraph::~PhaseGraph() {
    // A system's closure may use the handle of another as it dies.
    for (const Owned<Phase>& phase : phases_) {
        for (const Owned<ScheduledSystem>& system : phase->systems) {
            system->removed = true;
        }
    }
}

GAMEKIT_DETAIL_BODY void PhaseGraph::addPhase(std::string_view name, std::vector<std::string> after, bool flushAfter,
                                              Phase* follower) {
    auto phase = makeOwned<Phase>();
    phase->name = name;
    phase->after = std::move(after);
    phase->flushAfter = flushAfter;
    phases_.reserveMore();
    phaseNames_.reserveMore();
    if (follower != nullptr) {
        follower->after.push_back(phase->name);
    }
    phaseNames_.add(*phase);
    phase->rankedBefore = std::exchange(follower != nullptr ? follower->rankedBefore : lastRanked_, phase.get());
    phases_.push_back(std::move(phase));
}

GAMEKIT_DETAIL_BODY ScheduledSystem& PhaseGraph::addSystem(Phase& phase, std::string_view name, SystemCallback work,
                                                           Lifetime::Watch& watch) {
    auto system = makeOwned<ScheduledSystem>();
    system->name = name;
    system->phase = &phase;
    system->work = std::move(work);
    watch = system->lifetime.watch();
    closeGapsIfMany(phase);
    phase.systems.reserveMore();
    if (!name.empty()) {
        systemNames_.add(*system);
    }
    system->number = phase.addedCount++;
    ++phase.revision;
    return *phase.systems.push_back(std::move(system));
}

GAMEKIT_DETAIL_BODY void PhaseGraph::removeSystem(ScheduledSystem& system) noexcept {
    if (removalsWait_) {
        system.leaving = true;
        anyLeaving_ = true;
        return;
    }
    system.removed = true;
    ++system.phase->removedCount;
    ++system.phase->revision;
    if (!system.name.empty()) {
        systemNames_.remove(system);
    }
    if (&system != calling_) {
        dropClosures(system);
    }
}

GAMEKIT_DETAIL_BODY PhaseGraph::RemovalsWait::~RemovalsWait() {
    graph_->removalsWait_ = false;
    if (!graph_->anyLeaving_) {
        return;
    }
    graph_->anyLeaving_ = false;
    for (const Owned<Phase>& phase : graph_->phases_) {
        for (const Owned<ScheduledSystem>& system : phase->systems) {
            if (system->leaving && !system->removed) {
                graph_->removeSystem(*system);
            }
        }
    }
}

GAMEKIT_DETAIL_BODY PhaseGraph::Call::~Call() {
    if (ScheduledSystem& system = *std::exchange(graph_->calling_, nullptr); system.removed) {
        dropClosures(system);
    }
}

GAMEKIT_DETAIL_BODY void PhaseGraph::closeGapsIfMany(Phase& phase) noexcept {
    if (2 * phase.removedCount > phase.systems.size()) {
        phase.systems.keepIf([](const Owned<ScheduledSystem>& system) { return !system->removed; });
        phase.removedCount = 0;
        ++phase.revision;
    }
}

GAMEKIT_DETAIL_BODY const Vector<Phase*>& PhaseGraph::order() {
    if (order_.size() != phases_.size()) [[unlikely]] {
        sort();
    }
    return order_;
}

GAMEKIT_DETAIL_BODY void PhaseGraph::requireIdle(const char* operation) const {
    if (running) [[unlikely]] {
        fail<InvalidOperation>({operation}, "the schedule is running; call this between runs");
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void PhaseGraph::sort() {
    order_ = PhaseSorter{lastRanked_, phases_.size(), phaseNames_}.sorted();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void PhaseGraph::dropClosures(ScheduledSystem& system) noexcept {
    const SystemCallback work = std::move(system.work);
    const ConditionCallback condition = std::move(system.condition);
}

} // namespace gamekit::detail
