#pragma once

// IEEE 754 fixes the result of each sum, product and quotient of doubles. Code that uses only those, in a fixed order,
// gives the same bits everywhere, and has 29 bits to spare for a float.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

namespace gamekit::math::detail {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
/// Processors disagree on the sign and payload of the NaNs that they make, so this is the only one returned.
inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

/// std::bit_cast, which Emscripten 3.1 lacks.
template <class To, class From>
To bitCast(From from) noexcept {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

/// A product that is rounded before it is used. Passing through memory stops a compiler from fusing it with a sum.
inline double product(double a, double b) noexcept {
    const volatile double rounded = a * b;
    return rounded;
}

/// The polynomial with these coefficients, the highest power's first.
template <std::size_t Count>
double polynomial(double x, const double (&coefficients)[Count]) noexcept {
    double sum = coefficients[0];
    for (std::size_t term = 1; term < Count; ++term) {
        sum = product(sum, x) + coefficients[term];
    }
    return sum;
}

inline std::uint32_t magnitudeBits(float x) noexcept {
    return bitCast<std::uint32_t>(x) & 0x7FFFFFFFU;
}

inline float magnitude(float x) noexcept {
    return bitCast<float>(magnitudeBits(x));
}

inline bool hasSignBit(float x) noexcept {
    return (bitCast<std::uint32_t>(x) >> 31) != 0;
}

inline bool isFinite(float x) noexcept {
    return magnitudeBits(x) < magnitudeBits(kInfinity);
}

inline bool isNan(float x) noexcept {
    return magnitudeBits(x) > magnitudeBits(kInfinity);
}

} // namespace gamekit::math::detail
