#pragma once

// Draws the World.

#include "../game/flash.hpp"
#include "../game/state.hpp"
#include "canvas.hpp"

#include <algorithm>
#include <functional>

namespace arena {

inline Pose blend(const Pose& from, const Pose& to, float weight) {
    return {blend(from.at, to.at, weight), blendAngle(from.angle, to.angle, weight)};
}

/// Says where to draw a member.
using Placer = std::function<Pose(EntityId, const Body&)>;

/// `weight` says how far the moment to draw lies between the last two ticks.
inline Placer betweenTicks(float weight) {
    return [weight](EntityId, const Body& body) { return blend(body.before, body.now, weight); };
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

inline void drawScene(Canvas& canvas, World& world, const Placer& poseOf) {
    drawFloor(canvas);
    world.query(SPARK, BODY).each([&](EntityId id, const Spark& spark, const Body& body) {
        const float life = std::clamp(static_cast<float>(spark.ticksLeft) / 30, 0.0F, 1.0F);
        canvas.dot(poseOf(id, body).at, 3, blend(Color{}, spark.color, life));
    });
    world.query(BULLET, BODY, VELOCITY)
        .each([&](EntityId id, const Bullet& bullet, const Body& body, const Vec& velocity) {
            const Vec place = poseOf(id, body).at;
            canvas.dot(place, bullet.hostile ? 7 : 4, bullet.color);
            for (int step = 1; !bullet.hostile && step <= 3; ++step) { // a tail tells the player's from the enemy's
                const auto behind = static_cast<float>(step);
                canvas.dot(place - capped(velocity, 3 * behind), 3, blend(bullet.color, Color{}, behind / 4));
            }
        });
    world.query(LOOK, BODY).each([&](Entity& entity, const Look& look, const Body& body) {
        const float* glare =
            entity.parent() != nullptr ? entity.getAncestorComponent(GLARE) : entity.getComponent(GLARE);
        canvas.shape(look, poseOf(world.idOf(entity), body), blend(look.color, WHITE, glare != nullptr ? *glare : 0));
    });
    world.query(ENEMY, HULL, BODY).each([&](EntityId id, const Enemy&, const Hull& hull, const Body& body) {
        if (hull.hp < hull.full && hull.full > 10) {
            canvas.gauge(poseOf(id, body).at - Vec{hull.radius, hull.radius + 12}, {2 * hull.radius, 3}, RED,
                         static_cast<float>(hull.hp) / static_cast<float>(hull.full));
        }
    });
    world.query(PILOT, BODY).each([&](EntityId id, const Pilot& pilot, const Body& body) {
        const Pose pose = poseOf(id, body);
        canvas.dot(pose.at, 7, WHITE); // the only part that bullets can hit
        if (pilot.shieldTicks > 0) {
            canvas.shape({Shape::Ring, 32}, pose,
                         blend(Color{}, CYAN, std::min(static_cast<float>(pilot.shieldTicks) / 90, 0.7F)));
        }
    });
}

} // namespace arena
