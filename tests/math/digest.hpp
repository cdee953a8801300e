#pragma once

#include <gamekit/math.hpp>

#include <cstdint>

namespace math_test {

/// Any float at all, NaNs and subnormals included.
inline float anyFloat(gamekit::math::Random& random) {
    return gamekit::math::detail::bitCast<float>(static_cast<std::uint32_t>(random.next()));
}

/// A hash of the bits of many results of each function. tests/portability computes it on every target too.
inline std::uint64_t digestOfResults() {
    namespace math = gamekit::math;
    math::Random random{2024};
    std::uint64_t digest = 0;
    const auto add = [&](float result) {
        digest = math::Random{digest ^ gamekit::math::detail::bitCast<std::uint32_t>(result)}.next();
    };
    for (int round = 0; round < 40'000; ++round) {
        const float a = round % 2 == 0 ? anyFloat(random) : random.between(-20.0F, 20.0F);
        const float b = round % 4 == 0 ? anyFloat(random) : random.between(-20.0F, 20.0F);
        for (const float result : {math::sin(a), math::cos(a), math::atan2(a, b), math::exp(a), math::log(a)}) {
            add(result);
        }
        add(math::pow(a, b));
        add(static_cast<float>(random.between(-1000, 1000)));
    }
    return digest;
}

inline constexpr std::uint64_t PINNED_DIGEST = 0x4E8D6E16B4C63C94U;

} // namespace math_test
