#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "entity_node.hpp"
#include "hooks.hpp"
#include "spot.hpp"
#include "transition.hpp"
#include "tree.hpp"

#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// Moves subtrees between states, in passes that always complete. Callers check first, keep the entity alive, and
/// rethrow `errors`. Links change only between two Transitions, when no users' code runs.
template <class E>
class BasicLifecycle {
    using Spot = BasicSpot<E>;
    using Links = BasicTree<E>;
    using Freeze = BasicTransition<E>;

public:
    static void requireMovable(const Site& site, E& entity, const char* remedy) {
        Freeze::requireChangeable(site, entity);
        if (const Membership* owner = nodeOf(entity).owner) {
            owner->requireMovable(site, remedy);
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

    [[noreturn]] GAMEKIT_DETAIL_COLD static void failCycle(const Site& site) {
        fail<InvalidOperation>(site, "the parent is the entity itself or below it, which would make a cycle; "
                                     "choose another parent, or move that one out first");
    }

    /// After this, `reparent` can't fail.
    static void prepareParent(const Site& site, E& child, E& parent) {
        if (parent.state() == EntityState::Disposed) {
            fail<InvalidOperation>(site, "the parent is disposed; choose a live one");
        }
        Freeze::requireChangeable(site, parent);
        if (Links::contains(child, parent)) {
            failCycle(site);
        }
        if (Membership* owner = nodeOf(child).owner) {
            if (owner != nodeOf(parent).owner) {
                fail<InvalidOperation>(site, "a member's parent must be a member of the same World; adopt the parent, "
                                             "or call removeEntity first");
            }
            owner->prepareLink(nodeOf(child).id.index(), nodeOf(parent).id.index());
        }
    }

    /// Gives a new object the state that its member has had without it.
    static void catchUp(E& built, EntityState state, bool switchedOff) noexcept {
        nodeOf(built).state.current_ = state;
        nodeOf(built).state.switchedOff_ = switchedOff;
    }

    /// Puts a member that has no hooks yet into a state, as a spawn, a restore or a disposal of plain data does.
    GAMEKIT_DETAIL_HOT static void takeState(Spot spot, EntityState state) noexcept {
        if (E* const object = spot.object()) {
            nodeOf(*object).state.current_ = state;
        }
        if (Membership* const world = spot.world()) {
            world->setState(spot.index(), state);
        }
    }

    /// Sets the switch of a child that is inactive, without activating anything.
    static void assumeSwitch(Spot spot, bool off) noexcept {
        if (E* const object = spot.object()) {
            nodeOf(*object).state.switchedOff_ = off;
        }
        if (Membership* const world = spot.world()) {
            world->setSwitchedOff(spot.index(), off);
        }
    }

    /// Attaches what is detached from `top` down, and then activates if asked to. It passes over what is switched off,
    /// and over what `isHeld` below `top`.
    template <class Predicate>
    static void enter(Spot top, bool activating, FirstError& errors, Predicate isHeld) {
        const Freeze freeze{top.object()};
        for (Spot at = top; at;) {
            // Nothing below an attached entity is detached, so the pass skips it whole.
            const bool due = at.state() == EntityState::Detached && (at == top || !isHeld(at));
            if (due && at.parent()) {
                step(at, EntityState::Attached, Hook::Attach, errors);
            }
            at = Links::next(top, at, due);
        }
        for (Spot at = activating ? top : Spot{}; at;) {
            const bool due = !at.isSwitchedOff() && (at == top || !isHeld(at));
            if (due) {
                step(at, EntityState::Active, Hook::Activate, errors);
            }
            at = Links::next(top, at, due);
        }
    }

    /// Attaches and detaches below an inactive root, until just those members are Detached whose index `isDetached`.
    template <class Predicate>
    static void reattach(Spot root, FirstError& errors, Predicate isDetached) {
        const Freeze freeze{root.object()};
        for (Spot at = Links::next(root, root); at; at = Links::next(root, at)) {
            if (at.state() == EntityState::Detached &&
                (at.world() != nullptr ? !isDetached(at.index()) : at.parent().state() == EntityState::Attached)) {
                step(at, EntityState::Attached, Hook::Attach, errors);
            }
        }
        Links::childrenFirst(root, [&](Spot at) {
            if (at.state() == EntityState::Attached && at.world() != nullptr && isDetached(at.index())) {
                step(at, EntityState::Detached, Hook::Detach, errors);
            }
        });
    }

    /// For an inactive root, or an inactive child of an active parent.
    static void activate(Spot top, FirstError& errors) { enter(top, true, errors); }

    /// Leaves a root Detached, and all else Attached.
    static void deactivate(Spot top, FirstError& errors) {
        const Freeze freeze{top.object()};
        const auto visit = [&](Spot at) {
            if (at.state() == EntityState::Active) {
                step(at, at.parent() ? EntityState::Attached : EntityState::Detached, Hook::Deactivate, errors);
            }
        };
        Links::childrenFirst(top, visit, Descend::IfActive);
    }

    static void setActive(Spot spot, bool active, FirstError& errors) {
        const EntityPtr root = shareRoot(spot);
        const Spot parent = spot.parent();
        if (!active) {
            deactivate(spot, errors);
            assumeSwitch(spot, static_cast<bool>(parent));
        } else if (spot.state() != EntityState::Active) {
            assumeSwitch(spot, false);
            if (!parent || parent.state() == EntityState::Active) {
                activate(spot, errors);
            }
        }
    }

    /// On a root, this only deactivates.
    static void detach(Spot spot, FirstError& errors) {
        const EntityPtr formerRoot = leave(spot, static_cast<bool>(spot.parent()), errors);
        assumeSwitch(spot, false);
        if (E* const object = spot.object()) {
            dropHoldIfUnowned(*object);
        }
    }

    /// Makes a nested member a root, which is active unless it was switched off.
    static void unparent(Spot member, FirstError& errors) {
        const bool off = member.isSwitchedOff();
        const EntityPtr formerRoot = shareRoot(member);
        detach(member, errors);
        if (!off) {
            activate(member, errors);
        }
    }

    static void reparent(Spot child, Spot parent, FirstError& errors) {
        // Either root may lose its last owner in a hook, and must not be disposed half way.
        const EntityPtr newRoot = shareRoot(parent);
        EntityPtr formerRoot;
        if (child.parent() || child.state() == EntityState::Active) {
            formerRoot = leave(child, static_cast<bool>(child.parent()), errors, parent.object());
        }
        if (E* const object = child.object()) {
            nodeOf(*object).held = object->share();
        }
        Links::link(child, parent);
        enter(child, parent.state() == EntityState::Active, errors);
    }

    static void dispose(E& top, FirstError& errors, Release release = Release::AfterHooks) {
        Links::eachObject(top, [](E& entity) { nodeOf(entity).disposing = true; });
        const EntityPtr formerRoot = leave(top, true, errors);
        const Freeze freeze{&top};
        if (release == Release::BeforeHooks) {
            setDestroyingValues(top, true);
            releaseMembers(top, errors);
            setDestroyingValues(top, false);
        }
        Links::childrenFirst(top, [&](Spot at) {
            step(at, EntityState::Disposed, Hook::Dispose, errors);
            if (E* const object = at.object()) {
                closeEvents(nodeOf(*object));
            }
        });
        setDestroyingValues(top, true);
        releaseMembers(top, errors);
        Links::childrenFirst(top, [](Spot at) { dismantle(*at.object()); });
    }

    /// Detaches a member and takes its subtree, all of which has objects, out of the World.
    static void remove(E& member, FirstError& errors) {
        const EntityPtr formerRoot = leave(member, nodeOf(member).parent != nullptr, errors);
        assumeSwitch(member, false);
        const Freeze freeze{&member};
        releaseMembers(member, errors);
        dropHoldIfUnowned(member);
    }

    static void disposeForDestructor(E& entity) noexcept {
        if (nodeOf(entity).frozen || (nodeOf(entity).extras && nodeOf(entity).extras->effects.isWalking())) {
            fatal("an Entity was destroyed while its tree's hooks were running; build it with makeEntity");
        }
        if (entity.state() != EntityState::Disposed) {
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

    /// Runs a subclass's own hook, if it is its turn.
    GAMEKIT_DETAIL_HOT static void advanceOwn(E& entity, Hook hook, FirstError& errors) {
        EntityNode& node = nodeOf(entity);
        if (!node.isPlain && hook == Hook::Dispose) {
            ++callbacksRun;
            errors.run([&] { EntityAccess::runOwnHook(entity, hook); });
        } else if (!node.isPlain && node.hooks.take(hook)) {
            const HookRun run{entity, 0, {node.type, PartRole::Class}, levelOf(hook)};
            errors.run([&] { EntityAccess::runOwnHook(entity, hook); });
        }
    }

    /// Runs `onAttach` or `onActivate` on the parts that lack it, if the entity is in that state.
    static void catchUpParts(E& entity, Hook hook, FirstError& errors) {
        if (hook == Hook::Attach ? hasHadAttach(entity) : entity.state() == EntityState::Active) {
            const Freeze freeze{&entity};
            touch(nodeOf(entity));
            advanceOwn(entity, hook, errors);
            if (EntityExtras* const extras = nodeOf(entity).extras.get()) {
                runPartHooks(entity, *extras, hook, errors);
            }
        }
    }

    static bool hasHadAttach(const E& entity) noexcept {
        return nodeOf(entity).parent != nullptr && entity.state() != EntityState::Detached;
    }

private:
    static void enter(Spot top, bool activating, FirstError& errors) {
        enter(top, activating, errors, [](Spot) { return false; });
    }

    static EntityPtr shareRoot(Spot spot) noexcept {
        E* const object = spot.object();
        return object != nullptr ? Links::root(*object).share() : nullptr;
    }

    /// Deactivates, detaches if asked to, and unlinks. Returns a share of the former root.
    static EntityPtr leave(Spot top, bool detaching, FirstError& errors, E* destination = nullptr) {
        EntityPtr formerRoot = shareRoot(top);
        {
            const Freeze freeze{top.object()};
            const Freeze freezeDestination{destination};
            deactivate(top, errors);
            if (detaching) {
                Links::childrenFirst(top, [&](Spot at) {
                    if (at.state() == EntityState::Attached) {
                        step(at, EntityState::Detached, Hook::Detach, errors);
                    }
                });
            }
        }
        if (top.parent()) {
            Links::unlink(top);
        }
        return formerRoot;
    }

    GAMEKIT_DETAIL_HOT static void step(Spot spot, EntityState state, Hook hook, FirstError& errors) {
        takeState(spot, state);
        if (E* const entity = spot.object()) {
            advanceOwn(*entity, hook, errors);
            if (EntityExtras* const extras = nodeOf(*entity).extras.get()) {
                runPartHooks(*entity, *extras, hook, errors);
            }
            touch(nodeOf(*entity));
        }
    }

    static void runPartHooks(E& entity, EntityExtras& extras, Hook hook, FirstError& errors) {
        const bool reversed = hook == Hook::Deactivate || hook == Hook::Detach;
        if (reversed && !extras.effects.empty()) {
            extras.effects.runHook(hook, entity, errors);
        }
        for (Part* part = reversed ? extras.components.last() : extras.components.first(); part != nullptr;
             part = reversed ? part->previous : part->next) {
            if (hook != Hook::Dispose) {
                part->advance(hook, entity, {part->key, PartRole::Local}, errors);
            } else if (part->hasHooks) {
                ++callbacksRun;
                errors.run([&] { part->runHook(hook, entity); });
            }
        }
        if (!reversed && !extras.effects.empty()) {
            extras.effects.runHook(hook, entity, errors);
        }
    }

    static void releaseMembers(E& top, FirstError& errors) {
        // Only members have members below them.
        if (Membership* const owner = nodeOf(top).owner) {
            Links::childrenFirst(top, [&](Spot at) {
                if (at.world() != nullptr) {
                    owner->release(at.index(), errors);
                }
            });
        }
    }

    static void setDestroyingValues(E& top, bool destroying) noexcept {
        Links::eachObject(top, [&](E& entity) { nodeOf(entity).destroyingValues = destroying; });
    }

    static void closeEvents(EntityNode& node) noexcept {
        node.eventsClosed = true;
        if (node.events) {
            node.destroyingValues = true;
            node.events->close();
            node.destroyingValues = false;
        }
    }

    static void noteOutlivingListeners(HookListeners& listeners) noexcept {
        FirstError errors;
        for (const HookListener& each : listeners) {
            if (each.ifLive()) {
                errors.run([&] { InStep::note({each.listener, each.event, nullptr, nullptr, each.owner.address}); });
            }
        }
        listeners = {};
        errors.report();
    }

    static void dismantle(E& entity) noexcept {
        EntityNode& node = nodeOf(entity);
        if (node.extras) {
            node.extras->effects.destroyDisposed();
            node.extras->components.clear();
            node.extras->contexts.clear();
            noteOutlivingListeners(node.extras->listeners);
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
