#pragma once

// What peers say to each other. Each message opens with its kind. Those on Channel::Pulse repeat the latest frames and
// inputs, so that a loss seldom delays anything; only the log on Channel::Log is sure to arrive.

#include "../../ecs/world.hpp"
#include "../../wire/wire_format.hpp"
#include "../limits.hpp"
#include "../notices.hpp"
#include "basics.hpp"
#include "frame.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gamekit::net::detail {

/// Hello and Goodbye keep their numbers and their openings in every version, so that a refusal can be read.
inline constexpr std::uint64_t kProtocolVersion = 1;

enum class Message : std::uint8_t {
    Hello,      // guest: see the struct
    Goodbye,    // either: a reason
    Welcome,    // host: see the struct
    Keyframe,   // host: the size of the whole; the next piece
    Ready,      // guest: it has caught up, and can be put into the log
    Frames,     // host: a first tick; frames
    HostPulse,  // host: an Echo; a first tick; frames
    GuestPulse, // guest: a stamp; its round trip in ms; its confirmed tick; a first tick; inputs
    Desynced,   // guest: the tick whose checksum differs
    Healed,     // guest: a DesyncReport
};

/// Peers speak at least this often, so that silence means trouble.
inline constexpr Seconds kPulseInterval{0.05};
/// A longer gap between updates counts as this long: the match slows down, and nobody times out.
inline constexpr Seconds kLongestUpdate{0.25};
inline constexpr std::uint64_t kMostInputsInAPulse = 72;

struct Hello {
    void write(WireWriter& out) const {
        out.number(kProtocolVersion);
        out.text(gameVersion);
        out.number(tickRate);
        out.fixed(inputFingerprint, 8);
        out.block(schemaFingerprint);
        out.number(plays ? 1 : 0);
        out.text(greeting);
        out.text(secret);
    }

    /// Reads what follows the version.
    static Hello read(WireReader& in) {
        return {in.text(kMaxTextBytes), in.number(),           in.fixed(8), in.block(), in.number(1) != 0,
                in.text(kMaxTextBytes), in.text(kMaxTextBytes)};
    }

    std::string_view gameVersion;
    std::uint64_t tickRate;
    std::uint64_t inputFingerprint;
    ByteView schemaFingerprint;
    bool plays;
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
