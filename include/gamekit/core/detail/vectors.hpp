#pragma once

#include <cstddef>
#include <vector>

namespace gamekit::detail {

/// Makes room for `count` elements, growing geometrically, so that the insertions that follow can't fail.
template <class T>
void reserveAtLeast(std::vector<T>& items, std::size_t count) {
    if (count > items.capacity()) {
        const std::size_t grown = items.capacity() + (items.capacity() / 2);
        items.reserve(count > grown ? count : grown);
    }
}

template <class T>
void reserveOneMore(std::vector<T>& items) {
    reserveAtLeast(items, items.size() + 1);
}

/// Moves the elements that pass `keep` to the front, in order, and drops the others.
template <class T, class Predicate>
void keepIf(std::vector<T>& items, Predicate keep) {
    std::size_t kept = 0;
    for (T& item : items) {
        if (keep(item)) {
            if (&items[kept] != &item) {
                items[kept] = std::move(item);
            }
            ++kept;
        }
    }
    while (items.size() > kept) {
        items.pop_back();
    }
}

template <class T>
void freeAll(std::vector<T>& items) noexcept {
    std::vector<T>{}.swap(items);
}

} // namespace gamekit::detail
