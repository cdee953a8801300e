#pragma once

// A small family of plain data that nobody observes or dresses. No users' code runs while it is made, so its values
// go straight from the prefab to the stores, and its links straight into the hierarchy.

#include "../../core/detail/unwind.hpp"
#include "../../ecs/detail/world_core.hpp"
#include "prefab.hpp"

#include <cstddef>
#include <span>

namespace gamekit::detail {

inline constexpr std::size_t kMostPlainMembers = 64; // their ids, and the root's values, are listed on the stack

inline bool isPlainInstance(const Storage& storage, const Prefab& prefab) noexcept {
    bool plain = prefab.members.size() <= kMostPlainMembers && prefab.rootPlan->count <= kMostPlainMembers &&
                 !prefab.members[0].needsObject && prefab.references.empty();
    for (std::size_t number = 0; plain && number < prefab.members.size(); ++number) {
        plain = storage.signatures.shapes()[prefab.members[number].plan->shape].direct;
    }
    return plain;
}

/// Spawns all members or none, into a World that has room.
inline EntityId spawnPlainInstance(WorldCore& world, const Prefab& prefab, std::span<void* const> overrides) {
    Storage& storage = world.storage;
    const std::size_t count = prefab.members.size();
    const std::size_t blocks = storage.ids().blockCount();
    EntityId ids[kMostPlainMembers];
    std::size_t reserved = 0;
    ScopeExit undo{[&] {
        while (reserved-- > 0) {
            storage.ids().cancel(ids[reserved], blocks);
        }
    }};
    for (const Prefab::Member& member : prefab.members) {
        const EntityId id = storage.ids().reserve(member.plan->shape);
        ids[reserved++] = id;
        world.spawner.prepare(*member.plan, id.index());
        if (count > 1) {
            storage.prepareLinks(id.index());
        }
    }
    undo.dismiss();

    void* rootValues[kMostPlainMembers];
    for (std::size_t position = 0; position < prefab.rootPlan->count; ++position) {
        rootValues[position] = position < overrides.size()
                                   ? overrides[position]
                                   : const_cast<void*>(prefab.members[0].addresses[position - overrides.size()]);
    }
    world.spawner.fill(*prefab.rootPlan, ids[0], rootValues, prefab.members[0].origin.number);
    for (std::size_t number = 1; number < count; ++number) {
        const Prefab::Member& member = prefab.members[number];
        // Moving from plain data leaves it as it is.
        world.spawner.fill(*member.plan, ids[number], const_cast<void* const*>(member.addresses.data()),
                           member.origin.number);
        storage.link(ids[number].index(), ids[member.parent].index());
    }
    return ids[0];
}

} // namespace gamekit::detail
