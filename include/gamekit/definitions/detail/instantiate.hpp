#pragma once

#include "../../core/detail/arena.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../ecs/detail/objects/new_object.hpp"
#include "../../ecs/detail/world_core.hpp"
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
        : Finisher{&finishDeferred, prefab->references.empty() && !prefab->hasParts ? nullptr : &prepareDeferred},
          world_{&world}, prefab_{std::move(prefab)} {}

    /// Copies the prefab's values, but for those that need a new copy for each set of ids. `overrides` must last as
    /// long as the arena's contents.
    void stage(Arena& arena, std::span<void* const> overrides);

    /// Spawns all members or none, into a World that has room.
    EntityId spawnNow(Arena& arena);

    /// Records commands for all members or none. This instance must live in the pending batch's arena.
    EntityId spawnLater();

    /// As spawnLater, but the flush fills in the ids.
    void spawnLaterNoId();

private:
    [[nodiscard]] std::size_t size() const noexcept { return prefab_->members.size(); }
    [[nodiscard]] SpawnPlan& plan(std::size_t number) const noexcept { return *prefab_->members[number].plan; }

    [[nodiscard]] SpawnOrder order(std::size_t number) const noexcept;

    void cancel(std::size_t count, std::size_t blocks) noexcept;

    static void* copyInto(Arena& arena, const DefinedValue& defined);

    /// Copies the values that refer to members, and writes the ids into them. It may be repeated with other ids.
    void stageReferences(Arena& arena);

    /// Those of the members with parts, which may refer to others. It may be repeated with other ids.
    void buildObjects();

    static const char* prepareDeferred(Finisher& self, CommandBatch& batch);

    static void finishDeferred(Finisher& self, FirstError& errors) { static_cast<Instance&>(self).assemble(errors); }

    /// False for a member whose deferred spawn failed.
    [[nodiscard]] bool isAlive(std::size_t number) const noexcept {
        return world_->storage.ids().isAlive(ids_[number]);
    }

    /// Links the members, tells observers, dresses the objects while they are inactive, and activates them.
    void assemble(FirstError& errors);

    /// For all members at once, so that an observer of one finds no dead target on another.
    void dropRelationsToNobody() noexcept;

    /// False if no users' code can run while the instance is put together, which can then be active throughout.
    [[nodiscard]] bool isWatched() const noexcept;

    void link(std::size_t number, FirstError& errors);

    WorldCore* world_;
    std::shared_ptr<const Prefab> prefab_;
    EntityId* ids_ = nullptr;
    Vector<NewObject> objects_; // by member; empty if none has parts
    void*** values_ = nullptr;  // by member, then in the order of its plan
};

/// Returns a null id for a full World unless it is `required`.
EntityId instantiateChecked(WorldCore& world, const std::shared_ptr<DefinitionLibrary>& library, std::string_view name,
                            KeyList keys, std::span<void* const> overrides, bool required);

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

#ifndef GAMEKIT_COMPILED
#include "instantiate.ipp"
#endif
