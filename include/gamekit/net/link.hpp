#pragma once

#include "limits.hpp"

namespace gamekit::net {

/// How bad a simulated connection is. Each figure but the round trip holds for each direction. A call that is given
/// one that is out of range throws InvalidOperation.
struct Link {
    Seconds roundTrip{};  ///< Half of it is spent each way.
    Seconds jitter{};     ///< The most that is added to one message's delay, which can reorder pulses.
    float loss = 0;       ///< From 0 to 1. A lost pulse stays lost; any other message comes a round trip later.
    float duplicates = 0; ///< The share of pulses that arrive twice.
};

} // namespace gamekit::net
