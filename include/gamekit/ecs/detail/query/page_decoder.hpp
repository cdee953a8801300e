#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../stores/decoded_pages.hpp"
#include "block_bits.hpp"
#include "conditions.hpp"

#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// Matches within one piece of a page, in just one of three forms.
struct PageMatches {
    const Slot* runs = nullptr; // the first slot and the end of each
    const Slot* runsEnd = nullptr;

    const Slot* list = nullptr;
    std::size_t listCount = 0;

    Word occupied = 0; // which of `words` to look at
    MatchWords words{};
};

/// Gives each page's matches in the form that is quickest to visit. Long runs are loops that the compiler vectorises.
/// Other matches go by a list of slots, or bit by bit where a list wouldn't pay.
class PageDecoder : Pinned {
public:
    GAMEKIT_DETAIL_INLINE explicit PageDecoder(const Conditions& conditions) noexcept : conditions_{&conditions} {}

    GAMEKIT_DETAIL_INLINE ~PageDecoder() {
        if (borrowed_ != nullptr) {
            borrowed_->giveBack();
        }
    }

    /// The matches in the `occupied` words of a block. The result holds until the next call.
    GAMEKIT_DETAIL_INLINE PageMatches matchesIn(std::uint32_t block, Word occupied) noexcept {
        const MatchWords words = conditions_->view(block, occupied, bits_);
        const std::uint32_t first = lowestBit(occupied);
        const Word bits = words[first];
        if (bits == kFullWord && occupied == kWholeBlock && isFull(words.first, words.second, words.third)) {
            return {.runs = kWholeRun, .runsEnd = kWholeRun + 2};
        }
        if (withoutLowest(occupied) == 0) {
            const bool isRun = isPrefix(bits) && bits >= bitOf(kShortestMeanRun);
            return isRun ? oneRun(first * kWordSize, (first * kWordSize) + highestBit(bits) + 1)
                         : byBits(words, occupied);
        }
        // Empty words among others, and a nearly empty one: too few matches to repay a closer look.
        if (!isPrefix(occupied >> first) && withoutLowest(withoutLowest(withoutLowest(bits))) == 0) {
            return byBits(words, occupied);
        }
        const PageMatches chosen = chooseForm(block, occupied, words.first, words.second, words.third);
        return {chosen.runs, chosen.runsEnd, chosen.list, chosen.listCount, chosen.occupied, words};
    }

private:
    // A run costs about as much as this many slots of a list, when the branch at its end is mispredicted.
    static constexpr std::uint32_t kShortestMeanRun = 12;
    static constexpr std::uint32_t kMaxRuns = kBlockSize / kShortestMeanRun;

    // Decoding a sparse block pays only if it then stays as it is, so one that has changed is left alone for a while.
    static constexpr std::uint32_t kSparseSample = 24; // bits in two words laid over each other
    static constexpr Slot kRestPasses = 60;

    static constexpr Slot kWholeRun[2] = {0, kBlockSize};

    // A decoded page starts with these. A list leaves room for them, since a block that is nearly full has few runs.
    enum Header : std::uint8_t { RunSlots, ListSlots, PassesToRest, HeaderSlots };

    GAMEKIT_DETAIL_INLINE static Word withoutLowest(Word bits) noexcept { return bits & (bits - 1); }

    /// True if the set bits all come first.
    GAMEKIT_DETAIL_INLINE static bool isPrefix(Word bits) noexcept { return (bits & (bits + 1)) == 0; }

    GAMEKIT_DETAIL_INLINE static PageMatches byBits(MatchWords words, Word occupied) noexcept {
        return {.occupied = occupied, .words = words};
    }

    GAMEKIT_DETAIL_INLINE PageMatches oneRun(std::uint32_t first, std::uint32_t end) noexcept {
        runs_[0] = static_cast<Slot>(first);
        runs_[1] = static_cast<Slot>(end);
        return {.runs = runs_, .runsEnd = runs_ + 2};
    }

    // These two take the pointers apart, so that they come in registers.

    static bool isFull(const Word* first, const Word* second, const Word* third) noexcept;

    PageMatches chooseForm(std::uint32_t block, Word occupied, const Word* first, const Word* second,
                           const Word* third) noexcept;

    /// True for full words, and then one that starts full: the end of a shape that has lost nobody.
    GAMEKIT_DETAIL_INLINE static bool isOneRun(Word occupied, const MatchWords& words) noexcept {
        const std::uint32_t last = highestBit(occupied);
        if (!isPrefix(occupied >> lowestBit(occupied)) || words[last] == 0 || !isPrefix(words[last])) {
            return false;
        }
        Word all = kFullWord;
        for (std::size_t word = lowestBit(occupied); word < last; ++word) {
            all &= words[word];
        }
        return all == kFullWord;
    }

    GAMEKIT_DETAIL_INLINE static bool isSparse(Word sample) noexcept { return countOf(sample) < kSparseSample; }

    /// The words that are not `occupied` must be zeros.
    PageMatches ofDense(std::uint32_t block, Word occupied, const MatchWords& words) noexcept;

    GAMEKIT_DETAIL_INLINE PageMatches ofSparse(std::uint32_t block, const MatchWords& words) noexcept {
        const Page* const page = borrow(block);
        if (page == nullptr) {
            return byBits(words, kWholeBlock);
        }
        Slot& rest = slotsOf(*page)[PassesToRest];
        if (rest != 0) {
            --rest;
            return byBits(words, kWholeBlock);
        }
        if (!words.equals(page->words)) {
            decode(*page, kWholeBlock, words);
            rest = kRestPasses;
        }
        return remembered(*page);
    }

    GAMEKIT_DETAIL_INLINE static PageMatches remembered(const Page& page) noexcept {
        const Slot* const header = slotsOf(page);
        const Slot* const decoded = header + HeaderSlots;
        return {
            .runs = decoded, .runsEnd = decoded + header[RunSlots], .list = decoded, .listCount = header[ListSlots]};
    }

    void decode(const Page& page, Word occupied, MatchWords words) noexcept;

    [[nodiscard]] bool hasLongRuns() const noexcept;

    GAMEKIT_DETAIL_INLINE static Slot* slotsOf(const Page& page) noexcept { return valuesAt<Slot>(page.pieces[0]); }

    GAMEKIT_DETAIL_INLINE const Page* borrow(std::uint32_t block) noexcept {
        const DecodedPages& pages = conditions_->storage().decoded;
        const Page* const page = pages.find(block);
        if (page != nullptr && borrowed_ == nullptr && pages.tryBorrow()) {
            borrowed_ = &pages;
        }
        return borrowed_ != nullptr ? page : nullptr;
    }

    const Conditions* conditions_;
    const DecodedPages* borrowed_ = nullptr;
    BlockBits bits_;
    Slot runs_[(std::size_t{2} * kMaxRuns) + BlockBits::kOverrun];
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "page_decoder.ipp"
#endif
