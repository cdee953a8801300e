#pragma once

// The systems that steer and move.

#include "events.hpp"
#include "radar.hpp"
#include "state.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace arena {

inline Vec keptInside(Vec place, float margin) {
    return {std::clamp(place.x, margin, ARENA_SIZE.x - margin), std::clamp(place.y, margin, ARENA_SIZE.y - margin)};
}

inline void faceForward(Body& body, Vec velocity) {
    if (length(velocity) > 20) {
        body.now.angle = blendAngle(body.now.angle, angleOf(velocity), 0.2F);
    }
}

inline void beginTick(World& world, float /*delta*/, std::uint64_t tick) {
    world.getRequiredContext(MATCH).tick = tick + 1;
    world.query(BODY).each([](Body& body) { body.before = body.now; });
}

inline void steerPlayers(World& world, float /*delta*/, std::uint64_t /*tick*/) {
    world.query(PILOT, BODY, VELOCITY).each([&](Pilot& pilot, Body& body, Vec& velocity) {
        const Vec move = inputOf(world, pilot).move;
        const Vec wish = std::isfinite(length(move)) ? capped(move, 1) : Vec{}; // another machine may send anything
        velocity = blend(velocity, wish * pilot.speed, 0.25F);
        faceForward(body, velocity);
        pilot.shieldTicks = std::max(pilot.shieldTicks - 1, 0);
    });
}

/// The way out of a crowd of enemies.
inline Vec elbowRoom(const World& world, const Radar& radar, Vec place) {
    Vec away;
    radar.eachAround(world, place, 3, [&](EntityId other, Vec centre) {
        if (world.has(other, ENEMY)) {
            away += capped(place - centre, 1);
        }
    });
    return capped(away, 1);
}

/// Each enemy closes to its orbit, and circles there.
inline void steerEnemies(World& world, Radar& radar, float delta) {
    radar.update(world);
    world.query(ENEMY, BODY, VELOCITY).each([&](const Enemy& enemy, Body& body, Vec& velocity) {
        const Body* player = nearestPlayer(world, body.now.at);
        const Vec target = player != nullptr && !enemy.holdsMiddle ? player->now.at : ARENA_SIZE * 0.5F;
        const Vec station = target + (heading(angleOf(body.now.at - target) + 0.5F) * enemy.orbit);
        const Vec goal = enemy.orbit > 0 ? keptInside(station, 70) : target;
        const Vec wish =
            capped((goal - body.now.at) * 4, enemy.speed) + (elbowRoom(world, radar, body.now.at) * enemy.speed);
        velocity = blend(velocity, wish, 0.04F);
        if (enemy.spin != 0) {
            body.now.angle += enemy.spin * delta;
        } else {
            faceForward(body, velocity);
        }
    });
}

inline void moveBodies(World& world, float delta, std::uint64_t /*tick*/) {
    world.query(BODY, VELOCITY).each([=](Body& body, const Vec& velocity) { body.now.at += velocity * delta; });
    world.query(BODY, PILOT).each([](Body& body, const Pilot&) {
        body.now.at = keptInside(body.now.at, /*clear of the HUD*/ 48);
    });
}

inline void fadeSparks(World& world, float /*delta*/, std::uint64_t /*tick*/) {
    world.query(SPARK, VELOCITY).each([&](EntityId id, Spark& spark, Vec& velocity) {
        velocity = velocity * 0.95F;
        if (--spark.ticksLeft <= 0) {
            world.deferDisposeEntity(id);
        }
    });
}

} // namespace arena
