// The input is a list of messages, slipped into a match on a simulated network: to the host from a player or a
// stranger, or to a player from the host. Each has a byte for its route and the pause after it, and one for its size.
// Whatever becomes of that player, the host must keep time and a spectator must agree with it. The player then takes
// over as the host, from whatever it was told.

#include "net_game.hpp"
#include "require.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

using namespace fuzz;

namespace {

constexpr net::Seconds FRAME{1.0 / 60};

struct Peer : TolerantGame {
    Peer(net::Transport& link, bool plays, bool keepsConnections)
        : transport{link},
          session{wire(),
                  world,
                  link,
                  {.spectators = 1, .plays = plays, .checksumInterval = 16, .keepConnections = keepsConnections},
                  stepFunction()} {}

    net::Transport& transport;
    net::Session<Input, Order> session;
};

void takeOver(Peer& heir) {
    net::SoloTransport solo;
    const net::Options options{.timeout = FRAME, .resume = heir.session.handover()};
    try {
        net::Session<Input, Order> session{heir.wire(), heir.world, solo, options, heir.stepFunction()};
        for (int frame = 0; frame < 6; ++frame) {
            session.update(FRAME);
        }
    } catch (const InvalidOperation& error) {
        const std::string_view message = error.what();
        require(message.find("resume as a guest") != std::string_view::npos ||
                    message.find("too few seats") != std::string_view::npos,
                "a guest can take over if it has a state and a seat", error.what());
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    net::SimulatedNetwork network;
    const bool keepsConnections = size % 2 != 0;
    Peer host{network.host(), true, keepsConnections};
    Peer player{network.connect({.roundTrip = FRAME}), true, keepsConnections};
    Peer spectator{network.connect(), false, false};
    net::Transport& stranger = network.connect();
    std::uint64_t frames = 0;
    const auto run = [&](std::size_t count) {
        for (; count != 0 && frames < 64; --count, ++frames) {
            network.advance(FRAME);
            for (Peer* peer : {&spectator, &player, &host}) {
                EntityId newest;
                peer->world.query(DRONE).each([&](EntityId id, const Drone&) { newest = id; });
                if (frames % 7 == 0 && peer != &spectator) {
                    peer->session.send(Order(frames % 21 == 0 ? 700 : 1, newest));
                    peer->session.keepAlive();
                }
                peer->session.update(FRAME,
                                     [&] { return Input{1, frames % 5 == 0, frames % 9 == 0 ? newest : EntityId{}}; });
            }
        }
    };

    for (std::span<const std::byte> rest = bytesOf(data, size); rest.size() >= 2;) {
        const auto route = static_cast<std::size_t>(rest[0]);
        const auto message = rest.subspan(2, std::min(static_cast<std::size_t>(rest[1]), rest.size() - 2));
        rest = rest.subspan(2 + message.size());
        const auto channel = static_cast<net::Channel>(route % 3);
        if (route / 3 % 3 == 0) {
            host.transport.send(1, channel, message);
        } else {
            (route / 3 % 3 == 1 ? player.transport : stranger).send(0, channel, message);
        }
        run(route / 9);
    }

    require(host.session.tick() == frames, "the host runs one tick a frame");
    host.session.leave();
    spectator.session.update(FRAME);
    require(spectator.session.stats().desyncs == 0, "a spectator stays in sync");
    require(spectator.session.tick() == 0 || spectator.checksum() == host.checksum(),
            "a spectator ends as the host does");
    takeOver(player);
    return 0;
}
