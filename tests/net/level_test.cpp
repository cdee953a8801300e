#include "support/catch.hpp"

#include <cstddef>
#include <gamekit/gamekit.hpp>
#include <gamekit/math.hpp>
#include <gamekit/net.hpp>

#include <cstdint>
#include <vector>

namespace net_level_test {

using namespace gamekit;

constexpr ComponentKey<const std::uint64_t> TILE{"tile"};
constexpr std::size_t TILES = 30'000;

struct Level {
    explicit Level(std::uint64_t seed, std::size_t size = TILES) {
        schema.add(TILE).registerStores(world);
        math::Random random{seed};
        for (std::size_t number = 0; number < size; ++number) {
            tiles.push_back(world.spawn(with(TILE, random.next())));
        }
    }

    Schema schema;
    World world;
    WireFormat wire{schema};
    std::vector<EntityId> tiles;
};

struct Received {
    std::uint64_t toJoin = 0;
    std::uint64_t toHeal = 0;
};

/// The host has changed a few tiles. The guest joins, goes out of sync and is healed.
Received joinFrom(Level& joined) {
    Level hosted{1};
    hosted.world.set(hosted.tiles[20'000], TILE, 0);
    hosted.world.disposeEntity(hosted.tiles[7]);
    net::SimulatedNetwork network;
    constexpr net::Seconds frame{1.0 / 60};
    bool errs = false;
    net::Session<int> host{hosted.wire, hosted.world, network.host(), {.endTick = 300}, [](const net::Tick<int>&) {}};
    net::Session<int> guest{
        joined.wire, joined.world, network.connect(), {.endTick = 300}, [&](const net::Tick<int>& tick) {
            if (errs && tick.number == 100 && !joined.world.isReplaying()) {
                joined.world.set(joined.world.query(TILE).first(), TILE, 0);
            }
        }};
    Received received;
    for (int count = 0; count < 400; ++count) {
        network.advance(frame);
        host.update(frame, [] { return 0; });
        guest.update(frame, [] { return 0; });
        if (!errs && guest.state() != net::SessionState::Joining) {
            received.toJoin = guest.stats().bytesReceived;
            errs = true;
        }
    }
    CHECK(guest.stats().desyncs == 1);
    CHECK(joined.schema.checksum(joined.world) == hosted.schema.checksum(hosted.world));
    received.toHeal = guest.stats().bytesReceived - received.toJoin;
    return received;
}

TEST_CASE("A guest that has loaded the level is sent only what differs, when it joins and when it is healed") {
    Level same{1};
    const Received little = joinFrom(same);
    CHECK(little.toJoin < 8 * TILES / 6);
    CHECK(little.toHeal < 8 * TILES / 5);

    Level other{2, GENERATE(0U, 5000U)};
    CHECK(joinFrom(other).toJoin > 8 * TILES);
}

} // namespace net_level_test
