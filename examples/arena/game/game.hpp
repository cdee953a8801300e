#pragma once

#include "damage.hpp"
#include "events.hpp"
#include "flash.hpp"
#include "guns.hpp"
#include "history.hpp"
#include "movement.hpp"
#include "schema.hpp"
#include "waves.hpp"

#include <gamekit/json.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace arena {

inline PhaseSchedule makeSchedule(const Definitions& definitions) {
    PhaseSchedule schedule = createConventionalSchedule();
    schedule.addSystem("input", "begin", beginTick);
    schedule.addSystem("input", "player", steerPlayer);
    schedule.addSystem("simulate", "waves", [&](World& world, float, std::uint64_t) { runWaves(world, definitions); });
    schedule.addSystem("simulate", "enemies", steerEnemies);
    schedule.addSystem("simulate", "move", moveBodies);
    schedule.addSystem("simulate", "turrets", carryTurrets);
    schedule.addSystem("simulate", "fire", aimAndFire);
    schedule.addSystem("simulate", "sparks", fadeSparks);
    schedule.addSystem("resolve", "bullets", landBullets);
    schedule.addSystem("resolve", "ramming", ram);
    schedule.addSystem("resolve", "power-ups", collectPowerUps);
    schedule.addSystem("resolve", "wrecks",
                       [&](World& world, float, std::uint64_t) { clearWrecks(world, definitions); });
    schedule.addSystem("present", "flashes", fadeFlashes);
    return schedule;
}

/// The simulation and its timeline. It knows nothing of windows, keys or real time.
class Game {
public:
    /// With `testSync`, every tick is also rolled back and replayed, and `step` throws if it ends differently.
    Game(const std::string& definitionsPath, bool testSync) : testSync_{testSync} {
        schema_.registerStores(world_);
        files_.add(definitionsPath).load(definitions_, schema_);
        definitions_.edit("craft").dress(flashWhenHit);
        world_.setContext(INPUT, {});
        world_.setContext(MATCH, {});
        schema_.capture(world_, empty_);
        restart();
    }

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] PhaseSchedule& schedule() { return schedule_; }
    [[nodiscard]] const Status& status() const { return status_; }
    [[nodiscard]] bool isOver() const { return playerBody(world_) == nullptr; }
    [[nodiscard]] float rewindLeft() const { return history_.fullness(); }
    [[nodiscard]] std::uint64_t checksum() const { return schema_.checksum(world_); }

    void step(Input input) {
        const std::uint64_t tick = ticker_.tickCount();
        if (tick % TICKS_PER_SNAPSHOT == 0) {
            schema_.capture(world_, history_.push());
        }
        inputOf(tick) = input;
        if (!syncTest_) {
            runTick(tick);
        } else if (const std::optional<Desync> desync = syncTest_->step()) {
            throw std::runtime_error{"the sync test failed: " + desync->message()};
        }
        publishStatus();
    }

    /// Goes back to the previous snapshot. False if there is none left.
    bool stepBack() {
        const Snapshot* snapshot = history_.pop();
        if (snapshot != nullptr) {
            schema_.restore(world_, *snapshot);
            tickEffects(world_, ticker_.tickDelta()); // flashes don't rewind, so let them run out
            startTimeline();
        }
        return snapshot != nullptr;
    }

    void restart() {
        schema_.restore(world_, empty_);
        const EntityId player =
            definitions_.instantiate(world_, "player", with(BODY, bodyAt(ARENA_SIZE * 0.5F, -TURN / 4)));
        world_.setSaveId(player, PLAYER_SAVE_ID);
        definitions_.instantiate(world_, "first wave");
        history_.clear();
        startTimeline();
    }

    [[nodiscard]] FileResult save(const std::string& path) const { return format_.trySaveFile(world_, path); }

    /// A failed load changes nothing.
    [[nodiscard]] FileResult load(const std::string& path) {
        FileResult result = format_.tryLoadFile(world_, path);
        if (result) {
            history_.clear();
            startTimeline();
        }
        return result;
    }

    /// Reads the definitions file again, for the ships in play too. A failed reload changes nothing.
    [[nodiscard]] FileResult reload() {
        FileResult result = files_.tryLoad(definitions_, schema_, {&world_});
        if (result) {
            history_.clear(); // a rewind would bring the old values back
            startTimeline();
        }
        return result;
    }

private:
    static constexpr std::size_t TICKS_PER_SNAPSHOT = 2;
    static constexpr std::size_t REWIND_SECONDS = 6;
    static constexpr std::size_t SYNC_DEPTH = 2;

    Input& inputOf(std::uint64_t tick) { return inputs_[static_cast<std::size_t>(tick % inputs_.size())]; }

    void runTick(std::uint64_t tick) {
        world_.getRequiredContext(INPUT) = inputOf(tick);
        ticker_.rewind(tick); // goes back only when the sync test replays
        node_.tick();
    }

    /// After a jump in time the player may act differently, so the ticks to come are new ones and not replays.
    void startTimeline() {
        ticker_.resetTickCount(world_.getRequiredContext(MATCH).tick);
        if (testSync_) {
            syncTest_.emplace(
                schema_, world_, SYNC_DEPTH, [this](std::uint64_t tick) { runTick(tick); }, ticker_.tickCount());
        }
        publishStatus();
    }

    void publishStatus() {
        if (const Status status = statusOf(world_); status != status_) {
            status_ = status;
            world_.events().publish(STATUS_CHANGED, status);
        }
    }

    Schema schema_ = makeSchema();
    Definitions definitions_;
    DefinitionFiles files_;
    SaveFormat format_{schema_, /*version*/ 1, definitions_};
    World world_;
    PhaseSchedule schedule_ = makeSchedule(definitions_);
    TickNode node_;
    WorldTicker ticker_{node_, world_, schedule_, 1.0F / TICKS_PER_SECOND};
    Snapshot empty_; // before anything is spawned, so that a restart sees reloaded definitions
    History history_{REWIND_SECONDS * TICKS_PER_SECOND / TICKS_PER_SNAPSHOT};
    Status status_;
    bool testSync_;
    std::optional<SyncTest> syncTest_;
    std::array<Input, SYNC_DEPTH> inputs_{}; // a replayed tick needs the input that it had
};

} // namespace arena
