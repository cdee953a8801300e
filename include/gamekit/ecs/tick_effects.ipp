#pragma once

#include "tick_effects.hpp"

#include "../entity/detail/local_parts.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY void tickEffects(World& world, float delta, std::uint64_t /*tick*/) {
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
