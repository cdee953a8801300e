#pragma once

#include "../../limits.hpp"
#include "../../options.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../protocol/messages.hpp"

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

    /// What a long update earns may overflow the bucket, since all that was sent meanwhile arrives at once.
    void refill(Seconds elapsed) noexcept {
        const double earned = elapsed.count() * perSecond_;
        left_ = (std::min)(left_ + earned, (std::max)(most_, earned));
    }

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
        Healing, // has asked for a keyframe, and has yet to say that it used it
    };

    static constexpr Seconds kLeastPatience{10};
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
        longestSilence = (std::max)(longestSilence, now - lastHeard);
        const Seconds patience = (std::max)(kLeastPatience, 3 * longestSilence); // a rare updater answers late
        const std::uint64_t lag = tick - confirmed;
        if (stage == Stage::Loading && lag < leastLag) {
            leastLag = lag;
            lastProgress = now;
        }
        if (hasTimedOut(now - lastHeard, options)) {
            dismiss("it timed out");
        } else if (stage == Stage::Stranger && now - opened > (std::max)(options.timeout, 3 * longestSilence)) {
            dismiss("it never said who it is");
        } else if (stage == Stage::Loading && now - lastProgress > patience) {
            dismiss("its join has stopped making progress");
        } else if ((backlog > kMostBacklog && !toldLast) || (keyframe && now - lastProgress > patience)) {
            dismiss("it doesn't take what it is sent");
        } else if (stage >= Stage::Ready && static_cast<double>(lag) > patience.count() * options.tickRate) {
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
    Seconds longestSilence{};
    Seconds lastProgress{};            // of its keyframe, or of its catching up
    std::uint64_t leastLag = kMaxTick; // since its keyframe last moved
    Allowance messages;
    Allowance heals{kHealsInAMinute / 60, kHealsInAMinute};

    std::optional<Stamp> stamp; // of its latest pulse
    Seconds stampArrived{};
    int unanswered = 0; // its pulses since the last that it was sent
    Seconds roundTrip{};
    std::uint64_t confirmed = 0;

    std::uint64_t logEnd = 0;         // as in Progress
    std::uint64_t missing = 0;        // likewise
    std::uint64_t nextFrame = 0;      // the first that it may lack and that no Frames message has had
    std::size_t framesSent = 0;       // in bytes, since its keyframe was begun
    std::uint64_t endTick = kMaxTick; // where its match ends
    bool toldLast = false;

    std::optional<std::uint64_t> desyncedAt; // it waits for a keyframe of this tick
    std::optional<std::uint64_t> unreported; // the same tick, until the game is told
    std::shared_ptr<const Bytes> keyframe;   // being sent
    std::size_t keyframeSent = 0;

private:
    static double messageRate(const Options& options) noexcept { return (2.0 * options.tickRate) + 40; }
};

} // namespace gamekit::net::detail
