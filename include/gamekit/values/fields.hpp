#pragma once

#include <string_view>
#include <tuple>
#include <type_traits>

namespace gamekit {

namespace detail {

/// What `fields<T>` is until it is specialised.
struct NoFields {};

template <class Owner, class Member>
struct Field {
    using Value = Member;
    std::string_view name;
    Member Owner::* member;
};

template <class Owner, class Member>
struct TransientField {
    using Value = Member;
    Member Owner::* member;
};

} // namespace detail

/// Gives a data member, its own or inherited, the name that diffs and files use for it.
template <class Owner, class Member>
[[nodiscard]] constexpr detail::Field<Owner, Member> field(std::string_view name, Member Owner::* member) noexcept {
    static_assert(!std::is_function_v<Member>, "field() takes a data member, not a member function");
    static_assert(!std::is_const_v<Member>, "field() needs a member that a load can assign: remove its const");
    return {name, member};
}

/// Lists a data member in `fields` as one that is not state, such as a cache. Checksums, diffs, files and trackers skip
/// it, and Schema::audit accepts that. Snapshots still copy it. It may be of any type.
template <class Owner, class Member>
[[nodiscard]] constexpr detail::TransientField<Owner, Member> transient(Member Owner::* member) noexcept {
    static_assert(!std::is_function_v<Member>, "transient() takes a data member, not a member function");
    return {member};
}

/// The members of `T` that checksums, diffs, saves and definition files see. Specialise it next to `T`, at global
/// scope: `template <> inline constexpr auto gamekit::fields<Pos> = std::tuple{field("x", &Pos::x)};`
/// Aggregates, numbers, enums, strings, EntityId, bitsets, durations, empty types and standard containers of them need
/// none.
template <class T>
inline constexpr auto fields = detail::NoFields{};

} // namespace gamekit
