#pragma once

#include <type_traits>

namespace gamekit::detail {

/// True for a null function pointer and an empty std::function.
template <class Callback>
bool isEmptyCallback([[maybe_unused]] const Callback& callback) {
    // Lambdas convert to bool implicitly, through a function pointer, and are never empty.
    if constexpr (std::is_pointer_v<Callback> ||
                  (std::is_constructible_v<bool, const Callback&> && !std::is_convertible_v<const Callback&, bool>)) {
        return !static_cast<bool>(callback);
    } else {
        return false;
    }
}

} // namespace gamekit::detail
