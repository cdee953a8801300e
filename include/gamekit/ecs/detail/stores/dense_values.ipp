#pragma once

#include "dense_values.hpp"

#include "components.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void DenseValues::joinWorld(Storage& storage, StoreRecord& record) {
    if (&alone_.allocator() != &storage.allocator || alone_.column().size() != 0) {
        fail<InvalidOperation>({"World::registerStore", &record.key()},
                               "the factory's DenseStore must be empty and use the allocator it was given");
    }
    world_ = &storage;
    record_ = &record;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void* DenseValues::add(EntityId id, void* value) {
    return world_ != nullptr ? writeValue(*world_, "DenseStore::add", record_->key(), id, value, false)
                             : alone_.add(id, value);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void DenseValues::remove(EntityId id, ValueTaker take) {
    if (world_ != nullptr) {
        removeValueChecked(*world_, {"DenseStore::remove", &record_->key(), id}, take);
    } else {
        alone_.remove(id, take);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void* DenseValues::find(EntityId id) const noexcept {
    if (world_ == nullptr) {
        return alone_.find(id);
    }
    const Column& column = record_->column();
    return world_->ids().isAlive(id) && column.has(id.index()) ? column.at(id.index()) : nullptr;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void* DenseValues::require(EntityId id) const {
    if (void* value = find(id)) {
        return value;
    }
    const Site site{"DenseStore::getRequired", world_ != nullptr ? &record_->key() : nullptr, id};
    alone_.requireAlive(site);
    fail<MissingRegistration>(site, "the entity has no value in this store; use get where it may be absent");
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::size_t DenseValues::size() const noexcept {
    std::size_t count = world_ != nullptr ? record_->column().size() : 0;
    alone_.eachId([&](EntityId) { ++count; });
    return count;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::vector<EntityId> DenseValues::ids() const {
    std::vector<EntityId> ids(size());
    EntityId* next = ids.data();
    if (world_ != nullptr) {
        record_->column().eachIndex([&](std::uint32_t index) { *next++ = world_->ids().idAt(index); });
    } else {
        alone_.eachId([&](EntityId id) { *next++ = id; });
    }
    return ids;
}

} // namespace gamekit::detail
