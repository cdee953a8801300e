#pragma once

// A scalar travels as its own bytes, so arrays of them can be copied whole and then mended where they lie: all NaNs
// become one, and an id's World tag becomes a mark that says only whether it is the World's own.

#include "../../core/entity_id.hpp"
#include "../../values/detail/scalars.hpp"
#include "../../values/detail/value_kind.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

static_assert(std::endian::native == std::endian::little, "gamekit/wire.hpp needs a little-endian target");

inline constexpr std::uint64_t kOwnIdMark = 1;
inline constexpr std::uint64_t kForeignIdMark = 2;

template <class Bits>
void foldNansIn(std::byte* bytes, std::size_t count, Bits infinity, Bits sign) noexcept {
    Bits overflow = 0; // gets the sign bit from any NaN, in a loop that vectorises
    for (std::size_t index = 0; index < count; ++index) {
        overflow |= (readAs<Bits>(bytes + (index * sizeof(Bits))) & ~sign) + (sign - 1 - infinity);
    }
    for (std::size_t index = 0; (overflow & sign) != 0 && index < count; ++index) {
        std::byte* const place = bytes + (index * sizeof(Bits));
        writeAs(place, static_cast<Bits>(foldNans(readAs<Bits>(place), infinity, sign)));
    }
}

/// Turns copies of scalars that a World with this tag holds into their form on the wire.
inline void mendForWire(ValueKind kind, std::byte* bytes, std::size_t count, std::uint32_t tag) noexcept {
    if (kind == ValueKind::Float) {
        foldNansIn<std::uint32_t>(bytes, count, kFloatInfinity, kFloatSign);
    } else if (kind == ValueKind::Double) {
        foldNansIn<std::uint64_t>(bytes, count, kDoubleInfinity, kDoubleSign);
    }
    for (; kind == ValueKind::Id && count != 0; --count, bytes += sizeof(EntityId)) {
        if (const auto id = readAs<EntityId>(bytes)) {
            writeAs(bytes, (IdBits::untagged(id) << kTagBits) | (IdBits::tag(id) == tag ? kOwnIdMark : kForeignIdMark));
        }
    }
}

/// The reverse. False if one was no value of its type, and has been replaced with one that is.
[[nodiscard]] inline bool mendFromWire(ValueKind kind, std::byte* bytes, std::size_t count,
                                       std::uint32_t tag) noexcept {
    bool valid = true;
    for (std::size_t index = 0; kind == ValueKind::Boolean && index < count; ++index) {
        valid = valid && bytes[index] <= std::byte{1};
        bytes[index] &= std::byte{1};
    }
    for (; kind == ValueKind::Id && count != 0; --count, bytes += sizeof(EntityId)) {
        const auto bits = readAs<std::uint64_t>(bytes);
        const std::uint64_t mark = bits & kTagMask;
        const bool marked = mark == kOwnIdMark || mark == kForeignIdMark;
        valid = valid && (marked || bits == 0);
        writeAs(bytes, marked ? (bits - mark) | (mark == kOwnIdMark ? tag : kForeignTag) : 0);
    }
    return valid;
}

inline constexpr const char* kBadScalar = "a bool or an entity id is malformed";

} // namespace gamekit::detail
