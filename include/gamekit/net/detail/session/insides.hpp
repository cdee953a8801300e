#pragma once

// What the bodies of net/ take from the library's insides, besides what is in basics.hpp.

#include "../../../core/detail/lifetime.hpp"
#include "../../../core/detail/step.hpp"
#include "../../../ecs/detail/commands/settle.hpp"
#include "../../../ecs/world.hpp"
#include "../../../state/schema.hpp"
#include "../../../wire/detail/printable.hpp"

namespace gamekit::net::detail {

using gamekit::detail::printable;
using gamekit::detail::StepScope;

/// World::settle, with errors that name the game's own call.
inline void settle(World& world, const char* operation) {
    gamekit::detail::settle(gamekit::detail::WorldAccess::core(world).commands, operation);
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
