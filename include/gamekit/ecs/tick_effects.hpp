#pragma once

#include "../core/detail/unwind.hpp"
#include "../core/detail/vector.hpp"
#include "../entity/entity.hpp"
#include "world.hpp"

#include <cstdint>
#include <utility>

namespace gamekit {

namespace detail {

/// Capacity for tickEffects.
struct EffectHosts {
    static inline char cacheKey = 0;
    Vector<EntityPtr> hosts;
};

} // namespace detail

/// A system that ticks the effects of every member in id order, each followed by its unowned descendants.
inline void tickEffects(World& world, float delta, std::uint64_t /*tick*/ = 0) {
    detail::WorldCore& core = detail::WorldAccess::core(world);
    core.storage.guard.requireSerial({"tickEffects"});
    // Effects may change the trees, so their entities are gathered first.
    auto* const cache = core.caches.find<detail::EffectHosts>();
    detail::Vector<EntityPtr> hosts = cache != nullptr ? std::move(cache->hosts) : detail::Vector<EntityPtr>{};
    core.objects.each([&](Entity& member) {
        detail::Tree::eachUnownedFrom(member, [&](Entity& entity) {
            if (const auto& extras = detail::nodeOf(entity).extras; extras && !extras->effects.empty()) {
                hosts.push_back(entity.share());
            }
        });
    });
    if (hosts.capacity() == 0) {
        return;
    }
    auto& kept = core.caches.obtain<detail::EffectHosts>();
    detail::FirstError errors;
    world.runPhase([&] {
        for (const EntityPtr& host : hosts) {
            detail::LocalParts::tickEffects(*host, delta, errors);
        }
        hosts.clear();
    });
    kept.hosts = std::move(hosts);
    errors.rethrow();
}

} // namespace gamekit
