#pragma once

#include "points.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

namespace gamekit::spatial::detail {

/// How one axis is cut into cells. The first and the last reach to infinity.
struct Axis {
    /// Never falls as the coordinate rises, so the cells of a box's corners bound those of all that is in it.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::uint32_t cellOf(double coordinate) const noexcept {
        const double cell = inCells(coordinate);
        const double fromFirst = cell > first ? cell : first;
        return static_cast<std::uint32_t>(static_cast<std::int32_t>(fromFirst < last ? fromFirst : last));
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE double inCells(double coordinate) const noexcept {
        return (coordinate - origin) * scale;
    }

    /// At most the true length of so many cells, however `inCells` has rounded.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE double leastLengthOf(double cells) const noexcept {
        const double least = (cells * (1 - kSlack)) - 1e-5;
        return least > 0 ? least * side : 0;
    }

    double origin = 0;
    double side = 1;
    double scale = 1; // 1 / side
    double last = 0;  // count - 1
    std::uint32_t count = 1;
    std::uint32_t stride = 1; // between the numbers of neighbouring cells
    double first = 0;         // not a constant, against which g++ would clamp with branches
};

/// Cells of about equal sides that suit some items. They are numbered along the first axis first.
template <std::size_t N>
class Cells {
public:
    Cells() = default;

    template <class Scalar>
    Cells(std::span<const Item<Scalar, N>> items, const Box<N>& bounds) {
        Box<N> box = bulkOf(items);
        if (box.low == box.high) {
            box = bounds;
        }
        cut(box, static_cast<double>(items.size()) / kItemsPerCell);
    }

    [[nodiscard]] std::uint32_t count() const noexcept { return axes_[N - 1].stride * axes_[N - 1].count; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Axis& operator[](std::size_t axis) const noexcept { return axes_[axis]; }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::uint32_t cellOf(const Place<N>& place) const noexcept {
        const std::uint32_t inPlane = axes_[0].cellOf(place[0]) + (axes_[1].cellOf(place[1]) * axes_[1].stride);
        return N == 2 ? inPlane : inPlane + (axes_[N - 1].cellOf(place[N - 1]) * axes_[N - 1].stride);
    }

private:
    static constexpr double kItemsPerCell = 4;
    static constexpr std::size_t kMostSamples = 256;

    /// Where most of the items are. A few strays far away must not stretch the cells of the rest.
    template <class Scalar>
    static Box<N> bulkOf(std::span<const Item<Scalar, N>> items) {
        const std::size_t count = (std::min)(16 + (items.size() / 64), kMostSamples);
        Box<N> box{};
        for (std::size_t axis = 0; axis < N; ++axis) {
            double samples[kMostSamples];
            for (std::uint32_t number = 0; number < count; ++number) {
                const std::uint32_t fraction = number * 0x9E3779B9U; // even steps could fall in line with a map's rows
                samples[number] = static_cast<double>(items[(std::uint64_t{fraction} * items.size()) >> 32U].at[axis]);
            }
            std::sort(samples, samples + count);
            const double low = samples[count / 8];
            const double high = samples[count - 1 - (count / 8)];
            box.low[axis] = (std::max)(samples[0], low - (high - low));
            box.high[axis] = (std::min)(samples[count - 1], high + (high - low));
        }
        return box;
    }

    /// Halves the longest side while that leaves no more cells than are wanted, and gives the rest to it too.
    void cut(const Box<N>& box, double wanted) noexcept {
        Place<N> counts;
        counts.fill(1);
        const auto sideOf = [&](std::size_t axis) { return (box.high[axis] - box.low[axis]) / counts[axis]; };
        while (wanted > 1) {
            std::size_t longest = 0;
            for (std::size_t axis = 1; axis < N; ++axis) {
                longest = sideOf(axis) > sideOf(longest) ? axis : longest;
            }
            if (sideOf(longest) < 1 / kFarthest) {
                break;
            }
            const double factor = (std::min)(wanted, 2.0);
            counts[longest] *= factor;
            wanted /= factor;
        }
        std::uint32_t stride = 1;
        for (std::size_t axis = 0; axis < N; ++axis) {
            const auto count = static_cast<std::uint32_t>(counts[axis]);
            counts[axis] = count;
            const double side = count > 1 ? sideOf(axis) : 1;
            axes_[axis] = {box.low[axis], side, 1 / side, counts[axis] - 1, count, stride};
            stride *= count;
        }
    }

    std::array<Axis, N> axes_{};
};

} // namespace gamekit::spatial::detail
