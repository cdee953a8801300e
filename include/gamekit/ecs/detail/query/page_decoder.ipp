#pragma once

#include "page_decoder.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY bool PageDecoder::isFull(const Word* first, const Word* second,
                                                                     const Word* third) noexcept {
    return second == third ? MatchWords{first, second, second}.isFull() : MatchWords{first, second, third}.isFull();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY PageMatches PageDecoder::chooseForm(std::uint32_t block, Word occupied,
                                                                                const Word* first, const Word* second,
                                                                                const Word* third) noexcept {
    const MatchWords words{first, second, third};
    if (occupied != kWholeBlock) {
        if (const std::uint32_t last = highestBit(occupied); isOneRun(occupied, words)) {
            return oneRun(lowestBit(occupied) * kWordSize, (last * kWordSize) + highestBit(words[last]) + 1);
        }
        const Word later = withoutLowest(occupied);
        if (isSparse(words[lowestBit(later)] | words[highestBit(later)])) {
            return byBits(words, occupied);
        }
        bits_.assign(words, occupied);
        return ofDense(block, occupied, bits_.view());
    }
    const Word sample = words[1] | words[kBlockWords / 2];
    return isSparse(sample) ? ofSparse(block, words) : ofDense(block, occupied, words);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY PageMatches PageDecoder::ofDense(std::uint32_t block, Word occupied,
                                                                             const MatchWords& words) noexcept {
    if (const Page* const page = borrow(block)) {
        if (!words.equals(page->words)) {
            decode(*page, occupied, words);
        }
        return remembered(*page);
    }
    bits_.assign(words, kWholeBlock);
    if (!hasLongRuns()) {
        return byBits(words, occupied);
    }
    return {.runs = runs_, .runsEnd = runs_ + (2 * std::size_t{bits_.writeRuns(runs_)})};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void PageDecoder::decode(const Page& page, Word occupied,
                                                                     MatchWords words) noexcept {
    bits_.assign(words, kWholeBlock);
    std::memcpy(page.words, bits_.words, sizeof bits_.words);
    Slot* const header = slotsOf(page);
    const bool asRuns = hasLongRuns();
    header[RunSlots] = static_cast<Slot>(asRuns ? 2 * bits_.writeRuns(header + HeaderSlots) : 0);
    header[ListSlots] = static_cast<Slot>(asRuns ? 0 : bits_.writeSlots(occupied, header + HeaderSlots));
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY bool PageDecoder::hasLongRuns() const noexcept {
    return bits_.runsByWord() * kShortestMeanRun <= bits_.count();
}

} // namespace gamekit::detail
