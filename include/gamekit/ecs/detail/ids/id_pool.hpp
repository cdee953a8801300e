#pragma once

#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "block_versions.hpp"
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
        return state_.blocks[index / kBlockSize].shape;
    }

    /// They stand for the members' records and links too.
    [[nodiscard]] const BlockVersions& versions() const noexcept { return versions_; }
    [[nodiscard]] BlockVersions& versions() noexcept { return versions_; }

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

    /// The block that the shape's next id comes from, or kNoBlock if it needs a new one. The shape must be known.
    [[nodiscard]] std::uint32_t openBlock(std::uint32_t shape) const noexcept { return shapes_[shape].lowestOpen; }

    /// The index that an open block issues next.
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t nextIndexIn(std::uint32_t block) const noexcept {
        const IdBlock& from = state_.blocks[block];
        const std::uint32_t word = lowestBit(from.freeWords);
        return (block * kBlockSize) + (word * kWordSize) + lowestBit(from.free[word]);
    }

    void knowShape(std::uint32_t shape);

    /// Makes the lowest free slot of an open block live.
    GAMEKIT_DETAIL_HOT EntityId allocateIn(std::uint32_t block) noexcept {
        std::uint32_t* const stamps = state_.stamps.data();
        const std::uint32_t index = take(block);
        ++state_.liveCount;
        return IdBits::make(index, stamps[index] |= state_.tag);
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
        std::uint64_t& version = versions_.placeOf(reserved.index() / kBlockSize);
        if (next != kRetiredGeneration) [[likely]] {
            giveBack(reserved.index());
        }
        stamp = next << kTagBits;
        version = versions_.next();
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

    [[nodiscard]] bool isUntouched(std::uint32_t block) const noexcept;

    GAMEKIT_DETAIL_HOT std::uint32_t take(std::uint32_t block) noexcept {
        IdBlock& from = state_.blocks[block];
        std::uint64_t& version = versions_.placeOf(block);
        const std::uint64_t next = versions_.next();
        const std::uint32_t word = lowestBit(from.freeWords);
        const Word free = from.free[word];
        from.free[word] = free & (free - 1);
        version = next;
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

    void enlist(std::uint32_t block) noexcept;

    void delist(std::uint32_t block) noexcept;

    /// A burst of members that have all gone leaves its blocks alike again.
    void lengthenTail(std::uint32_t block) noexcept;

    void open(std::uint32_t block) noexcept;

    void close(std::uint32_t block) noexcept;

    void addBlock(std::uint32_t shape);

    void extendStamps() noexcept;

    void dropLastBlock() noexcept;

    IdState state_;
    BlockVersions versions_;
    Vector<ShapeBlocks> shapes_;
    Vector<std::uint32_t> roomierStamps_; // capacity for publishBlocks, which must not fail
    WorldTag tag_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "id_pool.ipp"
#endif
