#pragma once

#include "lone_store.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void* LoneStore::find(EntityId id) const noexcept {
    const std::uint32_t index = id.index();
    return allocator_->isAlive(id) && column_.has(index) && owners_[index] == id ? column_.at(index) : nullptr;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void* LoneStore::add(EntityId id, void* value) {
    const Site site{"DenseStore::add", nullptr, id};
    requireAlive(site);
    if (find(id) != nullptr) {
        fail<DuplicateRegistration>(site, "the id already has a value; remove it first, or assign through get");
    }
    enter(site);
    const ScopeExit leave{[this] { busy_ = false; }};
    owners_.growTo(std::size_t{id.index()} + 1);
    if (column_.has(id.index())) {
        column_.erase(id.index());
    }
    owners_[id.index()] = id;
    column_.prepare(id.index(), Room::Head);
    return column_.moveIn(id.index(), value);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void LoneStore::remove(EntityId id, ValueTaker take) {
    if (void* value = find(id)) {
        enter({"DenseStore::remove", nullptr, id});
        const ScopeExit leave{[this] { busy_ = false; }};
        take(value);
        column_.erase(id.index());
    }
}

GAMEKIT_DETAIL_BODY void LoneStore::requireAlive(const Site& site) const {
    if (!allocator_->isAlive(site.entity)) {
        fail<StaleHandle>(site, "the id is not alive in the store's allocator; check isAlive first");
    }
}

GAMEKIT_DETAIL_BODY void LoneStore::enter(const Site& site) {
    if (std::exchange(busy_, true)) {
        fail<InvalidOperation>(site, "a value's constructor or destructor can't change its own store; do it after");
    }
}

} // namespace gamekit::detail
