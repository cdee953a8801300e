#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/vector.hpp"
#include "../storage/blocks.hpp"
#include "../storage/storage.hpp"
#include "../storage/store_record.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace gamekit::detail {

inline constexpr std::size_t kMaxExcluded = 8;

struct QueryFilter {
    void exclude(const ComponentKeyBase& key) {
        if (excludedCount == kMaxExcluded) {
            fail<CapacityExceeded>({"Query::without", &key},
                                   "a query can leave out at most 8 keys; test the others with optional");
        }
        excluded[excludedCount++] = &key;
    }

    std::array<const ComponentKeyBase*, kMaxExcluded> excluded{};
    std::uint32_t excludedCount = 0;
    bool activeOnly = false;
};

/// What is left of a walk: words of the bitsets, or positions among a custom store's ids.
struct Cursor {
    std::uint32_t next = 0;
    std::uint32_t end = 0;
};

/// What is left of one block's walk.
struct BlockCursor {
    std::uint32_t block;
    Word words;      // a bit for each of its words that may have matches
    Word laterWords; // the rest of its summary word, which is the next blocks'
};

/// Matches within a block: the slots from `slot` to `end`, or else the `bits` of the word that starts at `slot`.
struct Piece {
    std::size_t slot;
    std::size_t end;
    Word bits;
};

/// Indices that may match, ascending.
struct Candidates {
    static constexpr std::uint32_t kEnough = 256;

    std::uint32_t count = 0;
    std::uint32_t indices[kEnough + kWordSize + 4];
};

/// Finds the members that are in all of `N` stores and pass a filter, in id order. Used under the guard.
template <std::size_t N>
class Selection {
public:
    Selection(const char* operation, const Storage& storage, const ComponentKeyBase* const* keys,
              const QueryFilter& filter)
        : storage_{&storage}, activeOnly_{filter.activeOnly},
          filtered_{filter.activeOnly || filter.excludedCount != 0} {
        for (std::size_t position = 0; position < N; ++position) {
            required_[position] = &storage.stores.require(operation, *keys[position]);
            paged_ &= required_[position]->isPaged();
            custom_ |= required_[position]->isCustom();
        }
        for (; excludedCount_ < filter.excludedCount; ++excludedCount_) {
            excluded_[excludedCount_] = &storage.stores.require(operation, *filter.excluded[excludedCount_]);
            custom_ = custom_ || excluded_[excludedCount_]->isCustom();
        }
        if (custom_) [[unlikely]] {
            leadWithCustomStores();
            return;
        }
        end_ = ~std::uint32_t{0};
        smallest_ = ~std::size_t{0};
        for (std::size_t position = 0; position < N; ++position) {
            use(position, required_[position]->column());
        }
    }

    [[nodiscard]] const StoreRecord& store(std::size_t position) const noexcept { return *required_[position]; }
    [[nodiscard]] Cursor all() const noexcept { return {0, end_}; }

    /// True if values can be reached page by page, so that nextBlock may be used.
    [[nodiscard]] bool isPaged() const noexcept { return paged_ && !custom_; }

    /// Finds the next block that may have matches. A split page gives its two pieces in turn.
    GAMEKIT_DETAIL_INLINE bool nextBlock(Cursor& cursor, BlockCursor& at) const noexcept {
        while (at.laterWords == 0) {
            if (cursor.next >= cursor.end) {
                return false;
            }
            at.block = cursor.next / kWordSize * (kWordSize / kBlockWords);
            at.laterWords = takeSummary(cursor);
        }
        const std::uint32_t part = lowestBit(at.laterWords) / kBlockWords;
        at.block = (at.block & ~((kWordSize / kBlockWords) - 1)) + part;
        at.words = (at.laterWords >> (part * kBlockWords)) & kWholeBlock;
        if ((at.words & 1U) != 0 && at.words != 1 && isSplit(at.block)) [[unlikely]] {
            at.words = 1;
        }
        at.laterWords ^= at.words << (part * kBlockWords);
        return true;
    }

    /// Takes the next piece of a block that has words left.
    GAMEKIT_DETAIL_INLINE Piece nextPiece(BlockCursor& at) const noexcept {
        const std::size_t base = std::size_t{at.block} * kBlockWords;
        const std::size_t word = lowestBit(at.words);
        const Word bits = match(base + word);
        if (static_cast<std::uint8_t>(bits) != 0xFF || !isPrefix(bits)) [[likely]] { // a shorter run gains nothing
            at.words &= at.words - 1;
            return {word * kWordSize, 0, bits};
        }
        const std::size_t end = runEnd(base, word, at.words);
        at.words &= kFullWord << ((end + kWordSize - 1) / kWordSize);
        return {word * kWordSize, end, 0};
    }

