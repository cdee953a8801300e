#pragma once

#include "../../../wire/wire_reader.hpp"
#include "../../../wire/wire_writer.hpp"
#include "frame.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace gamekit::net::detail {

/// Whose each seat is or was, as the log has it. Every peer keeps one, so that any can become the host.
struct Roster {
    struct Entry {
        SeatKey key{};
        bool hasSecret = false;
        std::uint64_t leftAt = 0;
        std::uint64_t orders = 0; // that were played from this seat, whoever had it
    };

    void follow(std::uint64_t tick, const Frame& frame) noexcept {
        std::size_t arrivals = 0;
        eachSeat(frame.joined, [&](std::uint32_t seat) {
            const Newcomer& newcomer = frame.newcomers[arrivals++];
            seats[seat].key = newcomer.key;
            seats[seat].hasSecret = newcomer.hasSecret;
        });
        known |= frame.joined;
        eachSeat(frame.left, [&](std::uint32_t seat) { seats[seat].leftAt = tick; });
        eachSeat(frame.present, [&](std::uint32_t seat) { seats[seat].orders += frame.orders[seat].count; });
    }

    void write(WireWriter& out) const {
        out.number(known);
        eachSeat(known, [&](std::uint32_t seat) {
            out.raw(seats[seat].key);
            out.number(seats[seat].hasSecret ? 1 : 0);
            out.number(seats[seat].leftAt);
            out.number(seats[seat].orders);
        });
    }

    static Roster read(WireReader& in) {
        Roster roster;
        roster.known = readSeats(in);
        eachSeat(roster.known, [&](std::uint32_t seat) {
            Entry& entry = roster.seats[seat];
            readInto(in, entry.key);
            entry.hasSecret = in.number(1) != 0;
            entry.leftAt = in.number(kMaxTick);
            entry.orders = in.number(kMaxSerial);
        });
        return roster;
    }

    static constexpr std::uint64_t kMaxSerial = std::uint64_t{1} << 56;

    Seats known = 0; // those that anyone has played in
    std::array<Entry, kMaxPlayers> seats{};
};

} // namespace gamekit::net::detail
