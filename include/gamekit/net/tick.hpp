#pragma once

#include "cues.hpp"

#include <cstdint>
#include <span>

namespace gamekit::net {

/// One seat in one tick.
template <class Input>
struct Player {
    std::uint32_t seat = 0; ///< From 0.
    Input input{};          ///< The default value if the player has left.
    bool joined = false;    ///< This is the player's first tick since taking the seat.
    bool returned = false;  ///< Set with `joined` if the seat's last player came back, with the same secret.
    bool left = false;      ///< The player is gone. This is the last tick to list the seat.
};

/// All that a tick may depend on, besides the World.
template <class Input>
struct Tick {
    std::uint64_t number;                   ///< From 0.
    std::span<const Player<Input>> players; ///< The seats that are taken or just left, in ascending order.
    Cues& cues;                             ///< Takes what the tick wants seen or heard.
};

} // namespace gamekit::net
