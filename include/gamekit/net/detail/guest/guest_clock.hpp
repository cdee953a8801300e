#pragma once

// A guest reads its input for a tick just early enough for it to reach the host in time. Each pulse shows where the
// host's clock stands, so a stall on either side is known as soon as it is over. Each echo shows how far ahead of that
// an input has to be. Neither depends on this clock's own position, so steering towards their sum can't oscillate.
// The clock runs slower or faster to get there. When it is far off it leaps or stands still, and it never goes back.

#include "../../limits.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/messages.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace gamekit::net::detail {

/// The latest measurements of something. Unlike an average, their ranks aren't moved by the wild one that a stall
/// gives.
class Samples {
public:
    void add(double value) noexcept {
        values_[count_++ % values_.size()] = value;
        auto sorted = values_;
        const std::size_t size = (std::min)(count_, sorted.size());
        std::sort(sorted.data(), sorted.data() + size);
        median_ = sorted[(size - 1) / 2];
        high_ = sorted[(size - 1) * 9 / 10];
    }

    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
    [[nodiscard]] double median() const noexcept { return median_; }
    /// About nine in ten are no higher.
    [[nodiscard]] double high() const noexcept { return high_; }

private:
    std::array<double, 16> values_{};
    std::size_t count_ = 0;
    double median_ = 0;
    double high_ = 0;
};

class GuestClock {
public:
    explicit GuestClock(std::uint32_t tickRate) noexcept : tickRate_{static_cast<double>(tickRate)} {}

    [[nodiscard]] Seconds now() const noexcept { return now_; }
    [[nodiscard]] Seconds roundTrip() const noexcept { return Seconds{trips_.median()}; }
    /// False until the host's clock is known. Until then it stands at 0.
    [[nodiscard]] bool isSet() const noexcept { return set_; }
    /// In ticks.
    [[nodiscard]] double position() const noexcept { return position_; }
    /// The tick whose input is read next.
    [[nodiscard]] std::uint64_t tick() const noexcept { return static_cast<std::uint64_t>(position_); }

    void pass(Seconds elapsed) noexcept {
        now_ += elapsed;
        elapsed_ = elapsed;
        overrun_ += (std::max)(elapsed - kSlowUpdate, Seconds{});
    }

    /// `hostTick` is the one that the host would run next when it answered. Only an update's newest pulse counts.
    void hear(const Echo& echo, std::uint64_t hostTick) noexcept {
        const double position = static_cast<double>(hostTick) + (echo.phase / 255.0);
        if (!newest_ || position >= newest_->position) {
            hostUpdates_ += newest_ && echo.running && position == newest_->position ? 0 : 1;
            newest_ = {echo, position};
        }
    }

    /// Spends the time that has passed. Returns how far that moved the clock, in ticks.
    double advance() noexcept {
        if (const std::optional<Pulse> pulse = std::exchange(newest_, std::nullopt)) {
            learn(*pulse);
        }
        stride_ += ((std::min)(elapsed_, kLongestUpdate) - stride_) * kStrideWeight;
        if (!running_) {
            return 0;
        }
        const double goal = std::clamp(target(), 0.0, static_cast<double>(kMaxTick));
        if (!std::exchange(set_, true)) {
            position_ = goal;
            return 0;
        }
        const double before = position_;
        const double span = ticksIn(elapsed_);
        const double behind = goal - (before + span);
        if (waiting_ || std::abs(behind) > ticksIn(kTolerance) + leads_.high() - leads_.median()) {
            position_ = (std::max)(before, goal);
            waiting_ = goal < before;
        } else {
            const double correction = behind * (std::min)(elapsed_ / kSteeringTime, 1.0);
            position_ += span + std::clamp(correction, -span, span * kMostHurry);
        }
        return position_ - before;
    }

private:
    static constexpr Seconds kTolerance{0.05}; // besides the jitter
    static constexpr Seconds kSteeringTime{0.3};
    static constexpr Seconds kPeakTime{0.1};
    static constexpr Seconds kSlowUpdate{0.06};
    static constexpr double kMostHurry = 0.1;
    static constexpr double kStrideWeight = 1.0 / 6;

    struct Pulse {
        Echo echo;
        double position;
    };

