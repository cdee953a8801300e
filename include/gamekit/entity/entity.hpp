#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/large_values.hpp"
#include "../core/detail/owned.hpp"
#include "../core/detail/value_taker.hpp"
#include "../core/event_scope.hpp"
#include "../core/keys.hpp"
#include "../fwd.hpp"
#include "detail/child_range.hpp"
#include "detail/entity_node.hpp"
#include "effects.hpp"
#include "entity_ref.hpp"
#include "entity_state.hpp"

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
    virtual ~Entity() { disposeForDestructor(); }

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
    detail::SeenOf<Key>& addComponent(Key&& key, Args&&... args) {
        return buildComponent<detail::ValueOf<Key>>(key, std::forward<Args>(args)...);
    }

    /// Adds a local component from a braced list, as in `addComponent(HEALTH, {.hp = 1})`.
    template <detail::NamedComponentKey Key, std::same_as<detail::ValueOf<Key>> Value = detail::ValueOf<Key>>
    detail::SeenOf<Key>& addComponent(Key&& key, Value&& value) {
        return buildComponent<Value>(key, std::forward<Value>(value));
    }

    /// Puts `value` in the old component's place, or adds it. Returns the old one, which gets no `onDispose`.
    /// If moving that out throws, it stays, and is attached and activated again.
    template <detail::NamedComponentKey Key>
        requires(!detail::KeyOfLarge<Key>)
    std::optional<detail::ValueOf<Key>> replaceComponent(Key&& key, detail::ValueOf<Key> value) {
        return exchangeComponent<detail::ValueOf<Key>>(
            "Entity::replaceComponent", key,
            detail::makeOwned<detail::HookedPart<detail::ValueOf<Key>>>(&key, std::move(value)));
    }

    /// As above, for a very large value.
    template <detail::NamedComponentKey Key, detail::LargeValueFor<Key> Given = detail::ValueOf<Key>>
    std::optional<detail::ValueOf<Key>> replaceComponent(Key&& key, Given&& value) {
        return exchangeComponent<detail::ValueOf<Key>>(
            "Entity::replaceComponent", key,
            detail::makeOwned<detail::HookedPart<detail::ValueOf<Key>>>(&key, std::forward<Given>(value)));
    }

    /// Removes a local component and returns it, if there is one. It gets no `onDispose`.
    /// If moving it out throws, it stays, and is attached and activated again.
    template <detail::NamedComponentKey Key>
    std::optional<detail::ValueOf<Key>> removeComponent(Key&& key) {
        return exchangeComponent<detail::ValueOf<Key>>("Entity::removeComponent", key, nullptr);
    }

    /// The local component, or null.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] detail::SeenOf<Key>* getComponent(Key&& key) {
        requireDeclared("Entity::getComponent", key, detail::kAccessTo<detail::SeenOf<Key>>);
        return static_cast<detail::ValueOf<Key>*>(ownComponent(key));
    }

    /// The local component, or null.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] const detail::ValueOf<Key>* getComponent(Key&& key) const {
        requireDeclared("Entity::getComponent", key, detail::KeyAccess::Read);
        return static_cast<const detail::ValueOf<Key>*>(ownComponent(key));
    }

    /// The nearest ancestor's local component, not counting this entity, or null.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] detail::SeenOf<Key>* getAncestorComponent(Key&& key) const {
        for (Entity* ancestor = parent(); ancestor != nullptr; ancestor = ancestor->parent()) {
            if (auto* value = ancestor->getComponent(key)) {
                return value;
            }
        }
        return nullptr;
    }

    /// Every descendant's local component, parent before child.
    template <detail::NamedComponentKey Key>
    [[nodiscard]] std::vector<detail::SeenOf<Key>*> getDescendantComponents(Key&& key) const {
        std::vector<detail::SeenOf<Key>*> values;
        eachComponentBelow(key, &values, [](void* list, void* value) {
            static_cast<decltype(values)*>(list)->push_back(static_cast<detail::ValueOf<Key>*>(value));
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
        takeContext(key, detail::ValueTaker::into(former));
        return former;
    }

    /// The nearest context, looking at this entity, then its ancestors, then the owning World. Null if none.
    template <detail::NamedContextKey Key>
    [[nodiscard]] detail::ValueOf<Key>* getContext(Key&& key) const {
        requireDeclared("Entity::getContext", key, detail::KeyAccess::Write);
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
    void activate();

    /// Deactivates an active root, which leaves it Detached and its descendants Attached. Throws on any other entity.
    void deactivate();

    /// Switches the subtree on or off. A child that is off stays Attached under an active parent, also when it is
    /// reparented. On a root this is `activate` or `deactivate`, and harmless if repeated.
    void setActive(bool active);

    /// Deactivates, detaches and disposes the subtree. Does nothing if that has happened or is under way.
    void dispose();

    /// Leaves the entity live until `queue.flush()` disposes it.
    template <std::same_as<EntityTeardownQueue> Queue>
    void disposeDeferred(Queue& queue) {
        if (EntityPtr waiting = shareForQueue()) {
            queue.add(std::move(waiting));
        }
    }

    /// This entity's events. The scope closes after its `onDispose` hooks.
    [[nodiscard]] EventScope& events() {
        if (!node_.events) [[unlikely]] {
            openEvents();
        }
        return *node_.events;
    }

    /// Adds an object with any of the hooks and `onTick(Entity&, float)`, for `ticks` ticks or until it is removed.
    template <std::move_constructible Effect>
        requires(!detail::Large<Effect>)
    EffectHandle addEffect(Effect effect, std::optional<std::uint32_t> ticks = std::nullopt) {
        return startEffect(std::make_shared<detail::TypedEffect<Effect>>(std::in_place, std::move(effect)), ticks);
    }

    /// As above. Throws InvalidOperation unless `ticks` is from 1 to 4,294,967,295.
    template <std::move_constructible Effect, class Ticks>
        requires(std::is_arithmetic_v<Ticks> && !detail::Large<Effect>)
    EffectHandle addEffect(Effect effect, Ticks ticks) {
        return addEffect(std::move(effect), durationOf(ticks));
    }

    /// As above, for a very large effect.
    template <detail::Large Effect, class Ticks = std::optional<std::uint32_t>>
    EffectHandle addEffect(Effect&& effect, Ticks ticks = {}) {
        using Typed = detail::TypedEffect<std::remove_cvref_t<Effect>>;
        return startEffect(std::make_shared<Typed>(std::in_place, std::forward<Effect>(effect)), durationOf(ticks));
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

    void disposeForDestructor() noexcept;

    static bool isAmongWorkers(void* self) noexcept;

    /// 0 for a number that is no duration.
    template <class Ticks>
    static std::optional<std::uint32_t> durationOf(Ticks ticks) noexcept {
        if constexpr (std::is_arithmetic_v<Ticks>) {
            static_assert(std::is_integral_v<Ticks>, "give an effect's duration in whole ticks, not in seconds");
            return ticks > 0 && static_cast<std::uint64_t>(ticks) <= UINT32_MAX ? static_cast<std::uint32_t>(ticks)
                                                                                : 0U;
        } else {
            return ticks;
        }
    }

    /// The value that a restore has put here, for the dresser that would otherwise add it. Null at any other time.
    void* claimRestored(const KeyBase& key) noexcept;

    template <class T, class... Args>
    T& buildComponent(const ComponentKeyBase& key, Args&&... args) {
        if (void* const restored = claimRestored(key)) {
            return *static_cast<T*>(restored);
        }
        const EntityPtr alive = share();
        requireAbsent(key);
        auto part = detail::makeOwned<detail::HookedPart<T>>(&key, std::forward<Args>(args)...);
        requireAbsent(key); // the constructor may have changed this entity
        auto& value = part->value;
        exchangePart("Entity::addComponent", key, std::move(part), {});
        return value;
    }

    template <class T>
    std::optional<T> exchangeComponent(const char* operation, const ComponentKeyBase& key,
                                       detail::Owned<detail::Part> next) {
        std::optional<T> former;
        exchangePart(operation, key, std::move(next), detail::ValueTaker::into(former));
        return former;
    }

    template <class T>
    void assignContext(const ContextKey<T>& key, T& value) {
        changeContext(key, std::addressof(value), [](detail::KeyedParts& contexts, const KeyBase& untyped, void* next) {
            contexts.assign(untyped, std::move(*static_cast<T*>(next)));
        });
    }

    void changeContext(const ContextKeyBase& key, void* value,
                       void (*assign)(detail::KeyedParts&, const KeyBase&, void*));

    void takeContext(const ContextKeyBase& key, detail::ValueTaker take);

    void requireAbsent(const KeyBase& key);

    void exchangePart(const char* operation, const KeyBase& key, detail::Owned<detail::Part> next,
                      detail::ValueTaker takeOld);

    void eachComponentBelow(const KeyBase& key, void* context, void (*visit)(void* context, void* value)) const;

    EffectHandle startEffect(const std::shared_ptr<detail::Effect>& effect, std::optional<std::uint32_t> ticks);

    /// Null if it needs no disposal.
    EntityPtr shareForQueue();

    void openEvents();

    void requireDeclared(const char* operation, const KeyBase& key, detail::KeyAccess access) const {
        if (detail::groupsRunning.load(std::memory_order_relaxed) != 0) [[unlikely]] {
            askWorld(operation, key, access);
        }
    }

    void askWorld(const char* operation, const KeyBase& key, detail::KeyAccess access) const;

    [[nodiscard]] void* ownComponent(const KeyBase& key) const noexcept {
        return node_.extras ? node_.extras->components.addressOf(key) : nullptr;
    }

    [[nodiscard]] void* ownContext(const ContextKeyBase& key) const noexcept {
        return node_.extras ? node_.extras->contexts.addressOf(key) : nullptr;
    }

    [[nodiscard]] void* nearestContext(const ContextKeyBase& key) const noexcept;

    void announceContext(const ContextKeyBase& key);

    detail::Site requireRoot(const char* operation) const;

    void moveUnder(const char* operation, EntityRef newParent, bool mustBeInactiveRoot);

    EntityPtr leave(const detail::Site& site, const char* remedy);

    detail::EntityNode node_;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "entity.ipp"
#endif
