#pragma once

#include "cues.hpp"
#include "profile.hpp"

#include <atomic>
#include <cstdint>
#include <span>

namespace gamekit::net {

namespace detail {

/// Whose inputs a tick predicts. A tick that asks may depend on the answer, so that is noted.
struct Guesswork {
    std::uint32_t seats = 0;
    std::atomic<bool> asked = false;
};

} // namespace detail

/// The Order type of a game that sends none.
struct NoOrders {};

/// One seat in one tick.
template <class Input, class Order = NoOrders>
struct Player {
    std::uint32_t seat = 0; ///< From 0.
    Input input{};          ///< The default value if the player has left.
    bool joined = false;    ///< This is the player's first tick since taking the seat.
    bool returned = false;  ///< Set with `joined` if the seat's last player came back, with the same secret.
    bool left = false;      ///< The player is gone. This is the last tick to list the seat.
    Input previous{};       ///< The player's own input before this one. It is `input` if the host made that up.
    std::span<const Order> orders{}; ///< In the order sent. They last until the step returns.
    Profile profile{};               ///< Set with `joined`.

    /// True in one tick for each press: the field is true or not zero, and was not in the player's input before.
    template <class T, class Owner>
    [[nodiscard]] bool pressed(T Owner::* key) const {
        return static_cast<bool>(input.*key) && !static_cast<bool>(previous.*key);
    }
};

/// All that a tick may depend on, besides the World.
template <class Input, class Order = NoOrders>
struct Tick {
    std::uint64_t number;                          ///< From 0.
    std::span<const Player<Input, Order>> players; ///< The seats that are taken or just left, in ascending order.
    Cues& cues;                                    ///< Takes what the tick wants seen or heard.
    detail::Guesswork* guesswork = nullptr;        ///< For the session.

    /// True if the seat's input is a guess: this guest's, or the host's because the real one was late. The state may
    /// depend on it, since a guessed tick that asks runs again when its inputs are known.
    [[nodiscard]] bool isPredicted(std::uint32_t seat) const noexcept {
        if (guesswork == nullptr || seat >= 32) {
            return false;
        }
        guesswork->asked.store(true, std::memory_order_relaxed);
        return ((guesswork->seats >> seat) & 1) != 0;
    }
};

} // namespace gamekit::net
