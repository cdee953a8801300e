#pragma once

#include "../../../core/detail/buffer.hpp"
#include "../../../core/detail/vector.hpp"
#include "edge_lists.hpp"
#include "edge_type.hpp"

#include <cstddef>
#include <cstdint>
#include <new>

namespace gamekit::detail {

/// The edges of one key, between indices, with values that never move. A World has one, and so has a snapshot.
class EdgeSet {
public:
    explicit EdgeSet(const EdgeType& type) noexcept : type_{&type}, shift_{shiftFor(type.value->size)} {}
    EdgeSet(const EdgeSet& other);
    EdgeSet& operator=(const EdgeSet&) = delete;
    ~EdgeSet() { destroyValues(); }

    [[nodiscard]] const EdgeType& type() const noexcept { return *type_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const EdgeLists& lists() const noexcept { return lists_; }
    [[nodiscard]] std::size_t size() const noexcept { return lists_.entryCount() / 2; }

    /// Changes whenever the lists do, or move.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::uint64_t revision() const noexcept { return revision_; }

    template <class T>
    [[nodiscard]] GAMEKIT_DETAIL_HOT T& at(std::uint32_t cell) const noexcept {
        constexpr std::uint32_t shift = shiftFor(sizeof(T));
        return *std::launder(chunks_[cell >> shift].as<T>() + (cell & ((1U << shift) - 1)));
    }

    [[nodiscard]] std::byte* at(std::uint32_t cell) const noexcept {
        return chunks_[cell >> shift_].data() + ((cell & ((1U << shift_) - 1)) * type_->value->size);
    }

    /// Visits each edge in order, as `visit(from, to, value)`.
    template <class Visitor>
    void each(Visitor visit) const {
        lists_.eachEdge([&](std::uint32_t from, EdgeEntry entry) { visit(from, entry.other, at(entry.cell)); });
    }

    /// Appends copies of the edges from a member to an EdgeList, with `idAt(index)` for their targets. `type` is a
    /// Schema's.
    template <class IdAt>
    void list(const EdgeType& type, std::uint32_t from, void* out, IdAt idAt) const {
        lists_.each(EdgeSide::From, from,
                    [&](EdgeEntry entry) { type.append(out, idAt(entry.other), at(entry.cell)); });
    }

    /// After this, `set` can't fail for these two, as one of `count` calls.
    void prepare(std::uint32_t from, std::uint32_t to, std::size_t count = 1);

    /// Moves a value to an edge, which keeps its address if it is there already. False then.
    bool set(std::uint32_t from, std::uint32_t to, void* value) noexcept;

    /// Its value is destroyed once it can't be found. `unlisted()` is called before that.
    template <class Action>
    void remove(std::uint32_t from, EdgeEntry edge, Action unlisted) noexcept {
        lists_.remove(EdgeSide::From, from, edge.other);
        lists_.remove(EdgeSide::To, edge.other, from);
        noteChange();
        unlisted();
        type_->value->destroy(at(edge.cell));
        free_.push_back(edge.cell);
    }

    /// Becomes a copy. If that throws, it is empty.
    void copy(const EdgeSet& other);

    /// After this, `take` can't fail.
    void reserveFor(const EdgeSet& other);

    /// Becomes what `other` is, with each value in the same cell. It moves from those, so plain ones stay as they are.
    void take(const EdgeSet& other) noexcept;

    /// True if it has the same edges in the same cells, because one is a copy of the other.
    [[nodiscard]] bool hasListsOf(const EdgeSet& other) const noexcept { return shape_ == other.shape_; }

    void shrinkToFit();

    [[nodiscard]] std::size_t memoryUsed() const noexcept {
        return lists_.memoryUsed() + (chunks_.size() * (type_->value->size << shift_)) +
               (free_.capacity() * sizeof(std::uint32_t));
    }

private:
    /// A chunk has 2 to this power of cells.
    static constexpr std::uint32_t shiftFor(std::size_t size) noexcept {
        std::uint32_t shift = 0;
        while ((size << shift) < 8192) {
            ++shift;
        }
        return shift;
    }

    void noteChange() noexcept;
    void reserveCells(std::size_t count);
    void takeLists(const EdgeSet& other) noexcept;
    void destroyValues() noexcept;

    EdgeLists lists_;
    Vector<Buffer> chunks_;
    std::uint64_t revision_ = 0;
    const EdgeType* type_;
    std::uint32_t shift_;
    std::uint32_t cellCount_ = 0; // those that have been used
    Vector<std::uint32_t> free_;  // with room for all of them
    std::uint64_t shape_ = 0;     // no other lists in the program have it
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "edge_set.ipp"
#endif
