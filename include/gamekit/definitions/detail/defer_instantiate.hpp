#pragma once

#include "../../core/detail/arena.hpp"
#include "../../ecs/detail/world_core.hpp"
#include "instantiate.hpp"

#include <array>
#include <memory>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// What a prefab is looked up by.
struct PrefabRequest {
    const std::shared_ptr<DefinitionLibrary>* library;
    std::string_view name;
    KeyList keys;

    [[nodiscard]] std::shared_ptr<const Prefab> obtain(const char* operation, WorldCore& world) const;
};

/// The prefabs that one part of an eachParallel has used, so that workers share neither a lock nor a reference count.
/// It lives in the arena of their commands.
struct RecentPrefabs {
    /// The result owns nothing, and lasts as long as the arena's contents.
    std::shared_ptr<const Prefab> obtain(const char* operation, WorldCore& world, const PrefabRequest& request,
                                         Arena& arena);

    std::array<const Prefab*, 64> prefabs{};
};

/// A prefab that lasts until the calling thread's commands are applied or dropped, or else as long as the result.
std::shared_ptr<const Prefab> prefabToDefer(const char* operation, WorldCore& world, const PrefabRequest& request);

/// Gives the root's id if `withId`, for which a worker waits for its turn.
template <class... T>
EntityId deferInstantiate(WorldCore& world, const std::shared_ptr<DefinitionLibrary>& library, std::string_view name,
                          bool withId, KeyedValue<T>&... overrides) {
    if (world.commands.isDropping()) {
        return {};
    }
    if (withId) {
        world.storage.guard.awaitTurn("Definitions::deferInstantiate", "use deferInstantiateNoId");
    }
    const char* const operation = withId ? "Definitions::deferInstantiate" : "Definitions::deferInstantiateNoId";
    const std::array<const ComponentKeyBase*, sizeof...(T)> keys{overrides.key...};
    Instance local{world, prefabToDefer(operation, world, {&library, name, keys})};
    const CommandBuffer::Recording recording{world.commands};
    Arena& arena = world.commands.current().payloads;
    Instance& instance = *arena.moveIn(local);
    const std::array<void*, sizeof...(T)> values{arena.moveIn(overrides.value)...};
    instance.stage(arena, values);
    return withId ? instance.spawnLater() : (instance.spawnLaterNoId(), EntityId{});
}

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "defer_instantiate.ipp"
#endif
