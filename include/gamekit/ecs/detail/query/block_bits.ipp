#pragma once

#include "block_bits.hpp"

namespace gamekit::detail {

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

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void BlockBits::assign(MatchWords matches, Word occupied) noexcept {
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

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::uint32_t BlockBits::writeRuns(Slot* out) const noexcept {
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

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::uint32_t BlockBits::writeSlots(Word occupied,
                                                                                Slot* out) const noexcept {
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

} // namespace gamekit::detail
