#pragma once

// Brings on the waves of definitions.json.

#include "events.hpp"
#include "state.hpp"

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

inline void runWaves(World& world, const Definitions& definitions) {
    if (world.query(PILOT).count() == 0) {
        return;
    }
    const bool beaten = world.query(SQUADRON).count() == 0 && world.query(ENEMY).count() == 0;
    world.query(WAVE).each([&](EntityId id, Wave& wave) {
        if (!wave.begun) {
            wave.begun = true;
            ++world.getRequiredContext(MATCH).wave;
            announce(world, WAVE_BEGAN, wave.title);
        } else if (beaten) {
            world.deferDisposeEntity(id);
            definitions.deferInstantiate(world, wave.next);
        }
    });
    world.query(SQUADRON).each([&](EntityId id, Squadron& squadron) {
        if (--squadron.wait > 0) {
            return;
        }
        definitions.deferInstantiate(world, squadron.enemy,
                                     with(BODY, bodyAt(entryPoint(world.getRequiredContext(MATCH)))));
        squadron.wait = squadron.every;
        if (--squadron.count <= 0) {
            world.deferDisposeEntity(id);
        }
    });
}

} // namespace arena
