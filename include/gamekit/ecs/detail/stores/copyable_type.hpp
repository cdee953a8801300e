#pragma once

#include "value_type.hpp"

#include <new>

namespace gamekit::detail {

/// A ValueType that can also be copied, as snapshots and definitions need.
struct CopyableType : ValueType {
    void (*copyConstruct)(void* place, const void* source);
};

template <class T>
void copyConstructAt(void* place, const void* source) {
    ::new (place) T(*static_cast<const T*>(source));
}

template <class T>
inline constexpr CopyableType kCopyableType{kValueType<T>, &copyConstructAt<T>};

} // namespace gamekit::detail
