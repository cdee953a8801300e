#pragma once

#include "entity_node.hpp"
#include "siblings.hpp"
#include "spot.hpp"

namespace gamekit::detail {

/// Whether a walk goes below those that are not active.
enum class Descend : bool { Everywhere, IfActive };

/// The links of a tree that may mix members and unowned objects, and walks over them that use no stack. Runs no users'
/// code of its own.
template <class E>
class BasicTree {
    using Spot = BasicSpot<E>;
    using Order = BasicSiblings<E>;

public:
    /// Amortised near-constant time: the shortcuts that it follows are shortened on the way.
    static E& root(E& entity) noexcept {
        E* current = &entity;
        while (E* above = nodeOf(*current).ancestor) {
            if (E* higher = nodeOf(*above).ancestor) {
                nodeOf(*current).ancestor = higher;
                above = higher;
            }
            current = above;
        }
        return *current;
    }

    /// The World that owns the tree's root, or null. It writes nothing, so workers may ask.
    static Membership* worldOf(const E& entity) noexcept {
        const E* current = &entity;
        while (nodeOf(*current).owner == nullptr && nodeOf(*current).ancestor != nullptr) {
            current = nodeOf(*current).ancestor;
        }
        return nodeOf(*current).owner;
    }

    /// True if `entity` is `top` or below it. It takes the lesser of the one's depth and the other's size in steps.
    static bool contains(E& top, const E& entity) noexcept {
        Spot counted{top};
        for (const E* current = &entity; current != &top; current = nodeOf(*current).parent) {
            counted = next(top, counted);
            if (!counted || current == nullptr) {
                return false;
            }
        }
        return true;
    }

    /// Makes a root the last child. A member's link must have been prepared, and an object needs one for its parent.
    static void link(Spot child, Spot parent) noexcept {
        E* const object = child.object();
        if (object != nullptr) {
            mirrorParent(*object, parent.object());
        }
        if (child.world() != nullptr) {
            child.world()->link(child.index(), parent.index());
        } else {
            nodeOf(*object).place = parent.world() != nullptr ? parent.world()->takePlace() : 0;
            Order::appendUnowned(*object);
            if (E* const higher = nodeOf(*parent.object()).ancestor) { // so that finding its World takes one step
                nodeOf(*object).ancestor = higher;
            }
            if (Membership* const world = worldOf(*object)) {
                noteParts(*world, *object);
            }
            if (parent.world() != nullptr) {
                Order::noteNearbyMember(*object, parent.kin(Membership::Kin::LastChild).index());
            }
        }
    }

    /// Tells a World what an object that joins its trees holds, with the unowned ones below it.
    static void noteParts(Membership& world, E& top) noexcept {
        eachUnownedFrom(top, [&](E& entity) {
            eachPartOf(nodeOf(entity), [&](PartIdentity identity, const Part*) {
                world.notePart(identity, nodeOf(entity).owner != nullptr);
            });
        });
    }

    static void notePart(const E& entity, PartIdentity identity) noexcept {
        if (Membership* const world = worldOf(entity)) {
            world->notePart(identity, nodeOf(entity).owner != nullptr);
        }
        touch(nodeOf(entity));
    }

    static void unlink(Spot child) noexcept {
        E* const object = child.object();
        if (child.world() == nullptr) {
            Order::removeUnowned(*object);
        } else {
            if (object != nullptr) {
                Order::beforeMemberLeaves(*object);
            }
            child.world()->unlink(child.index());
        }
        if (object != nullptr) {
            nodeOf(*object).parent = nullptr;
            // Shortcuts from inside the subtree may lead out of it.
            eachObject(*object, [](E& entity) { nodeOf(entity).ancestor = nodeOf(entity).parent; });
        }
    }

    /// Tells the object of a root what the World's hierarchy says, or is about to.
    static void mirrorParent(E& child, E* parent) noexcept { nodeOf(child).parent = nodeOf(child).ancestor = parent; }

    /// The spot after `current` in a parents-first walk of `top`, or none.
    GAMEKIT_DETAIL_HOT static Spot next(Spot top, Spot current, bool descend = true) noexcept {
        return top.world() == nullptr ? Spot{nextUnowned(*top.object(), *current.object(), descend)}
                                      : nextMixed(top, current, descend);
    }

    /// Visits the objects, parents first.
    template <class Visitor>
    static void eachObject(E& top, Visitor visit) {
        for (Spot at{top}; at;) {
            E* const object = at.object();
            if (object != nullptr) {
                visit(*object);
            }
            at = next(top, at, object != nullptr);
        }
    }

    /// Visits `top`, and then the unowned objects that are below it with no member in between, parents first.
    template <class Visitor>
    static void eachUnownedFrom(E& top, Visitor visit) {
        for (E* at = &top; at != nullptr; at = nextUnowned(top, *at, true)) {
            visit(*at);
        }
    }

    /// The exact reverse of a parents-first walk. The visitor may unlink and free what it is given.
    template <class Visitor>
    static void childrenFirst(Spot top, Visitor visit, Descend descend = Descend::Everywhere) {
        const bool mixed = top.world() != nullptr;
        for (Spot at = mixed ? lastDescendant(top, descend) : lastUnownedBelow(*top.object(), descend); at;) {
            const Spot following = at == top ? Spot{}
                                   : mixed   ? precedingMixed(at, descend)
                                             : precedingUnowned(*at.object(), descend);
            visit(at);
            at = following;
        }
    }

private:
    // Only members have members below them, so most walks of objects need no World.

    GAMEKIT_DETAIL_HOT static E* nextUnowned(const E& top, const E& current, bool descend) noexcept {
        E* following = descend ? nodeOf(current).firstUnowned : nullptr;
        for (const E* at = &current; following == nullptr && at != &top; at = nodeOf(*at).parent) {
            following = nodeOf(*at).nextUnowned;
        }
        return following;
    }

    static E& lastUnownedBelow(E& top, Descend descend) noexcept {
        E* at = &top;
        while (nodeOf(*at).firstUnowned != nullptr &&
               (descend == Descend::Everywhere || at->state() == EntityState::Active)) {
            at = nodeOf(*nodeOf(*at).firstUnowned).previousUnowned;
        }
        return *at;
    }

    static E& precedingUnowned(E& current, Descend descend) noexcept {
        E& parent = *nodeOf(current).parent;
        return nodeOf(parent).firstUnowned == &current ? parent
                                                       : lastUnownedBelow(*nodeOf(current).previousUnowned, descend);
    }

    GAMEKIT_DETAIL_NOINLINE static Spot nextMixed(Spot top, Spot current, bool descend) noexcept {
        if (const Spot child = descend ? Order::first(current) : Spot{}) {
            return child;
        }
        for (Spot at = current; at != top; at = at.parent()) {
            if (const Spot sibling = Order::next(at)) {
                return sibling;
            }
        }
        return {};
    }

    GAMEKIT_DETAIL_NOINLINE static Spot lastDescendant(Spot at, Descend descend) noexcept {
        for (Spot last;
             (last = Order::last(at)) && (descend == Descend::Everywhere || at.state() == EntityState::Active);) {
            at = last;
        }
        return at;
    }

    GAMEKIT_DETAIL_NOINLINE static Spot precedingMixed(Spot current, Descend descend) noexcept {
        const Spot previous = Order::previous(current);
        return previous ? lastDescendant(previous, descend) : current.parent();
    }
};

using Tree = BasicTree<Entity>;

} // namespace gamekit::detail
