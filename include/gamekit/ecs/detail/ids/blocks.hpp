#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Indices come in blocks. A block belongs to one shape (a set of spawn keys), and is one page of each store.
inline constexpr std::uint32_t kBlockSize = 1024;
inline constexpr std::uint32_t kWordSize = 64;
inline constexpr std::uint32_t kBlockWords = kBlockSize / kWordSize;
inline constexpr std::uint32_t kNoBlock = ~std::uint32_t{0};

/// A const key's values are versioned, and shared between snapshots, in smaller pages: one `set` copies a whole one.
inline constexpr std::uint32_t kConstPageSize = 256;
inline constexpr std::uint32_t kConstPageWords = kConstPageSize / kWordSize;

using Word = std::uint64_t;
inline constexpr Word kFullWord = ~Word{0};
inline constexpr Word kWholeBlock = (Word{1} << kBlockWords) - 1; // a bit for each word of a block

GAMEKIT_DETAIL_INLINE constexpr Word bitOf(std::size_t index) noexcept {
    return Word{1} << (index % kWordSize);
}

/// The position of the lowest set bit, which must exist.
GAMEKIT_DETAIL_INLINE std::uint32_t lowestBit(Word word) noexcept {
#if defined(__GNUC__)
    return static_cast<std::uint32_t>(__builtin_ctzll(word)); // std::countr_zero is three calls deep at -O0
#else
    return static_cast<std::uint32_t>(std::countr_zero(word));
#endif
}

/// The position of the highest set bit, which must exist.
GAMEKIT_DETAIL_INLINE std::uint32_t highestBit(Word word) noexcept {
    return kWordSize - 1 - static_cast<std::uint32_t>(std::countl_zero(word));
}

/// In each byte, how many of its bits are set.
GAMEKIT_DETAIL_INLINE Word countsByByte(Word bits) noexcept {
    bits -= (bits >> 1) & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + ((bits >> 2) & 0x3333333333333333U);
    return (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU;
}

/// How many bits are set. std::popcount is a library call unless the game's flags allow an instruction for it.
GAMEKIT_DETAIL_INLINE std::uint32_t countOf(Word bits) noexcept {
    return static_cast<std::uint32_t>((countsByByte(bits) * 0x0101010101010101U) >> 56);
}

/// Which word of its block an index lies in.
GAMEKIT_DETAIL_INLINE constexpr std::uint32_t wordInBlock(std::uint32_t index) noexcept {
    return index % kBlockSize / kWordSize;
}

/// A word of a bitset that is taken to go on with zeros.
inline Word wordAt(const Vector<Word>& bits, std::size_t word) noexcept {
    return word < bits.size() ? bits[word] : 0;
}

inline bool testBit(const Vector<Word>& bits, std::size_t index) noexcept {
    return ((wordAt(bits, index / kWordSize) >> (index % kWordSize)) & 1U) != 0;
}

inline void setBit(Vector<Word>& bits, std::size_t index) noexcept {
    bits[index / kWordSize] |= bitOf(index);
}

template <class Visitor>
void eachBitOf(Word word, std::size_t wordIndex, Visitor&& visit) {
    for (; word != 0; word &= word - 1) {
        visit((static_cast<std::uint32_t>(wordIndex) * kWordSize) + lowestBit(word));
    }
}

template <class Visitor>
void eachBit(const Vector<Word>& bits, Visitor visit) {
    for (std::size_t word = 0; word < bits.size(); ++word) {
        eachBitOf(bits[word], word, visit);
    }
}

} // namespace gamekit::detail
