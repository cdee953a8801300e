#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "blocks.hpp"
#include "world_tag.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

namespace gamekit::detail {

/// Which slots of a block can be issued. Slots are issued from the front, so most blocks have a tail that is all alike.
struct IdBlock {
    std::array<Word, kBlockWords> free{};
    std::uint32_t freeWords = 0; // a bit for each word of `free` that is not zero
    std::uint32_t shape = 0;
    std::uint32_t reach = 0; // the words from here on are the tail
    std::uint32_t tailStamp = 0;
};

/// All that decides which ids are alive and which come next.
struct IdState {
    Vector<std::uint32_t> stamps; // a slot with no live id holds its next generation and no tag
    Vector<IdBlock> blocks;
    Vector<std::uint32_t> firstGenerations; // by block, also for blocks that were given back
    std::size_t liveCount = 0;
    std::uint32_t tag = 0;
    bool tagIsWires = false; // it came with bytes that were decoded for no World
};

/// Issues ids: the lowest free index among the blocks of a shape. An id may be reserved first and made live later.
class IdPool {
public:
    IdPool() noexcept { state_.tag = tag_.number(); }

    /// Its stamps are by index.
    [[nodiscard]] const IdState& state() const noexcept { return state_; }
    [[nodiscard]] std::size_t liveCount() const noexcept { return state_.liveCount; }
    [[nodiscard]] std::size_t blockCount() const noexcept { return state_.blocks.size(); }
    [[nodiscard]] std::uint32_t indexCount() const noexcept { return static_cast<std::uint32_t>(state_.stamps.size()); }
    [[nodiscard]] std::uint32_t shapeAt(std::uint32_t index) const noexcept {
        return state_.blocks[index / kBlockSize].shape;
    }

    /// The stamps of a block, up to its reach at least.
    [[nodiscard]] const std::uint32_t* stampsOf(std::size_t block) const noexcept {
        return &state_.stamps[block * kBlockSize];
    }

    /// True for a block that is likely to fill: it is well under way, or its shape has filled one before.
    [[nodiscard]] bool isBusy(std::uint32_t block) const noexcept {
        const IdBlock& asked = state_.blocks[block];
        return asked.reach > 1 || shapes_[asked.shape].firstBlock != block;
    }

    /// Visits each live index in order. The visitor may release any, and issue none.
    template <class Visitor>
    void eachLive(Visitor visit) const {
        for (std::uint32_t first = 0; first < indexCount(); first += kBlockSize) {
            const std::uint32_t end = first + (state_.blocks[first / kBlockSize].reach * kWordSize);
            for (std::uint32_t index = first; index < end; ++index) {
                if (isOccupied(index)) {
                    visit(index);
                }
            }
        }
    }

    [[nodiscard]] bool isAlive(EntityId id) const noexcept {
        return id.index() < state_.stamps.size() && state_.stamps[id.index()] == IdBits::stamp(id);
    }
    [[nodiscard]] bool isOccupied(std::uint32_t index) const noexcept { return (state_.stamps[index] & kTagMask) != 0; }
    [[nodiscard]] bool bearsOurTag(EntityId id) const noexcept { return IdBits::tag(id) == state_.tag; }

    /// For a message about an id that doesn't bear our tag.
    [[nodiscard]] const char* whyNotOurs(const char* usualCause) const noexcept {
        return state_.tagIsWires ? "the id is null, another World's, or from before this World restored decoded bytes; "
                                   "call WireFormat::setReceiver(world) before decode, so that ids stay good"
                                 : usualCause;
    }

    /// The live id of an occupied slot.
    [[nodiscard]] EntityId idAt(std::uint32_t index) const noexcept {
        return IdBits::make(index, state_.stamps[index]);
    }

    /// The id that a free or reserved slot stands for.
    [[nodiscard]] EntityId upcomingIdAt(std::uint32_t index) const noexcept {
        const std::uint32_t stamp =
            index < state_.stamps.size() ? state_.stamps[index] : firstStamp(index / kBlockSize);
        return IdBits::make(index, stamp | state_.tag);
    }

    /// The block that the shape's next id comes from, or kNoBlock if it needs a new one. The shape must be known.
    [[nodiscard]] std::uint32_t openBlock(std::uint32_t shape) const noexcept { return shapes_[shape].lowestOpen; }

    /// The index that an open block issues next.
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t nextIndexIn(std::uint32_t block) const noexcept {
        const IdBlock& from = state_.blocks[block];
        const std::uint32_t word = lowestBit(from.freeWords);
        return (block * kBlockSize) + (word * kWordSize) + lowestBit(from.free[word]);
    }

    void knowShape(std::uint32_t shape) {
        while (shapes_.size() <= shape) {
            shapes_.push_back({});
        }
    }

