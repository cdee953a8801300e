#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../store_layout.hpp"
#include "../ids/blocks.hpp"
#include "../ids/page_table.hpp"
#include "value_pool.hpp"
#include "value_type.hpp"

#include <cstdint>

namespace gamekit::detail {

/// Values by entity index, at addresses that never change. A page's words have a bit for each value that is present,
/// and the summary a bit for each of those words that is not zero. A value is shown only once it is built, and hidden
/// before it is destroyed.
class Column : Pinned {
public:
    Column(const ValueType& type, StoreLayout layout) noexcept
        : Column{type,
                 layout == StoreLayout::Pooled || (layout == StoreLayout::Automatic && type.size > kLargestPaged)} {}

    ~Column();

    [[nodiscard]] const ValueType& type() const noexcept { return type_; }
    [[nodiscard]] bool isPooled() const noexcept { return pooled_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// It covers at least `blockCount` blocks.
    [[nodiscard]] const Vector<Word>& summary() const noexcept { return summary_; }

    /// No later block has a value.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::size_t blockCount() const noexcept { return pages_.blockCount(); }

    /// The page of a block below `blockCount`. In a pooled column, its slots hold cell numbers.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Page& page(std::size_t block) const noexcept { return pages_[block]; }

    /// For an index of a block below `blockCount`.
    [[nodiscard]] GAMEKIT_DETAIL_HOT PageSlice sliceOf(std::uint32_t index) const noexcept {
        return page(index / kBlockSize).sliceOf(index);
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Page* pages() const noexcept { return pages_.data(); }

    /// The bits of any 64 indices.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word word(std::size_t word) const noexcept { return pages_.word(word); }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool has(std::uint32_t index) const noexcept {
        return ((word(index / kWordSize) >> (index % kWordSize)) & 1U) != 0;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool hasSlot(std::uint32_t index) const noexcept { return pages_.hasSlot(index); }

    /// The place of an index in a paged column.
    template <class T>
    [[nodiscard]] GAMEKIT_DETAIL_INLINE T* pagedAt(std::uint32_t index) const noexcept {
        return valuesAt<T>(page(index / kBlockSize).pieceOf(index)) + (index % kBlockSize);
    }

    [[nodiscard]] std::byte* at(std::uint32_t index) const noexcept {
        return pooled_ ? pool_.at(*pagedAt<std::uint32_t>(index)) : page(index / kBlockSize).at(index, type_.size);
    }

    /// Visits the number and the bits of each word that is not zero, in order. The visitor may remove values.
    template <class Visitor>
    void eachWord(Visitor visit) const {
        eachBit(summary_, [&](std::uint32_t number) { visit(number, word(number)); });
    }

    template <class Visitor>
    void eachIndex(Visitor visit) const {
        eachWord([&](std::uint32_t number, Word bits) { eachBitOf(bits, number, visit); });
    }

    /// After this, adding at the index can't fail, nor can adding `count` values in all.
    void prepare(std::uint32_t index, Room room, std::size_t count = 1);

    /// The word that has the bit of an index, whose block is below `blockCount`.
    [[nodiscard]] GAMEKIT_DETAIL_HOT Word& wordOf(std::uint32_t index) const noexcept {
        return page(index / kBlockSize).wordOf(index);
    }

    /// Shows a value that has been built. `bits` is its word.
    GAMEKIT_DETAIL_HOT void show(Word& bits, std::uint32_t index) noexcept {
        const Word before = bits;
        bits = before | bitOf(index);
        if (before == 0) [[unlikely]] {
            setBit(summary_, index / kWordSize);
        }
        ++size_;
    }

    /// Hides the value of an index, if there is one. `bits` is its word.
    GAMEKIT_DETAIL_HOT void hide(Word& bits, std::uint32_t index) noexcept {
        if ((bits & bitOf(index)) != 0) [[likely]] {
            const Word after = bits ^ bitOf(index);
            bits = after;
            if (after == 0) [[unlikely]] {
                summary_[index / kWordSize / kWordSize] ^= bitOf(index / kWordSize);
            }
            --size_;
        }
    }

    /// Shows more values of one word in a paged column of plain data.
    void showAll(std::uint32_t number, Word added) noexcept;

    /// Moves a value to an absent index that has a slot. If that throws, the index stays absent.
    void* moveIn(std::uint32_t index, void* source);

    void erase(std::uint32_t index) noexcept;

    void dropEmptyPages() noexcept;

    void shrinkToFit();

    [[nodiscard]] std::size_t memoryUsed() const noexcept {
        return pages_.memoryUsed() + pool_.memoryUsed() + (summary_.capacity() * sizeof(Word));
    }

private:
    static constexpr std::size_t kLargestPaged = 128;

    Column(const ValueType& type, bool pooled) noexcept
        : pages_{pooled ? sizeof(std::uint32_t) : type.size, pooled ? alignof(std::uint32_t) : type.alignment,
                 pooled || type.size > kLargestPaged ? 1 : SlabPool::kMaxSlabPieces, PageTable::Slots::Uninitialised},
          type_{type}, pool_{type}, pooled_{pooled} {}

    static std::size_t summaryWords(std::size_t blocks) noexcept {
        return ((blocks * kBlockWords) + kWordSize - 1) / kWordSize;
    }

    void addSlot(std::uint32_t index, Room room);

    void vacate(std::uint32_t index) noexcept;

    std::size_t size_ = 0;
    PageTable pages_;
    Vector<Word> summary_;
    ValueType type_;
    ValuePool pool_;
    bool pooled_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "column.ipp"
#endif
