#pragma once

#include <cfloat>
#include <type_traits>

namespace gamekit::detail {

/// False for NaN too.
template <class Number>
constexpr bool isFiniteAndNotNegative(Number value) noexcept {
    return value >= 0 && static_cast<long double>(value) <= LDBL_MAX;
}

/// Any std::chrono::duration. Matching it by shape spares every user the cost of <chrono>.
template <class T>
concept ChronoDuration = requires(const T& duration) {
    requires std::is_arithmetic_v<decltype(duration.count())>;
    T::period::num;
    T::period::den;
};

} // namespace gamekit::detail
