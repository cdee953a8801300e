#pragma once

#include "../../../core/detail/buffer.hpp"
#include "../../../core/detail/vector.hpp"
#include "../ids/blocks.hpp"
#include "value_type.hpp"

#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// Numbered cells for values, in chunks that never move. A free cell holds the number of the next free one.
class ValuePool {
public:
    explicit ValuePool(const ValueType& type) noexcept
        : stride_{type.size < sizeof(std::uint32_t) ? sizeof(std::uint32_t) : type.size}, alignment_{type.alignment} {
        while ((stride_ << (chunkShift_ + 1)) <= kChunkBytes) {
            ++chunkShift_;
        }
    }

    [[nodiscard]] std::byte* at(std::uint32_t cell) const noexcept {
        return chunks_[cell >> chunkShift_].data() + ((cell & (chunkCells() - 1)) * stride_);
    }

    /// After this, `count` calls of `take` can't fail.
    void reserve(std::size_t count) {
        while (freeCount_ < count) {
            addChunk();
        }
    }

    std::uint32_t take() noexcept {
        const std::uint32_t cell = firstFree_;
        std::memcpy(&firstFree_, at(cell), sizeof firstFree_);
        --freeCount_;
        return cell;
    }

    void giveBack(std::uint32_t cell) noexcept {
        std::memcpy(at(cell), &firstFree_, sizeof firstFree_);
        firstFree_ = cell;
        ++freeCount_;
    }

    /// Frees the chunks that hold no value.
    void shrinkToFit() {
        Vector<std::uint32_t> freeCells;
        Vector<std::uint32_t> freeInChunk;
        freeCells.growTo(freeCount_);
        freeInChunk.growTo(chunks_.size());
        for (std::uint32_t& cell : freeCells) {
            cell = take();
            ++freeInChunk[cell >> chunkShift_];
        }
        for (const std::uint32_t cell : freeCells) {
            if (freeInChunk[cell >> chunkShift_] == chunkCells()) {
                chunkCount_ -= chunks_[cell >> chunkShift_] ? 1U : 0U;
                chunks_[cell >> chunkShift_] = {};
            } else {
                giveBack(cell);
            }
        }
        while (!chunks_.empty() && !chunks_.back()) {
            chunks_.pop_back();
        }
        chunks_.shrinkToFit();
        firstGap_ = 0;
    }

    [[nodiscard]] std::size_t memoryUsed() const noexcept {
        return (chunks_.capacity() * sizeof(Buffer)) + (chunkCount_ * stride_ * chunkCells());
    }

private:
    static constexpr std::size_t kChunkBytes = 4096;

    [[nodiscard]] std::uint32_t chunkCells() const noexcept { return 1U << chunkShift_; }

    GAMEKIT_DETAIL_NOINLINE void addChunk() {
        while (firstGap_ < chunks_.size() && chunks_[firstGap_]) {
            ++firstGap_;
        }
        chunks_.growTo(std::size_t{firstGap_} + 1);
        chunks_[firstGap_] = Buffer{stride_ * chunkCells(), alignment_};
        ++chunkCount_;
        for (std::uint32_t cell = chunkCells(); cell-- > 0;) {
            giveBack((firstGap_ << chunkShift_) + cell);
        }
    }

    Vector<Buffer> chunks_;
    std::size_t stride_;
    std::size_t alignment_;
    std::size_t chunkCount_ = 0; // without the missing ones
    std::size_t freeCount_ = 0;
    std::uint32_t chunkShift_ = 0;
    std::uint32_t firstFree_ = 0;
    std::uint32_t firstGap_ = 0; // no chunk before this one is missing
};

} // namespace gamekit::detail
