#pragma once

// The ids: the count of blocks, and each block. A block has its shape's number, and the shape's labels if it is the
// first to have it; the count of its words before its tail; their slots, as twice the generation plus 1 if alive; and
// the tail's generation. Last come the first generations of the blocks that were given back.

#include "../../core/detail/fail.hpp"
#include "../../core/detail/vector.hpp"
#include "../../state/detail/snapshot/ids_section.hpp"
#include "key_table.hpp"
#include "member_sets.hpp"
#include "number_chunks.hpp"

#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <utility>

namespace gamekit::detail {

inline void writeShape(WireWriter& out, const char* operation, const KeyTable& keys, CapturedIds::Keys shape) {
    std::set<std::string_view> labels;
    for (const ComponentKeyBase* key : shape) {
        if (keys.findComponent(key->label()) != key) {
            fail<DuplicateRegistration>({operation, key}, "members were spawned with this key, but another key of the "
                                                          "Schema has its label, or none has; rename or list it");
        }
        labels.insert(key->label());
    }
    out.number(labels.size());
    for (const std::string_view label : labels) {
        out.text(label);
    }
}

/// Equal states may have different reaches, so this finds the true tail. It notes the live indices in `live`.
inline void writeSlots(WireWriter& out, const CapturedIds& ids, std::uint32_t block, IndexBits& live) {
    const std::uint32_t* const stamps = ids.stampsOf(block);
    const std::uint32_t tail = ids.stampAt((block * kBlockSize) + kBlockSize - 1);
    std::uint32_t end = ids.block(block).reach * kWordSize;
    while (end != 0 && stamps[end - 1] == tail && (tail & kTagMask) == 0) {
        --end;
    }
    const std::uint32_t words = (end + kWordSize - 1) / kWordSize;
    out.number(words);
    ChunkOf<std::uint32_t> numbers;
    for (std::size_t word = 0; word < words; ++word) {
        for (std::size_t slot = 0; slot < kWordSize; ++slot) {
            const std::uint32_t stamp = stamps[(word * kWordSize) + slot];
            numbers[slot] = ((stamp >> kTagBits) << 1) | ((stamp & kTagMask) != 0 ? 1U : 0U);
        }
        live[(std::size_t{block} * kBlockWords) + word] = lowestBitsOf(numbers);
        writeChunk(out, numbers, kWordSize);
    }
    if (words != kBlockWords) {
        out.number(tail >> kTagBits);
    }
}

/// Returns the live indices.
inline IndexBits writeIds(WireWriter& out, const char* operation, const KeyTable& keys, const CapturedIds& ids) {
    IndexBits live(ids.blockCount() * kBlockWords);
    Vector<std::uint32_t> shapeNumbers(ids.shapeCount()); // from 1, in the order of first use
    std::uint32_t shapeCount = 0;
    out.number(ids.blockCount());
    for (std::uint32_t block = 0; block < ids.blockCount(); ++block) {
        const std::uint32_t shape = ids.block(block).shape;
        const bool isNew = shapeNumbers[shape] == 0;
        shapeNumbers[shape] = isNew ? ++shapeCount : shapeNumbers[shape];
        out.number(shapeNumbers[shape] - 1);
        if (isNew) {
            writeShape(out, operation, keys, ids.keysOf(shape));
        }
        writeSlots(out, ids, block, live);
    }
    const Vector<std::uint32_t>& generations = ids.state().firstGenerations;
    std::size_t end = generations.size();
    while (end > ids.blockCount() && generations[end - 1] == 1) {
        --end;
    }
    out.number(end - ids.blockCount());
    for (std::size_t block = ids.blockCount(); block < end; ++block) {
        out.number(generations[block]);
    }
    return live;
}

class IdsReader {
public:
    /// The shapes go straight into `shapes`.
    IdsReader(WireReader& in, const KeyTable& keys, std::uint32_t tag, bool tagIsWires, CapturedIds& shapes) noexcept
        : in_{in}, keys_{keys}, shapes_{shapes} {
        state_.tag = tag;
        state_.tagIsWires = tagIsWires;
    }

