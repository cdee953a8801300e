#include "support/catch.hpp"
#include "support/map_store.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/math.hpp>
#include <gamekit/sorting.hpp>

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

namespace query_sorter_test {

using namespace gamekit;
using Ids = std::vector<EntityId>;

constexpr ComponentKey<int> DEPTH{"depth"};
constexpr ComponentKey<int> LIFT{"lift"};

constexpr auto BY_DEPTH = [](int depth) { return depth; };

struct Scene {
    Scene() { schema.add(DEPTH).add(LIFT).registerStores(world); }

    template <class Key, class KeyOf>
    Ids visited(QuerySorter<Key>& with, KeyOf keyOf) {
        Ids ids;
        with.each(world.query(DEPTH), keyOf,
                  [&](EntityId id, int& depth) { ids.push_back(&depth == world.get(id, DEPTH) ? id : EntityId{}); });
        return ids;
    }

    Schema schema;
    World world;
    QuerySorter<int> sorter;
};

template <class KeyOf>
void compareWithSorting(KeyOf keyOf) {
    Scene scene;
    World& world = scene.world;
    QuerySorter<decltype(keyOf(0))> sorter;
    math::Random random{4};
    Snapshot snapshot;
    scene.schema.capture(world, snapshot);
    for (const int percent : {100, 1, 0, 100, 3, 50, -1, 1, 2}) {
        world.query(DEPTH).each([&](EntityId id, int& depth) {
            if (random.between(0, 99) < percent) {
                depth = random.between(-60, 60);
                depth % 4 == 0 ? world.deferDisposeEntity(id) : void();
            }
        });
        world.flush();
        for (int count = 0; count < 2 * percent; ++count) {
            const auto depth = with(DEPTH, random.between(-60, 60));
            count % 2 == 0 ? world.spawn(depth) : world.spawn(depth, with(LIFT, 0));
        }
        if (percent < 0) {
            scene.schema.restore(world, snapshot);
        } else if (percent == 3) {
            scene.schema.capture(world, snapshot);
        }

        Ids expected;
        world.query(DEPTH).each([&](EntityId id, int&) { expected.push_back(id); });
        std::stable_sort(expected.begin(), expected.end(), [&](EntityId a, EntityId b) {
            return keyOf(world.getRequired(a, DEPTH)) < keyOf(world.getRequired(b, DEPTH));
        });
        REQUIRE(scene.visited(sorter, keyOf) == expected);
    }
}

TEST_CASE("each pass is that of a stable sort, whatever has changed since the last") {
    compareWithSorting([](int depth) { return depth * 30'000'000; });
    compareWithSorting([](int depth) { return static_cast<std::int8_t>(depth); });
    compareWithSorting([](int depth) { return static_cast<std::uint64_t>(depth) * 0x9E3779B97F4A7C15U; });
    compareWithSorting(
        [](int depth) { return static_cast<float>(depth % 3) * static_cast<float>(depth); }); // both zeros
    compareWithSorting(
        [](int depth) { return depth % 9 == 0 ? (depth + 1) * std::numeric_limits<double>::infinity() : 1.0 / depth; });
    compareWithSorting(
        [](int depth) { return std::tuple{depth % 2 == 0, std::string(20, 'a') + std::to_string(depth)}; });
}

TEST_CASE_METHOD(Scene, "the functions take a query's values, and the visitor may edit them and stop") {
    const EntityId raised = world.spawn(with(DEPTH, 5), with(LIFT, 9));
    const EntityId deep = world.spawn(with(DEPTH, 7));
    const EntityId shallow = world.spawn(with(DEPTH, 1));
    Ids ids;
    sorter.each(
        world.query(DEPTH).optional(LIFT),
        [](int depth, const int* lift) { return depth - (lift != nullptr ? *lift : 0); },
        [&](EntityId id, int& depth, int* lift) {
            depth = lift != nullptr ? *lift : 100;
            ids.push_back(id);
            return ids.size() < 2 ? Visit::Continue : Visit::Stop;
        });
    CHECK(ids == Ids{raised, shallow});
    CHECK(visited(sorter, BY_DEPTH) == Ids{deep, raised, shallow});

    ids.clear();
    sorter.each(
        std::as_const(world).query(), [&](EntityId id) { return id == deep ? 1 : 0; },
        [&](EntityId id) { ids.push_back(id); });
    CHECK(ids == Ids{raised, shallow, deep});
}

TEST_CASE_METHOD(Scene, "a pass holds the guard and its sorter") {
    const EntityId first = world.spawn(with(DEPTH, 1));
    const EntityId second = world.spawn(with(DEPTH, 2));
    CHECK_THROWS_WITH(sorter.each(world.query(DEPTH), BY_DEPTH, [&](int&) { world.disposeEntity(second); }),
                      ContainsSubstring("deferDisposeEntity"));
    CHECK_THROWS_WITH(sorter.each(world.query(DEPTH), BY_DEPTH, [&](int&) { visited(sorter, BY_DEPTH); }),
                      ContainsSubstring("already in a pass"));
    CHECK(visited(sorter, BY_DEPTH) == Ids{first, second});
}

TEST_CASE_METHOD(Scene, "a NaN is refused by name before any visit, and the next pass is right") {
    const EntityId deep = world.spawn(with(DEPTH, 2));
    const EntityId lost = world.spawn(with(DEPTH, 0));
    const auto keyOf = [](int depth) {
        return std::pair{1, depth != 0 ? depth * 1.0 : std::numeric_limits<double>::quiet_NaN()};
    };
    QuerySorter<std::pair<int, double>> pairs;
    int visits = 0;
    CHECK_THROWS_WITH(pairs.each(world.query(DEPTH), keyOf, [&](int&) { ++visits; }),
                      ContainsSubstring("QuerySorter::each on entity 1v1: its key is or holds a NaN"));
    CHECK(visits == 0);
    world.set(lost, DEPTH, 1);
    CHECK(visited(pairs, keyOf) == Ids{lost, deep});
}

TEST_CASE("one sorter serves every kind of store, and outlives each World") {
    QuerySorter<int> sorter;
    for (const auto kind : {support::StoreKind::Paged, support::StoreKind::Pooled, support::StoreKind::Custom}) {
        support::MapStoreFactory factory;
        World world{factory};
        support::registerAs(kind, world, factory, DEPTH);
        for (const int depth : {3, 1, 2}) {
            world.spawn(with(DEPTH, depth));
        }
        int digits = 0;
        sorter.each(world.query(DEPTH), BY_DEPTH, [&](int depth) { digits = (10 * digits) + depth; });
        CHECK(digits == 123);
    }
}

} // namespace query_sorter_test
