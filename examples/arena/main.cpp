// A top-down shooter in SDL2. game/ is the simulation, view/ draws it, and this file joins them to keys and time.

#define SDL_MAIN_HANDLED

#include "game/autopilot.hpp"
#include "game/game.hpp"
#include "options.hpp"
#include "view/canvas.hpp"
#include "view/hud.hpp"
#include "view/scene.hpp"
#include "view/timings.hpp"
#include "view/window.hpp"

#include <SDL.h>
#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <thread>
#include <utility>

namespace arena {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<float>;

bool isHeld(SDL_Scancode key) {
    return SDL_GetKeyboardState(nullptr)[key] != 0;
}

Input keyboardInput() {
    const auto either = [](SDL_Scancode a, SDL_Scancode b) { return isHeld(a) || isHeld(b) ? 1.0F : 0.0F; };
    return {{either(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - either(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
             either(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - either(SDL_SCANCODE_W, SDL_SCANCODE_UP)},
            isHeld(SDL_SCANCODE_SPACE)};
}

class App {
public:
    explicit App(Options options) : options_{std::move(options)} {
        if (!window_.isVisible() && !options_.ticks) {
            throw examples::UsageError{"there is no display; pass --ticks N to run without one"};
        }
        if (options_.timings) {
            timings_.toggle();
        }
    }

    void run() {
        // With no display, nobody is waiting for the picture: each frame stands for as many ticks as the clock allows.
        const Seconds unseenFrame{static_cast<float>(clock_.maxCatchUp()) * clock_.tickDelta()};
        for (Clock::time_point lastFrame = Clock::now(); !done_;) {
            const Clock::time_point now = Clock::now();
            const Seconds elapsed = window_.isVisible() ? Seconds{now - std::exchange(lastFrame, now)} : unseenFrame;
            readEvents();
            clock_.advance(elapsed, [this] { tick(); });
            hud_.update(elapsed.count());
            draw();
            if (done_ && !options_.screenshotPath.empty()) {
                window_.saveScreenshot(options_.screenshotPath);
            }
            SDL_RenderPresent(window_.renderer());
            if (window_.isVisible()) {
                std::this_thread::sleep_until(now + std::chrono::milliseconds{4}); // in case there is no vsync
            }
        }
        printResult();
    }

private:
    void readEvents() {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT) {
                done_ = true;
            } else if (event.type == SDL_KEYDOWN && event.key.repeat == 0) {
                press(event.key.keysym.scancode);
            }
        }
    }

    void press(SDL_Scancode key) {
        if (key == SDL_SCANCODE_ESCAPE) {
            done_ = true;
        } else if (key == SDL_SCANCODE_P && !clock_.isPaused()) {
            clock_.pause();
        } else if (key == SDL_SCANCODE_P || key == SDL_SCANCODE_R) {
            clock_.resume();
        } else if (key == SDL_SCANCODE_N && clock_.isPaused()) {
            clock_.singleStep();
        } else if (key == SDL_SCANCODE_F5) {
            report("saved", game_.save(options_.quickSavePath));
        } else if (key == SDL_SCANCODE_F6) {
            report("reloaded", game_.reload());
        } else if (key == SDL_SCANCODE_F9) {
            report("loaded", game_.load(options_.quickSavePath));
        } else if (key == SDL_SCANCODE_TAB) {
            timings_.toggle();
        } else if (key == SDL_SCANCODE_RETURN && game_.isOver()) {
            game_.restart();
        }
    }

    void report(const std::string& outcome, const FileResult& result) {
        if (result) {
            hud_.notify(outcome, CYAN);
        } else {
            hud_.notify("not " + outcome + ": see the terminal", RED);
            fmt::print(stderr, "arena: {}\n", result.message());
        }
    }

    void tick() {
        if (done_) {
            return;
        }
        if (isHeld(SDL_SCANCODE_R)) {
            motion_ = game_.stepBack() ? Motion::Backward : Motion::Stuck;
            return;
        }
        motion_ = Motion::Forward;
        if (options_.autoplay && game_.isOver()) {
            game_.restart();
        }
        game_.step(options_.autoplay ? autopilot(game_.world()) : keyboardInput());
        done_ = ++ticksPlayed_ == options_.ticks;
    }

    void draw() {
        const float weight = motion_ == Motion::Forward    ? clock_.alpha()
                             : motion_ == Motion::Backward ? 1 - clock_.alpha()
                                                           : 0;
        drawScene(canvas_, game_.world(), weight);
        if (clock_.isPaused()) {
            drawCurtain(canvas_, "paused", "P to play on    N for one tick");
        } else if (motion_ != Motion::Forward) {
            drawRewindTint(canvas_);
        } else if (game_.isOver()) {
            drawCurtain(canvas_, "game over", "hold R to rewind    enter to start again");
        }
        hud_.draw(canvas_, game_.rewindLeft());
        timings_.draw(canvas_, game_.world());
    }

    void printResult() {
        const World& world = game_.world();
        fmt::print("At tick {}: wave {}, score {}, hull {}, {} bullets. Checksum: {:016x}\n",
                   world.getRequiredContext(MATCH).tick, game_.status().wave, game_.status().score, game_.status().hp,
                   world.query(BULLET).count(), game_.checksum());
        if (options_.syncTest) {
            fmt::print("Sync test passed: every tick ended the same when replayed.\n");
        }
    }

    enum class Motion { Forward, Backward, Stuck };

    Options options_;
    Game game_{options_.definitionsPath, options_.syncTest};
    FixedStepClock clock_{TICKS_PER_SECOND};
    Window window_;
    Canvas canvas_{window_};
    Hud hud_{game_.world().events(), game_.status()};
    Timings timings_{game_.schedule()};
    Motion motion_ = Motion::Forward;
    std::uint32_t ticksPlayed_ = 0;
    bool done_ = false;
};

} // namespace
} // namespace arena

int main(int argc, char** argv) {
    return examples::reportErrors("arena", [&] {
        const arena::Options options = arena::parseOptions({argc, argv});
        if (options.help) {
            fmt::print("{}", arena::USAGE);
        } else if (options.jsonSchema) {
            fmt::print("{}", gamekit::definitionsJsonSchema(arena::makeSchema()));
        } else {
            SDL_SetMainReady();
            arena::App{options}.run();
        }
    });
}
