#pragma once

#include "cell_tree.hpp"
#include "points.hpp"
#include "short_list.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace gamekit::spatial::detail {

struct Candidate {
    GAMEKIT_DETAIL_INLINE bool operator<(const Candidate& other) const noexcept {
        return distance < other.distance || (distance == other.distance && id < other.id);
    }

    double distance; // squared
    EntityId id;
};

/// The best few of the candidates that it is given.
class BestFew {
public:
    BestFew(std::size_t wanted, double limit) : best_{memory_.roomFor(wanted)}, wanted_{wanted}, limit_{limit} {}
    BestFew(const BestFew&) = delete;
    BestFew& operator=(const BestFew&) = delete;

    /// Nothing farther than this can get in.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE double limit() const noexcept { return limit_; }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool admits(Candidate candidate) const noexcept {
        return candidate.distance <= limit_ && (size_ < wanted_ || candidate < worst());
    }

    GAMEKIT_DETAIL_HOT void add(Candidate candidate) noexcept {
        if (isHeap()) [[unlikely]] {
            addToHeap(candidate);
        } else {
            std::size_t place = size_ < wanted_ ? size_++ : size_ - 1;
            for (; place != 0 && candidate < best_[place - 1]; --place) {
                best_[place] = best_[place - 1];
            }
            best_[place] = candidate;
        }
        limit_ = size_ == wanted_ ? worst().distance : limit_;
    }

    /// Appends the ids, best first. Nothing may be added afterwards.
    void finish(ShortList<EntityId>& found) {
        if (isHeap()) {
            std::sort_heap(best_, best_ + size_);
        }
        std::transform(best_, best_ + size_, found.roomFor(size_), [](const Candidate& best) { return best.id; });
        found.grow(size_);
    }

private:
    /// A few are quicker to keep sorted.
    [[nodiscard]] bool isHeap() const noexcept { return wanted_ > ShortList<Candidate>::kInline; }
    [[nodiscard]] const Candidate& worst() const noexcept { return best_[isHeap() ? 0 : size_ - 1]; }

    GAMEKIT_DETAIL_NOINLINE void addToHeap(Candidate candidate) noexcept {
        if (size_ == wanted_) {
            std::pop_heap(best_, best_ + size_--);
        }
        best_[size_++] = candidate;
        std::push_heap(best_, best_ + size_);
    }

    ShortList<Candidate> memory_;
    Candidate* best_;
    std::size_t wanted_;
    std::size_t size_ = 0;
    double limit_;
};

/// Walks a tree's cells outwards from a place, along each axis in turn, until they are too far to improve a BestFew.
template <class Scalar, std::size_t N, class Filter>
class NearestSearch {
    using Tree = CellTree<Scalar, N>;
    using Node = typename Tree::Node;

public:
    NearestSearch(const Tree& tree, const Place<N>& centre, Filter& filter, BestFew& best) noexcept
        : tree_{&tree}, centre_{centre}, filter_{&filter}, best_{&best} {}

    void search(const Node& node) {
        if (distanceSquared(node.bounds.closestTo(centre_), centre_) > best_->limit()) {
            return;
        }
        if (node.isDivided()) {
            searchAlong<N - 1>(node, tree_->startsOf(node), 0);
        } else if (node.isPile()) {
            // They are in id order, so nobody after the first who is too late can do better.
            for (std::uint32_t position = node.begin; position < node.end && offer(position); ++position) {
            }
        } else {
            scan(node.begin, node.end);
        }
    }

private:
    /// `starts` are those of a line of slabs, rows or cells, which lies at least so far away along the later axes.
    template <std::size_t Along>
    void searchAlong(const Node& node, const std::uint32_t* starts, double away) {
        const Axis& axis = node.cells[Along];
        const std::size_t stride = axis.stride;
        const std::uint32_t own = axis.cellOf(centre_[Along]);
        std::uint32_t first = 0;
        std::uint32_t end = axis.count;
        if constexpr (Along == 0) {
            const double reach = reachOf(std::sqrt((best_->limit() * (1 + kSlack)) - away));
            first = axis.cellOf(centre_[0] - reach);
            end = axis.cellOf(centre_[0] + reach) + 1;
            if (starts[end] - starts[first] <= Tree::kCrowd / 2) {
                return scan(starts[first], starts[end]);
            }
        }

        const auto visit = [&](std::uint32_t cell, double gap) {
            const double distance = away + (gap * gap);
            if (distance > best_->limit()) {
                return false;
            }
            const std::uint32_t* const part = starts + (cell * stride);
            if constexpr (Along != 0) {
                if (part[0] != part[stride]) {
                    searchAlong<Along - 1>(node, part, distance);
                }
            } else if (part[1] - part[0] <= Tree::kCrowd) {
                scan(part[0], part[1]);
            } else {
                search(tree_->childOf(node, part[0]));
            }
            return true;
        };
        visit(own, 0);
        const double middle = axis.inCells(centre_[Along]);
        for (std::uint32_t below = own, above = own + 1; below > first || above < end;) {
            if (below > first && (above == end || middle - below < above - middle)) {
                below = visit(below - 1, axis.leastLengthOf(middle - below)) ? below - 1 : first;
            } else {
                above = visit(above, axis.leastLengthOf(above - middle)) ? above + 1 : end;
            }
        }
    }

    GAMEKIT_DETAIL_HOT void scan(std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t position = begin; position < end; ++position) {
            offer(position);
        }
    }

    /// False if the entry is too far, whatever the filter would say.
    GAMEKIT_DETAIL_HOT bool offer(std::uint32_t position) {
        const auto& entry = tree_->entries()[position];
        const Candidate candidate{distanceSquared(placeOf(entry.at), centre_), entry.id};
        if (!best_->admits(candidate)) {
            return false;
        }
        if ((*filter_)(candidate.id)) {
            best_->add(candidate);
        }
        return true;
    }

    const Tree* tree_;
    Place<N> centre_;
    Filter* filter_;
    BestFew* best_;
};

} // namespace gamekit::spatial::detail
