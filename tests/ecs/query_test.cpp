#include "fixture.hpp"

#include <type_traits>
#include <utility>

namespace query_test {

using namespace ecs_fixture;

TEST_CASE("a query's constructor deduces its types from the World and the keys") {
    Scene scene;
    scene.world.spawn(with(HEALTH, 1), with(NAME, "a"));
    const Query query{scene.world, HEALTH, NAME};
    const Query reading{std::as_const(scene.world), HEALTH};
    static_assert(std::is_same_v<decltype(query), const Query2<int, std::string>>);
    static_assert(std::is_same_v<decltype(reading), const Query<const int>>);
    CHECK(query.count() + reading.count() == 2);
}

TEST_CASE("a visitor takes the values alone, or after the id or the object") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId id = world.spawn(with(HEALTH, 1), with(NAME, "a"));
    world.spawn(with(HEALTH, 100));
    const Query2<int, std::string> query = world.query2(HEALTH, NAME);
    query.each([](int& health, std::string&) { health += 2; });
    query.each([&](EntityId visited, int& health, const std::string&) { health += visited == id ? 4 : 0; });
    query.each([&](Entity& entity, int& health, std::string&) { health += &entity == world.resolve(id) ? 8 : 0; });
    query.each([](auto first, auto& health, auto&) {
        static_assert(std::is_same_v<decltype(first), EntityId>);
        health += 16;
    });
    CHECK(world.getRequired(id, HEALTH) == 31);
}

TEST_CASE("a query can be kept, and finds its stores and members each time it runs") {
    World world;
    const Query<int> one{world, HEALTH};
    const Query2<int, int> two{world, HEALTH, ARMOUR};
    throws<MissingRegistration>({"Query::each", "health", "registerStore"}, [&] { idsOf(one); });
    world.registerStore(HEALTH);
    CHECK(idsOf(one).empty());
    throws<MissingRegistration>({"armour"}, [&] { idsOf(two); });
    throws<MissingRegistration>({"armour"}, [&] { return one.without(ARMOUR).count(); });
    throws<MissingRegistration>({"armour"}, [&] { return one.optional(ARMOUR).begin(); });
    world.registerStore(ARMOUR);
    const EntityId id = world.spawn(with(HEALTH, 1), with(ARMOUR, 2));
    CHECK(idsOf(one) == Ids{id});
    CHECK(idsOf(two) == Ids{id});
    world.dispose();
    CHECK(idsOf(two).empty());
}

TEST_CASE("modifiers return a new query and leave the first as it was") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId plain = world.spawn(with(HEALTH, 1));
    world.spawn(with(HEALTH, 2), with(ARMOUR, 2));
    world.spawn(with(HEALTH, 3), with(NAME, "a"));
    world.resolve(world.spawn(with(HEALTH, 4)))->deactivate();
    const auto all = world.query(HEALTH);
    CHECK(idsOf(all.without(ARMOUR, NAME).activeOnly()) == Ids{plain});
    CHECK(idsOf(all.activeOnly().without(ARMOUR).optional(WILL).without(NAME)) == Ids{plain});
    CHECK(all.without(HEALTH).count() == 0);
    CHECK(all.count() == 4);
    const auto crowded = all.without(NAME, NAME, NAME, NAME, NAME, NAME, NAME, NAME);
    CHECK(crowded.count() == 3);
    throws<CapacityExceeded>({"without", "armour", "8"}, [&] { return crowded.without(ARMOUR); });
}

TEST_CASE("a visitor sees earlier visits' edits, but not their commands") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    world.spawn(with(HEALTH, 1));
    const EntityId second = world.spawn(with(HEALTH, 2));
    std::vector<int> seen;
    world.query(HEALTH).each([&](int& health) {
        seen.push_back(health);
        world.getRequired(second, HEALTH) = 20;
        world.deferDisposeEntity(second);
        for (int count = 0; count < 1100; ++count) {
            world.deferSpawn(with(HEALTH, 3));
        }
    });
    CHECK(seen == std::vector{1, 20});
    world.flush();
    CHECK(world.query(HEALTH).count() == 2201);
}

