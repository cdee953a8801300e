#include "brute_force.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/math.hpp>
#include <gamekit/spatial.hpp>

#include <limits>
#include <optional>

namespace following_test {

using namespace gamekit;
using namespace brute_force;

using Point = std::array<float, 2>;

constexpr ComponentKey<const Point> TILE{"tile"};
constexpr ComponentKey<const Point> GOAL{"goal"};

int located = 0;
constexpr auto COUNTING = [](const Point& point) { return ++located, point; };

struct Map {
    Map() { schema.add(TILE).add(GOAL).registerStores(world); }

    /// A fifth are in one pile.
    Point anywhere() {
        return random.chance(0.2F) ? Point{9, 9} : Point{random.between(0.0F, 99.0F), random.between(0.0F, 99.0F)};
    }

    void spawn(int count) {
        for (; count != 0; --count) {
            ids.push_back(world.spawn(with(TILE, anywhere())));
        }
    }

    Schema schema;
    World world;
    math::Random random{2};
    Ids ids;
    spatial::Grid<Point> grid;
};

TEST_CASE_METHOD(Map, "a Grid that follows changes answers as brute force does, through restores too") {
    spawn(500);
    Snapshot snapshot;
    schema.capture(world, snapshot);
    for (int tick = 1; tick <= 150; ++tick) {
        INFO("tick " << tick);
        for (int change = tick % 40 == 0 ? 600 : random.between(0, 5); change != 0; --change) {
            const EntityId id = ids[random.between<std::size_t>(0, ids.size() - 1)];
            if (!world.isAlive(id)) {
                spawn(1);
            } else if (random.chance(tick == 80 ? 1 : 0.3F)) {
                world.disposeEntity(id);
            } else {
                world.set(id, TILE, anywhere());
            }
        }
        if (tick % 17 == 0) {
            schema.restore(world, snapshot);
        } else if (tick % 7 == 0) {
            schema.capture(world, snapshot);
        }
        grid.update(world, TILE);
        const Census<Point> census{world.query(TILE)};
        const Point centre = anywhere();
        census.check(grid, centre, anywhere(), 6);
        if (tick % 50 == 0) {
            census.checkPairs(grid, 3);
        }
    }
}

TEST_CASE_METHOD(Map, "it reads only what has changed, unless its function captures something") {
    spawn(200);
    grid.update(world, TILE, COUNTING);
    world.set(ids[7], TILE, {-5, -5});
    located = 0;
    grid.update(world, TILE, COUNTING);
    CHECK(located == 1);
    CHECK(grid.within({-5, -5}, 0).first() == ids[7]);

    for (const float shift : {1.0F, 2.0F}) {
        grid.update(world, TILE, [shift](const Point& point) { return Point{point[0] + shift, point[1]}; });
        CHECK(grid.within({shift - 5, -5}, 0).first() == ids[7]);
    }
}

TEST_CASE_METHOD(Map, "a member may be left out, and come back") {
    const auto ifAbove = [](const Point& point) { return point[1] > 0 ? std::optional{point} : std::nullopt; };
    const EntityId mole = world.spawn(with(TILE, {0, -1}));
    for (const float height : {-2.0F, 1.0F, -1.0F, -3.0F, 2.0F}) {
        world.set(mole, TILE, {0, height});
        grid.update(world, TILE, ifAbove);
        CHECK(grid.within({}, 9).size() == (height > 0 ? 1U : 0U));
    }
}

TEST_CASE_METHOD(Map, "it starts again for another key, function, query or World, and after a failure") {
    const auto all = [&] { return listed(grid.within({}, 1000)); };
    const EntityId tile = world.spawn(with(TILE, {1, 1}));
    const EntityId goal = world.spawn(with(GOAL, {2, 2}));
    grid.update(world, TILE);
    grid.update(world, GOAL);
    CHECK(all() == Ids{goal});
    grid.update(world.query(TILE));
    grid.update(world, GOAL);
    CHECK(all() == Ids{goal});
    grid.update(world, GOAL, [](const Point&) { return Point{5000, 0}; });
    CHECK(all().empty());

    grid.update(world, TILE);
    const EntityId lost = world.spawn(with(TILE, {std::numeric_limits<float>::quiet_NaN(), 0}));
    world.set(tile, TILE, {3, 3});
    CHECK_THROWS_AS(grid.update(world, TILE), InvalidOperation);
    CHECK_THROWS_AS(grid.update(world, TILE), InvalidOperation);
    world.set(lost, TILE, {});
    grid.update(world, TILE);
    CHECK(all() == Ids{tile, lost});

    std::optional<World> level;
    for (int count = 0; count < 2; ++count) { // at one address
        schema.registerStores(level.emplace());
        const EntityId only = level->spawn(with(TILE, {}));
        grid.update(*level, TILE);
        CHECK(all() == Ids{only});
    }
}

} // namespace following_test
