#pragma once

#include "storage.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY bool Storage::isLeaving(EntityId id) const noexcept {
    const EntityId losing = departures.memberLosingValues();
    // A subtree is cut off before its members are released, so sharing a root means leaving together.
    return losing && ids().isAlive(id) && (id == losing || rootOf(id.index()) == rootOf(losing.index()));
}

GAMEKIT_DETAIL_BODY void Storage::requireOpen(const Site& site) const {
    if (capacity.isClosed()) {
        fail<InvalidOperation>(site, "the World is disposed, which is final; make a new one");
    }
}

GAMEKIT_DETAIL_BODY void Storage::requireIdle(const Site& site) const {
    guard.requireFree(site, "this can't run", "call it afterwards");
    requireNoHooks(site);
}

GAMEKIT_DETAIL_BODY void Storage::requireReadable(const Site& site) const {
    if (guard.isHeldByCaller()) {
        requireIdle(site);
    }
    requireNoHooks(site);
}

GAMEKIT_DETAIL_BODY bool Storage::hasRoom(const Site& site, const char* remedy, std::size_t count) const {
    requireMembersFree(site, remedy);
    requireOpen(site);
    return count <= capacity.most() - ids().liveCount();
}

GAMEKIT_DETAIL_BODY void Storage::prepareValue(StoreRecord& record, std::uint32_t index, std::size_t count) {
    if (!record.isPaged() || record.relation() != nullptr || !record.column().hasSlot(index)) [[unlikely]] {
        record.prepare(index, roomAt(index), count);
    }
    signatures.prepareMarks(record, index);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY StoreRecord& Storage::addStore(Owned<StoreRecord> owned) {
    StoreRecord& record = *owned;
    record.store().joinWorld(*this, record);
    const bool links = record.relation() != nullptr || record.edges() != nullptr;
    if (links) {
        relations.reserveMore();
    }
    signatures.reserveStore(stores.size());
    stores.add(std::move(owned));
    signatures.onRegistered(record);
    if (links) {
        relations.add(record);
    }
    return record;
}

GAMEKIT_DETAIL_BODY void Storage::unlink(std::uint32_t child) noexcept {
    hierarchy.unlink(child);
    records.placeAsLastRoot(child);
}

GAMEKIT_DETAIL_BODY bool Storage::resize(std::size_t most) {
    guard.requireSerial({"World::resize"});
    if (guard.isFlushing()) { // the preflight has counted on the capacity
        fail<InvalidOperation>({"World::resize"}, "the capacity can't change during a flush; call it afterwards");
    }
    if (most < capacity.most() && guard.isCallingBack()) { // a restore or an instance may have members to come
        guard.requireFree({"World::resize"}, "the capacity can't be lowered", "call it afterwards");
    }
    if (most < ids().liveCount()) {
        return false;
    }
    capacity.resize(most);
    return true;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Storage::shrinkToFit() {
    const auto isEmpty = [this](std::uint32_t block) { return block >= ids().blockCount() || ids().isEmpty(block); };
    records.pages().dropIf(isEmpty);
    hierarchy.pages().dropIf(isEmpty);
    decoded.dropIf(isEmpty);
    signatures.dropIf(isEmpty, stores);
    for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
        stores[ordinal].dropEmptyPages();
    }
    saveIds.shrinkToFit(ids());
    ids().shrinkToFit();
    records.pages().shrinkToFit();
    hierarchy.pages().shrinkToFit();
    decoded.shrinkToFit();
    for (EdgeStore* store : relations.edgeStores()) {
        store->shrinkToFit();
    }
    activity.shrinkToFit(records.pages().pages().blockCount());
    signatures.shrinkToFit(stores);
    for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
        stores[ordinal].shrinkToFit();
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY StoreRecord*
Storage::reachChecked(const char* operation, const KeyBase& key, KeyAccess access) const {
    guard.requireDeclared(operation, key, access);
    return stores.find(key);
}

GAMEKIT_DETAIL_BODY void Storage::requireNoHooks(const Site& site) const {
    if (areHooksRunning()) {
        fail<InvalidOperation>(site, "this can't run inside a member's hook; call it afterwards");
    }
}

GAMEKIT_DETAIL_BODY std::uint32_t Storage::rootOf(std::uint32_t index) const noexcept {
    for (std::uint32_t parent = 0; (parent = hierarchy.parentOf(index)) != kNoIndex;) {
        index = parent;
    }
    return index;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Storage::addSlot(VersionedBytes& pages, std::uint32_t index) {
    activity.prepare((index / kBlockSize) + 1);
    pages.prepare(index, roomAt(index));
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Storage::addMemberSlot(std::uint32_t index) {
    if (roomAt(index) == Room::Whole) {
        decoded.prepare(index / kBlockSize);
    }
    addSlot(records.pages(), index);
}

} // namespace gamekit::detail
