#pragma once

#include "../../core/detail/arena.hpp"
#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../ecs/detail/world_core.hpp"
#include "plain_instance.hpp"
#include "prefab_cache.hpp"

#include <memory>
#include <new>
#include <span>
#include <utility>

namespace gamekit::detail {

/// One instance of a prefab on its way into a World: values to move from, and then ids. All lives in an arena.
class Instance : public Finisher {
public:
    Instance(WorldCore& world, std::shared_ptr<const Prefab> prefab) noexcept
        : Finisher{&finishDeferred, prefab->references.empty() ? nullptr : &prepareDeferred}, world_{&world},
          prefab_{std::move(prefab)} {}

    /// Copies the prefab's values, but for those that need a new copy for each set of ids. `overrides` must last as
    /// long as the arena's contents.
    void stage(Arena& arena, std::span<void* const> overrides) {
        ids_ = arena.allocate<EntityId>(size());
        values_ = arena.allocate<void**>(size());
        for (std::size_t number = 0; number < size(); ++number) {
            const Prefab::Member& member = prefab_->members[number];
            void** next = values_[number] = arena.allocate<void*>(member.plan->count);
            for (void* value : number == 0 ? overrides : std::span<void* const>{}) {
                *next++ = value;
            }
            for (const DefinedValue& defined : member.values) {
                *next++ = !defined.bindings || defined.type->plain ? copyInto(arena, defined) : nullptr;
            }
        }
    }

    /// Spawns all members or none, into a World that has room.
    EntityId spawnNow(Arena& arena) {
        Storage& storage = world_->storage;
        const std::size_t blocks = storage.ids().blockCount();
        std::size_t reserved = 0;
        std::size_t filled = 0;
        ScopeExit undo{[&] {
            while (filled-- > 0) {
                world_->spawner.unfill(plan(filled), ids_[filled], plan(filled).count);
            }
            cancel(reserved, blocks);
        }};
        const ScopeExit dropSpares{[this] { world_->objects.dropSpares(); }};
        for (; reserved < size(); ++reserved) {
            ids_[reserved] = storage.ids().reserve(plan(reserved).shape);
        }
        if (const auto lock = storage.lockForCallbacks(); !prefab_->references.empty()) {
            stageReferences(arena);
        }
        for (; filled < size(); ++filled) {
            const Prefab::Member& member = prefab_->members[filled];
            const std::uint32_t index = ids_[filled].index();
            world_->spawner.prepare(*member.plan, index);
            if (size() > 1) {
                storage.prepareLinks(index);
            }
            if (member.needsObject) {
                world_->objects.setAside(index);
            }
            world_->spawner.fill(*member.plan, ids_[filled], values_[filled], member.origin.number);
        }
        undo.dismiss();
        FirstError errors;
        assemble(errors);
        errors.rethrow();
        return ids_[0];
    }

    /// Records commands for all members or none. This instance must live in the pending batch's arena.
    EntityId spawnLater() {
        CommandBatch& batch = world_->commands.pending();
        batch.reserveMore(size() + 1);
        const Workers::TableLock lock{world_->storage.guard.workers()};
        // Other workers are reading the blocks, which must then stay.
        const bool parallel = world_->storage.guard.workers() != nullptr;
        const std::size_t blocks = parallel ? ~std::size_t{0} : world_->storage.ids().blockCount();
        std::size_t recorded = 0;
        ScopeExit undo{[&] {
            batch.commands.resize(batch.commands.size() - recorded);
            cancel(recorded, blocks);
        }};
        for (; recorded < size(); ++recorded) {
            ids_[recorded] = world_->commands.addSpawn(order(recorded));
        }
        undo.dismiss();
        if (prefab_->needsAssembly) {
            batch.add(Op::Finish, ids_[0], nullptr, static_cast<Finisher*>(this));
        }
        return ids_[0];
    }

    /// As spawnLater, but the flush fills in the ids.
    void spawnLaterNoId() {
        CommandBatch& batch = world_->commands.current();
        batch.commands.reserveMore(size() + 1);
        auto* const orders = batch.payloads.allocate<SpawnOrderNoId>(size());
        for (std::size_t number = 0; number < size(); ++number) {
            batch.add(Op::SpawnNoId, EntityId{}, nullptr,
                      ::new (static_cast<void*>(orders + number)) SpawnOrderNoId{order(number), {}, ids_ + number});
        }
        if (prefab_->needsAssembly) {
            batch.add(Op::Finish, EntityId{}, nullptr, static_cast<Finisher*>(this));
        }
    }

private:
    [[nodiscard]] std::size_t size() const noexcept { return prefab_->members.size(); }
    [[nodiscard]] SpawnPlan& plan(std::size_t number) const noexcept { return *prefab_->members[number].plan; }

