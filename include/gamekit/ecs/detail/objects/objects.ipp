#pragma once

#include "../../../entity/detail/lifecycle.hpp"
#include "objects.hpp"

#include "../../../entity/make_entity.hpp"
#include "../stores/components.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY Spot Objects::spotAt(std::uint32_t index) noexcept {
    return {*this, index};
}

GAMEKIT_DETAIL_BODY Entity* Objects::nearestObject(std::uint32_t index) const noexcept {
    while (index != kNoIndex && objectAt(index) == nullptr) {
        index = storage().hierarchy.parentOf(index);
    }
    return index != kNoIndex ? objectAt(index) : nullptr;
}

GAMEKIT_DETAIL_BODY void Objects::obtainBelow(std::uint32_t top) {
    storage().hierarchy.parentsFirst(top, [this](std::uint32_t index) { obtain(index); });
}

GAMEKIT_DETAIL_BODY void Objects::prepareDisposal(Entity& top) {
    bool hooks = false;
    if (storage().hierarchy.firstChildOf(nodeOf(top).id.index()) != kNoIndex) {
        Tree::eachObject(top, [&](const Entity& entity) { hooks = hooks || mayHaveHooks(entity); });
    }
    if (hooks) {
        obtainBelow(nodeOf(top).id.index());
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Objects::setAside(std::uint32_t index) {
    table_.prepare(index);
    spares_.push_back(makePlain());
}

GAMEKIT_DETAIL_BODY void Objects::dropSpares() noexcept {
    if (spares_.capacity() != 0) {
        spares_ = {};
    }
}

GAMEKIT_DETAIL_BODY EntityPtr Objects::makePlain() {
    return makeEntity();
}

GAMEKIT_DETAIL_BODY void Objects::bind(EntityPtr entity, EntityId id) noexcept {
    EntityNode& node = nodeOf(*entity);
    node.owner = this;
    node.id = id;
    table_.set(id.index(), entity.get());
    if (!node.isPlain || node.extras || node.firstUnowned != nullptr) {
        Tree::noteParts(*this, *entity);
        for (std::size_t number = 0; node.extras && number < node.extras->listeners.size(); ++number) {
            if (const HookListener& each = node.extras->listeners[number]; each.part == HookListener::kLoose) {
                notePart(each.owner, true);
            } else if (const auto listener = each.ifLive()) {
                listener->isOfMember = true;
            }
        }
    }
    node.held = std::move(entity);
    build_ = [](Objects& self, std::uint32_t index) -> Entity& { return self.obtain(index); };
    dispose_ = &disposeWithHooks;
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void Objects::disown(std::uint32_t index) noexcept {
    if (Entity* entity = objectAt(index)) {
        unbind(*entity);
        Lifecycle::dropHoldIfUnowned(*entity);
    }
}

GAMEKIT_DETAIL_BODY void Objects::release(std::uint32_t index, FirstError& errors) {
    Storage& data = storage();
    const EntityId id = data.ids().idAt(index);
    if (hasOnlyDirectValues(data, index)) {
        dropDirectValues(data, index);
    } else {
        dropValues(data, id, errors);
    }
    const bool nested = data.hierarchy.parentOf(index) != kNoIndex;
    if (nested) {
        data.hierarchy.unlink(index);
    }
    if (Entity* entity = objectAt(index)) {
        unbind(*entity);
        if (nested) {
            nodeOf(*entity).place = data.records[index].place;
            Siblings::placeUnowned(*entity);
        }
    }
    data.retire(id);
}

GAMEKIT_DETAIL_BODY void Objects::disposeMember(Entity& member) {
    const Site site = siteOf("Entity::dispose", member);
    requireMovable(site, "use deferDisposeEntity");
    Transition::requireChangeable(site, member);
    FirstError errors;
    dispose(member, errors, Release::AfterHooks, OnFailure::ChangeNothing);
    if (cascade_ != nullptr) {
        cascade_->disposeCondemned(errors);
    }
    errors.rethrow();
}

GAMEKIT_DETAIL_BODY void Objects::disposeWithHooks(Objects& self, Entity& member, FirstError& errors, Release release,
                                                   OnFailure onFailure) {
    if (onFailure == OnFailure::ChangeNothing) {
        self.prepareDisposal(member);
    } else {
        errors.run([&] { self.prepareDisposal(member); });
    }
    const EntityPtr alive = member.share();
    const Departures::Subtree leaving{self.storage().departures, nodeOf(member).id, self.idOf(member.parent()),
                                      release == Release::AfterHooks};
    Lifecycle::dispose(member, errors, release);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY Entity& Objects::build(std::uint32_t index) {
    const Hierarchy& hierarchy = storage().hierarchy;
    std::size_t missing = 0;
    std::uint32_t at = index;
    for (; at != kNoIndex && objectAt(at) == nullptr; at = hierarchy.parentOf(at)) {
        table_.prepare(at);
        if (++missing > spares_.size()) {
            spares_.push_back(makePlain());
        }
    }
    Entity* const anchor = at != kNoIndex ? objectAt(at) : nullptr;
    const bool leaving = anchor == nullptr && storage().isLeaving(storage().ids().idAt(index));
    Entity* below = nullptr;
    for (at = index; missing-- > 0; at = hierarchy.parentOf(at)) {
        Entity& entity = *spares_.back();
        bind(std::move(spares_.back()), storage().ids().idAt(at));
        spares_.pop_back();
        catchUp(entity, anchor, leaving);
        if (below != nullptr) {
            Tree::mirrorParent(*below, &entity);
        }
        below = &entity;
    }
    Tree::mirrorParent(*below, anchor);
    nodeOf(*below).frozen = leaving;
    return *objectAt(index);
}

GAMEKIT_DETAIL_BODY void Objects::catchUp(Entity& entity, const Entity* anchor, bool leaving) const noexcept {
    EntityNode& node = nodeOf(entity);
    const bool disposed =
        anchor != nullptr ? anchor->state() == EntityState::Disposed : leaving && storage().departures.isAfterHooks();
    Lifecycle::catchUp(entity, disposed ? EntityState::Disposed : stateOf(node.id.index()),
                       isSwitchedOff(node.id.index()));
    node.eventsClosed = disposed;
    node.disposing = anchor != nullptr ? nodeOf(*anchor).disposing : leaving;
    node.destroyingValues = anchor != nullptr ? nodeOf(*anchor).destroyingValues : leaving;
}

GAMEKIT_DETAIL_BODY void Objects::unbind(Entity& entity) noexcept {
    table_.set(nodeOf(entity).id.index(), nullptr);
    nodeOf(entity).owner = nullptr;
}

GAMEKIT_DETAIL_BODY void Objects::install(std::uint32_t index, EntityPtr object) {
    if (objectAt(index) != nullptr) {
        fail<InvalidOperation>({"World::resolve", nullptr, storage().ids().idAt(index)},
                               "the member's object was asked for before its class and parts were in place; don't "
                               "resolve a member from a custom store or a component's constructor");
    }
    if (const std::uint32_t parent = storage().hierarchy.parentOf(index); parent != kNoIndex) {
        obtain(parent);
    }
    spares_.empty() ? spares_.push_back(std::move(object)) : spares_.back() = std::move(object);
    for (Entity* child = nodeOf(build(index)).firstUnowned; child != nullptr; child = nodeOf(*child).nextUnowned) {
        nodeOf(*child).place = takePlace();
    }
}

} // namespace gamekit::detail
