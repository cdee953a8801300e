#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../entity/entity.hpp"
#include "../../entity_allocator.hpp"
#include "member_table.hpp"
#include "signatures.hpp"
#include "store_record.hpp"
#include "store_table.hpp"
#include "structural_guard.hpp"
#include "value_type.hpp"

#include <memory>
#include <optional>
#include <utility>

namespace gamekit::detail {

/// The indexed values of a World, with the ids and the guard that they answer to. Each typed operation has a short
/// path for direct stores, and leaves every other case and every error to one untyped function.
class Components : Pinned {
public:
    [[nodiscard]] IdPool& ids() noexcept { return allocator.ids_; }
    [[nodiscard]] const IdPool& ids() const noexcept { return allocator.ids_; }

    [[nodiscard]] StructuralGuard::Lock lockForCallbacks() noexcept {
        return {guard, StructuralGuard::Reason::Callback};
    }

    GAMEKIT_DETAIL_NOINLINE StoreRecord& addStore(const ComponentKeyBase& key, const ValueType& type,
                                                  Owned<UntypedStore> store) {
        auto owned = makeOwned<StoreRecord>(key, type, std::move(store));
        StoreRecord& record = *owned;
        record.store->joinWorld(*this, record);
        signatures.reserveStore(stores.size());
        stores.add(std::move(owned));
        signatures.onRegistered(record);
        return record;
    }

    template <class T>
    [[nodiscard]] T* get(const StoreRecord* record, EntityId id) const {
        if (record == nullptr || !ids().isAlive(id)) {
            return nullptr;
        }
        if (record->paged) [[likely]] {
            return record->column.has(id.index()) ? record->column.pagedAt<T>(id.index()) : nullptr;
        }
        return static_cast<T*>(findIndirect(*record, id));
    }

    template <class T>
    [[nodiscard]] T& getRequired(const ComponentKeyBase& key, EntityId id) const {
        T* const value = get<T>(stores.find(key), id);
        if (value == nullptr) [[unlikely]] {
            failAbsent({"World::getRequired", &key, id});
        }
        return *value;
    }

    template <class T>
    T& put(const char* operation, const ComponentKeyBase& key, StoreRecord* record, EntityId id, T& value) {
        if constexpr (PlainData<T>) {
            const std::uint32_t index = id.index();
            if (isChangeable(record, id) && Signatures::canMark(*record, index / kBlockSize) &&
                !record->column.has(index)) [[likely]] {
                T* const placed = ::new (static_cast<void*>(record->column.pagedAt<T>(index))) T(std::move(value));
                record->column.show(index);
                Signatures::mark(*record, index);
                return *placed;
            }
            T copy(std::move(value)); // so that only this path needs the value in memory
            return *static_cast<T*>(write(operation, key, id, std::addressof(copy), false));
        } else {
            return *static_cast<T*>(write(operation, key, id, std::addressof(value), false));
        }
    }

    template <class T>
    std::optional<T> remove(const char* operation, const ComponentKeyBase& key, StoreRecord* record, EntityId id) {
        if constexpr (PlainData<T>) {
            if (isChangeable(record, id) && record->column.has(id.index())) [[likely]] {
                record->column.hide(id.index());
                return std::optional<T>{std::in_place, std::move(*record->column.pagedAt<T>(id.index()))};
            }
        }
        return removeIndirect<T>(operation, key, id);
    }

    /// Checks and makes a put, or a set if `overwrite`.
    GAMEKIT_DETAIL_NOINLINE void* write(const char* operation, const ComponentKeyBase& key, EntityId id, void* value,
                                        bool overwrite) {
        const Site site{operation, &key, id};
        guard.requireFree(site, "stores can't change", overwrite ? "use deferSetComponent" : "use deferPutComponent");
        requireAlive(site);
        FirstError errors;
        void* const stored = writeUnguarded(site, stores.require(operation, key, id), value, overwrite, errors);
        errors.rethrow();
        return stored;
    }

    void* writeUnguarded(const Site& site, StoreRecord& record, void* value, bool overwrite, FirstError& errors) {
        const auto lock = lockForCallbacks();
        const EntityId id = site.entity;
        if (void* const current = record.find(id)) {
            if (!overwrite) {
                fail<DuplicateRegistration>(site, "the entity already has this component; use set to overwrite it");
            }
            return replace(record, id, current, value);
        }
        prepare(record, id.index() / kBlockSize);
        void* const stored = insert(record, id, value);
        if (!record.custom) {
            Signatures::mark(record, id.index());
        }
        record.notify(record.onAdded, id, errors);
        return stored;
    }

    GAMEKIT_DETAIL_NOINLINE void removeChecked(const Site& site, ValueTaker take) {
        // Destructors may remove from the members that are leaving with them, even under the guard.
        if (!ids().isAlive(site.entity) || isLeaving(site.entity) || isInLeavingTree(site.entity)) {
            return;
        }
        guard.requireFree(site, "stores can't change", "use deferRemoveComponent");
        if (StoreRecord* record = stores.find(*site.key); record != nullptr && record->has(site.entity)) {
            FirstError errors;
            removeUnguarded(*record, site.entity, &take, errors);
            errors.rethrow();
        }
    }

