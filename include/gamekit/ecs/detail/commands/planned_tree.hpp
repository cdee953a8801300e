#pragma once

#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../entity/entity.hpp"
#include "../objects/members.hpp"

#include <cstdint>

namespace gamekit::detail {

/// The hierarchy as it will be part-way through a batch: the real one, overlaid with the changes played so far.
class PlannedTree {
public:
    struct Entry {
        Entity* entity;
        Entity* parent;
        EntityId id;                  // null while it is not a member
        std::uint32_t lastMove = 0;   // the move that gave it `parent`, or 0 if that is its real one
        std::uint32_t lastMoveIn = 0; // the latest move that made it a parent
        bool disposed = false;
        bool wasMember = false; // it has left this World in the batch
    };

    explicit PlannedTree(const Members& members) noexcept : members_{&members} {}

    /// The reference holds until the next entry is made.
    Entry& entry(Entity& entity) {
        EntityNode& node = nodeOf(entity);
        if (node.planEntry == 0) {
            entries_.push_back({&entity, node.parent, members_->idOf(entity)});
            entries_.back().disposed = node.disposing || node.state == EntityState::Disposed;
            node.planEntry = static_cast<std::uint32_t>(entries_.size());
        }
        return entries_[node.planEntry - 1];
    }

    [[nodiscard]] const Entry* find(const Entity& entity) const noexcept {
        const std::uint32_t number = nodeOf(entity).planEntry;
        return number != 0 ? &entries_[number - 1] : nullptr;
    }

    [[nodiscard]] bool contains(Entity& top, const Entity& entity) {
        if (nodeOf(top).firstChild == nullptr && entry(top).lastMoveIn == 0) {
            return &top == &entity;
        }
        const Entity* current = &entity;
        while (current != nullptr && current != &top) {
            const Entry* planned = find(*current);
            current = planned != nullptr ? planned->parent : current->parent();
        }
        return current != nullptr;
    }

    void move(Entity& child, Entity* parent) {
        moves_.push_back({&child, parent != nullptr ? entry(*parent).lastMoveIn : 0});
        const auto number = static_cast<std::uint32_t>(moves_.size());
        entry(child).parent = parent;
        entry(child).lastMove = number;
        if (parent != nullptr) {
            entry(*parent).lastMoveIn = number;
        }
    }

    /// Visits the entry of `top` and of everything that will be below it.
    template <class Visitor>
    void eachInSubtree(Entity& top, Visitor visit) {
        waiting_.push_back(&top);
        while (!waiting_.empty()) {
            Entity& current = *waiting_.back();
            waiting_.pop_back();
            visit(entry(current));
            for (Entity* child = nodeOf(current).firstChild; child != nullptr; child = nodeOf(*child).nextSibling) {
                awaitIfMovedBy(*child, 0);
            }
            for (std::uint32_t move = entry(current).lastMoveIn; move != 0; move = moves_[move - 1].earlierMoveIn) {
                awaitIfMovedBy(*moves_[move - 1].child, move);
            }
        }
    }

    void clear() noexcept {
        for (const Entry& planned : entries_) {
            nodeOf(*planned.entity).planEntry = 0;
        }
        entries_.clear();
        moves_.clear();
        waiting_.clear();
    }

private:
    struct Move {
        Entity* child;
        std::uint32_t earlierMoveIn; // to the same parent
    };

    void awaitIfMovedBy(Entity& child, std::uint32_t move) {
        if (entry(child).lastMove == move) {
            waiting_.push_back(&child);
        }
    }

    const Members* members_;
    Vector<Entry> entries_;
    Vector<Move> moves_;
    Vector<Entity*> waiting_;
};

} // namespace gamekit::detail