    [[nodiscard]] double ticksIn(Seconds time) const noexcept { return time.count() * tickRate_; }

    /// The host's position less the ticks of `now_`, by the quickest of the latest pulses.
    [[nodiscard]] double offset() const noexcept { return (std::max)(peak_, formerPeak_); }

    [[nodiscard]] double lead() const noexcept {
        if (!slowLeads_.empty() && (wait_ > Seconds{} || leads_.empty())) {
            return slowLeads_.high();
        }
        return leads_.empty() ? ticksIn(roundTrip()) : leads_.high();
    }

    /// A host that is silent for longer than kLongestUpdate has stopped, for all that is known.
    [[nodiscard]] double target() const noexcept {
        const double host = offset() + ticksIn((std::min)(now_, heardAt_ + kLongestUpdate));
        const double stride = (std::max)(ticksIn(stride_), 1.0); // an update's first input waits that long to be sent
        const double spare = (std::min)(stride / 2, ticksIn(kPulseInterval)); // for making up for a lost pulse
        return host + lead() + stride + spare;
    }

    void learn(const Pulse& pulse) noexcept {
        const double seen = pulse.position - ticksIn(now_);
        const Seconds gap = now_ - std::exchange(heardAt_, now_);
        const Seconds hostStride = gap / std::exchange(hostUpdates_, 0);
        wait_ = (std::max)((std::min)({hostStride, elapsed_, stride_}) - kSlowUpdate, Seconds{});
        slowAt_ = wait_ > Seconds{} ? now_ : slowAt_;
        stalledAt_ = gap > kLongestUpdate + kTolerance ? now_ : stalledAt_;
        if (pulse.echo.running) {
            if (!std::exchange(running_, true) || now_ - peakBegun_ >= kPeakTime) {
                formerPeak_ = set_ && gap < kPeakTime ? peak_ : seen;
                peak_ = seen;
                peakBegun_ = now_;
            }
            peak_ = (std::max)(peak_, seen);
        }
        if (pulse.echo.heard && std::exchange(lastEcho_, pulse.echo.stamp) != pulse.echo.stamp) {
            measure(pulse.echo, offset() - seen);
        }
    }

    /// `lateness` is the pulse's, in ticks.
    void measure(const Echo& echo, double lateness) noexcept {
        const Seconds age{static_cast<Stamp>(toStamp(now_) - echo.stamp) / 1000.0};
        Seconds trip = age - Seconds{echo.heldMs / 1000.0};
        // Across a stall, a full socket may have dropped the newest pulses, and a game may report too little time.
        const bool spansStall = now_ - age < stalledAt_;
        if (trip < -kTolerance || (spansStall && !trips_.empty())) {
            return;
        }
        if (spansStall) { // the first must serve, and should err low: the clock can leap ahead, but never go back
            trip -= overrun_;
        }
        trips_.add((std::max)(trip.count(), 0.0));
        const double needed = (std::max)(ticksIn(trip - wait_) - lateness, 0.0);
        if (echo.running && now_ - age <= slowAt_) {
            slowLeads_.add(needed);
        } else if (echo.running) {
            leads_.add(needed);
            slowLeads_ = {};
        }
    }

    double tickRate_;
    Seconds now_{};
    Seconds elapsed_{}; // in this update
    Seconds stride_{};  // the length of a usual one
    Seconds overrun_{}; // what slow ones have taken beyond kSlowUpdate, in all
    double position_ = 0;
    bool set_ = false;
    bool waiting_ = false; // for the host to catch up

    std::optional<Pulse> newest_;
    int hostUpdates_ = 0; // whose pulses came in this update
    Seconds heardAt_{};
    bool running_ = false; // the host's clock
    double peak_ = 0;
    double formerPeak_ = 0;
    Seconds peakBegun_{};
    std::optional<Stamp> lastEcho_;
    Seconds stalledAt_{}; // when the last stall ended
    Samples trips_;       // in seconds
    Samples leads_;       // in ticks

    // While both sides update seldom, each one's newest pulse waits for the other's update. Leads measured then are
    // kept apart, or they would be too long when the slow spell ends.
    Seconds wait_{};
    Seconds slowAt_{}; // when there last was one
    Samples slowLeads_;
};

} // namespace gamekit::net::detail
