// The input is a list of messages, slipped into a match on a simulated network: to the host from a player or a
// stranger, or to a player from the host. Each has a byte for its route and the pause after it, and one for its size.
// Whatever becomes of that player, the host must keep time and a spectator must agree with it.

#include "net_game.hpp"
#include "require.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

using namespace fuzz;

namespace {

constexpr net::Seconds FRAME{1.0 / 60};

struct Peer : TolerantGame {
    Peer(net::Transport& link, bool plays)
        : transport{link},
          session{wire(), world, link, {.spectators = 1, .plays = plays, .checksumInterval = 16}, stepFunction()} {}

    net::Transport& transport;
    net::Session<Input> session;
};

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    net::SimulatedNetwork network;
    Peer host{network.host(), true};
    Peer player{network.connect({.roundTrip = FRAME}), true};
    Peer spectator{network.connect(), false};
    net::Transport& stranger = network.connect();
    std::uint64_t frames = 0;
    const auto run = [&](std::size_t count) {
        for (; count != 0 && frames < 64; --count, ++frames) {
            network.advance(FRAME);
            for (Peer* peer : {&spectator, &player, &host}) {
                peer->session.update(FRAME, [&] { return Input{1, frames % 5 == 0, {}}; });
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
    return 0;
}
