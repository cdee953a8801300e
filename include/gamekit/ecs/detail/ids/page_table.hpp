#pragma once

// Everything that is kept for each index lives in pages, one for each block that needs it. A page is a slot for each
// index and a word for each 64 of those, which its user fills with presence bits or with versions.
//
// Most shapes have few members, and slots may never move. So a page can start as a *head* of just the first 64 slots,
// and get the rest as a second piece when it is needed. A block that is expected to fill gets one whole piece.

#include "../../../core/detail/vector.hpp"
#include "blocks.hpp"
#include "slab_pool.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gamekit::detail {

inline constexpr std::size_t kCacheLine = 64;

/// What a missing page's words read as.
inline constexpr Word kNoWords[kBlockWords] = {};

/// How many slots to make for an index in a head.
enum class Room : bool { Head, Whole };

/// A page's words, with one of its pieces.
struct PageSlice {
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::byte* at(std::uint32_t index, std::size_t slotBytes) const noexcept {
        return memory + (index % kBlockSize * slotBytes);
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word& wordOf(std::uint32_t index) const noexcept {
        return words[wordInBlock(index)];
    }

    Word* words = nullptr;
    std::byte* memory = nullptr; // null if the piece is missing
};

struct Page {
    [[nodiscard]] GAMEKIT_DETAIL_INLINE PageSlice sliceOf(std::uint32_t index) const noexcept {
        return {words, pieceOf(index)};
    }

    /// Where slot 0 is, or would be, in the piece that has this slot.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::byte* pieceOf(std::uint32_t index) const noexcept {
        return pieces[index % kBlockSize >= kWordSize ? 1 : 0];
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::byte* at(std::uint32_t index, std::size_t slotBytes) const noexcept {
        return pieceOf(index) + (index % kBlockSize * slotBytes);
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word& wordOf(std::uint32_t index) const noexcept {
        return words[wordInBlock(index)];
    }

    [[nodiscard]] bool exists() const noexcept { return pieces[0] != nullptr; }

    /// True if its first word's slots lie apart from the others.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isSplit() const noexcept { return pieces[0] != pieces[1]; }

    Word* words = const_cast<Word*>(kNoWords); // never written while the page is missing
    std::byte* pieces[2] = {};                 // for the first 64 slots, and for the others
};

class PageTable {
public:
    enum class Slots : bool { Uninitialised, Zeroed };

    PageTable(std::size_t slotBytes, std::size_t alignment, std::uint32_t slabPages, Slots initially) noexcept
        : words_{sizeof kNoWords, kCacheLine}, heads_{kWordSize * slotBytes, widened(alignment), slabPages},
          wholes_{kBlockSize * slotBytes, widened(alignment), slabPages}, zeroed_{initially == Slots::Zeroed} {}

    /// No later block has a page.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::size_t blockCount() const noexcept { return pages_.size(); }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Page& operator[](std::size_t block) const noexcept {
        return pages_[block];
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Page* data() const noexcept { return pages_.data(); }

    /// Zero where there is no page.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word word(std::size_t word) const noexcept {
        return word / kBlockWords < pages_.size() ? pages_[word / kBlockWords].words[word % kBlockWords] : 0;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool hasSlot(std::uint32_t index) const noexcept {
        return index / kBlockSize < pages_.size() && pages_[index / kBlockSize].pieceOf(index) != nullptr;
    }

    /// The index must have no slot yet.
    void addSlot(std::uint32_t index, Room room);

    /// Frees the pages of the blocks that `isEmpty`.
    template <class Predicate>
    void dropIf(Predicate isEmpty) noexcept {
        for (std::uint32_t block = 0; block < pages_.size(); ++block) {
            if (pages_[block].exists() && isEmpty(block)) {
                pages_[block] = {};
            }
        }
        reclaim();
    }

    void shrinkToFit();

    [[nodiscard]] std::size_t memoryUsed() const noexcept {
        return (pages_.capacity() * sizeof(Page)) + words_.memoryUsed() + heads_.memoryUsed() + wholes_.memoryUsed();
    }

private:
    static constexpr std::size_t widened(std::size_t alignment) noexcept {
        return alignment > kCacheLine ? alignment : kCacheLine;
    }

    void reclaim() noexcept;

    Vector<Page> pages_;
    SlabPool words_;
    SlabPool heads_;
    SlabPool wholes_;
    bool zeroed_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "page_table.ipp"
#endif
