#pragma once

#include "admission.hpp"

#include "../../../entity/detail/lifecycle.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY EntityPtr Admission::create() {
    EntityPtr entity = Objects::makePlain();
    Lifecycle::catchUp(*entity, EntityState::Active, false); // a plain Entity has no hooks to run
    objects_->bind(entity, admit("World::createEntity", "use deferCreateEntity", kNoIndex));
    return entity;
}

GAMEKIT_DETAIL_BODY EntityId Admission::adopt(Entity& entity) {
    const Site site = siteOf("World::adoptEntity", entity);
    requireAdoptable(site, entity);
    const EntityPtr alive = Lifecycle::requireShared(site, entity);
    const EntityId id = admit(site.operation, "use deferAdoptEntity", Spot{entity.parent()}.index());
    FirstError errors;
    welcome(alive, id, errors);
    errors.rethrow();
    return id;
}

GAMEKIT_DETAIL_BODY void Admission::requireAdoptable(const Site& site, Entity& entity) const {
    Transition::requireChangeable(site, entity);
    if (nodeOf(entity).owner != nullptr) {
        fail<InvalidOperation>(site, "the entity already belongs to a World; call removeEntity there first");
    }
    if (entity.parent() != nullptr ? !objects_->owns(*entity.parent()) : entity.state() != EntityState::Detached) {
        fail<InvalidOperation>(site, "the entity must be a detached root or a member's child; call detach first");
    }
}

GAMEKIT_DETAIL_BODY void Admission::prepare(std::uint32_t index, std::uint32_t parent) {
    storage_->prepareMember(index);
    objects_->prepare(index);
    if (parent != kNoIndex) {
        objects_->prepareLink(index, parent);
    }
}

GAMEKIT_DETAIL_BODY void Admission::welcome(const EntityPtr& entity, EntityId id, FirstError& errors) {
    EntityNode& node = nodeOf(*entity);
    if (Entity* const parent = entity->parent()) {
        const Spot next = Siblings::removeAdopted(*entity, id.index());
        storage_->hierarchy.link(id.index(), nodeOf(*parent).id.index(), next.index());
        storage_->records.place(id.index(), node.place);
    }
    objects_->bind(entity, id);
    Lifecycle::takeState(*entity, entity->state());
    Lifecycle::assumeSwitch(*entity, node.state.isSwitchedOff());
    for (Entity* child = node.firstUnowned; child != nullptr; child = nodeOf(*child).nextUnowned) {
        nodeOf(*child).place = objects_->takePlace();
    }
    if (entity->parent() == nullptr) {
        Lifecycle::activate(*entity, errors);
    }
}

GAMEKIT_DETAIL_BODY EntityId Admission::admit(const char* operation, const char* remedy, std::uint32_t parent) {
    if (!storage_->canAdmit() && !storage_->hasRoom({operation}, remedy)) [[unlikely]] {
        storage_->capacity.failFull({operation});
    }
    IdPool& ids = storage_->ids();
    ids.knowShape(0);
    const std::uint32_t index = ids.nextIndex(0);
    const bool ready = index != kNoIndex && parent == kNoIndex &&
                       objects_->isPrepared(index / kBlockSize * kBlockSize) &&
                       storage_->records.pages().pages().hasSlot(index);
    const EntityId id = ready ? ids.allocate(0, index) : allocateAndPrepare(parent);
    storage_->records.enrol(id.index(), 0);
    return id;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY EntityId Admission::allocateAndPrepare(std::uint32_t parent) {
    IdPool& ids = storage_->ids();
    const std::size_t blocks = ids.blockCount();
    const EntityId id = ids.reserve(0);
    ScopeExit undo{[&] { ids.cancel(id, blocks); }};
    prepare(id.index(), parent);
    undo.dismiss();
    ids.commit(id);
    return id;
}

} // namespace gamekit::detail
