#pragma once

#include "detail/arithmetic.hpp"
#include "detail/series.hpp"

#include <cstdint>
#include <numbers>

/// Arithmetic for a simulation that must agree between machines. Each function is within 1 ulp, gives the same bits on
/// every target, and treats zeros, infinities and NaNs as its namesake in `<cmath>` does, without setting `errno`.
namespace gamekit::math {

/// The sine of an angle in radians.
[[nodiscard]] inline float sin(float angle) noexcept {
    if (!detail::isFinite(angle)) {
        return detail::kNan;
    }
    const float sine = detail::sineOf(detail::toQuarters(detail::magnitude(angle)));
    return detail::hasSignBit(angle) ? -sine : sine;
}

/// The cosine of an angle in radians.
[[nodiscard]] inline float cos(float angle) noexcept {
    if (!detail::isFinite(angle)) {
        return detail::kNan;
    }
    const detail::Quarters quarters = detail::toQuarters(detail::magnitude(angle));
    return detail::sineOf({quarters.count + 1, quarters.rest});
}

/// The angle from the x axis to the point (x, y), from -pi to pi.
[[nodiscard]] inline float atan2(float y, float x) noexcept {
    if (detail::isNan(x) || detail::isNan(y)) {
        return detail::kNan;
    }
    const double across = detail::magnitude(x);
    const double up = detail::magnitude(y);
    double angle = 0;
    if (up < across) {
        angle = detail::arcTangent(up / across);
    } else if (up > across) {
        angle = (std::numbers::pi / 2) - detail::arcTangent(across / up);
    } else if (up != 0) {
        angle = std::numbers::pi / 4;
    }
    angle = detail::hasSignBit(x) ? std::numbers::pi - angle : angle;
    return static_cast<float>(detail::hasSignBit(y) ? -angle : angle);
}

/// e to the power of `x`.
[[nodiscard]] inline float exp(float x) noexcept {
    return detail::isNan(x) ? detail::kNan : detail::exponential(x);
}

/// The natural logarithm.
[[nodiscard]] inline float log(float x) noexcept {
    return detail::isNan(x) || x < 0 ? detail::kNan : static_cast<float>(detail::logarithm(x));
}

/// `base` to the power of `exponent`. A negative base needs a whole exponent.
[[nodiscard]] inline float pow(float base, float exponent) noexcept {
    if (base == 1 || exponent == 0) {
        return 1;
    }
    if (detail::isNan(base) || detail::isNan(exponent)) {
        return detail::kNan;
    }
    const bool huge = detail::magnitude(exponent) >= 0x1p24F; // and so whole and even
    const std::int32_t truncated = huge ? 0 : static_cast<std::int32_t>(exponent);
    const bool whole = huge || static_cast<float>(truncated) == exponent;
    if (!whole && base < 0 && detail::isFinite(base)) {
        return detail::kNan;
    }
    const float size =
        base == -1 ? 1 : detail::exponential(detail::product(exponent, detail::logarithm(detail::magnitude(base))));
    return detail::hasSignBit(base) && whole && truncated % 2 != 0 ? -size : size;
}

} // namespace gamekit::math
