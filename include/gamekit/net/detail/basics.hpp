#pragma once

// What all of net/ takes from the library's insides: how to refuse a call, word a message, own and unwind.

#include "../../core/detail/fail.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/errors.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace gamekit::net::detail {

using gamekit::detail::fail;
using gamekit::detail::FirstError;
using gamekit::detail::join;
using gamekit::detail::makeOwned;
using gamekit::detail::Owned;
using gamekit::detail::Pinned;
using gamekit::detail::ScopeExit;
using gamekit::detail::toText;

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

inline void require(bool condition, const char* operation, const char* remedy) {
    if (!condition) {
        fail<InvalidOperation>({operation}, remedy);
    }
}

} // namespace gamekit::net::detail
