#pragma once

// A call that takes a value by value would copy it through the stack. So each has a twin for very large types, which
// takes a reference and moves on from a `Staged`.

#include "../keys.hpp"
#include "owned.hpp"

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace gamekit::detail {

inline constexpr std::size_t kLargestOnStack = 16384;

template <class T>
concept Large = sizeof(T) > kLargestOnStack;

template <class Key>
concept KeyOfLarge = Large<ValueOf<Key>>;

/// What a parameter of the key's type could be made from, if that type is large.
template <class Given, class Key>
concept LargeValueFor = KeyOfLarge<Key> && std::is_convertible_v<Given, ValueOf<Key>>;

/// A `T` to move from, made from an argument on the heap. Moving plain data only reads it, so that is used as it is.
template <class T>
class Staged {
public:
    template <class Given>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it is never copied or moved
    explicit Staged(Given&& given) {
        if constexpr (std::same_as<std::remove_cvref_t<Given>, T> && std::is_trivially_copyable_v<T> &&
                      std::is_trivially_move_constructible_v<T> && std::is_trivially_move_assignable_v<T>) {
            value_ = const_cast<T*>(std::addressof(given));
        } else {
            copy_ = makeOwned<T>(static_cast<Given&&>(given));
            value_ = copy_.get();
        }
    }

    T& operator*() const noexcept { return *value_; }

private:
    Owned<T> copy_;
    T* value_;
};

} // namespace gamekit::detail
