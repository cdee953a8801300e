#pragma once

#include "../core/detail/lifetime.hpp"
#include "../core/detail/owned.hpp"
#include "../core/detail/shared_callback.hpp"
#include "../core/detail/unwind.hpp"
#include "../ecs/detail/threads/executor.hpp"
#include "../ecs/world.hpp"
#include "detail/phase_graph.hpp"
#include "detail/schedule_pass.hpp"
#include "schedule_span.hpp"
#include "system_handle.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit {

namespace detail {
struct ScheduleAccess;
}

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
    PhaseSchedule& operator=(PhaseSchedule&& other);

    // NOLINTEND(performance-noexcept-move-constructor)

    ~PhaseSchedule();

    /// Declares a phase that runs after the named ones, which may be declared later. Of the phases that are ready, the
    /// earliest declared runs first. With `flushAfter`, the World is flushed once the phase's last system has returned.
    /// Throws DuplicateRegistration for a taken name, InvalidOperation for an empty one or during a run.
    void addPhase(std::string_view name, std::vector<std::string> after = {}, bool flushAfter = false);

    /// Declares a phase that runs after one declared phase and before another. It counts as declared just ahead of
    /// `before`. Throws as addPhase does, and MissingRegistration for an unknown neighbour.
    void insertPhase(std::string_view name, std::string_view after, std::string_view before, bool flushAfter = false);

    /// Appends a system to a phase.
    /// Throws MissingRegistration for an unknown phase, InvalidOperation for an empty function or during a run.
    SystemHandle addSystem(std::string_view phaseName, System work) { return append(phaseName, {}, std::move(work)); }

    /// Appends a system with a name for runSystem and tracers. Throws DuplicateRegistration if any system has the name.
    SystemHandle addSystem(std::string_view phaseName, std::string_view name, System work);

    /// Runs every phase. Systems run under the World's structural guard unless they are exclusive. A system's exception
    /// ends the run and passes through, leaving deferred commands queued. Before any system runs, throws
    /// MissingRegistration for an unknown dependency and InvalidOperation for a cycle, a run within a run, or a delta
    /// that is negative or not finite.
    void run(World& world, float delta, std::uint64_t tick) { runPhases(world, delta, tick, nullptr); }

    /// Like `run`, with the same result, but systems that declare their keys run side by side on the game's job system.
    /// The executor is that of Query::eachParallel. If a system throws, later ones of its group may have run too: what
    /// they have deferred is dropped.
    template <class Executor>
    void run(World& world, float delta, std::uint64_t tick, Executor&& executor) {
        const detail::BorrowedExecutor borrowed{executor};
        runPhases(world, delta, tick, &borrowed);
    }

    /// Gives one named system its turn, as `run` would: if its condition holds, and after a flush only if it is
    /// exclusive. Throws MissingRegistration for an unknown name, InvalidOperation as run does.
    void runSystem(std::string_view name, World& world, float delta, std::uint64_t tick);

    /// Calls `begin` before and `end` after each phase and system, for a profiler. Every `begin` that returns gets its
    /// `end`, even if a system throws. Either may be null. They are called on the system's thread, one call at a time.
    /// Throws InvalidOperation during a run.
    void setTracer(Tracer begin, Tracer end);

    /// True inside run and runSystem.
    [[nodiscard]] bool isRunning() const noexcept { return graph_ && graph_->running; }

private:
    friend struct detail::ScheduleAccess;

    static constexpr const char* kAddSystem = "PhaseSchedule::addSystem";

    void requireIdle(const char* operation) const;

    void requireRunnable(const char* operation, float delta) const;

    void requireNewPhase(const char* operation, std::string_view name) const;

    [[nodiscard]] detail::Phase& requirePhase(const char* operation, std::string_view name) const;

    SystemHandle append(std::string_view phaseName, std::string_view name, System work);

    [[nodiscard]] detail::ScheduledSystem* findSystem(std::string_view name) const noexcept {
        return graph_ ? graph_->findSystem(name) : nullptr;
    }

    void runPhases(World& world, float delta, std::uint64_t tick, const detail::AnyExecutor* executor);

    static void flush(const detail::SchedulePass& pass, const char* when, const detail::Phase& phase);

    /// For a system that declares no keys.
    static void takeTurn(const detail::SchedulePass& pass, detail::ScheduledSystem& system);

    static void callIfDue(const detail::SchedulePass& pass, detail::ScheduledSystem& system);

    detail::Owned<detail::PhaseGraph> graph_; // null until the first phase
    detail::Tracers tracers_;
    detail::Lifetime lifetime_;
    bool movedAway_ = false; // and not filled again since
};

/// Makes the chain input, simulate, resolve, present, flush. Only the last phase flushes the World.
[[nodiscard]] PhaseSchedule createConventionalSchedule();

namespace detail {

/// Lets the ticker and the debug views read a schedule.
struct ScheduleAccess {
    static const PhaseGraph* graph(const PhaseSchedule& schedule) noexcept { return schedule.graph_.get(); }
    static const Lifetime& lifetime(const PhaseSchedule& schedule) noexcept { return schedule.lifetime_; }
    static bool isMovedAway(const PhaseSchedule& schedule) noexcept { return schedule.movedAway_; }

    static void setInspector(const char* operation, PhaseSchedule& schedule, InspectorHooks inspector);
};

} // namespace detail
} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "phase_schedule.ipp"
#endif
