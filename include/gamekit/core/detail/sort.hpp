#pragma once

#include "vector.hpp"

#include <cstddef>
#include <cstdlib>
#include <type_traits>

namespace gamekit::detail {

template <auto Member, class T>
[[nodiscard]] GAMEKIT_DETAIL_INLINE const auto& sortKeyOf(const T& item) noexcept {
    if constexpr (std::is_null_pointer_v<decltype(Member)>) {
        return item;
    } else {
        return item.*Member;
    }
}

/// Sorts by a member, or by the items themselves. It is qsort because each std::sort slows every user's build.
template <auto Member = nullptr, class T>
void sortItems(T* items, std::size_t count) noexcept {
    static_assert(std::is_trivially_copyable_v<T>);
    constexpr auto compare = [](const void* left, const void* right) {
        const auto& a = sortKeyOf<Member>(*static_cast<const T*>(left));
        const auto& b = sortKeyOf<Member>(*static_cast<const T*>(right));
        return static_cast<int>(b < a) - static_cast<int>(a < b);
    };
    for (std::size_t next = 1; next < count; ++next) {
        if (compare(&items[next - 1], &items[next]) > 0) {
            std::qsort(items, count, sizeof(T), compare);
            return;
        }
    }
}

template <auto Member = nullptr, class T>
void sortBy(Vector<T>& items) noexcept {
    sortItems<Member>(items.data(), items.size());
}

/// The item that has this key, or null. The items are sorted by the same member.
template <auto Member = nullptr, class T, class Key>
[[nodiscard]] const T* findSorted(const Vector<T>& items, Key key) noexcept {
    for (std::size_t low = 0, high = items.size(); low != high;) {
        const std::size_t middle = low + ((high - low) / 2);
        const auto& found = sortKeyOf<Member>(items[middle]);
        if (found == key) {
            return &items[middle];
        }
        found < key ? low = middle + 1 : high = middle;
    }
    return nullptr;
}

} // namespace gamekit::detail
