#pragma once

// The turrets of both sides.

#include "events.hpp"
#include "state.hpp"

#include <cstdint>
#include <optional>

namespace arena {

/// Where the player's turrets should aim: a little ahead of the nearest enemy.
inline std::optional<Vec> leadNearestEnemy(const World& world, Vec from, float bulletSpeed) {
    std::optional<Vec> aim;
    float nearest = length(ARENA_SIZE);
    world.query(ENEMY, BODY, VELOCITY).each([&](const Enemy&, const Body& body, const Vec& velocity) {
        if (const float distance = length(body.now.at - from); distance < nearest) {
            nearest = distance;
            aim = body.now.at + (velocity * (distance / bulletSpeed));
        }
    });
    return aim;
}

inline void fireVolley(World& world, const Gun& gun, Pose turret, float barrel, Bullet bullet) {
    for (int shot = 0; shot < gun.shots; ++shot) {
        const float angle = turret.angle + (gun.spread * static_cast<float>((2 * shot) - gun.shots + 1) / 2);
        world.deferSpawn(with(BODY, bodyAt(turret.at + (heading(angle) * barrel), angle)),
                         with(VELOCITY, heading(angle) * gun.bulletSpeed), with(BULLET, bullet));
    }
}

inline Gun inOverdrive(Gun gun) {
    gun.shots = 5;
    gun.spread = 0.16F;
    gun.reload /= 2;
    return gun;
}

inline void carryTurrets(World& world, float /*delta*/, std::uint64_t /*tick*/) {
    world.query(GUN, BODY).each([&](Entity& turret, const Gun& gun, Body& body) {
        const Body& craft = world.getRequired(turret.parent(), BODY);
        body.now.at = craft.now.at + rotated(gun.mount, craft.now.angle);
        body.before.at = craft.before.at + rotated(gun.mount, craft.before.angle); // a new turret has no past
    });
}

inline void aimAndFire(World& world, float delta, std::uint64_t /*tick*/) {
    world.query(GUN, BODY, LOOK).each([&](Entity& turret, Gun& gun, Body& body, const Look& look) {
        const Pilot* pilot = world.get(turret.parent(), PILOT);
        const Body* player = nearestPlayer(world, body.now.at);
        std::optional<Vec> aim;
        if (pilot != nullptr) {
            aim = leadNearestEnemy(world, body.now.at, gun.bulletSpeed);
        } else if (player != nullptr) {
            aim = player->now.at;
        }
        if (gun.spin != 0) {
            body.now.angle += gun.spin * delta;
        } else {
            const float ahead = world.getRequired(turret.parent(), BODY).now.angle;
            body.now.angle = blendAngle(body.now.angle, aim ? angleOf(*aim - body.now.at) : ahead, 0.3F);
        }

        if (gun.wait > 1) {
            --gun.wait;
        } else if (pilot != nullptr ? inputOf(world, *pilot).fire : player != nullptr) {
            const Gun firing = pilot != nullptr && pilot->overdrives > 0 ? inOverdrive(gun) : gun;
            fireVolley(world, firing, body.now, look.radius, {look.color, /*hostile*/ pilot == nullptr});
            gun.wait = firing.reload;
        }
    });
}

} // namespace arena
