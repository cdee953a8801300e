#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/large_values.hpp"
#include "../core/detail/owned.hpp"
#include "../core/detail/unwind.hpp"
#include "../core/event_scope.hpp"
#include "../core/keys.hpp"
#include "../fwd.hpp"
#include "detail/child_range.hpp"
#include "detail/entity_node.hpp"
#include "detail/lifecycle.hpp"
#include "detail/local_parts.hpp"
#include "effects.hpp"
#include "entity_ref.hpp"
#include "entity_state.hpp"
#include "entity_world_owner.hpp"

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace gamekit {

/// A game object: it has components, a place in a hierarchy and a lifecycle. Build one with makeEntity.
///
/// While hooks run anywhere in a tree, changing that tree's components or links throws InvalidOperation. A hook that
/// throws doesn't stop a transition: it completes, then the first exception is rethrown.
class Entity : public std::enable_shared_from_this<Entity> {
public:
    /// A detached entity. One that no EntityPtr owns can only be a root.
    Entity() = default;
    Entity(const Entity&) = delete;
    Entity& operator=(const Entity&) = delete;

    /// Disposes the entity, if that has not happened yet.
    virtual ~Entity() { detail::Lifecycle::disposeForDestructor(*this); }

    /// A share in this entity. Null on the stack, in its constructor and during disposal by a destructor.
    [[nodiscard]] EntityPtr share() noexcept { return node_.held ? node_.held : weak_from_this().lock(); }

    /// Which hooks have run.
    [[nodiscard]] EntityState state() const noexcept { return node_.state.get(); }

    /// The parent, or null for a root.
    [[nodiscard]] Entity* parent() const noexcept { return node_.parent; }

    /// The children in attachment order, as a range of `Entity&`. A loop may move, detach or dispose its current
    /// child, and ends with the child that was last when it began.
    [[nodiscard]] detail::ChildRange<Entity> children() const noexcept { return detail::ChildRange<Entity>{*this}; }

    /// Builds a local component in place and runs the hooks it missed. Throws DuplicateRegistration if present.
    template <detail::NamedComponentKey Key, class... Args>
    detail::ValueOf<Key>& addComponent(Key&& key, Args&&... args) {
        return buildComponent(key, std::forward<Args>(args)...);
    }

    /// Adds a local component from a braced list, as in `addComponent(HEALTH, {.hp = 1})`.
    template <detail::NamedComponentKey Key, std::same_as<detail::ValueOf<Key>> Value = detail::ValueOf<Key>>
    Value& addComponent(Key&& key, Value&& value) {
        return buildComponent(key, std::forward<Value>(value));
    }

    /// Puts `value` in the old component's place, or adds it. Returns the old one, which gets no `onDispose`.
    /// If moving that out throws, it stays, and is attached and activated again.
    template <detail::NamedComponentKey Key>
        requires(!detail::KeyOfLarge<Key>)
    std::optional<detail::ValueOf<Key>> replaceComponent(Key&& key, detail::ValueOf<Key> value) {
        return exchangeComponent("Entity::replaceComponent", key,
                                 detail::makeOwned<detail::HookedPart<detail::ValueOf<Key>>>(&key, std::move(value)));
    }

    /// As above, for a very large value.
    template <detail::NamedComponentKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
    std::optional<detail::ValueOf<Key>> replaceComponent(Key&& key, Given&& value) {
        return exchangeComponent(
            "Entity::replaceComponent", key,
            detail::makeOwned<detail::HookedPart<detail::ValueOf<Key>>>(&key, std::forward<Given>(value)));
    }

    /// Removes a local component and returns it, if there is one. It gets no `onDispose`.
    /// If moving it out throws, it stays, and is attached and activated again.
    template <detail::NamedComponentKey Key>
    std::optional<detail::ValueOf<Key>> removeComponent(Key&& key) {
        return exchangeComponent("Entity::removeComponent", key, nullptr);
    }

    /// The local component, or null.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] detail::ValueOf<Key>* getComponent(Key&& key) noexcept {
        return static_cast<detail::ValueOf<Key>*>(detail::LocalParts::component(*this, key));
    }

    /// The local component, or null.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] const detail::ValueOf<Key>* getComponent(Key&& key) const noexcept {
        return static_cast<const detail::ValueOf<Key>*>(detail::LocalParts::component(*this, key));
    }

    /// The nearest ancestor's local component, not counting this entity, or null.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] detail::ValueOf<Key>* getAncestorComponent(Key&& key) const noexcept {
        for (Entity* ancestor = parent(); ancestor != nullptr; ancestor = ancestor->parent()) {
            if (auto* value = ancestor->getComponent(key)) {
                return value;
            }
        }
        return nullptr;
    }

    /// Every descendant's local component, parent before child.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] std::vector<detail::ValueOf<Key>*> getDescendantComponents(Key&& key) const {
        std::vector<detail::ValueOf<Key>*> values;
        if (node_.owner != nullptr) {
            node_.owner->awaitTurn();
        }
        detail::Tree::eachObject(const_cast<Entity&>(*this), [&](Entity& below) {
            if (auto* value = &below != this ? below.getComponent(key) : nullptr) {
                values.push_back(value);
            }
        });
        return values;
    }

    /// Provides a value to this entity and its descendants, and calls their `onContextChanged`.
    template <detail::NamedContextKey Key>
        requires(!detail::KeyOfLarge<Key>)
    void setContext(Key&& key, detail::ValueOf<Key> value) {
        assignContext(key, value);
    }

    /// As above, for a very large value.
    template <detail::NamedContextKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
    void setContext(Key&& key, Given&& value) {
        assignContext(key, *detail::Staged<detail::ValueOf<Key>>{std::forward<Given>(value)});
    }

    /// Takes back this entity's own context, if it set one, and then calls `onContextChanged` as setContext does.
    template <detail::NamedContextKey Key>
    std::optional<detail::ValueOf<Key>> removeContext(Key&& key) {
        std::optional<detail::ValueOf<Key>> former;
        if (node_.destroyingValues) {
            return former;
        }
        const EntityPtr alive = share();
        detail::Transition::requireUndisposed(detail::siteOf("Entity::removeContext", *this, &key), *this);
        const detail::Transition freeze{this};
        if (void* value = ownContext(key)) {
            detail::ValueTaker::into(former)(value);
            node_.extras->contexts.exchange(key, nullptr);
            announceContext(key);
        }
        return former;
    }

    /// The nearest context, looking at this entity, then its ancestors, then the owning World. Null if none.
    template <detail::NamedContextKey Key>
    [[nodiscard]] detail::ValueOf<Key>* getContext(Key&& key) const noexcept {
        return static_cast<detail::ValueOf<Key>*>(nearestContext(key));
    }

    /// Gives an inactive root a parent, and activates it if the parent is active.
    void attach(EntityRef newParent) { moveUnder("Entity::attach", newParent, true); }

    /// Deactivates, detaches, attaches to `newParent`, and activates if that is active.
    void reparent(EntityRef newParent) { moveUnder("Entity::reparent", newParent, false); }

    /// Deactivates and detaches the subtree, and cuts its link to the parent. Keep the result to keep the entity.
    EntityPtr detach() {
        return leave(detail::siteOf("Entity::detach", *this), "use deferUnparent and deferSetActive");
    }

    /// Makes a parentless entity an active root. Does nothing if it is one.
    void activate() {
        const detail::Site site = requireRoot("Entity::activate");
        if (state() != EntityState::Active) {
            detail::Lifecycle::requireMovable(site, *this, "use deferSetActive");
            detail::FirstError errors;
            detail::Lifecycle::activate(*this, errors);
            errors.rethrow();
        }
    }

    /// Deactivates an active root, which leaves it Detached and its descendants Attached. Throws on any other entity.
    void deactivate() {
        const detail::Site site = requireRoot("Entity::deactivate");
        if (state() != EntityState::Active) {
            detail::fail<InvalidOperation>(site, "only an active root can be deactivated; check state() first");
        }
        leave(site, "use deferSetActive");
    }

    /// Switches the subtree on or off. A child that is off stays Attached under an active parent, also when it is
    /// reparented. On a root this is `activate` or `deactivate`, and harmless if repeated.
    void setActive(bool active) {
        const detail::Site site = detail::siteOf("Entity::setActive", *this);
        detail::Lifecycle::requireMovable(site, *this, "use deferSetActive");
        detail::FirstError errors;
        detail::Lifecycle::setActive(*this, active, errors);
        errors.rethrow();
    }

    /// Deactivates, detaches and disposes the subtree. Does nothing if that has happened or is under way.
    void dispose() {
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

    /// Leaves the entity live until `queue.flush()` disposes it.
    template <std::same_as<EntityTeardownQueue> Queue>
    void disposeDeferred(Queue& queue) {
        if (!node_.disposing && state() != EntityState::Disposed) {
            queue.add(detail::Lifecycle::requireShared(detail::siteOf("Entity::disposeDeferred", *this), *this));
        }
    }

    /// This entity's events. The scope closes after its `onDispose` hooks.
    [[nodiscard]] EventScope& events() {
        if (!node_.extras || detail::hostOf(node_.extras->events).host == nullptr) [[unlikely]] {
            detail::Transition::requireSerial(detail::siteOf("Entity::events", *this), *this);
            detail::hostOf(node_.ensureExtras().events) = {this, &isAmongWorkers};
        }
        return node_.extras->events;
    }

    /// Adds an object with any of the hooks and `onTick(Entity&, float)`, for `ticks` ticks or until it is removed.
    template <std::move_constructible Effect>
        requires(!detail::Large<Effect>)
    EffectHandle addEffect(Effect effect, std::optional<std::uint32_t> ticks = std::nullopt) {
        const std::shared_ptr<detail::Effect> entry =
            std::make_shared<detail::TypedEffect<Effect>>(nullptr, std::move(effect));
        entry->remainingTicks = ticks;
        detail::LocalParts::addEffect(*this, entry);
        return EffectHandle{entry};
    }

    /// As above. Throws InvalidOperation unless `ticks` is from 1 to 4,294,967,295.
    template <std::move_constructible Effect, class Ticks>
        requires(std::is_arithmetic_v<Ticks> && !detail::Large<Effect>)
    EffectHandle addEffect(Effect effect, Ticks ticks) {
        static_assert(std::is_integral_v<Ticks>, "give an effect's duration in whole ticks, not in seconds");
        const bool fits = ticks > 0 && static_cast<std::uint64_t>(ticks) <= UINT32_MAX;
        return addEffect(std::move(effect), std::optional{fits ? static_cast<std::uint32_t>(ticks) : std::uint32_t{0}});
    }

    /// As above, for a very large effect.
    template <detail::Large Effect, class Ticks = std::optional<std::uint32_t>>
    EffectHandle addEffect(Effect&& effect, Ticks ticks = {}) {
        return addEffect(std::make_shared<std::remove_cvref_t<Effect>>(std::forward<Effect>(effect)), ticks);
    }

    /// Lists, removes and ticks this entity's effects.
    [[nodiscard]] Effects effects() noexcept { return Effects{*this}; }

protected:
    /// The entity has joined a hierarchy. Parents run before children.
    virtual void onAttach() {}
    /// The entity has become active. Parents run before children.
    virtual void onActivate() {}
    /// The entity has stopped being active. Children run before parents.
    virtual void onDeactivate() {}
    /// The entity is leaving its hierarchy. Children run before parents.
    virtual void onDetach() {}
    /// The entity is being disposed. Children run before parents.
    virtual void onDispose() {}
    /// A context was set or removed on this entity, an ancestor or the World.
    virtual void onContextChanged(const ContextKeyBase& /*key*/) {}

private:
    friend detail::EntityAccess;

    static bool isAmongWorkers(void* self) noexcept {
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

    template <class T, class... Args>
    T& buildComponent(const ComponentKey<T>& key, Args&&... args) {
        const EntityPtr alive = share();
        const detail::Site site = detail::siteOf("Entity::addComponent", *this, &key);
        detail::LocalParts::requireAbsent(site, *this);
        auto part = detail::makeOwned<detail::HookedPart<T>>(&key, std::forward<Args>(args)...);
        detail::LocalParts::requireAbsent(site, *this); // the constructor may have changed this entity
        auto& value = part->value;
        detail::LocalParts::exchangeComponent(site, *this, std::move(part), {});
        return value;
    }

    template <class T>
    std::optional<T> exchangeComponent(const char* operation, const ComponentKey<T>& key,
                                       detail::Owned<detail::Part> next) {
        std::optional<T> former;
        detail::LocalParts::exchangeComponent(detail::siteOf(operation, *this, &key), *this, std::move(next),
                                              detail::ValueTaker::into(former));
        return former;
    }

    template <class T>
    void assignContext(const ContextKey<T>& key, T& value) {
        const EntityPtr alive = share();
        detail::Transition::requireUndisposed(detail::siteOf("Entity::setContext", *this, &key), *this);
        const detail::Transition freeze{this};
        node_.ensureExtras().contexts.assign(key, std::move(value));
        announceContext(key);
    }

    [[nodiscard]] void* ownContext(const ContextKeyBase& key) const noexcept {
        return node_.extras ? node_.extras->contexts.addressOf(key) : nullptr;
    }

    [[nodiscard]] void* nearestContext(const ContextKeyBase& key) const noexcept {
        for (const Entity* entity = this;; entity = entity->parent()) {
            void* value = entity->ownContext(key);
            if (value != nullptr || entity->parent() == nullptr) {
                const detail::Membership* world = entity->node_.owner;
                return value != nullptr || world == nullptr ? value : world->findContext(key);
            }
        }
    }

    void announceContext(const ContextKeyBase& key) {
        detail::FirstError errors;
        detail::LocalParts::announceContext(*this, key, errors);
        errors.rethrow();
    }

    detail::Site requireRoot(const char* operation) const {
        const detail::Site site = detail::siteOf(operation, *this);
        detail::Transition::requireUndisposed(site, *this);
        if (parent() != nullptr) {
            detail::fail<InvalidOperation>(site, "a child follows its parent's activity; call this on the root, "
                                                 "detach the child, or use setActive");
        }
        return site;
    }

    void moveUnder(const char* operation, EntityRef newParent, bool mustBeInactiveRoot) {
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

    EntityPtr leave(const detail::Site& site, const char* remedy) {
        detail::Lifecycle::requireMovable(site, *this, remedy);
        EntityPtr alive = share();
        detail::FirstError errors;
        detail::Lifecycle::detach(*this, errors);
        errors.rethrow();
        return alive;
    }

    detail::EntityNode node_;
};

} // namespace gamekit
