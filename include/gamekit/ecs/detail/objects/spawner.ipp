#pragma once

#include "spawner.hpp"

#include "../links/relating.hpp"
#include "../stores/components.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY SpawnPlan& Spawner::planFor(const char* operation, KeyList keys) {
    SpawnPlan* plan = find(keys);
    return plan != nullptr ? *plan : addPlan(operation, keys);
}

GAMEKIT_DETAIL_BODY StoreRecord& Spawner::requireKey(const char* operation, KeyList keys, std::size_t position) const {
    for (const ComponentKeyBase* earlier : keys.first(position)) {
        if (earlier == keys[position]) {
            fail<DuplicateRegistration>({operation, earlier}, "the key is given twice; pass each key once");
        }
    }
    return storage_->stores.require(operation, *keys[position]);
}

GAMEKIT_DETAIL_BODY EntityId Spawner::spawnUnguarded(SpawnPlan& plan, void* const* values, std::uint32_t origin) {
    const std::size_t blocks = storage_->ids().blockCount();
    const EntityId id = storage_->ids().reserve(plan.shape);
    ScopeExit undo{[&] { storage_->ids().cancel(id, blocks); }};
    prepare(plan, id.index());
    fill(plan, id, values, origin);
    undo.dismiss();
    FirstError errors;
    announce(plan, id, errors);
    errors.rethrow();
    return id;
}

GAMEKIT_DETAIL_BODY void Spawner::fill(const SpawnPlan& plan, EntityId id, void* const* values, std::uint32_t origin) {
    storage_->ids().commit(id);
    storage_->records.enrol(id.index(), origin);
    if (plan.isReadyAt(id.index())) {
        copyDirect(plan.entries.data(), id.index(), {values, plan.count});
        return;
    }
    if (storage_->signatures.shapes()[plan.shape].direct) { // as when a batch spawns into the holes of many blocks
        for (const SpawnPlan::Entry& entry : plan.entries) {
            entry.record->addBytes<Arrival::WithSpawn>(entry.record->column().sliceOf(id.index()), id.index(),
                                                       *values++);
        }
        return;
    }
    const auto lock = storage_->lockForCallbacks();
    std::size_t filled = 0;
    ScopeExit undo{[&] { unfill(plan, id, filled); }};
    for (; filled < plan.count; ++filled) {
        plan.entries[filled].record->add(id, values[filled]);
    }
    undo.dismiss();
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void Spawner::unfill(const SpawnPlan& plan, EntityId id,
                                                             std::size_t filled) noexcept {
    const auto lock = storage_->lockForCallbacks();
    FirstError errors;
    while (filled-- > 0) {
        errors.run([&] { plan.entries[filled].record->remove(id); });
    }
    storage_->signatures.clearMarks(id.index());
    storage_->records.withdraw();
    objects_->disown(id.index());
    errors.report();
}

GAMEKIT_DETAIL_BODY void Spawner::announce(const SpawnPlan& plan, EntityId id, FirstError& errors) {
    if (storage_->signatures.shapes()[plan.shape].direct) { // so nobody observes it, and it has no relation
        return;
    }
    const auto lock = storage_->lockForCallbacks();
    for (std::size_t position = 0; !storage_->relations.empty() && position < plan.count; ++position) {
        if (StoreRecord& record = *plan.entries[position].record; record.relation() != nullptr) {
            unrelateUnlessAlive(*storage_, record, id.index());
        }
    }
    for (const SpawnPlan::Entry& entry : plan.entries) {
        notifyObservers(*storage_, *entry.record, entry.record->onAdded, id, errors);
    }
}

GAMEKIT_DETAIL_BODY void Spawner::forgetPages() noexcept {
    for (const Owned<SpawnPlan>& plan : plans_) {
        plan->readyCount = 0;
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Spawner::preparePages(SpawnPlan& plan, std::uint32_t index) {
    storage_->prepareMember(index);
    for (const SpawnPlan::Entry& entry : plan.entries) {
        entry.record->prepare(index, storage_->roomAt(index));
    }
    if (!storage_->signatures.shapes()[plan.shape].direct) {
        return;
    }
    const std::uint32_t block = index / kBlockSize;
    plan.records = storage_->records.pages().sliceOf(index);
    bool split = storage_->records.pages().pages()[block].isSplit();
    for (SpawnPlan::Entry& entry : plan.entries) {
        entry.page = entry.record->column().sliceOf(index);
        split = split || entry.record->column().page(block).isSplit();
    }
    const std::uint32_t first = split && wordInBlock(index) != 0 ? kWordSize : 0;
    plan.firstReady = (block * kBlockSize) + first;
    plan.readyCount = split && first == 0 ? kWordSize : kBlockSize - first;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY EntityId Spawner::spawnChecked(bool required, KeyList keys,
                                                                           void* const* values) {
    const Site site{required ? "World::spawn" : "World::trySpawn"};
    const bool room = storage_->hasRoom(site, "use deferSpawn");
    SpawnPlan& plan = planFor(site.operation, keys);
    recent_[hashOf(keys) % kRecentPlans] = &plan;
    if (isReady(plan)) { // it shares its place with another
        return spawnDirect(plan, 0, {values, keys.size()});
    }
    if (!room && required) {
        storage_->capacity.failFull(site);
    }
    return room ? spawnUnguarded(plan, values, 0) : EntityId{};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY SpawnPlan& Spawner::addPlan(const char* operation, KeyList keys) {
    auto plan = makeOwned<SpawnPlan>();
    Vector<StoreRecord*> stores;
    stores.reserve(keys.size());
    plan->entries.reserve(keys.size());
    for (std::size_t position = 0; position < keys.size(); ++position) {
        stores.push_back(&requireKey(operation, keys, position));
        plan->entries.push_back({keys[position], stores.back(), stores.back()->column().type().size, {}});
    }
    plan->count = keys.size();
    plan->shape = storage_->signatures.shapes().numberOf(std::move(stores));
    storage_->ids().knowShape(plan->shape);
    plans_.reserveMore();
    index_.add(hashOf(keys), plan.get());
    return *plans_.push_back(std::move(plan));
}

} // namespace gamekit::detail