    /// Makes the lowest free slot of an open block live.
    GAMEKIT_DETAIL_HOT EntityId allocateIn(std::uint32_t block) noexcept {
        std::uint32_t* const stamps = state_.stamps.data();
        const std::uint32_t index = take(block);
        ++state_.liveCount;
        return IdBits::make(index, stamps[index] |= state_.tag);
    }

    /// Sets an id aside, to be committed, burnt or cancelled.
    EntityId reserve(std::uint32_t shape) {
        const ScopeExit publish{[this] { publishBlocks(); }};
        return reserveUnpublished(shape);
    }

    /// Writes nothing that isAlive and idAt read, so other threads may be calling those. Follow with publishBlocks.
    EntityId reserveUnpublished(std::uint32_t shape) {
        knowShape(shape);
        while (openBlock(shape) == kNoBlock) {
            addBlock(shape);
        }
        return upcomingIdAt(take(openBlock(shape)));
    }

    void commit(EntityId reserved) noexcept {
        state_.stamps[reserved.index()] = IdBits::stamp(reserved);
        ++state_.liveCount;
    }

    /// Makes a live id stale for good.
    GAMEKIT_DETAIL_HOT void release(EntityId id) noexcept {
        --state_.liveCount;
        burn(id);
    }

    /// Makes a reserved id stale for good.
    GAMEKIT_DETAIL_HOT void burn(EntityId reserved) noexcept {
        const std::uint32_t next = reserved.generation() + 1;
        std::uint32_t& stamp = state_.stamps[reserved.index()];
        if (next != kRetiredGeneration) [[likely]] {
            giveBack(reserved.index());
        }
        stamp = next << kTagBits;
    }

    /// Undoes a reservation or an allocation that nobody has seen, with any blocks added since there were `blocks`.
    void cancel(EntityId id, std::size_t blocks) noexcept {
        if (isAlive(id)) {
            state_.stamps[id.index()] &= ~kTagMask;
            --state_.liveCount;
        }
        giveBack(id.index());
        while (blockCount() > blocks && isUntouched(static_cast<std::uint32_t>(blockCount() - 1))) {
            dropLastBlock();
        }
    }

    [[nodiscard]] bool isEmpty(std::uint32_t block) const noexcept {
        const std::uint32_t first = block * kBlockSize;
        for (std::uint32_t index = first; index < first + (state_.blocks[block].reach * kWordSize); ++index) {
            if (!isFree(index) && upcomingIdAt(index).generation() != kRetiredGeneration) {
                return false;
            }
        }
        return true;
    }

    /// Gives back the empty blocks at the end. Each will start again above its highest generation.
    void shrinkToFit() {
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
        }
        state_.stamps.shrinkToFit();
        state_.blocks.shrinkToFit();
        roomierStamps_ = {};
    }

    /// After this, adopt(other, ...) can't fail. `shapeCount` is one more than the highest shape it will meet.
    void reserveFor(const IdState& other, std::uint32_t shapeCount) {
        state_.stamps.reserve(other.blocks.size() * kBlockSize);
        state_.blocks.reserve(other.blocks.size());
        state_.firstGenerations.reserve(other.firstGenerations.size());
        knowShape(shapeCount - 1);
        for (ShapeBlocks& shape : shapes_) {
            shape.open.growTo((other.blocks.size() / kWordSize) + 1);
        }
    }

    /// Becomes a copy of `other`, whose stamps leave out the blocks' tails. Its shape `n` is `shapeMap[n]` here, or `n`
    /// if the map is empty.
    void adopt(const IdState& other, const Vector<std::uint32_t>& shapeMap) noexcept {
        for (ShapeBlocks& shape : shapes_) {
            for (; shape.lowestOpen != kNoBlock; close(shape.lowestOpen)) {
            }
            shape.firstBlock = kNoBlock;
        }
        const std::size_t known = blockCount();
        state_.blocks.resize(other.blocks.size());
        state_.stamps.resize(other.blocks.size() * kBlockSize);
        const std::uint32_t* stamps = other.stamps.data();
        for (std::uint32_t block = 0; block < blockCount(); ++block) {
            const IdBlock& wanted = other.blocks[block];
            IdBlock& own = state_.blocks[block];
            const bool sameTail = block < known && own.tailStamp == wanted.tailStamp;
            const std::size_t reached = std::size_t{wanted.reach} * kWordSize;
            std::uint32_t* const to = &state_.stamps[std::size_t{block} * kBlockSize];
            if (reached != 0) {
                std::memcpy(to, std::exchange(stamps, stamps + reached), reached * sizeof *to);
            }
            for (std::size_t slot = reached; slot < (sameTail ? own.reach * kWordSize : kBlockSize); ++slot) {
                to[slot] = wanted.tailStamp;
            }
            own = wanted;
            own.shape = shapeMap.empty() ? wanted.shape : shapeMap[wanted.shape];
            enlist(block);
        }
        state_.firstGenerations = other.firstGenerations;
        state_.liveCount = other.liveCount;
        state_.tag = other.tag;
        state_.tagIsWires = other.tagIsWires;
    }

