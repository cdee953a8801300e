#pragma once

#include "../fields.hpp"
#include "codecs.hpp"
#include "value_kind.hpp"

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

template <class Listed>
inline constexpr bool kIsTransient = false;
template <class Owner, class Member>
inline constexpr bool kIsTransient<TransientField<Owner, Member>> = true;

/// Where in `fields<T>` its fields are, or else its transients.
template <class T, bool Transient, class List = FieldsOf<T>>
struct ListedPositions;

template <class T, bool Transient, class... Listed>
struct ListedPositions<T, Transient, std::tuple<Listed...>> {
    static constexpr std::size_t kCount = (std::size_t{0} + ... + (kIsTransient<Listed> == Transient ? 1U : 0U));

    static constexpr std::size_t at(std::size_t number) noexcept {
        constexpr bool wanted[] = {(kIsTransient<Listed> == Transient)..., true};
        std::size_t position = 0;
        while (!wanted[position] || number-- != 0) {
            ++position;
        }
        return position;
    }
};

template <class T, std::size_t Number, bool Transient = false>
inline constexpr auto kListed = std::get<ListedPositions<T, Transient>::at(Number)>(fields<T>);

template <template <class...> class Template, class... Arguments>
TypeList<std::remove_cv_t<Arguments>...> argumentsOf(const Template<Arguments...>*);

template <class T, std::size_t... Numbers>
TypeList<typename decltype(kListed<T, Numbers>)::Value...> membersOf(std::index_sequence<Numbers...>);

template <class T, std::size_t Number>
constexpr std::string_view nameOfField() noexcept {
    if constexpr (HasFields<T>) {
        return kListed<T, Number>.name;
    } else {
        return nameAt<MemberAddress{kBoundUnbuilt<T, kMemberCount<T>>.addresses[Number]}>();
    }
}

/// The types that `T` directly holds. A map gives its key first.
template <class T>
constexpr auto partsOf() noexcept {
    using enum ValueKind;
    constexpr ValueKind kind = kindOf<T>();
    if constexpr (kind == Record && HasFields<T>) {
        return decltype(membersOf<T>(std::make_index_sequence<ListedPositions<T, false>::kCount>{})){};
    } else if constexpr (kind == Record && !std::is_empty_v<T>) {
        return typename decltype(kBoundUnbuilt<T, kMemberCount<T>>)::Types{};
    } else if constexpr (kind == Coded) {
        return TypeList<typename CodecAccess<T>::StandIn>{};
    } else if constexpr (kind == Tuple || kind == Variant) {
        return decltype(argumentsOf(static_cast<const T*>(nullptr))){};
    } else if constexpr (std::is_bounded_array_v<T>) {
        return TypeList<std::remove_extent_t<T>>{};
    } else if constexpr (kind == Map) {
        return TypeList<typename T::key_type, typename T::mapped_type>{};
    } else if constexpr (kind == Optional || kind == Array || kind == Sequence || kind == Set) {
        return TypeList<typename T::value_type>{};
    } else {
        return TypeList<>{};
    }
}

/// `T` itself can't be described, whatever it holds.
template <class T>
concept Opaque =
    std::is_reference_v<T> || std::is_const_v<T> || std::is_volatile_v<T> || kindOf<T>() == ValueKind::Unknown;

/// `Outer` are the types being examined further up, which ends the descent into a type that holds itself.
template <class T, class... Outer>
constexpr bool isDescribable() noexcept {
    if constexpr ((std::same_as<T, Outer> || ...)) {
        return true;
    } else if constexpr (Opaque<T>) {
        return false;
    } else {
        return []<class... Parts>(TypeList<Parts...>) {
            return (isDescribable<Parts, T, Outer...>() && ...);
        }(partsOf<T>());
    }
}

/// `T` and everything in it has `fields` or a codec, or needs neither.
template <class T>
concept Describable = isDescribable<T>();

template <class... Outer, std::size_t Number, class First, class... Rest>
constexpr auto firstIndescribable(TypeList<First, Rest...> /*parts*/, std::index_sequence<Number> /*start*/) {
    if constexpr (isDescribable<First, Outer...>()) {
        return firstIndescribable<Outer...>(TypeList<Rest...>{}, std::index_sequence<Number + 1>{});
    } else {
        return TypeList<First, std::index_sequence<Number>>{};
    }
}

/// Appends the names of the fields that lead to what makes `T` indescribable, each after a dot.
template <class T, class... Outer>
void appendPathToOpaque([[maybe_unused]] std::string& path) {
    if constexpr (!Opaque<T>) {
        [&]<class Part, std::size_t Number>(TypeList<Part, std::index_sequence<Number>>) {
            if constexpr (kindOf<T>() == ValueKind::Record) {
                path.append(".").append(nameOfField<T, Number>());
            }
            appendPathToOpaque<Part, T, Outer...>(path);
        }(firstIndescribable<T, Outer...>(partsOf<T>(), std::index_sequence<0>{}));
    }
}

} // namespace gamekit::detail
