#pragma once

#include "entity_node.hpp"

namespace gamekit::detail {

/// The links between entities, and walks over them that use no stack. Runs no users' code of its own.
template <class E>
class BasicTree {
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

    static bool contains(E& top, E& entity) noexcept {
        if (&top != &entity && (nodeOf(top).firstChild == nullptr || &root(top) != &root(entity))) {
            return false;
        }
        const E* current = &entity;
        while (current != nullptr && current != &top) {
            current = nodeOf(*current).parent;
        }
        return current != nullptr;
    }

    static void link(E& child, E& parent) noexcept {
        nodeOf(child).parent = &parent;
        nodeOf(child).ancestor = &parent;
        appendSibling(child);
    }

    static void unlink(E& child) noexcept {
        removeSibling(child);
        nodeOf(child).parent = nullptr;
        // Shortcuts from inside the subtree may lead out of it.
        parentsFirst(child, [](E& entity) { nodeOf(entity).ancestor = nodeOf(entity).parent; });
    }

    static void moveToLast(E& child) noexcept {
        removeSibling(child);
        appendSibling(child);
    }

    /// The entity after `current` in a parents-first walk of `top`, or null.
    static E* next(const E& top, const E& current, bool descend = true) noexcept {
        if (descend && nodeOf(current).firstChild != nullptr) {
            return nodeOf(current).firstChild;
        }
        for (const E* entity = &current; entity != &top; entity = nodeOf(*entity).parent) {
            if (E* sibling = nodeOf(*entity).nextSibling) {
                return sibling;
            }
        }
        return nullptr;
    }

    template <class Visitor>
    static void parentsFirst(E& top, Visitor visit) {
        for (E* entity = &top; entity != nullptr; entity = next(top, *entity)) {
            visit(*entity);
        }
    }

    /// The exact reverse of parentsFirst. The visitor may unlink and free the entity that it is given.
    template <class Visitor>
    static void childrenFirst(E& top, Visitor visit) {
        E* entity = &lastDescendant(top);
        while (entity != &top) {
            E& parent = *nodeOf(*entity).parent;
            E& following =
                nodeOf(parent).firstChild == entity ? parent : lastDescendant(*nodeOf(*entity).previousSibling);
            visit(*entity);
            entity = &following;
        }
        visit(top);
    }

private:
    static E& lastDescendant(E& top) noexcept {
        E* entity = &top;
        while (E* first = nodeOf(*entity).firstChild) {
            entity = nodeOf(*first).previousSibling;
        }
        return *entity;
    }

    static void appendSibling(E& child) noexcept {
        auto& node = nodeOf(child);
        E*& first = nodeOf(*node.parent).firstChild;
        if (first == nullptr) {
            first = &child;
        } else {
            node.previousSibling = nodeOf(*first).previousSibling;
            nodeOf(*node.previousSibling).nextSibling = &child;
        }
        nodeOf(*first).previousSibling = &child;
    }

    static void removeSibling(E& child) noexcept {
        E* const following = std::exchange(nodeOf(child).nextSibling, nullptr);
        E* const preceding = std::exchange(nodeOf(child).previousSibling, nullptr);
        E*& first = nodeOf(*nodeOf(child).parent).firstChild;
        (first == &child ? first : nodeOf(*preceding).nextSibling) = following;
        if (first != nullptr) {
            nodeOf(following != nullptr ? *following : *first).previousSibling = preceding;
        }
    }
};

using Tree = BasicTree<Entity>;

} // namespace gamekit::detail
