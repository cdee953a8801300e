#pragma once

// A parent's children are in two lists: the members in its World's hierarchy, and the unowned ones in its object. Both
// are sorted by place, and this file merges them into one order. Where both have entries, a step searches the other
// list from where the last search ended, so that a walk stays linear.

#include "entity_node.hpp"
#include "spot.hpp"

#include <atomic>
#include <cstdint>
#include <utility>

namespace gamekit::detail {

template <class E>
class BasicSiblings {
    using Spot = BasicSpot<E>;
    using Kin = Membership::Kin;

public:
    static Spot first(Spot parent) noexcept {
        E* const unowned = firstUnowned(parent);
        return parent.world() == nullptr ? Spot{unowned} : earlier(unowned, parent.kin(Kin::FirstChild));
    }

    static Spot last(Spot parent) noexcept {
        E* const unowned = firstUnowned(parent);
        const Spot lastUnowned{unowned != nullptr ? nodeOf(*unowned).previousUnowned : nullptr};
        return parent.world() == nullptr ? lastUnowned : later(lastUnowned, parent.kin(Kin::LastChild));
    }

    static Spot next(Spot child) noexcept {
        if (child.world() == nullptr && nodeOf(*nodeOf(*child.object()).parent).owner == nullptr) [[likely]] {
            return nodeOf(*child.object()).nextUnowned;
        }
        return nextUnderMember(child);
    }

    static Spot previous(Spot child) noexcept {
        if (child.world() == nullptr && nodeOf(*nodeOf(*child.object()).parent).owner == nullptr) [[likely]] {
            return precedingUnowned(*child.object());
        }
        return previousUnderMember(child);
    }

    /// The first member after a place among the children of a member.
    static Spot memberAfter(E& parent, std::uint64_t place) noexcept {
        const Spot before = memberBefore(parent, place);
        return before ? before.kin(Kin::Next) : Spot{parent}.kin(Kin::FirstChild);
    }

    /// Adds a child, whose `parent` is set, to the end of the unowned ones.
    static void appendUnowned(E& child) noexcept {
        E* const first = nodeOf(*nodeOf(child).parent).firstUnowned;
        insertUnowned(child, first != nullptr ? nodeOf(*first).previousUnowned : nullptr);
    }

    /// Adds a child, whose `parent` and `place` are set, where that place says.
    static void placeUnowned(E& child) noexcept {
        insertUnowned(child, unownedBefore(*nodeOf(child).parent, nodeOf(child).place));
    }

    static void removeUnowned(E& child) noexcept {
        auto& parent = nodeOf(*nodeOf(child).parent);
        E* const before = precedingUnowned(child);
        parent.unownedHint.store(before, std::memory_order_relaxed);
        E* const following = std::exchange(nodeOf(child).nextUnowned, nullptr);
        E* const preceding = std::exchange(nodeOf(child).previousUnowned, nullptr);
        (before == nullptr ? parent.firstUnowned : nodeOf(*before).nextUnowned) = following;
        if (parent.firstUnowned != nullptr) {
            nodeOf(following != nullptr ? *following : *parent.firstUnowned).previousUnowned = preceding;
        }
    }

    /// An unowned object has no members below it, so its own hint is free to say where a search should start when it
    /// is adopted. Children may be adopted in any order.
    static void noteNearbyMember(E& unowned, std::uint32_t sibling) noexcept {
        nodeOf(unowned).memberHint.store(sibling, std::memory_order_relaxed);
    }

    /// Removes an unowned child that is about to be the member at `index`. Returns the member after it.
    static Spot removeAdopted(E& child, std::uint32_t index) noexcept {
        E& parent = *nodeOf(child).parent;
        const std::uint64_t place = nodeOf(child).place;
        if (const std::uint32_t own = nodeOf(child).memberHint.load(std::memory_order_relaxed);
            distanceTo(parent, own, place) <
            distanceTo(parent, nodeOf(parent).memberHint.load(std::memory_order_relaxed), place)) {
            nodeOf(parent).memberHint.store(own, std::memory_order_relaxed);
        }
        const Spot before = memberBefore(parent, place);
        const Spot after = before ? before.kin(Kin::Next) : Spot{parent}.kin(Kin::FirstChild);
        // It splits a run of unowned children. Telling no more than the shorter half's length keeps the total near
        // linear.
        E* left = precedingUnowned(child);
        E* right = nodeOf(child).nextUnowned;
        while (left != nullptr && right != nullptr && (!before || nodeOf(*left).place > before.place()) &&
               (!after || nodeOf(*right).place < after.place())) {
            noteNearbyMember(*std::exchange(left, precedingUnowned(*left)), index);
            noteNearbyMember(*std::exchange(right, nodeOf(*right).nextUnowned), index);
        }
        removeUnowned(child);
        return after;
    }

