#pragma once

// A power-up that is picked up becomes an effect on the ship. Effects are rewound and saved with the ticks they have
// left.

#include "events.hpp"
#include "state.hpp"

#include <algorithm>
#include <cstdint>

namespace arena {

/// Makes the ship's guns fire wider and faster while it lasts.
struct Overdrive {
    static void onActivate(Entity& ship) { count(ship, 1); }
    static void onDeactivate(Entity& ship) { count(ship, -1); }

    static void count(Entity& ship, int more) {
        if (Pilot* pilot = componentOf(ship, PILOT)) {
            pilot->overdrives += more;
        }
    }
};

/// Mends a point of the hull in each tick.
struct Repair {
    static void onTick(Entity& ship, float /*delta*/) {
        if (Hull* hull = componentOf(ship, HULL)) {
            hull->hp = std::min(hull->hp + 1, hull->full);
        }
    }
};

inline void applyPowerUp(Entity& ship, const PowerUp& powerUp) {
    if (powerUp.overdriveTicks > 0) {
        ship.addEffect(Overdrive{}, powerUp.overdriveTicks);
    }
    if (powerUp.repairs > 0) {
        ship.addEffect(Repair{}, powerUp.repairs);
    }
}

/// Power-ups drift towards the nearest player, and work on touch.
inline void collectPowerUps(World& world, float delta, std::uint64_t /*tick*/) {
    world.query(PILOT, BODY).each([&](Entity& ship, const Pilot&, const Body& shipAt) {
        for (const auto [id, powerUp, body] : world.query(POWER_UP, BODY)) {
            if (nearestPlayer(world, body.now.at) != &shipAt) {
                continue;
            }
            body.now.at += capped(shipAt.now.at - body.now.at, 70 * delta);
            body.now.angle += 2 * delta;
            if (within(body.now.at, shipAt.now.at, 30)) {
                applyPowerUp(ship, powerUp);
                announce(world, REWARDED, {body.now.at, powerUp.overdriveTicks > 0 ? "overdrive" : "repaired"});
                world.deferDisposeEntity(id);
            }
        }
    });
}

} // namespace arena
