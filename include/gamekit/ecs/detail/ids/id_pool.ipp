#pragma once

#include "id_pool.hpp"

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY bool IdPool::isBusy(std::uint32_t block) const noexcept {
    const IdBlock& asked = state_.blocks[block];
    return asked.reach > 1 || shapes_[asked.shape].firstBlock != block;
}

GAMEKIT_DETAIL_BODY const char* IdPool::whyNotOurs(const char* usualCause) const noexcept {
    return state_.tagIsWires ? "the id is null, another World's, or from before this World restored decoded bytes; "
                               "call WireFormat::setReceiver(world) before decode, so that ids stay good"
                             : usualCause;
}

GAMEKIT_DETAIL_BODY void IdPool::knowShape(std::uint32_t shape) {
    while (shapes_.size() <= shape) {
        shapes_.push_back({});
    }
}

GAMEKIT_DETAIL_BODY EntityId IdPool::reserve(std::uint32_t shape) {
    const ScopeExit publish{[this] { publishBlocks(); }};
    return reserveUnpublished(shape);
}

GAMEKIT_DETAIL_BODY EntityId IdPool::reserveUnpublished(std::uint32_t shape) {
    knowShape(shape);
    while (nextIndex(shape) == kNoIndex) {
        addBlock(shape);
    }
    const std::uint32_t index = nextIndex(shape);
    versions_.touch(index / kBlockSize);
    take(shapes_[shape], state_.blocks[index / kBlockSize], index);
    return upcomingIdAt(index);
}

GAMEKIT_DETAIL_BODY void IdPool::cancel(EntityId id, std::size_t blocks) noexcept {
    if (isAlive(id)) {
        state_.stamps[id.index()] &= ~kTagMask;
        --state_.liveCount;
    }
    giveBack(id.index());
    versions_.touch(id.index() / kBlockSize);
    while (blockCount() > blocks && isUntouched(static_cast<std::uint32_t>(blockCount() - 1))) {
        dropLastBlock();
    }
}

GAMEKIT_DETAIL_BODY bool IdPool::isEmpty(std::uint32_t block) const noexcept {
    const std::uint32_t first = block * kBlockSize;
    for (std::uint32_t index = first; index < first + (state_.blocks[block].reach * kWordSize); ++index) {
        if (!isFree(index) && upcomingIdAt(index).generation() != kRetiredGeneration) {
            return false;
        }
    }
    return true;
}

GAMEKIT_DETAIL_BODY void IdPool::shrinkToFit() {
    while (blockCount() > 0 && isEmpty(static_cast<std::uint32_t>(blockCount() - 1))) {
        const std::size_t last = blockCount() - 1;
        for (std::size_t index = last * kBlockSize; index < state_.stamps.size(); ++index) {
            if (const std::uint32_t next = state_.stamps[index] >> kTagBits; next > state_.firstGenerations[last]) {
                state_.firstGenerations[last] = next;
            }
        }
        dropLastBlock();
    }
    for (std::uint32_t block = 0; block < blockCount(); ++block) {
        lengthenTail(block);
        versions_.touch(block); // its pages may have been dropped
    }
    state_.stamps.shrinkToFit();
    state_.blocks.shrinkToFit();
    shapeByBlock_.truncate(blockCount());
    shapeByBlock_.shrinkToFit();
    roomierStamps_ = {};
}

GAMEKIT_DETAIL_BODY void IdPool::reserveFor(const IdTotals& totals, std::size_t blocks, std::uint32_t shapeCount) {
    state_.stamps.reserve(blocks * kBlockSize);
    state_.blocks.reserve(blocks);
    shapeByBlock_.growTo(blocks);
    state_.firstGenerations.reserve(totals.firstGenerations.size());
    if (blocks != 0) {
        versions_.prepare(static_cast<std::uint32_t>(blocks - 1));
    }
    knowShape(shapeCount - 1);
    for (ShapeBlocks& shape : shapes_) {
        shape.open.growTo((blocks / kWordSize) + 1);
    }
}

GAMEKIT_DETAIL_BODY void IdPool::adoptTotals(const IdTotals& totals, std::size_t blocks) noexcept {
    while (blockCount() > blocks) {
        dropLastBlock();
    }
    state_.stamps.growTo(blocks * kBlockSize);
    static_cast<IdTotals&>(state_) = totals;
}

// A block gets another shape only once all later ones have been dropped, so a shape's next block is then adopted too.
GAMEKIT_DETAIL_BODY void IdPool::adoptBlock(std::uint32_t block, const IdBlock& wanted,
                                            const std::uint32_t* stamps) noexcept {
    const bool known = block < blockCount();
    if (known) {
        delist(block);
    }
    IdBlock& own = known ? state_.blocks[block] : state_.blocks.push_back({});
    const std::size_t reached = std::size_t{wanted.reach} * kWordSize;
    const std::size_t stale = known && own.tailStamp == wanted.tailStamp ? own.reach * kWordSize : kBlockSize;
    std::uint32_t* const to = &state_.stamps[std::size_t{block} * kBlockSize];
    if (reached != 0) {
        std::memcpy(to, stamps, reached * sizeof *to);
    }
    for (std::size_t slot = reached; slot < stale; ++slot) {
        to[slot] = wanted.tailStamp;
    }
    own = wanted;
    enlist(block);
    versions_.touch(block);
}

