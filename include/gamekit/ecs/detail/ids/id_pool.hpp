#pragma once

#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "blocks.hpp"
#include "page_versions.hpp"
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

/// What a pool has besides its blocks.
struct IdTotals {
    Vector<std::uint32_t> firstGenerations; // by block, also for blocks that were given back
    std::size_t liveCount = 0;
    std::uint32_t tag = 0;
    bool tagIsWires = false; // it came with bytes that were decoded for no World
};

/// All that decides which ids are alive and which come next.
struct IdState : IdTotals {
    Vector<std::uint32_t> stamps; // a slot with no live id holds its next generation and no tag
    Vector<IdBlock> blocks;
};

/// Issues ids: the lowest free index among the blocks of a shape. An id may be reserved first and made live later.
class IdPool {
public:
    IdPool() noexcept { state_.tag = tag_.number(); }

    /// Its stamps are by index.
    [[nodiscard]] const IdState& state() const noexcept { return state_; }
    [[nodiscard]] std::size_t liveCount() const noexcept { return state_.liveCount; }
    [[nodiscard]] std::size_t blockCount() const noexcept { return state_.blocks.size(); }
    [[nodiscard]] const IdBlock& block(std::size_t number) const noexcept { return state_.blocks[number]; }
    [[nodiscard]] std::uint32_t indexCount() const noexcept { return static_cast<std::uint32_t>(state_.stamps.size()); }
    [[nodiscard]] std::uint32_t shapeAt(std::uint32_t index) const noexcept {
        return shapeByBlock_[index / kBlockSize];
    }

    /// They stand for the members' records and links too.
    [[nodiscard]] const PageVersions& versions() const noexcept { return versions_; }
    [[nodiscard]] PageVersions& versions() noexcept { return versions_; }

    /// The stamps of a block, up to its reach at least.
    [[nodiscard]] const std::uint32_t* stampsOf(std::size_t block) const noexcept {
        return &state_.stamps[block * kBlockSize];
    }

    /// True for a block that is likely to fill: it is well under way, or its shape has filled one before.
    [[nodiscard]] bool isBusy(std::uint32_t block) const noexcept;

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
    [[nodiscard]] const char* whyNotOurs(const char* usualCause) const noexcept;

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

    /// The index of the shape's next id, or kNoIndex if that needs a new block. The shape must be known.
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t nextIndex(std::uint32_t shape) const noexcept {
        return shapes_[shape].next;
    }

    void knowShape(std::uint32_t shape);

    /// Makes `nextIndex(shape)` live.
    GAMEKIT_DETAIL_HOT EntityId allocate(std::uint32_t shape, std::uint32_t index) noexcept {
        std::uint32_t& stamp = state_.stamps[index];
        const std::uint32_t live = stamp | state_.tag;
        ShapeBlocks& blocks = shapes_[shape];
        const PageVersions::Places version = versions_.placesOf(index / kBlockSize);
        IdBlock& from = state_.blocks[index / kBlockSize];
        stamp = live;
        ++state_.liveCount;
        versions_.touch(version);
        take(blocks, from, index);
        return IdBits::make(index, live);
    }

    /// Sets an id aside, to be committed, burnt or cancelled.
    EntityId reserve(std::uint32_t shape);

    /// Writes nothing that isAlive and idAt read, so other threads may be calling those. Follow with publishBlocks.
    EntityId reserveUnpublished(std::uint32_t shape);

    void commit(EntityId reserved) noexcept {
        state_.stamps[reserved.index()] = IdBits::stamp(reserved);
        versions_.touch(reserved.index() / kBlockSize);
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
        const PageVersions::Places version = versions_.placesOf(reserved.index() / kBlockSize);
        if (next != kRetiredGeneration) [[likely]] {
            giveBack(reserved.index());
        }
        stamp = next << kTagBits;
        versions_.touch(version);
    }

    /// Undoes a reservation or an allocation that nobody has seen, with any blocks added since there were `blocks`.
    void cancel(EntityId id, std::size_t blocks) noexcept;

