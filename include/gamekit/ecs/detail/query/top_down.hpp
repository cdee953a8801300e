#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../storage.hpp"

#include <atomic>
#include <cstdint>

namespace gamekit::detail {

/// Memory for one top-down walk at a time. A walk that finds it taken, as on a second thread, uses its own.
struct TopDownScratch {
    struct Buffers {
        Vector<Word> reached;
        Vector<std::uint32_t> ancestors;
    };

    Buffers buffers;
    std::atomic<bool> taken{false};
};

/// Turns a walk in id order into one where parents come first: the ancestors that a member would overtake are visited
/// just before it. So it keeps no order that a reparent could spoil, and is nearly as quick as the walk in id order.
class TopDownOrder : Pinned {
public:
    TopDownOrder(const Storage& storage, TopDownScratch& shared);

    ~TopDownOrder() { giveBack(); }

    /// Of the matches of the next word, those that have not been visited early.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word enterWord(std::uint32_t number, Word matches) noexcept {
        Word& reached = reached_[number];
        const Word due = matches & ~reached;
        reached |= matches;
        unbrokenFrom_ = matches == kFullWord && number == nextWord_
                            ? unbrokenFrom_
                            : (number + (matches == kFullWord ? 0 : 1)) * kWordSize;
        nextWord_ = number + 1;
        return due;
    }

    /// The same for a member of a word in which all match. It is quicker.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isClearAmongMatches(std::uint32_t index,
                                                                 std::uint32_t parent) const noexcept {
        return (parent < index && parent >= unbrokenFrom_) || isClear(index, parent);
    }

    /// True if nobody above the member can still be due.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isClear(std::uint32_t index, std::uint32_t parent) const noexcept {
        return parent < index ? ((reached_[parent / kWordSize] >> (parent % kWordSize)) & 1U) != 0 : parent == kNoIndex;
    }

    /// The ancestors that have not had their turn, nearest first. It takes them out of `due`, the rest of this word.
    const Vector<std::uint32_t>& takeAncestors(std::uint32_t index, Word& due);

private:
    void giveBack() noexcept;

    const Hierarchy* hierarchy_;
    TopDownScratch* shared_;
    TopDownScratch::Buffers own_;
    TopDownScratch::Buffers* buffers_;
    Word* reached_ = nullptr;
    std::uint32_t unbrokenFrom_ = 0; // every index matches, from here to the next word
    std::uint32_t nextWord_ = 0;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "top_down.ipp"
#endif
