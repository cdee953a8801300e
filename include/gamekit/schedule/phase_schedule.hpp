#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/shared_callback.hpp"
#include "../core/detail/unwind.hpp"
#include "../ecs/world.hpp"
#include "detail/durations.hpp"
#include "detail/phase_graph.hpp"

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

/// The phase or system that a tracer is told about. The names end in a null and last until the schedule changes.
struct ScheduleSpan {
    std::string_view phase;       ///< The phase, or the one that the system belongs to.
    std::string_view system = ""; ///< The system's name; empty for a phase and for an unnamed system.
    std::size_t systemIndex = 0;  ///< The system's place within its phase.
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
        graph_ = std::exchange(other.graph_, {});
        begin_ = std::exchange(other.begin_, nullptr);
        end_ = std::exchange(other.end_, nullptr);
        return *this;
    }

    // NOLINTEND(performance-noexcept-move-constructor)

    ~PhaseSchedule() {
        if (running_) [[unlikely]] {
            detail::fatal("~PhaseSchedule: the schedule is running; destroy it after the tick");
        }
    }

    /// Declares a phase that runs after the named ones, which may be declared later. Of the phases that are ready, the
    /// earliest declared runs first. With `flushAfter`, the World is flushed once the phase's last system has returned.
    /// Throws DuplicateRegistration for a taken name, InvalidOperation for an empty one or during a run.
    void addPhase(std::string_view name, std::vector<std::string> after = {}, bool flushAfter = false) {
        constexpr const char* kOperation = "PhaseSchedule::addPhase";
        requireIdle(kOperation);
        if (name.empty()) {
            detail::fail<InvalidOperation>({kOperation}, "the name is empty; give the phase a name");
        }
        if (graph_.find(name) != nullptr) {
            detail::fail<DuplicateRegistration>({kOperation},
                                                {"phase \"", name, "\" is already declared; choose another name"});
        }
        graph_.add({std::string{name}, std::move(after), flushAfter, {}});
    }

    /// Appends a system to a phase.
    /// Throws MissingRegistration for an unknown phase, InvalidOperation for an empty function or during a run.
    void addSystem(std::string_view phaseName, System work) { append(phaseName, {}, std::move(work)); }

    /// Appends a system with a name for runSystem and tracers. Throws DuplicateRegistration if any system has the name.
    void addSystem(std::string_view phaseName, std::string_view name, System work) {
        if (name.empty()) {
            detail::fail<InvalidOperation>({kAddSystem}, "the system's name is empty; give it one or leave it out");
        }
        if (const Place taken = findSystem(name); taken.phase != nullptr) {
            detail::fail<DuplicateRegistration>({kAddSystem}, {"system \"", name, "\" is already in phase \"",
                                                               taken.phase->name, "\"; choose another name"});
        }
        append(phaseName, name, std::move(work));
    }

    /// Runs every phase under the World's structural guard. A system's exception ends the run and passes through,
    /// leaving deferred commands queued. Before any system runs, throws MissingRegistration for an unknown dependency
    /// and InvalidOperation for a cycle, a run within a run, or a delta that is negative or not finite.
    void run(World& world, float delta, std::uint64_t tick) {
        beginRun("PhaseSchedule::run", delta);
        const detail::ScopeExit endRun{[this] { running_ = false; }};
        for (const std::size_t index : graph_.order()) {
            const detail::Phase& phase = graph_.phases()[index];
            traced({&phase, kWholePhase}, [&] {
                world.runPhase([&] {
                    for (std::size_t system = 0; system < phase.systems.size(); ++system) {
                        call({&phase, system}, world, delta, tick);
                    }
                });
                if (phase.flushAfter) {
                    world.flush();
                }
            });
        }
    }

    /// Runs one named system under the guard, without flushing.
    /// Throws MissingRegistration for an unknown name, InvalidOperation as run does.
    void runSystem(std::string_view name, World& world, float delta, std::uint64_t tick) {
        constexpr const char* kOperation = "PhaseSchedule::runSystem";
        beginRun(kOperation, delta);
        const detail::ScopeExit endRun{[this] { running_ = false; }};
        const Place place = findSystem(name);
        if (place.phase == nullptr) {
            detail::fail<MissingRegistration>(
                {kOperation}, {"no system is named \"", name, "\"; name it with addSystem(phase, name, work)"});
        }
        world.runPhase([&] { call(place, world, delta, tick); });
    }

    /// Calls `begin` before and `end` after each phase and system, for a profiler. Every `begin` that returns gets its
    /// `end`, even if a system throws. Either may be null. Throws InvalidOperation during a run.
    void setTracer(Tracer begin, Tracer end) {
        requireIdle("PhaseSchedule::setTracer");
        begin_ = std::move(begin);
        end_ = std::move(end);
    }

    /// True inside run and runSystem.
    [[nodiscard]] bool isRunning() const noexcept { return running_; }

