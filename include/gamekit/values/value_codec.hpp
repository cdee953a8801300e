#pragma once

namespace gamekit {

namespace detail {

/// The base of `ValueCodec<T>` until it is specialised.
struct NoCodec {};

} // namespace detail

/// Describes any type through another that is describable already. It takes the place of `fields`. Specialise it at
/// global scope, with `static Other encode(const T&)` and `static T decode(Other)`. To refuse a value, `decode` throws
/// a std::exception, or returns a `std::optional<T>` that is empty.
template <class T>
struct ValueCodec : detail::NoCodec {};

} // namespace gamekit
