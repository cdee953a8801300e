#pragma once

#include "../core/detail/empty_callback.hpp"
#include "../core/detail/fail.hpp"
#include "../core/detail/lifetime.hpp"
#include "../core/keys.hpp"
#include "detail/phase_graph.hpp"

#include <concepts>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace gamekit {

class PhaseSchedule;

/// Names a system of a PhaseSchedule, and follows it when the schedule is moved. Dropping the handle changes nothing.
/// All but `remove` throw InvalidOperation during a run, or once the system or its schedule is gone.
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

    /// Declares keys whose values the system and its condition only read. A system that declares any, or calls this
    /// with none, may run beside others, and throws InvalidOperation if it uses a key beyond its declarations. Deferred
    /// commands need none. Calls add up. Throws InvalidOperation for an exclusive system.
    template <detail::NamedKey<KeyBase>... Keys>
    SystemHandle reads(Keys&&... keys) const {
        return declare("SystemHandle::reads", {declarable(keys)...}, detail::KeyAccess::Read);
    }

    /// Like `reads`, for keys whose values it may also change. It never runs beside a system that uses one of them.
    template <detail::NamedKey<KeyBase>... Keys>
    SystemHandle writes(Keys&&... keys) const {
        return declare("SystemHandle::writes", {declarable(keys)...}, detail::KeyAccess::Write);
    }

    /// Makes the system run after a flush and outside the guard, so that it can spawn, `put` and read the result at
    /// once. The flush happens whatever its condition says. Throws InvalidOperation if it declares keys.
    SystemHandle exclusive() const;

    /// Takes the system out for good, and frees its name. Safe at any time, also twice or from inside the system. From
    /// a system that declares its keys, it takes effect when that system's group has ended.
    void remove() const noexcept;

private:
    friend PhaseSchedule;

    [[nodiscard]] bool isScheduled() const noexcept { return watch_ && !watch_.hasEnded() && !system_->removed; }

    [[nodiscard]] detail::ScheduledSystem& require(const char* operation) const;

    [[nodiscard]] SystemHandle setCondition(const char* operation, detail::ConditionCallback condition) const;

    template <class Key>
    static const KeyBase* declarable(const Key& key) noexcept {
        static_assert(!std::is_base_of_v<EventKeyBase, Key>, "an event can't be declared, since its listeners may use "
                                                             "any key; publish it from a system that declares none");
        return &key;
    }

    [[nodiscard]] SystemHandle declare(const char* operation, std::initializer_list<const KeyBase*> keys,
                                       detail::KeyAccess access) const;

    detail::PhaseGraph* graph_ = nullptr;
    detail::ScheduledSystem* system_ = nullptr;
    detail::Lifetime::Watch watch_;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "system_handle.ipp"
#endif
