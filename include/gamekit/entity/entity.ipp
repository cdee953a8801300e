#pragma once

#include "entity.hpp"

#include "detail/lifecycle.hpp"
#include "detail/local_parts.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY void Entity::activate() {
    const detail::Site site = requireRoot("Entity::activate");
    if (state() != EntityState::Active) {
        detail::Lifecycle::requireMovable(site, *this, "use deferSetActive");
        detail::FirstError errors;
        detail::Lifecycle::activate(*this, errors);
        errors.rethrow();
    }
}

GAMEKIT_DETAIL_BODY void Entity::deactivate() {
    const detail::Site site = requireRoot("Entity::deactivate");
    if (state() != EntityState::Active) {
        detail::fail<InvalidOperation>(site, "only an active root can be deactivated; check state() first");
    }
    leave(site, "use deferSetActive");
}

GAMEKIT_DETAIL_BODY void Entity::setActive(bool active) {
    const detail::Site site = detail::siteOf("Entity::setActive", *this);
    detail::Lifecycle::requireMovable(site, *this, "use deferSetActive");
    detail::FirstError errors;
    detail::Lifecycle::setActive(*this, active, errors);
    errors.rethrow();
}

GAMEKIT_DETAIL_BODY void Entity::dispose() {
    if (node_.disposing || state() == EntityState::Disposed) {
        return;
    }
    if (node_.owner != nullptr) {
        node_.owner->disposeMember(*this);
        return;
    }
    detail::Transition::requireChangeable(detail::siteOf("Entity::dispose", *this), *this);
    const EntityPtr alive = share();
    detail::FirstError errors;
    detail::Lifecycle::dispose(*this, errors);
    errors.rethrow();
}

GAMEKIT_DETAIL_BODY void Entity::disposeForDestructor() noexcept {
    detail::Lifecycle::disposeForDestructor(*this);
}

GAMEKIT_DETAIL_BODY bool Entity::isAmongWorkers(void* self) noexcept {
    Entity& entity = *static_cast<Entity*>(self);
    const detail::Membership* const world = detail::Tree::worldOf(entity);
    if (world != nullptr && world->hasWorkers()) {
        return true;
    }
    if (entity.node_.owner == nullptr) {
        detail::Tree::root(entity); // shortens the way for the next time
    }
    return false;
}

GAMEKIT_DETAIL_BODY void Entity::changeContext(const ContextKeyBase& key, void* value,
                                               void (*assign)(detail::KeyedParts&, const KeyBase&, void*)) {
    const EntityPtr alive = share();
    detail::Transition::requireUndisposed(detail::siteOf("Entity::setContext", *this, &key), *this);
    const detail::Transition freeze{this};
    detail::Tree::notePart(*this, {&key, detail::PartRole::Context});
    assign(node_.ensureExtras().contexts, key, value);
    announceContext(key);
}

GAMEKIT_DETAIL_BODY void Entity::takeContext(const ContextKeyBase& key, detail::ValueTaker take) {
    if (node_.destroyingValues) {
        return;
    }
    const EntityPtr alive = share();
    detail::Transition::requireUndisposed(detail::siteOf("Entity::removeContext", *this, &key), *this);
    const detail::Transition freeze{this};
    if (void* value = ownContext(key)) {
        take(value);
        detail::touch(node_);
        node_.extras->contexts.exchange(key, nullptr);
        announceContext(key);
    }
}

GAMEKIT_DETAIL_BODY void Entity::requireAbsent(const KeyBase& key) {
    detail::LocalParts::requireAbsent(detail::siteOf("Entity::addComponent", *this, &key), *this);
}

GAMEKIT_DETAIL_BODY void Entity::exchangePart(const char* operation, const KeyBase& key,
                                              detail::Owned<detail::Part> next, detail::ValueTaker takeOld) {
    detail::LocalParts::exchangeComponent(detail::siteOf(operation, *this, &key), *this, std::move(next), takeOld);
}

GAMEKIT_DETAIL_BODY void Entity::eachComponentBelow(const KeyBase& key, void* context,
                                                    void (*visit)(void* context, void* value)) const {
    if (node_.owner != nullptr) {
        node_.owner->awaitTurn();
    }
    requireDeclared("Entity::getDescendantComponents", key, detail::KeyAccess::Write);
    detail::Tree::eachObject(const_cast<Entity&>(*this), [&](Entity& below) {
        if (void* const value = &below != this ? below.ownComponent(key) : nullptr) {
            visit(context, value);
        }
    });
}

