#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/sort.hpp"
#include "../../core/detail/vector.hpp"
#include "blocks.hpp"
#include "members.hpp"
#include "store_record.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace gamekit::detail {

inline constexpr std::size_t MAX_EXCLUDED = 8;

struct QueryFilter {
    void exclude(const ComponentKeyBase& key) {
        if (excludedCount == MAX_EXCLUDED) {
            fail<CapacityExceeded>({"Query::without", &key},
                                   "a query can leave out at most 8 keys; test the others with optional");
        }
        excluded[excludedCount++] = &key;
    }

    std::array<const ComponentKeyBase*, MAX_EXCLUDED> excluded{};
    std::uint32_t excludedCount = 0;
    bool activeOnly = false;
};

/// What is left of a walk: words of the bitsets, or positions among a custom store's ids.
struct Cursor {
    std::uint32_t next = 0;
    std::uint32_t end = 0;
};

/// The matches in one block, as runs of consecutive slots and as words with gaps.
struct BlockMatches {
    struct Piece {
        std::uint32_t slot;
        std::uint32_t length; // of a run; 0 for a word
        Word bits;            // of a word, whose first slot is `slot`
    };

    std::uint32_t block;
    std::uint32_t count;
    Piece pieces[BLOCK_WORDS];
};

/// Indices that may match, ascending.
struct Candidates {
    static constexpr std::uint32_t ENOUGH = 256;

    std::uint32_t count = 0;
    std::uint32_t indices[ENOUGH + WORD_SIZE + 4];
};

/// Finds the members that are in all of `N` stores and pass a filter, in id order. Used under the guard.
template <std::size_t N>
class Selection {
public:
    Selection(const char* operation, const Members& members, const ComponentKeyBase* const* keys,
              const QueryFilter& filter)
        : members_{&members}, activeOnly_{filter.activeOnly} {
        for (std::size_t position = 0; position < N; ++position) {
            required_[position] = &members.stores.require(operation, *keys[position]);
            paged_ = paged_ && required_[position]->paged;
            custom_ = custom_ || required_[position]->custom;
        }
        for (; excludedCount_ < filter.excludedCount; ++excludedCount_) {
            excluded_[excludedCount_] = &members.stores.require(operation, *filter.excluded[excludedCount_]);
            custom_ = custom_ || excluded_[excludedCount_]->custom;
        }
        if (custom_) [[unlikely]] {
            leadWithCustomStores();
            return;
        }
        end_ = ~std::uint32_t{0};
        smallest_ = ~std::size_t{0};
        for (std::size_t position = 0; position < N; ++position) {
            use(position, required_[position]->column);
        }
    }

    [[nodiscard]] const StoreRecord& store(std::size_t position) const noexcept { return *required_[position]; }
    [[nodiscard]] Cursor all() const noexcept { return {0, end_}; }

    /// True if values can be reached page by page, so that nextBlock may be used.
    [[nodiscard]] bool isPaged() const noexcept { return paged_ && !custom_; }

    /// True if matches are so few and far between that gathering them beats walking the words in place.
    [[nodiscard]] bool isScattered() const noexcept {
        if (smallest_ * SCATTERED_WORD_FILL >= std::size_t{end_} * WORD_SIZE) {
            return false;
        }
        Cursor cursor = all();
        return skipEmptyWords(cursor) &&
               (match(cursor.next) & (match(cursor.next) >> 1) & (match(cursor.next) >> 2)) == 0;
    }

    /// Finds the next block that may have matches.
    bool nextBlock(Cursor& cursor, BlockMatches& matches) const noexcept {
        if (!skipEmptyWords(cursor)) {
            return false;
        }
        matches.block = cursor.next / BLOCK_WORDS;
        const std::uint32_t blockEnd = (matches.block + 1) * BLOCK_WORDS;
        const std::uint32_t end = blockEnd < cursor.end ? blockEnd : cursor.end;
        BlockMatches::Piece* piece = matches.pieces;
        for (std::uint32_t word = cursor.next; word < end; ++word) {
            const std::uint32_t first = word;
            Word bits = match(word);
            while (bits == FULL_WORD) {
                bits = ++word < end ? match(word) : 0;
            }
            std::uint32_t length = (word - first) * WORD_SIZE;
            if ((bits & (bits + 1)) == 0) { // its matches all come first, so they end the run
                length += lowestBit(~bits);
                bits = 0;
            }
            if (length != 0) {
                *piece++ = {first % BLOCK_WORDS * WORD_SIZE, length, 0};
            }
            if (bits != 0) {
                *piece++ = {word % BLOCK_WORDS * WORD_SIZE, 0, bits};
            }
        }
        matches.count = static_cast<std::uint32_t>(piece - matches.pieces);
        cursor.next = end;
        return true;
    }

