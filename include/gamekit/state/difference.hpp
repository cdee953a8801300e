#pragma once

#include "../core/entity_id.hpp"

#include <string>

namespace gamekit {

/// Where two snapshots part, as found by `diff`.
struct Difference {
    EntityId entity;   ///< Null for a context, and for the state of the allocator.
    std::string key;   ///< The key's label. Empty for what is no value: then `field` says what, such as "parent".
    std::string field; ///< The path within the value, such as `plates[2].hp`. Empty for the value as a whole.
    std::string left;  ///< What the first snapshot has there.
    std::string right; ///< What the second has.

    /// One line, such as `entity 12v3, "pos".x: 1.5 vs 2`.
    [[nodiscard]] std::string message() const;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "difference.ipp"
#endif
