#pragma once

// Brings on the waves of definitions.json.

#include "events.hpp"
#include "state.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace arena {

/// A place just outside one of the four edges.
inline Vec entryPoint(Match& match) {
    const float side = match.random(0, 4);
    const float along = match.random(0, 1);
    if (side < 2) {
        return {ARENA_SIZE.x * along, side < 1 ? -50 : ARENA_SIZE.y + 50};
    }
    return {side < 3 ? -50 : ARENA_SIZE.x + 50, ARENA_SIZE.y * along};
}

inline void expect(World& world, EntityId squadron, std::uint64_t tick, int wait) {
    timers::post(world, ARRIVALS, tick + static_cast<std::uint64_t>(std::max(wait, 1)), squadron);
}

inline void runWaves(World& world, const Definitions& definitions, std::uint64_t tick) {
    if (world.query(PILOT).count() == 0) {
        return;
    }
    const bool beaten = world.query(SQUADRON).count() == 0 && world.query(ENEMY).count() == 0;
    world.query(WAVE).each([&](EntityId id, Wave& wave) {
        if (!wave.begun) {
            wave.begun = true;
            ++world.getRequiredContext(MATCH).wave;
            announce(world, WAVE_BEGAN, wave.title);
            for (const EntityId child : world.childrenOf(id)) {
                if (const Squadron* squadron = world.get(child, SQUADRON)) {
                    expect(world, child, tick, squadron->wait);
                }
            }
        } else if (beaten) {
            world.deferDisposeEntity(id);
            definitions.deferInstantiate(world, wave.next);
        }
    });
    while (const std::optional<EntityId> id = timers::takeDue(world, ARRIVALS, tick)) {
        Squadron* squadron = world.get(*id, SQUADRON);
        if (squadron == nullptr) { // the inspector has removed it
            continue;
        }
        definitions.deferInstantiate(world, squadron->enemy,
                                     with(BODY, bodyAt(entryPoint(world.getRequiredContext(MATCH)))));
        if (--squadron->count > 0) {
            expect(world, *id, tick, squadron->every);
        } else {
            world.deferDisposeEntity(*id);
        }
    }
}

} // namespace arena
