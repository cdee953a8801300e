#pragma once

#include "damage.hpp"
#include "definition_check.hpp"
#include "events.hpp"
#include "flash.hpp"
#include "guns.hpp"
#include "movement.hpp"
#include "power_ups.hpp"
#include "radar.hpp"
#include "schema.hpp"
#include "waves.hpp"

#include <gamekit/json.hpp>

#include <cstdint>
#include <string>

namespace arena {

inline PhaseSchedule makeSchedule(const Definitions& definitions, Radar& radar) {
    PhaseSchedule schedule = createConventionalSchedule();
    schedule.addSystem("input", "begin", beginTick);
    schedule.addSystem("input", "players", steerPlayers);
    schedule.addSystem("input", "flashes", [](World& world, float, std::uint64_t) { fadeFlashes(world); });
    schedule.addSystem("simulate", "waves",
                       [&](World& world, float, std::uint64_t tick) { runWaves(world, definitions, tick); });
    schedule.addSystem("simulate", "enemies",
                       [&](World& world, float delta, std::uint64_t) { steerEnemies(world, radar, delta); });
    schedule.addSystem("simulate", "move", moveBodies);
    schedule.addSystem("simulate", "turrets", carryTurrets);
    schedule.addSystem("simulate", "fire", aimAndFire);
    schedule.addSystem("simulate", "sparks", fadeSparks);
    schedule.addSystem("resolve", "bullets", [&](World& world, float, std::uint64_t) { landBullets(world, radar); });
    schedule.addSystem("resolve", "ramming", ram);
    schedule.addSystem("resolve", "power-ups", collectPowerUps);
    schedule.addSystem("resolve", "effects", tickEffects);
    schedule.addSystem("resolve", "wrecks",
                       [&](World& world, float, std::uint64_t) { clearWrecks(world, definitions); });
    return schedule;
}

/// The World and its rules, which are the same alone and in company. It knows nothing of windows, keys or real time.
class Simulation {
public:
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const Schema& schema() const { return schema_; }
    [[nodiscard]] const Definitions& definitions() const { return definitions_; }
    [[nodiscard]] PhaseSchedule& schedule() { return schedule_; }
    [[nodiscard]] const Status& status() const { return status_; }
    [[nodiscard]] std::uint64_t checksum() const { return schema_.checksum(world_); }

    /// Tells the HUD how this seat's player is doing, if that has changed.
    void publishStatus(std::uint32_t seat = 0) {
        if (const Status status = statusOf(world_, seat); status != status_) {
            status_ = status;
            world_.events().publish(STATUS_CHANGED, status);
        }
    }

    /// Called after the inspector has put the World back to another tick.
    virtual void onRestored() {}

protected:
    explicit Simulation(const std::string& definitionsPath) : definitionsPath_{definitionsPath} {
        schema_.registerStores(world_);
        files_.add(definitionsPath);
        if (const FileResult loaded = reloadDefinitions(); !loaded) {
            throw LoadError{loaded.message()};
        }
        definitions_.edit("craft").dress(giveGlare);
        flashWhenHit(world_);
        world_.setContext(INPUTS, {});
        world_.setContext(MATCH, {});
        world_.setContext(ARRIVALS, {});
    }

    virtual ~Simulation() = default;

    [[nodiscard]] Definitions& definitions() { return definitions_; }

    [[nodiscard]] FileResult reloadDefinitions() {
        const FileResult checked = checkDefinitions(definitionsPath_, schema_, world_);
        return checked ? files_.tryLoad(definitions_, schema_, {&world_}) : checked;
    }

    EntityId launchShip(Vec place) {
        return definitions_.instantiate(world_, "player", with(BODY, bodyAt(place, -TURN / 4)));
    }

private:
    Schema schema_ = makeSchema();
    Definitions definitions_;
    std::string definitionsPath_;
    DefinitionFiles files_;
    World world_;
    Radar radar_;
    PhaseSchedule schedule_ = makeSchedule(definitions_, radar_);
    Status status_;
};

} // namespace arena
