#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../store_layout.hpp"
#include "blocks.hpp"
#include "page_table.hpp"
#include "value_pool.hpp"
#include "value_type.hpp"

#include <cstdint>

namespace gamekit::detail {

/// Values by entity index, at addresses that never change, with a bit for each that is present and a summary bit for
/// each word of those. A value is shown only once it is built, and hidden before it is destroyed.
class Column : Pinned {
public:
    Column(const ValueType& type, StoreLayout layout) noexcept
        : Column{type,
                 layout == StoreLayout::Pooled || (layout == StoreLayout::Automatic && type.size > kLargestPaged)} {}

    ~Column() {
        if (!type_.plain) {
            eachBit(bits_, [this](std::uint32_t index) { erase(index); });
        }
    }

    [[nodiscard]] const ValueType& type() const noexcept { return type_; }
    [[nodiscard]] bool isPooled() const noexcept { return pooled_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] const Vector<Word>& bits() const noexcept { return bits_; }
    [[nodiscard]] const Vector<Word>& summary() const noexcept { return summary_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::byte* page(std::size_t block) const noexcept {
        return pages_.data()[block];
    }

    [[nodiscard]] bool has(std::uint32_t index) const noexcept { return testBit(bits_, index); }
    [[nodiscard]] bool hasPage(std::size_t block) const noexcept { return pages_.has(block); }

    /// The place of an index in a paged column.
    template <class T>
    [[nodiscard]] T* pagedAt(std::uint32_t index) const noexcept {
        return valuesAt<T>(page(index / kBlockSize)) + (index % kBlockSize);
    }

    [[nodiscard]] std::byte* at(std::uint32_t index) const noexcept {
        return pooled_ ? pool_.at(*pagedAt<std::uint32_t>(index))
                       : page(index / kBlockSize) + (index % kBlockSize * type_.size);
    }

    /// After this, `place` can't fail for the block, for `count` values in all.
    void prepare(std::size_t block, std::size_t count = 1) {
        if (!hasPage(block)) [[unlikely]] {
            addPage(block);
        }
        if (pooled_) {
            pool_.reserve(count);
        }
    }

    /// Where to build the value of an absent index. Follow with `show`, or with `unplace`.
    std::byte* place(std::uint32_t index) noexcept {
        if (pooled_) {
            *pagedAt<std::uint32_t>(index) = pool_.take();
        }
        return at(index);
    }

    void unplace(std::uint32_t index) noexcept {
        if (pooled_) {
            pool_.giveBack(*pagedAt<std::uint32_t>(index));
        }
    }

    GAMEKIT_DETAIL_INLINE void show(std::uint32_t index) noexcept {
        const std::size_t word = index / kWordSize;
        const Word before = bits_[word];
        bits_[word] = before | bitOf(index);
        if (before == 0) [[unlikely]] {
            summary_[word / kWordSize] |= bitOf(word);
        }
        ++size_;
    }

    /// Hides the value of an index whose block has had a page, if there is one.
    GAMEKIT_DETAIL_INLINE void hide(std::uint32_t index) noexcept {
        const std::size_t word = index / kWordSize;
        const Word before = bits_[word];
        const Word after = before & ~bitOf(index);
        bits_[word] = after;
        if (after == 0) [[unlikely]] {
            summary_[word / kWordSize] &= ~bitOf(word);
        }
        size_ -= before != after ? 1U : 0U;
    }

    /// Builds and shows a value with `build(place)`. If that throws, the index stays absent.
    template <class Build>
    void* insert(std::uint32_t index, Build build) {
        prepare(index / kBlockSize);
        void* const value = place(index);
        ScopeExit undo{[&] { unplace(index); }};
        build(value);
        undo.dismiss();
        show(index);
        return value;
    }

    void* moveIn(std::uint32_t index, void* source) {
        return insert(index, [&](void* value) { type_.moveConstruct(value, source); });
    }

    void erase(std::uint32_t index) noexcept {
        hide(index);
        type_.destroy(at(index));
        unplace(index);
    }

    /// Sets which values of a paged column of plain data are present. Their pages must exist.
    void assignBits(const Vector<Word>& bits, std::size_t count) noexcept {
        for (std::size_t word = 0; word < bits_.size(); ++word) {
            if (const Word wanted = wordAt(bits, word); bits_[word] != wanted) {
                summary_[word / kWordSize] ^= (bits_[word] == 0) != (wanted == 0) ? bitOf(word) : 0;
                bits_[word] = wanted;
            }
        }
        size_ = count;
    }

    void dropEmptyPages() noexcept {
        pages_.dropIf([this](std::size_t block) {
            const std::size_t word = block * kBlockWords;
            return ((summary_[word / kWordSize] >> (word % kWordSize)) & kWholeBlock) == 0;
        });
    }

    /// Frees spare capacity, and all trace of the empty blocks from `blockCount` on.
    void shrinkToFit(std::size_t blockCount) {
        bits_.truncate(blockCount * kBlockWords);
        summary_.truncate(summaryWords(blockCount));
        pages_.shrinkToFit(blockCount);
        bits_.shrinkToFit();
        summary_.shrinkToFit();
        pool_.shrinkToFit();
    }

    [[nodiscard]] std::size_t memoryUsed() const noexcept {
        return pages_.memoryUsed() + pool_.memoryUsed() + ((bits_.capacity() + summary_.capacity()) * sizeof(Word));
    }

private:
    static constexpr std::size_t kLargestPaged = 128;
    static constexpr std::size_t kCacheLine = 64;

    Column(const ValueType& type, bool pooled) noexcept
        : pages_{kBlockSize * (pooled ? sizeof(std::uint32_t) : type.size),
                 type.alignment > kCacheLine ? type.alignment : kCacheLine,
                 pooled || type.size > kLargestPaged ? 1 : PageTable::kMaxSlabPages},
          type_{type}, pool_{type}, pooled_{pooled} {}

    static std::size_t summaryWords(std::size_t blocks) noexcept {
        return ((blocks * kBlockWords) + kWordSize - 1) / kWordSize;
    }

    GAMEKIT_DETAIL_NOINLINE void addPage(std::size_t block) {
        summary_.growTo(summaryWords(block + 1));
        bits_.growTo((block + 1) * kBlockWords);
        pages_.add(block);
    }

    Vector<Word> bits_;
    std::size_t size_ = 0;
    PageTable pages_; // of values, or of the pool's cell numbers
    Vector<Word> summary_;
    ValueType type_;
    ValuePool pool_;
    bool pooled_;
};

} // namespace gamekit::detail
