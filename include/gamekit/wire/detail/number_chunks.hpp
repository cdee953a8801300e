#pragma once

// Up to 64 numbers, whose count the reader knows: the least, a width in bytes, and each one's excess over the least in
// that width. Neighbours in a World are mostly alike, so this is small, and it needs no branch for each number.

#include "../../ecs/detail/storage/blocks.hpp"
#include "../../reflect/detail/scalars.hpp"
#include "../wire_reader.hpp"
#include "../wire_writer.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace gamekit::detail {

using Chunk = std::array<std::uint64_t, kWordSize>;

/// Has room to move the last number as a whole word.
using ChunkBytes = std::array<std::byte, sizeof(Chunk) + sizeof(std::uint64_t)>;

inline void writeChunk(WireWriter& out, const Chunk& numbers, std::size_t count) {
    if (count == 0) {
        return;
    }
    std::uint64_t least = numbers[0];
    std::uint64_t most = numbers[0];
    for (std::size_t index = 1; index < count; ++index) {
        least = numbers[index] < least ? numbers[index] : least;
        most = numbers[index] > most ? numbers[index] : most;
    }
    const std::size_t width = (71U - static_cast<unsigned>(std::countl_zero(most - least))) / 8;
    ChunkBytes bytes;
    for (std::size_t index = 0; width != 0 && index < count; ++index) {
        writeAs(&bytes[index * width], numbers[index] - least);
    }
    out.number(least);
    out.number(width);
    out.raw({bytes.data(), count * width});
}

/// After a fault the numbers are zeros.
inline void readChunk(WireReader& in, Chunk& numbers, std::size_t count) {
    if (count == 0) {
        return;
    }
    const std::uint64_t least = in.number();
    const auto width = static_cast<std::size_t>(in.number(sizeof least));
    const std::span<const std::byte> packed = in.raw(count * width);
    if (packed.empty()) {
        numbers.fill(in.ok() ? least : 0);
        return;
    }
    ChunkBytes bytes;
    std::memcpy(bytes.data(), packed.data(), packed.size());
    writeAs(&bytes[packed.size()], std::uint64_t{0});
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - (8 * width));
    for (std::size_t index = 0; index < count; ++index) {
        numbers[index] = least + (readAs<std::uint64_t>(&bytes[index * width]) & mask);
    }
}

inline std::size_t countOf(Word bits) noexcept {
    return static_cast<std::size_t>(std::popcount(bits));
}

} // namespace gamekit::detail
