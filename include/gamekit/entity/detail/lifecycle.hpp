#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "entity_node.hpp"
#include "hooks.hpp"
#include "transition.hpp"
#include "tree.hpp"

#include <utility>

namespace gamekit::detail {

/// Moves subtrees between states, in passes that always complete. Callers check first, keep the entity alive, and
/// rethrow `errors`. Links change only between two Transitions, when no users' code runs.
template <class E>
class BasicLifecycle {
    using Links = BasicTree<E>;
    using Freeze = BasicTransition<E>;

public:
    static void requireMovable(const Site& site, E& entity, const char* remedy) {
        Freeze::requireChangeable(site, entity);
        if (const IEntityWorldOwner* owner = nodeOf(entity).owner) {
            owner->beforeMemberChange(site, remedy);
        }
    }

    static EntityPtr requireShared(const Site& site, E& entity) {
        EntityPtr shared = entity.share();
        if (!shared) {
            fail<InvalidOperation>(site, "no EntityPtr owns this entity, so it can only be a root; build it with "
                                         "makeEntity, and make this call after its constructor");
        }
        return shared;
    }

    static void requireParent(const Site& site, E& child, E& parent) {
        if (nodeOf(parent).state == EntityState::Disposed) {
            fail<InvalidOperation>(site, "the parent is disposed; choose a live one");
        }
        Freeze::requireChangeable(site, parent);
        if (Links::contains(child, parent)) {
            fail<InvalidOperation>(site, "the parent is the entity itself or below it, which would make a cycle; "
                                         "detach the parent first");
        }
        if (nodeOf(child).owner != nullptr && nodeOf(child).owner != nodeOf(parent).owner) {
            fail<InvalidOperation>(site, "a member's parent must be a member of the same World; adopt the parent, "
                                         "or call removeEntity first");
        }
    }

    static void activate(E& root, FirstError& errors) {
        const Freeze freeze{root};
        enter(root, true, errors);
    }

    /// On a root, this only deactivates.
    static void detach(E& entity, FirstError& errors) {
        const EntityPtr formerRoot = leave(entity, nodeOf(entity).parent != nullptr, errors);
        dropHoldIfUnowned(entity);
    }

    static void reparent(E& entity, E& parent, FirstError& errors) {
        // Either root may lose its last owner in a hook, and must not be disposed half way.
        const EntityPtr newRoot = Links::root(parent).share();
        EntityPtr formerRoot;
        if (nodeOf(entity).parent != nullptr || nodeOf(entity).state == EntityState::Active) {
            formerRoot = leave(entity, nodeOf(entity).parent != nullptr, errors, &parent);
        }
        nodeOf(entity).held = entity.share();
        Links::link(entity, parent);
        tellOwnerOfParent(entity);
        const Freeze freeze{entity};
        enter(entity, nodeOf(parent).state == EntityState::Active, errors);
    }

    /// Members in the subtree lose their ids after the `onDispose` hooks, or just before them.
    static void dispose(E& top, FirstError& errors, bool releaseFirst = false) {
        Links::parentsFirst(top, [](E& entity) { nodeOf(entity).disposing = true; });
        const EntityPtr formerRoot = leave(top, true, errors);
        const Freeze freeze{top};
        if (releaseFirst) {
            setDestroyingValues(top, true);
            releaseMembers(top, errors);
            setDestroyingValues(top, false);
        }
        Links::childrenFirst(top, [&](E& entity) {
            step(entity, EntityState::Disposed, Hook::Dispose, errors);
            closeEvents(nodeOf(entity));
        });
        setDestroyingValues(top, true);
        releaseMembers(top, errors);
        Links::childrenFirst(top, dismantle);
    }

    /// Detaches a member and takes its subtree out of the World.
    static void remove(E& member, FirstError& errors) {
        const EntityPtr formerRoot = leave(member, nodeOf(member).parent != nullptr, errors);
        const Freeze freeze{member};
        releaseMembers(member, errors);
        dropHoldIfUnowned(member);
    }

    static void disposeForDestructor(E& entity) noexcept {
        if (nodeOf(entity).frozen || (nodeOf(entity).extras && nodeOf(entity).extras->effects.isWalking())) {
            fatal("an Entity was destroyed while its tree's hooks were running; build it with makeEntity");
        }
        if (nodeOf(entity).state != EntityState::Disposed) {
            FirstError errors;
            dispose(entity, errors);
            errors.report();
        }
    }

    static void dropHoldIfUnowned(E& entity) noexcept {
        if (nodeOf(entity).parent == nullptr && nodeOf(entity).owner == nullptr) {
            const EntityPtr dropped = std::move(nodeOf(entity).held);
        }
    }

