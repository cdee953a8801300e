#pragma once

// A guest reads its input for a tick just early enough for it to reach the host in time. Each echo tells where the
// host's clock stood when a pulse arrived, which gives the lead that was needed when that pulse left. That does not
// depend on this clock's own position, so steering towards it can't oscillate. The clock runs slower or faster to get
// there; only when it is far behind does it leap, and the ticks that it passes are still all simulated.

#include "../limits.hpp"
#include "frame.hpp"
#include "messages.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

namespace gamekit::net::detail {

class GuestClock {
public:
    explicit GuestClock(std::uint32_t tickRate) noexcept : tickRate_{static_cast<double>(tickRate)} {}

    [[nodiscard]] Seconds now() const noexcept { return now_; }
    [[nodiscard]] Seconds roundTrip() const noexcept { return roundTrip_.value_or(Seconds{}); }
    /// False until the host's clock is known. Until then it counts from 0.
    [[nodiscard]] bool isSet() const noexcept { return set_; }
    /// The tick whose input is read next.
    [[nodiscard]] std::uint64_t tick() const noexcept { return static_cast<std::uint64_t>(position_); }
    [[nodiscard]] double phase() const noexcept { return position_ - std::floor(position_); }

    void pass(Seconds elapsed) noexcept {
        now_ += elapsed;
        unspent_ += elapsed.count() * tickRate_;
    }

    /// `hostTick` is the one that the host would run next when it answered.
    void hear(const Echo& echo, std::uint64_t hostTick) noexcept {
        if (!echo.heard || echo.stamp == lastEcho_) {
            return;
        }
        lastEcho_ = echo.stamp;
        const Seconds age{static_cast<Stamp>(toStamp(now_) - echo.stamp) / 1000.0};
        const Seconds held{echo.heldMs / 1000.0};
        const Seconds trip = (std::max)(age - held, Seconds{});
        roundTrip_ = roundTrip_ ? *roundTrip_ + ((trip - *roundTrip_) * kWeight) : trip;
        if (!echo.running) {
            return;
        }
        const double arrival = static_cast<double>(hostTick) + (echo.phase / 255.0) - (held.count() * tickRate_);
        const double lead = arrival - ((now_ - age).count() * tickRate_);
        if (!lead_ || std::abs(lead - *lead_) > tickRate_ * kLargestJitter.count()) {
            lead_ = lead;
        }
        spread_ += (std::abs(lead - *lead_) - spread_) * kWeight;
        *lead_ += (lead - *lead_) * kWeight;
    }

    /// Spends the time that has passed. Returns how many ticks that was, not counting a leap.
    std::uint64_t advance() noexcept {
        const std::uint64_t before = tick();
        const double span = std::exchange(unspent_, 0);
        stride_ += (span - stride_) * kWeight;
        const double margin = (2 * spread_) + (kSparePulses * (std::max)(stride_, 1.0));
        const double goal = lead_ ? (now_.count() * tickRate_) + *lead_ + margin : position_ + span;
        const double behind = goal - (position_ + span);
        position_ += span * std::clamp(1 + (behind * kSteering), 0.0, kFastest);
        const std::uint64_t ticks = tick() - before;
        if (lead_ && (!set_ || behind > kLeapTicks)) {
            position_ = std::clamp(goal, 0.0, static_cast<double>(kMaxTick));
            set_ = true;
        }
        return ticks;
    }

private:
    static constexpr double kWeight = 1.0 / 16;
    static constexpr Seconds kLargestJitter{0.5}; // a larger change is a stall on one side, and no use to average
    static constexpr double kSparePulses = 1.5;   // so that the next pulse can make up for a lost one
    static constexpr double kSteering = 0.03;     // the change of speed for each tick of error
    static constexpr double kFastest = 1.1;
    static constexpr double kLeapTicks = 6;

    double tickRate_;
    Seconds now_{};
    double unspent_ = 0;
    double position_ = 0;
    std::optional<double> lead_; // the host's position when a pulse arrives, less the ticks of `now_` when it left
    double spread_ = 0;
    double stride_ = 0; // the ticks in a usual update: the first of their inputs waits that long to be sent
    std::optional<Seconds> roundTrip_;
    std::optional<Stamp> lastEcho_;
    bool set_ = false;
};

} // namespace gamekit::net::detail
