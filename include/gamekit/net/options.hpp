#pragma once

#include "handover.hpp"
#include "limits.hpp"
#include "profile.hpp"
#include "transport.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::net {

/// Someone who asks a host to be let in, and whose game matches the host's.
struct Applicant {
    PeerId peer = 0;                     ///< The connection, as the transport knows it.
    std::string_view greeting;           ///< Its Options::greeting.
    bool plays = true;                   ///< False for a spectator.
    std::span<const Profile> profiles{}; ///< One for each of its players.
};

/// How a Session is set up. A host ignores what is for guests, and the reverse.
struct Options {
    std::uint32_t players = 4;      ///< Host: the seats, from 1 to 32.
    std::uint32_t waitFor = 1;      ///< Host: how many players, its own included, must be there before tick 0.
    std::uint32_t spectators = 0;   ///< Host: the most spectators, up to 32.
    bool plays = true;              ///< False for a dedicated host, and for a spectator.
    std::uint32_t localPlayers = 1; ///< How many play on this machine. Each gets a seat.
    std::vector<Profile>
        profiles{}; ///< For this machine's players, in order. The step sees each when its player joins.

    std::uint32_t tickRate = 60;         ///< Ticks in a second, up to 240. It must be the host's.
    std::uint32_t inputDelay = 2;        ///< The least ticks between reading an input and playing it.
    std::uint32_t maxPrediction = 8;     ///< Guest: the most ticks to run ahead of the log. 0 is lockstep.
    std::uint32_t checksumInterval = 30; ///< Host: the ticks from one comparison of states to the next.

    std::string gameVersion{}; ///< It must be the host's. Put in all that changes the rules and is not in the Schema.
    std::string greeting{};    ///< Guest: what the host's `admit` sees, such as a name or a password.
    std::string secret{};      ///< Whoever comes back with the same one gets the same seats. Empty: nobody does.
    /// Where this peer would host after a handover, for all to read in Session::peers. If it starts with a colon, as
    /// ":7777" does, the host puts the peer's address in front.
    std::string contact{};

    /// Host: returns why an applicant is refused, or "" to let it in. Without one, all are let in.
    std::function<std::string(const Applicant&)> admit{};

    std::optional<std::uint64_t> endTick{};               ///< The session ends once this many ticks are confirmed.
    Seconds timeout{5};                                   ///< A peer that is silent for this long is gone.
    Seconds seatHold{60};                                 ///< Host: how long a seat waits for its secret to return.
    std::size_t maxSnapshotBytes = std::size_t{64} << 20; ///< Guest: the largest snapshot that it takes.
    Seconds spectatorDelay{};                             ///< Host: how far behind spectators are held, up to 600 s.
    bool keepConnections = false; ///< They stay open after the end, for the next session on the same transport.

    /// Goes on with the match of an earlier session. That decides `players`, `spectators`, `spectatorDelay`, `plays`,
    /// `localPlayers`, `profiles`, `tickRate`, `gameVersion` and `secret`.
    Handover resume{};
};

} // namespace gamekit::net
