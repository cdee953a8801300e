#pragma once

// What peers say to each other. Each message opens with its kind. Those on Channel::Pulse repeat the latest frames and
// inputs, so that a loss seldom delays anything; only what is on Channel::Log and Channel::Bulk is sure to arrive.

#include "../../../ecs/world.hpp"
#include "../../../wire/wire_format.hpp"
#include "../../limits.hpp"
#include "../../notices.hpp"
#include "../../options.hpp"
#include "../basics.hpp"
#include "../players/order_book.hpp"
#include "../session/insides.hpp"
#include "frame.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::net::detail {

/// Hello and Goodbye keep their numbers and their openings in every version, so that a refusal can be read. So does a
/// GuestPulse from before the Welcome, which may overtake the Hello.
inline constexpr std::uint64_t kProtocolVersion = 2;

enum class Message : std::uint8_t {
    Hello,      // guest: see joining.hpp
    Goodbye,    // either: a reason; from a host to those that it has let in, a 1 if it quits in mid-match
    Welcome,    // host: see joining.hpp
    Keyframe,   // host: the size of the whole; the next piece, as a PatchWriter gives it
    Ready,      // guest: it has caught up, and can be put into the log
    Frames,     // host: a first tick; frames
    HostPulse,  // host: an Echo; a first tick; frames
    GuestPulse, // guest: its Progress; a run of each player's latest inputs
    Desynced,   // guest: the tick whose checksum differs
    Healed,     // guest: a DesyncReport
    Last,       // either: the Checkpoint at which the guest's match ends
    Inputs,     // guest: a run of each player's inputs, which the host has said it lacks
    Orders,     // guest: SentOrders
    Peers,      // host: see writePeers
    Alive,      // either: it is busy, or holds the guest for its next session
    Close,      // either: see Switchboard
    Count,
};

/// Peers speak at least this often, so that silence means trouble.
inline constexpr Seconds kPulseInterval{0.05};
/// A host runs no more ticks in one update than fit into this. After a longer one, the match has paused.
inline constexpr Seconds kLongestUpdate{0.25};
inline constexpr std::uint64_t kMostInputsInAPulse = 72;
/// A pulse has at least so many inputs from before its fresh ones.
inline constexpr std::uint64_t kRepeatedInputs = 5;

/// What a transport says of a connection's end, or else `usual`.
inline std::string causeOf(const TransportEvent& end, std::string_view usual) {
    return printable(end.bytes.empty()
                         ? usual
                         : std::string_view{reinterpret_cast<const char*>(end.bytes.data()), end.bytes.size()});
}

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

struct SentOrder {
    static void write(WireWriter& out, std::uint32_t local, std::uint64_t number, const TimedOrder& order) {
        out.number(local);
        out.number(number);
        out.number(order.tick);
        out.block(order.bytes);
        order.claim.write(out);
    }

    static SentOrder read(WireReader& in) {
        SentOrder sent{static_cast<std::size_t>(in.number(kMaxPlayers)), in.number(), {in.number(kMaxTick), {}, {}}};
        copyInto(sent.order.bytes, in.block(kMaxOrderBytes));
        sent.order.claim.read(in, sent.order.bytes.size());
        return sent;
    }

    std::size_t local;
    std::uint64_t number;
    TimedOrder order;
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
        out.number((heard ? 1U : 0U) | (running ? 2U : 0U) | (lacks ? 4U : 0U));
        out.fixed(stamp, 2);
        out.number(heldMs);
        out.fixed(phase, 1);
        if (lacks) {
            out.number(*lacks);
        }
    }

    static Echo read(WireReader& in) {
        const std::uint64_t flags = in.number(7);
        return {(flags & 1) != 0,
                (flags & 2) != 0,
                static_cast<Stamp>(in.fixed(2)),
                static_cast<Stamp>(in.number(0xFFFF)),
                static_cast<std::uint8_t>(in.fixed(1)),
                (flags & 4) != 0 ? std::optional{in.number(kMaxTick)} : std::nullopt};
    }

    bool heard;   // there is a stamp to answer
    bool running; // the host's clock has started
    Stamp stamp;
    Stamp heldMs;       // since the stamp arrived
    std::uint8_t phase; // 256ths of a tick since the host's latest
    /// The tick from which the host lacks inputs, if the next pulse may not have them all.
    std::optional<std::uint64_t> lacks;
};

/// The host comes first. `reader` is the guest that it is for.
inline void writePeers(WireWriter& out, std::span<const PeerStatus> peers, PeerId reader) {
    for (const PeerStatus& status : peers) {
        out.number(status.peer.value_or(0));
        out.number((2 * status.seats.size()) + (status.peer == reader ? 1 : 0));
        for (const std::uint32_t seat : status.seats) {
            out.number(seat);
        }
        out.number(toStamp(status.roundTrip + Seconds{0.0005}));
        out.number(static_cast<std::uint64_t>(status.joinProgress * 100));
        out.text(status.contact);
    }
}

inline std::vector<PeerStatus> readPeers(WireReader& in) {
    std::vector<PeerStatus> peers;
    while (in.left() != 0 && peers.size() <= 2 * std::size_t{kMaxPlayers}) {
        PeerStatus& status = peers.emplace_back();
        const PeerId peer = in.number();
        status.peer = peers.size() != 1 ? std::optional{peer} : std::nullopt;
        const std::uint64_t seatsAndMark = in.number((2 * kMaxPlayers) + 1);
        status.isLocal = seatsAndMark % 2 != 0;
        while (status.seats.size() < seatsAndMark / 2) {
            status.seats.push_back(static_cast<std::uint32_t>(in.number(kMaxPlayers - 1)));
        }
        status.roundTrip = Seconds{static_cast<double>(in.number(0xFFFF)) / 1000};
        status.joinProgress = static_cast<float>(in.number(100)) / 100;
        status.contact = printable(in.text(kMaxTextBytes));
    }
    return peers;
}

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
