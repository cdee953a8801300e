#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/lifetime.hpp"
#include "../core/detail/owned.hpp"
#include "../core/detail/shared_callback.hpp"
#include "../core/detail/unwind.hpp"
#include "../ecs/world.hpp"
#include "detail/durations.hpp"
#include "detail/phase_graph.hpp"
#include "system_handle.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit {

struct ScheduleSpan;

namespace detail {
struct ScheduleAccess;
using SpanCallback = SharedCallback<const ScheduleSpan&, bool /*begins*/>;
} // namespace detail

/// The phase or system that a tracer is told about. The names end in a null and last until the schedule changes.
struct ScheduleSpan {
    std::string_view phase;       ///< The phase, or the one that the system belongs to.
    std::string_view system = ""; ///< The system's name; empty for a phase and for an unnamed system.
    std::size_t systemIndex = 0;  ///< The system's place within its phase. Removing others doesn't change it.
    bool isSystem = false;        ///< False for a whole phase, which includes its flush.
};

/// Orders named phases by their dependencies, and the systems of a phase as they were added.
class PhaseSchedule {
public:
    /// Anything callable as `(World&, float delta, std::uint64_t tick)`.
    using System = detail::SystemCallback;

    /// Anything callable as `(const ScheduleSpan&)`.
    using Tracer = detail::SharedCallback<const ScheduleSpan&>;

    /// A schedule with no phases.
    PhaseSchedule() = default;

    // NOLINTBEGIN(performance-noexcept-move-constructor): moving a running schedule is refused

    /// Takes over the phases and systems. Throws InvalidOperation if `other` is running.
    PhaseSchedule(PhaseSchedule&& other) { *this = std::move(other); }

