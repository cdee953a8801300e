#pragma once

#include "../core/detail/unwind.hpp"
#include "../core/detail/vector.hpp"
#include "../entity/entity.hpp"
#include "world.hpp"

#include <cstdint>
#include <utility>

namespace gamekit {

/// A system that ticks the effects of every member in id order, each followed by its unowned descendants.
inline void tickEffects(World& world, float delta, std::uint64_t /*tick*/ = 0) {
    detail::WorldCore& core = detail::WorldAccess::core(world);
    core.members.guard.requireSerial({"tickEffects"});
    // Effects may change the trees, so their entities are gathered first.
    detail::Vector<EntityPtr> hosts = std::exchange(core.scratchObjects, {});
    core.members.table.eachObject([&](Entity& member) {
        for (Entity* entity = &member; entity != nullptr;) {
            const detail::EntityNode& node = detail::nodeOf(*entity);
            const bool ours = entity == &member || node.owner == nullptr;
            if (ours && node.extras && !node.extras->effects.empty()) {
                hosts.push_back(entity->share());
            }
            entity = detail::Tree::next(member, *entity, ours);
        }
    });
    detail::FirstError errors;
    world.runPhase([&] {
        for (const EntityPtr& host : hosts) {
            detail::LocalParts::tickEffects(*host, delta, errors);
        }
        hosts.clear();
    });
    core.scratchObjects = std::move(hosts);
    errors.rethrow();
}

} // namespace gamekit
