#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view> // the lightest header that declares std::hash

namespace gamekit {

namespace detail {

/// The low half of an id, its stamp, is a generation above a World tag. Tag 0 is never issued, so it marks a slot
/// with no live id, and one comparison checks liveness, generation and World together.
inline constexpr std::uint32_t kTagBits = 12;
inline constexpr std::uint32_t kTagMask = (1U << kTagBits) - 1;
/// No World has this one. It is for the ids of other Worlds that arrive as bytes.
inline constexpr std::uint32_t kForeignTag = kTagMask;
inline constexpr std::uint32_t kRetiredGeneration = ~std::uint32_t{0} >> kTagBits;

inline constexpr std::uint32_t kNoIndex = ~std::uint32_t{0};

struct IdBits;

} // namespace detail

/// The runtime identity of a World member: an index and a generation. Null by default.
class EntityId {
public:
    /// The null id, which is never alive.
    constexpr EntityId() noexcept = default;

    /// The slot. It is reused once this id is released.
    [[nodiscard]] constexpr std::uint32_t index() const noexcept { return static_cast<std::uint32_t>(bits_ >> 32); }

    /// Which occupant of the slot this is, from 1.
    [[nodiscard]] constexpr std::uint32_t generation() const noexcept {
        return static_cast<std::uint32_t>(bits_) >> detail::kTagBits;
    }

    /// False for the null id. To ask whether an id is alive, use World::isAlive.
    constexpr explicit operator bool() const noexcept { return bits_ != 0; }

    /// Orders by index, then generation. Ids of different Worlds are not equal.
    friend constexpr std::strong_ordering operator<=>(EntityId, EntityId) noexcept = default;

private:
    friend detail::IdBits;
    constexpr explicit EntityId(std::uint64_t bits) noexcept : bits_{bits} {}

    std::uint64_t bits_ = 0;
};

namespace detail {

struct IdBits {
    static constexpr EntityId make(std::uint32_t index, std::uint32_t stamp) noexcept {
        return EntityId{(std::uint64_t{index} << 32) | stamp};
    }
    static constexpr std::uint32_t stamp(EntityId id) noexcept { return static_cast<std::uint32_t>(id.bits_); }
    static constexpr std::uint32_t tag(EntityId id) noexcept { return stamp(id) & kTagMask; }

    /// One of many different ids that are alive in no World.
    static constexpr EntityId dead(std::uint32_t index, std::uint32_t generation = 1) noexcept {
        return make(index, (generation << kTagBits) | kForeignTag);
    }

    static constexpr std::uint64_t untagged(EntityId id) noexcept { return id.bits_ >> kTagBits; }
};

} // namespace detail
} // namespace gamekit

/// Hashes index and generation only, so hashed containers order ids alike in every World.
template <>
struct std::hash<gamekit::EntityId> {
    /// The hash of `id`.
    std::size_t operator()(gamekit::EntityId id) const noexcept {
        const std::uint64_t mixed = gamekit::detail::IdBits::untagged(id) * 0x9E3779B97F4A7C15U;
        return static_cast<std::uint32_t>(mixed >> 32);
    }
};
