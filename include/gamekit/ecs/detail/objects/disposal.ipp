#pragma once

#include "disposal.hpp"

#include "../../../entity/detail/lifecycle.hpp"
#include "../stores/components.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Disposal::dispose(const Entity* given, EntityId id) {
    const bool alive = storage_->ids().isAlive(id);
    const bool isWorker = storage_->guard.workers() != nullptr; // another may be building objects
    // With no users' code on the stack, no ancestor can be frozen or on its way out.
    Entity* const nearest = !alive || isWorker   ? nullptr
                            : storage_->isIdle() ? objects_->objectAt(id.index())
                                                 : objects_->nearestObject(id.index());
    if (const Entity* entity = alive ? nearest : given;
        (alive && id == storage_->departures.memberLosingValues()) ||
        (entity != nullptr ? nodeOf(*entity).disposing : storage_->isLeaving(id))) {
        return;
    }
    const Site site{"World::disposeEntity", nullptr, id};
    storage_->requireMembersFree(site, "use deferDisposeEntity");
    storage_->requireAlive(site);
    if (nearest != nullptr) {
        Transition::requireChangeable(site, *nearest);
    }
    FirstError errors;
    disposeSubtree(id, errors, Release::BeforeHooks, OnFailure::ChangeNothing);
    disposeCondemned(errors);
    errors.rethrow();
}

GAMEKIT_DETAIL_BODY void Disposal::disposeUnguarded(EntityId id, FirstError& errors, Release release) {
    if (!disposeLone(*storage_, *objects_, id)) {
        disposeSubtree(id, errors, release, OnFailure::GoOn);
        disposeCondemned(errors);
    }
}

GAMEKIT_DETAIL_BODY EntityPtr Disposal::remove(EntityId id) {
    const Site site{"World::removeEntity", nullptr, id};
    storage_->requireMembersFree(site, "use deferRemoveEntity");
    storage_->requireAlive(site);
    Transition::requireChangeable(site, objects_->obtain(id.index()));
    FirstError errors;
    EntityPtr entity = removeUnguarded(id, errors);
    errors.rethrow();
    return entity;
}

GAMEKIT_DETAIL_BODY EntityPtr Disposal::removeUnguarded(EntityId id, FirstError& errors) {
    objects_->obtainBelow(id.index());
    EntityPtr entity = objects_->objectAt(id.index())->share();
    {
        const Departures::Subtree leaving{storage_->departures, id, objects_->idOf(entity->parent()), false};
        Lifecycle::remove(*entity, errors);
    }
    disposeCondemned(errors);
    return entity;
}

GAMEKIT_DETAIL_BODY void Disposal::disposeCondemned(FirstError& errors) {
    if (storage_->relations.empty() || std::exchange(cascading_, true)) {
        return;
    }
    while (Relation* const relation = storage_->relations.withCondemned()) {
        const EntityId id = relation->nextCondemned();
        const bool alive = storage_->ids().isAlive(id);
        Entity* const nearest = alive && storage_->areHooksRunning() ? objects_->nearestObject(id.index()) : nullptr;
        const bool going = !alive || (nearest != nullptr && nodeOf(*nearest).disposing);
        if (!going && nearest != nullptr && Transition::isUnderWay(*nearest)) {
            break;
        }
        relation->popCondemned();
        if (!going) {
            disposeSubtree(id, errors, Release::BeforeHooks, OnFailure::GoOn);
        }
    }
    cascading_ = false;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Disposal::close(FirstError& errors) {
    storage_->capacity.close();
    const auto suspended = storage_->relations.suspendCascades();
    const IdPool& ids = storage_->ids();
    while (ids.liveCount() != 0) { // a hook may turn a member that was passed into a root
        ids.eachLive([&](std::uint32_t index) {
            const EntityId id = ids.idAt(index);
            if (!disposeLone(*storage_, *objects_, id) && storage_->hierarchy.parentOf(index) == kNoIndex) {
                disposeSubtree(id, errors, Release::AfterHooks, OnFailure::GoOn);
            }
        });
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY bool Disposal::disposeIfLone(Storage& storage, EntityId id) noexcept {
    const std::uint32_t index = id.index();
    const Shape& shape = storage.shapeAt(index);
    if (!storage.signatures.isDirect(index, shape) || !storage.signatures.customStores().empty() ||
        storage.hierarchy.isLinked(index) || (!storage.relations.empty() && storage.relations.isTarget(id))) {
        return false;
    }
    storage.activity.reset(index);
    storage.ids().release(id);
    storage.signatures.dropDirectValues(index, shape, storage.stores);
    return true;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Disposal::disposeSubtree(EntityId id, FirstError& errors,
                                                                          Release release, OnFailure onFailure) {
    const std::uint32_t top = id.index();
    if (Entity* const object = objects_->objectAt(top)) {
        objects_->dispose(*object, errors, release, onFailure);
        return;
    }
    const EntityId parent = storage_->idOrNull(storage_->hierarchy.parentOf(top));
    if (parent) {
        storage_->unlink(top);
    }
    if (storage_->hierarchy.isLinked(top) && isDirectBelow(top)) {
        storage_->hierarchy.dissolve(top, [storage = storage_](std::uint32_t index) {
            dropDirectValues(*storage, index);
            storage->retire(storage->ids().idAt(index));
        });
    } else {
        const Departures::Subtree leaving{storage_->departures, id, parent, release == Release::AfterHooks};
        disposeObserved(id, errors, release);
    }
}

GAMEKIT_DETAIL_BODY bool Disposal::isDirectBelow(std::uint32_t top) const noexcept {
    bool direct = true;
    if (!storage_->signatures.areAllDirect()) {
        storage_->hierarchy.parentsFirst(
            top, [&](std::uint32_t index) { direct = direct && hasOnlyDirectValues(*storage_, index); });
    }
    return direct;
}

GAMEKIT_DETAIL_BODY void Disposal::disposeObserved(EntityId id, FirstError& errors, Release release) {
    const std::uint32_t top = id.index();
    storage_->hierarchy.parentsFirst(top,
                                     [this](std::uint32_t index) { objects_->setState(index, EntityState::Detached); });
    storage_->hierarchy.childrenFirst(top, [&](std::uint32_t index) {
        if (index != top) {
            objects_->release(index, errors);
        }
    });
    dropValues(*storage_, id, errors);
    if (Entity* const built = objects_->objectAt(top)) {
        nodeOf(*built).frozen = false;
        objects_->dispose(*built, errors, release, OnFailure::GoOn);
    } else {
        storage_->retire(id);
    }
}

} // namespace gamekit::detail
