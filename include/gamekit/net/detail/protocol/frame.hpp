#pragma once

// A frame is one tick's entry in the log. It is written as its difference from the frame before:
//   flags; the seats that joined, returned and left, if any; the checksum, if any; the seats whose input changed;
//   and those inputs, each after its size unless all have the size that they had.

#include "../../../wire/wire_reader.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../../limits.hpp"
#include "../basics.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace gamekit::net::detail {

/// A bit for each seat.
using Seats = std::uint32_t;

inline constexpr Seats kAllSeats = ~Seats{0};
inline constexpr std::size_t kMaxFrameBytes = 32 + (kMaxPlayers * (kMaxInputBytes + 2));
/// Far beyond any match, and low enough that sums of ticks neither wrap nor lose precision in a double.
inline constexpr std::uint64_t kMaxTick = std::uint64_t{1} << 40;

constexpr Seats only(std::uint32_t seat) noexcept {
    return Seats{1} << seat;
}

template <class Visitor>
void eachSeat(Seats seats, Visitor visit) {
    for (; seats != 0; seats &= seats - 1) {
        visit(static_cast<std::uint32_t>(std::countr_zero(seats)));
    }
}

struct Frame {
    /// Becomes the frame after `before` in which nothing happens.
    void follow(const Frame& before) {
        present = before.present;
        joined = returned = left = 0;
        checksum.reset();
        eachSeat(present, [&](std::uint32_t seat) { inputs[seat] = before.inputs[seat]; });
    }

    /// True if a tick can't tell the two apart.
    [[nodiscard]] bool playsLike(const Frame& other) const {
        bool same =
            present == other.present && joined == other.joined && returned == other.returned && left == other.left;
        eachSeat(present, [&](std::uint32_t seat) { same = same && inputs[seat] == other.inputs[seat]; });
        return same;
    }

    Seats present = 0; // those that joined are among them, and those that left are not
    Seats joined = 0;
    Seats returned = 0;
    Seats left = 0;
    std::optional<std::uint64_t> checksum; // of the host's state before the tick
    std::array<Bytes, kMaxPlayers> inputs; // of those present
};

inline constexpr std::uint64_t kHasRoster = 1;
inline constexpr std::uint64_t kHasChecksum = 2;
inline constexpr std::uint64_t kHasSizes = 4;

inline void writeFrame(WireWriter& out, const Frame& before, const Frame& frame) {
    Seats changed = frame.joined;
    bool resized = frame.joined != 0;
    eachSeat(frame.present & ~frame.joined, [&](std::uint32_t seat) {
        changed |= frame.inputs[seat] != before.inputs[seat] ? only(seat) : 0;
        resized = resized || frame.inputs[seat].size() != before.inputs[seat].size();
    });
    const bool hasRoster = (frame.joined | frame.left) != 0;
    out.number((hasRoster ? kHasRoster : 0) | (frame.checksum ? kHasChecksum : 0) | (resized ? kHasSizes : 0));
    if (hasRoster) {
        out.number(frame.joined);
        out.number(frame.returned);
        out.number(frame.left);
    }
    if (frame.checksum) {
        out.fixed(*frame.checksum, 8);
    }
    out.number(changed);
    eachSeat(changed,
             [&](std::uint32_t seat) { resized ? out.block(frame.inputs[seat]) : out.raw(frame.inputs[seat]); });
}

/// Returns the seats whose inputs are new, which the caller must still check.
inline Seats readFrame(WireReader& in, const Frame& before, Frame& frame) {
    const auto seats = [&] { return static_cast<Seats>(in.number(kAllSeats)); };
    frame.follow(before);
    const std::uint64_t flags = in.number(kHasRoster | kHasChecksum | kHasSizes);
    if ((flags & kHasRoster) != 0) {
        frame.joined = seats();
        frame.returned = seats();
        frame.left = seats();
        frame.present = (before.present | frame.joined) & ~frame.left;
    }
    if ((flags & kHasChecksum) != 0) {
        frame.checksum = in.fixed(8);
    }
    const Seats changed = seats();
    const bool sized = (flags & kHasSizes) != 0;
    if (((frame.joined & before.present) | (frame.left & ~before.present) | (frame.returned & ~frame.joined) |
         (changed & ~frame.present) | (frame.joined & ~(sized ? changed : 0))) != 0) {
        in.refuse("the seats of a tick contradict those of the tick before");
    }
    eachSeat(changed, [&](std::uint32_t seat) {
        const ByteView input = sized ? in.block(kMaxInputBytes) : in.raw(frame.inputs[seat].size());
        frame.inputs[seat].assign(input.begin(), input.end());
    });
    return changed;
}

/// A keyframe is a place to start from: a tick, the seats and inputs of the tick before it, and the encoded state.
inline void writeKeyframe(WireWriter& out, std::uint64_t tick, const Frame& before, ByteView state) {
    out.number(tick);
    out.number(before.present);
    eachSeat(before.present, [&](std::uint32_t seat) { out.block(before.inputs[seat]); });
    out.raw(state);
}

} // namespace gamekit::net::detail
