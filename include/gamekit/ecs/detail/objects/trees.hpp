#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../entity/entity.hpp"
#include "../storage.hpp"
#include "objects.hpp"

#include <cstdint>

namespace gamekit::detail {

/// The roots in adoption order.
inline Vector<EntityId> rootIds(const Storage& storage) {
    struct Root {
        std::uint64_t place;
        EntityId id;
    };
    storage.guard.awaitTurn();
    Vector<Root> roots;
    roots.reserve(storage.rootCount());
    storage.ids().eachLive([&](std::uint32_t index) {
        if (storage.hierarchy.parentOf(index) == kNoIndex) {
            roots.push_back({storage.records[index].place, storage.ids().idAt(index)});
        }
    });
    sortBy<&Root::place>(roots);
    Vector<EntityId> sorted;
    sorted.reserve(roots.size());
    for (const Root& root : roots) {
        sorted.push_back(root.id);
    }
    return sorted;
}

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

    GAMEKIT_DETAIL_NOINLINE void reparent(EntityId child, EntityId parent) {
        const IdPool& ids = storage_->ids();
        if (!storage_->isIdle() || !ids.isAlive(child) || !ids.isAlive(parent)) [[unlikely]] {
            requireMovable({"World::reparent", nullptr, child}, "use deferReparent");
            requireChangeable({"World::reparent", nullptr, parent});
        }
        if (!reparentQuietly("World::reparent", child, parent)) [[unlikely]] {
            FirstError errors;
            reparentWithHooks(child, parent, errors);
            errors.rethrow();
        }
    }

    /// Throws, and changes nothing, for a cycle and if memory runs out.
    void reparentUnguarded(const char* operation, EntityId child, EntityId parent, FirstError& errors) {
        if (!reparentQuietly(operation, child, parent)) {
            reparentWithHooks(child, parent, errors);
        }
    }

    void unparent(EntityId id) {
        requireMovable({"World::unparent", nullptr, id}, "use deferUnparent");
        FirstError errors;
        unparentUnguarded(id, errors);
        errors.rethrow();
    }

    void unparentUnguarded(EntityId id, FirstError& errors) {
        if (storage_->hierarchy.parentOf(id.index()) == kNoIndex) {
            return;
        }
        if (isActiveData(id.index())) {
            storage_->unlink(id.index());
        } else {
            Lifecycle::unparent(objects_->spotAt(id.index()), errors);
        }
    }

    void setActive(EntityId id, bool active) {
        requireMovable({"World::setActive", nullptr, id}, "use deferSetActive");
        FirstError errors;
        setActiveUnguarded(id, active, errors);
        errors.rethrow();
    }

    void setActiveUnguarded(EntityId id, bool active, FirstError& errors) {
        Lifecycle::setActive(objects_->spotAt(id.index()), active, errors);
    }

private:
    /// Such a subtree can move from one active place to another with no pass over it.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isActiveData(std::uint32_t index) const noexcept {
        return objects_->objectAt(index) == nullptr && storage_->activity.isActive(index);
    }

    /// Checks and prepares the move. False if it takes passes, and so is still to be made.
    GAMEKIT_DETAIL_HOT bool reparentQuietly(const char* operation, EntityId child, EntityId parent) {
        Storage& storage = *storage_;
        if (storage.hierarchy.contains(child.index(), parent.index())) [[unlikely]] {
            Lifecycle::failCycle({operation, nullptr, child});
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

    GAMEKIT_DETAIL_NOINLINE void reparentWithHooks(EntityId child, EntityId parent, FirstError& errors) {
        if (objects_->objectAt(child.index()) != nullptr) {
            objects_->obtain(parent.index());
        }
        Lifecycle::reparent(objects_->spotAt(child.index()), objects_->spotAt(parent.index()), errors);
    }

    void requireMovable(const Site& site, const char* remedy) const {
        storage_->requireMembersFree(site, remedy);
        requireChangeable(site);
    }

    void requireChangeable(const Site& site) const {
        storage_->requireAlive(site);
        if (Entity* nearest = storage_->areHooksRunning() ? objects_->nearestObject(site.entity.index()) : nullptr) {
            Transition::requireChangeable(site, *nearest);
        }
    }

    Storage* storage_;
    Objects* objects_;
};

} // namespace gamekit::detail
