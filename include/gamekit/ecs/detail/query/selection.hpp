#pragma once

#include "../../../core/detail/vector.hpp"
#include "../ids/blocks.hpp"
#include "conditions.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace gamekit::detail {

/// What is left of a walk: words of the bitsets, or positions among a custom store's ids.
struct Cursor {
    std::uint32_t next = 0;
    std::uint32_t end = 0;
};

/// A piece of a walk. It may share its first and last words with its neighbours, and then has only some indices.
struct WalkPart {
    [[nodiscard]] bool splitsWords() const noexcept { return lastIndex != kNoIndex; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool covers(std::uint32_t index) const noexcept {
        return firstIndex <= index && index <= lastIndex;
    }

    Cursor cursor;
    std::uint32_t firstIndex = 0;
    std::uint32_t lastIndex = kNoIndex;
};

/// A walk by blocks, and the words that it has come to.
struct BlockCursor {
    Cursor rest;
    std::uint32_t block = 0;
    Word occupied = 0; // a bit for each of the block's words that may have matches
    Word later = 0;    // the rest of their summary word
};

/// When a walk takes a block's first word by itself. Only the required stores' pages tell it whether they are split.
enum class Heads : bool { WhereSplit, Apart };

/// Indices that may match, ascending.
struct Candidates {
    static constexpr std::uint32_t kEnough = 256;

    std::uint32_t count = 0;
    std::uint32_t indices[kEnough + kWordSize + 4];
};

/// Finds the members that meet some conditions, in id order. Used under the guard.
class Selection {
public:
    /// The arguments are those of Conditions.
    template <std::size_t Count>
    GAMEKIT_DETAIL_INLINE Selection(const char* operation, const Storage& storage,
                                    const std::array<const StoreRecord*, Count>& stores, const QueryFilter& filter,
                                    KeySource* sources)
        : conditions_{operation, storage, stores, filter, sources} {
        if (conditions_.involveCustomStores()) [[unlikely]] {
            leadWithSmallestStore();
        } else {
            end_ = conditions_.blockCount() * kBlockWords;
        }
    }

    void moveSourcesTo(KeySource* copy) noexcept { conditions_.moveSourcesTo(copy); }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Conditions& conditions() const noexcept { return conditions_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE Cursor all() const noexcept { return {0, end_}; }

    /// Finds the next words that may have matches, within a block and within one piece of each page. Not for custom
    /// stores.
    GAMEKIT_DETAIL_INLINE bool nextWords(BlockCursor& at, Heads heads = Heads::WhereSplit) const noexcept {
        while (at.later == 0) {
            if (at.rest.next >= at.rest.end) {
                return false;
            }
            at.block = at.rest.next / kWordSize * kSummaryBlocks;
            at.later = takeSummary(at.rest);
        }
        const std::uint32_t part = lowestBit(at.later) / kBlockWords;
        at.block = (at.block / kSummaryBlocks * kSummaryBlocks) + part;
        at.occupied = (at.later >> (part * kBlockWords)) & kWholeBlock;
        if (const bool apart = heads == Heads::Apart || conditions_.isSplit(at.block); apart && (at.occupied & 1U) != 0)
            [[unlikely]] {
            at.occupied = 1;
        }
        at.later ^= at.occupied << (part * kBlockWords);
        return true;
    }

    /// Gathers the next candidates, about `enough` of them. Each must still be accepted when its turn comes.
    bool nextCandidates(Cursor& cursor, Candidates& out, std::uint32_t enough = Candidates::kEnough) const noexcept;

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool accepts(std::uint32_t candidate) const {
        return !conditions_.involveCustomStores() || conditions_.accept(candidate);
    }

    template <class Visitor>
    void eachIndex(Visitor visit) const {
        Candidates candidates;
        for (Cursor cursor = all(); nextCandidates(cursor, candidates);) {
            for (std::uint32_t position = 0; position < candidates.count; ++position) {
                if (accepts(candidates.indices[position])) {
                    visit(candidates.indices[position]);
                }
            }
        }
    }

    /// The lowest match, or a null id.
    [[nodiscard]] EntityId first() const;

    [[nodiscard]] std::size_t count() const;

    /// Cuts the walk into consecutive parts with about as many matches each, and returns how many. Whole words are
    /// quicker to visit, so it cuts within words only where whole ones would give too few parts to keep all cores busy.
    [[nodiscard]] std::size_t split(std::span<WalkPart> parts) const;

private:
    static constexpr std::uint32_t kSummaryBlocks = kWordSize / kBlockWords;
    static constexpr std::size_t kPartsForACore = 8;

    /// The words that may have matches, from the cursor to the end of its summary word, which the cursor then leaves.
    GAMEKIT_DETAIL_INLINE Word takeSummary(Cursor& cursor) const noexcept {
        const std::uint32_t base = cursor.next / kWordSize * kWordSize;
        const Word occupied = conditions_.summary(base / kWordSize) & (kFullWord << (cursor.next - base));
        cursor.next = base + kWordSize;
        return cursor.next > cursor.end ? occupied & (bitOf(cursor.end) - 1) : occupied;
    }

    [[nodiscard]] Word matchesIn(std::uint32_t word) const;

    // Writes several indices a round whether or not they exist, since a branch for each would be mispredicted.
    GAMEKIT_DETAIL_INLINE static std::uint32_t* decode(Word bits, std::uint32_t first, std::uint32_t* next) noexcept {
        const auto step = [&] {
            *next = first + lowestBit(bits | bitOf(kWordSize - 1));
            next += bits != 0 ? 1 : 0;
            bits &= bits - 1;
        };
        do { // NOLINT(bugprone-infinite-loop): step changes `bits`
            step();
            step();
        } while (bits != 0);
        return next;
    }

    /// The smallest required store gives the candidates: its ids if it is custom, and otherwise the dense stores' bits.
    void leadWithSmallestStore();

    Conditions conditions_;
    std::uint32_t end_ = 0;
    bool listed_ = false;
    Vector<EntityId> list_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "selection.ipp"
#endif
