#pragma once

// A player's inputs, in the order read. Each says where the one before it ended, so a host can tell a tick for which
// none was read from one whose input is lost.
//
// On the wire, a run of them is the tick where it starts, and then codes: an input's size plus one, before its bytes;
// 0, which repeats the input before; and those below.

#include "../../../wire/wire_reader.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../../limits.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "claim.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

inline constexpr std::uint64_t kSkipsTicks = kMaxInputBytes + 2; // their count follows
inline constexpr std::uint64_t kClaimsIds = kMaxInputBytes + 3;  // a Claim follows, for the next input
inline constexpr std::uint64_t kNextPlayer = kMaxInputBytes + 4; // another run follows

struct TimedInput {
    std::uint64_t since = 0; // the tick after that of the input before
    std::uint64_t tick = 0;
    Bytes bytes;
    Claim claim;
};

/// Inputs are numbered from 0 as they are added. Their memory is reused.
class InputQueue {
public:
    [[nodiscard]] std::uint64_t first() const noexcept { return first_; }
    [[nodiscard]] std::uint64_t end() const noexcept { return end_; }
    /// The tick after that of the last input.
    [[nodiscard]] std::uint64_t reach() const noexcept { return reach_; }

    [[nodiscard]] const TimedInput& operator[](std::uint64_t number) const noexcept { return ring_[indexOf(number)]; }

    /// The number of the first input whose tick is at least this one.
    [[nodiscard]] std::uint64_t firstFrom(std::uint64_t tick) const noexcept {
        std::uint64_t number = end_;
        while (number > first_ && (*this)[number - 1].tick >= tick) {
            --number;
        }
        return number;
    }

    /// Where to write the input of a tick that is at least `reach`.
    [[nodiscard]] TimedInput& add(std::uint64_t tick) {
        if (end_ - first_ == ring_.size()) {
            grow();
        }
        TimedInput& input = ring_[indexOf(end_++)];
        input.since = std::exchange(reach_, tick + 1);
        input.tick = tick;
        input.claim.indices.clear();
        return input;
    }

    void forgetBefore(std::uint64_t number) noexcept { first_ = (std::max)(first_, number); }

    void write(WireWriter& out, std::uint64_t from, std::uint64_t to) const {
        out.number(from < end_ ? (*this)[from].since : reach_);
        for (std::uint64_t number = from; number < to; ++number) {
            const TimedInput& input = (*this)[number];
            if (input.tick != input.since) {
                out.number(kSkipsTicks);
                out.number(input.tick - input.since);
            }
            if (!input.claim.empty()) {
                out.number(kClaimsIds);
                input.claim.write(out);
            }
            const bool repeats = number != from && input.bytes == (*this)[number - 1].bytes;
            out.number(repeats ? 0 : input.bytes.size() + 1);
            out.raw(repeats ? ByteView{} : input.bytes);
        }
    }

private:
    [[nodiscard]] std::size_t indexOf(std::uint64_t number) const noexcept {
        return static_cast<std::size_t>(number) & (ring_.size() - 1);
    }

    void grow() {
        std::vector<TimedInput> ring(std::max<std::size_t>(32, 2 * ring_.size()));
        for (std::uint64_t number = first_; number < end_; ++number) {
            ring[static_cast<std::size_t>(number) & (ring.size() - 1)] = std::move(ring_[indexOf(number)]);
        }
        ring_ = std::move(ring);
    }

    std::vector<TimedInput> ring_;
    std::uint64_t first_ = 0;
    std::uint64_t end_ = 0;
    std::uint64_t reach_ = 0;
};

/// Calls `take(since, tick, bytes, claim)` for each input of one run.
template <class Take>
void readInputRun(WireReader& in, Take take) {
    std::uint64_t since = in.number(kMaxTick);
    ByteView bytes;
    Claim claim;
    for (std::uint64_t tick = since; in.left() != 0;) {
        const std::uint64_t code = in.number(kNextPlayer);
        if (code == kNextPlayer) {
            return;
        }
        if (code == kSkipsTicks) {
            tick = since + in.number(kMaxTick - (std::min)(since, kMaxTick));
        } else if (code == kClaimsIds) {
            claim.read(in, kMaxInputBytes);
        } else if (bytes = code != 0 ? in.raw(code - 1) : bytes; in.ok()) {
            take(since, tick, bytes, claim);
            claim.indices.clear();
            since = ++tick;
        }
    }
}

} // namespace gamekit::net::detail