GAMEKIT_DETAIL_BODY void IdPool::publishBlocks() noexcept {
    if (state_.stamps.size() < blockCount() * kBlockSize) [[unlikely]] {
        extendStamps();
    }
}

GAMEKIT_DETAIL_BODY bool IdPool::isUntouched(std::uint32_t block) const noexcept {
    for (std::uint32_t index = block * kBlockSize; index < (block + 1) * kBlockSize; ++index) {
        if (!isFree(index) || upcomingIdAt(index).generation() != state_.firstGenerations[block]) {
            return false;
        }
    }
    return true;
}

GAMEKIT_DETAIL_BODY void IdPool::enlist(std::uint32_t block) noexcept {
    shapeByBlock_[block] = state_.blocks[block].shape;
    ShapeBlocks& shape = shapes_[state_.blocks[block].shape];
    shape.firstBlock = block < shape.firstBlock ? block : shape.firstBlock;
    if (state_.blocks[block].freeWords != 0) {
        setBit(shape.open, block);
        shape.next = block * kBlockSize < shape.next ? lowestFreeIn(block) : shape.next;
    }
}

GAMEKIT_DETAIL_BODY void IdPool::delist(std::uint32_t block) noexcept {
    close(block);
    if (std::uint32_t& first = shapes_[state_.blocks[block].shape].firstBlock; first == block) {
        first = kNoBlock;
    }
}

GAMEKIT_DETAIL_BODY void IdPool::lengthenTail(std::uint32_t block) noexcept {
    IdBlock& own = state_.blocks[block];
    const std::uint32_t first = block * kBlockSize;
    const std::uint32_t last = state_.stamps[first + kBlockSize - 1];
    std::uint32_t end = own.reach * kWordSize;
    while (end != 0 && state_.stamps[first + end - 1] == last && isFree(first + end - 1)) {
        --end;
    }
    own.reach = (end + kWordSize - 1) / kWordSize;
    own.tailStamp = own.reach < kBlockWords ? last : own.tailStamp;
}

GAMEKIT_DETAIL_BODY std::uint32_t IdPool::lowestFreeIn(std::uint32_t block) const noexcept {
    const IdBlock& from = state_.blocks[block];
    const std::uint32_t word = lowestBit(from.freeWords);
    return (block * kBlockSize) + (word * kWordSize) + lowestBit(from.free[word]);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void IdPool::leaveWord(std::uint32_t block) noexcept {
    IdBlock& from = state_.blocks[block];
    from.freeWords &= from.freeWords - 1;
    if (from.freeWords != 0) {
        shapes_[from.shape].next = lowestFreeIn(block);
    } else {
        close(block);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void IdPool::close(std::uint32_t block) noexcept {
    ShapeBlocks& shape = shapes_[state_.blocks[block].shape];
    shape.open[block / kWordSize] &= ~bitOf(block);
    if (shape.next / kBlockSize != block) {
        return;
    }
    shape.next = kNoIndex;
    for (std::uint32_t word = block / kWordSize; word < shape.open.size(); ++word) {
        if (shape.open[word] != 0) {
            shape.next = lowestFreeIn((word * kWordSize) + lowestBit(shape.open[word]));
            return;
        }
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void IdPool::addBlock(std::uint32_t shape) {
    const auto block = static_cast<std::uint32_t>(blockCount());
    if (block == kMaxBlocks) {
        fail<CapacityExceeded>({"EntityAllocator::allocate"}, "all 536870912 indices are in use; dispose some");
    }
    const std::size_t indices = (std::size_t{block} + 1) * kBlockSize;
    if (indices > state_.stamps.capacity() && indices > roomierStamps_.capacity()) {
        // A small World grows by little, since spare room would be much of its size.
        roomierStamps_.reserve(block < 16 ? indices + kBlockSize : std::bit_ceil(indices));
    }
    shapes_[shape].open.growTo((block / kWordSize) + 1);
    state_.firstGenerations.reserve(std::size_t{block} + 1);
    versions_.prepare(block);
    shapeByBlock_.growTo(std::size_t{block} + 1);
    IdBlock& added = state_.blocks.push_back({});
    versions_.touch(block);
    if (state_.firstGenerations.size() == block) {
        state_.firstGenerations.push_back(1);
    }
    added.shape = shape;
    added.tailStamp = firstStamp(block);
    if (state_.firstGenerations[block] != kRetiredGeneration) {
        added.free.fill(kFullWord);
        added.freeWords = (1U << kBlockWords) - 1;
    }
    enlist(block);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void IdPool::extendStamps() noexcept {
    if (roomierStamps_.capacity() > state_.stamps.capacity()) {
        roomierStamps_ = state_.stamps;
        state_.stamps.swap(roomierStamps_);
    }
    roomierStamps_ = {};
    for (std::size_t block = state_.stamps.size() / kBlockSize; block < blockCount(); ++block) {
        state_.stamps.growTo((block + 1) * kBlockSize);
        const std::uint32_t first = firstStamp(block);
        std::uint32_t* const stamps = &state_.stamps[block * kBlockSize];
        for (std::size_t slot = 0; slot < kBlockSize; ++slot) {
            stamps[slot] = first;
        }
    }
}

GAMEKIT_DETAIL_BODY void IdPool::dropLastBlock() noexcept {
    const auto last = static_cast<std::uint32_t>(blockCount() - 1);
    delist(last);
    versions_.revertTo(last, 0);
    state_.blocks.pop_back();
    state_.stamps.truncate(blockCount() * kBlockSize);
}

} // namespace gamekit::detail