    static bool hasHadAttach(const E& entity) noexcept {
        return nodeOf(entity).parent != nullptr && nodeOf(entity).state != EntityState::Detached;
    }

private:
    static void enter(E& top, bool active, FirstError& errors) {
        for (E* entity = &top; entity != nullptr;) {
            // Nothing below an attached entity is detached, so the pass skips it whole.
            const bool detached = nodeOf(*entity).state == EntityState::Detached;
            if (detached && nodeOf(*entity).parent != nullptr) {
                step(*entity, EntityState::Attached, Hook::Attach, errors);
            }
            entity = Links::next(top, *entity, detached);
        }
        if (active) {
            Links::parentsFirst(top, [&](E& entity) { step(entity, EntityState::Active, Hook::Activate, errors); });
        }
    }

    /// Deactivates, detaches if asked to, and unlinks. Returns a share of the former root.
    static EntityPtr leave(E& top, bool detaching, FirstError& errors, E* destination = nullptr) {
        EntityPtr formerRoot = Links::root(top).share();
        {
            const Freeze freeze{top};
            const Freeze freezeDestination{destination != nullptr ? *destination : top};
            if (nodeOf(top).state == EntityState::Active) {
                Links::childrenFirst(top, [&](E& entity) {
                    const bool isRoot = nodeOf(entity).parent == nullptr;
                    step(entity, isRoot ? EntityState::Detached : EntityState::Attached, Hook::Deactivate, errors);
                });
            }
            if (detaching) {
                Links::childrenFirst(top, [&](E& entity) {
                    if (nodeOf(entity).state == EntityState::Attached) {
                        step(entity, EntityState::Detached, Hook::Detach, errors);
                    }
                });
            }
        }
        if (nodeOf(top).parent != nullptr) {
            Links::unlink(top);
            tellOwnerOfParent(top);
        }
        return formerRoot;
    }

    static void step(E& entity, EntityState state, Hook hook, FirstError& errors) {
        EntityNode& node = nodeOf(entity);
        node.state = state;
        if (node.owner != nullptr && (hook == Hook::Activate || hook == Hook::Deactivate)) {
            node.owner->onActivityChanged(entity);
        }
        errors.run([&] { EntityAccess::runOwnHook(entity, hook); });
        if (node.extras) {
            runPartHooks(entity, *node.extras, hook, errors);
        }
    }

    static void runPartHooks(E& entity, EntityExtras& extras, Hook hook, FirstError& errors) {
        const bool reversed = hook == Hook::Deactivate || hook == Hook::Detach;
        if (reversed && !extras.effects.empty()) {
            extras.effects.runHook(hook, entity, errors);
        }
        const std::size_t count = extras.components.size();
        for (std::size_t turn = 0; turn < count; ++turn) {
            errors.run([&] { extras.components[reversed ? count - 1 - turn : turn].runHook(hook, entity); });
        }
        if (!reversed && !extras.effects.empty()) {
            extras.effects.runHook(hook, entity, errors);
        }
    }

    static void releaseMembers(E& top, FirstError& errors) {
        // Only members have members below them.
        if (IEntityWorldOwner* owner = nodeOf(top).owner) {
            Links::childrenFirst(top, [&](E& entity) {
                if (nodeOf(entity).owner != nullptr) {
                    owner->release(entity, errors);
                }
            });
        }
    }

    static void setDestroyingValues(E& top, bool destroying) noexcept {
        Links::parentsFirst(top, [&](E& entity) { nodeOf(entity).destroyingValues = destroying; });
    }

    static void tellOwnerOfParent(const E& entity) noexcept {
        if (IEntityWorldOwner* owner = nodeOf(entity).owner) {
            owner->onParentChanged(entity);
        }
    }

    static void closeEvents(EntityNode& node) noexcept {
        node.eventsClosed = true;
        if (node.extras) {
            node.destroyingValues = true;
            node.extras->events.close();
            node.destroyingValues = false;
        }
    }

    static void dismantle(E& entity) noexcept {
        EntityNode& node = nodeOf(entity);
        if (node.extras) {
            node.extras->effects.destroyDisposed();
            node.extras->components.clear();
            node.extras->contexts.clear();
        }
        node.destroyingValues = false;
        node.disposing = false;
        if (node.parent != nullptr) {
            Links::unlink(entity);
        }
        dropHoldIfUnowned(entity);
    }
};

using Lifecycle = BasicLifecycle<Entity>;

} // namespace gamekit::detail
