#pragma once

#include <array>
#include <string_view>
#include <type_traits>

namespace gamekit {

namespace detail {

/// What `enumNames<Enum>` is until it is specialised.
struct NoEnumNames {};

template <class Enum>
struct EnumName {
    std::string_view name;
    Enum value;
};

} // namespace detail

/// Gives a value of an enum the name that files, diffs and views use for it.
template <class Enum>
    requires std::is_enum_v<Enum>
[[nodiscard]] constexpr detail::EnumName<Enum> enumName(std::string_view name, Enum value) noexcept {
    return {name, value};
}

/// The names of an enum's values. Specialise it next to the enum, at global scope:
/// `template <> inline constexpr auto gamekit::enumNames<Job> = std::array{enumName("idle", Job::Idle)};`
/// A value may have several names: files may use any, and the first is the one that is written.
template <class Enum>
inline constexpr auto enumNames = detail::NoEnumNames{};

} // namespace gamekit
