#pragma once

// All that net/ takes from the library's insides: how to refuse a call, word a message, unwind, and tell
// whether what it borrowed is still there.

#include "../../core/detail/fail.hpp"
#include "../../core/detail/lifetime.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/errors.hpp"
#include "../../ecs/world.hpp"
#include "../../state/schema.hpp"
#include "../../wire/detail/printable.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace gamekit::net::detail {

using gamekit::detail::fail;
using gamekit::detail::FirstError;
using gamekit::detail::join;
using gamekit::detail::Pinned;
using gamekit::detail::printable;
using gamekit::detail::ScopeExit;
using gamekit::detail::toText;

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

inline void require(bool condition, const char* operation, const char* remedy) {
    if (!condition) {
        fail<InvalidOperation>({operation}, remedy);
    }
}

/// Refuses the workers of an eachParallel.
inline void requireSerial(const World& world, const char* operation) {
    gamekit::detail::WorldAccess::core(world).storage.guard.requireSerial({operation});
}

/// Watches a World and its Schema, for a destructor that may run after theirs.
class Borrowed {
public:
    Borrowed(const World& world, const Schema& schema)
        : world_{gamekit::detail::WorldAccess::core(world).lifetime.watch()},
          schema_{gamekit::detail::StateAccess::lifetime(schema).watch()} {}

    [[nodiscard]] bool areThere() const noexcept { return !world_.hasEnded() && !schema_.hasEnded(); }

private:
    gamekit::detail::Lifetime::Watch world_;
    gamekit::detail::Lifetime::Watch schema_;
};

} // namespace gamekit::net::detail
