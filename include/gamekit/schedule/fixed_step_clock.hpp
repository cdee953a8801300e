#pragma once

#include "../core/detail/fail.hpp"
#include "detail/durations.hpp"

#include <concepts>
#include <cstdint>

namespace gamekit {

/// What one FixedStepClock::advance came to.
struct ClockAdvance {
    int ticks = 0;                  ///< The ticks to run now.
    std::uint64_t droppedTicks = 0; ///< Ticks that were due but will never run.
    double droppedSeconds = 0;      ///< The game time that those ticks stood for.
};

/// Turns the real time between frames into a whole number of fixed ticks, without drift. It reads no clock itself.
class FixedStepClock {
public:
    /// The highest tick rate.
    static constexpr int MAX_TICKS_PER_SECOND = 1'000'000;

    /// `maxCatchUp` caps the ticks of one advance, so that a slow frame can't cause a slower one.
    /// Throws InvalidOperation unless both are positive and the rate is at most MAX_TICKS_PER_SECOND.
    explicit FixedStepClock(int ticksPerSecond = 60, int maxCatchUp = 8);

    /// The rate is a whole number of ticks per second, not the length of a tick.
    template <std::floating_point Fraction>
    explicit FixedStepClock(Fraction, int = 0) = delete;

    /// Adds a std::chrono duration of real time and returns how many ticks to run.
    /// Throws InvalidOperation if it is negative or not finite.
    template <detail::ChronoDuration Duration>
    [[nodiscard]] ClockAdvance advance(Duration elapsed) {
        const double nanoseconds = toNanoseconds(elapsed, "FixedStepClock::advance",
                                                 "the time is negative or not finite; measure it with a steady clock");
        const bool frozen = paused_ || timeScale_ == 0;
        return takeTicks(frozen ? 0 : absorbJitter(accumulate(nanoseconds * timeScale_)));
    }

    /// As above, and calls `onTick()` for each tick. If that pauses the clock or throws, the other ticks are dropped.
    template <detail::ChronoDuration Duration, std::invocable OnTick>
    ClockAdvance advance(Duration elapsed, OnTick&& onTick) {
        const bool wasPaused = paused_;
        const ClockAdvance due = advance(elapsed);
        int ticks = 0;
        for (; ticks < due.ticks && (wasPaused || !paused_); ++ticks) {
            onTick();
        }
        return outcome(ticks, due.droppedTicks + static_cast<std::uint64_t>(due.ticks - ticks));
    }

    /// How far time has got towards the next tick, from 0 up to but not including 1: the weight for interpolation.
    [[nodiscard]] float alpha() const noexcept;

    /// The tick rate.
    [[nodiscard]] int ticksPerSecond() const noexcept { return ticksPerSecond_; }

    /// Seconds per tick, for a WorldTicker. The time scale doesn't change it.
    [[nodiscard]] float tickDelta() const noexcept { return 1.0F / static_cast<float>(ticksPerSecond_); }

    /// The most ticks that one advance yields.
    [[nodiscard]] int maxCatchUp() const noexcept { return maxCatchUp_; }

    /// Changes the cap. Throws InvalidOperation unless it is positive.
    void setMaxCatchUp(int ticks) { maxCatchUp_ = checkedCap("FixedStepClock::setMaxCatchUp", ticks); }

    /// Game seconds per real second.
    [[nodiscard]] double timeScale() const noexcept { return timeScale_; }

    /// Makes ticks come more or less often. Throws InvalidOperation if `scale` is negative or not finite.
    void setTimeScale(double scale);

    /// Lets a tick come this much early or late, up to an eighth of a tick, so that timer noise doesn't turn frames of
    /// one tick into frames of none and two. No time is gained or lost. 1 ms suits most games; the default is 0.
    /// Throws InvalidOperation if it is negative or not finite.
    template <detail::ChronoDuration Duration>
    void setJitterTolerance(Duration tolerance) {
        toleranceNanoseconds_ = toNanoseconds(tolerance, "FixedStepClock::setJitterTolerance",
                                              "the tolerance is negative or not finite; pass 0 or more");
    }

    /// Ignores elapsed time until resume. The alpha stays as it is.
    void pause() noexcept { paused_ = true; }

    /// Ends a pause. The time spent paused is not made up.
    void resume() noexcept { paused_ = false; }

    /// True between pause and resume.
    [[nodiscard]] bool isPaused() const noexcept { return paused_; }

    /// Makes the next advance yield one more tick, even when paused. Steps beyond the cap wait for a later advance.
    void singleStep() noexcept { ++requestedSteps_; }

private:
    static constexpr std::uint64_t kBillion = 1'000'000'000;

    static int checkedCap(const char* operation, int ticks);

    template <class Duration>
    static double toNanoseconds(Duration duration, const char* operation, const char* refusal) {
        using Period = typename Duration::period;
        const auto count = static_cast<double>(duration.count());
        if (!detail::isFiniteAndNotNegative(count)) {
            detail::fail<InvalidOperation>({operation}, refusal);
        }
        constexpr double kNanosecondsPerCount = double{kBillion} * Period::num / Period::den;
        return count * kNanosecondsPerCount;
    }

    /// Returns the ticks that this much game time completes.
    std::uint64_t accumulate(double nanoseconds) noexcept;

    /// A frame that ends within the tolerance of a tick counts as ending on the side where frames last ended clearly.
    /// The exact time is kept apart from that, so nothing drifts.
    std::uint64_t absorbJitter(std::uint64_t due) noexcept;

    ClockAdvance takeTicks(std::uint64_t due) noexcept;

    [[nodiscard]] ClockAdvance outcome(int ticks, std::uint64_t dropped) const noexcept {
        return {ticks, dropped, static_cast<double>(dropped) / ticksPerSecond_};
    }

    int ticksPerSecond_;
    int maxCatchUp_ = 1;
    double timeScale_ = 1;
    double nanosecondsAhead_ = 0;
    std::uint64_t tickBillionths_ = 0;
    std::uint64_t requestedSteps_ = 0;
    double toleranceNanoseconds_ = 0;
    int ticksAhead_ = 0; // of the exact count: -1, 0 or 1
    bool framesEndPastTicks_ = true;
    bool paused_ = false;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "fixed_step_clock.ipp"
#endif