    /// The matches of one word of a block that nextBlock gave.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word matchesIn(std::size_t word) const noexcept { return match(word); }

    /// Gathers the next candidates. Each must still pass `accepts` when its turn comes.
    GAMEKIT_DETAIL_NOINLINE bool nextCandidates(Cursor& cursor, Candidates& out) const noexcept {
        std::uint32_t count = 0;
        if (listed_) {
            for (; cursor.next < cursor.end && count < Candidates::kEnough; ++cursor.next) {
                out.indices[count++] = list_[cursor.next].index();
            }
        }
        if (!listed_) {
            count = gather(cursor, out.indices);
        }
        out.count = count;
        return count != 0;
    }

    [[nodiscard]] bool needsCheck() const noexcept { return custom_; }

    /// Asks the custom stores, which the guard does not cover, and so are asked at the last moment.
    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE bool accepts(std::uint32_t index) const {
        const EntityId id = storage_->ids().idAt(index);
        bool accepted = !activeOnly_ || storage_->activity.isActive(index);
        for (const StoreRecord* record : required_) {
            accepted = accepted && record->has(id);
        }
        for (std::uint32_t position = 0; position < excludedCount_; ++position) {
            accepted = accepted && !excluded_[position]->has(id);
        }
        return accepted;
    }

    template <class Visitor>
    void eachIndex(Visitor visit) const {
        Candidates candidates;
        for (Cursor cursor = all(); nextCandidates(cursor, candidates);) {
            for (std::uint32_t position = 0; position < candidates.count; ++position) {
                if (!custom_ || accepts(candidates.indices[position])) {
                    visit(candidates.indices[position]);
                }
            }
        }
    }

    [[nodiscard]] std::size_t count() const {
        std::size_t total = 0;
        if (custom_) {
            eachIndex([&](std::uint32_t) { ++total; });
        } else if (N == 1 && !filtered_) {
            total = smallest_;
        } else {
            for (Cursor cursor = all(); skipEmptyWords(cursor); ++cursor.next) {
                total += static_cast<std::size_t>(std::popcount(match(cursor.next)));
            }
        }
        return total;
    }

    /// Cuts the walk into consecutive parts of about equal work, and returns how many.
    template <std::size_t MaxParts>
    std::size_t split(std::array<Cursor, MaxParts>& parts) const noexcept {
        const auto eachUnit = [&](auto visit) {
            for (Cursor cursor = all(); listed_ ? cursor.next < cursor.end : skipEmptyWords(cursor); ++cursor.next) {
                if (listed_ || match(cursor.next) != 0) {
                    visit(cursor.next);
                }
            }
        };
        std::size_t units = 0;
        eachUnit([&](std::uint32_t) { ++units; });
        const std::size_t unitsPerPart = (units + MaxParts - 1) / MaxParts;
        std::size_t count = 0;
        std::size_t room = 0;
        eachUnit([&](std::uint32_t unit) {
            if (room == 0) {
                parts[count++].next = unit;
                room = unitsPerPart;
            }
            parts[count - 1].end = unit + 1;
            --room;
        });
        return count;
    }

private:
    /// True if a word's matches all come first.
    GAMEKIT_DETAIL_INLINE static bool isPrefix(Word bits) noexcept { return (bits & (bits + 1)) == 0; }

    /// The slot that ends the run which starts with a word of the block at `base`.
    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE std::size_t runEnd(std::size_t base, std::size_t word,
                                                             Word words) const noexcept {
        if (words == kWholeBlock && !filtered_ && isFull(base)) {
            return kBlockSize;
        }
        Word bits = match(base + word);
        while (bits == kFullWord) {
            bits = ((words >> ++word) & 1U) != 0 ? match(base + word) : 0;
        }
        return (word * kWordSize) + (isPrefix(bits) ? lowestBit(~bits) : 0);
    }

