#include "brute_force.hpp"
#include "support/refusal.hpp"

#include <gamekit/math.hpp>

#include <cstdint>
#include <limits>
#include <optional>

namespace searches_test {

using namespace gamekit;
using namespace brute_force;
using support::messageOf;

template <class Point>
constexpr ComponentKey<Point> AT{"at"};

enum Spread : std::uint8_t { Even, Lattice, Line, Towns, Piles, OnePile, Strays, Exponential, Extremes, Spreads };

template <class Point>
Point pointOf(Spread spread, math::Random& random) {
    using Scalar = Point::value_type;
    constexpr bool isDouble = std::is_same_v<Scalar, double>;
    constexpr double farthest = isDouble ? 1e150 : static_cast<double>(std::numeric_limits<Scalar>::max());
    const int town = random.between(0, 3);
    const bool rare = random.chance(0.02F);
    Point point{};
    for (Scalar& coordinate : point) {
        const double unit = random.between(-1.0F, 1.0F);
        const double values[Spreads] = {
            unit * 1000,
            std::floor(unit * 8),
            &coordinate == &point[1] ? unit * 1000 : 7,
            (town * 1e6) + (unit * std::pow(10, town)),
            rare ? unit * 10 : town,
            -3,
            unit * (rare ? farthest : 100),
            std::pow(farthest, isDouble ? (1.6 * unit) - 0.6 : unit),
            std::round(unit) * farthest,
        };
        coordinate = static_cast<Scalar>(values[spread]);
    }
    return point;
}

template <class Point>
void searchEverySpread() {
    math::Random random{1};
    spatial::Grid<Point> grid;
    for (int number = 0; number < Spreads; ++number) {
        for (const int size : {0, 1, 60, 300, 900}) {
            INFO("spread " << number << ", " << size << " members");
            const auto spread = static_cast<Spread>(number);
            World world;
            world.registerStore(AT<Point>);
            for (int count = 0; count < size; ++count) {
                world.spawn(with(AT<Point>, pointOf<Point>(spread, random)));
            }
            grid.update(world, AT<Point>);
            const Census<Point> census{world.query(AT<Point>)};
            for (const std::size_t count : {0U, 1U, 1U, 3U, 8U, 64U, 65U, 1000U}) {
                const Point centre = pointOf<Point>(count == 3 ? Extremes : count == 8 ? Even : spread, random);
                const Ids closest = listed(grid.nearest(centre, count + 1));
                census.check(grid, centre, closest.empty() ? centre : world.getRequired(closest.back(), AT<Point>),
                             count);
            }
            if (size == 300) {
                census.checkPairs(grid, spread == Even ? 200 : 1);
            }
        }
    }
}

TEST_CASE("every search gives what brute force does, however the members are spread") {
    searchEverySpread<std::array<float, 2>>();
    searchEverySpread<std::array<double, 3>>();
    searchEverySpread<std::array<std::int32_t, 2>>();
}

struct Vec {
    float x = 0;
    float y = 0;
};

struct Body {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t z = 0;
    bool solid = true;
};

struct Field {
    Field() { world.registerStore(AT<Vec>); }
    EntityId spawn(float x, float y) { return world.spawn(with(AT<Vec>, {x, y})); }

