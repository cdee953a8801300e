#pragma once

#include "../game/coop.hpp"
#include "../options.hpp"
#include "../view/hud.hpp"
#include "../view/scene.hpp"
#include "screen.hpp"

#include <SDL.h>
#include <fmt/format.h>
#include <gamekit/net.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <span>
#include <stdexcept>
#include <string>

namespace arena {

/// Watches a recorded match.
class ReplayMode {
public:
    static constexpr bool KEEPS_REAL_TIME = false;

    explicit ReplayMode(const Options& options) : options_{options} {
        game_.listenTo(replay_.cues());
        replay_.events().on(
            net::kDesync, [](const net::DesyncReport& desync) { fmt::print(stderr, "arena: {}\n", desync.message()); });
        std::ifstream file{options.replayPath, std::ios::binary};
        const std::string bytes{std::istreambuf_iterator<char>{file}, {}};
        const FileResult opened =
            file ? replay_.tryOpen(std::as_bytes(std::span{bytes}), game_.version()) : FileResult{"can't read it"};
        if (!opened) {
            throw std::runtime_error{options.replayPath + ": " + opened.message()};
        }
        if (replay_.isCut()) {
            fmt::print(stderr, "arena: {} is cut short after tick {}\n", options.replayPath, replay_.endTick());
        }
        screen_.inspection().follow(replay_);
        lastTick_ = std::clamp<std::uint64_t>(options.ticks ? *options.ticks : replay_.endTick(), replay_.firstTick(),
                                              replay_.endTick());
    }

    void run() {
        screen_.run(*this);
        printResult(game_);
    }

    void press(SDL_Scancode key) {
        if (key == SDL_SCANCODE_LEFT) {
            replay_.seek(replay_.tick() - std::min(LEAP, replay_.tick() - replay_.firstTick()));
        } else if (key == SDL_SCANCODE_RIGHT) {
            replay_.seek(std::min(replay_.tick() + LEAP, lastTick_));
        } else if (key == SDL_SCANCODE_P) {
            clock_.isPaused() ? clock_.resume() : clock_.pause();
        }
    }

    bool advance(Seconds elapsed) {
        screen_.handOverPause(clock_);
        clock_.advance(elapsed, [this] {
            if (!isAtEnd()) {
                screen_.inspection().tick([this] { replay_.step(); });
            }
        });
        game_.publishStatus();
        return !isAtEnd() || (screen_.isVisible() && !options_.ticks);
    }

    void draw() {
        Canvas& canvas = screen_.canvas();
        drawScene(canvas, game_.world(),
                  betweenTicks(isAtEnd() || screen_.inspection().isPaused() ? 1 : clock_.alpha()));
        screen_.hud().draw(canvas, HINTS);
        drawMeter(canvas, "replay",
                  static_cast<float>(replay_.tick() - replay_.firstTick() + 1) /
                      static_cast<float>(lastTick_ - replay_.firstTick() + 1));
    }

private:
    static constexpr std::uint64_t LEAP = std::uint64_t{5} * TICKS_PER_SECOND;
    static constexpr KeyHint HINTS[] = {{"left", "back"}, {"right", "ahead"}, {"P", "pause"}, {"tab", "timings"}};

    [[nodiscard]] bool isAtEnd() const { return replay_.tick() >= lastTick_; }

    const Options& options_;
    Coop game_{options_.definitionsPath};
    FixedStepClock clock_{TICKS_PER_SECOND};
    Screen screen_{options_, game_};
    net::Replay<Input> replay_{game_.wire(), game_.world(), [this](const net::Tick<Input>& tick) { game_.step(tick); }};
    std::uint64_t lastTick_ = 0;
};

} // namespace arena
