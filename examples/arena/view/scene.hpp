#pragma once

// Draws the World. `weight` says how far the moment to draw lies between the last two ticks.

#include "../game/flash.hpp"
#include "../game/state.hpp"
#include "canvas.hpp"

#include <algorithm>

namespace arena {

inline Pose poseOf(const Body& body, float weight) {
    return {blend(body.before.at, body.now.at, weight), blendAngle(body.before.angle, body.now.angle, weight)};
}

inline void drawFloor(Canvas& canvas) {
    constexpr int spacing = 64;
    constexpr Color line{19, 24, 50};
    canvas.clear(NIGHT);
    for (int x = spacing; x < static_cast<int>(ARENA_SIZE.x); x += spacing) {
        canvas.box({static_cast<float>(x), 0}, {1, ARENA_SIZE.y}, line);
    }
    for (int y = spacing; y < static_cast<int>(ARENA_SIZE.y); y += spacing) {
        canvas.box({0, static_cast<float>(y)}, {ARENA_SIZE.x, 1}, line);
    }
}

inline void drawScene(Canvas& canvas, World& world, float weight) {
    drawFloor(canvas);
    world.query(SPARK, BODY).each([&](const Spark& spark, const Body& body) {
        const float life = std::clamp(static_cast<float>(spark.ticksLeft) / 30, 0.0F, 1.0F);
        canvas.dot(poseOf(body, weight).at, 3, blend(Color{}, spark.color, life));
    });
    world.query(BULLET, BODY, VELOCITY).each([&](const Bullet& bullet, const Body& body, const Vec& velocity) {
        const Vec place = poseOf(body, weight).at;
        canvas.dot(place, bullet.hostile ? 7 : 4, bullet.color);
        for (int step = 1; !bullet.hostile && step <= 3; ++step) { // a tail tells the player's from the enemy's
            const auto behind = static_cast<float>(step);
            canvas.dot(place - capped(velocity, 3 * behind), 3, blend(bullet.color, Color{}, behind / 4));
        }
    });
    world.query(LOOK, BODY).each([&](Entity& entity, const Look& look, const Body& body) {
        const float* glare =
            entity.parent() != nullptr ? entity.getAncestorComponent(GLARE) : entity.getComponent(GLARE);
        canvas.shape(look, poseOf(body, weight), blend(look.color, WHITE, glare != nullptr ? *glare : 0));
    });
    world.query(ENEMY, HULL, BODY).each([&](const Enemy&, const Hull& hull, const Body& body) {
        if (hull.hp < hull.full && hull.full > 10) {
            canvas.gauge(poseOf(body, weight).at - Vec{hull.radius, hull.radius + 12}, {2 * hull.radius, 3}, RED,
                         static_cast<float>(hull.hp) / static_cast<float>(hull.full));
        }
    });
    world.query(PILOT, BODY).each([&](const Pilot& pilot, const Body& body) {
        const Pose pose = poseOf(body, weight);
        canvas.dot(pose.at, 7, WHITE); // the only part that bullets can hit
        if (pilot.shieldTicks > 0) {
            canvas.shape({Shape::Ring, 32}, pose,
                         blend(Color{}, CYAN, std::min(static_cast<float>(pilot.shieldTicks) / 90, 0.7F)));
        }
    });
}

} // namespace arena
