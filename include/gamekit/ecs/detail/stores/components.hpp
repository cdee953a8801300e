#pragma once

// A World's indexed values, as its members have them: with the guard's checks, and telling observers. Each typed
// operation has a short path for direct stores, and leaves every other case and every error to one untyped function.

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/value_taker.hpp"
#include "../storage.hpp"
#include "value_type.hpp"

#include <memory>
#include <optional>
#include <utility>

namespace gamekit::detail {

/// Tells a store's observers. Nobody tells us when the last one is cancelled, so this is where that is noticed.
void notifyObservers(Storage& storage, StoreRecord& record, ListenerList& observers, EntityId id, FirstError& errors);

/// Puts, or sets if `overwrite`, for a live member. `site` names it.
void* writeValueUnguarded(Storage& storage, const Site& site, StoreRecord& record, void* value, bool overwrite,
                          FirstError& errors);

void* writeValue(Storage& storage, const char* operation, const ComponentKeyBase& key, EntityId id, void* value,
                 bool overwrite);

/// Removes a value that is present, handing it to `take` if there is one.
void removeValueUnguarded(Storage& storage, StoreRecord& record, EntityId id, const ValueTaker* take,
                          FirstError& errors);

void removeValueChecked(Storage& storage, const Site& site, ValueTaker take);

/// True if dropping the member's values runs no users' code.
GAMEKIT_DETAIL_HOT bool hasOnlyDirectValues(const Storage& storage, std::uint32_t index) noexcept {
    return storage.signatures.customStores().empty() && storage.signatures.isDirect(index, storage.shapeAt(index));
}

GAMEKIT_DETAIL_HOT void dropDirectValues(Storage& storage, std::uint32_t index) noexcept {
    storage.signatures.dropDirectValues(index, storage.shapeAt(index), storage.stores);
}

/// Tells all observers, then destroys all values, each in registration order. The id stays alive meanwhile.
void dropValues(Storage& storage, EntityId id, FirstError& errors);

/// Visits the live members that a store holds, in id order, without allocating.
template <class Visitor>
void eachHolder(const Storage& storage, const StoreRecord& record, Visitor visit) {
    const IdPool& ids = storage.ids();
    if (!record.isCustom()) {
        record.column().eachIndex([&](std::uint32_t index) { visit(ids.idAt(index)); });
        return;
    }
    // The store is asked about everyone only if it has values that didn't go through the World.
    const auto eachAsked = [&](bool everyone, auto found) {
        for (std::uint32_t first = 0; first < ids.indexCount(); first += kBlockSize) {
            const bool all = everyone || storage.shapeAt(first).has(record);
            const std::uint32_t reach = all || record.canMark(first) ? ids.state().blocks[first / kBlockSize].reach : 0;
            for (std::uint32_t index = first; index < first + (reach * kWordSize); ++index) {
                if ((all || Signatures::isMarked(record, index)) && ids.isOccupied(index) &&
                    record.has(ids.idAt(index))) {
                    found(ids.idAt(index));
                }
            }
        }
    };
    std::size_t known = 0;
    eachAsked(false, [&](EntityId) { ++known; });
    eachAsked(known != record.size(), visit);
}

void* findIndirectValue(const StoreRecord& record, EntityId id);

template <class T>
[[nodiscard]] T* getValue(const Storage& storage, const StoreRecord* record, EntityId id) {
    if (record == nullptr || !storage.ids().isAlive(id)) {
        return nullptr;
    }
    if (record->isPaged()) [[likely]] {
        return record->column().has(id.index()) ? record->column().pagedAt<T>(id.index()) : nullptr;
    }
    return static_cast<T*>(findIndirectValue(*record, id));
}

[[noreturn]] void failAbsentValue(const Storage& storage, const Site& site);

template <class T>
[[nodiscard]] T& getRequiredValue(const Storage& storage, const ComponentKeyBase& key, EntityId id, KeyAccess access) {
    T* const value = getValue<T>(storage, storage.reach("World::getRequired", key, access), id);
    if (value == nullptr) [[unlikely]] {
        failAbsentValue(storage, {"World::getRequired", &key, id});
    }
    return *value;
}

GAMEKIT_DETAIL_HOT bool isDirectlyChangeable(const Storage& storage, const StoreRecord* record, EntityId id) noexcept {
    return record != nullptr && record->isDirect() && !storage.guard.isHeld() && storage.ids().isAlive(id) &&
           id.index() / kBlockSize < record->column().blockCount();
}

template <class T>
inline T& putValue(Storage& storage, const ComponentKeyBase& key, EntityId id, T& value) {
    if constexpr (SmallPlainData<T>) {
        StoreRecord* const record = storage.stores.find(key);
        const std::uint32_t index = id.index();
        if (isDirectlyChangeable(storage, record, id) && record->canMark(index)) [[likely]] {
            const PageSlice within = record->column().sliceOf(index);
            if (within.memory != nullptr && (within.wordOf(index) & bitOf(index)) == 0) [[likely]] {
                return record->claim<Arrival::Later>(within, index, sizeof(T)).fill(index, value);
            }
        }
        T copy(std::move(value)); // so that only this path needs the value in memory
        return *static_cast<T*>(writeValue(storage, "World::put", key, id, std::addressof(copy), false));
    } else {
        return *static_cast<T*>(writeValue(storage, "World::put", key, id, std::addressof(value), false));
    }
}

template <class T>
T& setValue(Storage& storage, const ComponentKeyBase& key, EntityId id, T& value) {
    return *static_cast<T*>(writeValue(storage, "World::set", key, id, std::addressof(value), true));
}

template <class T>
GAMEKIT_DETAIL_NOINLINE std::optional<T> removeIndirectValue(Storage& storage, const ComponentKeyBase& key,
                                                             EntityId id) {
    std::optional<T> value;
    removeValueChecked(storage, {"World::removeComponent", &key, id}, ValueTaker::into(value));
    return value;
}

template <class T>
inline std::optional<T> removeValue(Storage& storage, const ComponentKeyBase& key, EntityId id) {
    if constexpr (SmallPlainData<T>) {
        StoreRecord* const record = storage.stores.find(key);
        if (isDirectlyChangeable(storage, record, id)) [[likely]] {
            const PageSlice within = record->column().sliceOf(id.index());
            if (Word& bits = within.wordOf(id.index()); (bits & bitOf(id.index())) != 0) [[likely]] {
                record->removePlain(bits, id.index());
                return std::optional<T>{std::in_place, std::move(*valuesAt<T>(within.at(id.index(), sizeof(T))))};
            }
        }
    }
    return removeIndirectValue<T>(storage, key, id);
}

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "components.ipp"
#endif
