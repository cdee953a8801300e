#pragma once

#include "../../core/detail/owned.hpp"
#include "../../core/entity_id.hpp"
#include "../../core/event_scope.hpp"
#include "../../fwd.hpp"
#include "../entity_state.hpp"
#include "effect_list.hpp"
#include "hooks.hpp"
#include "membership.hpp"
#include "parts.hpp"

#include <atomic>
#include <cstdint>
#include <memory>

namespace gamekit::detail {

/// What many entities never use, so it is allocated on demand. Once there, it lasts as long as the entity.
struct EntityExtras {
    KeyedParts components;
    KeyedParts contexts;
    EffectList effects;
    HookListeners listeners;
};

template <class E>
class BasicLifecycle;

/// An entity's state, which only Lifecycle writes.
class LifecycleState {
public:
    [[nodiscard]] EntityState get() const noexcept { return current_; }

    /// True for a child that stays inactive under an active parent.
    [[nodiscard]] bool isSwitchedOff() const noexcept { return switchedOff_; }

private:
    friend BasicLifecycle<Entity>;

    EntityState current_ = EntityState::Detached;
    bool switchedOff_ = false;
};

/// The data of an Entity. The code that works on it takes Entity as a template parameter `E`, which lets it live in
/// files of its own that come before the class. A member's `parent` and `state` mirror its World's data, and the
/// children that are members are listed only there.
struct EntityNode {
    Entity* parent = nullptr;
    Entity* firstUnowned = nullptr;
    Entity* nextUnowned = nullptr;
    Entity* previousUnowned = nullptr; // the first one's is the last
    std::uint64_t place = 0;           // of an unowned child among a member's children
    EntityPtr held;                    // the share of the parent or World: kept here, so destruction never recurses
    EntityId id;                       // outlives the membership, to tell a former member from a stranger
    Owned<EntityExtras> extras;
    Entity* ancestor = nullptr; // a shortcut towards the root. A publish reads this and the next two
    Membership* owner = nullptr;
    Owned<EventScope> events;                  // made on demand, as the extras are
    const ObjectType* type = nullptr;          // of a subclass, if makeEntity built it
    std::uint64_t birth = 0;                   // likewise
    HookCounts hooks;                          // its own
    std::atomic<Entity*> unownedHint{nullptr}; // see Siblings; walks that only read move these too
    std::atomic<std::uint32_t> memberHint{kNoIndex};
    LifecycleState state;
    bool isPlain : 1 = false;    // it is known to be no subclass, and so to have no hooks of its own
    bool isStripped : 1 = false; // it has lost a part that was given to it
    bool hasUnclaimed : 1 = false;
    bool frozen : 1 = false; // on a root: hooks are running somewhere in its tree
    bool disposing : 1 = false;
    bool destroyingValues : 1 = false; // disposal is running destructors, whose removals must not throw
    bool eventsClosed : 1 = false;

    EntityExtras& ensureExtras() {
        if (!extras) {
            extras = makeOwned<EntityExtras>();
        }
        return *extras;
    }
};

struct EntityAccess {
    template <class E>
    static auto& node(E& entity) noexcept {
        return entity.node_;
    }

    template <class E>
    static void disposeForDestructor(E& entity) noexcept {
        entity.disposeForDestructor();
    }

    template <class E>
    static void runOwnHook(E& entity, Hook hook) {
        switch (hook) {
        case Hook::Attach:
            return entity.onAttach();
        case Hook::Activate:
            return entity.onActivate();
        case Hook::Deactivate:
            return entity.onDeactivate();
        case Hook::Detach:
            return entity.onDetach();
        case Hook::Dispose:
            return entity.onDispose();
        }
    }

    template <class E>
    static void runOwnContextHook(E& entity, const ContextKeyBase& key) {
        entity.onContextChanged(key);
    }
};

template <class E>
auto& nodeOf(E& entity) noexcept {
    return EntityAccess::node(entity);
}

/// Call for each change to which parts an object has, and for each hook, so that snapshots look at it again.
inline void touch(const EntityNode& node) noexcept {
    if (node.owner != nullptr) {
        node.owner->touch(node.id.index());
    }
}

/// Visits what an object holds: `visit(identity, part)`, with a null part for its class. Contexts come next, then local
/// components, and then effects.
template <class Visitor>
GAMEKIT_DETAIL_HOT void eachPartOf(const EntityNode& node, Visitor visit) {
    if (!node.isPlain) {
        visit(PartIdentity{node.type, PartRole::Class}, static_cast<Part*>(nullptr));
    }
    if (const EntityExtras* const extras = node.extras.get()) {
        for (Part* part = extras->contexts.first(); part != nullptr; part = part->next) {
            visit(PartIdentity{part->key, PartRole::Context}, part);
        }
        for (Part* part = extras->components.first(); part != nullptr; part = part->next) {
            visit(PartIdentity{part->key, PartRole::Local}, part);
        }
        extras->effects.read([&](const std::shared_ptr<Effect>& effect) {
            visit(effect->identity(), static_cast<Part*>(effect.get()));
        });
    }
}

template <class E>
Site siteOf(const char* operation, const E& entity, const KeyBase* key = nullptr) noexcept {
    return {operation, key, nodeOf(entity).owner != nullptr ? nodeOf(entity).id : EntityId{}};
}

} // namespace gamekit::detail
