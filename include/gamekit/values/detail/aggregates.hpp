#pragma once

// Finds an aggregate's members and their names. A structured binding of the wrong size doesn't compile, so nothing here
// can miscount. The probes see to it that a type which can't be bound is only left without a description.
// docs/values.md lists the few that they can't tell.

#include "arity.hpp"

#include <cstddef>
#include <cstdlib>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

template <class... Types>
struct TypeList {};

// The probes are never converted. Being `&&`, a conversion is no worse a match than a member's template constructor.

/// Only a constructor that takes anything takes this.
struct NoMember {};

/// Converts to what `Picks`. It also ties with a constructor that takes anything, which a compiler would otherwise
/// compile for it.
template <class Picks>
struct Only {
    template <class Type>
        requires(Picks::template kPicks<Type> || std::is_convertible_v<NoMember, Type>)
    operator Type() &&;
};

template <class T>
struct BasesOf {
    template <class Type>
    static constexpr bool kPicks = std::is_base_of_v<Type, T> && !std::is_same_v<Type, T>;
};

/// Initialises only a union that has no description, as an anonymous one has none. The private conversion keeps it out
/// of a member's own members.
template <template <class> class IsDescribed>
struct BareUnion {
    template <class Type>
        requires(std::is_union_v<Type> && !IsDescribed<Type>::value)
    operator Type() &&;

private:
    template <class Type>
    operator Type() &&;
};

/// An optional that takes whatever its value takes, so a second way in would be ambiguous.
template <class T>
concept ConvertsByItself = requires(T& optional) {
    optional.has_value();
    requires std::is_scalar_v<typename T::value_type> || std::is_aggregate_v<typename T::value_type>;
};

/// Initialises any member of `T` but no base, so that braces go on into the bases' members.
template <class T, bool WithUnions = true, std::size_t = 0>
struct MemberOf {
    template <class Member>
        requires(!std::is_base_of_v<Member, T> && !ConvertsByItself<Member> && (WithUnions || !std::is_union_v<Member>))
    operator Member() && {
        std::abort();
    }
};

template <class T>
concept HasBase = Arity<0>::kTakes<T, Only<BasesOf<T>>> && !Arity<0>::kTakes<T, Only<BasesOf<void>>>;

/// Whether a member follows the first `Count`, which empty braces can't make.
template <class T, std::size_t Count>
concept HasMoreThan = Arity<Count>::template kTakes<T, MemberOf<T>> || Arity<Count>::template kTakes<T, NoMember>;

template <class T, std::size_t Low = 0, std::size_t High = kMostBoundMembers>
constexpr std::size_t mostBraces() noexcept {
    constexpr std::size_t middle = High - Low > 8 ? Low + 4 : (Low + High + 1) / 2; // most types have few
    if constexpr (Low == High) {
        return Low;
    } else if constexpr (Arity<middle>::template kTakes<T>) {
        return mostBraces<T, middle, High>();
    } else {
        return mostBraces<T, Low, middle - 1>();
    }
}

template <class T, std::size_t... Numbers>
concept TakesInBraces = requires { T{MemberOf<T, true, Numbers>{}...}; };

/// These are all its members. Parentheses never spill into an array's elements, which would count as members.
template <class T, std::size_t... Numbers>
concept TakesInParentheses = requires { T(MemberOf<T, false, Numbers>{}...); } && !requires {
    T{MemberOf<T, true, Numbers>{}..., {}};
} && !requires { T{MemberOf<T, true, Numbers>{}..., NoMember{}}; };

/// For an aggregate with a member that empty braces can't make.
template <class T, std::size_t... Numbers>
constexpr std::size_t countByConversions() noexcept {
    constexpr std::size_t count = sizeof...(Numbers);
    if constexpr (TakesInBraces<T, Numbers...> && !TakesInBraces<T, Numbers..., count>) {
        return TakesInParentheses<T, Numbers...> ? count : 0;
    } else if constexpr (count < kMostBoundMembers) {
        return countByConversions<T, Numbers..., count>();
    } else {
        return 0;
    }
}

