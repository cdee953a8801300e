#pragma once

#include "detail/build_mode.hpp"
#include "detail/compiler.hpp"
#include "detail/utf8.hpp"

#include <exception>
#include <stdexcept>
#include <string>

namespace gamekit {

/// The base of every error that gamekit raises. The message names the operation, the cause and the way out.
class GAMEKIT_DETAIL_VISIBLE Error : public std::runtime_error {
public:
    /// `what()` is valid UTF-8: it has `?` for each byte of the message that is not.
    explicit Error(const std::string& message) : std::runtime_error{detail::asMessage(message)} {}
};

/// A key, value or name is already there.
class GAMEKIT_DETAIL_VISIBLE DuplicateRegistration : public Error {
public:
    using Error::Error;
};

/// A store, value or name that the call needs is not there.
class GAMEKIT_DETAIL_VISIBLE MissingRegistration : public Error {
public:
    using Error::Error;
};

/// The entity is null, released or another World's.
class GAMEKIT_DETAIL_VISIBLE StaleHandle : public Error {
public:
    using Error::Error;
};

/// The call is not allowed now, or not with these arguments.
class GAMEKIT_DETAIL_VISIBLE InvalidOperation : public Error {
public:
    using Error::Error;
};

/// A batch of deferred commands was rejected whole.
class GAMEKIT_DETAIL_VISIBLE BatchConflict : public Error {
public:
    using Error::Error;
};

/// A World is full, or another stated limit was reached.
class GAMEKIT_DETAIL_VISIBLE CapacityExceeded : public Error {
public:
    using Error::Error;
};

/// A save or a definition file can't be read.
class GAMEKIT_DETAIL_VISIBLE LoadError : public Error {
public:
    using Error::Error;
};

/// Receives the message of an error that can't be thrown. The program aborts if it returns.
using FatalHandler = void (*)(const char* message);

/// Receives an exception from a hook that ran inside a destructor. It must not throw.
using DestructorErrorHandler = void (*)(std::exception_ptr error);

namespace detail {
GAMEKIT_DETAIL_VISIBLE inline FatalHandler fatalHandler = nullptr;
GAMEKIT_DETAIL_VISIBLE inline DestructorErrorHandler destructorErrorHandler = nullptr;
} // namespace detail

/// Sets where errors go under `-fno-exceptions`, and returns the previous handler. Null prints to stderr.
inline FatalHandler setFatalHandler(FatalHandler handler) noexcept {
    const FatalHandler previous = detail::fatalHandler;
    detail::fatalHandler = handler;
    return previous;
}

/// Sets where a hook's exception goes when a destructor ran it, and returns the previous handler. Null prints to
/// stderr.
inline DestructorErrorHandler setDestructorErrorHandler(DestructorErrorHandler handler) noexcept {
    const DestructorErrorHandler previous = detail::destructorErrorHandler;
    detail::destructorErrorHandler = handler;
    return previous;
}

} // namespace gamekit
