#pragma once

// Items, sorted into a grid by counting. A cell that holds a crowd has a finer grid of its own, and so on, so no cell
// size has to suit the whole World. The items of a cell lie together in id order, and so do the cells of a row.

#include "cells.hpp"
#include "points.hpp"
#include "short_list.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace gamekit::spatial::detail {

template <class Scalar, std::size_t N>
class CellTree {
public:
    using Entry = Item<Scalar, N>;

    /// Up to so many items are looked at one by one.
    static constexpr std::uint32_t kCrowd = 48;

    /// The whole, or a crowded cell.
    struct Node {
        [[nodiscard]] bool isDivided() const noexcept { return cells.count() > 1; }

        /// All its items are in one place.
        [[nodiscard]] bool isPile() const noexcept { return bounds.low == bounds.high; }

        std::uint32_t begin = 0;
        std::uint32_t end = 0;
        std::uint32_t depth = 0;
        std::uint32_t firstChild = 0;
        std::uint32_t childEnd = 0;
        std::size_t firstStart = 0;
        Box<N> bounds{};
        Cells<N> cells{};
    };

    /// The items must be in id order. If this throws, build again before searching.
    void build(std::span<const Entry> items) {
        const auto count = static_cast<std::uint32_t>(items.size());
        nodes_.clear();
        startCount_ = 0;
        entries_.growTo(count);
        cellOfItem_.growTo(count);
        nodes_.push_back({.end = count});
        divide(0, items);
        for (std::size_t number = 1; number < nodes_.size(); ++number) {
            const Node& node = nodes_[number];
            crowd_.growTo(node.end - node.begin);
            std::copy(entries_.data() + node.begin, entries_.data() + node.end, crowd_.data());
            divide(number, {crowd_.data(), node.end - node.begin});
        }
    }

    [[nodiscard]] const Node& root() const noexcept { return nodes_[0]; }
    [[nodiscard]] const Entry* entries() const noexcept { return entries_.data(); }

    /// Where each cell's entries begin, and where the last one's end.
    [[nodiscard]] const std::uint32_t* startsOf(const Node& node) const noexcept { return &starts_[node.firstStart]; }

    /// The node of the crowded cell whose entries begin here.
    [[nodiscard]] const Node& childOf(const Node& node, std::uint32_t begin) const noexcept {
        return *std::partition_point(nodes_.data() + node.firstChild, nodes_.data() + node.childEnd,
                                     [begin](const Node& child) { return child.begin < begin; });
    }

    /// Appends the ids in a Box or a Ball, in no fixed order.
    template <class Shape>
    void collect(const Shape& shape, ShortList<EntityId>& found) const {
        collect(root(), shape, shape.hull(), found);
    }

private:
    /// Only positions that grow exponentially get so deep.
    static constexpr std::uint32_t kDeepest = 16;

    static Box<N> boundsOf(std::span<const Entry> items) noexcept {
        std::array<Scalar, N> low = items[0].at;
        std::array<Scalar, N> high = low;
        for (const Entry& item : items) {
            for (std::size_t axis = 0; axis < N; ++axis) {
                low[axis] = (std::min)(low[axis], item.at[axis]);
                high[axis] = (std::max)(high[axis], item.at[axis]);
            }
        }
        return {placeOf(low), placeOf(high)};
    }

    void divide(std::size_t number, std::span<const Entry> items) {
        Node node = nodes_[number];
        if (number != 0) {
            node.bounds = boundsOf(items);
        } else { // which would take a pass over everything, and seldom prune
            node.bounds.low.fill(-kFarthest);
            node.bounds.high.fill(kFarthest);
        }
        if (items.size() > kCrowd && node.depth < kDeepest && !node.isPile()) {
            node.cells = Cells<N>{items, node.bounds};
        }
        if (node.isDivided()) {
            sortIntoCells(node, items);
        } else {
            std::copy(items.begin(), items.end(), entries_.data() + node.begin);
        }
        nodes_[number] = node;
    }

