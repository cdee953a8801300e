#pragma once

#include "../../../core/detail/vector.hpp"
#include "blocks.hpp"
#include "buffer.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Equal pages by block. They are cut from slabs, because a processor's prefetcher loses its way between pages that
/// lie apart: that cost a large query half as much again.
class PageTable {
public:
    static constexpr std::uint32_t kMaxSlabPages = 16;

    PageTable(std::size_t pageBytes, std::size_t alignment, std::uint32_t slabPages) noexcept
        : pageBytes_{pageBytes}, alignment_{alignment}, slabPages_{slabPages} {}

    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::byte* const* data() const noexcept { return pages_.data(); }
    [[nodiscard]] bool has(std::size_t block) const noexcept {
        return block < pages_.size() && pages_[block] != nullptr;
    }

    void add(std::size_t block) {
        pages_.growTo(block + 1);
        while (firstOpen_ < slabs_.size() && slabs_[firstOpen_].free == 0) {
            ++firstOpen_;
        }
        if (firstOpen_ == slabs_.size()) {
            addSlab();
        }
        Slab& slab = slabs_[firstOpen_];
        const std::uint32_t page = lowestBit(slab.free);
        slab.free &= slab.free - 1;
        slab.blocks[page] = static_cast<std::uint32_t>(block);
        pages_[block] = slab.memory.data() + (page * pageBytes_);
    }

    /// Takes back the pages of the blocks that `isEmpty`, and frees the slabs that have none left in use.
    template <class Predicate>
    void dropIf(Predicate isEmpty) noexcept {
        slabs_.keepIf([&](Slab& slab) {
            for (std::uint32_t page = 0; page < slab.count; ++page) {
                if ((slab.free & bitOf(page)) == 0 && isEmpty(slab.blocks[page])) {
                    pages_[slab.blocks[page]] = nullptr;
                    slab.free |= bitOf(page);
                }
            }
            const bool used = slab.free != bitOf(slab.count) - 1;
            pageCount_ -= used ? 0 : slab.count;
            return used;
        });
        firstOpen_ = 0;
    }

    /// The blocks from `blockCount` on must have no pages.
    void shrinkToFit(std::size_t blockCount) {
        pages_.truncate(blockCount);
        pages_.shrinkToFit();
        slabs_.shrinkToFit();
    }

    [[nodiscard]] std::size_t memoryUsed() const noexcept {
        return (pageCount_ * pageBytes_) + (pages_.capacity() * sizeof(void*)) + (slabs_.capacity() * sizeof(Slab));
    }

private:
    struct Slab {
        Buffer memory;
        Word free;
        std::uint32_t count;
        std::uint32_t blocks[kMaxSlabPages];
    };

    /// At most an eighth of the pages are spare.
    void addSlab() {
        const std::size_t wanted = 1 + (pageCount_ / 8);
        const std::uint32_t count = wanted < slabPages_ ? static_cast<std::uint32_t>(wanted) : slabPages_;
        slabs_.push_back({Buffer{count * pageBytes_, alignment_}, bitOf(count) - 1, count, {}});
        pageCount_ += count;
    }

    Vector<std::byte*> pages_;
    Vector<Slab> slabs_;
    std::size_t firstOpen_ = 0; // no earlier slab has a free page
    std::size_t pageCount_ = 0;
    std::size_t pageBytes_;
    std::size_t alignment_;
    std::uint32_t slabPages_;
};

} // namespace gamekit::detail
