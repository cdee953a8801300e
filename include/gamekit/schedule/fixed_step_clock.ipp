#pragma once

#include "fixed_step_clock.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY FixedStepClock::FixedStepClock(int ticksPerSecond, int maxCatchUp)
    : ticksPerSecond_{ticksPerSecond} {
    if (ticksPerSecond < 1 || ticksPerSecond > MAX_TICKS_PER_SECOND) {
        detail::fail<InvalidOperation>({"FixedStepClock"}, "ticksPerSecond is out of range; pass 1 to 1000000");
    }
    maxCatchUp_ = checkedCap("FixedStepClock", maxCatchUp);
}

GAMEKIT_DETAIL_BODY float FixedStepClock::alpha() const noexcept {
    constexpr float kJustBelowOne = 0x1.fffffep-1F;
    if (ticksAhead_ != 0) {
        return ticksAhead_ > 0 ? 0 : kJustBelowOne;
    }
    const auto alpha = static_cast<float>(static_cast<double>(tickBillionths_) / double{kBillion});
    return alpha < 1 ? alpha : kJustBelowOne;
}

GAMEKIT_DETAIL_BODY void FixedStepClock::setTimeScale(double scale) {
    if (!detail::isFiniteAndNotNegative(scale)) {
        detail::fail<InvalidOperation>({"FixedStepClock::setTimeScale"},
                                       "the scale is negative or not finite; pass 0 or more");
    }
    timeScale_ = scale;
}

GAMEKIT_DETAIL_BODY int FixedStepClock::checkedCap(const char* operation, int ticks) {
    if (ticks < 1) {
        detail::fail<InvalidOperation>({operation},
                                       "with a cap below 1 no tick would run; pass 1 or more, or use pause");
    }
    return ticks;
}

GAMEKIT_DETAIL_BODY std::uint64_t FixedStepClock::accumulate(double nanoseconds) noexcept {
    constexpr double kCenturies = 9e18; // more would overflow the integers below
    const double owed = (nanoseconds < kCenturies ? nanoseconds : kCenturies) - nanosecondsAhead_;
    // Rounding up, and paying it back next time, makes a frame of 1/60 s exactly one tick at 60 a second.
    auto whole = static_cast<std::uint64_t>(owed > 0 ? owed : 0);
    whole += static_cast<double>(whole) < owed ? 1U : 0U;
    nanosecondsAhead_ = static_cast<double>(whole) - owed;

    const auto rate = static_cast<std::uint64_t>(ticksPerSecond_);
    const std::uint64_t billionths = tickBillionths_ + whole % kBillion * rate;
    tickBillionths_ = billionths % kBillion;
    return whole / kBillion * rate + billionths / kBillion;
}

GAMEKIT_DETAIL_BODY std::uint64_t FixedStepClock::absorbJitter(std::uint64_t due) noexcept {
    constexpr double kEighth = double{kBillion} / 8;
    const double wanted = toleranceNanoseconds_ * timeScale_ * ticksPerSecond_;
    const auto tolerance = static_cast<std::uint64_t>(wanted < kEighth ? wanted : kEighth);
    const bool justPast = tickBillionths_ < kBillion / 2;
    const std::uint64_t distance = justPast ? tickBillionths_ : kBillion - tickBillionths_;
    // Frames that end far from a tick, as every other one does on a fast display, say nothing about the side.
    if (distance >= tolerance && distance < 2 * tolerance) {
        framesEndPastTicks_ = justPast;
    }
    const int ahead = distance >= tolerance || justPast == framesEndPastTicks_ ? 0 : (justPast ? -1 : 1);
    const auto ticks = static_cast<std::int64_t>(due) + ahead - ticksAhead_;
    if (ticks < 0) { // the tolerance has changed, and a tick can't be taken back
        ticksAhead_ -= static_cast<int>(due);
        return 0;
    }
    ticksAhead_ = ahead;
    return static_cast<std::uint64_t>(ticks);
}

GAMEKIT_DETAIL_BODY ClockAdvance FixedStepClock::takeTicks(std::uint64_t due) noexcept {
    const auto cap = static_cast<std::uint64_t>(maxCatchUp_);
    const std::uint64_t steps = requestedSteps_ < cap ? requestedSteps_ : cap;
    const std::uint64_t timed = due < cap - steps ? due : cap - steps;
    requestedSteps_ -= steps;
    return outcome(static_cast<int>(steps + timed), due - timed);
}

} // namespace gamekit
