#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../entity_allocator.hpp"
#include "ids/capacity.hpp"
#include "ids/departures.hpp"
#include "ids/records.hpp"
#include "ids/save_ids.hpp"
#include "links/activity.hpp"
#include "links/hierarchy.hpp"
#include "links/relations.hpp"
#include "stores/decoded_pages.hpp"
#include "stores/signatures.hpp"
#include "stores/store_record.hpp"
#include "stores/store_table.hpp"
#include "threads/structural_guard.hpp"

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// All of a World that is data by index. Each part keeps its own invariant; the functions here are the checks, and the
/// few changes, that involve several of them.
class Storage : Pinned {
public:
    explicit Storage(std::size_t mostMembers) noexcept : capacity{mostMembers} {}

    [[nodiscard]] GAMEKIT_DETAIL_HOT IdPool& ids() noexcept { return allocator.ids_; }
    [[nodiscard]] GAMEKIT_DETAIL_HOT const IdPool& ids() const noexcept { return allocator.ids_; }

    [[nodiscard]] GAMEKIT_DETAIL_HOT const Shape& shapeAt(std::uint32_t index) const noexcept {
        return signatures.shapes()[ids().shapeAt(index)];
    }

    /// The live id at an index, or a null one for kNoIndex.
    [[nodiscard]] EntityId idOrNull(std::uint32_t index) const noexcept {
        return index != kNoIndex ? ids().idAt(index) : EntityId{};
    }

    [[nodiscard]] std::size_t rootCount() const noexcept { return ids().liveCount() - hierarchy.childCount(); }

    /// False for an inactive root, and for a child that is switched off.
    [[nodiscard]] bool isSwitchedOn(std::uint32_t index) const noexcept {
        return activity.isActive(index) || (hierarchy.parentOf(index) != kNoIndex && !activity.isSwitchedOff(index));
    }

    /// True if the World has no trees, inactive members, relations or custom stores for a disposal to think of.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isFlat() const noexcept {
        return (hierarchy.childCount() | activity.inactiveCount() | relations.count() |
                signatures.customStores().size()) == 0;
    }

    /// True for a live member that is losing its values, and for those that leave with it.
    [[nodiscard]] bool isLeaving(EntityId id) const noexcept;

    /// The key's store or null, for a call that reaches its values. In a system that declares its keys, it throws
    /// unless they allow that.
    [[nodiscard]] GAMEKIT_DETAIL_HOT StoreRecord* reach(const char* operation, const KeyBase& key,
                                                        KeyAccess access) const {
        StoreRecord* const record = stores.findThroughGate(key);
        if (record != nullptr) [[likely]] {
            return record;
        }
        return reachChecked(operation, key, access);
    }

    /// True if the store holds a live member. That needs no declaration, since only a flush changes it, except in a
    /// custom store.
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool holds(const char* operation, const StoreRecord& record, EntityId id) const {
        if (record.isCustom()) [[unlikely]] {
            guard.requireDeclared(operation, record.key(), KeyAccess::Read);
        }
        return record.has(id);
    }

    /// Begins the checks for systems that declare their keys, or with null ends them.
    void setSystems(DeclaredSystems* systems) noexcept {
        guard.setSystems(systems);
        stores.setGate(systems != nullptr);
    }

    // Checks.

    void requireAlive(const Site& site) const {
        if (!ids().isAlive(site.entity)) [[unlikely]] {
            fail<StaleHandle>(
                site,
                ids().bearsOurTag(site.entity)
                    ? "the id is stale, or waits for a flush; check isAlive first"
                    : ids().whyNotOurs("the entity is null or not a member of this World; check isAlive or owns"));
        }
    }

    void requireOpen(const Site& site) const;

    void requireMembersFree(const Site& site, const char* remedy) const {
        guard.requireFree(site, "members can't change", remedy);
    }

    /// For operations that may touch any member, and so can't run inside any member's hook.
    void requireIdle(const Site& site) const;

    /// Like requireIdle, for operations that only read, which other threads may be doing too.
    void requireReadable(const Site& site) const;

    [[nodiscard]] bool isIdle() const noexcept { return !guard.isHeld() && !areHooksRunning(); }
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool areHooksRunning() const noexcept { return hookPasses_ != 0; }
    void countHookPass(bool begins) noexcept { hookPasses_ += begins ? 1 : -1; }

    [[nodiscard]] StructuralGuard::Lock lockForCallbacks() noexcept {
        return {guard, StructuralGuard::Reason::Callback};
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool canAdmit() const noexcept {
        return capacity.admitsAfter(ids().liveCount()) && !guard.isHeld();
    }

    /// False if the World has no room for `count` more. Throws if it can't take members at all now.
    [[nodiscard]] bool hasRoom(const Site& site, const char* remedy, std::size_t count = 1) const;

    // Each `prepare` makes the pages that a later change needs, so that the change can't fail.

    [[nodiscard]] Room roomAt(std::uint32_t index) const noexcept {
        return index / kBlockSize < ids().blockCount() && ids().isBusy(index / kBlockSize) ? Room::Whole : Room::Head;
    }

    GAMEKIT_DETAIL_HOT void prepareMember(std::uint32_t index) {
        if (!records.pages().pages().hasSlot(index)) [[unlikely]] {
            addMemberSlot(index);
        }
    }

    GAMEKIT_DETAIL_HOT void prepareLinks(std::uint32_t index) {
        if (!hierarchy.pages().pages().hasSlot(index)) [[unlikely]] {
            addSlot(hierarchy.pages(), index);
        }
    }

    /// For a value that doesn't come with a spawn, as one of `count` for this store.
    void prepareValue(StoreRecord& record, std::uint32_t index, std::size_t count = 1);

    // Changes.

    StoreRecord& addStore(Owned<StoreRecord> owned);

    /// Makes a root the last child of `parent`.
    GAMEKIT_DETAIL_HOT void link(std::uint32_t child, std::uint32_t parent) noexcept {
        hierarchy.link(child, parent);
        records.place(child, records.takeChildPlace());
    }

    /// Makes a child the last root.
    void unlink(std::uint32_t child) noexcept;

    /// Ends a member that has no values and no links left.
    GAMEKIT_DETAIL_HOT void retire(EntityId id) noexcept {
        if (!relations.empty()) [[unlikely]] {
            relations.onGone(id);
        }
        activity.reset(id.index());
        ids().release(id);
    }

    bool resize(std::size_t most);

    void shrinkToFit();

    StructuralGuard guard;
    EntityAllocator allocator;
    Capacity capacity;
    StoreTable stores;
    Signatures signatures;
    Records records{ids().versions()};
    Hierarchy hierarchy{ids().versions()};
    Activity activity;
    Relations relations;
    SaveIds saveIds;
    Departures departures;
    DecodedPages decoded;

private:
    [[nodiscard]] StoreRecord* reachChecked(const char* operation, const KeyBase& key, KeyAccess access) const;

    void requireNoHooks(const Site& site) const;

    [[nodiscard]] std::uint32_t rootOf(std::uint32_t index) const noexcept;

    void addSlot(VersionedBytes& pages, std::uint32_t index);

    void addMemberSlot(std::uint32_t index);

    int hookPasses_ = 0;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "storage.ipp"
#endif
