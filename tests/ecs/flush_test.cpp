#include "fixture.hpp"

#include <algorithm>
#include <array>

namespace flush_test {

using namespace ecs_fixture;

inline constexpr ComponentKey<Counted> COUNTED{"counted"};

TEST_CASE("a dropped batch changes nothing, frees its payloads, and leaves its spawned ids stale for good") {
    int alive = 0;
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    scene.add(COUNTED);
    const EntityPtr member = scene.recording("member");
    world.put(member, HEALTH, 1);
    const std::string before = scene.state();

    const EntityId spawned = world.deferSpawn(with(COUNTED, Counted{alive}));
    const EntityPtr created = world.deferCreateEntity();
    world.deferPutComponent(created, COUNTED, Counted{alive});
    world.deferSetComponent(member, HEALTH, 2);
    world.deferReparent(member, spawned);
    world.deferDisposeEntity(member);
    world.deferPutComponent(member, COUNTED, Counted{alive});
    CHECK(alive == 3);
    const auto checkOutcome = [&] {
        CHECK(alive == 0);
        CHECK(!world.isPendingDispose(member));
        CHECK(world.tryFlush());
        scene.checkUnchanged(before);
        CHECK(created->state() == EntityState::Detached);
        CHECK(created.use_count() == 1);
        CHECK(text(world.adoptEntity(created)) == "1v1");

        const EntityId next = world.spawn(with(COUNTED, Counted{alive}));
        CHECK(next.index() == spawned.index());
        CHECK(!world.isAlive(spawned));
        CHECK(world.idOf(world.resolve(next)) == next);
    };
    SECTION("flush") {
        CHECK_THROWS_AS(world.flush(), BatchConflict);
        checkOutcome();
    }
    SECTION("tryFlush") {
        CHECK(!world.tryFlush());
        checkOutcome();
    }
    SECTION("discardCommands") {
        world.discardCommands();
        checkOutcome();
    }
}

TEST_CASE("an applied batch keeps none of its payloads, skipped ones included") {
    int alive = 0;
    Scene scene{ANY_STORE_KIND};
    scene.add(COUNTED);
    scene.world.deferSetComponent(scene.staleId(), COUNTED, Counted{alive});
    scene.world.deferSpawn(with(COUNTED, Counted{alive}));
    scene.world.flush();
    CHECK(alive == 1);
    scene.world.dispose();
    CHECK(alive == 0);
}

TEST_CASE("a pending command keeps its entity alive") {
    Scene scene;
    scene.world.deferAdoptEntity(makeRecording(scene.log, "kept"));
    CHECK(scene.log.take().empty());
    scene.world.flush();
    CHECK(scene.log.take() == "kept:activate");
    scene.world.deferAdoptEntity(makeRecording(scene.log, "dropped"));
    scene.world.discardCommands();
    CHECK(scene.log.take() == "dropped:dispose");
}

TEST_CASE("what a hook defers during a flush waits for the next one") {
    Scene scene;
    World& world = scene.world;
    const EntityPtr ship = scene.recording("ship");
    EntityId debris;
    scene.log.when("ship:dispose", [&] { debris = world.deferSpawn(with(HEALTH, 1)); });
    world.deferDisposeEntity(ship);
    world.deferSpawn(with(HEALTH, 2));
    world.flush();
    CHECK(world.memberCount() == 1);
    CHECK(!world.isAlive(debris));
    world.flush();
    CHECK(world.getRequired(debris, HEALTH) == 1);
}

TEST_CASE("when hooks throw at commands 2 and 3 of 4, the rest applies and the first error is rethrown") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityPtr kept = world.createEntity();
    world.deferPutComponent(kept, HEALTH, 1);
    world.deferDisposeEntity(scene.recording("second"));
    world.deferDisposeEntity(scene.recording("third"));
    world.deferPutComponent(kept, ARMOUR, 4);
    scene.log.when("second:dispose", [&] {
        scene.log.when("third:dispose", [] { throw Boom{"later"}; });
        throw Boom{"first"};
    });
    CHECK(messageOf<Boom>([&] { world.flush(); }) == "first");
    CHECK(!scene.log.isWaiting());
    CHECK(scene.state() == "1/1 0v1.health=1 0v1.armour=4 (0v1)");
    world.removeComponent(kept, HEALTH);
    world.flush();
    CHECK(world.get(kept, HEALTH) == nullptr);
}

