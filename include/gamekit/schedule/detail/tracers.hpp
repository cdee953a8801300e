#pragma once

#include "../../core/detail/shared_callback.hpp"
#include "../../core/detail/spin_lock.hpp"
#include "../../core/detail/unwind.hpp"
#include "../schedule_span.hpp"
#include "phase.hpp"

namespace gamekit::detail {

/// What an inspector is told of a run.
struct InspectorHooks {
    SharedCallback<const ScheduleSpan&, bool /*begins*/> onSpan;

    /// Before each phase. It sets the flag if it must see the phase's systems one at a time.
    SharedCallback<const Phase&, bool& /*serial*/> beforePhase;

    /// Before each system's condition, on the system's thread. It sets the flag if the system is switched off.
    SharedCallback<const ScheduledSystem&, bool& /*off*/> beforeSystem;
};

/// Those who hear of each phase and system. The inspector is apart from the game's tracer, so that neither displaces
/// the other.
struct Tracers {
    /// Runs the work of a phase or of one of its systems. Systems that overlap pass a lock, so that no tracer needs
    /// one.
    template <class Work>
    void trace(const Phase& phase, const ScheduledSystem* system, const Work& work, SpinLock* lock = nullptr) const {
        if (!begin && !end && !inspector.onSpan) [[likely]] {
            work();
            return;
        }
        ScheduleSpan span{phase.name};
        if (system != nullptr) {
            span = {phase.name, system->name, system->number, true};
        }
        if (begin) {
            const SpinLock::Hold hold{lock};
            begin(span);
        }
        FirstError error;
        error.run([&] {
            tellInspector(span, true, lock);
            work();
        });
        error.run([&] { tellInspector(span, false, lock); });
        if (end) {
            const SpinLock::Hold hold{lock};
            error.run([&] { end(span); });
        }
        error.rethrow();
    }

    [[nodiscard]] bool isSwitchedOff(const ScheduledSystem& system) const {
        bool off = false;
        if (inspector.beforeSystem) [[unlikely]] {
            inspector.beforeSystem(system, off);
        }
        return off;
    }

    void tellInspector(const ScheduleSpan& span, bool begins, SpinLock* lock) const {
        if (inspector.onSpan) {
            const SpinLock::Hold hold{lock};
            inspector.onSpan(span, begins);
        }
    }

    SharedCallback<const ScheduleSpan&> begin;
    SharedCallback<const ScheduleSpan&> end;
    InspectorHooks inspector;
};

} // namespace gamekit::detail
