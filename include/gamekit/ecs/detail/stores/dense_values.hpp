#pragma once

#include "../../../core/detail/fail.hpp"
#include "components.hpp"
#include "lone_store.hpp"

#include <cstddef>
#include <vector>

namespace gamekit::detail {

/// All of a DenseStore that doesn't depend on its type. The values are a World's once it has joined one.
class DenseValues {
public:
    DenseValues(const EntityAllocator& allocator, const ValueType& type, StoreLayout layout) noexcept
        : alone_{allocator, type, layout} {}
    GAMEKIT_DETAIL_NOINLINE ~DenseValues() = default;

    [[nodiscard]] bool isPooled() const noexcept { return alone_.column().isPooled(); }

    GAMEKIT_DETAIL_NOINLINE void joinWorld(Storage& storage, StoreRecord& record) {
        if (&alone_.allocator() != &storage.allocator || alone_.column().size() != 0) {
            fail<InvalidOperation>({"World::registerStore", &record.key()},
                                   "the factory's DenseStore must be empty and use the allocator it was given");
        }
        world_ = &storage;
        record_ = &record;
    }

    GAMEKIT_DETAIL_NOINLINE void* add(EntityId id, void* value) {
        return world_ != nullptr ? writeValue(*world_, "DenseStore::add", record_->key(), id, value, false)
                                 : alone_.add(id, value);
    }

    GAMEKIT_DETAIL_NOINLINE void remove(EntityId id, ValueTaker take) {
        if (world_ != nullptr) {
            removeValueChecked(*world_, {"DenseStore::remove", &record_->key(), id}, take);
        } else {
            alone_.remove(id, take);
        }
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE void* find(EntityId id) const noexcept {
        if (world_ == nullptr) {
            return alone_.find(id);
        }
        const Column& column = record_->column();
        return world_->ids().isAlive(id) && column.has(id.index()) ? column.at(id.index()) : nullptr;
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE void* require(EntityId id) const {
        if (void* value = find(id)) {
            return value;
        }
        const Site site{"DenseStore::getRequired", world_ != nullptr ? &record_->key() : nullptr, id};
        alone_.requireAlive(site);
        fail<MissingRegistration>(site, "the entity has no value in this store; use get where it may be absent");
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE std::size_t size() const noexcept {
        std::size_t count = world_ != nullptr ? record_->column().size() : 0;
        alone_.eachId([&](EntityId) { ++count; });
        return count;
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE std::vector<EntityId> ids() const {
        std::vector<EntityId> ids(size());
        EntityId* next = ids.data();
        if (world_ != nullptr) {
            record_->column().eachIndex([&](std::uint32_t index) { *next++ = world_->ids().idAt(index); });
        } else {
            alone_.eachId([&](EntityId id) { *next++ = id; });
        }
        return ids;
    }

private:
    Storage* world_ = nullptr;
    StoreRecord* record_ = nullptr;
    LoneStore alone_;
};

} // namespace gamekit::detail
