#pragma once

// What happens on each tick.

#include "dice.hpp"
#include "radar.hpp"
#include "state.hpp"
#include "threads.hpp"

#include <atomic>
#include <cstdint>
#include <utility>

namespace fleet {

inline constexpr int TURRET_RANGE = 12 * CELL;
inline constexpr int RELOAD_TICKS = 24;
inline constexpr int FLIGHT_TICKS = 20; // to the place that was aimed at

inline void moveEverything(World& world, float /*delta*/, std::uint64_t /*tick*/) {
    world.query(POSITION, VELOCITY).each([](Vec& position, const Vec& velocity) {
        position.x += velocity.x;
        position.y += velocity.y;
    });
}

inline void turnAtEdges(World& world, const Executor& executor) {
    const auto turn = [](int position, int& velocity, int cells) {
        if (velocity < 0 ? position < CELL : position > (cells - 1) * CELL) {
            velocity = -velocity;
        }
    };
    const Field field = std::as_const(world).getRequiredContext(FIELD);
    world.query(POSITION, VELOCITY, SHIP).eachParallel(executor, [&](const Vec& position, Vec& velocity, const Ship&) {
        turn(position.x, velocity.x, field.columns);
        turn(position.y, velocity.y, field.rows);
    });
}

/// A turret that is ready looks at one random place in range, and fires if an enemy is there.
inline void fireTurrets(World& world, const Executor& executor, const Radar& radar, std::uint64_t tick) {
    std::atomic<std::uint64_t> shots{0};
    const auto aim = [&](Turret& turret, const Ship* ship, const Vec* from) {
        if (ship == nullptr || from == nullptr || --turret.wait > 0) { // only an edited save has a turret adrift
            return;
        }
        Dice dice{(tick << 32) + (std::uint64_t{ship->number} << 8) + turret.mount};
        const Vec offset{dice.between(-TURRET_RANGE, TURRET_RANGE), dice.between(-TURRET_RANGE, TURRET_RANGE)};
        turret.wait = dice.between(4, 12);
        if (radar.shipAt(world, {from->x + offset.x, from->y + offset.y}, enemyOf(ship->team))) {
            world.deferSpawnNoId(with(POSITION, *from),
                                 with(VELOCITY, {offset.x / FLIGHT_TICKS, offset.y / FLIGHT_TICKS}),
                                 with(BULLET, {turret.damage, 2 * FLIGHT_TICKS, ship->team}));
            turret.wait += RELOAD_TICKS;
            ++shots;
        }
    };
    world.query(TURRET).parent(SHIP, POSITION).eachParallel(executor, aim);
    world.getRequiredContext(TALLY).shots += shots;
}

inline void strike(World& world, const Radar& radar) {
    world.query(POSITION, BULLET).each([&](EntityId id, const Vec& position, Bullet& bullet) {
        const EntityId victim = radar.shipAt(world, position, enemyOf(bullet.team));
        if (victim) {
            world.events().publish(DAMAGE, {victim, bullet.damage});
        }
        if (victim || --bullet.ticksLeft <= 0) {
            world.deferDisposeEntity(id);
        }
    });
}

inline void takeDamage(World& world, const Damage& damage) {
    Tally& tally = world.getRequiredContext(TALLY);
    Ship& ship = world.getRequired(damage.ship, SHIP);
    const bool wasAfloat = ship.hull > 0;
    ship.hull -= damage.amount;
    ++tally.hits;
    if (wasAfloat && ship.hull <= 0) {
        world.deferDisposeEntity(damage.ship); // its turrets go with it
        ++tally.sunk;
    }
}

/// Once all have moved, ships turn while both halves of the radar sweep. "strike" publishes events, whose listeners may
/// use any key, so it declares none and runs alone.
inline PhaseSchedule makeSchedule(Radar& radar, const Executor& executor) {
    const auto turn = [executor](World& world, float, std::uint64_t) { turnAtEdges(world, executor); };
    const auto sweep = [&radar](Team team) {
        return [&radar, team](World& world, float, std::uint64_t) { radar.sweep(world, team); };
    };
    const auto fire = [&radar, executor](World& world, float, std::uint64_t tick) {
        fireTurrets(world, executor, radar, tick);
    };
    const auto count = [](World& world, float, std::uint64_t) { ++world.getRequiredContext(TALLY).ticks; };

    PhaseSchedule schedule = createConventionalSchedule();
    schedule.addSystem("simulate", "move", moveEverything).reads(VELOCITY).writes(POSITION);
    schedule.addSystem("simulate", "sweepRed", sweep(Team::Red)).reads(POSITION, SHIP).writes(RED_CONTACTS);
    schedule.addSystem("simulate", "sweepBlue", sweep(Team::Blue)).reads(POSITION, SHIP).writes(BLUE_CONTACTS);
    schedule.addSystem("simulate", "turn", turn).reads(POSITION, SHIP, FIELD).writes(VELOCITY);
    schedule.addSystem("resolve", "fire", fire)
        .reads(POSITION, SHIP, RED_CONTACTS, BLUE_CONTACTS)
        .writes(TURRET, TALLY);
    schedule.addSystem("resolve", "count", count).writes(TALLY);
    schedule.addSystem("resolve", "strike", [&radar](World& world, float, std::uint64_t) { strike(world, radar); });
    return schedule;
}

} // namespace fleet
