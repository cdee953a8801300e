#pragma once

#include "../values/fields.hpp"

#include <compare>
#include <cstdint>
#include <tuple>

namespace gamekit::timers {

/// Names one post to one Queue, through restores and saves. Keep it in a component to cancel that post. Null by
/// default.
struct Handle {
    std::uint64_t tick = 0;   ///< When it is due.
    std::uint64_t number = 0; ///< Which post to its Queue it was, from 1.

    /// False for the null handle. To ask whether a post still waits, use Queue::contains.
    constexpr explicit operator bool() const noexcept { return number != 0; }

    /// The order in which posts are taken.
    friend constexpr std::strong_ordering operator<=>(const Handle&, const Handle&) noexcept = default;
};

} // namespace gamekit::timers

/// A Handle is simulation state.
template <>
inline constexpr auto gamekit::fields<gamekit::timers::Handle> =
    std::tuple{field("tick", &timers::Handle::tick), field("number", &timers::Handle::number)};
