#pragma once

#include "vector.hpp"

#include <cstddef>
#include <cstdlib>
#include <type_traits>

namespace gamekit::detail {

/// Sorts by a member, or by the items themselves. It is qsort because each std::sort slows every user's build.
template <auto Member = nullptr, class T>
void sortItems(T* items, std::size_t count) noexcept {
    static_assert(std::is_trivially_copyable_v<T>);
    constexpr auto compare = [](const void* left, const void* right) {
        const T& a = *static_cast<const T*>(left);
        const T& b = *static_cast<const T*>(right);
        if constexpr (std::is_null_pointer_v<decltype(Member)>) {
            return static_cast<int>(b < a) - static_cast<int>(a < b);
        } else {
            return static_cast<int>(b.*Member < a.*Member) - static_cast<int>(a.*Member < b.*Member);
        }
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

} // namespace gamekit::detail
