#pragma once

#include "events.hpp"
#include "state.hpp"

#include <cstdint>

namespace arena {

/// Plays for --autoplay: it loops around the middle, and shies away from where bullets and enemies are about to be.
inline Input autopilot(const World& world, std::uint32_t seat = 0) {
    const Body* player = world.get(shipOf(world, seat), BODY);
    if (player == nullptr) {
        return {};
    }
    const Vec place = player->now.at;
    const float lap =
        (static_cast<float>(world.getRequiredContext(MATCH).tick) / 150) + (2.4F * static_cast<float>(seat));
    Vec wish = capped(((ARENA_SIZE * 0.5F) + (heading(lap) * 150) - place) * 0.005F, 0.6F);
    const auto avoid = [&](Vec danger, float range) {
        if (within(place, danger, range)) {
            wish += capped(place - danger, 1) * (2 - (2 * length(place - danger) / range));
        }
    };
    world.query(BULLET, BODY, VELOCITY).each([&](const Bullet& bullet, const Body& body, const Vec& velocity) {
        if (bullet.hostile) {
            avoid(body.now.at + (velocity * 0.08F), 28);
        }
    });
    world.query(ENEMY, BODY).each([&](const Enemy&, const Body& body) { avoid(body.now.at, 110); });
    return {wish, /*fire*/ true};
}

} // namespace arena
