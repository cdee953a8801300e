#include "fixture.hpp"

#include <cstdint>
#include <optional>

namespace sync_test {

using namespace state_fixture;

/// A game on a ticker: members come, wear out and go. It logs each tick, with "r" if it is replayed.
struct Game : Scene {
    Game() {
        definitions.define("ship").set(HEALTH, 4).child("gun");
        definitions.define("gun").set(HEALTH, 2);
        world.setContext(SCORE, 0);
        schedule.addSystem("simulate", [this](World&, float, std::uint64_t tick) {
            log.add(std::to_string(tick) + (world.isReplaying() ? "r" : ""));
            definitions.deferInstantiate(world, "ship", with(ARMOUR, static_cast<int>(tick)));
            for (const auto [id, health] : world.query(HEALTH)) {
                if (--health == 0) {
                    ++*world.getContext(SCORE);
                    world.deferDisposeEntity(id);
                }
            }
        });
    }

    void run(std::uint64_t tick) {
        ticker.rewind(tick);
        node.onTick();
    }

    SyncTest syncTest(std::size_t depth) {
        return {schema, world, depth, [this](std::uint64_t tick) { run(tick); }, ticker.tickCount()};
    }

    PhaseSchedule schedule = createConventionalSchedule();
    TickNode node;
    WorldTicker ticker{node, world, schedule, 1.0F};
};

TEST_CASE("after a restore and a rewind, ticks run again as replays and end in the same state") {
    Game game;
    game.node.onTick();
    const Snapshot snapshot = game.capture();
    game.node.onTick();
    game.node.onTick();
    const std::uint64_t checksum = game.checksum();
    game.restore(snapshot);
    game.ticker.rewind(1);
    CHECK(game.ticker.tickCount() == 1);
    game.node.onTick();
    game.node.onTick();
    CHECK(game.checksum() == checksum);
    CHECK(!game.world.isReplaying());
    game.node.onTick();
    CHECK(game.log.take() == "0 1 2 1r 2r 3");
}

TEST_CASE("a sync test replays the last ticks after each one, and tells systems so") {
    Game game;
    game.run(0);
    SyncTest test = game.syncTest(2);
    for (int tick = 1; tick <= 4; ++tick) {
        CHECK(!test.step());
    }
    CHECK(game.log.take() == "0 1 1r 2 1r 2r 3 2r 3r 4 3r 4r");
    CHECK(game.ticker.tickCount() == 5);
}

TEST_CASE("a game that passes the sync test plays as it would without it") {
    Game plain;
    Game tested;
    SyncTest test = tested.syncTest(GENERATE(1U, 5U));
    for (std::uint64_t tick = 0; tick < 12; ++tick) {
        plain.run(tick);
        CHECK(!test.step());
        CHECK(tested.checksum() == plain.checksum());
    }
    CHECK(*tested.world.getContext(SCORE) == 18);
}

TEST_CASE("the sync test catches a system that keeps state outside the World") {
    Game game;
    const EntityId hero = game.world.spawn(with(POS, {}));
    float outside = 0;
    game.schedule.addSystem("simulate", [&](World& world, float, std::uint64_t tick) {
        world.getRequired(hero, POS).y = tick >= 2 ? ++outside : 0;
    });
    SyncTest test = game.syncTest(3);
    CHECK(!test.step());
    CHECK(!test.step());
    const std::optional<Desync> desync = test.step();
    REQUIRE(desync.has_value());
    CHECK(desync->tick == 2);
    CHECK(desync->difference.entity == hero);
    CHECK(desync->message() == R"(tick 2 differs when replayed: entity 0v1, "pos".y: 1.0 vs 2.0)");
    CHECK(game.world.getRequired(hero, POS).y == 1);
    CHECK(game.ticker.tickCount() == 3);
    CHECK(test.step()->tick == 2);
}

TEST_CASE("the sync test catches simulation state in an ignored store") {
    Scene s;
    const EntityId id = s.world.spawn(with(HEALTH, 0), with(SPRITE, 0));
    SyncTest test{s.schema, s.world, 1, [&](std::uint64_t) {
                      s.log.add(s.world.isReplaying() ? "again" : "first");
                      s.world.set(id, HEALTH, ++s.world.getRequired(id, SPRITE));
                  }};
    const std::optional<Desync> desync = test.step();
    REQUIRE(desync.has_value());
    CHECK(desync->difference.key == "health");
    CHECK(s.log.take() == "first again");
}

TEST_CASE("a step that throws while replayed leaves the World no longer replaying") {
    Game game;
    SyncTest test = game.syncTest(1);
    game.log.when("0r", [] { throw Boom{}; });
    CHECK_THROWS_AS(test.step(), Boom);
    CHECK(!game.world.isReplaying());
}

TEST_CASE("a sync test needs a depth and a step, which need not flush") {
    Scene s;
    const SyncTest::Step forgetsToFlush = [&](std::uint64_t) { s.world.deferSpawn(with(HEALTH, 1)); };
    throws<InvalidOperation>({"SyncTest", "depth"}, [&] { const SyncTest test{s.schema, s.world, 0, forgetsToFlush}; });
    throws<InvalidOperation>({"SyncTest", "step"}, [&] { const SyncTest test{s.schema, s.world, 1, nullptr}; });
    SyncTest test{s.schema, s.world, 1, forgetsToFlush};
    CHECK(!test.step());
    CHECK(s.world.memberCount() == 1);
}

} // namespace sync_test