    void sortIntoCells(Node& node, std::span<const Entry> items) {
        const Cells<N> cells = node.cells;
        const std::uint32_t cellCount = cells.count();
        node.firstStart = startCount_;
        startCount_ += cellCount + 1;
        starts_.growTo(startCount_);
        starts_[node.firstStart] = node.begin;

        // Each cell's count, then its next free place, and at last its end, which is the next one's start.
        std::uint32_t* const next = &starts_[node.firstStart + 1];
        std::uint32_t* const cellOfItem = cellOfItem_.data();
        std::fill_n(next, cellCount, 0U);
        for (std::size_t position = 0; position < items.size(); ++position) {
            cellOfItem[position] = cells.cellOf(placeOf(items[position].at));
        }
        for (std::size_t position = 0; position < items.size(); ++position) {
            ++next[cellOfItem[position]];
        }

        node.firstChild = static_cast<std::uint32_t>(nodes_.size());
        for (std::uint32_t cell = 0, begin = node.begin; cell < cellCount; ++cell) {
            const std::uint32_t count = next[cell];
            if (count > kCrowd) [[unlikely]] {
                nodes_.push_back({.begin = begin, .end = begin + count, .depth = node.depth + 1});
            }
            next[cell] = begin;
            begin += count;
        }
        node.childEnd = static_cast<std::uint32_t>(nodes_.size());

        Entry* const entries = entries_.data();
        for (std::size_t position = 0; position < items.size(); ++position) {
            entries[next[cellOfItem[position]]++] = items[position];
        }
    }

    template <class Shape>
    void collect(const Node& node, const Shape& shape, const Box<N>& hull, ShortList<EntityId>& found) const {
        if (!node.isDivided()) {
            return scan(node.begin, node.end, shape, found);
        }
        std::uint32_t first[3] = {};
        std::uint32_t last[3] = {};
        for (std::size_t axis = 0; axis < N; ++axis) {
            first[axis] = node.cells[axis].cellOf(hull.low[axis]);
            last[axis] = node.cells[axis].cellOf(hull.high[axis]);
        }
        for (std::uint32_t z = first[2]; z <= last[2]; ++z) {
            for (std::uint32_t y = first[1]; y <= last[1]; ++y) {
                const std::uint32_t* const row =
                    startsOf(node) + (y * node.cells[1].stride) + (z * node.cells[N - 1].stride);
                if (row[last[0] + 1] - row[first[0]] <= kCrowd) {
                    scan(row[first[0]], row[last[0] + 1], shape, found);
                    continue;
                }
                for (std::uint32_t x = first[0]; x <= last[0]; ++x) {
                    if (row[x + 1] - row[x] <= kCrowd) {
                        scan(row[x], row[x + 1], shape, found);
                    } else if (const Node& child = childOf(node, row[x]); shape.touches(child.bounds)) {
                        collect(child, shape, hull, found);
                    }
                }
            }
        }
    }

    /// It has no branch on a hit, which could not be predicted.
    template <class Shape>
    GAMEKIT_DETAIL_HOT void scan(std::uint32_t begin, std::uint32_t end, const Shape shape,
                                 ShortList<EntityId>& found) const {
        EntityId* const room = found.roomFor(end - begin);
        std::size_t count = 0;
        for (const Entry& entry : std::span{entries_.data() + begin, end - begin}) {
            room[count] = entry.id;
            count += shape.contains(placeOf(entry.at)) ? 1U : 0U;
        }
        found.grow(count);
    }

    // Apart from the nodes these only grow, so that a build clears nothing.
    Vector<Node> nodes_; // the children of each lie together, in the order of their entries
    Vector<Entry> entries_;
    Vector<std::uint32_t> starts_;
    std::size_t startCount_ = 0;
    Vector<std::uint32_t> cellOfItem_;
    Vector<Entry> crowd_;
};

} // namespace gamekit::spatial::detail
