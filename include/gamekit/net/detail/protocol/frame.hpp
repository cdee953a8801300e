#pragma once

// A frame is one tick's entry in the log. It is written as its difference from the frame before:
//   flags; the seats that joined, returned and left, if any; the checksum, if any; the seats whose input changed;
//   those inputs, each after its size unless all have the size that they had; and, each if there are any, the seats
//   that are predicted, the next bytes of each seat's orders, and the profiles and keys of those that joined.
// A seat's orders are one stream, so a long one is spread over many frames, and is played in the last of them.

#include "../../../wire/wire_reader.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../../limits.hpp"
#include "../basics.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace gamekit::net::detail {

/// A bit for each seat.
using Seats = std::uint32_t;

/// Lets a host know a seat's player again, and lets nobody pass for that player. See Passport.
using SeatKey = std::array<std::byte, 16>;

inline constexpr Seats kAllSeats = ~Seats{0};
inline constexpr std::size_t kMaxProfileBlock = kMaxProfileBytes + 8;
inline constexpr std::size_t kMaxFrameBytes = (std::size_t{96} << 10);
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

inline Seats readSeats(WireReader& in) {
    return static_cast<Seats>(in.number(kAllSeats));
}

inline void copyInto(Bytes& bytes, ByteView from) {
    bytes.assign(from.data(), from.data() + from.size());
}

template <std::size_t Size>
void readInto(WireReader& in, std::array<std::byte, Size>& bytes) {
    const ByteView read = in.raw(Size);
    std::copy(read.begin(), read.end(), bytes.begin());
}

/// One seat's orders in one frame, each after its size: those that are played, and then the start of the next.
struct OrderStream {
    void follow(const OrderStream& before) {
        if (bytes.empty() && before.bytes.empty()) {
            return;
        }
        copyInto(bytes, before.unfinished());
        carried = bytes.size();
        played = count = 0;
    }

    /// Finds the orders that are now whole. False if a size is malformed.
    [[nodiscard]] bool split() {
        constexpr std::size_t longestSize = 3;
        for (WireReader in{unfinished()}; in.left() != 0; played = bytes.size() - in.left(), ++count) {
            const std::uint64_t size = in.number(kMaxOrderBytes);
            if (!in.ok() || size > in.left()) {
                return in.ok() || unfinished().size() < longestSize;
            }
            in.raw(size);
        }
        return true;
    }

    [[nodiscard]] ByteView whole() const noexcept { return ByteView{bytes}.first(played); }
    [[nodiscard]] ByteView unfinished() const noexcept { return ByteView{bytes}.subspan(played); }

    Bytes bytes;
    std::size_t carried = 0; // bytes that came in earlier frames
    std::size_t played = 0;  // bytes
    std::size_t count = 0;   // orders that are played
};

/// What a player brings to a seat.
struct Newcomer {
    Bytes profile;
    SeatKey key{};
    bool hasSecret = false; // so its seat is held when it leaves
};

struct Frame {
    /// Becomes the frame after `before` in which nothing happens.
    void follow(const Frame& before) {
        present = before.present;
        predicted = before.predicted;
        joined = returned = left = 0;
        checksum.reset();
        newcomers.clear();
        eachSeat(present, [&](std::uint32_t seat) {
            inputs[seat] = before.inputs[seat];
            lastReal[seat] = (predicted & only(seat)) != 0 ? before.lastReal[seat] : before.inputs[seat];
            orders[seat].follow(before.orders[seat]);
        });
    }

    /// Applies `joined` and `left`.
    void changeSeats() {
        present = (present | joined) & ~left;
        predicted &= present;
        eachSeat(joined, [&](std::uint32_t seat) {
            lastReal[seat].clear();
            orders[seat] = {};
        });
        newcomers.resize(static_cast<std::size_t>(std::popcount(joined)));
    }

    /// The seats whose orders go on in this frame.
    [[nodiscard]] Seats ordering() const noexcept {
        Seats seats = 0;
        eachSeat(present, [&](std::uint32_t seat) {
            seats |= orders[seat].bytes.size() != orders[seat].carried ? only(seat) : 0;
        });
        return seats;
    }

    /// What a press is told from. No press begins in an input that the host made up.
    [[nodiscard]] const Bytes& previous(std::uint32_t seat) const noexcept {
        return (predicted & only(seat)) != 0 ? inputs[seat] : lastReal[seat];
    }

    /// True if a tick can't tell the two apart, unless it asks what is predicted. Nobody joins in `guess`.
    [[nodiscard]] bool playsLike(const Frame& guess) const {
        bool same = present == guess.present && (joined | left) == 0;
        eachSeat(present, [&](std::uint32_t seat) {
            const ByteView own = orders[seat].whole();
            const ByteView others = guess.orders[seat].whole();
            same = same && inputs[seat] == guess.inputs[seat] && previous(seat) == guess.previous(seat) &&
                   std::equal(own.begin(), own.end(), others.begin(), others.end());
        });
        return same;
    }

    Seats present = 0; // those that joined are among them, and those that left are not
    Seats joined = 0;
    Seats returned = 0;
    Seats left = 0;
    Seats predicted = 0;                   // by the host
    std::optional<std::uint64_t> checksum; // of the host's state before the tick
    std::vector<Newcomer> newcomers;       // in the order of their seats

    // By seat, of those present. They lie outside, so that frames swap quickly.
    std::vector<Bytes> inputs = std::vector<Bytes>(kMaxPlayers);
    std::vector<Bytes> lastReal = std::vector<Bytes>(kMaxPlayers); // before this tick; empty if there was none
    std::vector<OrderStream> orders = std::vector<OrderStream>(kMaxPlayers);
};

