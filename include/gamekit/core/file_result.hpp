#pragma once

#include "detail/compiler.hpp"
#include "detail/fail.hpp"
#include "errors.hpp"

#include <string>
#include <utility>

namespace gamekit {

/// A save can't be written. The file that it would have replaced is as it was.
class GAMEKIT_DETAIL_VISIBLE SaveError : public Error {
public:
    using Error::Error;
};

/// What the `try` forms return in place of throwing LoadError or SaveError.
class [[nodiscard]] FileResult {
public:
    /// Success.
    FileResult() = default;

    /// A failure, unless the message is empty.
    explicit FileResult(std::string message) noexcept : message_{detail::asMessage(std::move(message))} {}

    /// True for success.
    explicit operator bool() const noexcept { return message_.empty(); }

    /// The file, the place and the cause. Empty for success.
    [[nodiscard]] const std::string& message() const noexcept { return message_; }

private:
    std::string message_;
};

namespace detail {

template <class E>
void raiseUnless(const FileResult& result) {
    if (!result) {
        raise<E>(result.message());
    }
}

} // namespace detail
} // namespace gamekit