    /// Gives the ids to `pool`, and returns the live indices.
    IndexBits read(std::size_t maxIndices, IdPool& pool) {
        const std::uint64_t blockCount = in_.number(in_.left());
        if (blockCount > maxIndices / kBlockSize) {
            in_.refuse(join({"it spans ", toText(blockCount * kBlockSize), " indices; see WireFormat::setMaxIndices"}));
        }
        state_.stamps.reserve(in_.ok() ? static_cast<std::size_t>(blockCount) * kBlockSize : 0);
        while (state_.blocks.size() < blockCount && in_.ok()) {
            readBlock();
        }
        for (std::uint64_t count = in_.number(in_.left()); count != 0 && in_.ok(); --count) {
            state_.firstGenerations.push_back(readGeneration());
        }
        if (in_.ok()) {
            pool.reserveFor(state_, state_.blocks.size(), shapes_.shapeCount() + 1);
            pool.adoptTotals(state_, state_.blocks.size());
            const std::uint32_t* stamps = state_.stamps.data();
            for (std::uint32_t block = 0; block < state_.blocks.size(); ++block) {
                pool.adoptBlock(block, state_.blocks[block], stamps);
                stamps += std::size_t{state_.blocks[block].reach} * kWordSize;
            }
        }
        return std::move(live_);
    }

private:
    static constexpr const char* kBadGeneration = "a generation is out of range";

    std::uint32_t readGeneration() {
        const std::uint64_t generation = in_.number(kRetiredGeneration);
        return static_cast<std::uint32_t>(generation != 0 ? generation : in_.refuse(kBadGeneration));
    }

    void readShape() {
        Vector<const ComponentKeyBase*> shape;
        for (std::uint64_t count = in_.number(); count != 0 && in_.ok(); --count) {
            const std::string_view label = in_.text();
            const ComponentKeyBase* const key = keys_.findComponent(label);
            if (key == nullptr) {
                in_.refuse(
                    join({"members were spawned with ", quotedSafely(label), ", which the Schema doesn't list"}));
            } else if (!shape.empty() && label <= shape.back()->label()) {
                in_.refuse("the keys of a shape are out of order");
            } else {
                shape.push_back(key);
            }
        }
        shapes_.addShape(shape.size(), [&](std::size_t position) { return shape[position]; });
    }

    void readBlock() {
        IdBlock& block = state_.blocks.push_back({});
        block.shape = static_cast<std::uint32_t>(in_.number(shapes_.shapeCount()));
        if (block.shape == shapes_.shapeCount()) {
            readShape();
        }
        block.reach = static_cast<std::uint32_t>(in_.number(kBlockWords));
        for (std::uint32_t word = 0; word < kBlockWords; ++word) {
            if (word == block.reach) {
                block.tailStamp = readGeneration() << kTagBits;
            }
            Word& alive = live_.push_back(0);
            const bool retired = block.tailStamp >> kTagBits == kRetiredGeneration;
            block.free[word] = word < block.reach ? readWord(alive) : retired ? 0 : kFullWord;
            block.freeWords |= (block.free[word] != 0 ? 1U : 0U) << word;
        }
        state_.firstGenerations.push_back(1); // it only matters once the block is given back, which raises it
    }

    /// Returns which slots are free.
    Word readWord(Word& alive) {
        constexpr std::uint32_t retiredSlot = kRetiredGeneration << 1;
        ChunkOf<std::uint32_t> numbers;
        readChunk(in_, numbers, kWordSize);
        state_.stamps.growTo(state_.stamps.size() + kWordSize);
        std::uint32_t* const stamps = state_.stamps.end() - kWordSize;
        const std::uint32_t tag = state_.tag;
        std::uint32_t unusual = 0;
        for (std::size_t slot = 0; slot < kWordSize; ++slot) {
            stamps[slot] = ((numbers[slot] >> 1) << kTagBits) | ((numbers[slot] & 1) != 0 ? tag : 0);
            unusual |= numbers[slot] < 2 || numbers[slot] >= retiredSlot ? 1U : 0U;
        }
        Word retired = 0;
        for (std::size_t slot = 0; unusual != 0 && slot < kWordSize; ++slot) {
            if (numbers[slot] < 2 || numbers[slot] >= retiredSlot) {
                retired |= numbers[slot] == retiredSlot ? bitOf(slot) : in_.refuse(kBadGeneration);
            }
        }
        alive = lowestBitsOf(numbers);
        state_.liveCount += countOf(alive);
        return ~(alive | retired);
    }

    WireReader& in_;
    const KeyTable& keys_;
    CapturedIds& shapes_;
    IdState state_;
    IndexBits live_;
};

} // namespace gamekit::detail
