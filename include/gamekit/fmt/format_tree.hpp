#pragma once

#include "../ecs/world.hpp"
#include "../entity/entity.hpp"
#include "detail/tree_text.hpp"

#include <string>

namespace gamekit {

/// An entity and its descendants, one indented line each: `0v1 Active definition=ship indexed=[pos] local=[lamp]`.
[[nodiscard]] inline std::string formatTree(const Entity& root) {
    std::string text;
    detail::appendTree(text, root);
    return text;
}

/// As above, from a pointer. Throws StaleHandle if it is null.
[[nodiscard]] inline std::string formatTree(const EntityPtr& root) {
    if (!root) {
        detail::fail<StaleHandle>({"formatTree"}, "the entity is null; check the pointer first");
    }
    return formatTree(*root);
}

/// The tree of each root member, in adoption order. It builds no objects.
[[nodiscard]] inline std::string formatTree(const World& world) {
    const detail::Members& members = detail::WorldAccess::core(world).members;
    std::string text;
    for (const EntityId id : members.rootIds()) {
        if (const Entity* object = members.table.object(id.index())) {
            detail::appendTree(text, *object);
        } else {
            detail::appendMember(text, world, id, EntityState::Active);
            text += '\n';
        }
    }
    return text;
}

} // namespace gamekit
