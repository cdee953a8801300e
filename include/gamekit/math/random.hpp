#pragma once

#include "../core/detail/fail.hpp"
#include "../core/errors.hpp"
#include "../values/fields.hpp"
#include "detail/arithmetic.hpp"

#include <concepts>
#include <cstdint>
#include <tuple>

namespace gamekit::math {

/// A random generator (SplitMix64) to keep in a component or a context, where it is captured, hashed and saved with the
/// rest. A seed gives the same draws on every target and in every release. It is not for secrets.
struct Random {
    std::uint64_t state = 0; ///< The seed, at first. Every value is a good one.

    /// 64 random bits.
    constexpr std::uint64_t next() noexcept {
        std::uint64_t bits = state += 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
        return bits ^ (bits >> 31);
    }

    /// An integer from `lowest` to `highest`, both included and all equally likely. The width of the type plays no
    /// part. Throws InvalidOperation if `highest` is below `lowest`.
    template <std::integral Integer>
    constexpr Integer between(Integer lowest, Integer highest) {
        if (highest < lowest) {
            failRange();
        }
        const auto first = static_cast<std::uint64_t>(lowest); // NOLINT(bugprone-signed-char-misuse): it wraps back
        return static_cast<Integer>(first + upTo(static_cast<std::uint64_t>(highest) - first));
    }

    /// Integers of two types, as in `between(0, items.size() - 1)`, would be taken as floats. Name the type that you
    /// want: `between<std::size_t>(0, items.size() - 1)`.
    template <int /*so that naming a type rules this out*/ = 0, std::integral Lowest, std::integral Highest>
        requires(!std::same_as<Lowest, Highest>)
    void between(Lowest, Highest) = delete;

    /// A float from `lowest` up to, but without, `highest`; or `lowest` if they are equal. Throws InvalidOperation if
    /// `highest` is below `lowest`, or either is not finite.
    float between(float lowest, float highest) {
        if (!detail::isFinite(lowest) || !detail::isFinite(highest) || highest < lowest) {
            failRange();
        }
        const double width = static_cast<double>(highest) - static_cast<double>(lowest);
        for (;;) {
            const auto drawn = static_cast<float>(static_cast<double>(lowest) + detail::product(width, fraction()));
            if (drawn < highest || width == 0) { // rounding can reach the end
                return drawn;
            }
        }
    }

    /// True with this probability: never for 0, always for 1.
    constexpr bool chance(float probability) noexcept { return fraction() < static_cast<double>(probability); }

    /// True if both will give the same draws.
    friend constexpr bool operator==(Random, Random) noexcept = default;

private:
    constexpr double fraction() noexcept { return static_cast<double>(next() >> 11) * 0x1p-53; }

    constexpr std::uint64_t upTo(std::uint64_t most) noexcept {
        const std::uint64_t count = most + 1;
        if (count == 0) {
            return next();
        }
        const std::uint64_t surplus = (0 - count) % count; // these draws would favour the low results
        std::uint64_t bits = next();
        while (bits < surplus) {
            bits = next();
        }
        return bits % count;
    }

    [[noreturn]] static void failRange() {
        gamekit::detail::fail<InvalidOperation>({"Random::between"}, "pass two finite numbers, the lower one first");
    }
};

} // namespace gamekit::math

/// A Random is simulation state.
template <>
inline constexpr auto gamekit::fields<gamekit::math::Random> =
    std::tuple{gamekit::field("state", &gamekit::math::Random::state)};
