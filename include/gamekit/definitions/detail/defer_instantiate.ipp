#pragma once

#include "defer_instantiate.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY std::shared_ptr<const Prefab> PrefabRequest::obtain(const char* operation, WorldCore& world) const {
    const Workers::TableLock lock{world.storage.guard.workers()};
    return PrefabCache::obtain(operation, world, *library, name, keys);
}

GAMEKIT_DETAIL_BODY std::shared_ptr<const Prefab> RecentPrefabs::obtain(const char* operation, WorldCore& world,
                                                                        const PrefabRequest& request, Arena& arena) {
    const Prefab*& recent = prefabs[hashOfName(request.name, request.keys.size()) % prefabs.size()];
    if (recent == nullptr || !*request.library || !recent->matches(**request.library, request.name, request.keys) ||
        !recent->isCurrent()) {
        std::shared_ptr<const Prefab> found = request.obtain(operation, world);
        recent = arena.moveIn(found)->get();
    }
    return {std::shared_ptr<void>{}, recent};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::shared_ptr<const Prefab>
prefabToDefer(const char* operation, WorldCore& world, const PrefabRequest& request) {
    Workers* const workers = world.storage.guard.workers();
    if (workers == nullptr) {
        return request.obtain(operation, world);
    }
    Arena& arena = workers->batch().payloads;
    RecentPrefabs*& recent = workers->recentPrefabs();
    if (recent == nullptr) {
        RecentPrefabs none;
        recent = arena.moveIn(none);
    }
    return recent->obtain(operation, world, request, arena);
}

} // namespace gamekit::detail