inline constexpr std::uint64_t kHasRoster = 1;
inline constexpr std::uint64_t kHasChecksum = 2;
inline constexpr std::uint64_t kHasSizes = 4;
inline constexpr std::uint64_t kHasPredicted = 8;
inline constexpr std::uint64_t kHasOrders = 16;
inline constexpr std::uint64_t kHasProfiles = 32;
inline constexpr std::uint64_t kHasKeys = 64;

/// Replays are passed around, so they get no keys.
enum class Reader : bool { Replay, Guest };

inline void writeFrame(WireWriter& out, const Frame& before, const Frame& frame, Reader reader) {
    Seats changed = frame.joined;
    const Seats ordering = frame.ordering();
    bool resized = frame.joined != 0;
    eachSeat(frame.present, [&](std::uint32_t seat) {
        changed |= frame.inputs[seat] != before.inputs[seat] ? only(seat) : 0;
        resized = resized || frame.inputs[seat].size() != before.inputs[seat].size();
    });
    const bool hasRoster = (frame.joined | frame.left) != 0;
    const bool hasPredicted = frame.predicted != (before.predicted & frame.present);
    const bool hasKeys = frame.joined != 0 && reader == Reader::Guest;
    out.number((hasRoster ? kHasRoster : 0) | (frame.checksum ? kHasChecksum : 0) | (resized ? kHasSizes : 0) |
               (hasPredicted ? kHasPredicted : 0) | (ordering != 0 ? kHasOrders : 0) |
               (frame.joined != 0 ? kHasProfiles : 0) | (hasKeys ? kHasKeys : 0));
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
    if (hasPredicted) {
        out.number(frame.predicted);
    }
    if (ordering != 0) {
        out.number(ordering);
        eachSeat(ordering, [&](std::uint32_t seat) {
            out.block(ByteView{frame.orders[seat].bytes}.subspan(frame.orders[seat].carried));
        });
    }
    for (const Newcomer& newcomer : frame.newcomers) {
        out.block(newcomer.profile);
        if (hasKeys) {
            out.raw(newcomer.key);
            out.number(newcomer.hasSecret ? 1 : 0);
        }
    }
}

/// Returns the seats whose inputs are new. The caller must still check those, and the orders that are played.
inline Seats readFrame(WireReader& in, const Frame& before, Frame& frame) {
    frame.follow(before);
    const std::uint64_t flags = in.number((2 * kHasKeys) - 1);
    const auto has = [&](std::uint64_t flag) { return (flags & flag) != 0; };
    const auto refuseAny = [&](Seats strays) {
        if (strays != 0) {
            in.refuse("the seats of a tick contradict those of the tick before");
        }
    };
    if (has(kHasRoster)) {
        frame.joined = readSeats(in);
        frame.returned = readSeats(in);
        frame.left = readSeats(in);
        frame.changeSeats();
    }
    if (has(kHasChecksum)) {
        frame.checksum = in.fixed(8);
    }
    const Seats changed = readSeats(in);
    refuseAny((frame.joined & before.present) | (frame.left & ~before.present) | (frame.returned & ~frame.joined) |
              (changed & ~frame.present) | (frame.joined & ~(has(kHasSizes) ? changed : 0)));
    eachSeat(changed, [&](std::uint32_t seat) {
        copyInto(frame.inputs[seat], has(kHasSizes) ? in.block(kMaxInputBytes) : in.raw(frame.inputs[seat].size()));
    });
    frame.predicted = has(kHasPredicted) ? readSeats(in) : frame.predicted;
    const Seats ordering = has(kHasOrders) ? readSeats(in) : 0;
    refuseAny((frame.predicted | ordering) & ~frame.present);
    eachSeat(ordering & frame.present, [&](std::uint32_t seat) {
        WireWriter{frame.orders[seat].bytes}.raw(in.block(kOrderBytesInASecond));
        if (!frame.orders[seat].split()) {
            in.refuse("an order's size is malformed");
        }
    });
    for (Newcomer& newcomer : frame.newcomers) {
        copyInto(newcomer.profile, has(kHasProfiles) ? in.block(kMaxProfileBlock) : ByteView{});
        if (has(kHasKeys)) {
            readInto(in, newcomer.key);
            newcomer.hasSecret = in.number(1) != 0;
        }
    }
    return changed;
}

/// A keyframe is a place to start from: a tick, what the next frame needs of the one before it, and the encoded state.
inline void writeKeyframe(WireWriter& out, std::uint64_t tick, const Frame& before, ByteView state) {
    out.number(tick);
    out.number(before.present);
    eachSeat(before.present, [&](std::uint32_t seat) { out.block(before.inputs[seat]); });
    out.number(before.predicted);
    eachSeat(before.predicted, [&](std::uint32_t seat) { out.block(before.lastReal[seat]); });
    eachSeat(before.present, [&](std::uint32_t seat) { out.block(before.orders[seat].unfinished()); });
    out.raw(state);
}

/// Reads what lies between a keyframe's tick and its state. Replays of format 1 have only the inputs.
inline void readFrameBefore(WireReader& in, Frame& before, bool onlyInputs) {
    before = {};
    before.present = readSeats(in);
    eachSeat(before.present, [&](std::uint32_t seat) { copyInto(before.inputs[seat], in.block(kMaxInputBytes)); });
    if (onlyInputs) {
        return;
    }
    before.predicted = readSeats(in) & before.present;
    eachSeat(before.predicted, [&](std::uint32_t seat) { copyInto(before.lastReal[seat], in.block(kMaxInputBytes)); });
    eachSeat(before.present, [&](std::uint32_t seat) {
        OrderStream& orders = before.orders[seat];
        copyInto(orders.bytes, in.block());
        if (!orders.split() || orders.count != 0) {
            in.refuse("an unfinished order is malformed");
        }
    });
}

} // namespace gamekit::net::detail