TEST_CASE("a visitor may reach its own value through get") {
    Scene scene;
    for (int count = 0; count < 200; ++count) {
        scene.world.spawn(with(HEALTH, 0));
    }
    int total = 0;
    scene.world.query(HEALTH, HEALTH).each([&](EntityId id, int& first, int& second) {
        first = 1;
        ++*scene.world.get(id, HEALTH);
        ++second;
        total += first;
    });
    CHECK(total == 600);
}

TEST_CASE("queries nest, and build objects as they go") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    world.spawn(with(HEALTH, 1));
    world.spawn(with(HEALTH, 2), with(ARMOUR, 0));
    std::vector<int> pairs;
    const auto query = world.query(HEALTH).activeOnly();
    query.each([&](int& outer) { query.each([&](Entity&, int& inner) { pairs.push_back((10 * outer) + inner); }); });
    CHECK(pairs == std::vector{11, 12, 21, 22});
}

TEST_CASE("a const World's queries give const values") {
    Scene scene{ANY_STORE_KIND};
    scene.world.spawn(with(HEALTH, 1), with(ARMOUR, 2));
    int total = 0;
    std::as_const(scene.world).query(HEALTH).optional(ARMOUR).each([&](EntityId, auto& health, auto* armour) {
        static_assert(std::is_same_v<decltype(health), const int&> && std::is_same_v<decltype(armour), const int*>);
        total = health + *armour;
    });
    CHECK(total == 3);
}

TEST_CASE("only a visitor that declares Entity& builds objects, and only for the members that it reaches") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const Ids ids{world.spawn(with(HEALTH, 1)), world.spawn(with(HEALTH, 2))};
    // Nothing public tells a member with an object from one without.
    const auto isBuilt = [&](EntityId id) {
        return detail::WorldAccess::core(world).objects.objectAt(id.index()) != nullptr;
    };
    CHECK(idsOf(world.query(HEALTH).activeOnly()) == ids);
    world.query(HEALTH).each([](auto&& /*id*/, int& health) { ++health; });
    for (const auto [id, health] : world.query(HEALTH)) {
        world.deferSetComponent(id, ARMOUR, health);
    }
    world.flush();
    CHECK(!isBuilt(ids[0]));
    world.query(HEALTH).each([](Entity&, int&) { return Visit::Stop; });
    CHECK(isBuilt(ids[0]));
    CHECK(!isBuilt(ids[1]));
}

TEST_CASE("the smaller of two custom stores gives a query its candidates") {
    Scene scene{StoreKind::Custom};
    World& world = scene.world;
    world.spawn(with(HEALTH, 1));
    const EntityId both = world.spawn(with(HEALTH, 2), with(ARMOUR, 2));
    CHECK(idsOf(world.query2(HEALTH, ARMOUR)) == Ids{both});
    CHECK(idsOf(world.query2(ARMOUR, HEALTH)) == Ids{both});
    CHECK(dynamic_cast<MapStore<int>&>(world.storeRequired(HEALTH)).snapshotCount() == 0);
    CHECK(dynamic_cast<MapStore<int>&>(world.storeRequired(ARMOUR)).snapshotCount() == 2);
}

TEST_CASE("a moved query iterator takes its place and the guard along") {
    Scene scene{ANY_STORE_KIND};
    const Ids ids{scene.world.spawn(with(HEALTH, 1)), scene.world.spawn(with(HEALTH, 2))};
    const auto walk = [&](const auto& query) {
        auto held = query.begin();
        {
            auto first = query.begin();
            first++;
            auto moved = std::move(first);
            held = std::move(moved);
        }
        CHECK(std::get<0>(*held) == ids[1]);
        throws<InvalidOperation>({"query"}, [&] { return scene.world.spawn(with(ARMOUR, 0)); });
        CHECK(++held == query.end());
        CHECK(scene.world.isAlive(scene.world.spawn(with(ARMOUR, 0))));
    };
    walk(scene.world.query(HEALTH));
    walk(std::as_const(scene.world).query(HEALTH));
}

} // namespace query_test
