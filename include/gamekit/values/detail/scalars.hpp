#pragma once

#include "../../core/entity_id.hpp"
#include "type_description.hpp"
#include "value_walk.hpp"

#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// Reads through memcpy, because the object may be an enum or another integer type of the same size, or unaligned.
template <class T>
T readAs(const void* value) noexcept {
    T result;
    std::memcpy(static_cast<void*>(&result), value, sizeof(T));
    return result;
}

template <class T>
void writeAs(void* value, T content) noexcept {
    std::memcpy(value, &content, sizeof(T));
}

/// An integer of any size, widened to 64 bits with its sign.
inline std::uint64_t readInteger(const TypeDescription& type, const void* value) noexcept {
    const std::uint64_t bits = type.size == 1   ? readAs<std::uint8_t>(value)
                               : type.size == 2 ? readAs<std::uint16_t>(value)
                               : type.size == 4 ? readAs<std::uint32_t>(value)
                                                : readAs<std::uint64_t>(value);
    const std::uint64_t sign = type.kind == ValueKind::Signed ? std::uint64_t{1} << ((8 * type.size) - 1) : 0;
    return (bits ^ sign) - sign;
}

/// The greatest value of an integer type.
inline std::uint64_t highestInteger(const TypeDescription& type) noexcept {
    return ~std::uint64_t{0} >> (64 - (8 * type.size) + (type.kind == ValueKind::Signed ? 1U : 0U));
}

inline std::int64_t lowestInteger(const TypeDescription& type) noexcept {
    return type.kind == ValueKind::Signed ? static_cast<std::int64_t>(~highestInteger(type)) : 0;
}

inline void writeInteger(const TypeDescription& type, void* value, std::uint64_t bits) noexcept {
    switch (type.size) {
    case 1:
        return writeAs(value, static_cast<std::uint8_t>(bits));
    case 2:
        return writeAs(value, static_cast<std::uint16_t>(bits));
    case 4:
        return writeAs(value, static_cast<std::uint32_t>(bits));
    default:
        return writeAs(value, bits);
    }
}

/// All NaNs become one, as processors disagree on their sign and payload. Judged by bits, to survive -ffast-math.
constexpr std::uint64_t foldNans(std::uint64_t bits, std::uint64_t infinity, std::uint64_t sign) noexcept {
    return (bits & ~sign) > infinity ? sign - 1 : bits;
}

inline constexpr double kRoundsToInfiniteFloat = 0x1.ffffffp127;
inline constexpr std::uint64_t kFloatSign = 0x80000000U;
inline constexpr std::uint64_t kFloatInfinity = 0x7F800000U;
inline constexpr std::uint64_t kDoubleSign = 0x8000000000000000U;
inline constexpr std::uint64_t kDoubleInfinity = 0x7FF0000000000000U;

/// An id without its World's tag, so that equal states in two Worlds look alike. The lowest bit marks a foreign id.
constexpr std::uint64_t idBits(EntityId id, const ValueWalk& walk) noexcept {
    return (IdBits::untagged(id) << 1) | (walk.isForeign(id) ? 1U : 0U);
}

/// A number, bool or id as a word that is equal exactly when two values of its type count as equal.
inline std::uint64_t scalarBits(const TypeDescription& type, const void* value, const ValueWalk& walk = {}) noexcept {
    switch (walk.byBits ? ValueKind::Unsigned : type.kind) {
    case ValueKind::Float:
        return foldNans(readAs<std::uint32_t>(value), kFloatInfinity, kFloatSign);
    case ValueKind::Double:
        return foldNans(readAs<std::uint64_t>(value), kDoubleInfinity, kDoubleSign);
    case ValueKind::Id:
        return idBits(readAs<EntityId>(value), walk);
    default:
        return readInteger(type, value);
    }
}

/// The first name that `enumNames` gives this value, or null.
inline const NamedNumber* nameOfNumber(const TypeDescription& type, const void* value) noexcept {
    const std::uint64_t bits = readInteger(type, value);
    for (std::size_t index = 0; index < type.nameCount; ++index) {
        if (type.names[index].bits == bits) {
            return &type.names[index];
        }
    }
    return nullptr;
}

} // namespace gamekit::detail
