#pragma once

#include "trees.hpp"

#include "../../../core/detail/sort.hpp"
#include "../../../entity/detail/lifecycle.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY Vector<EntityId> rootIds(const Storage& storage) {
    struct Root {
        std::uint64_t place;
        EntityId id;
    };
    storage.guard.awaitTurn("a walk of the roots");
    Vector<Root> roots;
    roots.reserve(storage.rootCount());
    storage.ids().eachLive([&](std::uint32_t index) {
        if (storage.hierarchy.parentOf(index) == kNoIndex) {
            roots.push_back({storage.records[index].place, storage.ids().idAt(index)});
        }
    });
    sortBy<&Root::place>(roots);
    Vector<EntityId> sorted;
    sorted.reserve(roots.size());
    for (const Root& root : roots) {
        sorted.push_back(root.id);
    }
    return sorted;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Trees::reparent(EntityId child, EntityId parent) {
    const IdPool& ids = storage_->ids();
    if (!storage_->isIdle() || !ids.isAlive(child) || !ids.isAlive(parent)) [[unlikely]] {
        requireMovable({"World::reparent", nullptr, child}, "use deferReparent");
        requireChangeable({"World::reparent", nullptr, parent});
    }
    if (!reparentQuietly("World::reparent", child, parent)) [[unlikely]] {
        FirstError errors;
        reparentWithHooks(child, parent, errors);
        errors.rethrow();
    }
}

GAMEKIT_DETAIL_BODY void Trees::reparentUnguarded(const char* operation, EntityId child, EntityId parent,
                                                  FirstError& errors) {
    if (!reparentQuietly(operation, child, parent)) {
        reparentWithHooks(child, parent, errors);
    }
}

GAMEKIT_DETAIL_BODY void Trees::unparent(EntityId id) {
    requireMovable({"World::unparent", nullptr, id}, "use deferUnparent");
    FirstError errors;
    unparentUnguarded(id, errors);
    errors.rethrow();
}

GAMEKIT_DETAIL_BODY void Trees::unparentUnguarded(EntityId id, FirstError& errors) {
    if (storage_->hierarchy.parentOf(id.index()) == kNoIndex) {
        return;
    }
    if (isActiveData(id.index())) {
        storage_->unlink(id.index());
    } else {
        Lifecycle::unparent(objects_->spotAt(id.index()), errors);
    }
}

GAMEKIT_DETAIL_BODY void Trees::setActive(EntityId id, bool active) {
    requireMovable({"World::setActive", nullptr, id}, "use deferSetActive");
    FirstError errors;
    setActiveUnguarded(id, active, errors);
    errors.rethrow();
}

GAMEKIT_DETAIL_BODY void Trees::setActiveUnguarded(EntityId id, bool active, FirstError& errors) {
    Lifecycle::setActive(objects_->spotAt(id.index()), active, errors);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Trees::reparentWithHooks(EntityId child, EntityId parent,
                                                                          FirstError& errors) {
    if (objects_->objectAt(child.index()) != nullptr) {
        objects_->obtain(parent.index());
    }
    Lifecycle::reparent(objects_->spotAt(child.index()), objects_->spotAt(parent.index()), errors);
}

GAMEKIT_DETAIL_BODY void Trees::requireMovable(const Site& site, const char* remedy) const {
    storage_->requireMembersFree(site, remedy);
    requireChangeable(site);
}

GAMEKIT_DETAIL_BODY void Trees::requireChangeable(const Site& site) const {
    storage_->requireAlive(site);
    if (Entity* nearest = storage_->areHooksRunning() ? objects_->nearestObject(site.entity.index()) : nullptr) {
        Transition::requireChangeable(site, *nearest);
    }
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void Trees::failCycle(const Site& site) {
    Lifecycle::failCycle(site);
}

} // namespace gamekit::detail