    [[nodiscard]] bool isEmpty(std::uint32_t block) const noexcept;

    /// Gives back the empty blocks at the end. Each will start again above its highest generation.
    void shrinkToFit();

    /// After this, adopting this many blocks can't fail. `shapeCount` is one more than the highest shape it will meet.
    void reserveFor(const IdTotals& totals, std::size_t blocks, std::uint32_t shapeCount);

    /// Begins to become a copy of a pool with this many blocks. Follow with each block that differs, in order.
    void adoptTotals(const IdTotals& totals, std::size_t blocks) noexcept;

    /// The stamps leave out the block's tail.
    void adoptBlock(std::uint32_t block, const IdBlock& wanted, const std::uint32_t* stamps) noexcept;

    /// Lets readers see the blocks that reservations have added.
    void publishBlocks() noexcept;

private:
    struct ShapeBlocks {
        Vector<Word> open;             // a bit for each of its blocks that has a free slot
        std::uint32_t next = kNoIndex; // the lowest of those slots
        std::uint32_t firstBlock = kNoBlock;
    };

    static constexpr std::size_t kMaxBlocks = (std::size_t{1} << 29) / kBlockSize;

    [[nodiscard]] std::uint32_t firstStamp(std::size_t block) const noexcept {
        return state_.firstGenerations[block] << kTagBits;
    }

    [[nodiscard]] bool isFree(std::uint32_t index) const noexcept {
        return (state_.blocks[index / kBlockSize].free[index % kBlockSize / kWordSize] & bitOf(index)) != 0;
    }

    [[nodiscard]] bool isUntouched(std::uint32_t block) const noexcept;

    /// The index is the shape's next, and lies in `from`. The caller touches that.
    GAMEKIT_DETAIL_HOT void take(ShapeBlocks& shape, IdBlock& from, std::uint32_t index) noexcept {
        const std::uint32_t word = wordInBlock(index);
        const Word left = from.free[word] & (from.free[word] - 1);
        from.free[word] = left;
        if (word >= from.reach) [[unlikely]] {
            from.reach = word + 1;
        }
        if (left != 0) [[likely]] {
            shape.next = (index / kWordSize * kWordSize) + lowestBit(left);
        } else {
            leaveWord(index / kBlockSize);
        }
    }

    GAMEKIT_DETAIL_HOT void giveBack(std::uint32_t index) noexcept {
        const std::uint32_t block = index / kBlockSize;
        IdBlock& to = state_.blocks[block];
        ShapeBlocks& shape = shapes_[shapeAt(index)];
        if (to.freeWords == 0) [[unlikely]] {
            setBit(shape.open, block);
        }
        to.free[wordInBlock(index)] |= bitOf(index);
        to.freeWords |= 1U << wordInBlock(index);
        if (index < shape.next) {
            shape.next = index;
        }
    }

    /// For a block that has a free slot.
    [[nodiscard]] std::uint32_t lowestFreeIn(std::uint32_t block) const noexcept;

    /// For the block of a shape's next index, whose first word with free slots has just lost its last.
    void leaveWord(std::uint32_t block) noexcept;

    void enlist(std::uint32_t block) noexcept;

    void delist(std::uint32_t block) noexcept;

    /// A burst of members that have all gone leaves its blocks alike again.
    void lengthenTail(std::uint32_t block) noexcept;

    void close(std::uint32_t block) noexcept;

    void addBlock(std::uint32_t shape);

    void extendStamps() noexcept;

    void dropLastBlock() noexcept;

    IdState state_;
    PageVersions versions_;
    Vector<ShapeBlocks> shapes_;
    Vector<std::uint32_t> shapeByBlock_;  // as the blocks say, but close enough together to stay in the cache
    Vector<std::uint32_t> roomierStamps_; // capacity for publishBlocks, which must not fail
    WorldTag tag_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "id_pool.ipp"
#endif
