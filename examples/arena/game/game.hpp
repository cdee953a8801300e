#pragma once

#include "events.hpp"
#include "history.hpp"
#include "simulation.hpp"

#include <gamekit/json.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace arena {

inline constexpr std::string_view PLAYER_SAVE_ID = "player";

/// The game for one player, whose timeline can be rewound and saved.
class Game : public Simulation {
public:
    /// With `testSync`, every tick is also rolled back and replayed, and `step` throws if it ends differently.
    Game(const std::string& definitionsPath, bool testSync) : Simulation{definitionsPath}, testSync_{testSync} {
        schema().capture(world(), empty_);
        restart();
    }

    [[nodiscard]] bool isOver() const { return !shipOf(world(), 0); }
    [[nodiscard]] float rewindLeft() const { return history_.fullness(); }

    void step(Input input) {
        const std::uint64_t tick = ticker_.tickCount();
        if (tick % TICKS_PER_SNAPSHOT == 0) {
            schema().capture(world(), history_.push());
        }
        inputAt(tick) = input;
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
            schema().restore(world(), *snapshot);
            fadeFlashes(world()); // flashes don't rewind, so let them run out
            startTimeline();
        }
        return snapshot != nullptr;
    }

    void onRestored() override {
        history_.clear();
        startTimeline();
    }

    void restart() {
        schema().restore(world(), empty_);
        world().setSaveId(launchShip(ARENA_SIZE * 0.5F), PLAYER_SAVE_ID);
        definitions().instantiate(world(), "first wave");
        history_.clear();
        startTimeline();
    }

    [[nodiscard]] FileResult save(const std::string& path) const { return format_.trySaveFile(world(), path); }

    /// A failed load changes nothing.
    [[nodiscard]] FileResult load(const std::string& path) {
        FileResult result = format_.tryLoadFile(world(), path);
        if (result) {
            history_.clear();
            startTimeline();
        }
        return result;
    }

    /// Reads the definitions file again, for the ships in play too. A failed reload changes nothing.
    [[nodiscard]] FileResult reload() {
        FileResult result = reloadDefinitions();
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

    Input& inputAt(std::uint64_t tick) { return inputs_[static_cast<std::size_t>(tick % inputs_.size())]; }

    void runTick(std::uint64_t tick) {
        world().getRequiredContext(INPUTS)[0] = inputAt(tick);
        ticker_.rewind(tick); // goes back only when the sync test replays
        node_.tick();
    }

    /// After a jump in time the player may act differently, so the ticks to come are new ones and not replays.
    void startTimeline() {
        ticker_.resetTickCount(world().getRequiredContext(MATCH).tick);
        if (testSync_) {
            syncTest_.emplace(
                schema(), world(), SYNC_DEPTH, [this](std::uint64_t tick) { runTick(tick); }, ticker_.tickCount());
        }
        publishStatus();
    }

    SaveFormat format_{schema(), /*version*/ 1, definitions()};
    TickNode node_;
    WorldTicker ticker_{node_, world(), schedule(), 1.0F / TICKS_PER_SECOND};
    Snapshot empty_; // before anything is spawned, so that a restart sees reloaded definitions
    History history_{REWIND_SECONDS * TICKS_PER_SECOND / TICKS_PER_SNAPSHOT};
    bool testSync_;
    std::optional<SyncTest> syncTest_;
    std::array<Input, SYNC_DEPTH> inputs_{}; // a replayed tick needs the input that it had
};

} // namespace arena
