#pragma once

#include "world_core.hpp"

#include "../../entity/detail/local_parts.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY WorldCore::WorldCore(IComponentStoreFactory* factory, std::size_t capacity) noexcept
    : Members{capacity}, factory_{factory} {
    hostOf(events) = {&storage.guard,
                      [](void* guard) noexcept { return static_cast<StructuralGuard*>(guard)->workers() != nullptr; }};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY UntypedStore& WorldCore::registerStore(const ComponentKeyBase& key,
                                                                                   const ValueType& type,
                                                                                   const DefaultStoreMaker& makeDefault,
                                                                                   KeyAccess usersAccess) {
    const Site site{"World::registerStore", &key};
    requireRegistrable(site);
    const bool isConst = usersAccess == KeyAccess::Read;
    KeyedStore made =
        factory_ != nullptr && !isConst ? factory_->create(storage.allocator, key, makeDefault) : makeDefault();
    if (made.key_ != &key || !made.store_) {
        fail<InvalidOperation>(site, "the factory returned no store, or one for another key; return makeDefault() "
                                     "for keys that it doesn't know");
    }
    requireUnregistered(site); // the factory may have called back
    auto record = makeOwned<StoreRecord>(key, type, std::move(made.store_));
    if (isConst) {
        record->becomeConst();
    }
    return storage.addStore(std::move(record)).store();
}

GAMEKIT_DETAIL_BODY Subscription WorldCore::addObserver(const Site& site, ListenerList StoreRecord::* list,
                                                        const std::shared_ptr<Listener>& observer) {
    storage.guard.requireSerial(site);
    storage.requireOpen(site);
    StoreRecord& record = storage.stores.require(site.operation, *site.key);
    if (Subscriber::current != nullptr) {
        Subscriber::current->add({observer, *site.key, nullptr, nullptr});
    }
    (record.*list).add(observer);
    if (storage.signatures.reviewObservers(record)) {
        spawner.forgetPages();
    }
    return subscriptionTo(observer);
}

GAMEKIT_DETAIL_BODY Vector<EntityPtr> WorldCore::builtRoots() const {
    Vector<EntityPtr> roots;
    objects.each([&](Entity& entity) {
        if (entity.parent() == nullptr) {
            roots.push_back(entity.share());
        }
    });
    return roots;
}

GAMEKIT_DETAIL_BODY void WorldCore::announceContext(const Vector<EntityPtr>& roots, const ContextKeyBase& key,
                                                    FirstError& errors) const {
    for (const EntityPtr& root : roots) {
        if (objects.owns(*root)) {
            LocalParts::announceContext(*root, key, errors);
        }
    }
}

GAMEKIT_DETAIL_BODY void WorldCore::removeContext(const ContextKeyBase& key, ValueTaker take) {
    changeContext({"World::removeContext", &key}, key, [&] {
        void* const value = contexts.addressOf(key);
        if (value != nullptr) {
            take(value);
            contexts.exchange(key, nullptr);
        }
        return value != nullptr;
    });
}

GAMEKIT_DETAIL_BODY std::string_view WorldCore::definitionOf(EntityId id) const noexcept {
    const Origin* origin = storage.ids().isAlive(id) ? origins.find(storage.records[id.index()].origin) : nullptr;
    return origin != nullptr ? origin->name : std::string_view{};
}

GAMEKIT_DETAIL_BODY void WorldCore::close() {
    if (!storage.capacity.isClosed()) {
        storage.requireIdle({"World::dispose"});
        FirstError errors;
        close(errors);
        errors.rethrow();
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void WorldCore::closeForDestructor() noexcept {
    if (!storage.isIdle() || closing_ || replaying_) {
        fatal("a World was destroyed inside its own query, phase, flush, replay or hook; destroy it afterwards");
    }
    FirstError errors;
    close(errors);
    errors.report();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void WorldCore::shrinkToFit() {
    storage.requireIdle({"World::shrinkToFit"});
    const auto lock = storage.lockForCallbacks(); // what goes may have destructors
    commands.shrinkToFit();
    spawner.forgetPages();
    caches.clear();
    readersCaches.clear();
    origins.sweep(storage);
    objects.shrinkToFit();
    storage.shrinkToFit();
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void WorldCore::close(FirstError& errors) {
    closing_ = true;
    storage.guard.dropCommandsForGood();
    disposal.close(errors);
    commands.discard();
    events.close();
    for (std::uint32_t ordinal = 0; ordinal < storage.stores.size(); ++ordinal) {
        storage.stores[ordinal].onAdded.clear();
        storage.stores[ordinal].onRemoved.clear();
    }
    contexts.clear();
    caches.clear();
    readersCaches.clear();
    origins.clear();
    closing_ = false;
}

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void WorldCore::failMissingContext(const ContextKeyBase& key) const {
    bool twin = false;
    for (const Part* part = contexts.first(); part != nullptr; part = part->next) {
        twin = twin || part->key->label() == key.label();
    }
    fail<MissingRegistration>({"World::getRequiredContext", &key},
                              {"the World has no such context; call setContext first", twin ? kTwinKeyHint : ""});
}

GAMEKIT_DETAIL_BODY void WorldCore::requireRegistrable(const Site& site) const {
    storage.guard.requireSerial(site);
    if (!closing_) { // hooks and destructors may still register
        storage.requireOpen(site);
    }
    requireUnregistered(site);
}

GAMEKIT_DETAIL_BODY void WorldCore::requireUnregistered(const Site& site) const {
    if (storage.stores.find(*site.key) != nullptr) {
        fail<DuplicateRegistration>(site, "this key already has a store; use store(key) to reach it");
    }
}

} // namespace gamekit::detail
