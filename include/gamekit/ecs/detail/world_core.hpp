#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/lifetime.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "../../core/event_scope.hpp"
#include "../../core/subscription.hpp"
#include "../store_factory.hpp"
#include "caches.hpp"
#include "commands/command_buffer.hpp"
#include "objects/members.hpp"
#include "objects/origins.hpp"
#include "query/top_down.hpp"
#include "stores/observer.hpp"

#include <memory>
#include <utility>

namespace gamekit::detail {

/// The parts of a World, and the few operations that involve all of them.
class WorldCore : public Members {
public:
    WorldCore(IComponentStoreFactory* factory, std::size_t capacity) noexcept : Members{capacity}, factory_{factory} {
        hostOf(events) = {&storage.guard, [](void* guard) noexcept {
                              return static_cast<StructuralGuard*>(guard)->workers() != nullptr;
                          }};
    }

    GAMEKIT_DETAIL_NOINLINE UntypedStore& registerStore(const ComponentKeyBase& key, const ValueType& type,
                                                        const DefaultStoreMaker& makeDefault) {
        const Site site{"World::registerStore", &key};
        requireRegistrable(site);
        KeyedStore made = factory_ != nullptr ? factory_->create(storage.allocator, key, makeDefault) : makeDefault();
        if (made.key_ != &key || !made.store_) {
            fail<InvalidOperation>(site, "the factory returned no store, or one for another key; return makeDefault() "
                                         "for keys that it doesn't know");
        }
        requireUnregistered(site); // the factory may have called back
        return storage.addStore(key, type, std::move(made.store_)).store();
    }

    /// A template, so that only a file that has relations compiles their store.
    template <std::same_as<EntityId> Target = EntityId>
    void registerRelation(const RelationKey& key) {
        requireRegistrable({"World::registerRelation", &key});
        storage.addStore(key, kValueType<Target>, makeOwned<DenseStore<Target>>(storage.allocator), &key);
    }

    template <class T, class Observer>
    Subscription observe(const Site& site, ListenerList StoreRecord::* list, Observer observer) {
        return addObserver(site, list, makeObserver<T>(site, std::move(observer)));
    }

    Subscription addObserver(const Site& site, ListenerList StoreRecord::* list,
                             const std::shared_ptr<Listener>& observer) {
        storage.guard.requireSerial(site);
        storage.requireOpen(site);
        StoreRecord& record = storage.stores.require(site.operation, *site.key);
        (record.*list).add(observer);
        if (storage.signatures.reviewObservers(record)) {
            spawner.forgetPages();
        }
        return subscriptionTo(observer);
    }

    /// Runs `change` on the contexts and, if it returns true, tells every root's tree.
    template <class Change>
    void changeContext(const Site& site, const ContextKeyBase& key, Change change) {
        storage.guard.requireSerial(site);
        const Vector<EntityPtr> roots = builtRoots();
        if (const auto lock = storage.lockForCallbacks(); !change()) {
            return;
        }
        FirstError errors;
        announceContext(roots, key, errors);
        errors.rethrow();
    }

    [[nodiscard]] Vector<EntityPtr> builtRoots() const {
        Vector<EntityPtr> roots;
        objects.each([&](Entity& entity) {
            if (entity.parent() == nullptr) {
                roots.push_back(entity.share());
            }
        });
        return roots;
    }

    void announceContext(const Vector<EntityPtr>& roots, const ContextKeyBase& key, FirstError& errors) const {
        for (const EntityPtr& root : roots) {
            if (objects.owns(*root)) {
                LocalParts::announceContext(*root, key, errors);
            }
        }
    }

    [[nodiscard]] void* requireContext(const ContextKeyBase& key) const {
        void* const value = contexts.addressOf(key);
        if (value == nullptr) [[unlikely]] {
            failMissingContext(key);
        }
        return value;
    }

    template <class T>
    void setContext(const ContextKey<T>& key, T& value) {
        const Site site{"World::setContext", &key};
        storage.requireOpen(site);
        changeContext(site, key, [&] {
            contexts.assign(key, std::move(value));
            return true;
        });
    }

    void removeContext(const ContextKeyBase& key, ValueTaker take) {
        changeContext({"World::removeContext", &key}, key, [&] {
            void* const value = contexts.addressOf(key);
            if (value != nullptr) {
                take(value);
                contexts.exchange(key, nullptr);
            }
            return value != nullptr;
        });
    }

    [[nodiscard]] std::string_view definitionOf(EntityId id) const noexcept {
        const Origin* origin = storage.ids().isAlive(id) ? origins.find(storage.records[id.index()].origin) : nullptr;
        return origin != nullptr ? origin->name : std::string_view{};
    }

    void close() {
        if (!storage.capacity.isClosed()) {
            storage.requireIdle({"World::dispose"});
            FirstError errors;
            close(errors);
            errors.rethrow();
        }
    }

    GAMEKIT_DETAIL_NOINLINE void closeForDestructor() noexcept {
        if (!storage.isIdle() || closing_ || replaying_) {
            fatal("a World was destroyed inside its own query, phase, flush, replay or hook; destroy it afterwards");
        }
        FirstError errors;
        close(errors);
        errors.report();
    }

    GAMEKIT_DETAIL_NOINLINE void shrinkToFit() {
        storage.requireIdle({"World::shrinkToFit"});
        const auto lock = storage.lockForCallbacks(); // what goes may have destructors
        commands.shrinkToFit();
        spawner.forgetPages();
        caches.clear();
        origins.sweep(storage);
        objects.shrinkToFit();
        storage.shrinkToFit();
    }

    /// Sets isReplaying while the result lives.
    [[nodiscard]] auto replay() noexcept {
        return ScopeExit{[this, before = std::exchange(replaying_, true)] { replaying_ = before; }};
    }

    [[nodiscard]] bool isReplaying() const noexcept { return replaying_; }

    Lifetime lifetime;
    CommandBuffer commands{*this};
    TopDownScratch topDown;
    EventScope events;
    Origins origins;
    Caches caches;

private:
    GAMEKIT_DETAIL_NOINLINE void close(FirstError& errors) {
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
        origins.clear();
        closing_ = false;
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void failMissingContext(const ContextKeyBase& key) const {
        bool twin = false;
        for (const Part* part = contexts.first(); part != nullptr; part = part->next) {
            twin = twin || part->key->label() == key.label();
        }
        fail<MissingRegistration>({"World::getRequiredContext", &key},
                                  {"the World has no such context; call setContext first", twin ? kTwinKeyHint : ""});
    }

    void requireRegistrable(const Site& site) const {
        storage.guard.requireSerial(site);
        if (!closing_) { // hooks and destructors may still register
            storage.requireOpen(site);
        }
        requireUnregistered(site);
    }

    void requireUnregistered(const Site& site) const {
        if (storage.stores.find(*site.key) != nullptr) {
            fail<DuplicateRegistration>(site, "this key already has a store; use store(key) to reach it");
        }
    }

    IComponentStoreFactory* factory_;
    bool replaying_ = false;
    bool closing_ = false;
};

struct WorldAccess {
    template <class W>
    static WorldCore& core(W& world) noexcept {
        return world.core_;
    }
};

} // namespace gamekit::detail
