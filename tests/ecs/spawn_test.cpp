#include "fixture.hpp"

#include <algorithm>

namespace spawn_test {

using namespace ecs_fixture;

TEST_CASE("a spawned member is like a created one once its object is asked for") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId id = world.spawn(with(HEALTH, 3), with(NAME, "scout"));
    CHECK(world.entityCount() == 1);
    Entity* const entity = world.resolve(id);
    REQUIRE(entity != nullptr);
    CHECK(world.resolve(id) == entity);
    CHECK(world.entities().front() == entity->share());
    CHECK(entity->state() == EntityState::Active);
    CHECK(entity->parent() == nullptr);
    CHECK(world.idOf(*entity) == id);
    CHECK(world.getRequired(*entity, NAME) == "scout");

    entity->addComponent(RECORDER, scene.log, "part");
    world.disposeEntity(id);
    CHECK(scene.log.take() == "part:activate part:deactivate part:dispose");
    CHECK(scene.state() == "0/0");
}

TEST_CASE("with owns a copy of its value") {
    Scene scene;
    std::string name = "before";
    KeyedValue<std::string> pair = with(NAME, name);
    name = "after";
    const EntityId id = scene.world.spawn(std::move(pair));
    CHECK(scene.world.getRequired(id, NAME) == "before");
}

TEST_CASE("a repeated key or an unregistered store throws before an id is taken") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    scene.refuses<DuplicateRegistration>({"World::spawn", "health"},
                                         [&] { world.spawn(with(HEALTH, 1), with(ARMOUR, 1), with(HEALTH, 2)); });
    scene.refuses<DuplicateRegistration>({"World::deferSpawn", "health"},
                                         [&] { world.deferSpawn(with(HEALTH, 1), with(HEALTH, 2)); });
    scene.refuses<MissingRegistration>({"World::spawn", "unregistered", "registerStore"},
                                       [&] { world.spawn(with(HEALTH, 1), with(UNREGISTERED, 2)); });
    scene.refuses<MissingRegistration>({"World::trySpawn"}, [&] { return world.trySpawn(with(UNREGISTERED, 2)); });
    scene.refuses<MissingRegistration>({"World::deferSpawn"}, [&] { world.deferSpawn(with(UNREGISTERED, 2)); });
    CHECK(text(world.spawn(with(HEALTH, 1))) == "0v1");
}

TEST_CASE("members spawned with the same keys sit together, in whatever order the keys are given") {
    Scene scene;
    World& world = scene.world;
    const EntityId first = world.spawn(with(HEALTH, 1), with(ARMOUR, 2));
    const EntityId lone = world.spawn(with(HEALTH, 3));
    world.put(lone, ARMOUR, 4);
    const EntityId second = world.spawn(with(ARMOUR, 5), with(HEALTH, 6));
    CHECK(second.index() == first.index() + 1);
    CHECK(world.getRequired(second, ARMOUR) == 5);
    CHECK(world.getRequired(second, HEALTH) == 6);
    CHECK(idsOf(world.query(HEALTH, ARMOUR)) == Ids{first, second, lone});
    CHECK(scene.rootIds() == Ids{first, lone, second});
}

TEST_CASE("ids depend on neither the kind of store nor what was put later") {
    const auto idsFrom = [](StoreKind kind, bool decorated) {
        Scene scene{kind};
        std::string ids;
        for (int round = 0; round < 1500; ++round) {
            const EntityId id = round % 3 == 0 ? scene.world.spawn(with(ARMOUR, 0)) : scene.world.spawn();
            if (decorated) {
                scene.world.put(id, HEALTH, 1);
            }
            if (round % 7 == 0) {
                scene.world.disposeEntity(id);
            }
            ids += text(id) + " ";
        }
        return ids;
    };
    CHECK(idsFrom(ANY_STORE_KIND, true) == idsFrom(StoreKind::Paged, false));
}

TEST_CASE("createEntity counts indices up from 0, and reuses the lowest free one") {
    World world;
    Ids ids;
    for (std::uint32_t index = 0; index < 1100; ++index) {
        ids.push_back(world.idOf(world.createEntity()));
        REQUIRE(ids.back().index() == index);
    }
    world.disposeEntity(ids[1050]);
    world.disposeEntity(ids[5]);
    CHECK(text(world.idOf(world.createEntity())) == "5v2");
    CHECK(text(world.idOf(world.createEntity())) == "1050v2");
}

