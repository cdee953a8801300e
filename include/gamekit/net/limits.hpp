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
/// The most bytes in a game version, a greeting, a secret or a reason.
inline constexpr std::size_t kMaxTextBytes = 1024;
/// The most bytes in one message that a session gives to a transport.
inline constexpr std::size_t kMaxMessageBytes = std::size_t{128} << 10;
/// The most bytes of Log and Bulk messages that ENet, and so SimulatedNetwork, has on the way to one peer at a time.
inline constexpr std::size_t kMaxBytesInFlight = std::size_t{64} << 10;

} // namespace gamekit::net
