#pragma once

#include "../core/detail/vector.hpp"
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
void tickEffects(World& world, float delta, std::uint64_t /*tick*/ = 0);

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "tick_effects.ipp"
#endif
