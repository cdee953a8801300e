#pragma once

#include "../../ecs/detail/storage/blocks.hpp"
#include "../../ecs/detail/storage/id_pool.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gamekit::detail {

/// Ids for a save's members. They ascend, so queries visit the members in the order of the file. Each block has a
/// shape number of its own.
struct Placement {
    std::vector<std::uint32_t> keySets; ///< By shape number: the set of keys that the block is kept for.
    std::vector<EntityId> ids;
};

/// An empty state for the same World, in which no id that `used` has issued or reserved can come again.
inline IdState successorOf(const IdState& used) {
    IdState next;
    next.tag = used.tag;
    next.firstGenerations = used.firstGenerations;
    for (std::size_t index = 0; index < used.stamps.size(); ++index) {
        const bool isFree = (used.blocks[index / kBlockSize].free[index % kBlockSize / kWordSize] & bitOf(index)) != 0;
        const std::uint32_t unissued = (used.stamps[index] >> kTagBits) + (isFree ? 0U : 1U);
        std::uint32_t& first = next.firstGenerations[index / kBlockSize];
        first = (std::max)(first, (std::min)(unissued, kRetiredGeneration));
    }
    return next;
}

/// Gives each set of keys blocks of its own, as `spawn` does. The order of the members comes first, though: where the
/// sets alternate, as they do when components were `put` later, they share blocks as they did before the save.
inline void placeMembers(Placement& out, IdPool& pool, const IdState& used,
                         const std::vector<std::uint32_t>& keySetOfMember, std::size_t keySetCount) {
    // These two bound the memory that part-filled blocks can waste.
    constexpr std::size_t runWorthABlock = kBlockSize / 4;
    std::size_t blocksForShortRuns = 64;

    const IdState empty = successorOf(used);
    pool.reserveFor(empty, 1);
    pool.adopt(empty, {});
    std::vector<std::size_t> lastBlockOf(keySetCount); // counted from 1
    const auto startsLongRun = [&](std::size_t member) {
        const std::uint32_t* const first = &keySetOfMember[member];
        return keySetOfMember.size() - member >= runWorthABlock &&
               std::all_of(first, first + runWorthABlock, [&](std::uint32_t keySet) { return keySet == *first; });
    };
    std::size_t filled = kBlockSize;
    for (std::size_t member = 0; member < keySetOfMember.size(); ++member) {
        const std::uint32_t keySet = keySetOfMember[member];
        bool opensBlock = filled == kBlockSize || (lastBlockOf[keySet] != out.keySets.size() && startsLongRun(member));
        if (!opensBlock && lastBlockOf[keySet] == 0 && blocksForShortRuns != 0) {
            opensBlock = true;
            --blocksForShortRuns;
        }
        if (opensBlock) {
            out.keySets.push_back(keySet);
            filled = 0;
        }
        lastBlockOf[keySet] = out.keySets.size();
        out.ids.push_back(pool.reserve(static_cast<std::uint32_t>(out.keySets.size() - 1)));
        pool.commit(out.ids.back());
        ++filled;
    }
}

} // namespace gamekit::detail
