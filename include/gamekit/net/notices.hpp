#pragma once

#include "../core/keys.hpp"
#include "../state/difference.hpp"
#include "limits.hpp"
#include "transport.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gamekit::net {

/// Where a Session stands.
enum class SessionState : std::uint8_t {
    Joining, ///< A guest that has no snapshot yet. Its World is untouched.
    Waiting, ///< The World holds the match, which waits for players.
    Running, ///< Ticks are running.
    Ended,   ///< For good. The World holds the last confirmed tick.
};

/// Figures for a HUD. Counts run from the session's start.
struct Stats {
    Seconds roundTrip{};             ///< To the host. On the host, the longest that a guest reports.
    std::uint32_t inputDelay = 0;    ///< In ticks, now. It grows when prediction can't cover the round trip.
    std::uint32_t guests = 0;        ///< Host: the players and spectators that are let in.
    std::uint64_t rollbacks = 0;     ///< How often a prediction was wrong.
    std::uint64_t replayedTicks = 0; ///< How many ticks ran again.
    std::uint64_t lateInputs = 0;    ///< This machine's inputs that missed their tick. On the host, everyone's.
    std::uint64_t desyncs = 0;       ///< How many were reported.
    std::uint64_t bytesSent = 0;     ///< Without the transport's own.
    std::uint64_t bytesReceived = 0; ///< Without the transport's own.
    float joinProgress = 0;          ///< How much of the host's World this peer has, from 0 to 1.
};

/// One machine in a match. It differs between peers, so it is for the view, and never for the step function.
struct PeerStatus {
    std::optional<PeerId> peer;       ///< Its connection, as the host knows it. Nothing for the host itself.
    bool isLocal = false;             ///< It is this machine.
    std::vector<std::uint32_t> seats; ///< None for a spectator or a dedicated host.
    Seconds roundTrip{};              ///< To the host.
    float joinProgress = 0;           ///< How much of the World it has been sent, from 0 to 1.
    std::string contact;              ///< Its Options::contact.
};

/// A confirmed state, as this machine has it.
struct Checkpoint {
    std::uint64_t tick = 0;     ///< How many ticks had run.
    std::uint64_t checksum = 0; ///< As from Schema::checksum.
};

/// A guest, or a replay, whose state was not the host's.
struct DesyncReport {
    std::uint64_t tick = 0;               ///< How many ticks had run when it was noticed.
    std::optional<Difference> difference; ///< The host is on the left. Missing if its state was no longer to be had.
    std::optional<PeerId> peer;           ///< On the host: the guest that says so.

    /// One line that names the tick and the difference.
    [[nodiscard]] std::string message() const {
        return "desync after " + std::to_string(tick) + " ticks" + (difference ? ": " + difference->message() : "");
    }
};

/// A guest that the host has let in. It has been sent nothing of the World yet, so a listener can still drop it.
struct Arrival {
    PeerId peer = 0;                   ///< The connection.
    std::optional<std::uint32_t> seat; ///< That of its first player. Nothing for a spectator.
    std::string greeting;              ///< Its Options::greeting.
};

/// A connection that the host lost, refused or dropped.
struct Departure {
    PeerId peer = 0;                   ///< The connection.
    std::optional<std::uint32_t> seat; ///< That of its first player, if it had any.
    std::string reason;                ///< Why.
};

/// Published for each checksum that is compared.
inline constexpr EventKey<Checkpoint> kCheckpoint{"checkpoint"};
/// Published on the guest once it is healed, and then on the host. If either ends first, it has no difference.
inline constexpr EventKey<DesyncReport> kDesync{"desync"};
/// Published on the host.
inline constexpr EventKey<Arrival> kArrival{"arrival"};
/// Published on the host.
inline constexpr EventKey<Departure> kDeparture{"departure"};

} // namespace gamekit::net

namespace gamekit::detail {

/// Lets the inspector listen to a session without including net/.
template <class Notice>
struct NoticeKey;

template <>
struct NoticeKey<net::DesyncReport> {
    static constexpr const EventKey<net::DesyncReport>& kKey = net::kDesync;
};

} // namespace gamekit::detail
