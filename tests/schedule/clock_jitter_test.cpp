#include "support/catch.hpp"

#include <gamekit/schedule/fixed_step_clock.hpp>

#include <chrono>
#include <cmath>
#include <cstddef>
#include <limits>
#include <random>
#include <vector>

namespace clock_jitter_test {

using namespace gamekit;
using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

/// The ticks of each frame on a display whose frames are timed up to 0.1 ms early or late.
std::vector<int> ticksPerFrame(FixedStepClock clock, double hertz, std::size_t frames, Seconds start = 0s) {
    std::mt19937 random{1};
    std::vector<int> ticks;
    static_cast<void>(clock.advance(start));
    double formerNoise = 0;
    while (ticks.size() < frames) {
        const double noise = (static_cast<double>(random() % 2001) - 1000) * 1e-7;
        ticks.push_back(clock.advance(Seconds{(1 / hertz) + noise - formerNoise}).ticks);
        formerNoise = noise;
    }
    return ticks;
}

/// How often the ticks differ from those `period` frames earlier.
int stutters(const std::vector<int>& ticks, std::size_t period) {
    int count = 0;
    for (std::size_t frame = period; frame < ticks.size(); ++frame) {
        count += ticks[frame] != ticks[frame - period] ? 1 : 0;
    }
    return count;
}

FixedStepClock tolerant() {
    FixedStepClock clock{60};
    clock.setJitterTolerance(1ms);
    return clock;
}

TEST_CASE("with a tolerance, a noisy display in step with the clock runs the same ticks again and again") {
    const double hertz = GENERATE(30.0, 60.0, 120.0, 240.0);
    const auto period = static_cast<std::size_t>(std::ceil(hertz / 60));
    CHECK(stutters(ticksPerFrame(FixedStepClock{60}, hertz, 1000), period) > 100);
    CHECK(stutters(ticksPerFrame(tolerant(), hertz, 1000), period) == 0);
}

TEST_CASE("wherever in a tick the frames end, they settle after one odd frame at most") {
    for (int step = 0; step < 340; ++step) {
        int oddFrames = 0;
        for (const int ticks : ticksPerFrame(tolerant(), 60, 100, step * 50us)) {
            oddFrames += ticks != 1 ? 1 : 0;
        }
        REQUIRE(oddFrames <= 1);
    }
}

TEST_CASE("a display that is slightly off costs one odd frame for each tick of difference") {
    const double hertz = GENERATE(59.94, 60.06);
    int oddFrames = 0;
    for (const int ticks : ticksPerFrame(tolerant(), hertz, 10'500, 8ms)) {
        REQUIRE((ticks == 1 || ticks == (hertz < 60 ? 2 : 0)));
        oddFrames += ticks != 1 ? 1 : 0;
    }
    CHECK(oddFrames == 10);
}

TEST_CASE("ticks and alpha never stray from the exact time by more than an eighth of a tick") {
    FixedStepClock exact{60};
    FixedStepClock smooth{60};
    std::mt19937 random{2};
    int lead = 0;
    int framesOff = 0;
    double worst = 0;
    for (int frame = 0; frame < 50'000; ++frame) {
        if (random() % 20 == 0) {
            smooth.setJitterTolerance(random() % 4 * 1ms);
        }
        const std::chrono::microseconds elapsed{random() % (frame % 2 == 0 ? 40'000 : 300)};
        lead += smooth.advance(elapsed).ticks - exact.advance(elapsed).ticks;
        framesOff += lead != 0 ? 1 : 0;
        worst = std::fmax(worst, std::abs(lead + double{smooth.alpha()} - double{exact.alpha()}));
    }
    CHECK(framesOff > 1000);
    CHECK(worst < 0.1251);
}

TEST_CASE("a tolerance that is negative or not finite is refused") {
    FixedStepClock clock;
    CHECK_THROWS_AS(clock.setJitterTolerance(-1ms), InvalidOperation);
    CHECK_THROWS_AS(clock.setJitterTolerance(Seconds{std::numeric_limits<double>::quiet_NaN()}), InvalidOperation);
}

} // namespace clock_jitter_test
