#include "support/catch.hpp"
#include "twins.hpp"

#include <string>
#include <thread>
#include <vector>

namespace mods_queries_test {

using namespace twins;

struct Spot {
    float x = 0;
    float y = 0;
};

struct Body {
    std::uint8_t team = 1;
    Spot spot;
};

constexpr ComponentKey<Body> BODY{"body"};
constexpr ComponentKey<const int> LEVEL{"level"};

void onTwoThreads(std::size_t count, const auto& task) {
    const auto half = [&](std::size_t first) {
        for (std::size_t number = first; number < count; number += 2) {
            task(number);
        }
    };
    std::thread other{half, std::size_t{1}};
    half(0);
    other.join();
}

/// Its books are pooled, and the rest paged.
struct Crowd : Modded {
    Crowd() {
        schema.add(BODY).add(LEVEL).registerStores(world);
        for (int number = 0; number < 3000; ++number) {
            const EntityId id = world.spawn(with(BODY, {1, {0, static_cast<float>(number)}}), with(LEVEL, number));
            if (number < 1500 || number % 7 == 0) {
                mods::Value{mana}.put(world, id);
                mods::Value{book}.put(world, id);
            }
            if (number % 5 == 0) {
                mods::Value{cursed}.put(world, id);
            }
            if ((number < 1500 || number % 7 == 0) && number % 5 != 0) {
                expected.push_back(id);
            }
        }
    }

    std::vector<EntityId> expected;
    mods::Query query{world, {&mana, &book, &BODY, &LEVEL}, {&cursed}};
};

TEST_CASE_METHOD(Crowd, "a query of run-time keys visits the fields of its matches in id order") {
    const mods::Field<float> y{schema, "body", "spot.y"};
    const mods::Field<const int> level{schema, "level", ""};
    for (const mods::Field<std::int32_t>& number : {left, pages}) {
        std::vector<EntityId> seen;
        query.each(
            [&](EntityId id, std::int32_t& own, float& height, const int& rank) {
                seen.push_back(&own == number.get(world, id) && &height == &world.get(id, BODY)->spot.y &&
                                       &rank == world.get(id, LEVEL)
                                   ? id
                                   : EntityId{});
            },
            number, y, level);
        CHECK(seen == expected);

        int visits = 0;
        query.each([&](std::int32_t&) { return ++visits == 3 ? Visit::Stop : Visit::Continue; }, number);
        CHECK(visits == 3);
    }
    CHECK(query.count() == expected.size());
    world.setActive(expected[0], false);
    CHECK(query.activeOnly().count() == expected.size() - 1);
    CHECK(mods::Query{world, {}}.count() == 3000);
    CHECK(world.query(BODY).with(mana).without(cursed).count() == expected.size());
}

TEST_CASE("numbers are found whether or not they fill their components in order") {
    Schema schema;
    World world;
    const mods::Component& a = mods::define(schema, "a", {{"x", 1.0F}, {"y", 2.0F}});
    const mods::Component& b = mods::define(schema, "b", {{"x", 3.0F}, {"y", 4.0F}});
    schema.registerStores(world);
    for (int number = 0; number < 100; ++number) {
        const EntityId id = world.spawn();
        mods::Value{a}.put(world, id);
        mods::Value{b}.put(world, id);
    }
    const std::vector<mods::Field<float>> all{
        {schema, "a", "x"}, {schema, "a", "y"}, {schema, "b", "x"}, {schema, "b", "y"}};
    for (std::size_t choice = 0; choice < 256; ++choice) {
        const auto nth = [&](std::size_t position) { return all[(choice >> (2 * position)) % 4]; };
        int right = 0;
        mods::Query{world, {&a, &b}}.each(
            [&](EntityId id, float& first, float& second, float& third, float& fourth) {
                right += &first == nth(0).get(world, id) && &second == nth(1).get(world, id) &&
                                 &third == nth(2).get(world, id) && &fourth == nth(3).get(world, id)
                             ? 1
                             : 0;
            },
            nth(0), nth(1), nth(2), nth(3));
        CHECK(right == 100);
    }
}

TEST_CASE("in parallel, such a query ends as it does alone") {
    for (const bool pooled : {false, true}) {
        const auto play = [&](bool parallel) {
            Crowd game;
            const auto visitor = [&](EntityId id, std::int32_t& number) {
                number += static_cast<std::int32_t>(id.index());
                mods::Value{game.cursed}.deferPut(game.world, id);
                if (number % 4 == 0) {
                    mods::Value{game.book}.deferSet(game.world, id);
                }
            };
            const mods::Field<std::int32_t>& number = pooled ? game.pages : game.left;
            if (parallel) {
                game.query.eachParallel([](std::size_t count, const auto& task) { onTwoThreads(count, task); }, visitor,
                                        number);
            } else {
                game.query.each(visitor, number);
            }
            game.world.flush();
            CHECK(game.query.count() == 0);
            return game.schema.checksum(game.world);
        };
        CHECK(play(true) == play(false));
    }
}

TEST_CASE_METHOD(Crowd, "a wrong handle or key is refused before any visit") {
    CHECK_THROWS_AS((mods::Field<float>{schema, "mana", "left"}), MissingRegistration);
    for (const char* path : {"spot.z", "spot", "spot.x.y", "spot.x.", ".", "team"}) {
        CHECK_FALSE(mods::Field<float>::find(schema, "body", path));
    }
    CHECK_FALSE(mods::Field<float>::find(schema, "bdy", "spot.x"));
    CHECK_FALSE(mods::Field<std::vector<float>>::find(schema, "book", "spells"));
    CHECK(mods::Field<Spot>::find(schema, "body", "spot"));
    CHECK(mods::findKey(schema, "body") == &BODY);
    CHECK(mods::findComponent(schema, "body") == nullptr);

    const auto visitor = [](int&) { FAIL("it was visited"); };
    const mods::Field<int> level{schema, "level", ""};
    CHECK_THROWS_AS(query.each(visitor, level), InvalidOperation);
    CHECK_THROWS_AS(level.get(world, expected[0]), InvalidOperation);
    CHECK_THROWS_AS((mods::Query{world, {&BODY}}.each(visitor, left)), InvalidOperation);
    CHECK_THROWS_AS((mods::Query{world, {mods::findKey(schema, "bdy")}}), InvalidOperation);
    CHECK_THROWS_AS((mods::Query{world, mods::Keys(9, &mana)}), CapacityExceeded);
    World bare;
    CHECK_THROWS_AS((mods::Query{bare, {&mana}}.each(visitor, left)), MissingRegistration);
    CHECK(left.get(bare, bare.spawn()) == nullptr);
    CHECK_THROWS_AS(query.each([&](EntityId id) { mods::remove(world, id, mana); }), InvalidOperation);
}

TEST_CASE_METHOD(Crowd, "a system that declares its keys is held to them") {
    const auto runReading = [&](auto work) {
        PhaseSchedule schedule;
        schedule.addPhase("only");
        schedule.addSystem("only", [&](auto&&...) { work(); }).reads(mana);
        schedule.run(world, 1, 0);
    };
    const mods::Field<const std::int32_t> seen{schema, "mana", "left"};
    CHECK_NOTHROW(runReading([&] { query.each([](const std::int32_t&) {}, seen); }));
    CHECK_THROWS_AS(runReading([&] { query.each([](std::int32_t&) {}, left); }), InvalidOperation);
    CHECK_THROWS_AS(runReading([&] { static_cast<void>(left.get(world, expected[0])); }), InvalidOperation);
}

} // namespace mods_queries_test
