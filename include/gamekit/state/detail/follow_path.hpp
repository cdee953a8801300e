#pragma once

#include "../../ecs/detail/objects/defined_value.hpp"
#include "../../ecs/detail/objects/origin.hpp"
#include "../../ecs/detail/world_core.hpp"

#include <cstdint>
#include <string_view>

namespace gamekit::detail {

/// The member that a definition's path means for a live holder. Goes by what the children were made as. Null if the
/// member is no longer there.
[[nodiscard]] inline EntityId followPath(const WorldCore& world, std::uint32_t holder,
                                         const MemberPath& path) noexcept {
    const Hierarchy& hierarchy = world.storage.hierarchy;
    std::uint32_t at = path.fromParent ? hierarchy.parentOf(holder) : holder;
    std::string_view rest = path.names;
    for (bool more = rest != kRootPath; more && at != kNoIndex;) {
        std::string_view name;
        more = takeName(rest, name);
        for (at = hierarchy.firstChildOf(at); at != kNoIndex; at = hierarchy.nextOf(at)) {
            const Origin* const origin = world.origins.find(world.storage.records[at].origin);
            if (origin != nullptr && origin->role.name == name) {
                break;
            }
        }
    }
    return world.storage.idOrNull(at);
}

} // namespace gamekit::detail
