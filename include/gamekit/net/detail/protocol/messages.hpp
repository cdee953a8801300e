#pragma once

// What peers say to each other. Each message opens with its kind. Those on Channel::Pulse repeat the latest frames and
// inputs, so that a loss seldom delays anything; only what is on Channel::Log and Channel::Bulk is sure to arrive.

#include "../../../ecs/world.hpp"
#include "../../../wire/wire_format.hpp"
#include "../../limits.hpp"
#include "../../notices.hpp"
#include "../../options.hpp"
#include "../arithmetic.hpp"
#include "../basics.hpp"
#include "../session/simulation.hpp"
#include "frame.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gamekit::net::detail {

/// Hello and Goodbye keep their numbers and their openings in every version, so that a refusal can be read. So does a
/// GuestPulse from before the Welcome, which may overtake the Hello.
inline constexpr std::uint64_t kProtocolVersion = 2;

enum class Message : std::uint8_t {
    Hello,      // guest: see the struct
    Goodbye,    // either: a reason
    Welcome,    // host: see the struct
    Keyframe,   // host: the size of the whole; the next piece
    Ready,      // guest: it has caught up, and can be put into the log
    Frames,     // host: a first tick; frames
    HostPulse,  // host: an Echo; a first tick; frames
    GuestPulse, // guest: its Progress; inputs, as an InputWindow writes them
    Desynced,   // guest: the tick whose checksum differs
    Healed,     // guest: a DesyncReport
    Last,       // either: the Checkpoint at which the guest's match ends
};

/// Peers speak at least this often, so that silence means trouble.
inline constexpr Seconds kPulseInterval{0.05};
/// A host runs no more ticks in one update than fit into this. After a longer one, the match has paused.
inline constexpr Seconds kLongestUpdate{0.25};
inline constexpr std::uint64_t kMostInputsInAPulse = 72;

/// How much of an update counts as the other side's silence. Never all of a timeout: both may have been stopped.
inline Seconds towardsTimeout(Seconds elapsed, const Options& options) noexcept {
    return (std::min)(elapsed, (std::max)(options.timeout / 2, kLongestUpdate));
}

/// A peer that updates just within the timeout is given time for its pulse to come late.
inline bool hasTimedOut(Seconds silence, const Options& options) noexcept {
    return silence > options.timeout + (3 * kPulseInterval);
}

/// A peer that seldom updates repeats its pulse, or one loss would make it seem silent for twice as long. Games may
/// report less time than has passed, so it also goes by how many of the other side's pulses are `unanswered`.
inline int pulsesToSend(bool due, Seconds elapsed, int unanswered) noexcept {
    const double copies = (std::max)({due ? 1.0 : 0.0, (2 * elapsed / kLongestUpdate) - 1, unanswered / 3.0});
    return static_cast<int>((std::min)(copies, 8.0));
}

/// All that a host and a guest must have in common.
struct Build {
    /// Borrows `options` and `schemaFingerprint`.
    static Build of(const Simulation& simulation, const Options& options, ByteView schemaFingerprint) {
        const std::size_t capacity = simulation.world.capacity();
        return {options.gameVersion,
                options.tickRate,
                simulation.rules.inputFingerprint(),
                schemaFingerprint,
                capacity < kNoCapacity ? capacity : kNoCapacity,
                simulation.rules.arithmetic()};
    }

    void write(WireWriter& out) const {
        out.text(gameVersion);
        out.number(tickRate);
        out.fixed(inputFingerprint, 8);
        out.block(schemaFingerprint);
        out.number(capacity);
        arithmetic.write(out);
    }

    static Build read(WireReader& in) {
        return {in.text(kMaxTextBytes), in.number(), in.fixed(8), in.block(), in.number(), Arithmetic::read(in)};
    }

    static constexpr std::uint32_t kNoCapacity = ~std::uint32_t{0}; // the same with any size of size_t

    std::string_view gameVersion;
    std::uint64_t tickRate;
    std::uint64_t inputFingerprint;
    ByteView schemaFingerprint;
    std::uint64_t capacity; // of the World
    Arithmetic arithmetic;
};

struct Hello {
    void write(WireWriter& out) const {
        out.number(kProtocolVersion);
        build.write(out);
        out.number(plays ? 1 : 0);
        out.number(endTick);
        out.text(greeting);
        out.text(secret);
    }

