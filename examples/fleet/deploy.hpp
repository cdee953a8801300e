#pragma once

// The kinds of ship, and where they start.

#include "dice.hpp"
#include "state.hpp"

#include <cstdint>
#include <cstdlib>

namespace fleet {

inline Definitions makeDefinitions() {
    Definitions definitions;
    definitions.define("turret").set(TURRET, {});
    const auto defineShip = [&](const char* name, std::uint32_t turrets, int damage) {
        Definition ship = definitions.define(name);
        for (std::uint32_t mount = 0; mount < turrets; ++mount) {
            ship.child("turret", with(TURRET, {.mount = mount, .damage = damage}));
        }
    };
    defineShip("frigate", 2, 2);
    defineShip("cruiser", 6, 3);
    return definitions;
}

/// Three times as wide as it is high, with room for the ships to spread out.
inline Field fieldFor(std::uint32_t ships) {
    int rows = 4;
    while (rows * rows < static_cast<int>(ships)) {
        ++rows;
    }
    return {3 * rows, rows};
}

/// Red forms a wedge on the left, and Blue a pincer on the right that opens towards it.
inline Vec startingPlace(Team team, Field field, Dice& dice) {
    const int middleX = field.columns * CELL / 2;
    const int middleY = field.rows * CELL / 2;
    const int depth = dice.between(0, middleY);
    const int across = dice.between(-middleY, middleY) * 9 / 10;
    const int noMansLand = middleX + (middleY / 2) - std::abs(across);
    const int x = noMansLand + ((team == Team::Red ? -1 : 1) * ((middleY / 6) + depth));
    return {x, middleY + across};
}

inline void deploy(World& world, const Definitions& definitions, std::uint32_t ships) {
    const Field field = fieldFor(ships);
    world.setContext(FIELD, field);
    world.setContext(TALLY, {});
    for (std::uint32_t number = 0; number < ships; ++number) {
        Dice dice{number};
        const Team team = number % 2 == 0 ? Team::Red : Team::Blue;
        const bool cruiser = number / 2 % 4 == 0;
        const Vec position = startingPlace(team, field, dice);
        const int speed = cruiser ? dice.between(70, 90) : dice.between(90, 130);
        const Vec velocity{team == Team::Red ? speed : -speed, dice.between(-8, 8)};
        definitions.instantiate(world, cruiser ? "cruiser" : "frigate", with(POSITION, position),
                                with(VELOCITY, velocity), with(SHIP, {number, cruiser ? 160 : 50, team}));
    }
}

} // namespace fleet
