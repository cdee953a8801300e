#pragma once

#include <optional>
#include <utility>

namespace gamekit::detail {

/// Moves the value at an address into a `std::optional`, for code that doesn't know its type.
struct ValueTaker {
    template <class T>
    static ValueTaker into(std::optional<T>& result) noexcept {
        return {&result, [](void* target, void* value) {
                    static_cast<std::optional<T>*>(target)->emplace(std::move(*static_cast<T*>(value)));
                }};
    }

    void operator()(void* value) const { take(destination, value); }

    void* destination;
    void (*take)(void* target, void* value);
};

} // namespace gamekit::detail