private:
    friend struct detail::ScheduleAccess;

    static constexpr const char* kAddSystem = "PhaseSchedule::addSystem";
    static constexpr std::size_t kWholePhase = ~std::size_t{0};

    struct Place {
        const detail::Phase* phase;
        std::size_t system;
    };

    void requireIdle(const char* operation) const {
        if (running_) [[unlikely]] {
            detail::fail<InvalidOperation>({operation}, "the schedule is running; call this between runs");
        }
    }

    void beginRun(const char* operation, float delta) {
        requireIdle(operation);
        if (!detail::isFiniteAndNotNegative(delta)) [[unlikely]] {
            detail::fail<InvalidOperation>({operation}, "the delta is negative or not finite; pass a step in seconds");
        }
        running_ = true;
    }

    void append(std::string_view phaseName, std::string_view name, System work) {
        requireIdle(kAddSystem);
        detail::Phase* const phase = graph_.find(phaseName);
        if (phase == nullptr) {
            detail::fail<MissingRegistration>({kAddSystem},
                                              {"phase \"", phaseName, "\" is not declared; call addPhase first"});
        }
        if (!work) {
            detail::fail<InvalidOperation>(
                {kAddSystem}, {"the function for phase \"", phaseName, "\" is empty; pass one that can be called"});
        }
        phase->systems.push_back({std::string{name}, std::move(work)});
    }

    [[nodiscard]] Place findSystem(std::string_view name) const noexcept {
        for (const detail::Phase& phase : graph_.phases()) {
            for (std::size_t system = 0; system < phase.systems.size(); ++system) {
                if (!name.empty() && phase.systems[system].name == name) {
                    return {&phase, system};
                }
            }
        }
        return {nullptr, 0};
    }

    void call(Place place, World& world, float delta, std::uint64_t tick) const {
        traced(place, [&] { place.phase->systems[place.system].work(world, delta, tick); });
    }

    template <class Work>
    void traced(Place place, const Work& work) const {
        if (!begin_ && !end_) [[likely]] {
            work();
            return;
        }
        ScheduleSpan span{place.phase->name};
        if (place.system != kWholePhase) {
            span = {place.phase->name, place.phase->systems[place.system].name, place.system, true};
        }
        if (begin_) {
            begin_(span);
        }
        detail::FirstError error;
        error.run(work);
        if (end_) {
            error.run([&] { end_(span); });
        }
        error.rethrow();
    }

    detail::PhaseGraph graph_;
    Tracer begin_;
    Tracer end_;
    bool running_ = false;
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

/// Lets the debug views read a schedule.
struct ScheduleAccess {
    /// In declaration order. Dependencies are as the user gave them: they may be missing or form a cycle.
    static const Vector<Phase>& phases(const PhaseSchedule& schedule) noexcept { return schedule.graph_.phases(); }
};

} // namespace detail
} // namespace gamekit
