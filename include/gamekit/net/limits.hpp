#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

/// Play across machines: sessions, transports and replays.
namespace gamekit::net {

/// A stretch of real time. Every `std::chrono` duration converts to it.
using Seconds = std::chrono::duration<double>;

/// The most players in a match, and the most spectators.
inline constexpr std::uint32_t kMaxPlayers = 32;
/// The most connections that a host keeps while they have yet to say who they are.
inline constexpr std::uint32_t kMaxStrangers = 64;
/// The most ticks in a second.
inline constexpr std::uint32_t kMaxTickRate = 240;
/// The most ticks of input delay, and of prediction.
inline constexpr std::uint32_t kMaxTicksAhead = 64;
/// The most bytes in one encoded input.
inline constexpr std::size_t kMaxInputBytes = 256;
/// The most bytes in one encoded order: 64 KiB, and some for the fields around them.
inline constexpr std::size_t kMaxOrderBytes = std::size_t{65} << 10;
/// The most bytes of one player's orders that may wait to be played. Each order counts for 16 more than it takes.
inline constexpr std::size_t kMaxWaitingOrderBytes = std::size_t{256} << 10;
/// How many bytes of orders a host plays in a second, shared evenly among the players that have some waiting.
inline constexpr std::size_t kOrderBytesInASecond = std::size_t{64} << 10;
/// The most bytes in one encoded profile, and in a contact.
inline constexpr std::size_t kMaxProfileBytes = 256;
/// The most bytes in a game version, a greeting, a secret or a reason.
inline constexpr std::size_t kMaxTextBytes = 1024;
/// The most bytes in one message that a session gives to a transport.
inline constexpr std::size_t kMaxMessageBytes = std::size_t{128} << 10;
/// The most bytes of Log and Bulk messages that ENet, and so SimulatedNetwork, has on the way to one peer at a time.
inline constexpr std::size_t kMaxBytesInFlight = std::size_t{64} << 10;

} // namespace gamekit::net