    /// Lets readers see the blocks that reservations have added.
    void publishBlocks() noexcept {
        if (state_.stamps.size() < blockCount() * kBlockSize) [[unlikely]] {
            extendStamps();
        }
    }

private:
    struct ShapeBlocks {
        Vector<Word> open; // a bit for each of its blocks that has a free slot
        std::uint32_t lowestOpen = kNoBlock;
        std::uint32_t firstBlock = kNoBlock;
    };

    static constexpr std::size_t kMaxBlocks = (std::size_t{1} << 29) / kBlockSize;

    [[nodiscard]] std::uint32_t firstStamp(std::size_t block) const noexcept {
        return state_.firstGenerations[block] << kTagBits;
    }

    [[nodiscard]] bool isFree(std::uint32_t index) const noexcept {
        return (state_.blocks[index / kBlockSize].free[index % kBlockSize / kWordSize] & bitOf(index)) != 0;
    }

    [[nodiscard]] bool isUntouched(std::uint32_t block) const noexcept {
        for (std::uint32_t index = block * kBlockSize; index < (block + 1) * kBlockSize; ++index) {
            if (!isFree(index) || upcomingIdAt(index).generation() != state_.firstGenerations[block]) {
                return false;
            }
        }
        return true;
    }

    GAMEKIT_DETAIL_HOT std::uint32_t take(std::uint32_t block) noexcept {
        IdBlock& from = state_.blocks[block];
        const std::uint32_t word = lowestBit(from.freeWords);
        const Word free = from.free[word];
        from.free[word] = free & (free - 1);
        if (word >= from.reach) [[unlikely]] {
            from.reach = word + 1;
        }
        if (from.free[word] == 0) [[unlikely]] {
            from.freeWords &= from.freeWords - 1;
            if (from.freeWords == 0) {
                close(block);
            }
        }
        return (block * kBlockSize) + (word * kWordSize) + lowestBit(free);
    }

    GAMEKIT_DETAIL_HOT void giveBack(std::uint32_t index) noexcept {
        IdBlock& to = state_.blocks[index / kBlockSize];
        const std::uint32_t word = index % kBlockSize / kWordSize;
        if (to.freeWords == 0) [[unlikely]] {
            open(index / kBlockSize);
        }
        to.free[word] |= bitOf(index);
        to.freeWords |= 1U << word;
    }

    void enlist(std::uint32_t block) noexcept {
        std::uint32_t& first = shapes_[state_.blocks[block].shape].firstBlock;
        first = block < first ? block : first;
        if (state_.blocks[block].freeWords != 0) {
            open(block);
        }
    }

    /// A burst of members that have all gone leaves its blocks alike again.
    void lengthenTail(std::uint32_t block) noexcept {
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

    GAMEKIT_DETAIL_NOINLINE void open(std::uint32_t block) noexcept {
        ShapeBlocks& shape = shapes_[state_.blocks[block].shape];
        shape.open[block / kWordSize] |= bitOf(block);
        shape.lowestOpen = block < shape.lowestOpen ? block : shape.lowestOpen;
    }

    GAMEKIT_DETAIL_NOINLINE void close(std::uint32_t block) noexcept {
        ShapeBlocks& shape = shapes_[state_.blocks[block].shape];
        shape.open[block / kWordSize] &= ~bitOf(block);
        if (shape.lowestOpen != block) {
            return;
        }
        shape.lowestOpen = kNoBlock;
        for (std::uint32_t word = block / kWordSize; word < shape.open.size(); ++word) {
            if (shape.open[word] != 0) {
                shape.lowestOpen = (word * kWordSize) + lowestBit(shape.open[word]);
                return;
            }
        }
    }

    GAMEKIT_DETAIL_NOINLINE void addBlock(std::uint32_t shape) {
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
        IdBlock& added = state_.blocks.push_back({});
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

    GAMEKIT_DETAIL_NOINLINE void extendStamps() noexcept {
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

    void dropLastBlock() noexcept {
        const auto last = static_cast<std::uint32_t>(blockCount() - 1);
        close(last);
        if (std::uint32_t& first = shapes_[state_.blocks[last].shape].firstBlock; first == last) {
            first = kNoBlock;
        }
        state_.blocks.pop_back();
        state_.stamps.truncate(blockCount() * kBlockSize);
    }

    IdState state_;
    Vector<ShapeBlocks> shapes_;
    Vector<std::uint32_t> roomierStamps_; // capacity for publishBlocks, which must not fail
    WorldTag tag_;
};

} // namespace gamekit::detail
