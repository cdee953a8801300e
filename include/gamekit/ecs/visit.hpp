#pragma once

#include <cstdint>

namespace gamekit {

/// What a visitor may return, in order to end its query early.
enum class Visit : std::uint8_t {
    Continue, ///< Go on to the next match.
    Stop,     ///< Visit no more.
};

/// In a Query's type, a component that matches may lack. The visitor gets a `T*` for it. See Query::optional.
template <class T>
struct Optional {};

/// In a Query's type, a component of each match's parent. The visitor gets a `const T*` for it. See Query::parent.
template <class T>
struct OfParent {};

/// In a Query's type, a component of each match's target. The visitor gets a `const T*` for it. See Query::target.
template <class T>
struct OfTarget {};

} // namespace gamekit
