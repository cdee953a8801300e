#pragma once

#include "../game/autopilot.hpp"
#include "../game/coop.hpp"
#include "../options.hpp"
#include "../view/hud.hpp"
#include "../view/scene.hpp"
#include "connections.hpp"
#include "screen.hpp"

#include <SDL.h>
#include <fmt/format.h>
#include <gamekit/net.hpp>
#include <optional>
#include <utility>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

namespace arena {

/// A host, a guest, or one player who records.
class SessionMode {
public:
    static constexpr bool KEEPS_REAL_TIME = true;

    explicit SessionMode(const Options& options) : options_{options} { start({}); }

    void run() {
        screen_.run(*this);
        if (hasEnded() && session_->confirmedTick() != options_.ticks) {
            throw std::runtime_error{std::string{session_->endReason()}};
        }
        session_->leave(); // takes the predictions back, so the checksum is that of a confirmed tick
        const net::Stats& stats = session_->stats();
        fmt::print("Ping {:.0f} ms, {} rollbacks, {} late inputs, {} desyncs.\n", 1000 * stats.roundTrip.count(),
                   stats.rollbacks, stats.lateInputs, stats.desyncs);
        printResult(game_);
    }

    void press(SDL_Scancode /*key*/) {}

    bool advance(Seconds elapsed) {
        connections_.current().advance(elapsed);
        session_->update(elapsed,
                         [&] { return options_.autoplay ? autopilot(game_.world(), seat()) : screen_.input(); });
        hasState_ = hasState_ || session_->stats().joinProgress == 1;
        if (session_->isHostGone() && connections_.tryNextHost(session_->peers(), hasState_)) {
            tell(connections_.current().isHost() ? "you are the host" : "a new host",
                 std::string{session_->endReason()});
            start(session_->handover());
        }
        game_.publishStatus(seat());
        return !hasEnded() || (screen_.isVisible() && !options_.ticks);
    }

    void draw() {
        Canvas& canvas = screen_.canvas();
        drawScene(canvas, game_.world(), [this](EntityId id, const Body&) { return bodies_->at(id).now; });
        if (const EntityId own = shipOf(game_.world(), seat())) {
            canvas.text(bodies_->at(own).now.at + Vec{0, 34}, "you", {1, WHITE, Align::Center});
        }
        if (session_->state() == net::SessionState::Joining) {
            drawCurtain(canvas, "joining", fmt::format("{:.0f}%", 100 * session_->stats().joinProgress));
        } else if (session_->state() == net::SessionState::Waiting) {
            drawCurtain(canvas, "waiting", sessions_ == 1 ? "for more players" : "for the others to follow");
        } else if (hasEnded() && !options_.ticks) {
            drawCurtain(canvas, "match over", session_->endReason().substr(0, 80));
        }
        screen_.hud().draw(canvas, std::span{HINTS}.last(options_.spectate ? 1 : 3));
        const net::Stats& stats = session_->stats();
        canvas.text({ARENA_SIZE.x - 12, ARENA_SIZE.y - 20},
                    fmt::format("ping {:.0f} ms  delay {}  rollbacks {}", 1000 * stats.roundTrip.count(),
                                stats.inputDelay, stats.rollbacks),
                    {2, GOLD, Align::Right});
    }

private:
    static constexpr KeyHint HINTS[] = {{"WASD", "move"}, {"space", "fire"}, {"tab", "timings"}};

    [[nodiscard]] bool hasEnded() const { return session_->state() == net::SessionState::Ended; }
    /// A spectator's is one that nobody has.
    [[nodiscard]] std::uint32_t seat() const { return session_->seat().value_or(MAX_PLAYERS); }

    void start(net::Handover handover) {
        session_ = std::make_unique<net::Session<Input>>(game_.wire(), game_.world(), connections_.current(),
                                                         net::Options{.players = MAX_PLAYERS,
                                                                      .waitFor = options_.players,
                                                                      .spectators = options_.spectators,
                                                                      .plays = !options_.spectate,
                                                                      .tickRate = TICKS_PER_SECOND,
                                                                      .maxPrediction = 12,
                                                                      .gameVersion = game_.version(),
                                                                      .secret = options_.secret,
                                                                      .contact = connections_.contact(),
                                                                      .endTick = options_.ticks,
                                                                      .resume = std::move(handover)},
                                                         [this](const net::Tick<Input>& tick) { game_.step(tick); });
        ++sessions_;
        const auto blendBodies = [](const Body& from, const Body& to, float weight) {
            return Body{blend(from.now, to.now, weight), to.before};
        };
        bodies_.emplace(*session_, BODY, net::Smoothing<Body>{.teleport = 300, .blend = blendBodies});
        listen();
        if (!options_.recordPath.empty()) {
            recording_ = std::ofstream{options_.recordPath + (sessions_ == 1 ? "" : fmt::format(".{}", sessions_)),
                                       std::ios::binary};
            record({});
            session_->record([this](std::span<const std::byte> bytes) { record(bytes); });
        }
    }

    void listen() {
        game_.listenTo(session_->cues());
        screen_.inspection().follow(*session_);
        session_->events().on(net::kDesync,
                              [this](const net::DesyncReport& desync) { tell("resynced", desync.message()); });
        session_->events().on(net::kArrival, [this](const net::Arrival& guest) {
            tell(guest.seat ? fmt::format("player {} is here", *guest.seat + 1) : "a spectator is here", "let in");
        });
        session_->events().on(net::kDeparture, [this](const net::Departure& gone) {
            tell(gone.seat ? fmt::format("player {} is gone", *gone.seat + 1) : "a guest is gone", gone.reason);
        });
    }

    void tell(const std::string& news, const std::string& cause) {
        screen_.hud().notify(news, GOLD);
        fmt::print(stderr, "arena: {}: {}\n", news, cause);
    }

    /// Flushes each tick, so that a crash loses none.
    void record(std::span<const std::byte> bytes) {
        if (!recording_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush()) {
            throw std::runtime_error{"can't write " + options_.recordPath};
        }
    }

    const Options& options_;
    Coop game_{options_.definitionsPath};
    Screen screen_{options_, game_};
    std::ofstream recording_;
    Connections connections_{options_};
    std::unique_ptr<net::Session<Input>> session_;
    std::optional<net::Smoothed<Body>> bodies_;
    int sessions_ = 0;
    bool hasState_ = false; // of the match
};

} // namespace arena
