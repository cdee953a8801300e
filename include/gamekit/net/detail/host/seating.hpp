#pragma once

#include "../../limits.hpp"
#include "../../options.hpp"
#include "../basics.hpp"
#include "../players/order_book.hpp"
#include "../protocol/frame.hpp"
#include "../protocol/passport.hpp"
#include "../session/legacy.hpp"
#include "input_inbox.hpp"
#include "order_inbox.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace gamekit::net::detail {

/// Who sits where. A seat is taken when a player is let in, and enters the log once the player is ready. One player's
/// departure and the next one's arrival never share a tick. After a handover, the seats of the other guests are
/// *awaited*: they stay in the log while their players come back.
class Seating {
public:
    struct Seat {
        Newcomer player;
        Seconds heldUntil{};
        InputInbox inputs;
        OrderInbox orders;
        std::uint64_t missed = 0; // inputs in a row
    };

    explicit Seating(std::uint32_t count) : seats_(count) {}

    Seating(const MatchState& match, const Options& options) : seats_(kMaxPlayers) {
        const Seats present = match.keyframe.before.present;
        eachSeat(match.roster.known, [&](std::uint32_t seat) {
            const Roster::Entry& entry = match.roster.seats[seat];
            const Seconds gone{(static_cast<double>(match.keyframe.tick) - static_cast<double>(entry.leftAt)) /
                               options.tickRate};
            seats_[seat].player = {{}, entry.key, entry.hasSecret};
            seats_[seat].heldUntil = entry.hasSecret ? (std::max)(options.seatHold - gone, Seconds{}) : Seconds{};
            seats_[seat].orders = OrderInbox{entry.orders};
        });
        seats_.resize(
            (std::max)(options.players, static_cast<std::uint32_t>(std::bit_width(present | match.roster.known))));
        played_ = match.roster.known;
        present_ = taken_ = absent_ = awaited_ = present;
    }

    [[nodiscard]] Seat& operator[](std::uint32_t seat) noexcept { return seats_[seat]; }
    [[nodiscard]] Seats own() const noexcept { return own_; }
    [[nodiscard]] Seats leaving() const noexcept { return leaving_; }
    [[nodiscard]] bool awaitsAnyone() const noexcept { return awaited_ != 0; }
    [[nodiscard]] std::uint32_t readyCount() const noexcept {
        return static_cast<std::uint32_t>(std::popcount(ready_));
    }

    /// Seats for a machine's players: their former ones, taken or not, and else free ones. Too few if there are none.
    [[nodiscard]] std::vector<Placement> find(const Passport& passport, std::size_t players, Seconds now) const {
        std::vector<std::optional<std::uint32_t>> formers(players);
        Seats chosen = 0;
        for (std::size_t local = 0; local < players; ++local) {
            formers[local] = seatOf(passport.keyFor(local));
            chosen |= formers[local] ? only(*formers[local]) : 0;
        }
        std::vector<Placement> places;
        for (const std::optional<std::uint32_t>& former : formers) {
            if (const std::optional<std::uint32_t> seat = former ? former : freeSeat(chosen, now)) {
                chosen |= only(*seat);
                places.push_back({*seat, 0, former && (played_ & only(*seat)) != 0});
            }
        }
        return places;
    }

    /// Takes what `find` gave, once any earlier connection has vacated it.
    void take(std::span<Placement> places, const Passport& passport, std::span<const Profile> profiles) {
        for (std::size_t local = 0; local < places.size(); ++local) {
            Placement& place = places[local];
            Seat& seat = seats_[place.seat];
            Profile profile = local < profiles.size() ? profiles[local] : Profile{};
            seat.player = {bytesOf(profile), passport.keyFor(local), passport.hasSecret};
            eachSeat(own_, [&](std::uint32_t own) { // a game may give all its peers the same options
                seats_[own].player.key = seats_[own].player.key == seat.player.key ? SeatKey{} : seats_[own].player.key;
            });
            place.nextOrder = seat.orders.end();
            played_ &= place.isFormerSeat ? kAllSeats : ~only(place.seat);
            taken_ |= only(place.seat);
            absent_ &= ~only(place.seat);
        }
    }

    void makeOwn(std::uint32_t seat) noexcept {
        own_ |= only(seat);
        makeReady(seat);
    }

    void makeReady(std::uint32_t seat) noexcept {
        ready_ |= only(seat);
        awaited_ &= ~only(seat);
    }

    /// Only a player who has played keeps a claim, so that knocking can't fill a match.
    void vacate(std::uint32_t number, Seconds heldUntil) noexcept {
        Seat& seat = seats_[number];
        if ((played_ & only(number)) == 0) {
            seat.player = {};
        }
        seat.heldUntil = seat.player.hasSecret ? heldUntil : Seconds{};
        seat.inputs = {};
        seat.orders.close((present_ & ~leaving_ & only(number)) != 0);
        leaving_ |= present_ & only(number);
        for (Seats* seats : {&taken_, &ready_, &awaited_, &absent_}) {
            *seats &= ~only(number);
        }
    }

    /// Stops waiting for those of these seats whose players have not come back.
    void giveUp(Seats seats, Seconds heldUntil) noexcept {
        eachSeat(seats & absent_, [&](std::uint32_t seat) { vacate(seat, heldUntil); });
    }

    /// Puts the next tick's arrivals and departures into a frame that follows the last.
    void changeSeats(Frame& frame) {
        eachSeat(leaving_,
                 [&](std::uint32_t seat) { frame.left |= seats_[seat].orders.hasLastOrders() ? 0 : only(seat); });
        frame.joined = ready_ & ~present_;
        frame.returned = frame.joined & played_;
        frame.changeSeats();
        std::size_t arrivals = 0;
        eachSeat(frame.joined, [&](std::uint32_t seat) { frame.newcomers[arrivals++] = seats_[seat].player; });
        played_ |= frame.joined;
        leaving_ &= ~frame.left;
        present_ = frame.present;
    }

private:
    [[nodiscard]] std::optional<std::uint32_t> seatOf(const SeatKey& key) const noexcept {
        std::optional<std::uint32_t>
            found; // the host's seats come first, so a guest with the same secret has a later one
        eachSeat((taken_ | played_) & ~own_,
                 [&](std::uint32_t seat) { found = seats_[seat].player.key == key ? seat : found; });
        return found;
    }

    /// The free seat that has waited longest for its last player, unless each is still held for one.
    [[nodiscard]] std::optional<std::uint32_t> freeSeat(Seats others, Seconds now) const noexcept {
        std::optional<std::uint32_t> best;
        for (std::uint32_t seat = 0; seat < seats_.size(); ++seat) {
            const Seconds until = seats_[seat].heldUntil;
            if (((taken_ | others) & only(seat)) == 0 && until <= now && (!best || until < seats_[*best].heldUntil)) {
                best = seat;
            }
        }
        return best;
    }

    std::vector<Seat> seats_;
    Seats own_ = 0; // the host's
    Seats taken_ = 0;
    Seats ready_ = 0;
    Seats present_ = 0; // in the log
    Seats leaving_ = 0; // present, but for the player's last orders
    Seats played_ = 0;  // under the seat's present key
    Seats awaited_ = 0;
    Seats absent_ = 0; // awaited, and not yet let in
};

} // namespace gamekit::net::detail
