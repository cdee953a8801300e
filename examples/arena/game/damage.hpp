#pragma once

// What happens when things touch.

#include "events.hpp"
#include "movement.hpp"
#include "state.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace arena {

inline void throwSparks(World& world, Vec place, Color color, int count) {
    Match& match = world.getRequiredContext(MATCH);
    for (int spark = 0; spark < count; ++spark) {
        const Vec direction = heading(match.random(0, TURN));
        const float speed = match.random(30, 330);
        const auto ticks = static_cast<int>(match.random(15, 50));
        world.deferSpawn(with(BODY, bodyAt(place)), with(VELOCITY, direction * speed), with(SPARK, {color, ticks}));
    }
}

/// A hit on the player raises a shield for a moment, so that one volley can't take the whole hull.
inline void hurt(World& world, EntityId craft, int damage) {
    if (Pilot* pilot = world.get(craft, PILOT)) {
        if (pilot->shieldTicks > 0) {
            return;
        }
        pilot->shieldTicks = 3 * TICKS_PER_SECOND / 2;
    }
    world.getRequired(craft, HULL).hp -= damage;
    announce(world, CRAFT_HIT, craft);
}

inline void landBullets(World& world, float /*delta*/, std::uint64_t /*tick*/) {
    struct Target {
        EntityId id;
        Vec place;
        float radius;
        bool hostile;
    };
    std::vector<Target> targets;
    world.query(BODY, HULL)
        .optional(ENEMY)
        .each([&](EntityId id, const Body& body, const Hull& hull, const Enemy* enemy) {
            targets.push_back({id, body.now.at, hull.radius, enemy != nullptr});
        });

    world.query(BULLET, BODY).each([&](EntityId id, const Bullet& bullet, const Body& body) {
        const auto struck = std::find_if(targets.begin(), targets.end(), [&](const Target& target) {
            return target.hostile != bullet.hostile && within(body.now.at, target.place, target.radius);
        });
        if (struck != targets.end()) {
            hurt(world, struck->id, 1);
            throwSparks(world, body.now.at, bullet.color, 1);
        }
        if (struck != targets.end() || !within(body.now.at, keptInside(body.now.at, 0), 10)) {
            world.deferDisposeEntity(id);
        }
    });
}

inline void ram(World& world, float /*delta*/, std::uint64_t /*tick*/) {
    for (const auto [player, pilot, playerAt] : world.query(PILOT, BODY)) {
        for (const auto [id, enemy, body, hull] : world.query(ENEMY, BODY, HULL)) {
            if (within(body.now.at, playerAt.now.at, hull.radius + 6)) {
                hurt(world, player, 1);
                hurt(world, id, 2);
            }
        }
    }
}

/// Power-ups drift towards the nearest player, and work on touch.
inline void collectPowerUps(World& world, float delta, std::uint64_t /*tick*/) {
    for (const auto [player, pilot, playerAt, hull] : world.query(PILOT, BODY, HULL)) {
        for (const auto [id, powerUp, body] : world.query(POWER_UP, BODY)) {
            if (nearestPlayer(world, body.now.at) != &playerAt) {
                continue;
            }
            body.now.at += capped(playerAt.now.at - body.now.at, 70 * delta);
            body.now.angle += 2 * delta;
            if (within(body.now.at, playerAt.now.at, 30)) {
                pilot.overdriveTicks = std::max(pilot.overdriveTicks, powerUp.overdriveTicks);
                hull.hp = std::min(hull.hp + powerUp.repairs, hull.full);
                announce(world, REWARDED, {body.now.at, powerUp.overdriveTicks > 0 ? "overdrive" : "repaired"});
                world.deferDisposeEntity(id);
            }
        }
    }
}

inline void clearWrecks(World& world, const Definitions& definitions) {
    world.query(HULL, BODY, LOOK).each([&](EntityId id, const Hull& hull, const Body& body, const Look& look) {
        if (hull.hp > 0) {
            return;
        }
        throwSparks(world, body.now.at, look.color, static_cast<int>(std::min(4 * look.radius, 400.0F)));
        world.deferDisposeEntity(id); // its turrets go with it
        if (const Enemy* enemy = world.get(id, ENEMY)) {
            world.getRequiredContext(MATCH).score += enemy->points;
            announce(world, REWARDED, {body.now.at, "+" + std::to_string(enemy->points)});
            if (!enemy->drops.empty()) {
                definitions.deferInstantiate(world, enemy->drops, with(BODY, bodyAt(body.now.at)));
            }
        }
    });
}

} // namespace arena
