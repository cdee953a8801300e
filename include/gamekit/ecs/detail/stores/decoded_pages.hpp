#pragma once

// Turning a block's bits into slots costs about as much as a light visit, so a World keeps, for each block, the last
// bits that any query decoded there and the slots that they gave. A query uses the slots if its own bits are the same.
// So nothing has to say that a store has changed, queries with the same matches share them, and they are not state.

#include "../../../core/detail/unwind.hpp"
#include "../ids/blocks.hpp"
#include "../ids/page_table.hpp"

#include <atomic>
#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// Room for each well-filled block's decoded matches. It is made along with the members, since queries don't allocate.
class DecodedPages : Pinned {
public:
    /// Makes the room for a block.
    void prepare(std::uint32_t block) {
        if (!pages_.hasSlot(block * kBlockSize)) {
            pages_.addSlot(block * kBlockSize, Room::Whole);
            std::memset(pages_[block].pieces[0], 0, sizeof(Word)); // what no bits decode to
        }
    }

    /// Its words are the bits and it has a 16-bit slot for each index. Null if the block has none.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Page* find(std::uint32_t block) const noexcept {
        return block < pages_.blockCount() && pages_[block].exists() ? &pages_[block] : nullptr;
    }

    /// One walk at a time may read and write the pages. Those inside it, or on other threads, do without.
    [[nodiscard]] bool tryBorrow() const noexcept {
        return !lent_.load(std::memory_order_relaxed) && !lent_.exchange(true, std::memory_order_acquire);
    }
    void giveBack() const noexcept { lent_.store(false, std::memory_order_release); }

    template <class Predicate>
    void dropIf(Predicate isEmpty) noexcept {
        pages_.dropIf(isEmpty);
    }

    void shrinkToFit() { pages_.shrinkToFit(); }

private:
    PageTable pages_{sizeof(std::uint16_t), alignof(std::uint16_t), SlabPool::kMaxSlabPieces,
                     PageTable::Slots::Uninitialised};
    mutable std::atomic<bool> lent_{false};
};

} // namespace gamekit::detail
