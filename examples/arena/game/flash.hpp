#pragma once

// A craft flashes when it is hit. That is only for show, so it lives on the object and not in a store.

#include "events.hpp"

namespace arena {

/// A local component: how white the craft is, from 0 to 1.
inline constexpr ComponentKey<float> GLARE{"glare"};

/// Runs for each new craft, and for each that a load or a rewind brings back.
inline void giveGlare(Entity& craft) {
    craft.addComponent(GLARE, 0.0F);
}

inline void flashWhenHit(World& world) {
    world.events().on(CRAFT_HIT, [&world](EntityId id) {
        Entity* craft = world.resolve(id); // it may be gone by now
        if (float* glare = craft != nullptr ? craft->getComponent(GLARE) : nullptr) {
            *glare = 1;
        }
    });
}

inline void fadeFlashes(World& world) {
    if (world.isReplaying()) {
        return;
    }
    world.query(HULL).each([](Entity& craft, const Hull&) {
        if (float* glare = craft.getComponent(GLARE)) {
            *glare = *glare > 0.1F ? *glare * 0.7F : 0;
        }
    });
}

} // namespace arena
