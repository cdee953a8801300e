#pragma once

#include "../core/detail/fail.hpp"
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
    [[nodiscard]] std::string message() const {
        const bool keyed = !key.empty();
        const bool dotted = keyed && !field.empty() && field.front() != '[';
        return detail::asMessage(
            detail::join({entity ? "entity " : "World", entity ? detail::toText(entity) : "", ", ", keyed ? "\"" : "",
                          key, keyed ? "\"" : "", dotted ? "." : "", field, ": ", left, " vs ", right}));
    }
};

} // namespace gamekit
