#pragma once

#include "components.hpp"

#include "../../../core/detail/callbacks.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void notifyObservers(Storage& storage, StoreRecord& record, ListenerList& observers, EntityId id,
                                         FirstError& errors) {
    storage.signatures.reviewObservers(record);
    record.notify(observers, id, errors);
}

GAMEKIT_DETAIL_BODY void* writeValueUnguarded(Storage& storage, const Site& site, StoreRecord& record, void* value,
                                              bool overwrite, FirstError& errors) {
    const auto lock = storage.lockForCallbacks();
    const EntityId id = site.entity;
    if (void* const current = record.find(id)) {
        if (!overwrite) {
            fail<DuplicateRegistration>(site, "the entity already has this component; use set to overwrite it");
        }
        return record.overwrite(id, current, value);
    }
    storage.prepareValue(record, id.index());
    void* const stored = record.add(id, value);
    notifyObservers(storage, record, record.onAdded, id, errors);
    return stored;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void* writeValue(Storage& storage, const char* operation,
                                                             const ComponentKeyBase& key, EntityId id, void* value,
                                                             bool overwrite) {
    const Site site{operation, &key, id};
    if (StoreRecord* const record = overwrite && storage.guard.isHeld() ? storage.stores.find(key) : nullptr;
        record != nullptr && record->versions() != nullptr && record->column().type().moveAssign != nullptr &&
        storage.ids().isAlive(id) && record->has(id)) { // nothing structural changes
        storage.guard.requireOutsideVisit(site);
        storage.guard.requireDeclared(operation, key, KeyAccess::Write);
        ++callbacksRun; // a destructor may be calling, and a restore must not take the page for unchanged
        return record->overwrite(id, record->find(id), value);
    }
    storage.guard.requireFree(site, "stores can't change",
                              overwrite ? "use deferSetComponent" : "use deferPutComponent");
    storage.requireAlive(site);
    FirstError errors;
    void* const stored =
        writeValueUnguarded(storage, site, storage.stores.require(operation, key, id), value, overwrite, errors);
    errors.rethrow();
    return stored;
}

GAMEKIT_DETAIL_BODY void removeValueUnguarded(Storage& storage, StoreRecord& record, EntityId id,
                                              const ValueTaker* take, FirstError& errors) {
    const auto lock = storage.lockForCallbacks();
    notifyObservers(storage, record, record.onRemoved, id, errors);
    bool removed = false;
    errors.run([&] {
        record.remove(id, take);
        removed = true;
    });
    if (!removed) { // observers take a value that has stayed for gone
        record.notify(record.onAdded, id, errors);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void removeValueChecked(Storage& storage, const Site& site,
                                                                    ValueTaker take) {
    // Destructors may remove from the members that are leaving with them, even under the guard.
    if (!storage.ids().isAlive(site.entity) || storage.isLeaving(site.entity)) {
        return;
    }
    storage.guard.requireFree(site, "stores can't change", "use deferRemoveComponent");
    if (StoreRecord* record = storage.stores.find(*site.key); record != nullptr && record->has(site.entity)) {
        FirstError errors;
        removeValueUnguarded(storage, *record, site.entity, &take, errors);
        errors.rethrow();
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void dropValues(Storage& storage, EntityId id, FirstError& errors) {
    const auto lock = storage.lockForCallbacks();
    const auto leaving = storage.departures.losingValues(id);
    Signatures& signatures = storage.signatures;
    bool direct = signatures.isDirect(id.index(), storage.shapeAt(id.index()));
    for (std::size_t custom = 0; direct && custom < signatures.customStores().size(); ++custom) {
        direct = false;
        errors.run([&] { direct = !signatures.customStores()[custom]->has(id); });
    }
    if (direct) {
        dropDirectValues(storage, id.index());
        return;
    }
    const auto eachCandidate = [&](auto visit) {
        for (std::uint32_t from = 0; StoreRecord* record = signatures.nextCandidate(
                                         id.index(), storage.shapeAt(id.index()), from, storage.stores);
             from = record->ordinal() + 1) {
            visit(*record);
        }
    };
    eachCandidate([&](StoreRecord& record) { notifyObservers(storage, record, record.onRemoved, id, errors); });
    eachCandidate([&](StoreRecord& record) {
        errors.run([&] {
            if (record.has(id)) {
                record.remove(id);
            }
        });
    });
    signatures.clearMarks(id.index());
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void* findIndirectValue(const StoreRecord& record, EntityId id) {
    return record.find(id);
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void failAbsentValue(const Storage& storage, const Site& site) {
    storage.requireAlive(site);
    static_cast<void>(storage.stores.require(site.operation, *site.key, site.entity));
    fail<MissingRegistration>(site, "the entity doesn't have this component; use get where it may be absent");
}

} // namespace gamekit::detail
