#pragma once

#include "../../../core/detail/buffer.hpp"
#include "../../../core/detail/vector.hpp"
#include "blocks.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Equal pieces of memory, each lent to a block. They are cut from slabs, because a processor's prefetcher loses its
/// way between pages that lie apart: that cost a large query half as much again.
class SlabPool {
public:
    static constexpr std::uint32_t kMaxSlabPieces = 16;

    SlabPool(std::size_t pieceBytes, std::size_t alignment, std::uint32_t slabPieces = kMaxSlabPieces) noexcept
        : pieceBytes_{pieceBytes}, alignment_{alignment}, slabPieces_{slabPieces} {}

    [[nodiscard]] std::size_t pieceBytes() const noexcept { return pieceBytes_; }

    /// After this, one `take` can't fail.
    GAMEKIT_DETAIL_NOINLINE void reserve() {
        while (firstOpen_ < slabs_.size() && slabs_[firstOpen_].free == 0) {
            ++firstOpen_;
        }
        if (firstOpen_ == slabs_.size()) {
            const std::size_t wanted = 1 + (pieceCount_ / 10); // so at most a tenth are spare
            const std::uint32_t count = wanted < slabPieces_ ? static_cast<std::uint32_t>(wanted) : slabPieces_;
            slabs_.push_back({Buffer{count * pieceBytes_, alignment_}, bitOf(count) - 1, count, {}});
            pieceCount_ += count;
        }
    }

    [[nodiscard]] std::byte* take(std::uint32_t block) noexcept {
        Slab& slab = slabs_[firstOpen_];
        const std::uint32_t piece = lowestBit(slab.free);
        slab.free &= slab.free - 1;
        slab.blocks[piece] = block;
        return slab.memory.data() + (piece * pieceBytes_);
    }

    /// Takes back the pieces of the blocks that `isGone`, and frees the slabs that have none left in use.
    template <class Predicate>
    void dropIf(Predicate isGone) noexcept {
        slabs_.keepIf([&](Slab& slab) {
            for (std::uint32_t piece = 0; piece < slab.count; ++piece) {
                slab.free |= (slab.free & bitOf(piece)) == 0 && isGone(slab.blocks[piece]) ? bitOf(piece) : 0;
            }
            const bool used = slab.free != bitOf(slab.count) - 1;
            pieceCount_ -= used ? 0 : slab.count;
            return used;
        });
        firstOpen_ = 0;
    }

    void shrinkToFit() { slabs_.shrinkToFit(); }

    [[nodiscard]] std::size_t memoryUsed() const noexcept {
        return (pieceCount_ * pieceBytes_) + (slabs_.capacity() * sizeof(Slab));
    }

private:
    struct Slab {
        Buffer memory;
        Word free;
        std::uint32_t count;
        std::uint32_t blocks[kMaxSlabPieces];
    };

    Vector<Slab> slabs_;
    std::size_t firstOpen_ = 0; // no earlier slab has a free piece
    std::size_t pieceCount_ = 0;
    std::size_t pieceBytes_;
    std::size_t alignment_;
    std::uint32_t slabPieces_;
};

} // namespace gamekit::detail
