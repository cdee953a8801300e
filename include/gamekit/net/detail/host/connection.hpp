#pragma once

#include "../../limits.hpp"
#include "../../notices.hpp"
#include "../../options.hpp"
#include "../../transport.hpp"
#include "../basics.hpp"
#include "../protocol/messages.hpp"
#include "patch_writer.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
          messages{messageRate(options), messageRate(options) * (options.timeout.count() + 1)},
          extras{3 * messageRate(options), 3 * messageRate(options) * (options.timeout.count() + 1)} {}

    /// Marks it to be dropped. The first reason stands.
    void dismiss(std::string_view reason) {
        if (!dismissal) {
            dismissal = reason;
        }
    }

    /// It is loading, and can't be expected to keep up.
    void excuse(Seconds now) noexcept {
        lastProgress = excusedAt = now;
        leastLag = kMaxTick;
    }

    /// `tick` is the end of the log, as far as it may see.
    void enforceLimits(Seconds now, std::uint64_t tick, std::size_t backlog, const Options& options) {
        longestSilence = (std::max)(longestSilence, now - lastHeard);
        const Seconds patience = (std::max)(kLeastPatience, 3 * longestSilence); // a rare updater answers late
        const std::uint64_t lag = tick - (std::min)(tick, confirmed);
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
        } else if (stage >= Stage::Ready && !toldLast && now - excusedAt > patience &&
                   static_cast<double>(lag) > patience.count() * options.tickRate) {
            dismiss("it fell ten seconds behind");
        }
    }

    [[nodiscard]] bool isAdmitted() const noexcept { return stage != Stage::Stranger && !dismissal; }
    [[nodiscard]] bool followsLog() const noexcept { return stage >= Stage::Loading && !dismissal; }

    [[nodiscard]] std::optional<std::uint32_t> firstSeat() const noexcept {
        return places.empty() ? std::nullopt : std::optional{places.front().seat};
    }

    [[nodiscard]] bool hasSeat(std::uint32_t seat) const noexcept {
        return std::any_of(places.begin(), places.end(), [&](const Placement& place) { return place.seat == seat; });
    }

    [[nodiscard]] float joinProgress() const noexcept {
        if (stage == Stage::Loading && keyframe) {
            return static_cast<float>(keyframeSent) / static_cast<float>(keyframe->size());
        }
        return stage >= Stage::Loading ? 1.0F : 0.0F;
    }

    PeerId peer;
    Stage stage = Stage::Stranger;
    std::vector<Placement> places; // of its players
    bool hasVacated = false;
    std::uint64_t delay = 0; // in ticks, by which a spectator is held behind
    std::string contact;
    std::uint64_t peersEdition = 0; // the last that it was sent
    std::optional<std::string> dismissal;

    Seconds opened;
    Seconds lastHeard;
    Seconds longestSilence{};
    Seconds excusedAt = -kLeastPatience;
    Seconds lastProgress{};            // of its keyframe, or of its catching up
    std::uint64_t leastLag = kMaxTick; // since its keyframe last moved
    Allowance messages;
    Allowance extras; // messages of orders, and of inputs that were lost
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
    std::optional<Checkpoint> last;   // its state there, once the host has reached that
    bool toldLast = false;

    std::optional<std::uint64_t> desyncedAt; // it waits for a keyframe of this tick
    std::optional<std::uint64_t> unreported; // the same tick, until the game is told
    std::shared_ptr<const Bytes> keyframe;   // being sent
    std::size_t keyframeSent = 0;
    std::size_t keyframeBytesSent = 0; // fewer, if it had some already
    PatchWriter patches;
    std::uint64_t keyframeTick = 0;

private:
    static double messageRate(const Options& options) noexcept { return (2.0 * options.tickRate) + 40; }
};

} // namespace gamekit::net::detail
