#pragma once

#include "../ids/blocks.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// A position within a block.
using Slot = std::uint16_t;

/// A block's matches, as the bits that three arrays of words have in common.
struct MatchWords {
    GAMEKIT_DETAIL_INLINE Word operator[](std::size_t word) const noexcept {
        return first[word] & second[word] & third[word];
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool isFull() const noexcept {
        Word all = kFullWord;
        for (std::size_t word = 0; word < kBlockWords; ++word) {
            all &= (*this)[word];
        }
        return all == kFullWord;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE bool equals(const Word* others) const noexcept {
        Word difference = 0;
        for (std::size_t word = 0; word < kBlockWords; ++word) {
            difference |= (*this)[word] ^ others[word];
        }
        return difference == 0;
    }

    const Word* first;
    const Word* second;
    const Word* third;
};

/// A bit for each slot of a block. The loops over all words have no branches, so that the compiler vectorises them.
struct BlockBits {
    /// How many slots the two `write` functions may overwrite past their results.
    static constexpr std::size_t kOverrun = 8;

    [[nodiscard]] GAMEKIT_DETAIL_INLINE MatchWords view() const noexcept { return {words, words, words}; }

    /// Takes the `occupied` words of some matches, which may be its own, and zeros for the others.
    void assign(MatchWords matches, Word occupied) noexcept;

    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::uint32_t count() const noexcept {
        Word sums = 0;
        for (const Word bits : words) {
            sums += countsByByte(bits);
        }
        return sumOfBytes(sums);
    }

    /// How many runs of set bits there are, if those are taken to end with each word.
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::uint32_t runsByWord() const noexcept {
        Word sums = 0;
        for (const Word bits : words) {
            sums += countsByByte(bits & ~(bits << 1));
        }
        return sumOfBytes(sums);
    }

    /// Writes the first slot and the end of each run of set bits, and returns how many runs there are.
    std::uint32_t writeRuns(Slot* out) const noexcept;

    /// Writes the slot of each set bit in the words that are `occupied`, and returns how many there are.
    std::uint32_t writeSlots(Word occupied, Slot* out) const noexcept;

    alignas(16) Word words[kBlockWords];

private:
    static constexpr Word kEachSlot = 0x0001000100010001U; // adds to four slots at once

    GAMEKIT_DETAIL_INLINE static std::uint32_t sumOfBytes(Word bytes) noexcept {
        const Word pairs = (bytes & 0x00FF00FF00FF00FFU) + ((bytes >> 8) & 0x00FF00FF00FF00FFU);
        return static_cast<std::uint32_t>((pairs * kEachSlot) >> 48);
    }
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "block_bits.ipp"
#endif
