#pragma once

#include <gamekit/spatial.hpp>

namespace support {

/// The key of a component that can be written, but that a Grid follows as it does a const one.
template <class T>
struct TrackedKey : gamekit::ComponentKey<T> {
    using gamekit::ComponentKey<T>::ComponentKey;
};

} // namespace support

template <class T>
inline constexpr bool gamekit::spatial::detail::kIsCheapToTrack<support::TrackedKey<T>> = true;