GAMEKIT_DETAIL_BODY EffectHandle Entity::startEffect(const std::shared_ptr<detail::Effect>& effect,
                                                     std::optional<std::uint32_t> ticks) {
    if (node_.hasUnclaimed) [[unlikely]] {
        std::shared_ptr<detail::Effect> restored;
        node_.extras->effects.read([&](const std::shared_ptr<detail::Effect>& each) {
            if (!restored && each->type == effect->type && std::exchange(each->isUnclaimed, false)) {
                restored = each;
            }
        });
        if (restored) {
            return EffectHandle{restored};
        }
    }
    effect->remainingTicks = ticks;
    detail::LocalParts::addEffect(*this, effect);
    return EffectHandle{effect};
}

GAMEKIT_DETAIL_BODY EntityPtr Entity::shareForQueue() {
    if (node_.disposing || state() == EntityState::Disposed) {
        return nullptr;
    }
    EntityPtr shared = detail::Lifecycle::requireShared(detail::siteOf("Entity::disposeDeferred", *this), *this);
    detail::InStep::note({.listener = {}, .queued = shared});
    return shared;
}

GAMEKIT_DETAIL_BODY void Entity::openEvents() {
    detail::Transition::requireSerial(detail::siteOf("Entity::events", *this), *this);
    node_.events = detail::makeOwned<EventScope>();
    if (node_.eventsClosed) {
        node_.events->close();
    }
    detail::hostOf(*node_.events) = {this, &isAmongWorkers, &detail::noteLooseListener};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Entity::askWorld(const char* operation, const KeyBase& key,
                                                                  detail::KeyAccess access) const {
    if (const detail::Membership* const world = detail::Tree::worldOf(*this)) {
        world->requireDeclared(operation, key, access);
    }
}

GAMEKIT_DETAIL_BODY void* Entity::nearestContext(const ContextKeyBase& key) const noexcept {
    for (const Entity* entity = this;; entity = entity->parent()) {
        void* value = entity->ownContext(key);
        if (value != nullptr || entity->parent() == nullptr) {
            const detail::Membership* world = entity->node_.owner;
            return value != nullptr || world == nullptr ? value : world->findContext(key);
        }
    }
}

GAMEKIT_DETAIL_BODY void Entity::announceContext(const ContextKeyBase& key) {
    detail::FirstError errors;
    detail::LocalParts::announceContext(*this, key, errors);
    errors.rethrow();
}

GAMEKIT_DETAIL_BODY detail::Site Entity::requireRoot(const char* operation) const {
    const detail::Site site = detail::siteOf(operation, *this);
    detail::Transition::requireUndisposed(site, *this);
    if (parent() != nullptr) {
        detail::fail<InvalidOperation>(site, "a child follows its parent's activity; call this on the root, "
                                             "detach the child, or use setActive");
    }
    return site;
}

GAMEKIT_DETAIL_BODY void Entity::moveUnder(const char* operation, EntityRef newParent, bool mustBeInactiveRoot) {
    const detail::Site site = detail::siteOf(operation, *this);
    Entity& target = newParent.require(operation);
    detail::Lifecycle::requireMovable(site, *this, "use deferReparent");
    const EntityPtr alive = detail::Lifecycle::requireShared(site, *this);
    if (mustBeInactiveRoot && (parent() != nullptr || state() == EntityState::Active)) {
        detail::fail<InvalidOperation>(site, "the entity is active or has a parent; use reparent");
    }
    detail::Lifecycle::prepareParent(site, *this, target);
    detail::FirstError errors;
    detail::Lifecycle::reparent(*this, target, errors);
    errors.rethrow();
}

GAMEKIT_DETAIL_BODY EntityPtr Entity::leave(const detail::Site& site, const char* remedy) {
    detail::Lifecycle::requireMovable(site, *this, remedy);
    EntityPtr alive = share();
    detail::FirstError errors;
    detail::Lifecycle::detach(*this, errors);
    errors.rethrow();
    return alive;
}

GAMEKIT_DETAIL_BODY std::vector<EffectHandle> Effects::list() const {
    std::vector<EffectHandle> handles;
    if (size() != 0) {
        detail::nodeOf(*owner_).extras->effects.read(
            [&](const std::shared_ptr<detail::Effect>& effect) { handles.push_back(EffectHandle{effect}); });
    }
    return handles;
}

GAMEKIT_DETAIL_BODY std::size_t Effects::size() const noexcept {
    const detail::EntityExtras* extras = isGone() ? nullptr : detail::nodeOf(*owner_).extras.get();
    return extras != nullptr ? extras->effects.liveCount() : 0;
}

GAMEKIT_DETAIL_BODY bool Effects::remove(const EffectHandle& handle) const {
    if (isGone()) {
        return false;
    }
    requireSerial("Effects::remove");
    const std::shared_ptr<detail::Effect> effect = handle.effect_.lock();
    if (!effect || effect->ended || effect->host != owner_) {
        return false;
    }
    detail::FirstError errors;
    detail::LocalParts::endEffect(*owner_, *effect, errors);
    errors.rethrow();
    return true;
}

GAMEKIT_DETAIL_BODY void Effects::tick(float delta) const {
    if (isGone()) {
        return;
    }
    requireSerial("Effects::tick");
    detail::FirstError errors;
    detail::LocalParts::tickEffects(*owner_, delta, errors);
    errors.rethrow();
}

GAMEKIT_DETAIL_BODY Effects::Effects(Entity& owner) noexcept
    : owner_{&owner}, watched_{owner.weak_from_this()}, shared_{!watched_.expired()} {}

GAMEKIT_DETAIL_BODY void Effects::requireSerial(const char* operation) const {
    detail::Transition::requireSerial(detail::siteOf(operation, *owner_), *owner_);
}

GAMEKIT_DETAIL_BODY void* Entity::claimRestored(const KeyBase& key) noexcept {
    detail::Part* const part = node_.hasUnclaimed ? node_.extras->components.find(key) : nullptr;
    if (part == nullptr || !std::exchange(part->isUnclaimed, false)) {
        return nullptr;
    }
    part->isGiven = true;
    return part->address;
}

namespace detail {

inline HookListener recordOf(const NewListener& added, std::uint64_t part, PartIdentity owner,
                             HookLevel level) noexcept {
    const bool toMember = added.source != nullptr && nodeOf(*added.source).owner != nullptr;
    return {added.listener, &added.key, added.source, toMember ? nodeOf(*added.source).id : EntityId{},
            part,           owner,      level,        added.listener->once};
}

GAMEKIT_DETAIL_BODY void HookRun::note(Subscriber& self, const NewListener& added) {
    auto& run = static_cast<HookRun&>(self);
    HookListeners& listeners = nodeOf(*run.entity_).ensureExtras().listeners;
    if (std::exchange(run.isFirst_, false)) { // these take the place of those that ended since the last such hook
        listeners.keepIf([&](const HookListener& each) {
            return each.part != run.part_ || each.level != run.level_ || each.ifLive();
        });
    }
    listeners.push_back(recordOf(added, run.part_, run.owner_, run.level_));
    added.listener->isOfMember = Tree::worldOf(*run.entity_) != nullptr;
    touch(nodeOf(*run.entity_));
}

GAMEKIT_DETAIL_BODY void noteLooseListener(Entity& entity, const NewListener& added) {
    HookListeners& listeners = nodeOf(entity).ensureExtras().listeners;
    if (listeners.size() == listeners.capacity()) {
        forgetEndedListeners(listeners, HookListener::kLoose);
        listeners.reserve((2 * listeners.size()) + 1);
    }
    const PartIdentity event{&added.key, PartRole::Local};
    listeners.push_back(recordOf(added, HookListener::kLoose, event, HookLevel::Construction));
    Tree::notePart(entity, event);
}

GAMEKIT_DETAIL_BODY void Construction::note(Subscriber& self, const NewListener& added) {
    static_cast<Construction&>(self).listeners_.push_back(
        recordOf(added, 0, {nullptr, PartRole::Class}, HookLevel::Construction));
}

GAMEKIT_DETAIL_BODY void Construction::finish(Entity& built, const ObjectType& type) {
    nodeOf(built).type = &type;
    nodeOf(built).birth = nextBirth();
    for (HookListener& each : listeners_) {
        each.owner.address = &type;
        nodeOf(built).ensureExtras().listeners.push_back(std::move(each));
    }
}

} // namespace detail

} // namespace gamekit