TEST_CASE("a value that throws while a batch applies loses only its own command") {
    static constexpr ComponentKey<Throwing> FRAGILE{"fragile"};
    int fuse = 0;
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    scene.add(FRAGILE);
    const EntityPtr kept = world.createEntity();
    const EntityId unborn = world.deferSpawn(with(NAME, "unborn"), with(FRAGILE, Throwing{fuse}));
    world.deferSetComponent(unborn, HEALTH, 1);
    if (GENERATE(false, true)) {
        world.deferReparent(unborn, kept);
    }
    world.deferPutComponent(kept, HEALTH, 2);
    fuse = 1;
    CHECK_THROWS_AS(world.flush(), Boom);
    CHECK(scene.state() == "1/1 0v1.health=2 (0v1)");
    const EntityId next = world.spawn(with(NAME, "next"), with(FRAGILE, Throwing{fuse}));
    CHECK(!world.isAlive(unborn));
    CHECK(world.idOf(world.resolve(next)) == next);
}

TEST_CASE("two systems can dispose one victim, and a third write to it") {
    Scene scene;
    World& world = scene.world;
    const EntityPtr victim = scene.recording("victim");
    world.deferDisposeEntity(victim);
    world.deferDisposeEntity(world.idOf(victim));
    world.deferSetComponent(victim, HEALTH, 1);
    const EntityId after = world.deferSpawn(with(HEALTH, 2));
    world.flush();
    CHECK(scene.log.take() == "victim:deactivate victim:dispose");
    CHECK(idsOf(world.query(HEALTH)) == Ids{after});
}

TEST_CASE("isPendingDispose knows the targets of deferDisposeEntity and the members below them") {
    Scene scene;
    World& world = scene.world;
    const EntityPtr ship = world.createEntity();
    const EntityPtr turret = scene.memberUnder(ship);
    const EntityPtr removed = world.deferRemoveEntity(world.createEntity());
    const EntityId bare = world.spawn(with(HEALTH, 1));
    const EntityId spawned = world.deferSpawn(with(HEALTH, 2));
    const EntityPtr created = world.deferCreateEntity();
    const std::vector<MemberRef> targets{ship, bare, spawned, created};
    for (const MemberRef target : targets) {
        CHECK(!world.isPendingDispose(target));
        world.deferDisposeEntity(target);
        CHECK(world.isPendingDispose(target));
    }
    CHECK(world.isPendingDispose(world.idOf(turret)));
    CHECK(!world.isPendingDispose(removed));
    world.flush();
    world.deferCreateEntity();
    for (const MemberRef target : targets) {
        CHECK(!world.isPendingDispose(target));
    }
    CHECK(!world.isPendingDispose(world.spawn(with(HEALTH, 3))));
}

TEST_CASE("isPendingDispose follows an object that is adopted after the command") {
    World world;
    const EntityPtr entity = world.createEntity();
    world.deferDisposeEntity(entity);
    CHECK(world.isPendingDispose(entity));
    world.adoptEntity(world.removeEntity(entity));
    CHECK(world.isPendingDispose(entity));
    world.flush();
    CHECK(entity->state() == EntityState::Disposed);
}

TEST_CASE("isPendingDispose agrees with the flush about ids that a restore issues again") {
    World world;
    const Schema schema;
    Snapshot empty;
    schema.capture(world, empty);
    const EntityPtr abandoned = world.createEntity();
    const EntityId id = world.idOf(abandoned);
    schema.restore(world, empty);

    const bool byId = GENERATE(false, true);
    world.deferDisposeEntity(byId ? MemberRef{id} : MemberRef{abandoned});
    CHECK(!world.isPendingDispose(id));
    REQUIRE(world.spawn() == id);
    CHECK(world.isPendingDispose(id) == byId);
    world.flush();
    CHECK(world.isAlive(id) != byId);
}

