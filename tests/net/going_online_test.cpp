// A game that was written for one machine, and passes SyncTest, goes online with its step function as it is.

#include "support/catch.hpp"

#include <gamekit/net.hpp>

#include <array>
#include <cstdint>

namespace net_going_online_test {

using namespace gamekit;

constexpr ComponentKey<int> POS{"pos"};
constexpr ComponentKey<int> FUSE{"fuse"};
constexpr EventKey<int> BANG{"bang"};

/// It keeps an id outside the World, and adds a cue from an observer, which a restore calls too.
struct Game {
    Game() {
        schema.add(POS).add(FUSE).registerStores(world);
        ball = world.spawn(with(POS, 0));
        world.onRemoved(FUSE, [this](EntityId, const int&) { cues->add(BANG, 0); });
    }

    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game() { cues = &silence; }

    void step(const net::Tick<bool>& tick) {
        cues = &tick.cues;
        for (const net::Player<bool>& player : tick.players) {
            if (player.input) {
                ++world.getRequired(ball, POS);
                world.spawn(with(FUSE, 3));
            }
        }
        world.query(FUSE).each([&](EntityId id, int& fuse) {
            if (--fuse == 0) {
                world.deferDisposeEntity(id);
            }
        });
    }

    net::Session<bool> play(net::Transport& transport) {
        return {
            WireFormat{schema}, world, transport, {.waitFor = 2, .endTick = 120}, [this](const net::Tick<bool>& tick) {
                step(tick);
            }};
    }

    net::Cues silence;
    net::Cues* cues = &silence;
    Schema schema;
    World world;
    EntityId ball;
};

TEST_CASE("a session's step function runs in a SyncTest") {
    Game game;
    SyncTest test{game.schema, game.world, 4, [&](std::uint64_t number) {
                      const std::array players{net::Player<bool>{.input = number % 2 == 0}};
                      game.step({number, players, game.silence});
                  }};
    for (int tick = 0; tick < 20; ++tick) {
        REQUIRE_FALSE(test.step());
    }
    CHECK(game.world.getRequired(game.ball, POS) == 10);
}

TEST_CASE("an id from a game's setup holds on a guest, and a restore's observers give no cues") {
    constexpr net::Seconds frame{1.0 / 60};
    net::SimulatedNetwork network;
    Game here;
    Game there;
    net::Session<bool> host = here.play(network.host());
    net::Session<bool> guest = there.play(network.connect({.roundTrip = 6 * frame}));
    int bangs = 0;
    guest.cues().confirmed().on(BANG, [&](int) { ++bangs; });
    for (int count = 0; count < 200; ++count) {
        network.advance(frame);
        host.update(frame, [&] { return host.tick() < 100 && host.tick() % 10 < 5; });
        guest.update(frame);
    }
    CHECK(guest.stats().rollbacks > 10);
    CHECK(there.world.getRequired(there.ball, POS) == 50);
    CHECK(bangs == 50);
}

} // namespace net_going_online_test
