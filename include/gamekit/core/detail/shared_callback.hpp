#pragma once

#include "empty_callback.hpp"
#include "owned.hpp"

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
        if (!isEmptyCallback(function)) {
            target_ = makeShared<Function>(std::move(function));
            call_ = [](void* target, Args... args) { static_cast<void>((*static_cast<Function*>(target))(args...)); };
        }
    }

    explicit operator bool() const noexcept { return target_ != nullptr; }

    bool operator==(const SharedCallback& other) const noexcept { return target_ == other.target_; }

    void operator()(Args... args) const { call_(target_.get(), args...); }

    /// Equal for copies of one callback.
    [[nodiscard]] const void* address() const noexcept { return target_.get(); }

    /// Identifies the callable without keeping it alive.
    [[nodiscard]] std::weak_ptr<void> identity() const noexcept { return target_; }

    [[nodiscard]] bool hasIdentity(const std::weak_ptr<void>& identity) const noexcept {
        return target_ == identity.lock();
    }

private:
    // Assigned before the target, whose old value's destructor may call this object.
    void (*call_)(void*, Args...) = nullptr;
    std::shared_ptr<void> target_;
};

} // namespace gamekit::detail
