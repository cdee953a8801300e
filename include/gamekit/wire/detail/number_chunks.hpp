#pragma once

// Up to 64 numbers, whose count the reader knows: the bits that all have, a width in bytes, and each one's other bits
// in that width. Neighbours in a World are mostly alike, so this is small, and it needs no branch for each number.

#include "../../ecs/detail/ids/blocks.hpp"
#include "../../values/detail/scalars.hpp"
#include "../wire_reader.hpp"
#include "../wire_writer.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace gamekit::detail {

template <class Number>
using ChunkOf = std::array<Number, kWordSize>;
using Chunk = ChunkOf<std::uint64_t>;

/// Has room to move the last number whole.
using ChunkBytes = std::array<std::byte, sizeof(Chunk) + sizeof(std::uint64_t)>;

template <class Number>
void writeChunk(WireWriter& out, const ChunkOf<Number>& numbers, std::size_t count) {
    if (count == 0) {
        return;
    }
    Number all = ~Number{0};
    Number any = 0;
    for (std::size_t index = 0; index < count; ++index) {
        all &= numbers[index];
        any |= numbers[index];
    }
    const std::size_t width = (71U - static_cast<unsigned>(std::countl_zero(std::uint64_t{any ^ all}))) / 8;
    ChunkBytes bytes;
    for (std::size_t index = 0; width == 1 && index < count; ++index) { // the usual case, which vectorises
        bytes[index] = static_cast<std::byte>(numbers[index] ^ all);
    }
    for (std::size_t index = 0; width > 1 && index < count; ++index) {
        writeAs(&bytes[index * width], numbers[index] ^ all);
    }
    out.number(all);
    out.number(width);
    out.raw({bytes.data(), count * width});
}

/// After a fault the numbers are zeros.
template <class Number>
void readChunk(WireReader& in, ChunkOf<Number>& numbers, std::size_t count) {
    if (count == 0) {
        return;
    }
    const auto all = static_cast<Number>(in.number(~Number{0}));
    const auto width = static_cast<std::size_t>(in.number(sizeof(Number)));
    const std::span<const std::byte> packed = in.raw(count * width);
    if (packed.empty()) {
        numbers.fill(in.ok() ? all : 0);
        return;
    }
    ChunkBytes bytes;
    std::memcpy(bytes.data(), packed.data(), packed.size());
    writeAs(&bytes[packed.size()], Number{0});
    const Number mask = ~Number{0} >> (8 * (sizeof(Number) - width));
    for (std::size_t index = 0; width == 1 && index < count; ++index) {
        numbers[index] = all | static_cast<Number>(bytes[index]);
    }
    for (std::size_t index = 0; width > 1 && index < count; ++index) {
        numbers[index] = all | (readAs<Number>(&bytes[index * width]) & mask);
    }
}

/// The lowest bit of each of 64 numbers.
inline Word lowestBitsOf(const ChunkOf<std::uint32_t>& numbers) noexcept {
    std::array<std::uint8_t, kWordSize> flags;
    for (std::size_t index = 0; index < kWordSize; ++index) {
        flags[index] = static_cast<std::uint8_t>(numbers[index] & 1);
    }
    Word bits = 0;
    for (std::size_t first = 0; first < kWordSize; first += 8) { // the product gathers eight flags in its top byte
        bits |= ((readAs<std::uint64_t>(&flags[first]) * 0x0102040810204080U) >> 56) << first;
    }
    return bits;
}

} // namespace gamekit::detail
