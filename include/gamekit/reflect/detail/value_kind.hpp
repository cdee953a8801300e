#pragma once

#include "../../core/entity_id.hpp"
#include "../fields.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// The shapes that a value can have. Enums count as their underlying integer.
enum class ValueKind : std::uint8_t {
    Unknown,
    Boolean,
    Signed,
    Unsigned,
    Float,
    Double,
    String,
    Id,
    Record, ///< A struct with `fields`, or an empty one.
    Tuple,
    Variant,
    Optional,
    Array, ///< Of fixed length.
    Sequence,
    Set,
    Map,
};

template <class T>
using FieldsOf = std::remove_cvref_t<decltype(fields<T>)>;

template <class T>
concept HasFields = !std::same_as<FieldsOf<T>, NoFields>;

/// Whether `T` itself is declared in namespace std, going by the name that the compiler gives it.
template <class T>
constexpr bool isInStd() noexcept {
#if defined(_MSC_VER) && !defined(__clang__)
    const char* name = __FUNCSIG__; // isInStd<class std::vector<
    constexpr char opener = '<';
#else
    const char* name = __PRETTY_FUNCTION__; // T = std::vector<
    constexpr char opener = '=';
#endif
    while (*name != opener) {
        ++name;
    }
    while (*name != ' ') {
        ++name;
    }
    return name[1] == 's' && name[2] == 't' && name[3] == 'd' && name[4] == ':';
}

// Containers are known by their members, so that their headers stay out of users' builds. Only the standard ones count:
// a type that derives from one or imitates one may have more members, which would be skipped in silence.
template <class T>
inline constexpr bool kIsStandardTemplate = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsStandardTemplate<Template<Arguments...>> = isInStd<Template<Arguments...>>();

template <class T>
concept Container = kIsStandardTemplate<T> && requires(T& items, const T& view) {
    typename T::value_type;
    view.begin() != view.end();
    view.size();
    items.clear();
};

template <class T>
concept SequenceLike =
    Container<T> && requires(T& items, typename T::value_type item) { items.push_back(std::move(item)); };

template <class T>
concept SetLike = Container<T> && requires { typename T::key_type; };

template <class T>
concept MapLike = SetLike<T> && requires { typename T::mapped_type; };

template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };

template <class T>
concept ArrayLike = TupleLike<T> && requires(T& items, const typename T::value_type& item) { items.fill(item); };

template <class T>
concept OptionalLike = kIsStandardTemplate<T> && requires(T& optional) {
    typename T::value_type;
    optional.has_value();
    optional.reset();
    *optional;
};

template <class T>
concept VariantLike = kIsStandardTemplate<T> && requires(const T& variant) { variant.valueless_by_exception(); };

template <class T>
constexpr ValueKind kindOf() noexcept {
    using enum ValueKind;
    if constexpr (std::is_enum_v<T>) {
        return kindOf<std::underlying_type_t<T>>();
    } else if constexpr (std::same_as<T, bool>) {
        return Boolean;
    } else if constexpr (std::same_as<T, char> || std::same_as<T, wchar_t>) {
        return Unsigned; // Their sign differs between platforms; their bits don't.
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(std::uint64_t)) {
        return std::is_signed_v<T> ? Signed : Unsigned;
    } else if constexpr (std::same_as<T, float>) {
        return Float;
    } else if constexpr (std::same_as<T, double>) {
        return Double;
    } else if constexpr (std::same_as<T, std::string>) {
        return String;
    } else if constexpr (std::same_as<T, EntityId>) {
        return Id;
    } else if constexpr (HasFields<T>) {
        return Record;
    } else if constexpr (std::is_bounded_array_v<T> || ArrayLike<T>) {
        return Array;
    } else if constexpr (TupleLike<T> && kIsStandardTemplate<T>) {
        return Tuple;
    } else if constexpr (VariantLike<T>) {
        return Variant;
    } else if constexpr (OptionalLike<T>) {
        return Optional;
    } else if constexpr (SetLike<T>) {
        return MapLike<T> ? Map : Set;
    } else if constexpr (SequenceLike<T>) {
        return Sequence;
    } else {
        return std::is_empty_v<T> ? Record : Unknown;
    }
}

template <class... Types>
struct TypeList {};

template <template <class...> class Template, class... Arguments>
TypeList<std::remove_cv_t<Arguments>...> argumentsOf(const Template<Arguments...>*);

template <class... Fields>
TypeList<typename Fields::Value...> membersOf(const std::tuple<Fields...>&);

/// The types that `T` directly holds. A map gives its key first.
template <class T>
constexpr auto partsOf() noexcept {
    using enum ValueKind;
    constexpr ValueKind kind = kindOf<T>();
    if constexpr (kind == Record && HasFields<T>) {
        return decltype(membersOf(fields<T>)){};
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

/// `Outer` are the types being examined further up, which ends the descent into a type that holds itself.
template <class T, class... Outer>
constexpr bool isDescribable() noexcept {
    if constexpr ((std::same_as<T, Outer> || ...)) {
        return true;
    } else if constexpr (std::is_reference_v<T> || std::is_const_v<T> || std::is_volatile_v<T>) { // NOLINT(*-clone)
        return false;
    } else if constexpr (kindOf<T>() == ValueKind::Unknown) {
        return false;
    } else {
        return []<class... Parts>(TypeList<Parts...>) {
            return (isDescribable<Parts, T, Outer...>() && ...);
        }(partsOf<T>());
    }
}

/// `T` and everything in it has `fields` or needs none.
template <class T>
concept Describable = isDescribable<T>();

} // namespace gamekit::detail
