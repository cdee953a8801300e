#pragma once

#include "basics.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// A guest's copy of the log, still encoded, from the oldest frame that it may need. Frames arrive in any order.
class FrameLog {
public:
    static constexpr std::uint64_t kMostFrames = 16384;

    explicit FrameLog(std::uint64_t first) : first_{first}, end_{first}, ring_(64) {}

    [[nodiscard]] std::uint64_t first() const noexcept { return first_; }
    /// The first tick that is missing.
    [[nodiscard]] std::uint64_t end() const noexcept { return end_; }
    [[nodiscard]] ByteView at(std::uint64_t tick) const noexcept { return ring_[indexOf(tick)]; }

    /// False if the log would grow too long.
    [[nodiscard]] bool add(std::uint64_t tick, ByteView frame) {
        if (tick < end_) {
            return true;
        }
        if (tick - first_ >= kMostFrames) {
            return false;
        }
        while (tick - first_ >= ring_.size()) {
            grow();
        }
        roomy_ = (std::max)(roomy_, std::bit_ceil(frame.size()));
        ring_[indexOf(tick)].reserve(roomy_);
        ring_[indexOf(tick)].assign(frame.begin(), frame.end());
        while (end_ - first_ < ring_.size() && !at(end_).empty()) { // no frame is empty
            ++end_;
        }
        return true;
    }

    void forgetBefore(std::uint64_t tick) noexcept {
        for (; first_ < tick; ++first_) {
            ring_[indexOf(first_)].clear();
        }
    }

private:
    [[nodiscard]] std::size_t indexOf(std::uint64_t tick) const noexcept {
        return static_cast<std::size_t>(tick % ring_.size());
    }

    void grow() {
        std::vector<Bytes> larger(2 * ring_.size());
        for (std::uint64_t tick = first_; tick < first_ + ring_.size(); ++tick) {
            larger[static_cast<std::size_t>(tick % larger.size())] = std::move(ring_[indexOf(tick)]);
        }
        ring_ = std::move(larger);
    }

    std::uint64_t first_;
    std::uint64_t end_;
    std::vector<Bytes> ring_;
    std::size_t roomy_ = 64; // every slot gets room for the longest frame yet, so a steady match stops allocating
};

} // namespace gamekit::net::detail
