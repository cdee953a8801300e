#pragma once

// What happens when things touch.

#include "boss.hpp"
#include "events.hpp"
#include "movement.hpp"
#include "radar.hpp"
#include "state.hpp"

#include <algorithm>
#include <cstdint>
#include <string>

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
    world.resolve(craft)->events().publish(WOUNDED, damage);
    announce(world, CRAFT_HIT, craft);
}

inline void landBullets(World& world, Radar& radar) {
    radar.update(world);
    world.query(BULLET, BODY).each([&](EntityId id, const Bullet& bullet, const Body& body) {
        EntityId struck;
        radar.eachAround(world, body.now.at, 1, [&](EntityId craft, Vec /*centre*/) {
            if (!struck && world.has(craft, ENEMY) != bullet.hostile) {
                struck = craft;
            }
        });
        if (struck) {
            hurt(world, struck, 1);
            throwSparks(world, body.now.at, bullet.color, 1);
        }
        if (struck || !within(body.now.at, keptInside(body.now.at, 0), 10)) {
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
