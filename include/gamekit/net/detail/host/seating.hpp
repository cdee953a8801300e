#pragma once

#include "../../limits.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/input_window.hpp"
#include "../rules.hpp"

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::net::detail {

/// Who sits where, and what they will press. A seat is taken when a player is let in, and enters the log once the
/// player is ready. One player's departure and the next one's arrival never share a tick.
class Seating {
public:
    explicit Seating(std::uint32_t count) : seats_(count) {}

    /// The seat that belongs to this secret, taken or not.
    [[nodiscard]] std::optional<std::uint32_t> seatOf(std::string_view secret) const noexcept {
        for (std::uint32_t seat = 0; !secret.empty() && seat < seats_.size(); ++seat) {
            if (seats_[seat].secret == secret) {
                return seat;
            }
        }
        return std::nullopt;
    }

    /// The free seat that has waited longest for its last player, unless each is still held for one.
    [[nodiscard]] std::optional<std::uint32_t> freeSeat(Seconds now) const noexcept {
        std::optional<std::uint32_t> best;
        for (std::uint32_t seat = 0; seat < seats_.size(); ++seat) {
            const Seconds until = seats_[seat].heldUntil;
            if ((taken_ & only(seat)) == 0 && until <= now && (!best || until < seats_[*best].heldUntil)) {
                best = seat;
            }
        }
        return best;
    }

    void take(std::uint32_t seat, std::string_view secret) {
        if (secret.empty() || secret != seats_[seat].secret) {
            played_ &= ~only(seat);
        }
        seats_[seat].secret = secret;
        taken_ |= only(seat);
    }

    void makeReady(std::uint32_t seat) noexcept { ready_ |= only(seat); }
    [[nodiscard]] std::uint32_t readyCount() const noexcept {
        return static_cast<std::uint32_t>(std::popcount(ready_));
    }

    /// Only a player who has played keeps a claim, so that knocking can't fill a match.
    void vacate(std::uint32_t seat, Seconds heldUntil) noexcept {
        if ((played_ & only(seat)) == 0) {
            seats_[seat].secret.clear();
        }
        seats_[seat].heldUntil = seats_[seat].secret.empty() ? Seconds{} : heldUntil;
        seats_[seat].inputs.clear();
        taken_ &= ~only(seat);
        ready_ &= ~only(seat);
        leaving_ |= only(seat);
    }

    [[nodiscard]] InputWindow& inputsOf(std::uint32_t seat) noexcept { return seats_[seat].inputs; }

    /// Decides a tick. Returns how many inputs were missing, and so were predicted.
    std::uint64_t decide(std::uint64_t tick, const Frame& before, Frame& frame, Rules& rules) {
        frame.follow(before);
        frame.left = leaving_ & before.present;
        frame.joined = ready_ & ~before.present;
        frame.returned = frame.joined & played_;
        frame.present = (before.present | frame.joined) & ~frame.left;
        played_ |= frame.joined;
        leaving_ = 0;
        std::uint64_t missing = 0;
        eachSeat(frame.present, [&](std::uint32_t seat) {
            if (const Bytes* input = seats_[seat].inputs.find(tick)) {
                frame.inputs[seat] = *input;
            } else if ((frame.joined & only(seat)) != 0) {
                rules.idleInput(frame.inputs[seat]);
            } else {
                rules.predictInput(frame.inputs[seat]);
                ++missing;
            }
        });
        return missing;
    }

private:
    struct Seat {
        std::string secret;
        Seconds heldUntil{};
        InputWindow inputs;
    };

    std::vector<Seat> seats_;
    Seats taken_ = 0;
    Seats ready_ = 0;
    Seats leaving_ = 0;
    Seats played_ = 0; // under the seat's present secret
};

} // namespace gamekit::net::detail
