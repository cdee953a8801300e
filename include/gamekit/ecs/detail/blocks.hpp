#pragma once

#include "../../core/detail/compiler.hpp"
#include "../../core/detail/vector.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Indices come in blocks. A block belongs to one shape (a set of spawn keys), and is one page of each store.
inline constexpr std::uint32_t BLOCK_SIZE = 1024;
inline constexpr std::uint32_t WORD_SIZE = 64;
inline constexpr std::uint32_t BLOCK_WORDS = BLOCK_SIZE / WORD_SIZE;
inline constexpr std::uint32_t NO_BLOCK = ~std::uint32_t{0};

using Word = std::uint64_t;
inline constexpr Word FULL_WORD = ~Word{0};
inline constexpr Word WHOLE_BLOCK = (Word{1} << BLOCK_WORDS) - 1; // a bit for each word of a block

GAMEKIT_DETAIL_INLINE constexpr Word bitOf(std::size_t index) noexcept {
    return Word{1} << (index % WORD_SIZE);
}

/// The position of the lowest set bit, which must exist.
GAMEKIT_DETAIL_INLINE std::uint32_t lowestBit(Word word) noexcept {
#if defined(__GNUC__)
    return static_cast<std::uint32_t>(__builtin_ctzll(word)); // std::countr_zero is three calls deep at -O0
#else
    return static_cast<std::uint32_t>(std::countr_zero(word));
#endif
}

/// A word of a bitset that is taken to go on with zeros.
inline Word wordAt(const Vector<Word>& bits, std::size_t word) noexcept {
    return word < bits.size() ? bits[word] : 0;
}

inline bool testBit(const Vector<Word>& bits, std::size_t index) noexcept {
    return ((wordAt(bits, index / WORD_SIZE) >> (index % WORD_SIZE)) & 1U) != 0;
}

template <class Visitor>
void eachBitOf(Word word, std::size_t wordIndex, Visitor&& visit) {
    for (; word != 0; word &= word - 1) {
        visit((static_cast<std::uint32_t>(wordIndex) * WORD_SIZE) + lowestBit(word));
    }
}

template <class Visitor>
void eachBit(const Vector<Word>& bits, Visitor visit) {
    for (std::size_t word = 0; word < bits.size(); ++word) {
        eachBitOf(bits[word], word, visit);
    }
}

} // namespace gamekit::detail