    /// Gathers the next candidates. Each must still pass `accepts` when its turn comes.
    GAMEKIT_DETAIL_NOINLINE bool nextCandidates(Cursor& cursor, Candidates& out) const noexcept {
        std::uint32_t count = 0;
        if (listed_) {
            for (; cursor.next < cursor.end && count < Candidates::ENOUGH; ++cursor.next) {
                out.indices[count++] = list_[cursor.next].index();
            }
        }
        Cursor at = cursor;
        while (count < Candidates::ENOUGH && skipEmptyWords(at)) {
            const std::uint32_t top = at.next / WORD_SIZE;
            Word occupied = summary(top) & (FULL_WORD << (at.next % WORD_SIZE));
            if (at.end / WORD_SIZE == top) {
                occupied &= bitOf(at.end) - 1;
            }
            std::uint32_t word = 0;
            for (; occupied != 0 && count < Candidates::ENOUGH; occupied &= occupied - 1) {
                word = (top * WORD_SIZE) + lowestBit(occupied);
                count = decode(match(word), word * WORD_SIZE, out.indices, count);
            }
            at.next = word + 1;
        }
        cursor = at;
        out.count = count;
        return count != 0;
    }

    [[nodiscard]] bool needsCheck() const noexcept { return custom_; }

    /// Asks the custom stores, which the guard does not cover, and so are asked at the last moment.
    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE bool accepts(std::uint32_t index) const {
        const EntityId id = members_->ids().idAt(index);
        bool accepted = !activeOnly_ || !testBit(members_->table.inactive(), index);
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
        } else if (N == 1 && excludedCount_ == 0 && !activeOnly_) {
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
    static constexpr std::size_t SCATTERED_WORD_FILL = 5;

    void use(std::size_t position, const Column& column) noexcept {
        bits_[position] = column.bits().data();
        summaries_[position] = column.summary().data();
        end_ = column.bits().size() < end_ ? static_cast<std::uint32_t>(column.bits().size()) : end_;
        smallest_ = column.size() < smallest_ ? column.size() : smallest_;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word summary(std::uint32_t top) const noexcept {
        Word occupied = FULL_WORD;
        for (const Word* words : summaries_) {
            occupied &= words[top];
        }
        return occupied;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word match(std::uint32_t word) const noexcept {
        Word bits = FULL_WORD;
        for (const Word* words : bits_) {
            bits &= words[word];
        }
        for (std::uint32_t position = 0; position < excludedCount_; ++position) {
            bits &= ~wordAt(excluded_[position]->column.bits(), word);
        }
        return activeOnly_ ? bits & ~wordAt(members_->table.inactive(), word) : bits;
    }

    bool skipEmptyWords(Cursor& cursor) const noexcept {
        while (!listed_ && cursor.next < cursor.end) {
            if (const Word occupied = summary(cursor.next / WORD_SIZE) >> (cursor.next % WORD_SIZE); occupied != 0) {
                cursor.next += lowestBit(occupied);
                return cursor.next < cursor.end;
            }
            cursor.next = (cursor.next | (WORD_SIZE - 1)) + 1;
        }
        return false;
    }

    // Writes several indices a round whether or not they exist, since a branch for each would be mispredicted.
    GAMEKIT_DETAIL_INLINE static std::uint32_t decode(Word bits, std::uint32_t first, std::uint32_t* indices,
                                                      std::uint32_t count) noexcept {
        const auto step = [&] {
            indices[count] = first + lowestBit(bits | bitOf(WORD_SIZE - 1));
            count += bits != 0 ? 1U : 0U;
            bits &= bits - 1;
        };
        do {
            step();
            step();
            step();
        } while (bits != 0);
        return count;
    }

    /// The smallest store gives the candidates: its ids if it is custom, and otherwise the dense stores' bits.
    GAMEKIT_DETAIL_COLD void leadWithCustomStores() {
        const StoreRecord* lead = required_[0];
        for (const StoreRecord* record : required_) {
            lead = record->size() < lead->size() ? record : lead;
        }
        if (!lead->custom) {
            end_ = ~std::uint32_t{0};
            for (std::size_t position = 0; position < N; ++position) {
                use(position, (required_[position]->custom ? lead : required_[position])->column);
            }
            return;
        }
        for (const EntityId id : lead->store->snapshotIds()) {
            list_.push_back(id);
        }
        sortBy(list_);
        EntityId previous;
        list_.keepIf([&](EntityId id) { return members_->ids().isAlive(id) && std::exchange(previous, id) != id; });
        listed_ = true;
        end_ = static_cast<std::uint32_t>(list_.size());
    }

    const Members* members_;
    const StoreRecord* required_[N] = {};
    const Word* bits_[N] = {};
    const Word* summaries_[N] = {};
    const StoreRecord* excluded_[MAX_EXCLUDED];
    std::uint32_t excludedCount_ = 0;
    std::uint32_t end_ = 0;
    std::size_t smallest_ = 0;
    bool activeOnly_;
    bool paged_ = true;
    bool custom_ = false;
    bool listed_ = false;
    Vector<EntityId> list_;
};

} // namespace gamekit::detail
