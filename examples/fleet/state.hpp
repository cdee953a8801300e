#pragma once

// All of the battle's state. It is whole numbers only, so every compiler and processor plays the same battle.

#include <gamekit/gamekit.hpp>

#include <cstdint>

namespace fleet {

using namespace gamekit;

/// Lengths are in units of which this many make one side of a cell of the field. It is a power of 2.
inline constexpr int CELL = 1024;
inline constexpr std::uint32_t MOST_SHIPS = 250'000;

enum class Team : std::uint8_t { Red, Blue };

constexpr Team enemyOf(Team team) {
    return team == Team::Red ? Team::Blue : Team::Red;
}

struct Vec {
    int x = 0;
    int y = 0;
};

struct Ship {
    std::uint32_t number = 0; // unlike an EntityId, it is the same after a load
    int hull = 0;
    Team team = Team::Red;
};

/// A member nested under its ship, which gives it its position and team.
struct Turret {
    std::uint32_t mount = 0; // tells a ship's turrets apart
    int damage = 0;
    int wait = 0; // ticks until it next looks for a target
};

struct Bullet {
    int damage = 0;
    int ticksLeft = 0;
    Team team = Team::Red;
};

/// The field's size in cells.
struct Field {
    int columns = 0;
    int rows = 0;
};

struct Tally {
    std::uint64_t ticks = 0;
    std::uint64_t shots = 0;
    std::uint64_t hits = 0;
    std::uint64_t sunk = 0;
};

struct Damage {
    EntityId ship;
    int amount = 0;
};

inline constexpr ComponentKey<Vec> POSITION{"position"};
inline constexpr ComponentKey<Vec> VELOCITY{"velocity"};
inline constexpr ComponentKey<Ship> SHIP{"ship"};
inline constexpr ComponentKey<Turret> TURRET{"turret"};
inline constexpr ComponentKey<Bullet> BULLET{"bullet"};
inline constexpr ContextKey<Field> FIELD{"field"};
inline constexpr ContextKey<Tally> TALLY{"tally"};
inline constexpr EventKey<Damage> DAMAGE{"damage"};

inline Schema makeSchema() {
    Schema schema;
    schema.add(POSITION).add(VELOCITY).add(SHIP).add(TURRET).add(BULLET).add(FIELD).add(TALLY);
    return schema;
}

} // namespace fleet
