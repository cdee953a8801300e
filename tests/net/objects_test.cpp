#include "objects/siege.hpp"
#include "support/catch.hpp"

#include <gamekit/net.hpp>

#include <cstdint>
#include <list>
#include <map>

namespace net_objects_test {

using namespace siege;

struct Peer {
    Peer(net::Transport& transport, std::uint64_t seed)
        : random{seed}, session{game.wire, game.world, transport, {}, [this](const net::Tick<int>& tick) {
                                    std::uint64_t all = 0;
                                    for (const net::Player<int>& player : tick.players) {
                                        all = (all * 5) + static_cast<std::uint64_t>(player.input);
                                    }
                                    game.step(all);
                                    trails[tick.number] = game.world.getRequiredContext(TRAIL);
                                }} {
        session.events().on(net::kCheckpoint, [this](const net::Checkpoint& at) { checksums[at.tick] = at.checksum; });
        session.events().on(net::kDesync, [this](const net::DesyncReport&) { ++desyncs; });
    }

    math::Random random;
    Siege game{1};
    net::Session<int> session;
    int input = 0;
    int desyncs = 0;
    std::map<std::uint64_t, std::uint64_t> trails; // as each tick last ran
    std::map<std::uint64_t, std::uint64_t> checksums;
};

TEST_CASE("A host, a lossy guest and a late joiner agree on a game of objects") {
    constexpr net::Seconds frame{1.0 / 60};
    net::SimulatedNetwork network{1};
    std::list<Peer> peers;
    const Peer& host = peers.emplace_back(network.host(), 1);
    peers.emplace_back(network.connect({net::Seconds{0.15}, {}, 0.1F, 0}), 2);
    for (int count = 0; count < 400; ++count) {
        if (count == 150) {
            peers.emplace_back(network.connect({net::Seconds{0.1}, {}, 0, 0}), 3);
        }
        network.advance(frame);
        for (Peer& peer : peers) {
            peer.session.update(
                frame, [&] { return peer.input = peer.random.chance(0.1F) ? peer.random.between(0, 4) : peer.input; });
        }
    }
    for (const Peer& peer : peers) {
        CHECK(peer.desyncs == 0);
        CHECK((peer.session.stats().replayedTicks > 50) == (&peer != &host));
        REQUIRE(peer.checksums.size() > 2);
        for (const auto& [tick, checksum] : peer.checksums) {
            CHECK(checksum == host.checksums.at(tick));
        }
        const std::uint64_t settled = peer.checksums.rbegin()->first - 1;
        CHECK(peer.trails.at(settled) == host.trails.at(settled));
    }
}

} // namespace net_objects_test