    /// Call before a member leaves its parent, so that the next search starts nearby.
    static void beforeMemberLeaves(E& child) noexcept {
        if (auto& parent = nodeOf(*nodeOf(child).parent); parent.firstUnowned != nullptr) {
            parent.memberHint.store(Spot{child}.kin(Kin::Previous).index(), std::memory_order_relaxed);
        }
    }

private:
    static E* firstUnowned(Spot parent) noexcept {
        E* const object = parent.object();
        return object != nullptr ? nodeOf(*object).firstUnowned : nullptr;
    }

    static E* precedingUnowned(const E& child) noexcept {
        return nodeOf(*nodeOf(child).parent).firstUnowned != &child ? nodeOf(child).previousUnowned : nullptr;
    }

    /// From a place to a hint's, which is as far as can be unless that is one of the parent's children.
    static std::uint64_t distanceTo(E& parent, std::uint32_t hint, std::uint64_t place) noexcept {
        const Membership& world = *nodeOf(parent).owner;
        if (hint == kNoIndex || world.kinOf(hint, Kin::Parent) != nodeOf(parent).id.index()) {
            return ~std::uint64_t{0};
        }
        return world.placeOf(hint) > place ? world.placeOf(hint) - place : place - world.placeOf(hint);
    }

    static Spot earlier(Spot a, Spot b) noexcept { return !b || (a && a.place() < b.place()) ? a : b; }
    static Spot later(Spot a, Spot b) noexcept { return !b || (a && a.place() > b.place()) ? a : b; }

    GAMEKIT_DETAIL_NOINLINE static Spot nextUnderMember(Spot child) noexcept {
        const Spot parent = child.parent();
        if (child.world() == nullptr) {
            return earlier(nodeOf(*child.object()).nextUnowned, memberAfter(*parent.object(), child.place()));
        }
        E* unowned = firstUnowned(parent);
        if (E* const before = unowned != nullptr ? unownedBefore(*parent.object(), child.place()) : nullptr) {
            unowned = nodeOf(*before).nextUnowned;
        }
        return earlier(unowned, child.kin(Kin::Next));
    }

    GAMEKIT_DETAIL_NOINLINE static Spot previousUnderMember(Spot child) noexcept {
        const Spot parent = child.parent();
        if (child.world() == nullptr) {
            return later(precedingUnowned(*child.object()), memberBefore(*parent.object(), child.place()));
        }
        return later(firstUnowned(parent) != nullptr ? unownedBefore(*parent.object(), child.place()) : nullptr,
                     child.kin(Kin::Previous));
    }

    static E* unownedBefore(E& parent, std::uint64_t place) noexcept {
        auto& node = nodeOf(parent);
        if (node.firstUnowned == nullptr || nodeOf(*node.firstUnowned).place > place) {
            return nullptr;
        }
        E* at = node.unownedHint.load(std::memory_order_relaxed);
        at = at != nullptr ? at : node.firstUnowned;
        while (nodeOf(*at).place > place) {
            at = nodeOf(*at).previousUnowned;
        }
        while (nodeOf(*at).nextUnowned != nullptr && nodeOf(*nodeOf(*at).nextUnowned).place < place) {
            at = nodeOf(*at).nextUnowned;
        }
        node.unownedHint.store(at, std::memory_order_relaxed);
        return at;
    }

    static Spot memberBefore(E& parent, std::uint64_t place) noexcept {
        auto& node = nodeOf(parent);
        Membership& world = *node.owner;
        const std::uint32_t first = world.kinOf(node.id.index(), Kin::FirstChild);
        if (first == kNoIndex || world.placeOf(first) > place) {
            return {};
        }
        std::uint32_t at = node.memberHint.load(std::memory_order_relaxed);
        if (at == kNoIndex || world.kinOf(at, Kin::Parent) != node.id.index()) {
            at = world.kinOf(node.id.index(), Kin::LastChild);
        }
        while (world.placeOf(at) > place) {
            at = world.kinOf(at, Kin::Previous);
        }
        for (std::uint32_t next = 0; (next = world.kinOf(at, Kin::Next)) != kNoIndex && world.placeOf(next) < place;) {
            at = next;
        }
        node.memberHint.store(at, std::memory_order_relaxed);
        return {world, at};
    }

    /// After `before`, or else first.
    static void insertUnowned(E& child, E* before) noexcept {
        auto& node = nodeOf(child);
        E*& first = nodeOf(*node.parent).firstUnowned;
        E* const last = first != nullptr ? nodeOf(*first).previousUnowned : &child;
        node.nextUnowned = std::exchange(before != nullptr ? nodeOf(*before).nextUnowned : first, &child);
        node.previousUnowned = before != nullptr ? before : last;
        nodeOf(node.nextUnowned != nullptr ? *node.nextUnowned : *first).previousUnowned = &child;
    }
};

using Siblings = BasicSiblings<Entity>;

} // namespace gamekit::detail
