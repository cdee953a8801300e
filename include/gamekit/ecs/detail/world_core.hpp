#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/lifetime.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "../../core/event_scope.hpp"
#include "../../core/subscription.hpp"
#include "../store_factory.hpp"
#include "commands/command_buffer.hpp"
#include "objects/members.hpp"
#include "objects/origins.hpp"
#include "query/visitor_habits.hpp"
#include "storage/observer.hpp"
#include "storage/save_ids.hpp"
#include "storage/spawner.hpp"

#include <memory>
#include <utility>

namespace gamekit::detail {

class PrefabCache;
struct RestoreScratch;

/// The parts of a World, and the few operations that involve all of them.
class WorldCore : Pinned {
public:
    WorldCore(IEntityWorldOwner& owner, IComponentStoreFactory* factory, std::size_t capacity) noexcept
        : members{owner, capacity}, factory_{factory} {}

    GAMEKIT_DETAIL_NOINLINE UntypedStore& registerStore(const ComponentKeyBase& key, const ValueType& type,
                                                        const DefaultStoreMaker& makeDefault) {
        const Site site{"World::registerStore", &key};
        members.guard.requireSerial(site);
        if (!closing_) { // hooks and destructors may still register
            members.requireOpen(site);
        }
        requireUnregistered(site);
        KeyedStore made = factory_ != nullptr ? factory_->create(members.allocator, key, makeDefault) : makeDefault();
        if (made.key_ != &key || !made.store_) {
            fail<InvalidOperation>(site, "the factory returned no store, or one for another key; return makeDefault() "
                                         "for keys that it doesn't know");
        }
        requireUnregistered(site); // the factory may have called back
        return *members.addStore(key, type, std::move(made.store_)).store;
    }

    template <class T, class Observer>
    Subscription observe(const Site& site, ListenerList StoreRecord::* list, Observer observer) {
        return addObserver(site, list, makeObserver<T>(site, std::move(observer)));
    }

    Subscription addObserver(const Site& site, ListenerList StoreRecord::* list,
                             const std::shared_ptr<Listener>& observer) {
        members.guard.requireSerial(site);
        members.requireOpen(site);
        StoreRecord& record = members.stores.require(site.operation, *site.key);
        (record.*list).add(observer);
        members.signatures.onObserved(record);
        spawner.forgetPages();
        return Subscription{observer};
    }

    /// Runs `change` on the contexts and, if it returns true, tells every root's tree.
    template <class Change>
    void changeContext(const Site& site, const ContextKeyBase& key, Change change) {
        members.guard.requireSerial(site);
        const Vector<EntityPtr> roots = builtRoots();
        if (const auto lock = members.lockForCallbacks(); !change()) {
            return;
        }
        FirstError errors;
        announceContext(roots, key, errors);
        errors.rethrow();
    }

    [[nodiscard]] Vector<EntityPtr> builtRoots() const {
        Vector<EntityPtr> roots;
        members.table.eachObject([&](Entity& entity) {
            if (entity.parent() == nullptr && members.owns(entity)) {
                roots.push_back(entity.share());
            }
        });
        return roots;
    }

    void announceContext(const Vector<EntityPtr>& roots, const ContextKeyBase& key, FirstError& errors) const {
        for (const EntityPtr& root : roots) {
            if (members.owns(*root)) {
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
        const Origin* origin =
            members.ids().isAlive(id) ? origins.find(members.table.record(id.index()).origin) : nullptr;
        return origin != nullptr ? origin->name : std::string_view{};
    }

    void close() {
        if (!members.isClosed()) {
            members.requireIdle({"World::dispose"});
            FirstError errors;
            close(errors);
            errors.rethrow();
        }
    }

    GAMEKIT_DETAIL_NOINLINE void closeForDestructor() noexcept {
        if (!members.isIdle() || closing_) {
            fatal("a World was destroyed inside its own query, phase, flush or hook; destroy it afterwards");
        }
        FirstError errors;
        close(errors);
        errors.report();
    }

    GAMEKIT_DETAIL_NOINLINE void shrinkToFit() {
        members.requireIdle({"World::shrinkToFit"});
        commands.shrinkToFit();
        spawner.forgetPages();
        saveIds.shrinkToFit(members.ids());
        members.shrinkToFit();
        scratchObjects = {};
        restoreScratch = nullptr;
        prefabs = nullptr;
    }

    /// Tells this World from all others, past and future. Whoever holds it keeps its address from being reused.
    const std::shared_ptr<const void>& identity() {
        if (!identity_) {
            identity_ = makeShared<char>();
        }
        return identity_;
    }

    Lifetime lifetime;
    Members members;
    Spawner spawner{members};
    CommandBuffer commands{members, spawner};
    VisitorHabits visitorHabits;
    KeyedParts contexts;
    EventScope events;
    Origins origins;
    SaveIds saveIds;
    Vector<EntityPtr> scratchObjects; // capacity for tickEffects
    std::shared_ptr<RestoreScratch> restoreScratch;
    std::shared_ptr<PrefabCache> prefabs;
    bool replaying = false;

private:
    GAMEKIT_DETAIL_NOINLINE void close(FirstError& errors) {
        closing_ = true;
        commands.setDropping(true);
        members.close(errors);
        commands.discard();
        events.close();
        for (std::uint32_t ordinal = 0; ordinal < members.stores.size(); ++ordinal) {
            members.stores[ordinal].onAdded.clear();
            members.stores[ordinal].onRemoved.clear();
        }
        contexts.clear();
        closing_ = false;
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void failMissingContext(const ContextKeyBase& key) const {
        bool twin = false;
        for (std::size_t position = 0; position < contexts.size(); ++position) {
            twin = twin || contexts[position].key->label() == key.label();
        }
        fail<MissingRegistration>({"World::getRequiredContext", &key},
                                  {"the World has no such context; call setContext first", twin ? kTwinKeyHint : ""});
    }

    void requireUnregistered(const Site& site) const {
        if (members.stores.find(*site.key) != nullptr) {
            fail<DuplicateRegistration>(site, "this key already has a store; use store(key) to reach it");
        }
    }

    IComponentStoreFactory* factory_;
    std::shared_ptr<const void> identity_;
    bool closing_ = false;
};

struct WorldAccess {
    template <class W>
    static WorldCore& core(W& world) noexcept {
        return world.core_;
    }
};

} // namespace gamekit::detail