/// 0 unless the members can be bound. A const or a reference member makes a type unassignable.
template <class T, template <class> class IsDescribed>
constexpr std::size_t countMembers() noexcept {
    // NOLINTNEXTLINE(bugprone-branch-clone): the second test compiles only for an aggregate
    if constexpr (!std::is_class_v<T> || !std::is_aggregate_v<T> || std::is_empty_v<T>) {
        return 0;
    } else if constexpr (!std::is_move_assignable_v<T> || requires { std::tuple_size<T>::value; } || HasBase<T>) {
        return 0;
    } else if constexpr (constexpr std::size_t count = mostBraces<T>();
                         !Arity<count>::template kTakes<T> || HasMoreThan<T, count>) {
        return countByConversions<T>();
    } else {
        return []<std::size_t... Positions>(std::index_sequence<Positions...>) {
            return (Arity<Positions>::template kTakes<T, BareUnion<IsDescribed>> || ...) ? 0 : sizeof...(Positions);
        }(std::make_index_sequence<count>{});
    }
}

/// The addresses of an aggregate's members, with their types.
template <class... Members>
struct Bound {
    using Types = TypeList<Members...>;

    const void* addresses[sizeof...(Members)];
};

struct Binder {
    template <class... Members>
    static constexpr Bound<Members...> of(const Members&... members) noexcept {
        return {{const_cast<const void*>(static_cast<const volatile void*>(__builtin_addressof(members)))...}};
    }
};

template <std::size_t Count, class T>
constexpr auto bindMembers(const T& whole) noexcept {
    return Arity<Count>::template bindOrElseWriteFieldsForThisType<Binder>(whole);
}

/// Gives a `T`'s members addresses at compile time.
template <class T>
union Unbuilt {
    constexpr Unbuilt() noexcept : none{} {}
    constexpr ~Unbuilt() {} // NOLINT(modernize-use-equals-default): that would be deleted

    char none;
    T value;
};

template <class T>
#ifdef __clang__ // version 14 takes the union for no literal type
[[clang::no_destroy]] inline const Unbuilt<T> kUnbuilt{};
#else
inline constexpr Unbuilt<T> kUnbuilt{};
#endif

/// Older compilers take the address of a member as a template's argument only inside a struct.
struct MemberAddress {
    const void* address;
};

/// The last identifier in the compiler's name for this function.
template <MemberAddress Member>
constexpr auto nameAt() noexcept {
#if defined(_MSC_VER) && !defined(__clang__)
    const char* end = __FUNCSIG__ + sizeof __FUNCSIG__ - sizeof "(void) noexcept";
#else
    const char* end = __PRETTY_FUNCTION__ + sizeof __PRETTY_FUNCTION__ - 1;
#endif
    const auto isInName = [](char letter) {
        return (letter & 0x80) != 0 || letter == '_' || (letter >= '0' && letter <= '9') ||
               ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
    };
    while (!isInName(end[-1])) {
        --end;
    }
    const char* start = end;
    while (isInName(start[-1])) {
        --start;
    }
    return std::string_view{start, static_cast<std::size_t>(end - start)};
}

template <class T, std::size_t Count>
inline constexpr auto kBoundUnbuilt = bindMembers<Count>(kUnbuilt<T>.value);

template <class T, class... Members>
constexpr bool areAligned(TypeList<Members...> /*members*/) noexcept {
    return ((alignof(Members) <= alignof(T)) && ...);
}

/// Comparing the addresses with null would not do: g++ can't, under -fsanitize=undefined.
template <auto Addresses>
struct AreConstant {};

/// A bit-field has no address, and a member of a packed struct none that can be used.
template <class T, std::size_t Count>
concept HasAddressableMembers = Count != 0 && requires {
    typename AreConstant<bindMembers<Count>(kUnbuilt<T>.value)>;
    requires areAligned<T>(typename decltype(bindMembers<Count>(kUnbuilt<T>.value))::Types{});
};

} // namespace gamekit::detail
