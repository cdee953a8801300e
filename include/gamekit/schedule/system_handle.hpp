#pragma once

#include "../core/detail/empty_callback.hpp"
#include "../core/detail/fail.hpp"
#include "../core/detail/lifetime.hpp"
#include "detail/phase_graph.hpp"

#include <concepts>
#include <utility>

namespace gamekit {

class PhaseSchedule;

/// Names a system of a PhaseSchedule, and follows it when the schedule is moved. Dropping the handle changes nothing.
/// `runIf` and `exclusive` throw InvalidOperation during a run, or once the system or its schedule is gone.
class SystemHandle {
public:
    /// A handle to nothing.
    SystemHandle() = default;

    /// Runs the system only when `condition(world)` is true as its turn comes. Replaces an earlier condition.
    template <class Condition>
        requires std::predicate<Condition&, const World&>
    SystemHandle runIf(Condition condition) const {
        constexpr const char* kOperation = "SystemHandle::runIf";
        if (detail::isEmptyCallback(condition)) {
            detail::fail<InvalidOperation>({kOperation}, "the function is empty; pass one that can be called");
        }
        return setCondition(kOperation, [test = std::move(condition)](const World& world, bool& holds) mutable {
            holds = static_cast<bool>(test(world));
        });
    }

    /// Makes the system run after a flush and outside the guard, so that it can spawn, `put` and read the result at
    /// once. The flush happens whatever its condition says.
    SystemHandle exclusive() const;

    /// Takes the system out for good, and frees its name. Safe at any time, also twice or from inside the system.
    void remove() const noexcept;

private:
    friend PhaseSchedule;

    [[nodiscard]] bool isScheduled() const noexcept { return watch_ && !watch_.hasEnded() && !system_->removed; }

    [[nodiscard]] detail::ScheduledSystem& require(const char* operation) const;

    [[nodiscard]] SystemHandle setCondition(const char* operation, detail::ConditionCallback condition) const;

    detail::PhaseGraph* graph_ = nullptr;
    detail::ScheduledSystem* system_ = nullptr;
    detail::Lifetime::Watch watch_;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "system_handle.ipp"
#endif
