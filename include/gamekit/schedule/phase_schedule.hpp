#pragma once

#include "../core/detail/lifetime.hpp"
#include "../core/detail/owned.hpp"
#include "../core/detail/shared_callback.hpp"
#include "../core/detail/unwind.hpp"
#include "../ecs/world.hpp"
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
    void run(World& world, float delta, std::uint64_t tick);

    /// Gives one named system its turn, as `run` would: if its condition holds, and after a flush only if it is
    /// exclusive. Throws MissingRegistration for an unknown name, InvalidOperation as run does.
    void runSystem(std::string_view name, World& world, float delta, std::uint64_t tick);

    /// Calls `begin` before and `end` after each phase and system, for a profiler. Every `begin` that returns gets its
    /// `end`, even if a system throws. Either may be null. Throws InvalidOperation during a run.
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

    static void flush(const char* operation, World& world, const char* when, const detail::Phase& phase);

    void takeTurn(const char* operation, detail::ScheduledSystem& system, World& world, float delta,
                  std::uint64_t tick) const;

    void callIfDue(detail::ScheduledSystem& system, World& world, float delta, std::uint64_t tick) const;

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

    void tellInspector(const ScheduleSpan& span, bool begins) const;

    detail::Owned<detail::PhaseGraph> graph_; // null until the first phase
    Tracer begin_;
    Tracer end_;
    detail::SpanCallback inspector_; // apart from the game's tracer, so that neither displaces the other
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

    static void setInspector(const char* operation, PhaseSchedule& schedule, SpanCallback inspector);
};

} // namespace detail
} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "phase_schedule.ipp"
#endif
