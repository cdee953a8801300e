#pragma once

#include "../core/entity_id.hpp"

#include <vector>

namespace gamekit {

/// All the members that SaveFormat::loadInto added, in the order of the file.
struct LoadedMembers : std::vector<EntityId> {
    /// Those that were passed to `save`, in that order, unless they lay below another of the part. For a whole save,
    /// its roots.
    std::vector<EntityId> roots;
};

} // namespace gamekit
