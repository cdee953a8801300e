#pragma once

#include "edge_set.hpp"

#include "../../../core/detail/callbacks.hpp"
#include "../../../core/detail/unwind.hpp"

#include <cstring>

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY EdgeSet::EdgeSet(const EdgeSet& other) : EdgeSet{*other.type_} {
    copy(other);
}

GAMEKIT_DETAIL_BODY void EdgeSet::prepare(std::uint32_t from, std::uint32_t to, std::size_t count) {
    ++revision_;
    lists_.prepare(from);
    lists_.prepare(to);
    lists_.reserve(2 * count);
    reserveCells(cellCount_ + count - (count < free_.size() ? count : free_.size()));
}

GAMEKIT_DETAIL_BODY bool EdgeSet::set(std::uint32_t from, std::uint32_t to, void* value) noexcept {
    if (const EdgeEntry* const edge = lists_.find(EdgeSide::From, from, to)) {
        void* const place = at(edge->cell);
        type_->value->destroy(place);
        type_->value->moveConstruct(place, value);
        return false;
    }
    std::uint32_t cell = cellCount_;
    if (free_.empty()) {
        ++cellCount_;
    } else {
        cell = free_.back();
        free_.pop_back();
    }
    type_->value->moveConstruct(at(cell), value);
    lists_.add(EdgeSide::From, from, {to, cell});
    lists_.add(EdgeSide::To, to, {from, cell});
    noteChange();
    return true;
}

GAMEKIT_DETAIL_BODY void EdgeSet::copy(const EdgeSet& other) {
    reserveFor(other);
    if (type_->value->plain) {
        return take(other);
    }
    destroyValues();
    std::size_t built = 0;
    ScopeExit undo{[&] {
        other.lists_.eachEdge([&](std::uint32_t /*from*/, EdgeEntry entry) {
            if (built != 0) {
                --built;
                type_->value->destroy(at(entry.cell));
            }
        });
    }};
    other.lists_.eachEdge([&](std::uint32_t /*from*/, EdgeEntry entry) {
        type_->copyable->copyConstruct(at(entry.cell), other.at(entry.cell));
        ++built;
    });
    undo.dismiss();
    takeLists(other);
}

GAMEKIT_DETAIL_BODY void EdgeSet::reserveFor(const EdgeSet& other) {
    ++revision_;
    lists_.reserveFor(other.lists_);
    reserveCells(other.cellCount_);
}

GAMEKIT_DETAIL_BODY void EdgeSet::take(const EdgeSet& other) noexcept {
    const ValueType& type = *type_->value;
    destroyValues();
    for (std::size_t first = 0; type.plain && first < other.cellCount_; first += std::size_t{1} << shift_) {
        const std::size_t left = other.cellCount_ - first;
        std::memcpy(chunks_[first >> shift_].data(), other.chunks_[first >> shift_].data(),
                    (left >> shift_ != 0 ? std::size_t{1} << shift_ : left) * type.size);
    }
    for (std::uint32_t word = 0; !type.plain && word < other.lists_.wordCount(); ++word) {
        eachBitOf(other.lists_.sourcesIn(word), word, [&](std::uint32_t from) {
            other.lists_.each(EdgeSide::From, from,
                              [&](EdgeEntry entry) { type.moveConstruct(at(entry.cell), other.at(entry.cell)); });
        });
    }
    takeLists(other);
}

GAMEKIT_DETAIL_BODY void EdgeSet::shrinkToFit() {
    lists_ = lists_.compacted();
    noteChange();
    if (size() == 0) {
        cellCount_ = 0;
        chunks_ = {};
        free_ = {};
    }
}

GAMEKIT_DETAIL_BODY void EdgeSet::noteChange() noexcept {
    ++revision_;
    shape_ = nextBirth();
}

GAMEKIT_DETAIL_BODY void EdgeSet::reserveCells(std::size_t count) {
    free_.reserve(count);
    while ((chunks_.size() << shift_) < count) {
        chunks_.push_back(Buffer{type_->value->size << shift_, type_->value->alignment});
    }
}

GAMEKIT_DETAIL_BODY void EdgeSet::takeLists(const EdgeSet& other) noexcept {
    if (!hasListsOf(other)) {
        ++revision_;
        lists_ = other.lists_;
        free_ = other.free_;
        cellCount_ = other.cellCount_;
        shape_ = other.shape_;
    }
}

// A destructor may look at the World, so each edge is taken out first.
GAMEKIT_DETAIL_BODY void EdgeSet::destroyValues() noexcept {
    for (std::uint32_t word = 0; !type_->value->plain && word < lists_.wordCount(); ++word) {
        while (const Word sources = lists_.sourcesIn(word)) {
            const std::uint32_t from = (word * kWordSize) + lowestBit(sources);
            remove(from, *lists_.from(EdgeSide::From, from).begin, [] {});
        }
    }
}

} // namespace gamekit::detail
