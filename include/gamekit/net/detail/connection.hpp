#pragma once

#include "../limits.hpp"
#include "../options.hpp"
#include "../transport.hpp"
#include "basics.hpp"
#include "messages.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace gamekit::net::detail {

/// Something that a peer may do only so often: a bucket that refills.
class Allowance {
public:
    Allowance(double perSecond, double most) noexcept : perSecond_{perSecond}, most_{most}, left_{most} {}

    void refill(Seconds elapsed) noexcept { left_ = (std::min)(left_ + (elapsed.count() * perSecond_), most_); }
    [[nodiscard]] bool spend() noexcept { return (left_ -= 1) >= 0; }

private:
    double perSecond_;
    double most_;
    double left_;
};

/// What a host knows of one peer, and the limits that the peer must keep to.
struct Connection {
    enum class Stage : std::uint8_t {
        Stranger, // has yet to say hello
        Queued,   // is let in, and waits for a keyframe
        Loading,  // gets the log, and is catching up
        Ready,
    };

    static constexpr Seconds kLongestLoad{60};
    static constexpr std::uint64_t kMostSecondsBehind = 10;
    static constexpr std::size_t kMostBacklog = std::size_t{1} << 20;
    static constexpr double kHealsInAMinute = 8;

    Connection(PeerId id, Seconds now, const Options& options)
        : peer{id}, opened{now}, lastHeard{now},
          // All that a guest sends before it gives up on a stalled host may arrive at once.
          messages{messageRate(options), messageRate(options) * (options.timeout.count() + 1)} {}

    /// Marks it to be dropped. The first reason stands.
    void dismiss(std::string_view reason) {
        if (!dismissal) {
            dismissal = reason;
        }
    }

    void enforceLimits(Seconds now, std::uint64_t tick, std::size_t backlog, const Options& options) {
        if (now - lastHeard > options.timeout) {
            dismiss("it timed out");
        } else if (stage == Stage::Stranger && now - opened > options.timeout) {
            dismiss("it never said who it is");
        } else if (stage != Stage::Ready && now - opened > kLongestLoad) {
            dismiss("it took over a minute to join");
        } else if (backlog > kMostBacklog || (keyframe && now - keyframeBegun > kLongestLoad)) {
            dismiss("it doesn't take what it is sent");
        } else if (stage == Stage::Ready && tick > confirmed + (kMostSecondsBehind * options.tickRate)) {
            dismiss("it fell ten seconds behind");
        }
    }

    [[nodiscard]] bool isAdmitted() const noexcept { return stage != Stage::Stranger && !dismissal; }
    [[nodiscard]] bool followsLog() const noexcept { return stage >= Stage::Loading && !dismissal; }

    PeerId peer;
    Stage stage = Stage::Stranger;
    std::optional<std::uint32_t> seat;
    std::optional<std::string> dismissal;
    Seconds opened;
    Seconds lastHeard;
    Allowance messages;
    Allowance heals{kHealsInAMinute / 60, kHealsInAMinute};

    std::optional<Stamp> stamp; // of its latest pulse
    Seconds stampArrived{};
    Seconds roundTrip{};
    std::uint64_t confirmed = 0;

    std::optional<std::uint64_t> desyncedAt; // it waits for a keyframe of this tick
    std::optional<std::uint64_t> unreported; // the same tick, until it says what differed
    std::shared_ptr<const Bytes> keyframe;   // being sent
    std::size_t keyframeSent = 0;
    Seconds keyframeBegun{};

private:
    static double messageRate(const Options& options) noexcept { return (2.0 * options.tickRate) + 40; }
};

} // namespace gamekit::net::detail
