#pragma once

#include "value_pool.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY ValuePool::ValuePool(const ValueType& type) noexcept
    : stride_{type.size < sizeof(std::uint32_t) ? sizeof(std::uint32_t) : type.size}, alignment_{type.alignment} {
    while ((stride_ << (chunkShift_ + 1)) <= kChunkBytes) {
        ++chunkShift_;
    }
}

GAMEKIT_DETAIL_BODY void ValuePool::reserve(std::size_t count) {
    while (freeCount_ < count) {
        addChunk();
    }
}

GAMEKIT_DETAIL_BODY std::uint32_t ValuePool::take() noexcept {
    const std::uint32_t cell = firstFree_;
    std::memcpy(&firstFree_, at(cell), sizeof firstFree_);
    --freeCount_;
    return cell;
}

GAMEKIT_DETAIL_BODY void ValuePool::giveBack(std::uint32_t cell) noexcept {
    std::memcpy(at(cell), &firstFree_, sizeof firstFree_);
    firstFree_ = cell;
    ++freeCount_;
}

GAMEKIT_DETAIL_BODY void ValuePool::shrinkToFit() {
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

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void ValuePool::addChunk() {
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

} // namespace gamekit::detail
