#include "fixture.hpp"

namespace observers_test {

using namespace ecs_fixture;

/// Logs "+1" and "-1" as HEALTH values come and go.
struct Observed : Scene {
    Observed() : Scene{ANY_STORE_KIND} {}

    Subscription added = world.onAdded(HEALTH, [this](EntityId, int& value) { log.add("+" + std::to_string(value)); });
    Subscription removed =
        world.onRemoved(HEALTH, [this](EntityId, int& value) { log.add("-" + std::to_string(value)); });
};

TEST_CASE("observers hear of every way that a value comes and goes") {
    Observed scene;
    World& world = scene.world;
    const EntityId id = world.spawn(with(HEALTH, 1));
    world.removeComponent(id, HEALTH);
    world.put(id, HEALTH, 2);
    world.deferRemoveComponent(id, HEALTH);
    world.deferPutComponent(id, HEALTH, 3);
    world.deferDisposeEntity(id);
    world.deferRemoveEntity(world.deferSpawn(with(HEALTH, 4)));
    world.flush();
    CHECK(scene.log.take() == "+1 -1 +2 -2 +3 -3 +4 -4");

    const EntityPtr parent = world.createEntity();
    world.set(scene.memberUnder(parent), HEALTH, 5);
    parent->dispose();
    world.deferSetComponent(world.spawn(), HEALTH, 6);
    world.flush();
    world.dispose();
    CHECK(scene.log.take() == "+5 -5 +6 -6");
}

TEST_CASE("observers hear of changes through a DenseStore, and of members spawned before they came") {
    Ids heard; // outlives the World, whose disposal is observed too
    Scene scene{GENERATE(StoreKind::Paged, StoreKind::Pooled)};
    World& world = scene.world;
    const EntityId early = world.spawn(with(HEALTH, 1));
    const EntityId bare = world.spawn();
    world.put(bare, HEALTH, 2);
    world.onAdded(HEALTH, [&](EntityId id, int&) { heard.push_back(id); });
    world.onRemoved(HEALTH, [&](EntityId id, int&) { heard.push_back(id); });
    const EntityId late = world.spawn(with(HEALTH, 3));
    world.storeRequired(HEALTH).remove(late);
    world.storeRequired(HEALTH).add(late, 4);
    world.disposeEntity(early);
    world.disposeEntity(bare);
    CHECK(heard == Ids{late, late, late, early, bare});
}

TEST_CASE("an overwrite, a refusal and a rejected batch tell no observer") {
    Observed scene;
    World& world = scene.world;
    const EntityId id = world.spawn(with(HEALTH, 1));
    scene.log.take();
    world.set(id, HEALTH, 2);
    world.deferSetComponent(id, HEALTH, 3);
    world.flush();
    CHECK_THROWS_AS(world.put(id, HEALTH, 4), DuplicateRegistration);
    world.deferSpawn(with(HEALTH, 5));
    world.deferPutComponent(id, HEALTH, 6);
    CHECK(!world.tryFlush());
    world.disposeEntity(world.spawn(with(ARMOUR, 7)));
    CHECK(scene.log.take().empty());
}

TEST_CASE("onAdded runs once all of a spawn's values exist, and onRemoved before any is destroyed") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    std::vector<std::size_t> seen;
    for (const ComponentKey<int>* key : {&HEALTH, &ARMOUR}) {
        const auto note = [&](EntityId id, int&) { seen.push_back(world.signatureOf(id).count()); };
        world.onAdded(*key, note);
        world.onRemoved(*key, note);
    }
    world.disposeEntity(world.spawn(with(HEALTH, 1), with(NAME, "a"), with(ARMOUR, 2)));
    world.deferDisposeEntity(world.deferSpawn(with(HEALTH, 1), with(NAME, "a"), with(ARMOUR, 2)));
    world.flush();
    CHECK(seen == std::vector<std::size_t>(8, 3));
}

TEST_CASE("a cancelled observer hears no more") {
    Observed scene;
    scene.log.when("+1", [&] { scene.added.cancel(); });
    scene.world.spawn(with(HEALTH, 1));
    scene.removed.cancel();
    scene.world.disposeEntity(scene.world.spawn(with(HEALTH, 2)));
    CHECK(scene.log.take() == "+1");
}

TEST_CASE("an observer's exception is rethrown once the change is complete") {
    Observed scene;
    World& world = scene.world;
    const EntityId id = world.spawn(with(ARMOUR, 1));
    scene.log.when("+2", [] { throw Boom{}; });
    CHECK_THROWS_AS(world.put(id, HEALTH, 2), Boom);
    CHECK(world.getRequired(id, HEALTH) == 2);
    scene.log.when("-2", [] { throw Boom{}; });
    CHECK_THROWS_AS(world.disposeEntity(id), Boom);
    CHECK(scene.state() == "0/0");
}

TEST_CASE("an observer added by a hook hears the rest of the batch") {
    Scene scene;
    World& world = scene.world;
    Ids heard;
    const EntityId first = world.spawn();
    world.deferSpawn(with(HEALTH, 1));
    world.deferDisposeEntity(scene.recording("trigger"));
    scene.log.when("trigger:dispose", [&] { world.onAdded(HEALTH, [&](EntityId id, int&) { heard.push_back(id); }); });
    world.deferPutComponent(first, HEALTH, 2);
    const EntityId second = world.deferSpawn(with(HEALTH, 3));
    world.flush();
    CHECK(heard == Ids{first, second});
}

TEST_CASE("only a registered store can be observed") {
    World world;
    throws<MissingRegistration>({"onAdded", "health"}, [&] { world.onAdded(HEALTH, [](EntityId, int&) {}); });
    throws<MissingRegistration>({"onRemoved", "health"}, [&] { world.onRemoved(HEALTH, [](EntityId, int&) {}); });
}

TEST_CASE("an empty observer is refused") {
    Scene scene;
    World& world = scene.world;
    void (*const null)(EntityId, int&) = nullptr;
    throws<InvalidOperation>({"onAdded", "health", "empty"}, [&] { world.onAdded(HEALTH, null); });
    throws<InvalidOperation>({"onRemoved", "health", "empty"},
                             [&] { world.onRemoved(HEALTH, std::function<void(EntityId, int&)>{}); });
    CHECK_NOTHROW(world.disposeEntity(world.spawn(with(HEALTH, 1))));
}

TEST_CASE("a spawn tells observers in argument order, and a disposal tells then destroys in registration order") {
    static constexpr ComponentKey<OnDestroy> FIRST{"first"};
    static constexpr ComponentKey<OnDestroy> SECOND{"second"};
    static constexpr ComponentKey<OnDestroy> THIRD{"third"};
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    scene.add(FIRST);
    world.registerStore(SECOND);
    scene.add(THIRD);
    for (const ComponentKey<OnDestroy>* key : {&THIRD, &FIRST, &SECOND}) {
        const std::string label{key->label()};
        world.onAdded(*key, [&scene, label](EntityId, OnDestroy&) { scene.log.add("+" + label); });
        world.onRemoved(*key, [&scene, label](EntityId, OnDestroy&) { scene.log.add("-" + label); });
    }
    const auto will = [&](const char* entry) { return OnDestroy{[&scene, entry] { scene.log.add(entry); }}; };
    const EntityId id = world.spawn(with(THIRD, will("~third")), with(SECOND, will("~second")));
    world.put(id, FIRST, will("~first"));
    world.disposeEntity(id);
    CHECK(scene.log.take() == "+third +second +first -first -second -third ~first ~second ~third");
}

} // namespace observers_test
