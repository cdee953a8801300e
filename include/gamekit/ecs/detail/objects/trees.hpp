#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../storage.hpp"
#include "objects.hpp"

#include <cstdint>

namespace gamekit::detail {

/// The roots in adoption order.
Vector<EntityId> rootIds(const Storage& storage);

/// Changes the hierarchy and the activity of members by id. Each `Unguarded` form takes live members of free trees.
class Trees : Pinned {
public:
    Trees(Storage& storage, Objects& objects) noexcept : storage_{&storage}, objects_{&objects} {}

    [[nodiscard]] EntityId parentOf(EntityId id) const noexcept {
        if (!storage_->ids().isAlive(id)) {
            return {};
        }
        if (const std::uint32_t parent = storage_->hierarchy.parentOf(id.index()); parent != kNoIndex) {
            return storage_->ids().idAt(parent);
        }
        const EntityId former = storage_->departures.formerParentOf(id);
        return storage_->ids().isAlive(former) ? former : EntityId{};
    }

    void reparent(EntityId child, EntityId parent);

    /// Throws, and changes nothing, for a cycle and if memory runs out.
    void reparentUnguarded(const char* operation, EntityId child, EntityId parent, FirstError& errors);

    void unparent(EntityId id);

    void unparentUnguarded(EntityId id, FirstError& errors);

    void setActive(EntityId id, bool active);

    void setActiveUnguarded(EntityId id, bool active, FirstError& errors);

private:
    [[noreturn]] static void failCycle(const Site& site);

    /// Such a subtree can move from one active place to another with no pass over it.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isActiveData(std::uint32_t index) const noexcept {
        return objects_->objectAt(index) == nullptr && storage_->activity.isActive(index);
    }

    /// Checks and prepares the move. False if it takes passes, and so is still to be made.
    GAMEKIT_DETAIL_HOT bool reparentQuietly(const char* operation, EntityId child, EntityId parent) {
        Storage& storage = *storage_;
        if (storage.hierarchy.contains(child.index(), parent.index())) [[unlikely]] {
            failCycle({operation, nullptr, child});
        }
        storage.prepareLinks(child.index());
        storage.prepareLinks(parent.index());
        if (!isActiveData(child.index()) || !storage.activity.isActive(parent.index())) [[unlikely]] {
            return false;
        }
        if (storage.hierarchy.parentOf(child.index()) != kNoIndex) {
            storage.unlink(child.index());
        }
        storage.link(child.index(), parent.index());
        return true;
    }

    void reparentWithHooks(EntityId child, EntityId parent, FirstError& errors);

    void requireMovable(const Site& site, const char* remedy) const;

    void requireChangeable(const Site& site) const;

    Storage* storage_;
    Objects* objects_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "trees.ipp"
#endif
