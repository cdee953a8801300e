#pragma once

// Peers of the test game on a simulated network, each of which notes all that its session tells it.

#include "game.hpp"

#include <gamekit/net.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace net_test {

using net::Seconds;
using net::SessionState;
using Bytes = std::vector<std::byte>;
using TimedShot = std::pair<std::uint64_t, Shot>;

inline constexpr Seconds FRAME{1.0 / 60};

inline net::Link linkOf(int roundTripMs, float loss = 0) {
    return {Seconds{roundTripMs / 1000.0}, {}, loss, 0};
}

/// A tap doesn't repeat.
inline Input predict(const Input& last) {
    return {last.move, false, {}};
}

struct Peer {
    Peer(net::Transport& wire, net::Options options, std::uint64_t seed)
        : transport{&wire}, random{seed}, session{WireFormat{game.schema},
                                                  game.world,
                                                  wire,
                                                  std::move(options),
                                                  [this](const net::Tick<Input>& tick) { step(tick); },
                                                  predict} {
        game.schema.capture(game.world, opening);
        const auto note = [this](EventScope& scope, std::vector<TimedShot>& shots) {
            scope.on(SHOT, [this, &shots](const Shot& shot) { shots.emplace_back(session.cues().tick(), shot); });
        };
        note(session.cues().predicted(), predicted);
        note(session.cues().cancelled(), cancelled);
        note(session.cues().confirmed(), confirmed);
        session.events().on(net::kCheckpoint, [this](const net::Checkpoint& at) { checksums[at.tick] = at.checksum; });
        session.events().on(net::kDesync, [this](const net::DesyncReport& report) { desyncs.push_back(report); });
        session.events().on(net::kDeparture, [this](const net::Departure& gone) { departures.push_back(gone); });
    }

    void step(const net::Tick<Input>& tick) {
        firstTick = firstTick.value_or(tick.number);
        log[tick.number].assign(tick.players.begin(), tick.players.end());
        game.step(tick);
        if (afterStep) {
            afterStep(tick);
        }
    }

    void update(Seconds elapsed) {
        if (!frozen) {
            session.update(elapsed * speed, [&] { return input = script ? script() : game.improvise(random, input); });
        }
    }

    void record(std::uint64_t keyframeInterval = 60) {
        session.record(
            [this](std::span<const std::byte> bytes) { recording.insert(recording.end(), bytes.begin(), bytes.end()); },
            keyframeInterval);
    }

    [[nodiscard]] const std::vector<std::string>& roster() const { return game.world.getRequiredContext(ROSTER); }
    [[nodiscard]] std::string endReason() const { return std::string{session.endReason()}; }

    net::Transport* transport;
    math::Random random;
    Game game;
    net::Session<Input> session;
    Input input;
    double speed = 1; // of its clock
    bool frozen = false;
    std::function<Input()> script;
    std::function<void(const net::Tick<Input>&)> afterStep;

    Snapshot opening;
    std::optional<std::uint64_t> firstTick;
    std::map<std::uint64_t, std::vector<net::Player<Input>>> log; // each tick as it last ran
    std::map<std::uint64_t, std::uint64_t> checksums;
    std::vector<TimedShot> predicted, cancelled, confirmed;
    std::vector<net::DesyncReport> desyncs;
    std::vector<net::Departure> departures;
    Bytes recording;
};

struct Match {
    explicit Match(net::Options options = {}, std::uint64_t seed = 0) : random{seed}, network{seed} {
        peers.emplace_back(network.host(), std::move(options), random.next());
    }

    [[nodiscard]] Peer& host() { return peers.front(); }

    Peer& join(const net::Link& link = linkOf(100), net::Options options = {}) {
        return peers.emplace_back(network.connect(link), std::move(options), random.next());
    }

    void run(int frames) {
        for (; frames > 0; --frames) {
            network.advance(FRAME);
            for (Peer& peer : peers) {
                peer.update(FRAME);
            }
        }
    }

    /// Ends the match, and gives the guests time to hear of it.
    void finish() {
        host().session.leave();
        run(600);
    }

    math::Random random;
    net::SimulatedNetwork network;
    std::list<Peer> peers;
};

} // namespace net_test
