#pragma once

#include "phase_schedule.hpp"

#include "detail/durations.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY PhaseSchedule& PhaseSchedule::operator=(PhaseSchedule&& other) {
    requireIdle("PhaseSchedule::operator=");
    other.requireIdle("PhaseSchedule::operator=");
    other.movedAway_ = true;
    movedAway_ = false;
    graph_ = std::move(other.graph_);
    tracers_ = std::exchange(other.tracers_, {});
    return *this;
}

GAMEKIT_DETAIL_BODY PhaseSchedule::~PhaseSchedule() {
    if (isRunning()) [[unlikely]] {
        detail::fatal("~PhaseSchedule: the schedule is running; destroy it after the tick");
    }
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::addPhase(std::string_view name, std::vector<std::string> after,
                                                 bool flushAfter) {
    requireNewPhase("PhaseSchedule::addPhase", name);
    if (!graph_) {
        graph_ = detail::makeOwned<detail::PhaseGraph>();
    }
    graph_->addPhase(name, std::move(after), flushAfter, nullptr);
    movedAway_ = false;
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::insertPhase(std::string_view name, std::string_view after,
                                                    std::string_view before, bool flushAfter) {
    constexpr const char* kOperation = "PhaseSchedule::insertPhase";
    requireNewPhase(kOperation, name);
    const detail::Phase& leader = requirePhase(kOperation, after);
    detail::Phase& follower = requirePhase(kOperation, before);
    if (&leader == &follower) {
        detail::fail<InvalidOperation>({kOperation},
                                       {"nothing can run both after and before \"", after, "\"; name two phases"});
    }
    graph_->addPhase(name, {leader.name}, flushAfter, &follower);
}

GAMEKIT_DETAIL_BODY SystemHandle PhaseSchedule::addSystem(std::string_view phaseName, std::string_view name,
                                                          System work) {
    if (name.empty()) {
        detail::fail<InvalidOperation>({kAddSystem}, "the system's name is empty; give it one or leave it out");
    }
    if (const detail::ScheduledSystem* const taken = findSystem(name)) {
        detail::fail<DuplicateRegistration>({kAddSystem}, {"system \"", name, "\" is already in phase \"",
                                                           taken->phase->name, "\"; choose another name"});
    }
    return append(phaseName, name, std::move(work));
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::runPhases(World& world, float delta, std::uint64_t tick,
                                                  const detail::AnyExecutor* executor) {
    constexpr const char* kOperation = "PhaseSchedule::run";
    requireRunnable(kOperation, delta);
    if (!graph_) {
        return;
    }
    graph_->running = true;
    const detail::ScopeExit endRun{[this] { graph_->running = false; }};
    for (detail::Phase* const phase : graph_->order()) {
        detail::PhaseGraph::closeGapsIfMany(*phase);
        bool serial = false;
        if (tracers_.inspector.beforePhase) [[unlikely]] {
            tracers_.inspector.beforePhase(*phase, serial);
        }
        const detail::SchedulePass pass{kOperation, *graph_, tracers_, world, delta, tick, serial ? nullptr : executor};
        tracers_.trace(*phase, nullptr, [&] {
            for (std::size_t position = 0; position < phase->systems.size();) {
                if (detail::ScheduledSystem& system = *phase->systems[position]; system.declares && !system.removed) {
                    position = graph_->runGroup(pass, system, position);
                } else {
                    takeTurn(pass, system);
                    ++position;
                }
            }
            if (phase->flushAfter) {
                flush(pass, "after phase", *phase);
            }
        });
    }
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::runSystem(std::string_view name, World& world, float delta,
                                                  std::uint64_t tick) {
    constexpr const char* kOperation = "PhaseSchedule::runSystem";
    requireRunnable(kOperation, delta);
    detail::ScheduledSystem* const system = findSystem(name);
    if (system == nullptr) {
        detail::fail<MissingRegistration>(
            {kOperation}, {"no system is named \"", name, "\"; name it with addSystem(phase, name, work)"});
    }
    graph_->running = true;
    const detail::ScopeExit endRun{[this] { graph_->running = false; }};
    const detail::SchedulePass pass{kOperation, *graph_, tracers_, world, delta, tick, nullptr};
    if (system->declares) {
        graph_->runGroup(pass, *system, detail::kByItself);
    } else {
        takeTurn(pass, *system);
    }
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::setTracer(Tracer begin, Tracer end) {
    requireIdle("PhaseSchedule::setTracer");
    tracers_.begin = std::move(begin);
    tracers_.end = std::move(end);
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::requireIdle(const char* operation) const {
    if (graph_) {
        graph_->requireIdle(operation);
    }
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::requireRunnable(const char* operation, float delta) const {
    requireIdle(operation);
    if (!detail::isFiniteAndNotNegative(delta)) [[unlikely]] {
        detail::fail<InvalidOperation>({operation}, "the delta is negative or not finite; pass a step in seconds");
    }
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::requireNewPhase(const char* operation, std::string_view name) const {
    requireIdle(operation);
    if (name.empty()) {
        detail::fail<InvalidOperation>({operation}, "the name is empty; give the phase a name");
    }
    if (graph_ && graph_->findPhase(name) != nullptr) {
        detail::fail<DuplicateRegistration>({operation},
                                            {"phase \"", name, "\" is already declared; choose another name"});
    }
}

GAMEKIT_DETAIL_BODY detail::Phase& PhaseSchedule::requirePhase(const char* operation, std::string_view name) const {
    detail::Phase* const phase = graph_ ? graph_->findPhase(name) : nullptr;
    if (phase == nullptr) {
        detail::fail<MissingRegistration>({operation}, {"phase \"", name, "\" is not declared; call addPhase first"});
    }
    return *phase;
}

GAMEKIT_DETAIL_BODY SystemHandle PhaseSchedule::append(std::string_view phaseName, std::string_view name, System work) {
    requireIdle(kAddSystem);
    detail::Phase& phase = requirePhase(kAddSystem, phaseName);
    if (!work) {
        detail::fail<InvalidOperation>(
            {kAddSystem}, {"the function for phase \"", phaseName, "\" is empty; pass one that can be called"});
    }
    SystemHandle handle;
    handle.graph_ = graph_.get();
    handle.system_ = &graph_->addSystem(phase, name, std::move(work), handle.watch_);
    return handle;
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::flush(const detail::SchedulePass& pass, const char* when,
                                              const detail::Phase& phase) {
    if (const std::string conflict = detail::WorldAccess::core(pass.world).commands.flush(pass.operation);
        !conflict.empty()) {
        detail::fail<BatchConflict>({pass.operation}, {"in the flush ", when, " \"", phase.name, "\", ", conflict});
    }
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::takeTurn(const detail::SchedulePass& pass, detail::ScheduledSystem& system) {
    if (system.removed) {
        return;
    }
    if (!system.exclusive) {
        pass.world.runPhase([&] { callIfDue(pass, system); });
        return;
    }
    // Without the guard, the World itself can't tell that it is in use.
    const detail::ScopeExit requireWorld{[watch = detail::WorldAccess::core(pass.world).lifetime.watch()] {
        if (watch.hasEnded()) {
            detail::fatal("a World was destroyed inside its own exclusive system; destroy it afterwards");
        }
    }};
    flush(pass, "before an exclusive system of phase", *system.phase);
    callIfDue(pass, system);
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::callIfDue(const detail::SchedulePass& pass, detail::ScheduledSystem& system) {
    const detail::PhaseGraph::Call call{pass.graph, system};
    bool due = !pass.tracers.isSwitchedOff(system);
    if (due && system.condition) {
        system.condition(pass.world, due);
    }
    if (due && !system.removed) {
        pass.tracers.trace(*system.phase, &system, [&] { system.work(pass.world, pass.delta, pass.tick); });
    }
}

GAMEKIT_DETAIL_BODY PhaseSchedule createConventionalSchedule() {
    PhaseSchedule schedule;
    schedule.addPhase("input");
    schedule.addPhase("simulate", {"input"});
    schedule.addPhase("resolve", {"simulate"});
    schedule.addPhase("present", {"resolve"});
    schedule.addPhase("flush", {"present"}, /*flushAfter*/ true);
    return schedule;
}

} // namespace gamekit

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void ScheduleAccess::setInspector(const char* operation, PhaseSchedule& schedule,
                                                      InspectorHooks inspector) {
    schedule.requireIdle(operation);
    schedule.tracers_.inspector = std::move(inspector);
}

} // namespace gamekit::detail
