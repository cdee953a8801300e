#include "support/catch.hpp"

#include <gamekit/schedule/fixed_step_clock.hpp>

#include <chrono>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace fixed_step_clock_test {

using namespace gamekit;
using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

static_assert(!std::is_constructible_v<FixedStepClock, float>, "a tick's length is not a rate");

TEST_CASE("a clock yields whole ticks and keeps the rest as alpha") {
    FixedStepClock clock{50};
    CHECK(clock.ticksPerSecond() == 50);
    CHECK(clock.tickDelta() == 0.02F);
    CHECK(clock.advance(15ms).ticks == 0);
    CHECK(clock.alpha() == 0.75F);
    CHECK(clock.advance(35ms).ticks == 2);
    CHECK(clock.alpha() == 0.5F);
    CHECK(clock.advance(10ms).ticks == 1);
    CHECK(clock.alpha() == 0);
}

TEST_CASE("a clock's alpha stays below one") {
    FixedStepClock clock{1};
    CHECK(clock.advance(1s - 1ns).ticks == 0);
    CHECK(clock.alpha() < 1);
    CHECK(clock.advance(1ns).ticks == 1);
}

TEST_CASE("an hour of uneven frames is exactly an hour of ticks") {
    FixedStepClock clock{60};
    int ticks = 0;
    for (int frame = 0; frame < 3600 * 25; ++frame) {
        ticks += clock.advance(6'999'999ns).ticks;
        ticks += clock.advance(33'000'001ns).ticks;
    }
    CHECK(ticks == 3600 * 60);
    CHECK(clock.alpha() == 0);
}

TEST_CASE("frames as long as a tick yield one each, though that is no whole number of nanoseconds") {
    FixedStepClock byRatio{60};
    FixedStepClock byFraction{144};
    int uneven = 0;
    for (int frame = 0; frame < 200'000; ++frame) {
        uneven += byRatio.advance(std::chrono::duration<int, std::ratio<1, 60>>{1}).ticks != 1 ? 1 : 0;
        uneven += byFraction.advance(Seconds{1.0 / 144}).ticks != 1 ? 1 : 0;
    }
    CHECK(uneven == 0);
    CHECK(byRatio.alpha() < 1e-6F);
    CHECK(byFraction.alpha() < 1e-6F);
}

TEST_CASE("a clock advanced by an hour runs only its cap and reports the dropped time") {
    FixedStepClock clock{50, 5};
    int calls = 0;
    const ClockAdvance result = clock.advance(1h + 10ms, [&] { ++calls; });
    CHECK(calls == 5);
    CHECK(result.ticks == 5);
    CHECK(result.droppedTicks == 3600 * 50 - 5);
    CHECK(result.droppedSeconds == Approx(3599.9).epsilon(1e-12));
    CHECK(clock.alpha() == 0.5F);

    const ClockAdvance next = clock.advance(10ms);
    CHECK(next.ticks == 1);
    CHECK(next.droppedTicks == 0);
}

TEST_CASE("the longest durations don't overflow a clock") {
    FixedStepClock clock{FixedStepClock::MAX_TICKS_PER_SECOND, 3};
    clock.setTimeScale(1e300);
    CHECK(clock.advance((std::chrono::hours::max)()).ticks == 3);
    CHECK(clock.advance((Seconds::max)()).droppedSeconds > 1e9);
    clock.setTimeScale(0);
    CHECK(clock.advance((Seconds::max)()).ticks == 0);
}

TEST_CASE("a paused clock ignores time and keeps its alpha") {
    FixedStepClock clock{10};
    CHECK(clock.advance(50ms).ticks == 0);
    clock.pause();
    CHECK(clock.isPaused());
    const ClockAdvance paused = clock.advance(1h + 20ms);
    CHECK(paused.ticks == 0);
    CHECK(paused.droppedTicks == 0);
    CHECK(clock.alpha() == 0.5F);
    clock.resume();
    CHECK(clock.advance(50ms).ticks == 1);
}

TEST_CASE("single steps run while paused, and wait when they exceed the cap") {
    FixedStepClock clock{10, 2};
    clock.pause();
    clock.singleStep();
    clock.singleStep();
    clock.singleStep();
    CHECK(clock.advance(1s, [] {}).ticks == 2);
    CHECK(clock.advance(1s).ticks == 1);
    CHECK(clock.advance(1s).ticks == 0);

    clock.resume();
    clock.singleStep();
    const ClockAdvance running = clock.advance(200ms);
    CHECK(running.ticks == 2);
    CHECK(running.droppedTicks == 1);
}

TEST_CASE("the time scale changes how often ticks come, not their length") {
    FixedStepClock clock{10};
    clock.setTimeScale(3);
    CHECK(clock.advance(200ms).ticks == 6);
    clock.setTimeScale(0.1);
    int ticks = 0;
    for (int frame = 0; frame < 100'000; ++frame) {
        ticks += clock.advance(1ms).ticks;
    }
    CHECK(ticks == 100);
    CHECK(clock.tickDelta() == 0.1F);
}

TEST_CASE("a tick that pauses the clock ends the catch-up") {
    FixedStepClock clock{10};
    const ClockAdvance result = clock.advance(400ms, [&] { clock.pause(); });
    CHECK(result.ticks == 1);
    CHECK(result.droppedTicks == 3);
}

TEST_CASE("a tick that throws drops the rest of the catch-up") {
    FixedStepClock clock{10};
    CHECK_THROWS_AS(clock.advance(450ms, [] { throw Error{"from a system"}; }), Error);
    CHECK(clock.advance(50ms).ticks == 1);
}

TEST_CASE("a clock refuses bad settings and times, and stays as it was") {
    CHECK_THROWS_AS(FixedStepClock(0), InvalidOperation);
    CHECK_THROWS_AS(FixedStepClock(FixedStepClock::MAX_TICKS_PER_SECOND + 1), InvalidOperation);
    CHECK_THROWS_AS(FixedStepClock(60, 0), InvalidOperation);

    FixedStepClock clock{10, 4};
    CHECK(clock.advance(50ms).ticks == 0);
    CHECK_THROWS_AS(clock.setMaxCatchUp(-1), InvalidOperation);
    using Limits = std::numeric_limits<double>;
    for (const double bad : {-1.0, Limits::infinity(), Limits::quiet_NaN()}) {
        CHECK_THROWS_AS(clock.setTimeScale(bad), InvalidOperation);
        CHECK_THROWS_AS(clock.advance(Seconds{bad}), InvalidOperation);
    }
    CHECK(clock.maxCatchUp() == 4);
    CHECK(clock.timeScale() == 1);
    CHECK(clock.alpha() == 0.5F);
}

TEST_CASE("single steps and timed ticks share one cap") {
    FixedStepClock clock{10, 3};
    clock.singleStep();
    clock.singleStep();
    const ClockAdvance advance = clock.advance(200ms);
    CHECK(advance.ticks == 3);
    CHECK(advance.droppedTicks == 1);
}

} // namespace fixed_step_clock_test
