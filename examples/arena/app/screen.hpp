#pragma once

#include "../game/simulation.hpp"
#include "../options.hpp"
#include "../view/canvas.hpp"
#include "../view/hud.hpp"
#include "../view/timings.hpp"
#include "../view/window.hpp"
#include "keyboard.hpp"
#ifdef ARENA_HAS_IMGUI
#include "inspection.hpp"
#else
#include "no_inspection.hpp"
#endif

#include <SDL.h>
#include <fmt/format.h>

#include <chrono>
#include <concepts>
#include <stdexcept>
#include <thread>
#include <utility>

namespace arena {

using Seconds = std::chrono::duration<float>;

/// One way to use the arena: alone, in a session, or watching a replay.
template <class T>
concept Mode = requires(T& mode) {
    { T::KEEPS_REAL_TIME } -> std::convertible_to<bool>; // even with no display
    mode.press(SDL_Scancode{});
    { mode.advance(Seconds{}) } -> std::same_as<bool>; // false when it is done
    mode.draw();
};

/// The window, and the loop that joins a Mode to keys and time.
class Screen {
public:
    Screen(const Options& options, Simulation& game) : options_{&options}, game_{&game} {
        if (!isVisible() && !options.ticks && options.replayPath.empty()) {
            throw examples::UsageError{"there is no display; pass --ticks N to run without one"};
        }
        if (options.timings) {
            timings_.toggle();
        }
        if (options.inspect && !Inspection::IS_BUILT) {
            throw std::runtime_error{"this build has no inspector; install Dear ImGui and build again"};
        }
        if (options.inspect) {
            inspection_.toggle();
        }
        game.schedule().setTracer([this](const ScheduleSpan& span) { trace(span, true); },
                                  [this](const ScheduleSpan& span) { trace(span, false); });
    }

    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen() { game_->schedule().setTracer(nullptr, nullptr); }

    [[nodiscard]] bool isVisible() const { return window_.isVisible(); }
    [[nodiscard]] Canvas& canvas() { return canvas_; }
    [[nodiscard]] Hud& hud() { return hud_; }
    [[nodiscard]] Inspection& inspection() { return inspection_; }

    /// The game has no keys while the inspector takes text.
    [[nodiscard]] bool isKeyHeld(SDL_Scancode key) const { return !inspection_.isTyping() && isHeld(key); }
    [[nodiscard]] Input input() const { return inspection_.isTyping() ? Input{} : keyboardInput(); }

    /// While the inspector is open, only its timeline pauses the game, or it could not step.
    void handOverPause(FixedStepClock& clock) {
        if (inspection_.isOpen() && clock.isPaused()) {
            clock.resume();
            inspection_.setPaused(true);
        }
    }

    template <Mode Running>
    void run(Running& mode) {
        using Clock = std::chrono::steady_clock;
        const bool realTime = isVisible() || Running::KEEPS_REAL_TIME;
        for (Clock::time_point lastFrame = Clock::now(); !done_;) {
            const Clock::time_point now = Clock::now();
            const Seconds elapsed = realTime ? Seconds{now - std::exchange(lastFrame, now)} : UNSEEN_FRAME;
            readEvents(mode);
            done_ = done_ || !mode.advance(elapsed);
            hud_.update(elapsed.count());
            if (isVisible() || !realTime || done_) { // drawing in software would make a match fall behind
                window_.drawOnArena();
                inspection_.survive([&] { mode.draw(); });
                timings_.draw(canvas_, game_->world());
                inspection_.draw();
                if (done_ && !options_->screenshotPath.empty()) {
                    window_.saveScreenshot(options_->screenshotPath);
                }
                SDL_RenderPresent(window_.renderer());
            }
            if (realTime) {
                std::this_thread::sleep_until(now + std::chrono::milliseconds{4}); // in case there is no vsync
            }
        }
    }

private:
    /// With no display, nobody is waiting for the picture, so each frame stands for several ticks.
    static constexpr Seconds UNSEEN_FRAME{8.0F / TICKS_PER_SECOND};

    void trace(const ScheduleSpan& span, bool begins) {
        timings_.trace(span, begins);
        inspection_.trace(span, begins);
    }

    void readEvents(Mode auto& mode) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            inspection_.read(event);
            const bool pressed = event.type == SDL_KEYDOWN && event.key.repeat == 0 && !inspection_.isTyping();
            if (event.type == SDL_QUIT || (pressed && event.key.keysym.scancode == SDL_SCANCODE_ESCAPE)) {
                done_ = true;
            } else if (pressed && event.key.keysym.scancode == SDL_SCANCODE_TAB) {
                timings_.toggle();
            } else if (pressed && event.key.keysym.scancode == SDL_SCANCODE_F1 && !options_->syncTest) {
                inspection_.toggle();
            } else if (pressed && event.key.keysym.scancode == SDL_SCANCODE_P && inspection_.isOpen()) {
                inspection_.setPaused(!inspection_.isPaused());
            } else if (pressed) {
                mode.press(event.key.keysym.scancode);
            }
        }
    }

    const Options* options_;
    Simulation* game_;
    Window window_;
    Canvas canvas_{window_};
    Hud hud_{game_->world().events(), game_->status()};
    Timings timings_;
    Inspection inspection_{window_, *game_, /*records*/ isVisible() || options_->inspect};
    bool done_ = false;
};

inline void printResult(const Simulation& game) {
    const World& world = game.world();
    fmt::print("At tick {}: wave {}, score {}, hull {}, {} bullets. Checksum: {:016x}\n",
               world.getRequiredContext(MATCH).tick, game.status().wave, game.status().score, game.status().hp,
               world.query(BULLET).count(), game.checksum());
}

} // namespace arena
