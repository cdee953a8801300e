#pragma once

#include "../core/keys.hpp"

#include <utility>

namespace gamekit {

/// A component value and its key, for World::spawn. Make one with `with`.
template <class T>
struct KeyedValue {
    const ComponentKey<T>* key; ///< The store that the value is for.
    T value;                    ///< The value, which this object owns.
};

/// Pairs a value with its key. The key alone gives the type, so `with(POS, {1, 2})` works.
template <detail::NamedComponentKey Key>
// NOLINTNEXTLINE(performance-unnecessary-value-param): only a type with no move constructor is copied
[[nodiscard]] KeyedValue<detail::ValueOf<Key>> with(Key&& key, detail::ValueOf<Key> value) {
    return {&key, std::move(value)};
}

} // namespace gamekit