TEST_CASE("a batch of thousands of commands applies whole") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    Ids ids;
    for (int number = 0; number < 3000; ++number) {
        ids.push_back(world.deferSpawn(with(HEALTH, number)));
        world.deferPutComponent(ids.back(), NAME, std::string(40, 'x') + std::to_string(number));
    }
    world.flush();
    CHECK(idsOf(world.query(HEALTH, NAME)) == ids);
    int wrong = 0;
    world.query(HEALTH, NAME).each([&](int& number, std::string& name) {
        wrong += name.substr(40) == std::to_string(number) ? 0 : 1;
    });
    CHECK(wrong == 0);
}

TEST_CASE("a deferred creation or adoption takes its id at the flush, in issue order") {
    World world;
    const EntityPtr adopted = makeEntity();
    world.deferAdoptEntity(adopted);
    const EntityPtr created = world.deferCreateEntity();
    CHECK(text(world.idOf(world.createEntity())) == "0v1");
    world.flush();
    CHECK(text(world.idOf(adopted)) == "1v1");
    CHECK(text(world.idOf(created)) == "2v1");
}

TEST_CASE("an entity that a hook moves just before its adoption is not adopted, and leaves no value behind") {
    Scene scene;
    World& world = scene.world;
    const EntityPtr doomed = world.createEntity();
    const EntityPtr kept = world.createEntity();
    world.deferDisposeEntity(scene.recording("trigger"));
    const EntityPtr newcomer = world.deferCreateEntity();
    world.deferDisposeEntity(doomed);
    world.deferPutComponent(newcomer, HEALTH, 1);
    world.deferPutComponent(kept, ARMOUR, 2);
    scene.log.when("trigger:dispose", [&] { newcomer->attach(doomed); });
    throws<InvalidOperation>({"World::flush", "moved", "deferReparent"}, [&] { world.flush(); });
    CHECK(scene.state() == "1/1 1v1.armour=2 (1v1)");
}

TEST_CASE("a hook can't change the capacity that its batch was checked against") {
    Scene scene{StoreKind::Paged, {.capacity = 2}};
    scene.world.deferDisposeEntity(scene.recording("trigger"));
    scene.world.deferSpawn();
    scene.world.deferSpawn();
    scene.log.when("trigger:dispose", [&] { scene.world.resize(1); });
    throws<InvalidOperation>({"World::resize", "flush"}, [&] { scene.world.flush(); });
    CHECK(scene.world.capacity() == 2);
    CHECK(scene.world.memberCount() == 2);
}

TEST_CASE("a payload larger than the memory that earlier batches left arrives whole") {
    using Map = std::array<int, 2000>;
    static constexpr ComponentKey<Map> MAP{"map"};
    World world;
    world.registerStore(HEALTH);
    world.registerStore(MAP);
    const EntityId id = world.spawn(with(HEALTH, 0));
    Map map{};
    for (int frame = 1; frame <= 5; ++frame) {
        map.fill(frame);
        if (frame <= 2) {
            world.deferSetComponent(id, HEALTH, frame);
        } else {
            world.deferSetComponent(id, MAP, map);
        }
        world.flush();
    }
    CHECK(world.getRequired(id, HEALTH) == 2);
    CHECK(std::count(world.get(id, MAP)->begin(), world.get(id, MAP)->end(), 5) == 2000);
}

TEST_CASE("one batch can spawn more values than a store has ever held") {
    Scene scene{ANY_STORE_KIND};
    Ids ids(3000);
    int next = 0;
    for (EntityId& id : ids) {
        id = scene.world.deferSpawn(with(HEALTH, next++));
    }
    scene.world.flush();
    Ids byHealth(ids.size());
    scene.world.query(HEALTH).each(
        [&](EntityId id, int& health) { byHealth.at(static_cast<std::size_t>(health)) = id; });
    CHECK(byHealth == ids);
}

} // namespace flush_test