    /// Reads what follows the version.
    static Hello read(WireReader& in) {
        return {Build::read(in), in.number(1) != 0, in.number(), in.text(kMaxTextBytes), in.text(kMaxTextBytes)};
    }

    Build build;
    bool plays;
    std::uint64_t endTick;
    std::string_view greeting;
    std::string_view secret;
};

struct Welcome {
    void write(WireWriter& out) const {
        out.number(seat ? *seat + 1 : 0);
        out.number(tick);
        out.number(checksumInterval - 1);
    }

    static Welcome read(WireReader& in) {
        const auto seatPlusOne = static_cast<std::uint32_t>(in.number(kMaxPlayers));
        return {seatPlusOne != 0 ? std::optional{seatPlusOne - 1} : std::nullopt, in.number(kMaxTick),
                in.number(kMaxTick) + 1};
    }

    std::optional<std::uint32_t> seat;
    std::uint64_t tick = 0; // of the keyframe that follows
    std::uint64_t checksumInterval = 1;
};

/// A guest's time in milliseconds, which wraps.
using Stamp = std::uint16_t;

inline Stamp toStamp(Seconds time) noexcept {
    return static_cast<Stamp>(static_cast<std::uint64_t>(time.count() * 1000));
}

/// Where a guest stands.
struct Progress {
    void write(WireWriter& out) const {
        out.fixed(stamp, 2);
        out.number(roundTripMs);
        out.number(confirmed);
        out.number(logEnd - confirmed);
        if (missing) {
            out.number(*missing);
        }
    }

    static Progress read(WireReader& in) {
        Progress progress{};
        progress.stamp = static_cast<Stamp>(in.fixed(2));
        progress.roundTripMs = static_cast<Stamp>(in.number(0xFFFF));
        progress.confirmed = in.number(kMaxTick);
        progress.logEnd = progress.confirmed + in.number(kMaxTick);
        progress.missing = in.left() != 0 ? std::optional{in.number(kMaxTick)} : std::nullopt;
        return progress;
    }

    Stamp stamp;
    Stamp roundTripMs;
    std::uint64_t confirmed;
    std::uint64_t logEnd;                 // the first frame that it lacks
    std::optional<std::uint64_t> missing; // from there to the next that it has; left out until it has a log
};

/// The host's answer to the latest pulse of a guest, from which the guest sets its clock.
struct Echo {
    void write(WireWriter& out) const {
        out.number((heard ? 1U : 0U) | (running ? 2U : 0U));
        out.fixed(stamp, 2);
        out.number(heldMs);
        out.fixed(phase, 1);
    }

    static Echo read(WireReader& in) {
        const std::uint64_t flags = in.number(3);
        return {(flags & 1) != 0, (flags & 2) != 0, static_cast<Stamp>(in.fixed(2)),
                static_cast<Stamp>(in.number(0xFFFF)), static_cast<std::uint8_t>(in.fixed(1))};
    }

    bool heard;   // there is a stamp to answer
    bool running; // the host's clock has started
    Stamp stamp;
    Stamp heldMs;       // since the stamp arrived
    std::uint8_t phase; // 256ths of a tick since the host's latest
};

inline void writeCheckpoint(WireWriter out, const Checkpoint& checkpoint) {
    out.number(checkpoint.tick);
    out.fixed(checkpoint.checksum, 8);
}

inline Checkpoint readCheckpoint(WireReader& in) {
    return {in.number(kMaxTick), in.fixed(8)};
}

inline void writeReport(WireWriter& out, const World& world, const DesyncReport& report) {
    out.number(report.tick);
    out.number(report.difference ? 1 : 0);
    if (const std::optional<Difference>& difference = report.difference) {
        WireFormat::write(out, world, difference->entity);
        for (const std::string* text : {&difference->key, &difference->field, &difference->left, &difference->right}) {
            out.text(std::string_view{*text}.substr(0, kMaxTextBytes));
        }
    }
}

inline DesyncReport readReport(WireReader& in, const World& world) {
    DesyncReport report;
    report.tick = in.number(kMaxTick);
    if (in.number(1) != 0) {
        Difference& difference = report.difference.emplace();
        WireFormat::read(in, world, difference.entity);
        for (std::string* text : {&difference.key, &difference.field, &difference.left, &difference.right}) {
            *text = printable(in.text(kMaxTextBytes));
        }
    }
    return report;
}

} // namespace gamekit::net::detail
