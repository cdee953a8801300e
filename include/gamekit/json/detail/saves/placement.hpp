#pragma once

#include "../../../ecs/detail/ids/blocks.hpp"
#include "../../../ecs/detail/ids/id_pool.hpp"
#include "saved_key_sets.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gamekit::detail {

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

/// How many members go into each block, in the order of the file. Their ids then ascend, and so queries keep it.
using Placement = std::vector<std::uint32_t>;

/// Gives each set of keys blocks of its own, as `spawn` does. The order of the members comes first, though: where the
/// sets alternate, as they do when components were `put` later, they share blocks as they did before the save.
inline Placement placeByKeySet(const SavedKeySets& keySets) {
    // These two bound the memory that part-filled blocks can waste.
    constexpr std::size_t runWorthABlock = kBlockSize / 4;
    std::size_t blocksForShortRuns = 64;

    const std::vector<std::uint32_t>& keySetOfMember = keySets.ofMembers();
    std::vector<std::size_t> lastBlockOf(keySets.size()); // counted from 1
    const auto startsLongRun = [&](std::size_t member) {
        const std::uint32_t* const first = &keySetOfMember[member];
        return keySetOfMember.size() - member >= runWorthABlock &&
               std::all_of(first, first + runWorthABlock, [&](std::uint32_t keySet) { return keySet == *first; });
    };
    Placement blocks;
    for (std::size_t member = 0; member < keySetOfMember.size(); ++member) {
        const std::uint32_t keySet = keySetOfMember[member];
        bool opensBlock = blocks.empty() || blocks.back() == kBlockSize ||
                          (lastBlockOf[keySet] != blocks.size() && startsLongRun(member));
        if (!opensBlock && lastBlockOf[keySet] == 0 && blocksForShortRuns != 0) {
            opensBlock = true;
            --blocksForShortRuns;
        }
        if (opensBlock) {
            blocks.push_back(0);
        }
        lastBlockOf[keySet] = blocks.size();
        ++blocks.back();
    }
    return blocks;
}

/// What one block's pages cost, and what its members may claim, in pieces of 64 slots. A value may claim one piece, so
/// a block of up to 64 members, whose pages are one piece each, costs no more than its values claim. Types' sizes
/// don't count, because ids must be the same on every platform.
class BlockCost {
public:
    explicit BlockCost(const SavedKeySets& keySets) : keySets_{&keySets}, lastSeenIn_(keySets.holders().size()) {}

    void startBlock() noexcept {
        ++block_;
        members_ = values_ = keys_ = 0;
    }

    void add(std::size_t member) noexcept {
        for (const std::uint32_t key : (*keySets_)[keySets_->ofMembers()[member]]) {
            keys_ += std::exchange(lastSeenIn_[key], block_) != block_ ? 1U : 0U;
            ++values_;
        }
        ++members_;
    }

    [[nodiscard]] std::size_t cost() const noexcept { return keys_ * (members_ > kWordSize ? kBlockWords : 1); }
    [[nodiscard]] std::size_t claim() const noexcept { return values_; }

private:
    const SavedKeySets* keySets_;
    std::vector<std::size_t> lastSeenIn_; // by key
    std::size_t block_ = 0;
    std::size_t members_ = 0;
    std::size_t values_ = 0;
    std::size_t keys_ = 0;
};

/// Makes each block as long as its values can claim.
inline Placement placeFrugally(const SavedKeySets& keySets) {
    const std::size_t count = keySets.ofMembers().size();
    BlockCost block{keySets};
    Placement blocks;
    for (std::size_t first = 0; first < count; first += blocks.back()) {
        block.startBlock();
        blocks.push_back(0);
        for (std::uint32_t length = 1; length <= kBlockSize && first + length <= count; ++length) {
            block.add(first + length - 1);
            blocks.back() = block.cost() <= block.claim() ? length : blocks.back();
        }
    }
    return blocks;
}

/// By key set, unless that would take far more memory than the file's values can claim: in a save where many keys are
/// each on very few members of each block.
inline Placement placeMembers(const SavedKeySets& keySets) {
    constexpr std::size_t freePieces = 4096;
    Placement blocks = placeByKeySet(keySets);
    BlockCost block{keySets};
    std::size_t cost = 0;
    std::size_t claim = freePieces;
    std::size_t member = 0;
    for (std::uint32_t members : blocks) {
        for (block.startBlock(); members != 0; --members) {
            block.add(member++);
        }
        cost += block.cost();
        claim += block.claim();
    }
    return cost <= claim ? blocks : placeFrugally(keySets);
}

} // namespace gamekit::detail
