#pragma once

#include "blocks.hpp"
#include "page_table.hpp"
#include "page_versions.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Slots of plain data by index, which start as zeros. Each 64 of them have a version that no other contents of theirs,
/// nor any other 64, ever had in this table. So captures and restores copy only what changed. Version 0 is all zeros.
class VersionedBytes {
public:
    /// A change also touches its block in `blocks`.
    VersionedBytes(std::size_t slotBytes, PageVersions& blocks) noexcept
        : pages_{slotBytes, alignof(std::uint64_t), 1, PageTable::Slots::Zeroed}, slotBytes_{slotBytes},
          blocks_{&blocks} {}

    [[nodiscard]] const PageVersions& blockVersions() const noexcept { return *blocks_; }

    [[nodiscard]] std::size_t slotBytes() const noexcept { return slotBytes_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const PageTable& pages() const noexcept { return pages_; }
    [[nodiscard]] std::uint64_t version(std::size_t word) const noexcept { return pages_.word(word); }

    /// Null for a word that it doesn't have, which stands for zeros.
    [[nodiscard]] const std::byte* bytesOf(std::size_t word) const noexcept {
        const auto index = static_cast<std::uint32_t>(word * kWordSize);
        return pages_.hasSlot(index) ? pages_[index / kBlockSize].at(index, slotBytes_) : nullptr;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT PageSlice sliceOf(std::uint32_t index) const noexcept {
        return pages_[index / kBlockSize].sliceOf(index);
    }

    GAMEKIT_DETAIL_HOT void prepare(std::uint32_t index, Room room) {
        if (!pages_.hasSlot(index)) [[unlikely]] {
            blocks_->prepare(index / kBlockSize);
            pages_.addSlot(index, room);
        }
    }

    /// Notes that the slot of an index in `within` is being changed.
    GAMEKIT_DETAIL_HOT void touch(PageSlice within, std::uint32_t index) noexcept {
        touchWord(within, index);
        blocks_->touch(index / kBlockSize);
    }

    /// The same, where the block has just been touched.
    GAMEKIT_DETAIL_HOT void touchWord(PageSlice within, std::uint32_t index) noexcept {
        within.wordOf(index) = ++lastVersion_;
    }

    template <class Predicate>
    void dropIf(Predicate isEmpty) noexcept {
        pages_.dropIf(isEmpty);
    }

    void shrinkToFit() { pages_.shrinkToFit(); }

private:
    PageTable pages_;
    std::size_t slotBytes_;
    PageVersions* blocks_;
    std::uint64_t lastVersion_ = 0;
};

template <class T>
class VersionedPages : public VersionedBytes {
public:
    explicit VersionedPages(PageVersions& blocks) noexcept : VersionedBytes{sizeof(T), blocks} {}

    /// The index must have been prepared.
    [[nodiscard]] GAMEKIT_DETAIL_HOT const T& operator[](std::uint32_t index) const noexcept {
        return *valuesAt<T>(pages()[index / kBlockSize].at(index, sizeof(T)));
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT T valueOrZero(std::uint32_t index) const noexcept {
        return pages().hasSlot(index) ? (*this)[index] : T{};
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT T& edit(PageSlice within, std::uint32_t index) noexcept {
        T& slot = *valuesAt<T>(within.at(index, sizeof(T)));
        touch(within, index);
        return slot;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT T& edit(std::uint32_t index) noexcept { return edit(sliceOf(index), index); }
};

} // namespace gamekit::detail
