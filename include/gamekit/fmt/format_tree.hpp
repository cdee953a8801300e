#pragma once

#include "../ecs/world.hpp"
#include "../entity/entity.hpp"
#include "detail/tree_text.hpp"

#include <string>

namespace gamekit {

/// An entity and its descendants, one indented line each: `0v1 Active definition=ship indexed=[pos] local=[lamp]`.
[[nodiscard]] inline std::string formatTree(const Entity& root) {
    std::string text;
    if (const detail::Membership* world = detail::nodeOf(root).owner) {
        world->awaitTurn();
    }
    detail::appendTree(text, const_cast<Entity&>(root));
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
    detail::WorldCore& core = detail::WorldAccess::core(world);
    std::string text;
    for (const EntityId id : detail::rootIds(core.storage)) {
        detail::appendTree(text, core.objects.spotAt(id.index()));
    }
    return text;
}

} // namespace gamekit
