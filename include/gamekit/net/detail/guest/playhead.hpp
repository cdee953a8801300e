#pragma once

#include "../../limits.hpp"

#include <algorithm>
#include <cstdint>

namespace gamekit::net::detail {

/// What a guest shows, as a tick and a part of the next. It never goes back. Where the log holds it up, it stays a
/// little behind, to even out the log's arrival.
class Playhead {
public:
    explicit Playhead(std::uint32_t tickRate) noexcept : cushion_{1 + (kCushion.count() * tickRate)} {}

    /// Moves towards `wanted`, at about the `pace` of the clock. Returns the tick to stand before, at most `limit`.
    std::uint64_t follow(double wanted, double pace, std::uint64_t limit) noexcept {
        const double end = static_cast<double>(limit) + 1;
        const double eased = (std::min)({wanted, end, position_ + (pace * kHurry)});
        position_ = (std::max)({position_, eased, (std::min)(wanted, end - cushion_)});
        return (std::min)(static_cast<std::uint64_t>(position_), limit);
    }

    [[nodiscard]] double position() const noexcept { return position_; }

    /// From 0 to 1, for a World that stands before `tick`.
    [[nodiscard]] double phaseAt(std::uint64_t tick) const noexcept {
        return std::clamp(position_ - static_cast<double>(tick), 0.0, 1.0);
    }

private:
    static constexpr Seconds kCushion{0.034};
    static constexpr double kHurry = 1.05;

    double cushion_; // in ticks
    double position_ = 0;
};

} // namespace gamekit::net::detail
