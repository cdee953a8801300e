#pragma once

#include "../ids/blocks.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// A position within a block.
using Slot = std::uint16_t;

/// Where the set bits of each byte are.
struct BitPositions {
    constexpr BitPositions() noexcept {
        for (unsigned byte = 1; byte < 256; ++byte) {
            for (Slot bit = 0; (byte >> bit) != 0; ++bit) {
                positions[byte][counts[byte]] = bit;
                counts[byte] = static_cast<std::uint8_t>(counts[byte] + ((byte >> bit) & 1U));
            }
        }
    }

    Slot positions[256][8] = {};
    std::uint8_t counts[256] = {};
};

inline constexpr BitPositions kBitPositions;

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
    GAMEKIT_DETAIL_NOINLINE void assign(MatchWords matches, Word occupied) noexcept {
        Word copy[kBlockWords]; // the compiler knows that this lies elsewhere
        if (occupied == kWholeBlock) {
            for (std::size_t word = 0; word < kBlockWords; ++word) {
                copy[word] = matches[word];
            }
        } else {
            for (std::size_t word = 0; word < kBlockWords; ++word) {
                copy[word] = (occupied & bitOf(word)) != 0 ? matches[word] : 0;
            }
        }
        std::memcpy(words, copy, sizeof words);
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE static std::uint32_t countOf(Word bits) noexcept {
        return static_cast<std::uint32_t>((countsByByte(bits) * 0x0101010101010101U) >> 56);
    }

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
    GAMEKIT_DETAIL_NOINLINE std::uint32_t writeRuns(Slot* out) const noexcept {
        Slot* next = out;
        Word carry = 0;
        for (std::uint32_t word = 0; word < kBlockWords; ++word) {
            Word edges = words[word] ^ ((words[word] << 1) | carry);
            carry = words[word] >> (kWordSize - 1);
            while (edges != 0) { // several a round whether or not they exist: a branch for each would be mispredicted
                for (int step = 0; step < 4; ++step) {
                    *next = static_cast<Slot>((word * kWordSize) + lowestBit(edges | bitOf(kWordSize - 1)));
                    next += edges != 0 ? 1 : 0;
                    edges &= edges - 1;
                }
            }
        }
        *next = kBlockSize;
        return static_cast<std::uint32_t>(next + 1 - out) / 2;
    }

    /// Writes the slot of each set bit in the words that are `occupied`, and returns how many there are.
    GAMEKIT_DETAIL_NOINLINE std::uint32_t writeSlots(Word occupied, Slot* out) const noexcept {
        Slot* next = out;
        for (; occupied != 0; occupied &= occupied - 1) {
            const std::uint32_t word = lowestBit(occupied);
            const Word bits = words[word];
            Word first = kEachSlot * word * kWordSize;
            for (std::uint32_t shift = 0; shift < kWordSize; shift += 8, first += kEachSlot * 8) {
                const auto byte = static_cast<std::uint8_t>(bits >> shift);
                Word found[2];
                std::memcpy(found, kBitPositions.positions[byte], sizeof found);
                found[0] += first;
                found[1] += first;
                std::memcpy(next, found, sizeof found);
                next += kBitPositions.counts[byte];
            }
        }
        return static_cast<std::uint32_t>(next - out);
    }

    alignas(16) Word words[kBlockWords];

private:
    static constexpr Word kEachSlot = 0x0001000100010001U; // adds to four slots at once

    GAMEKIT_DETAIL_INLINE static Word countsByByte(Word bits) noexcept {
        bits -= (bits >> 1) & 0x5555555555555555U;
        bits = (bits & 0x3333333333333333U) + ((bits >> 2) & 0x3333333333333333U);
        return (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU;
    }

    GAMEKIT_DETAIL_INLINE static std::uint32_t sumOfBytes(Word bytes) noexcept {
        const Word pairs = (bytes & 0x00FF00FF00FF00FFU) + ((bytes >> 8) & 0x00FF00FF00FF00FFU);
        return static_cast<std::uint32_t>((pairs * kEachSlot) >> 48);
    }
};

} // namespace gamekit::detail
