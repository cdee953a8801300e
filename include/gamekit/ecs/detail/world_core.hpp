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
#include "edges/edges.hpp"
#include "objects/members.hpp"
#include "objects/origins.hpp"
#include "query/top_down.hpp"
#include "stores/observer.hpp"

#include <atomic>
#include <memory>
#include <utility>

namespace gamekit::detail {

/// The parts of a World, and the few operations that involve all of them.
class WorldCore : public Members {
public:
    WorldCore(IComponentStoreFactory* factory, std::size_t capacity) noexcept;

    UntypedStore& registerStore(const ComponentKeyBase& key, const ValueType& type,
                                const DefaultStoreMaker& makeDefault, KeyAccess usersAccess);

    /// A template, so that only a file that has relations compiles their store.
    template <std::same_as<EntityId> Target = EntityId>
    void registerRelation(const RelationKey& key) {
        requireRegistrable({"World::registerRelation", &key});
        auto record = makeOwned<StoreRecord>(key, kValueType<Target>, makeOwned<DenseStore<Target>>(storage.allocator));
        record->becomeRelation(key, storage.ids());
        storage.addStore(std::move(record));
    }

    template <class T>
    void registerEdges(const EdgeKey<T>& key) {
        requireRegistrable({"World::registerEdges", &key});
        auto record = makeOwned<StoreRecord>(key, kValueType<char>, makeOwned<EdgeStore>(kEdgeType<T>));
        record->becomeEdges(static_cast<EdgeStore&>(record->store()));
        storage.addStore(std::move(record));
    }

    template <class T, class Observer>
    Subscription observe(const Site& site, ListenerList StoreRecord::* list, Observer observer) {
        return addObserver(site, list, makeObserver<T>(site, std::move(observer)));
    }

    Subscription addObserver(const Site& site, ListenerList StoreRecord::* list,
                             const std::shared_ptr<Listener>& observer);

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

    [[nodiscard]] Vector<EntityPtr> builtRoots() const;

    void announceContext(const Vector<EntityPtr>& roots, const ContextKeyBase& key, FirstError& errors) const;

    [[nodiscard]] void* findContext(const ContextKeyBase& key, KeyAccess access) const {
        storage.guard.requireDeclared("World::getContext", key, access);
        return contexts.addressOf(key);
    }

    [[nodiscard]] void* requireContext(const ContextKeyBase& key, KeyAccess access) const {
        storage.guard.requireDeclared("World::getRequiredContext", key, access);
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

    void removeContext(const ContextKeyBase& key, ValueTaker take);

    [[nodiscard]] std::string_view definitionOf(EntityId id) const noexcept;

    void close();

    void closeForDestructor() noexcept;

    void shrinkToFit();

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
    Caches readersCaches; // for calls on a const World, of which the one that sets the flag may use them
    std::atomic<bool> readersCachesAreLent{false};

private:
    void close(FirstError& errors);

    [[noreturn]] void failMissingContext(const ContextKeyBase& key) const;

    void requireRegistrable(const Site& site) const;

    void requireUnregistered(const Site& site) const;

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

#ifndef GAMEKIT_COMPILED
#include "world_core.ipp"
#endif
