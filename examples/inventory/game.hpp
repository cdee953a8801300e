#pragma once

#include "bodies.hpp"
#include "grid.hpp"
#include "state.hpp"

#include <gamekit/gamekit.hpp>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace inventory {

/// Collectors slide about and pick up what they pass. Nothing here tells the mirrors of a spawn, a rewind or a load.
class Game {
public:
    Game() {
        schedule_.addSystem("simulate", [this](gamekit::World&, float delta, std::uint64_t) { bodies.step(delta); });
        schedule_.addSystem("resolve", [this](gamekit::World&, float, std::uint64_t) { collect(); }).exclusive();
        schedule_.addSystem("present", [this](gamekit::World&, float, std::uint64_t) { updateMirrors(); });
    }

    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            schedule_.run(world, 1.0F / 60, /*tick*/ 0);
        }
    }

    void updateMirrors() {
        bodies.update();
        grid.update();
    }

    gamekit::EntityId spawnOnGround(std::string name, Motion motion) {
        return world.spawn(gamekit::with(ITEM, {std::move(name)}), gamekit::with(MOTION, motion));
    }

    void spawnInside(gamekit::EntityId carrier, std::string name) {
        world.relate(world.spawn(gamekit::with(ITEM, {std::move(name)})), CARRIED_BY, carrier);
    }

    /// Puts a carried item on the ground, with whatever it holds.
    void drop(gamekit::EntityId item, Motion motion) {
        world.unrelate(item, CARRIED_BY);
        world.put(item, MOTION, motion);
    }

    gamekit::World world;
    gamekit::Schema schema = registerState(world); // before the trackers, which need the stores
    Bodies bodies{world};
    Grid grid{world};

private:
    // Exclusive, so an item that one collector takes is gone before the next one looks.
    void collect() {
        grid.update();
        std::vector<std::pair<gamekit::EntityId, std::vector<gamekit::EntityId>>> finds;
        world.query(COLLECTOR, MOTION).each([&](gamekit::EntityId id, Collector& collector, Motion& motion) {
            finds.emplace_back(id, grid.within(motion.position, collector.reach));
        });
        for (const auto& [collector, found] : finds) {
            for (const gamekit::EntityId item : found) {
                if (world.has(item, ITEM) && world.removeComponent(item, MOTION)) {
                    world.relate(item, CARRIED_BY, collector);
                }
            }
        }
    }

    gamekit::PhaseSchedule schedule_ = gamekit::createConventionalSchedule();
};

} // namespace inventory
