#pragma once

#include "../enum_names.hpp"
#include "../fields.hpp"
#include "codecs.hpp"
#include "describable.hpp"
#include "describe_containers.hpp"
#include "describe_parts.hpp"
#include "type_description.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace gamekit::detail {

template <class T>
concept HasEnumNames = std::is_enum_v<T> && !std::same_as<std::remove_cv_t<decltype(enumNames<T>)>, NoEnumNames>;

template <class Enum>
struct NameTable {
    static constexpr std::size_t kCount = enumNames<Enum>.size();

    constexpr NameTable() noexcept {
        constexpr std::uint64_t all = ~std::uint64_t{0};
        constexpr std::uint64_t mask = kindOf<Enum>() == ValueKind::Signed ? all : all >> (64 - (8 * sizeof(Enum)));
        for (std::size_t index = 0; index < kCount; ++index) {
            const EnumName<Enum> named = enumNames<Enum>[index];
            names[index] = {named.name, static_cast<std::uint64_t>(named.value) & mask};
        }
    }

    NamedNumber names[kCount];
};

template <class Enum>
inline constexpr NameTable<Enum> kNameTable{};

template <class T>
constexpr CodecDescription makeCodec() noexcept {
    using Access = CodecAccess<T>;
    using StandIn = typename Access::StandIn;
    CodecDescription codec{&Described<StandIn>::kType, &Access::encode, &Access::decode, nullptr, kIsUnaligned<T>};
    if constexpr (!std::is_trivially_destructible_v<StandIn>) {
        codec.destroy = &destroyValue<StandIn>;
    }
    return codec;
}

template <class T>
inline constexpr CodecDescription kCodec = makeCodec<T>();

template <class T>
constexpr TypeDescription makeDescription() noexcept {
    using enum ValueKind;
    constexpr ValueKind kind = kindOf<T>();
    TypeDescription type;
    type.kind = kind;
    type.size = sizeof(T);
    type.alignment = alignof(T);
    if constexpr (std::is_default_constructible_v<T> && !std::is_array_v<T>) {
        type.construct = [](void* place) { ::new (place) T(); };
    }
    type.signVaries = std::is_enum_v<T> && sizeof(T) == sizeof(int) && std::is_convertible_v<T, int>;
    if constexpr (DurationLike<T>) {
        type.unit = (static_cast<std::uint64_t>(T::period::num) * 0x9E3779B97F4A7C15U) ^
                    static_cast<std::uint64_t>(T::period::den);
    } else if constexpr (BitsetLike<T>) {
        type.unit = T{}.size();
    }
    if constexpr (kind == Coded) {
        type.codec = &kCodec<T>;
    } else if constexpr (HasEnumNames<T>) {
        static_assert(namesDiffer(kNameTable<T>.names), "two values of this enum have one name: rename one");
        type.names = kNameTable<T>.names;
        type.nameCount = NameTable<T>::kCount;
    } else if constexpr (kind == Record || kind == Tuple || kind == Variant) {
        describeParts<T>(type, partsOf<T>());
        if constexpr (HasFields<T>) {
            describeMembers<T>(type, fields<T>);
        }
    } else if constexpr (kind == Optional || kind == Array || kind == Sequence || kind == Set || kind == Map) {
        describeContainer<T>(type, partsOf<T>());
    }
    return type;
}

template <class T>
constinit const TypeDescription Described<T>::kType = makeDescription<T>();

/// The description of `T`, or null if it or anything in it has neither `fields` nor a codec.
template <class T>
constexpr const TypeDescription* describe() noexcept {
    if constexpr (Describable<T>) {
        return &Described<T>::kType;
    } else {
        return nullptr;
    }
}

} // namespace gamekit::detail
