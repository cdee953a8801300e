#include "digest.hpp"
#include "support/catch.hpp"

#include <gamekit/math.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace math_functions_test {

namespace math = gamekit::math;
using math_test::anyFloat;
using Limits = std::numeric_limits<float>;
using Wide = long double;

constexpr int SAMPLES = 60'000;

/// The error in units of the last place. A zero, an infinity or a NaN has to be the right one.
double ulpsOff(float result, Wide exact) {
    const auto rounded = static_cast<float>(exact);
    if (std::isnan(exact) || std::isnan(result)) {
        return std::isnan(exact) && std::bit_cast<std::uint32_t>(result) == 0x7FC00000U ? 0 : 1e9;
    }
    if (std::signbit(result) != std::signbit(rounded)) {
        return 1e9;
    }
    if (exact == 0 || std::isinf(rounded)) {
        return result == rounded ? 0 : 1e9;
    }
    return static_cast<double>(std::abs(result - exact) / std::ldexp(Wide{1}, std::max(std::ilogb(exact), -126) - 23));
}

/// The largest error of the six functions at these arguments.
double worstAt(float a, float b) {
    return std::max({ulpsOff(math::sin(a), std::sin(Wide{a})), ulpsOff(math::cos(a), std::cos(Wide{a})),
                     ulpsOff(math::exp(a), std::exp(Wide{a})), ulpsOff(math::log(a), std::log(Wide{a})),
                     ulpsOff(math::atan2(a, b), std::atan2(Wide{a}, Wide{b})),
                     ulpsOff(math::pow(a, b), std::pow(Wide{a}, Wide{b}))});
}

template <class Draw>
void requireAccurate(Draw draw) {
    math::Random random{7};
    double worst = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        const auto [a, b] = draw(random);
        worst = std::max(worst, worstAt(a, b));
        if (worst >= 1) {
            FAIL(worst << " ulp off at " << a << ", " << b);
        }
    }
    CHECK(worst > 0.4); // rounding alone costs up to a half
}

struct Arguments {
    float a, b;
};

TEST_CASE("the math functions are within an ulp") {
    SECTION("for any bits") {
        requireAccurate([](math::Random& random) {
            const auto quiet = [](float x) { return std::isnan(x) ? Limits::quiet_NaN() : x; };
            return Arguments{quiet(anyFloat(random)), quiet(anyFloat(random))};
        });
    }
    SECTION("for everyday numbers, and to where exp overflows and underflows") {
        requireAccurate([](math::Random& random) {
            return Arguments{random.between(-110.0F, 110.0F), random.between(-25.0F, 25.0F)};
        });
    }
    SECTION("next to the zeros of sin and cos") {
        requireAccurate([](math::Random& random) {
            const double angle = random.between(1, 1'000'000) * std::numbers::pi / 2;
            return Arguments{static_cast<float>(angle), static_cast<float>(random.between(-5, 5))};
        });
    }
    SECTION("for large powers of numbers next to 1") {
        requireAccurate([](math::Random& random) {
            return Arguments{random.between(0.9999F, 1.0001F), random.between(-1e6F, 1e6F)};
        });
    }
}

TEST_CASE("the math functions treat special values as the standard ones do") {
    const float sizes[] = {0,
                           Limits::denorm_min(),
                           Limits::min(),
                           0.5F,
                           1,
                           1.5F,
                           2,
                           3,
                           0x1p24F - 1,
                           0x1p24F,
                           0x1.47d0fep+34F,
                           Limits::max(),
                           Limits::infinity(),
                           Limits::quiet_NaN()};
    for (const float a : sizes) {
        for (const float b : sizes) {
            CAPTURE(a, b);
            CHECK(std::max({worstAt(a, b), worstAt(-a, b), worstAt(a, -b), worstAt(-a, -b)}) < 1);
        }
    }
}

TEST_CASE("results that a float can hold are exact") {
    CHECK(math::pow(2, 10) == 1024);
    CHECK(math::pow(-3, 3) == -27);
    CHECK(math::pow(81, 0.5F) == 9);
    CHECK(math::pow(2, -149) == Limits::denorm_min());
    CHECK(math::exp(0) == 1);
    CHECK(math::cos(0) == 1);
}

TEST_CASE("the bits of the math functions are pinned") {
    CHECK(math_test::digestOfResults() == math_test::PINNED_DIGEST);
}

} // namespace math_functions_test