    /// A subtree is unlinked before its members are released, so sharing a root means leaving together.
    [[nodiscard]] bool isInLeavingTree(EntityId id) const noexcept {
        Entity* const leaving = leaving_ ? table.object(leaving_.index()) : nullptr;
        Entity* const asked = leaving != nullptr ? table.object(id.index()) : nullptr;
        return asked != nullptr && &Tree::root(*asked) == &Tree::root(*leaving);
    }

    /// Removes a value that is present, handing it to `take` if there is one.
    void removeUnguarded(StoreRecord& record, EntityId id, const ValueTaker* take, FirstError& errors) {
        const auto lock = lockForCallbacks();
        record.notify(record.onRemoved, id, errors);
        bool erased = false;
        errors.run([&] {
            erase(record, id, take);
            erased = true;
        });
        if (!erased) { // observers take a value that has stayed for gone
            record.notify(record.onAdded, id, errors);
        }
    }

    /// After this, the store has room for `count` values, and can mark them in the block.
    void prepare(StoreRecord& record, std::size_t block, std::size_t count = 1) {
        if (!record.custom) {
            record.column.prepare(block, count);
            signatures.prepareMarks(record, block);
        }
    }

    /// Adds a value without marking it or telling observers.
    static void* insert(StoreRecord& record, EntityId id, void* value) {
        return record.custom ? record.store->addUntyped(id, value) : record.column.moveIn(id.index(), value);
    }

    /// Overwrites a value. One that has no assignment is rebuilt, and is gone if that throws.
    static void* replace(StoreRecord& record, EntityId id, void* current, void* value) {
        if (const auto assign = record.column.type().moveAssign) {
            assign(current, value);
            return current;
        }
        erase(record, id);
        return insert(record, id, value);
    }

    /// Removes a value that is present without telling observers.
    static void erase(StoreRecord& record, EntityId id, const ValueTaker* take = nullptr) {
        if (record.custom) {
            record.store->removeUntyped(id, take);
            return;
        }
        if (take != nullptr) {
            (*take)(record.column.at(id.index()));
        }
        record.column.erase(id.index());
    }

    /// Drops all of an entity's values, if that runs no users' code.
    bool dropDirectValues(std::uint32_t index) noexcept {
        return signatures.dropDirectValues(index, ids().shapeAt(index), stores);
    }

    /// Tells all observers, then destroys all values, each in registration order. The id stays alive meanwhile.
    GAMEKIT_DETAIL_NOINLINE void dropValues(EntityId id, FirstError& errors) {
        const auto lock = lockForCallbacks();
        const EntityId outer = std::exchange(leaving_, id);
        eachCandidate(id, [&](StoreRecord& record) { record.notify(record.onRemoved, id, errors); });
        eachCandidate(id, [&](StoreRecord& record) {
            errors.run([&] {
                if (record.has(id)) {
                    erase(record, id);
                }
            });
        });
        signatures.clearMarks(id.index());
        leaving_ = outer;
    }

    [[nodiscard]] bool isLeaving(EntityId id) const noexcept { return id && id == leaving_; }

    void requireAlive(const Site& site) const {
        if (!ids().isAlive(site.entity)) [[unlikely]] {
            fail<StaleHandle>(site, ids().bearsOurTag(site.entity)
                                        ? "the id is stale, or waits for a flush; check isAlive first"
                                        : "the entity is null or not a member of this World; check isAlive or owns");
        }
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void failAbsent(const Site& site) const {
        requireAlive(site);
        static_cast<void>(stores.require(site.operation, *site.key, site.entity));
        fail<MissingRegistration>(site, "the entity doesn't have this component; use get where it may be absent");
    }

    StructuralGuard guard;
    EntityAllocator allocator;
    StoreTable stores;
    Signatures signatures;
    MemberTable table;

private:
    [[nodiscard]] bool isChangeable(const StoreRecord* record, EntityId id) const noexcept {
        return record != nullptr && record->direct && !guard.isHeld() && ids().isAlive(id);
    }

    GAMEKIT_DETAIL_NOINLINE static void* findIndirect(const StoreRecord& record, EntityId id) {
        return record.find(id);
    }

    template <class T>
    GAMEKIT_DETAIL_NOINLINE std::optional<T> removeIndirect(const char* operation, const ComponentKeyBase& key,
                                                            EntityId id) {
        std::optional<T> value;
        removeChecked({operation, &key, id}, ValueTaker::into(value));
        return value;
    }

    template <class Visitor>
    void eachCandidate(EntityId id, Visitor visit) {
        const std::uint32_t shape = ids().shapeAt(id.index());
        for (std::uint32_t from = 0; StoreRecord* record = signatures.nextCandidate(id.index(), shape, from, stores);
             from = record->ordinal + 1) {
            visit(*record);
        }
    }

    EntityId leaving_;
};

} // namespace gamekit::detail
