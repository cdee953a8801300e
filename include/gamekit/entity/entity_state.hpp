#pragma once

#include <cstdint>

namespace gamekit {

/// Which lifecycle hooks have run on an Entity.
enum class EntityState : std::uint8_t {
    Detached, ///< Inactive, and either a root or inside a detached subtree.
    Attached, ///< Has a parent and has had `onAttach`, but is inactive.
    Active,   ///< Has had `onActivate`.
    Disposed, ///< Finished for good.
};

} // namespace gamekit
