#pragma once

#include "../game/autopilot.hpp"
#include "../game/game.hpp"
#include "../options.hpp"
#include "../view/hud.hpp"
#include "../view/scene.hpp"
#include "screen.hpp"

#include <SDL.h>
#include <fmt/format.h>

#include <cstdint>
#include <cstdio>
#include <string>

namespace arena {

/// One player, who can rewind, pause and save.
class SoloMode {
public:
    static constexpr bool KEEPS_REAL_TIME = false;

    explicit SoloMode(const Options& options) : options_{options} {}

    void run() {
        screen_.run(*this);
        printResult(game_);
        if (options_.syncTest) {
            fmt::print("Sync test passed: every tick ended the same when replayed.\n");
        }
    }

    void press(SDL_Scancode key) {
        if (key == SDL_SCANCODE_P && !clock_.isPaused()) {
            clock_.pause();
        } else if (key == SDL_SCANCODE_P || key == SDL_SCANCODE_R) {
            clock_.resume();
        } else if (key == SDL_SCANCODE_N && clock_.isPaused()) {
            clock_.singleStep();
        } else if (key == SDL_SCANCODE_F5) {
            report("saved", game_.save(options_.quickSavePath));
        } else if (key == SDL_SCANCODE_F6) {
            report("reloaded", game_.reload());
            restartInspection();
        } else if (key == SDL_SCANCODE_F9) {
            report("loaded", game_.load(options_.quickSavePath));
            restartInspection();
        } else if (key == SDL_SCANCODE_RETURN && game_.isOver()) {
            game_.restart();
            restartInspection();
        }
    }

    bool advance(Seconds elapsed) {
        screen_.handOverPause(clock_);
        clock_.advance(elapsed, [this] { tick(); });
        return ticksPlayed_ != options_.ticks;
    }

    void draw() {
        Canvas& canvas = screen_.canvas();
        const float weight = screen_.inspection().isPaused() ? 1
                             : motion_ == Motion::Forward    ? clock_.alpha()
                             : motion_ == Motion::Backward   ? 1 - clock_.alpha()
                                                             : 0;
        drawScene(canvas, game_.world(), betweenTicks(weight));
        if (clock_.isPaused()) {
            drawCurtain(canvas, "paused", "P to play on    N for one tick");
        } else if (motion_ != Motion::Forward) {
            drawRewindTint(canvas);
        } else if (game_.isOver()) {
            drawCurtain(canvas, "game over", "hold R to rewind    enter to start again");
        }
        screen_.hud().draw(canvas, HINTS);
        drawMeter(canvas, "rewind", game_.rewindLeft());
    }

private:
    enum class Motion { Forward, Backward, Stuck };

    static constexpr KeyHint HINTS[] = {{"WASD", "move"}, {"space", "fire"}, {"hold R", "rewind"}, {"P", "pause"},
                                        {"F5", "save"},   {"F9", "load"},    {"F1", "inspect"}};

    void report(const std::string& outcome, const FileResult& result) {
        if (result) {
            screen_.hud().notify(outcome, CYAN);
        } else {
            screen_.hud().notify("not " + outcome + ": see the terminal", RED);
            fmt::print(stderr, "arena: {}\n", result.message());
        }
    }

    /// After the game has made a jump of its own.
    void restartInspection() { screen_.inspection().restart(game_.world().getRequiredContext(MATCH).tick); }

    void tick() {
        if (ticksPlayed_ == options_.ticks) {
            return;
        }
        if (screen_.isKeyHeld(SDL_SCANCODE_R) && !screen_.inspection().isPaused()) {
            motion_ = game_.stepBack() ? Motion::Backward : Motion::Stuck;
            restartInspection();
            return;
        }
        motion_ = Motion::Forward;
        if (options_.autoplay && game_.isOver() && !screen_.inspection().isPaused()) {
            game_.restart();
            restartInspection();
        }
        screen_.inspection().tick([this] {
            game_.step(options_.autoplay ? autopilot(game_.world()) : screen_.input());
            ++ticksPlayed_;
        });
    }

    const Options& options_;
    Game game_{options_.definitionsPath, options_.syncTest};
    FixedStepClock clock_{TICKS_PER_SECOND};
    Screen screen_{options_, game_};
    Motion motion_ = Motion::Forward;
    std::uint32_t ticksPlayed_ = 0;
};

} // namespace arena
