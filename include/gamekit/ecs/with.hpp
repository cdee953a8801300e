#pragma once

#include "../core/detail/large_values.hpp"
#include "../core/detail/owned.hpp"
#include "../core/keys.hpp"

#include <utility>

namespace gamekit {

/// A component value and its key, for World::spawn. Make one with `with`.
template <class T>
struct KeyedValue {
    const ComponentKeyBase* key; ///< The store that the value is for.
    T value;                     ///< The value, which this object owns.
};

/// A very large value and its key. The value is on the heap.
template <detail::Large T>
struct KeyedValue<T> {
private:
    detail::Owned<T> owned_;

public:
    /// Makes the value from `given`.
    template <class Given = T>
    KeyedValue(const ComponentKeyBase* valueKey, Given&& given)
        : owned_{detail::makeOwned<T>(std::forward<Given>(given))}, key{valueKey}, value{*owned_} {}

    /// Copies the value.
    KeyedValue(const KeyedValue& other) : KeyedValue{other.key, std::as_const(other.value)} {}

    /// Takes the value over.
    KeyedValue(KeyedValue&&) noexcept = default;

    const ComponentKeyBase* key; ///< The store that the value is for.
    T& value;                    ///< The value, which this object owns.
};

/// Pairs a value with its key. The key alone gives the type, so `with(POS, {1, 2})` works.
template <detail::NamedComponentKey Key>
    requires(!detail::KeyOfLarge<Key>)
// NOLINTNEXTLINE(performance-unnecessary-value-param): only a type with no move constructor is copied
[[nodiscard]] KeyedValue<detail::ValueOf<Key>> with(Key&& key, detail::ValueOf<Key> value) {
    return {&key, std::move(value)};
}

/// As above, for a very large value.
template <detail::NamedComponentKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
[[nodiscard]] KeyedValue<detail::ValueOf<Key>> with(Key&& key, Given&& value) {
    return {&key, std::forward<Given>(value)};
}

} // namespace gamekit
