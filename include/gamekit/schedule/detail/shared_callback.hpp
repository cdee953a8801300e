#pragma once

#include "../../core/detail/owned.hpp"

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// A callable of any type, move-only ones too. Copies share it, so a caller can keep it alive through a call.
template <class... Args>
class SharedCallback {
public:
    SharedCallback() = default;
    SharedCallback(std::nullptr_t) noexcept {}

    /// Stays empty for a null function pointer or an empty std::function.
    template <class Function>
        requires(!std::is_base_of_v<SharedCallback, Function> && std::is_invocable_v<Function&, Args...>)
    SharedCallback(Function function) {
        if (!isEmpty(function)) {
            target_ = makeShared<Function>(std::move(function));
            call_ = [](void* target, Args... args) { static_cast<void>((*static_cast<Function*>(target))(args...)); };
        }
    }

    explicit operator bool() const noexcept { return target_ != nullptr; }

    void operator()(Args... args) const { call_(target_.get(), args...); }

    /// Identifies the callable without keeping it alive.
    [[nodiscard]] std::weak_ptr<void> identity() const noexcept { return target_; }

    [[nodiscard]] bool hasIdentity(const std::weak_ptr<void>& identity) const noexcept {
        return target_ == identity.lock();
    }

private:
    template <class Function>
    static bool isEmpty([[maybe_unused]] const Function& function) {
        if constexpr (std::is_pointer_v<Function> || requires { function.operator bool(); }) {
            return !function;
        } else {
            return false;
        }
    }

    // Assigned before the target, whose old value's destructor may call this object.
    void (*call_)(void*, Args...) = nullptr;
    std::shared_ptr<void> target_;
};

} // namespace gamekit::detail
