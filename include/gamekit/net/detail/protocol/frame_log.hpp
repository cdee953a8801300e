#pragma once

#include "../basics.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// A stretch of the log, still encoded, from the oldest frame that may be needed. Frames come in any order.
class FrameLog {
public:
    explicit FrameLog(std::uint64_t first) : first_{first}, end_{first}, reach_{first}, ring_(kUsualSlots) {}

    [[nodiscard]] std::uint64_t first() const noexcept { return first_; }
    /// The first tick that is missing.
    [[nodiscard]] std::uint64_t end() const noexcept { return end_; }
    [[nodiscard]] ByteView at(std::uint64_t tick) const noexcept { return ring_[indexOf(tick)]; }
    /// How many frames from `end` on are missing before one that is there, up to `most`.
    [[nodiscard]] std::uint64_t gap(std::uint64_t most) const noexcept {
        std::uint64_t count = 0;
        while (count < most && end_ + count < reach_ && at(end_ + count).empty()) {
            ++count;
        }
        return count;
    }

    /// Whoever needs the first frame is then too far behind.
    [[nodiscard]] bool isFull() const noexcept { return bytes_ > kMostBytes; }

    /// Passes over a frame that is far past the end, since that will come again.
    void add(std::uint64_t tick, ByteView frame) {
        if (tick < end_ || tick - end_ >= kLongestGap || (tick < reach_ && !at(tick).empty())) {
            return;
        }
        if (tick - first_ >= ring_.size()) {
            resize(std::bit_ceil(static_cast<std::size_t>(tick - first_ + 1)));
        }
        Bytes& slot = ring_[indexOf(tick)];
        if (reach_ - first_ < kUsualSlots) {
            roomy_ = (std::max)(roomy_, std::bit_ceil(frame.size()));
            slot.reserve(roomy_);
        }
        slot.assign(frame.begin(), frame.end());
        bytes_ += frame.size() + kSlotBytes;
        reach_ = (std::max)(reach_, tick + 1);
        while (end_ < reach_ && !at(end_).empty()) { // no frame is empty
            ++end_;
        }
    }

    void forgetBefore(std::uint64_t tick) {
        for (; first_ < tick; ++first_) {
            bytes_ -= at(first_).size() + kSlotBytes;
            ring_[indexOf(first_)].clear();
        }
        if (ring_.size() > 4 * kUsualSlots && reach_ - first_ <= kUsualSlots) {
            resize(kUsualSlots);
        }
    }

private:
    static constexpr std::size_t kUsualSlots = 64;
    static constexpr std::uint64_t kLongestGap = 16384;
    static constexpr std::size_t kMostBytes = std::size_t{256} << 20;
    static constexpr std::size_t kSlotBytes = 64; // what a frame costs besides its own, roughly

    [[nodiscard]] std::size_t indexOf(std::uint64_t tick) const noexcept {
        return static_cast<std::size_t>(tick % ring_.size());
    }

    void resize(std::size_t size) {
        std::vector<Bytes> ring(size);
        for (std::uint64_t tick = first_; tick < reach_; ++tick) {
            ring[static_cast<std::size_t>(tick % size)] = std::move(ring_[indexOf(tick)]);
        }
        ring_ = std::move(ring);
    }

    std::uint64_t first_;
    std::uint64_t end_;
    std::uint64_t reach_; // the tick after the last that is there
    std::vector<Bytes> ring_;
    std::size_t bytes_ = 0;
    std::size_t roomy_ = 64; // every slot gets room for the longest frame yet, so a steady match stops allocating
};

} // namespace gamekit::net::detail
