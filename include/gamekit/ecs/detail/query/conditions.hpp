#pragma once

#include "../ids/blocks.hpp"
#include "../storage.hpp"
#include "block_bits.hpp"
#include "query_filter.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Where a query finds out who has one of its keys.
struct KeySource {
    const StoreRecord* record;
    const Column* bits; // the record's column, except where a Selection finds a custom store's holders by another's
};

/// A query's keys and filter, looked up in a World. It answers for one member, for a word of 64, or for a block.
/// The last two can't see into custom stores, and so give only candidates if there are any.
class Conditions {
public:
    /// `sources` has room for the keys and for those of the filter's `with`, and must outlive this.
    template <std::size_t Count>
    GAMEKIT_DETAIL_INLINE Conditions(const char* operation, const Storage& storage,
                                     const std::array<const StoreRecord*, Count>& stores, const QueryFilter& filter,
                                     KeySource* sources)
        : storage_{&storage}, required_{sources}, requiredEnd_{sources + Count} {
        bool paged = true;
        for (const StoreRecord* record : stores) {
            *sources++ = {record, &record->column()};
            paged &= record->isPaged();
        }
        if constexpr (Count >= 1 && Count <= 3) {
            if (paged && filter.isEmpty()) [[likely]] {
                useTablesOf(stores[0]->column(), stores[Count / 2]->column(), stores[Count - 1]->column());
                return;
            }
        }
        paged_ = paged;
        addFilter(operation, filter);
    }

    /// Follows the sources to a copy of them.
    void moveSourcesTo(KeySource* copy) noexcept;

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Storage& storage() const noexcept { return *storage_; }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool involveCustomStores() const noexcept { return custom_; }

    /// True if the bits are exact, and the visited values can be reached page by page.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool arePaged() const noexcept { return paged_ && !custom_; }

    /// True if the matches are just the members of one store.
    [[nodiscard]] bool areOneStore() const noexcept { return requiredEnd_ == required_ + 1 && !filtered_ && !custom_; }

    /// The required store with the fewest values, or null.
    [[nodiscard]] const StoreRecord* smallestStore() const;

    /// Has a store that is not custom stand in for the required ones that are.
    void findCandidatesIn(const Column& column) noexcept;

    /// For a live member. The guard does not cover custom stores, so a walk asks this at the last moment.
    [[nodiscard]] bool accept(std::uint32_t index) const;

    /// No later block has a match. The functions below take only earlier ones.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::uint32_t blockCount() const noexcept {
        return few_ ? blockCount_ : anyBlockCount();
    }

    /// A bit for each of 64 words that may have matches.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word summary(std::uint32_t number) const noexcept {
        return few_ && !filtered_ ? summaries_[0][number] & summaries_[1][number] & summaries_[2][number]
                                  : anySummary(number);
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word word(std::uint32_t number) const noexcept {
        const Word held = few_ ? wordsOf(number / kBlockWords)[number % kBlockWords] : heldByAll(number);
        return filtered_ ? held & filterWord(number) : held;
    }

    /// The matches in the `occupied` words of a block. They are put in `room` if they must be worked out.
    GAMEKIT_DETAIL_INLINE MatchWords view(std::uint32_t block, Word occupied, BlockBits& room) const noexcept {
        if (few_ && !filtered_) [[likely]] {
            return wordsOf(block);
        }
        workOut(block, occupied, room);
        return room.view();
    }

    /// True if some required store keeps the block's first word of values apart from the others.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isSplit(std::uint32_t block) const noexcept {
        if (few_) {
            return pages_[0][block].isSplit() || pages_[1][block].isSplit() || pages_[2][block].isSplit();
        }
        bool split = false;
        for (const KeySource* source = required_; source != requiredEnd_; ++source) {
            split = split || source->bits->page(block).isSplit();
        }
        return split;
    }

private:
    GAMEKIT_DETAIL_INLINE void useTablesOf(const Column& first, const Column& second, const Column& third) noexcept {
        few_ = true;
        pages_[0] = first.pages();
        pages_[1] = second.pages();
        pages_[2] = third.pages();
        summaries_[0] = first.summary().data();
        summaries_[1] = second.summary().data();
        summaries_[2] = third.summary().data();
        const std::size_t count = first.blockCount() < second.blockCount() ? first.blockCount() : second.blockCount();
        blockCount_ = static_cast<std::uint32_t>(count < third.blockCount() ? count : third.blockCount());
    }

    [[nodiscard]] std::uint32_t anyBlockCount() const noexcept;

    void workOut(std::uint32_t block, Word occupied, BlockBits& matches) const noexcept;

    [[nodiscard]] GAMEKIT_DETAIL_INLINE MatchWords wordsOf(std::uint32_t block) const noexcept {
        return {pages_[0][block].words, pages_[1][block].words, pages_[2][block].words};
    }

    [[nodiscard]] Word anySummary(std::uint32_t number) const noexcept;

    [[nodiscard]] Word heldByAll(std::uint32_t number) const noexcept;

    void noteIfCustom(const char* operation, const StoreRecord& record);

    KeySource sourceOf(const char* operation, const KeyBase& key);

    void addFilter(const char* operation, const QueryFilter& filter);

    /// The bits that at least one source of each choice has.
    template <class BitsOf>
    [[nodiscard]] GAMEKIT_DETAIL_INLINE Word chosen(BitsOf bitsOf) const {
        Word all = kFullWord;
        Word any = 0;
        for (std::uint32_t position = 0; position < choiceCount_; ++position) {
            any |= bitsOf(choices_[position]);
            if (((choiceEnds_ >> position) & 1U) != 0) {
                all &= any;
                any = 0;
            }
        }
        return all;
    }

    [[nodiscard]] Word filterSummary(std::uint32_t number) const noexcept;

    [[nodiscard]] Word filterWord(std::uint32_t number) const noexcept;

    [[nodiscard]] Word wantedIn(std::uint32_t number) const noexcept;

    [[nodiscard]] Word membersIn(std::uint32_t word) const noexcept;

    const Storage* storage_;
    KeySource* required_;
    KeySource* requiredEnd_;
    std::uint32_t excludedCount_ = 0;
    std::uint32_t choiceCount_ = 0;
    std::uint32_t choiceEnds_ = 0; // a bit for each of choices_ that is the last of its anyOf
    bool paged_ = true;
    bool custom_ = false;
    bool activeOnly_ = false;
    bool anyMember_ = false; // no store's bits lead, so the live ids do
    bool filtered_ = false;  // the required stores' bits are not the whole answer
    bool few_ = false;       // one to three stores are required, whose tables follow, some of them twice
    std::uint32_t blockCount_ = 0;
    const Page* pages_[3];
    const Word* summaries_[3];
    KeySource excluded_[QueryFilter::kMaxKeys];
    KeySource choices_[QueryFilter::kMaxKeys];
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "conditions.ipp"
#endif
