#pragma once

// Each function brings its argument near zero, where a Taylor series is good to 32 bits or more.

#include "arithmetic.hpp"

#include <cstdint>
#include <limits>
#include <numbers>

namespace gamekit::math::detail {

/// An angle as whole quarter turns and a rest of at most an eighth of a turn either way.
struct Quarters {
    std::uint32_t count;
    double rest;
};

/// For a finite angle that is not negative. It multiplies by 2/pi in integers, taking only the 96 bits of it that
/// neither give whole turns nor fall below the result, so a huge angle is as accurate as a small one.
inline Quarters toQuarters(float angle) noexcept {
    if (angle < 0.75F) {
        return {0, angle};
    }
    static constexpr std::uint32_t kTwoOverPi[] = {0,          0xA2F9836E, 0x4E441529, 0xFC2757D1,
                                                   0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB};
    const auto bits = bitCast<std::uint32_t>(angle);
    const std::uint64_t mantissa = (bits & 0x7FFFFFU) | 0x800000U;
    const std::uint32_t firstBit = (bits >> 23) - 120;
    const auto times = [&](std::uint32_t part) {
        const std::uint32_t word = (firstBit / 32) + part;
        const std::uint64_t pair = (std::uint64_t{kTwoOverPi[word]} << 32) | kTwoOverPi[word + 1];
        return mantissa * ((pair << (firstBit % 32)) >> 32);
    };
    const std::uint64_t quarters = (times(0) << 32) + times(1) + (times(2) >> 32); // 2 whole bits and 62 of fraction
    const std::uint64_t nearest = (quarters + (std::uint64_t{1} << 61)) >> 62;
    const auto rest = static_cast<std::int64_t>(quarters - (nearest << 62));
    return {static_cast<std::uint32_t>(nearest), product(static_cast<double>(rest), std::numbers::pi * 0x1p-63)};
}

inline float sineOf(Quarters angle) noexcept {
    static constexpr double kSine[] = {-1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1};
    static constexpr double kCosine[] = {-1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2, 1};
    const double square = angle.rest * angle.rest;
    const double size = angle.count % 2 == 0 ? angle.rest * polynomial(square, kSine) : polynomial(square, kCosine);
    return static_cast<float>(angle.count % 4 < 2 ? size : -size);
}

/// For a slope from 0 to 1.
inline double arcTangent(double slope) noexcept {
    static constexpr double kSeries[] = {1.0 / 21, -1.0 / 19, 1.0 / 17, -1.0 / 15, 1.0 / 13, -1.0 / 11,
                                         1.0 / 9,  -1.0 / 7,  1.0 / 5,  -1.0 / 3,  1};
    const bool steep = slope > std::numbers::sqrt2 - 1;
    const double reduced = steep ? (slope - 1) / (slope + 1) : slope;
    return product(reduced, polynomial(reduced * reduced, kSeries)) + (steep ? std::numbers::pi / 4 : 0);
}

/// For any power but a NaN.
inline float exponential(double power) noexcept {
    static constexpr double kSeries[] = {1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120,
                                         1.0 / 24,     1.0 / 6,     1.0 / 2,    1,         1};
    if (power > 89 || power < -105) {
        return power > 0 ? kInfinity : 0;
    }
    const auto biased = static_cast<std::uint32_t>(product(power, std::numbers::log2e) + 1023.5);
    const double rest = power - product(static_cast<double>(biased) - 1023, std::numbers::ln2);
    return static_cast<float>(polynomial(rest, kSeries) * bitCast<double>(std::uint64_t{biased} << 52));
}

/// For any `x` that is neither negative nor a NaN.
inline double logarithm(float x) noexcept {
    static constexpr double kSeries[] = {2.0 / 15, 2.0 / 13, 2.0 / 11, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2};
    if (x == 0 || x == kInfinity) {
        return (x == 0 ? -1 : 1) * std::numeric_limits<double>::infinity();
    }
    const auto bits = bitCast<std::int64_t>(static_cast<double>(x));
    const std::int64_t doublings = (bits - bitCast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
    const auto nearOne = bitCast<double>(bits - (doublings << 52));
    const double reduced = (nearOne - 1) / (nearOne + 1);
    return product(static_cast<double>(doublings), std::numbers::ln2) +
           product(reduced, polynomial(reduced * reduced, kSeries));
}

} // namespace gamekit::math::detail