    void use(std::size_t position, const Column& column) noexcept {
        pages_[position] = column.blockCount() != 0 ? &column.page(0) : nullptr;
        summaries_[position] = column.summary().data();
        const auto words = static_cast<std::uint32_t>(column.blockCount() * kBlockWords);
        end_ = words < end_ ? words : end_;
        smallest_ = column.size() < smallest_ ? column.size() : smallest_;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word summary(std::uint32_t top) const noexcept {
        Word occupied = kFullWord;
        for (const Word* words : summaries_) {
            occupied &= words[top];
        }
        return occupied;
    }

    /// The words that may have matches, from the cursor to the end of its summary word, which the cursor then leaves.
    GAMEKIT_DETAIL_INLINE Word takeSummary(Cursor& cursor) const noexcept {
        const std::uint32_t base = cursor.next / kWordSize * kWordSize;
        const Word occupied = summary(base / kWordSize) & (kFullWord << (cursor.next - base));
        cursor.next = base + kWordSize;
        return cursor.next > cursor.end ? occupied & (bitOf(cursor.end) - 1) : occupied;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word present(std::size_t word) const noexcept {
        Word bits = kFullWord;
        for (const Page* pages : pages_) {
            bits &= pages[word / kBlockWords].words[word % kBlockWords];
        }
        return bits;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isSplit(std::size_t block) const noexcept {
        bool split = false;
        for (const Page* pages : pages_) {
            split = split || pages[block].isSplit();
        }
        return split;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word match(std::size_t word) const noexcept {
        return filtered_ ? present(word) & ~rejected(word) : present(word);
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE Word rejected(std::size_t word) const noexcept {
        Word bits = activeOnly_ ? storage_->activity.word(word).inactive : 0;
        for (std::uint32_t position = 0; position < excludedCount_; ++position) {
            bits |= excluded_[position]->column().word(word);
        }
        return bits;
    }

    [[nodiscard]] bool isFull(std::size_t base) const noexcept {
        Word bits = kFullWord;
        for (std::size_t word = 0; word < kBlockWords; ++word) {
            bits &= present(base + word);
        }
        return bits == kFullWord;
    }

    bool skipEmptyWords(Cursor& cursor) const noexcept {
        while (cursor.next < cursor.end) {
            if (const Word occupied = summary(cursor.next / kWordSize) >> (cursor.next % kWordSize); occupied != 0) {
                cursor.next += lowestBit(occupied);
                return cursor.next < cursor.end;
            }
            cursor.next = (cursor.next | (kWordSize - 1)) + 1;
        }
        return false;
    }

    std::uint32_t gather(Cursor& cursor, std::uint32_t* indices) const noexcept {
        std::uint32_t* next = indices;
        for (Cursor at = cursor; at.next < at.end; cursor = at) {
            const std::uint32_t base = at.next / kWordSize * kWordSize;
            for (Word occupied = takeSummary(at); occupied != 0; occupied &= occupied - 1) {
                const std::uint32_t word = base + lowestBit(occupied);
                next = decode(match(word), word * kWordSize, next);
                if (next >= indices + Candidates::kEnough) {
                    cursor.next = word + 1;
                    return static_cast<std::uint32_t>(next - indices);
                }
            }
        }
        return static_cast<std::uint32_t>(next - indices);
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

    /// The smallest store gives the candidates: its ids if it is custom, and otherwise the dense stores' bits.
    GAMEKIT_DETAIL_NOINLINE void leadWithCustomStores() {
        const StoreRecord* lead = required_[0];
        for (const StoreRecord* record : required_) {
            lead = record->size() < lead->size() ? record : lead;
        }
        if (!lead->isCustom()) {
            end_ = ~std::uint32_t{0};
            for (std::size_t position = 0; position < N; ++position) {
                use(position, (required_[position]->isCustom() ? lead : required_[position])->column());
            }
            return;
        }
        for (const EntityId id : lead->store().snapshotIds()) {
            list_.push_back(id);
        }
        sortBy(list_);
        EntityId previous;
        list_.keepIf([&](EntityId id) { return storage_->ids().isAlive(id) && std::exchange(previous, id) != id; });
        listed_ = true;
        end_ = static_cast<std::uint32_t>(list_.size());
    }

    const Storage* storage_;
    const StoreRecord* required_[N] = {};
    const Page* pages_[N] = {};
    const Word* summaries_[N] = {};
    const StoreRecord* excluded_[kMaxExcluded];
    std::uint32_t excludedCount_ = 0;
    std::uint32_t end_ = 0;
    std::size_t smallest_ = 0;
    bool activeOnly_;
    bool filtered_;
    bool paged_ = true;
    bool custom_ = false;
    bool listed_ = false;
    Vector<EntityId> list_;
};

} // namespace gamekit::detail