TEST_CASE("a recycled index has none of its former occupant's components") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId old = world.spawn(with(HEALTH, 1));
    world.put(old, ARMOUR, 2);
    world.put(old, NAME, "old");
    world.removeComponent(old, HEALTH);
    world.resolve(old)->deactivate();
    world.disposeEntity(old);
    const EntityId recycled = world.spawn(with(HEALTH, 3));
    CHECK(scene.state() == "1/1 0v2.health=3 (0v2)");
    CHECK(idsOf(world.query(HEALTH).activeOnly()) == Ids{recycled});
}

TEST_CASE("a full World refuses new members until one leaves") {
    Scene scene{StoreKind::Paged, {.capacity = 3}};
    World& world = scene.world;
    const EntityPtr root = world.createEntity();
    scene.memberUnder(root);
    const EntityId spawned = world.spawn(with(HEALTH, 1));
    const EntityPtr outsider = makeRecording(scene.log, "outsider");
    CHECK(world.capacity() == 3);

    scene.refuses<CapacityExceeded>({"createEntity", "3", "resize"}, [&] { world.createEntity(); });
    scene.refuses<CapacityExceeded>({"spawn", "trySpawn"}, [&] { world.spawn(with(HEALTH, 2)); });
    scene.refuses<CapacityExceeded>({"adoptEntity"}, [&] { world.adoptEntity(outsider); });
    CHECK(world.trySpawn(with(HEALTH, 2)) == EntityId{});
    CHECK(world.memberCount() == 3);

    world.disposeEntity(spawned);
    CHECK(world.isAlive(world.trySpawn(with(ARMOUR, 2))));
}

TEST_CASE("a World of capacity 0 takes nobody until it is resized") {
    World world{WorldOptions{.capacity = 0}};
    CHECK(!world.trySpawn());
    CHECK(world.resize(1));
    CHECK(world.trySpawn());
    CHECK(!world.trySpawn());
}

TEST_CASE("resize succeeds exactly when the members fit, and keeps every id") {
    Scene scene;
    World& world = scene.world;
    Ids ids;
    for (int count = 0; count < 2000; ++count) {
        ids.push_back(world.spawn(with(HEALTH, count)));
    }
    std::for_each(ids.begin(), ids.end() - 2, [&](EntityId id) { world.disposeEntity(id); });
    const std::size_t unbounded = world.capacity();
    CHECK(!world.resize(1));
    CHECK(world.capacity() == unbounded);
    CHECK(world.resize(2));
    CHECK(world.capacity() == 2);
    CHECK(world.getRequired(ids.back(), HEALTH) == 1999);
    CHECK(!world.trySpawn(with(HEALTH, 0)));
}

// Hidden, because it needs several hundred megabytes. Run it with the filter [large].
TEST_CASE("a World holds more than 16 million members", "[.large]") {
    constexpr int COUNT = (1 << 24) + 1;
    World world;
    world.registerStore(HEALTH);
    EntityId last;
    for (int count = 0; count < COUNT; ++count) {
        last = world.spawn(with(HEALTH, count));
    }
    CHECK(world.query(HEALTH).count() == COUNT);
    CHECK(world.getRequired(last, HEALTH) == COUNT - 1);
}

TEST_CASE("a large World can shrink twice and grow again") {
    Scene scene;
    World& world = scene.world;
    const auto fillTo = [&](int count) {
        for (auto health = static_cast<int>(world.memberCount()); health < count; ++health) {
            world.spawn(with(HEALTH, health));
        }
    };
    // The ninth and tenth blocks share one allocation, of which only a half is given back.
    fillTo(10 * 1024);
    world.query(HEALTH).each([&](EntityId id, int& health) {
        if (health >= 9 * 1024) {
            world.deferDisposeEntity(id);
        }
    });
    world.flush();
    world.shrinkToFit();
    world.shrinkToFit();
    fillTo(11 * 1024);
    int intact = 0;
    world.query(HEALTH).each(
        [&](EntityId id, int& health) { intact += health == static_cast<int>(id.index()) ? 1 : 0; });
    CHECK(intact == 11 * 1024);
}

} // namespace spawn_test
