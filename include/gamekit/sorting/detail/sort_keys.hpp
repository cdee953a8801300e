#pragma once

#include "../../core/detail/vector.hpp"
#include "../../core/entity_id.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// Keys are kept from pass to pass, so they must own all that their order depends on.
template <class Key>
inline constexpr bool kIsSortKey =
    std::is_arithmetic_v<Key> || std::is_enum_v<Key> || std::same_as<Key, EntityId> || std::same_as<Key, std::string>;
template <class... Parts>
inline constexpr bool kIsSortKey<std::tuple<Parts...>> = (kIsSortKey<Parts> && ...);
template <class First, class Second>
inline constexpr bool kIsSortKey<std::pair<First, Second>> = kIsSortKey<First> && kIsSortKey<Second>;

/// A key, and the position of its member among a query's matches.
template <class Key>
struct Ranked {
    GAMEKIT_DETAIL_INLINE bool operator<(const Ranked& other) const noexcept {
        return key != other.key ? key < other.key : row < other.row;
    }

    Key key;
    std::uint32_t row;
};

template <class Key>
concept SortsByDigits =
    std::same_as<Key, float> || std::same_as<Key, double> || (std::integral<Key> && sizeof(Key) <= 8);

/// A number that sorts as the key does.
template <SortsByDigits Key>
GAMEKIT_DETAIL_INLINE auto digitsOf(Key key) noexcept {
    using Digits = std::conditional_t<sizeof(Key) <= 4, std::uint32_t, std::uint64_t>;
    constexpr Digits sign = Digits{1} << ((8 * sizeof(Digits)) - 1);
    if constexpr (std::floating_point<Key>) {
        const auto bits = std::bit_cast<Digits>(key);
        return bits < sign ? sign + bits : sign - (bits - sign); // both zeros give the same
    } else {
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number
        return static_cast<Digits>(key) ^ (std::is_signed_v<Key> ? sign : 0);
    }
}

/// The items must come in the order of their rows.
template <class Key>
void sortRanked(Vector<Ranked<Key>>& items, [[maybe_unused]] Vector<Ranked<Key>>& scratch) {
    if constexpr (SortsByDigits<Key>) {
        if (items.size() > 128) {
            scratch.resize(items.size());
            for (unsigned shift = 0; shift < 8 * sizeof(digitsOf(Key{})); shift += 8) {
                const auto digitOf = [shift](const Ranked<Key>& item) {
                    return static_cast<std::uint8_t>(digitsOf(item.key) >> shift);
                };
                std::array<std::uint32_t, 256> next{};
                for (const Ranked<Key>& item : items) {
                    ++next[digitOf(item)];
                }
                if (next[digitOf(items[0])] == items.size()) {
                    continue;
                }
                for (std::uint32_t before = 0; std::uint32_t& count : next) {
                    before += std::exchange(count, before);
                }
                for (const Ranked<Key>& item : items) {
                    scratch[next[digitOf(item)]++] = item;
                }
                items.swap(scratch);
            }
            return;
        }
    }
    std::sort(items.begin(), items.end());
}

} // namespace gamekit::detail
