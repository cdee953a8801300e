#pragma once

// A craft flashes when it is hit. That is only for show, so it lives on the object and not in a store.

#include "events.hpp"

#include <cstdint>

namespace arena {

/// A local component: how white the craft is, from 0 to 1.
inline constexpr ComponentKey<float> GLARE{"glare"};

/// An effect that turns its craft white, and fades.
struct Flash {
    static constexpr std::uint32_t TICKS = 8;

    float strength = 1;

    void onTick(Entity& craft, float /*delta*/) {
        *craft.getComponent(GLARE) = strength; // the newest flash ticks last, and so is the one that shows
        strength *= 0.7F;
    }

    void onDispose(Entity& craft) { *craft.getComponent(GLARE) = 0; }
};

/// Runs for each new craft, and for each that a load or a rewind brings back.
inline void flashWhenHit(Entity& craft) {
    craft.addComponent(GLARE, 0.0F);
    craft.events().on(HIT, [&craft](const Hit&) { craft.addEffect(Flash{}, Flash::TICKS); });
}

/// Passes each hit on to its craft, if that is still there.
inline void routeHits(World& world) {
    world.events().on(CRAFT_HIT, [&world](EntityId id) {
        if (Entity* craft = world.resolve(id)) {
            craft->events().publish(HIT, {});
        }
    });
}

inline void fadeFlashes(World& world, float delta, std::uint64_t /*tick*/) {
    if (!world.isReplaying()) {
        tickEffects(world, delta);
    }
}

} // namespace arena
