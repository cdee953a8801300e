// The inventory example's bodies and grid, against the sweep over the World that they do without.

#include "../../examples/inventory/game.hpp"
#include "support/catch.hpp"

#include <gamekit/json.hpp>

#include <cmath>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

namespace inventory_mirrors_test {

using namespace gamekit;
using namespace inventory;

void requireInStep(Game& game, Vec centre) {
    game.updateMirrors();
    constexpr float RADIUS = 5;
    std::vector<EntityId> around;
    std::size_t astray = 0;
    game.world.query(MOTION).each([&](EntityId id, Motion& motion) {
        astray += Bodies::motionOf(game.bodies.of(id)) != motion ? 1U : 0U;
        if (std::hypot(motion.position.x - centre.x, motion.position.y - centre.y) <= RADIUS) {
            around.push_back(id);
        }
    });
    const std::size_t count = game.world.query(MOTION).count();
    REQUIRE(astray == 0);
    REQUIRE(static_cast<std::size_t>(game.bodies.physics().GetBodyCount()) == count);
    REQUIRE(game.grid.size() == count);
    REQUIRE(game.grid.within(centre, RADIUS) == around);
}

TEST_CASE("bodies and grid follow an inventory through random spawns, drops, deaths, rewinds and loads") {
    std::mt19937 random{GENERATE(1U, 2U, 3U)};
    const auto point = [&] {
        return Vec{static_cast<float>(random() % 200) / 10 - 10, static_cast<float>(random() % 200) / 10 - 10};
    };
    Game game;
    World& world = game.world;
    const SaveFormat format{game.schema, 1};
    std::string save = format.save(world);
    Snapshot snapshot;
    game.schema.capture(world, snapshot);
    const auto anyWith = [&](const auto& key) {
        std::vector<EntityId> ids;
        world.query(key).each([&](EntityId id, auto&) { ids.push_back(id); });
        return ids.empty() ? EntityId{} : ids[random() % ids.size()];
    };

    int drops = 0;
    for (int turn = 0; turn < 600; ++turn) {
        const EntityId item = anyWith(ITEM);
        const EntityId collector = anyWith(COLLECTOR);
        const auto choice = random() % 40;
        if (choice < 10) {
            game.spawnOnGround("bag", {point(), point()});
        } else if (choice < 13) {
            world.spawn(with(COLLECTOR, {2.0F}), with(MOTION, {point(), point()}));
        } else if (choice < 16 && item) {
            game.spawnInside(item, "coin");
        } else if (choice < 22 && item && !world.has(item, MOTION)) {
            game.drop(item, {point(), point()});
            ++drops;
        } else if (choice == 22 && item) {
            world.disposeEntity(item);
        } else if (choice == 23 && collector) {
            world.disposeEntity(collector);
        } else if (choice == 24 || choice == 25) {
            game.schema.capture(world, snapshot);
        } else if (choice == 26) {
            game.schema.restore(world, snapshot);
        } else if (choice == 27 || choice == 28) {
            save = format.save(world);
        } else if (choice == 29) {
            format.load(world, save);
        } else {
            game.run(3);
        }
        if (random() % 3 == 0) { // so that changes also pile up between polls
            requireInStep(game, point());
        }
    }
    CHECK(drops > 5);

    world.query(MOTION).each([&](EntityId id, Motion&) { world.deferDisposeEntity(id); });
    world.flush();
    requireInStep(game, {});
    CHECK(world.memberCount() == 0);
}

TEST_CASE("a rewind touches only the bodies and cells that differ") {
    Game game;
    for (int place = 0; place < 100; ++place) {
        game.spawnOnGround("rock", {{static_cast<float>(place), 9}, {}});
    }
    const EntityId puck = game.spawnOnGround("puck", {{1.99F, 0}, {6, 0}});
    CHECK(game.bodies.update() == 101);
    const b2Body* const body = &game.bodies.of(puck);
    Snapshot snapshot;
    game.schema.capture(game.world, snapshot);

    game.run(GENERATE(1, 20));
    CHECK(body->GetPosition().x > 2);
    game.schema.restore(game.world, snapshot);
    CHECK(game.bodies.update() == 1);
    CHECK(game.grid.update() == 1);
    CHECK(&game.bodies.of(puck) == body);
    CHECK(body->GetPosition().x == 1.99F);
}

} // namespace inventory_mirrors_test