    [[nodiscard]] SpawnOrder order(std::size_t number) const noexcept {
        return {&plan(number),
                values_[number],
                prefab_->members[number].origin.number,
                prefab_->needsAssembly,
                prefab_->members[number].needsObject,
                number != 0 ? &ids_[prefab_->members[number].parent] : nullptr};
    }

    void cancel(std::size_t count, std::size_t blocks) noexcept {
        while (count-- > 0) {
            world_->storage.ids().cancel(ids_[count], blocks);
        }
    }

    static void* copyInto(Arena& arena, const DefinedValue& defined) {
        void* const copy = arena.allocate(defined.type->size, defined.type->alignment);
        defined.type->copyConstruct(copy, defined.value.get());
        if (!defined.type->plain) {
            arena.own(copy, defined.type->destroy);
        }
        return copy;
    }

    /// Copies the values that refer to members, and writes the ids into them. It may be repeated with other ids.
    void stageReferences(Arena& arena) {
        for (const Prefab::Reference& reference : prefab_->references) {
            const Prefab::Member& member = prefab_->members[reference.member];
            const DefinedValue& defined = member.values[reference.value];
            void*& copy = values_[reference.member][member.plan->count - member.values.size() + reference.value];
            const bool isFirst = reference.binding == defined.bindings->begin();
            if (isFirst &&
                defined.type->plain) { // in place, since the preflight has noted where a relation's target is
                defined.type->copyConstruct(copy, defined.value.get());
            } else if (isFirst) {
                copy = copyInto(arena, defined);
            }
            auto* const ids = arena.allocate<EntityId>(reference.targets.size());
            for (std::size_t number = 0; number < reference.targets.size(); ++number) {
                ids[number] =
                    reference.targets[number] != Prefab::kNobody ? ids_[reference.targets[number]] : EntityId{};
            }
            reference.binding->write(copy, ids);
        }
    }

    static const char* prepareDeferred(Finisher& self, CommandBatch& batch) {
#if GAMEKIT_DETAIL_EXCEPTIONS
        try {
#endif
            static_cast<Instance&>(self).stageReferences(batch.payloads);
#if GAMEKIT_DETAIL_EXCEPTIONS
        } catch (const std::bad_alloc&) {
            throw;      // the batch stays pending, as for any allocation
        } catch (...) { // and with this it would fail at each flush
            return "a value threw while its references were written; call instantiate to see the exception";
        }
#endif
        return nullptr;
    }

    static void finishDeferred(Finisher& self, FirstError& errors) { static_cast<Instance&>(self).assemble(errors); }

    /// False for a member whose deferred spawn failed.
    [[nodiscard]] bool isAlive(std::size_t number) const noexcept {
        return world_->storage.ids().isAlive(ids_[number]);
    }

    /// Links the members, tells observers, dresses the objects while they are inactive, and activates them.
    void assemble(FirstError& errors) {
        Objects& objects = world_->objects;
        const bool inactive = prefab_->needsAssembly && isAlive(0) && isWatched();
        {
            const auto lock = world_->storage.lockForCallbacks();
            dropRelationsToNobody();
            if (inactive) {
                Lifecycle::deactivate(objects.spotAt(ids_[0].index()), errors);
            }
            for (std::size_t number = 1; number < size(); ++number) {
                link(number, errors);
            }
            for (std::size_t number = 0; number < size(); ++number) {
                if (isAlive(number) && prefab_->members[number].needsObject) {
                    errors.run([&] { objects.obtain(ids_[number].index()); });
                }
            }
            for (std::size_t number = 0; number < size(); ++number) {
                if (isAlive(number)) {
                    world_->spawner.announce(plan(number), ids_[number], errors);
                }
            }
            for (std::size_t number = 0; number < size(); ++number) {
                if (Entity* entity = isAlive(number) ? objects.objectAt(ids_[number].index()) : nullptr) {
                    world_->origins.find(prefab_->members[number].origin.number)->dress(*entity, errors);
                }
            }
        }
        if (inactive) {
            Lifecycle::activate(objects.spotAt(ids_[0].index()), errors);
        }
    }

