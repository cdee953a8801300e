#pragma once

#include "../../options.hpp"
#include "../players/order_book.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/joining.hpp"
#include "../protocol/lineage.hpp"
#include "../protocol/passport.hpp"
#include "../protocol/roster.hpp"
#include "simulation.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace gamekit::net::detail {

/// A match at its last confirmed tick, as one peer has it.
struct MatchState {
    Keyframe keyframe;
    Roster roster;
    HouseRules rules;
    Seats hostsSeats = 0;
};

/// What a Handover holds.
struct Legacy {
    /// Takes the options that a peer must keep to be the same peer in the same match.
    static void carryOver(const Options& from, Options& to) {
        to.plays = from.plays;
        to.localPlayers = from.localPlayers;
        to.profiles = from.profiles;
        to.tickRate = from.tickRate;
        to.gameVersion = from.gameVersion;
    }

    Options options;
    Passport passport;
    std::vector<OrderBook> orders;
    Lineage lineage;                 // that the orders were played under
    std::optional<MatchState> match; // nothing if the peer never had the World, or if an exception ended its session
};

} // namespace gamekit::net::detail