    World world;
    spatial::Grid<Vec> grid;
};

constexpr float ENDLESS = std::numeric_limits<float>::infinity();
constexpr float NOT_A_NUMBER = std::numeric_limits<float>::quiet_NaN();

TEST_CASE_METHOD(Field, "edges count, ties go by id, and an answer outlives its update") {
    const EntityId distant = spawn(3, 4);
    const EntityId left = spawn(-1, 0);
    const EntityId right = spawn(1, 0);
    grid.update(world, AT<Vec>);
    CHECK(listed(grid.within({0, 0}, 5)) == Ids{distant, left, right});
    CHECK(listed(grid.within({0, 0}, 4.999)) == Ids{left, right});
    CHECK(listed(grid.within({1, 0}, 0)) == Ids{right});
    CHECK(grid.within({0, 0}, ENDLESS).size() == 3);
    CHECK(listed(grid.inBox({1, -ENDLESS}, {ENDLESS, ENDLESS})) == Ids{distant, right});
    CHECK(grid.nearest({0, 0}, 1, 0.5).first() == EntityId{});

    const spatial::Found nearest = grid.nearest({0, 0}, SIZE_MAX);
    world.disposeEntity(left);
    CHECK(grid.nearest({0, 0}, 1).first() == left);
    grid.update(world, AT<Vec>);
    CHECK(grid.nearest({0, 0}, 1).first() == right);
    CHECK(listed(nearest) == Ids{left, right, distant});
}

TEST_CASE_METHOD(Field, "short and long answers can be copied and moved") {
    for (int x = 0; x < 200; ++x) {
        spawn(static_cast<float>(x), 0);
    }
    grid.update(world, AT<Vec>);
    spatial::Found kept;
    for (const std::size_t count : {3U, 150U, 5U}) {
        const spatial::Found found = grid.nearest({0, 0}, count);
        spatial::Found copy = found;
        kept = std::move(copy);
        CHECK(kept.size() == count);
        CHECK(listed(kept) == listed(found));
    }
}

TEST_CASE("a query narrows who is held, and a function says where they are") {
    World world;
    world.registerStore(AT<Body>);
    world.registerStore(AT<int>);
    const EntityId high = world.spawn(with(AT<Body>, {0, 50, 0}));
    const EntityId ghost = world.spawn(with(AT<Body>, {1, 0, 0, false}));
    const EntityId marked = world.spawn(with(AT<Body>, {0, 0, 2}), with(AT<int>, 1));

    spatial::Grid<Body> space;
    space.update(world.query(AT<Body>).without(AT<int>));
    CHECK(listed(space.nearest({}, 9)) == Ids{ghost, high});

    spatial::Grid<Vec> ground;
    ground.update(world.query(AT<Body>).optional(AT<int>), [](const Body& body, const int* mark) {
        const Vec at{static_cast<float>(body.x), static_cast<float>(mark != nullptr ? -body.z : body.z)};
        return body.solid ? std::optional{at} : std::nullopt;
    });
    CHECK(listed(ground.nearest({0, -2}, 9)) == Ids{marked, high});

    world.getRequired(high, AT<Body>).z = -(std::int64_t{1} << 53) - 1;
    CHECK_THAT(messageOf<InvalidOperation>([&] { space.update(world, AT<Body>); }), ContainsSubstring("beyond 2^53"));
}

TEST_CASE_METHOD(Field, "a crowd is not looked through for those nearest to it") {
    for (int count = 0; count < 3000; ++count) {
        spawn(static_cast<float>(count % 2) * 1e-3F * static_cast<float>(count), 5);
    }
    const EntityId stray = spawn(3e38F, -3e38F);
    grid.update(world, AT<Vec>);
    for (const Vec centre : {Vec{0, 5}, Vec{1.5F, 5}, Vec{2, 9}}) {
        int asked = 0;
        CHECK(grid.nearest(centre, 2, [&](EntityId) { return ++asked != 0; }).size() == 2);
        CHECK(asked < 50);
    }
    CHECK(grid.nearest({3e38F, 0}, 1, [&](EntityId id) { return id == stray; }).first() == stray);

    int pairs = 0;
    grid.eachPair(1, [&](EntityId, EntityId) { return ++pairs < 10 ? Visit::Continue : Visit::Stop; });
    CHECK(pairs == 10);
}

TEST_CASE_METHOD(Field, "a position that is no place is refused by name, and so are searches until it is mended") {
    const auto search = [&] { static_cast<void>(grid.within({}, 1)); };
    CHECK_THAT(messageOf<InvalidOperation>(search), ContainsSubstring("call update first"));
    spawn(0, 0);
    const EntityId lost = spawn(0, 0);
    for (const Vec bad : {Vec{NOT_A_NUMBER, 0}, Vec{0, ENDLESS}, Vec{-ENDLESS, 0}}) {
        world.getRequired(lost, AT<Vec>) = bad;
        CHECK(messageOf<InvalidOperation>([&] { grid.update(world, AT<Vec>); }) ==
              "spatial::Grid::update on entity 1v1: a coordinate is NaN, infinite or beyond 1e150; mend the position");
        CHECK_THAT(messageOf<InvalidOperation>(search), ContainsSubstring("its last failed"));
        world.getRequired(lost, AT<Vec>) = {};
        grid.update(world, AT<Vec>);
        CHECK(grid.within({}, 1).size() == 2);
        CHECK_THROWS_AS(grid.within(bad, 1), InvalidOperation);
        CHECK_THROWS_AS(grid.nearest(bad, 1), InvalidOperation);
    }
    CHECK_THROWS_AS(
        (spatial::Grid<std::array<double, 2>>{}.update(world, AT<Vec>, [](Vec) { return std::array{0.0, -1.1e150}; })),
        InvalidOperation);
}

TEST_CASE_METHOD(Field, "a search that makes no sense is refused") {
    spawn(0, 0);
    spawn(0, 0);
    grid.update(world, AT<Vec>);
    for (const double radius : {-1.0F, NOT_A_NUMBER}) {
        CHECK_THROWS_WITH(grid.within({}, radius), ContainsSubstring("the radius is negative or NaN"));
        CHECK_THROWS_AS(grid.nearest({}, 1, radius), InvalidOperation);
        CHECK_THROWS_AS(grid.eachPair(radius, [](EntityId, EntityId) {}), InvalidOperation);
    }
    CHECK_THROWS_WITH(grid.inBox({0, 1}, {1, 0}), ContainsSubstring("lowest corner first"));
    CHECK_THROWS_AS(grid.inBox({NOT_A_NUMBER, 0}, {1, 1}), InvalidOperation);

    const auto update = [&](auto...) { grid.update(world, AT<Vec>); };
    CHECK_THROWS_WITH(grid.eachPair(1, update), ContainsSubstring("updated during this search"));
    CHECK_THROWS_WITH(grid.nearest({}, 1, [&](EntityId) { return update(), true; }),
                      ContainsSubstring("updated during"));

    const spatial::Grid<Vec> moved = std::move(grid);
    CHECK(moved.within({}, 1).size() == 2);
    CHECK_THROWS_AS(grid.within({}, 1), InvalidOperation);
}

} // namespace searches_test
