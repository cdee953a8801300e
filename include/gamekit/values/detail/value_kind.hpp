#pragma once

#include "../../core/entity_id.hpp"
#include "../fields.hpp"
#include "../value_codec.hpp"
#include "aggregates.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// The shapes that a value can have. Enums and durations count as the number that they hold.
enum class ValueKind : std::uint8_t {
    Unknown,
    Boolean,
    Signed,
    Unsigned,
    Float,
    Double,
    String,
    Id,
    Record, ///< An aggregate, a struct with `fields`, or an empty one.
    Tuple,
    Variant,
    Optional,
    Array, ///< Of fixed length.
    Sequence,
    Set,
    Map,
    Coded, ///< Seen through a value of another type: see Encoded.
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
concept DurationLike = kIsStandardTemplate<T> && requires(const T& duration) {
    typename T::period;
    { duration.count() } -> std::same_as<typename T::rep>;
    requires std::is_arithmetic_v<typename T::rep> && sizeof(T) == sizeof(typename T::rep);
};

template <class T>
inline constexpr bool kIsStandardOfSize = false;
template <template <std::size_t> class Template, std::size_t Size>
inline constexpr bool kIsStandardOfSize<Template<Size>> = isInStd<Template<Size>>();

template <class T>
concept BitsetLike = kIsStandardOfSize<T> && requires(T& bits) { bits.flip(); };

template <class T>
concept HasCodec = !std::is_base_of_v<NoCodec, ValueCodec<T>>;

template <class T>
using IsDescribedByHand = std::bool_constant<HasFields<T> || HasCodec<T>>;

template <class T>
inline constexpr std::size_t kMemberCount = countMembers<T, IsDescribedByHand>();

/// An aggregate whose members the compiler gives.
template <class T>
concept SelfDescribing = !HasFields<T> && HasAddressableMembers<T, kMemberCount<T>>;

/// Stands for a member of a packed struct, which may lie at an address where no `T` can be used.
template <class T>
struct Unaligned {
    unsigned char bytes[sizeof(T)];
};

template <class T>
inline constexpr bool kIsUnaligned = false;
template <class T>
inline constexpr bool kIsUnaligned<Unaligned<T>> = true;

/// A number, a bool or an id. These are read and written by their bytes, so they may lie anywhere.
constexpr bool isScalar(ValueKind kind) noexcept {
    return (kind >= ValueKind::Boolean && kind <= ValueKind::Double) || kind == ValueKind::Id;
}

template <class T>
constexpr ValueKind kindWithoutCodec() noexcept {
    using enum ValueKind;
    if constexpr (std::is_enum_v<T>) {
        return kindWithoutCodec<std::underlying_type_t<T>>();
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
    } else if constexpr (DurationLike<T>) {
        return kindWithoutCodec<typename T::rep>();
    } else if constexpr (BitsetLike<T> || kIsUnaligned<T>) {
        return Coded;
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
        return std::is_empty_v<T> || SelfDescribing<T> ? Record : Unknown;
    }
}

template <class T>
constexpr ValueKind kindOf() noexcept {
    if constexpr (HasCodec<T>) {
        return ValueKind::Coded;
    } else {
        return kindWithoutCodec<T>();
    }
}

} // namespace gamekit::detail
