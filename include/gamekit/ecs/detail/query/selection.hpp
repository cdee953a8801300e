#pragma once

#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/vector.hpp"
#include "../ids/blocks.hpp"
#include "block_bits.hpp"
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
    GAMEKIT_DETAIL_NOINLINE bool nextCandidates(Cursor& cursor, Candidates& out,
                                                std::uint32_t enough = Candidates::kEnough) const noexcept {
        std::uint32_t* next = out.indices;
        Cursor at = cursor; // the compiler must take any other for one of the indices
        for (; listed_ && at.next < at.end && next < out.indices + enough; ++at.next) {
            *next++ = list_[at.next].index();
        }
        while (!listed_ && at.next < at.end && next < out.indices + enough) {
            const std::uint32_t base = at.next / kWordSize * kWordSize;
            for (Word occupied = takeSummary(at); occupied != 0; occupied &= occupied - 1) {
                const std::uint32_t word = base + lowestBit(occupied);
                next = decode(conditions_.word(word), word * kWordSize, next);
                if (next >= out.indices + enough) {
                    at.next = word + 1;
                    break;
                }
            }
        }
        cursor = at;
        out.count = static_cast<std::uint32_t>(next - out.indices);
        return out.count != 0;
    }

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
    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE EntityId first() const {
        Candidates candidates;
        for (Cursor cursor = all(); nextCandidates(cursor, candidates, 1);) {
            for (std::uint32_t position = 0; position < candidates.count; ++position) {
                if (accepts(candidates.indices[position])) {
                    return conditions_.storage().ids().idAt(candidates.indices[position]);
                }
            }
        }
        return {};
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE std::size_t count() const {
        std::size_t total = 0;
        if (conditions_.areOneStore()) {
            total = conditions_.smallestStore()->size();
        } else if (conditions_.involveCustomStores()) {
            eachIndex([&](std::uint32_t) { ++total; });
        } else {
            BlockBits matches;
            for (BlockCursor at{all()}; nextWords(at);) {
                const MatchWords words = conditions_.view(at.block, at.occupied, matches);
                for (; at.occupied != 0; at.occupied &= at.occupied - 1) {
                    total += BlockBits::countOf(words[lowestBit(at.occupied)]);
                }
            }
        }
        return total;
    }

    /// Cuts the walk into consecutive parts with about as many matches each, and returns how many. Whole words are
    /// quicker to visit, so it cuts within words only where a part has fewer matches than a word can.
    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE std::size_t split(std::span<WalkPart> parts) const {
        const auto eachUnit = [&](auto visit) {
            for (std::uint32_t position = 0; listed_ && position < end_; ++position) {
                if (accepts(list_[position].index())) {
                    visit(position, Word{1});
                }
            }
            for (Cursor at = all(); !listed_ && at.next < at.end;) {
                const std::uint32_t number = at.next / kWordSize;
                eachBitOf(takeSummary(at), number, [&](std::uint32_t word) {
                    if (const Word bits = matchesIn(word); bits != 0) {
                        visit(word, bits);
                    }
                });
            }
        };
        std::size_t total = 0;
        eachUnit([&](std::uint32_t, Word bits) { total += BlockBits::countOf(bits); });
        const std::size_t share = (total + parts.size() - 1) / parts.size();
        std::size_t count = 0;
        std::size_t taken = share;
        const auto take = [&](std::uint32_t unit, std::size_t matches, std::uint32_t first, std::uint32_t last) {
            if (taken >= share && count < parts.size()) { // a custom store may answer differently this time
                parts[count++] = {.cursor = {unit, unit}, .firstIndex = first};
                taken = 0;
            }
            parts[count - 1].cursor.end = unit + 1;
            parts[count - 1].lastIndex = last;
            taken += matches;
        };
        eachUnit([&](std::uint32_t unit, Word bits) {
            if (listed_ || share >= kWordSize) {
                take(unit, BlockBits::countOf(bits), 0, kNoIndex);
            } else {
                eachBitOf(bits, unit, [&](std::uint32_t index) { take(unit, 1, index, index); });
            }
        });
        return count;
    }

private:
    static constexpr std::uint32_t kSummaryBlocks = kWordSize / kBlockWords;

    /// The words that may have matches, from the cursor to the end of its summary word, which the cursor then leaves.
    GAMEKIT_DETAIL_INLINE Word takeSummary(Cursor& cursor) const noexcept {
        const std::uint32_t base = cursor.next / kWordSize * kWordSize;
        const Word occupied = conditions_.summary(base / kWordSize) & (kFullWord << (cursor.next - base));
        cursor.next = base + kWordSize;
        return cursor.next > cursor.end ? occupied & (bitOf(cursor.end) - 1) : occupied;
    }

    [[nodiscard]] Word matchesIn(std::uint32_t word) const {
        Word bits = conditions_.word(word);
        if (conditions_.involveCustomStores()) {
            eachBitOf(bits, word, [&](std::uint32_t index) { bits ^= conditions_.accept(index) ? 0 : bitOf(index); });
        }
        return bits;
    }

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
    GAMEKIT_DETAIL_NOINLINE void leadWithSmallestStore() {
        const StoreRecord* const lead = conditions_.smallestStore();
        if (lead == nullptr || !lead->isCustom()) {
            if (lead != nullptr) {
                conditions_.findCandidatesIn(lead->column());
            }
            end_ = conditions_.blockCount() * kBlockWords;
            return;
        }
        for (const EntityId id : lead->store().snapshotIds()) {
            list_.push_back(id);
        }
        sortBy(list_);
        EntityId previous;
        const IdPool& ids = conditions_.storage().ids();
        list_.keepIf([&](EntityId id) { return ids.isAlive(id) && std::exchange(previous, id) != id; });
        listed_ = true;
        end_ = static_cast<std::uint32_t>(list_.size());
    }

    Conditions conditions_;
    std::uint32_t end_ = 0;
    bool listed_ = false;
    Vector<EntityId> list_;
};

} // namespace gamekit::detail