    /// Takes over the phases and systems. Throws InvalidOperation if either schedule is running.
    PhaseSchedule& operator=(PhaseSchedule&& other) {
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

    // NOLINTEND(performance-noexcept-move-constructor)

    ~PhaseSchedule() {
        if (isRunning()) [[unlikely]] {
            detail::fatal("~PhaseSchedule: the schedule is running; destroy it after the tick");
        }
    }

    /// Declares a phase that runs after the named ones, which may be declared later. Of the phases that are ready, the
    /// earliest declared runs first. With `flushAfter`, the World is flushed once the phase's last system has returned.
    /// Throws DuplicateRegistration for a taken name, InvalidOperation for an empty one or during a run.
    void addPhase(std::string_view name, std::vector<std::string> after = {}, bool flushAfter = false) {
        requireNewPhase("PhaseSchedule::addPhase", name);
        if (!graph_) {
            graph_ = detail::makeOwned<detail::PhaseGraph>();
        }
        graph_->addPhase(name, std::move(after), flushAfter, nullptr);
        movedAway_ = false;
    }

    /// Declares a phase that runs after one declared phase and before another. It counts as declared just ahead of
    /// `before`. Throws as addPhase does, and MissingRegistration for an unknown neighbour.
    void insertPhase(std::string_view name, std::string_view after, std::string_view before, bool flushAfter = false) {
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

    /// Appends a system to a phase.
    /// Throws MissingRegistration for an unknown phase, InvalidOperation for an empty function or during a run.
    SystemHandle addSystem(std::string_view phaseName, System work) { return append(phaseName, {}, std::move(work)); }

    /// Appends a system with a name for runSystem and tracers. Throws DuplicateRegistration if any system has the name.
    SystemHandle addSystem(std::string_view phaseName, std::string_view name, System work) {
        if (name.empty()) {
            detail::fail<InvalidOperation>({kAddSystem}, "the system's name is empty; give it one or leave it out");
        }
        if (const detail::ScheduledSystem* const taken = findSystem(name)) {
            detail::fail<DuplicateRegistration>({kAddSystem}, {"system \"", name, "\" is already in phase \"",
                                                               taken->phase->name, "\"; choose another name"});
        }
        return append(phaseName, name, std::move(work));
    }

    /// Runs every phase. Systems run under the World's structural guard unless they are exclusive. A system's exception
    /// ends the run and passes through, leaving deferred commands queued. Before any system runs, throws
    /// MissingRegistration for an unknown dependency and InvalidOperation for a cycle, a run within a run, or a delta
    /// that is negative or not finite.
    void run(World& world, float delta, std::uint64_t tick) {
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

    /// Gives one named system its turn, as `run` would: if its condition holds, and after a flush only if it is
    /// exclusive. Throws MissingRegistration for an unknown name, InvalidOperation as run does.
    void runSystem(std::string_view name, World& world, float delta, std::uint64_t tick) {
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

    /// Calls `begin` before and `end` after each phase and system, for a profiler. Every `begin` that returns gets its
    /// `end`, even if a system throws. Either may be null. Throws InvalidOperation during a run.
    void setTracer(Tracer begin, Tracer end) {
        requireIdle("PhaseSchedule::setTracer");
        begin_ = std::move(begin);
        end_ = std::move(end);
    }

    /// True inside run and runSystem.
    [[nodiscard]] bool isRunning() const noexcept { return graph_ && graph_->running; }

private:
    friend struct detail::ScheduleAccess;

    static constexpr const char* kAddSystem = "PhaseSchedule::addSystem";

    void requireIdle(const char* operation) const {
        if (graph_) {
            graph_->requireIdle(operation);
        }
    }

    void requireRunnable(const char* operation, float delta) const {
        requireIdle(operation);
        if (!detail::isFiniteAndNotNegative(delta)) [[unlikely]] {
            detail::fail<InvalidOperation>({operation}, "the delta is negative or not finite; pass a step in seconds");
        }
    }

    void requireNewPhase(const char* operation, std::string_view name) const {
        requireIdle(operation);
        if (name.empty()) {
            detail::fail<InvalidOperation>({operation}, "the name is empty; give the phase a name");
        }
        if (graph_ && graph_->findPhase(name) != nullptr) {
            detail::fail<DuplicateRegistration>({operation},
                                                {"phase \"", name, "\" is already declared; choose another name"});
        }
    }

    [[nodiscard]] detail::Phase& requirePhase(const char* operation, std::string_view name) const {
        detail::Phase* const phase = graph_ ? graph_->findPhase(name) : nullptr;
        if (phase == nullptr) {
            detail::fail<MissingRegistration>({operation},
                                              {"phase \"", name, "\" is not declared; call addPhase first"});
        }
        return *phase;
    }

    SystemHandle append(std::string_view phaseName, std::string_view name, System work) {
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

    [[nodiscard]] detail::ScheduledSystem* findSystem(std::string_view name) const noexcept {
        return graph_ ? graph_->findSystem(name) : nullptr;
    }

    static void flush(const char* operation, World& world, const char* when, const detail::Phase& phase) {
        if (const std::string conflict = detail::WorldAccess::core(world).commands.flush(operation);
            !conflict.empty()) {
            detail::fail<BatchConflict>({operation}, {"in the flush ", when, " \"", phase.name, "\", ", conflict});
        }
    }

    void takeTurn(const char* operation, detail::ScheduledSystem& system, World& world, float delta,
                  std::uint64_t tick) const {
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

    void callIfDue(detail::ScheduledSystem& system, World& world, float delta, std::uint64_t tick) const {
        const detail::PhaseGraph::Call call{*graph_, system};
        bool due = true;
        if (system.condition) {
            system.condition(world, due);
        }
        if (due && !system.removed) {
            traced(*system.phase, &system, [&] { system.work(world, delta, tick); });
        }
    }

    template <class Work>
    void traced(const detail::Phase& phase, const detail::ScheduledSystem* system, const Work& work) const {
        if (!begin_ && !end_ && !inspector_) [[likely]] {
            work();
            return;
        }
        ScheduleSpan span{phase.name};
        if (system != nullptr) {
            span = {phase.name, system->name, system->number, true};
        }
        if (begin_) {
            begin_(span);
        }
        detail::FirstError error;
        error.run([&] {
            tellInspector(span, true);
            work();
        });
        error.run([&] { tellInspector(span, false); });
        if (end_) {
            error.run([&] { end_(span); });
        }
        error.rethrow();
    }

    void tellInspector(const ScheduleSpan& span, bool begins) const {
        if (inspector_) {
            inspector_(span, begins);
        }
    }

    detail::Owned<detail::PhaseGraph> graph_; // null until the first phase
    Tracer begin_;
    Tracer end_;
    detail::SpanCallback inspector_; // apart from the game's tracer, so that neither displaces the other
    detail::Lifetime lifetime_;
    bool movedAway_ = false; // and not filled again since
};

/// Makes the chain input, simulate, resolve, present, flush. Only the last phase flushes the World.
[[nodiscard]] inline PhaseSchedule createConventionalSchedule() {
    PhaseSchedule schedule;
    schedule.addPhase("input");
    schedule.addPhase("simulate", {"input"});
    schedule.addPhase("resolve", {"simulate"});
    schedule.addPhase("present", {"resolve"});
    schedule.addPhase("flush", {"present"}, /*flushAfter*/ true);
    return schedule;
}

namespace detail {

/// Lets the ticker and the debug views read a schedule.
struct ScheduleAccess {
    static const PhaseGraph* graph(const PhaseSchedule& schedule) noexcept { return schedule.graph_.get(); }
    static const Lifetime& lifetime(const PhaseSchedule& schedule) noexcept { return schedule.lifetime_; }
    static bool isMovedAway(const PhaseSchedule& schedule) noexcept { return schedule.movedAway_; }

    static void setInspector(const char* operation, PhaseSchedule& schedule, SpanCallback inspector) {
        schedule.requireIdle(operation);
        schedule.inspector_ = std::move(inspector);
    }
};

} // namespace detail
} // namespace gamekit