    /// For all members at once, so that an observer of one finds no dead target on another.
    void dropRelationsToNobody() noexcept {
        for (std::size_t number = 0; !world_->storage.relations.empty() && number < size(); ++number) {
            for (const SpawnPlan::Entry& entry : plan(number).entries) {
                if (entry.record->relation() != nullptr && isAlive(number)) {
                    unrelateUnlessAlive(world_->storage, *entry.record, ids_[number].index());
                }
            }
        }
    }

    /// False if no users' code can run while the instance is put together, which can then be active throughout.
    [[nodiscard]] bool isWatched() const noexcept {
        bool watched = prefab_->members[0].needsObject;
        for (std::size_t number = 0; number < size(); ++number) {
            watched = watched || !world_->storage.signatures.shapes()[plan(number).shape].direct;
        }
        return watched;
    }

    void link(std::size_t number, FirstError& errors) {
        const std::size_t parent = prefab_->members[number].parent;
        if (isAlive(number) && isAlive(parent)) {
            errors.run([&] {
                world_->trees.reparentUnguarded("Definitions::instantiate", ids_[number], ids_[parent], errors);
            });
        } else if (isAlive(number)) {
            world_->disposal.disposeUnguarded(ids_[number], errors);
        }
    }

    WorldCore* world_;
    std::shared_ptr<const Prefab> prefab_;
    EntityId* ids_ = nullptr;
    void*** values_ = nullptr; // by member, then in the order of its plan
};

/// Returns a null id for a full World unless it is `required`.
GAMEKIT_DETAIL_NOINLINE inline EntityId instantiateChecked(WorldCore& world,
                                                           const std::shared_ptr<DefinitionLibrary>& library,
                                                           std::string_view name, KeyList keys,
                                                           std::span<void* const> overrides, bool required) {
    const Site site{required ? "Definitions::instantiate" : "Definitions::tryInstantiate"};
    const char* const remedy = "use deferInstantiate";
    static_cast<void>(world.storage.hasRoom(site, remedy));
    const std::shared_ptr<const Prefab> prefab = PrefabCache::obtain(site.operation, world, library, name, keys);
    if (!world.storage.hasRoom(site, remedy, prefab->members.size())) {
        if (required) {
            world.storage.capacity.failFull(site);
        }
        return {};
    }
    if (isPlainInstance(world.storage, *prefab)) {
        return spawnPlainInstance(world, *prefab, overrides);
    }
    Arena arena;
    Instance instance{world, prefab};
    {
        const auto lock = world.storage.lockForCallbacks();
        instance.stage(arena, overrides);
    }
    return instance.spawnNow(arena);
}

template <class... T>
GAMEKIT_DETAIL_NOINLINE EntityId instantiateGeneral(WorldCore& world, const std::shared_ptr<DefinitionLibrary>& library,
                                                    std::string_view name, bool required, KeyedValue<T>... overrides) {
    const std::array<const ComponentKeyBase*, sizeof...(T)> keys{overrides.key...};
    const std::array<void*, sizeof...(T)> values{std::addressof(overrides.value)...};
    return instantiateChecked(world, library, name, keys, values, required);
}

template <class... T>
GAMEKIT_DETAIL_INLINE EntityId instantiate(WorldCore& world, const std::shared_ptr<DefinitionLibrary>& library,
                                           std::string_view name, bool required, KeyedValue<T>&... overrides) {
    if constexpr ((SmallPlainData<T> && ...)) {
        const std::array<const ComponentKeyBase*, sizeof...(T)> keys{overrides.key...};
        const PrefabCache* const cache = world.caches.find<PrefabCache>();
        const Prefab* prefab = cache != nullptr ? cache->find(library.get(), name, keys) : nullptr;
        if (prefab != nullptr && !prefab->needsAssembly && world.spawner.isReady(*prefab->rootPlan)) [[likely]] {
            const Prefab::Member& root = prefab->members[0];
            return world.spawner.spawnDirect(*prefab->rootPlan, root.origin.number, root.addresses, overrides.value...);
        }
    }
    return instantiateGeneral<T...>(world, library, name, required, std::move(overrides)...);
}

} // namespace gamekit::detail
