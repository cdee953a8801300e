#pragma once

#include "../../core/detail/owned.hpp"
#include "../../core/entity_id.hpp"
#include "../../core/event_scope.hpp"
#include "../../fwd.hpp"
#include "../entity_state.hpp"
#include "../entity_world_owner.hpp"
#include "effect_list.hpp"
#include "hooks.hpp"
#include "parts.hpp"

#include <cstdint>
#include <memory>

namespace gamekit::detail {

/// What many entities never use, so it is allocated on demand. Once there, it lasts as long as the entity.
struct EntityExtras {
    KeyedParts components;
    KeyedParts contexts;
    EffectList effects;
    EventScope events;
};

/// The data of an Entity. The code that works on it takes Entity as a template parameter `E`, which lets it live in
/// files of its own that come before the class.
struct EntityNode {
    Entity* parent = nullptr;
    Entity* firstChild = nullptr;
    Entity* nextSibling = nullptr;
    Entity* previousSibling = nullptr; // the first child's is the last child
    Entity* ancestor = nullptr;        // a shortcut towards the root
    EntityPtr held;                    // the share of the parent or World: kept here, so destruction never recurses
    IEntityWorldOwner* owner = nullptr;
    EntityId id; // outlives the membership, to tell a former member from a stranger
    Owned<EntityExtras> extras;
    std::uint32_t planEntry = 0; // scratch for the preflight of a command batch
    EntityState state = EntityState::Detached;
    bool frozen = false; // on a root: hooks are running somewhere in its tree
    bool disposing = false;
    bool destroyingValues = false; // disposal is running destructors, whose removals must not throw
    bool eventsClosed = false;

    EntityExtras& ensureExtras() {
        if (!extras) {
            extras = makeOwned<EntityExtras>();
            if (eventsClosed) {
                extras->events.close();
            }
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

template <class E>
Site siteOf(const char* operation, const E& entity, const KeyBase* key = nullptr) noexcept {
    return {operation, key, nodeOf(entity).owner != nullptr ? nodeOf(entity).id : EntityId{}};
}

} // namespace gamekit::detail
