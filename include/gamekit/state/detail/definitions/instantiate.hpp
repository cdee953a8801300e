#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../ecs/detail/commands/arena.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "prefab_cache.hpp"

#include <memory>
#include <span>
#include <utility>

namespace gamekit::detail {

/// One instance of a prefab on its way into a World: values to move from, and then ids. All lives in an arena.
class Instance : public Finisher {
public:
    Instance(WorldCore& world, std::shared_ptr<const Prefab> prefab) noexcept
        : Finisher{&finishDeferred}, world_{&world}, prefab_{std::move(prefab)} {}

    /// Copies the prefab's values. `overrides` must last as long as the arena's contents.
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
                void* const copy = *next++ = arena.allocate(defined.type->size, defined.type->alignment);
                defined.type->copyConstruct(copy, defined.value.get());
                if (!defined.type->plain) {
                    arena.own(copy, defined.type->destroy);
                }
            }
        }
    }

    /// Spawns all members or none, into a World that has room.
    EntityId spawnNow() {
        Members& members = world_->members;
        const std::size_t blocks = members.ids().blockCount();
        std::size_t reserved = 0;
        std::size_t filled = 0;
        ScopeExit undo{[&] {
            while (filled-- > 0) {
                world_->spawner.unfill(plan(filled), ids_[filled], plan(filled).count);
            }
            cancel(reserved, blocks);
        }};
        while (reserved < size()) {
            const std::size_t number = reserved;
            ids_[number] = members.ids().reserve(plan(number).shape);
            ++reserved;
            world_->spawner.prepare(plan(number), ids_[number].index() / kBlockSize);
            world_->spawner.fill(plan(number), ids_[number], values_[number], prefab_->members[number].origin);
            ++filled;
            if (prefab_->needsObjects) {
                members.object(ids_[number].index());
            }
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
        const Workers::TableLock lock{world_->members.guard.workers()};
        // Other workers are reading the blocks, which must then stay.
        const bool parallel = world_->members.guard.workers() != nullptr;
        const std::size_t blocks = parallel ? ~std::size_t{0} : world_->members.ids().blockCount();
        std::size_t recorded = 0;
        ScopeExit undo{[&] {
            batch.commands.resize(batch.commands.size() - recorded);
            cancel(recorded, blocks);
        }};
        for (; recorded < size(); ++recorded) {
            ids_[recorded] = world_->commands.addSpawn(order(recorded));
        }
        undo.dismiss();
        if (prefab_->needsObjects) {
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
        if (prefab_->needsObjects) {
            batch.add(Op::Finish, EntityId{}, nullptr, static_cast<Finisher*>(this));
        }
    }

private:
    [[nodiscard]] std::size_t size() const noexcept { return prefab_->members.size(); }
    [[nodiscard]] SpawnPlan& plan(std::size_t number) const noexcept { return *prefab_->members[number].plan; }

    [[nodiscard]] SpawnOrder order(std::size_t number) const noexcept {
        return {&plan(number), values_[number], prefab_->members[number].origin, prefab_->needsObjects};
    }

    void cancel(std::size_t count, std::size_t blocks) noexcept {
        while (count-- > 0) {
            world_->members.ids().cancel(ids_[count], blocks);
        }
    }

    static void finishDeferred(Finisher& self, FirstError& errors) { static_cast<Instance&>(self).assemble(errors); }

    /// Null for a member whose deferred spawn failed, or that a hook has disposed.
    [[nodiscard]] Entity* object(std::size_t number) const noexcept {
        const Members& members = world_->members;
        return prefab_->needsObjects && members.ids().isAlive(ids_[number]) ? members.table.object(ids_[number].index())
                                                                            : nullptr;
    }

    /// Links the members, tells observers, dresses the objects while they are inactive, and activates them.
    void assemble(FirstError& errors) {
        {
            const auto lock = world_->members.lockForCallbacks();
            for (std::size_t number = 0; number < size(); ++number) {
                link(number, errors);
            }
            for (std::size_t number = 0; number < size(); ++number) {
                if (world_->members.ids().isAlive(ids_[number])) {
                    world_->spawner.announce(plan(number), ids_[number], errors);
                }
            }
            for (std::size_t number = 0; number < size(); ++number) {
                if (Entity* entity = object(number)) {
                    world_->origins.find(prefab_->members[number].origin)->dress(*entity, errors);
                }
            }
        }
        if (Entity* root = object(0)) {
            Lifecycle::activate(*root, errors);
        }
    }

    void link(std::size_t number, FirstError& errors) {
        Entity* const entity = object(number);
        if (entity == nullptr) {
            return;
        }
        if (number == 0) {
            Lifecycle::detach(*entity, errors); // on a root, this deactivates
        } else if (Entity* parent = object(prefab_->members[number].parent)) {
            Lifecycle::reparent(*entity, *parent, errors);
        } else {
            world_->members.disposeUnguarded(ids_[number], errors);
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
    static_cast<void>(world.members.hasRoom(site, remedy));
    const std::shared_ptr<const Prefab> prefab = PrefabCache::obtain(site.operation, world, library, name, keys);
    if (!world.members.hasRoom(site, remedy, prefab->members.size())) {
        if (required) {
            world.members.failFull(site);
        }
        return {};
    }
    Arena arena;
    Instance instance{world, prefab};
    {
        const auto lock = world.members.lockForCallbacks();
        instance.stage(arena, overrides);
    }
    return instance.spawnNow();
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
    if constexpr ((PlainData<T> && ...)) {
        const std::array<const ComponentKeyBase*, sizeof...(T)> keys{overrides.key...};
        const Prefab* prefab = world.prefabs ? world.prefabs->find(library.get(), name, keys) : nullptr;
        if (prefab != nullptr && !prefab->needsObjects && world.spawner.isReady(*prefab->rootPlan)) [[likely]] {
            const Prefab::Member& root = prefab->members[0];
            return world.spawner.spawnDirect(*prefab->rootPlan, root.origin, root.addresses, overrides.value...);
        }
    }
    return instantiateGeneral<T...>(world, library, name, required, std::move(overrides)...);
}

} // namespace gamekit::detail
