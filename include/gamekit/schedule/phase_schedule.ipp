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
    begin_ = std::exchange(other.begin_, nullptr);
    end_ = std::exchange(other.end_, nullptr);
    inspector_ = std::exchange(other.inspector_, nullptr);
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

GAMEKIT_DETAIL_BODY void PhaseSchedule::run(World& world, float delta, std::uint64_t tick) {
    constexpr const char* kOperation = "PhaseSchedule::run";
    requireRunnable(kOperation, delta);
    if (!graph_) {
        return;
    }
    graph_->running = true;
    const detail::ScopeExit endRun{[this] { graph_->running = false; }};
    for (detail::Phase* const phase : graph_->order()) {
        detail::PhaseGraph::closeGapsIfMany(*phase);
        traced(*phase, nullptr, [&] {
            for (const detail::Owned<detail::ScheduledSystem>& system : phase->systems) {
                takeTurn(kOperation, *system, world, delta, tick);
            }
            if (phase->flushAfter) {
                flush(kOperation, world, "after phase", *phase);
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
    takeTurn(kOperation, *system, world, delta, tick);
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::setTracer(Tracer begin, Tracer end) {
    requireIdle("PhaseSchedule::setTracer");
    begin_ = std::move(begin);
    end_ = std::move(end);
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

GAMEKIT_DETAIL_BODY void PhaseSchedule::flush(const char* operation, World& world, const char* when,
                                              const detail::Phase& phase) {
    if (const std::string conflict = detail::WorldAccess::core(world).commands.flush(operation); !conflict.empty()) {
        detail::fail<BatchConflict>({operation}, {"in the flush ", when, " \"", phase.name, "\", ", conflict});
    }
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::takeTurn(const char* operation, detail::ScheduledSystem& system, World& world,
                                                 float delta, std::uint64_t tick) const {
    if (system.removed) {
        return;
    }
    if (!system.exclusive) {
        world.runPhase([&] { callIfDue(system, world, delta, tick); });
        return;
    }
    // Without the guard, the World itself can't tell that it is in use.
    const detail::ScopeExit requireWorld{[watch = detail::WorldAccess::core(world).lifetime.watch()] {
        if (watch.hasEnded()) {
            detail::fatal("a World was destroyed inside its own exclusive system; destroy it afterwards");
        }
    }};
    flush(operation, world, "before an exclusive system of phase", *system.phase);
    callIfDue(system, world, delta, tick);
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::callIfDue(detail::ScheduledSystem& system, World& world, float delta,
                                                  std::uint64_t tick) const {
    const detail::PhaseGraph::Call call{*graph_, system};
    bool due = true;
    if (system.condition) {
        system.condition(world, due);
    }
    if (due && !system.removed) {
        traced(*system.phase, &system, [&] { system.work(world, delta, tick); });
    }
}

GAMEKIT_DETAIL_BODY void PhaseSchedule::tellInspector(const ScheduleSpan& span, bool begins) const {
    if (inspector_) {
        inspector_(span, begins);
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
                                                      SpanCallback inspector) {
    schedule.requireIdle(operation);
    schedule.inspector_ = std::move(inspector);
}

} // namespace gamekit::detail
