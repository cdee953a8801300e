#pragma once

#include "../../core/detail/scratch.hpp"
#include "../value_codec.hpp"
#include "value_kind.hpp"

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// The untyped functions of a CodecDescription. This form calls the game's ValueCodec.
template <class T, bool FromGame = HasCodec<T>>
struct CodecAccess {
    using Codec = ValueCodec<T>;
    static_assert(
        requires(const T& value) { Codec::decode(Codec::encode(value)); },
        "a ValueCodec<T> needs a public `static Other encode(const T&)` and `static T decode(Other)`");

    using StandIn = std::remove_cvref_t<decltype(Codec::encode(std::declval<const T&>()))>;
    using Result = std::remove_cvref_t<decltype(Codec::decode(std::declval<StandIn>()))>;
    static_assert(!std::same_as<StandIn, T>, "a ValueCodec's encode must return another type");
    static_assert(std::same_as<Result, T> || OptionalLike<Result>,
                  "a ValueCodec<T>'s decode returns T, or std::optional<T> if it may refuse");
    static_assert(std::is_move_assignable_v<T>,
                  "a type with a ValueCodec must be assignable, so that a load can set it");

    static void encode(void* place, const void* value) {
        ::new (place) StandIn(Codec::encode(*static_cast<const T*>(value)));
    }

    static bool decode(void* value, void* standIn) {
        Scratch place;
        Result& result = *::new (place.reserve(sizeof(Result), alignof(Result)))
                             Result(Codec::decode(std::move(*static_cast<StandIn*>(standIn))));
        place.own(&destroyValue<Result>);
        if constexpr (std::same_as<Result, T>) {
            return assign(value, result);
        } else {
            return result.has_value() && assign(value, *result);
        }
    }

private:
    static bool assign(void* value, T& decoded) {
        if (value != nullptr) {
            *static_cast<T*>(value) = std::move(decoded);
        }
        return true;
    }
};

/// A bitset is one number, or past 64 bits an array of them, with its lowest bits first.
template <template <std::size_t> class Bitset, std::size_t Size>
struct CodecAccess<Bitset<Size>, false> {
    static constexpr std::size_t kWords = Size <= 64 ? 1 : (Size + 63) / 64;
    using Number =
        std::conditional_t<Size <= 8, std::uint8_t, std::conditional_t<Size <= 32, std::uint32_t, std::uint64_t>>;
    using StandIn = std::conditional_t<kWords == 1, Number, std::array<Number, kWords>>;

    static void encode(void* place, const void* value) {
        const auto& bits = *static_cast<const Bitset<Size>*>(value);
        if constexpr (kWords == 1) {
            ::new (place) StandIn(static_cast<Number>(bits.to_ullong()));
        } else {
            StandIn& words = *::new (place) StandIn();
            for (std::size_t bit = 0; bit < Size; ++bit) {
                words[bit / 64] |= std::uint64_t{bits[bit] ? 1U : 0U} << (bit % 64);
            }
        }
    }

    static bool decode(void* value, void* standIn) {
        const auto* const words = static_cast<const Number*>(standIn);
        if (Size < kWords * 64 && std::uint64_t{words[kWords - 1]} >> (Size % 64) != 0) {
            return false;
        }
        for (std::size_t bit = 0; value != nullptr && bit != Size; ++bit) {
            (*static_cast<Bitset<Size>*>(value))[bit] = ((std::uint64_t{words[bit / 64]} >> (bit % 64)) & 1U) != 0;
        }
        return true;
    }
};

template <class T>
struct CodecAccess<Unaligned<T>, false> {
    using StandIn = T;
    static_assert(std::is_trivially_copy_constructible_v<std::remove_all_extents_t<T>>,
                  "a packed struct may leave this field at an address where it can't be used: keep only plain data in "
                  "the struct, or don't pack it");

    static void encode(void* place, const void* value) { std::memcpy(place, value, sizeof(T)); }

    static bool decode(void* value, void* standIn) {
        if (value != nullptr) {
            std::memcpy(value, standIn, sizeof(T));
        }
        return true;
    }
};

} // namespace gamekit::detail
