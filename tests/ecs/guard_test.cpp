#include "fixture.hpp"

#include <functional>

namespace guard_test {

using namespace ecs_fixture;

enum class Situation { Each, ConstEach, RangeFor, Chunk, Phase, Flush, Observer };

/// Runs `work` once in that situation. The World needs exactly one member with HEALTH.
void runDuring(Situation situation, Scene& scene, const std::function<void()>& work) {
    World& world = scene.world;
    if (situation == Situation::Each) {
        world.query(HEALTH).each([&](int&) { work(); });
    } else if (situation == Situation::ConstEach) {
        std::as_const(world).query(HEALTH).each([&](const int&) { work(); });
    } else if (situation == Situation::RangeFor) {
        for ([[maybe_unused]] const auto row : world.query(HEALTH)) {
            work();
        }
    } else if (situation == Situation::Chunk) {
        world.query(HEALTH).eachChunk([&](std::span<int>) { work(); });
    } else if (situation == Situation::Phase) {
        world.runPhase(work);
    } else if (situation == Situation::Flush) {
        scene.log.when("trigger:activate", work);
        world.deferAdoptEntity(makeRecording(scene.log, "trigger"));
        world.flush();
    } else {
        world.onAdded(NAME, [&](EntityId, std::string&) { work(); });
        world.spawn(with(NAME, "trigger"));
    }
}

Situation anySituation() {
    return GENERATE(Situation::Each, Situation::ConstEach, Situation::RangeFor, Situation::Chunk, Situation::Phase,
                    Situation::Flush, Situation::Observer);
}

TEST_CASE("the guard refuses every structural change, naming the way out") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId id = world.spawn(with(HEALTH, 1));
    const EntityPtr root = scene.recording("root");
    const EntityPtr nested = scene.memberUnder(root);
    const EntityPtr asleep = world.createEntity();
    asleep->deactivate();
    const EntityPtr outsider = makeRecording(scene.log, "outsider");
    const EntityId bare = world.spawn(with(ARMOUR, 1));
    int runs = 0;
    runDuring(anySituation(), scene, [&] {
        ++runs;
        CHECK_THROWS_AS(world.disposeEntity(bare), InvalidOperation); // before anything builds its object
        const auto refuses = [&](Words words, auto call) { scene.refuses<InvalidOperation>(words, call); };
        refuses({"World::createEntity", "deferCreateEntity"}, [&] { world.createEntity(); });
        refuses({"World::spawn", "deferSpawn"}, [&] { world.spawn(with(HEALTH, 2)); });
        refuses({"World::trySpawn", "deferSpawn"}, [&] { return world.trySpawn(with(HEALTH, 2)); });
        refuses({"World::adoptEntity", "deferAdoptEntity"}, [&] { world.adoptEntity(outsider); });
        refuses({"World::removeEntity", text(id), "deferRemoveEntity"}, [&] { world.removeEntity(id); });
        refuses({"World::disposeEntity", text(id), "deferDisposeEntity"}, [&] { world.disposeEntity(id); });
        refuses({"World::put", "armour", text(id), "deferPutComponent"}, [&] { world.put(id, ARMOUR, 1); });
        refuses({"World::set", "armour", "deferSetComponent"}, [&] { world.set(id, ARMOUR, 1); });
        refuses({"World::set", "health", "deferSetComponent"}, [&] { world.set(id, HEALTH, 2); });
        refuses({"World::removeComponent", "health", text(id), "deferRemoveComponent"},
                [&] { world.removeComponent(id, HEALTH); });
        refuses({"Entity::dispose", "deferDisposeEntity"}, [&] { root->dispose(); });
        refuses({"deferDisposeEntity"}, [&] { world.beforeEntityDispose(*root); });
        refuses({"reparent", "deferReparent"}, [&] { nested->reparent(asleep); });
        refuses({"attach"}, [&] { asleep->attach(root); });
        refuses({"detach"}, [&] { nested->detach(); });
        refuses({"deactivate"}, [&] { root->deactivate(); });
        refuses({"activate"}, [&] { asleep->activate(); });
        refuses({"World::flush"}, [&] { world.flush(); });
        refuses({"World::tryFlush"}, [&] { return world.tryFlush(); });
        refuses({"World::dispose"}, [&] { world.dispose(); });
        refuses({"World::shrinkToFit"}, [&] { world.shrinkToFit(); });
        if (scene.kind != StoreKind::Custom) {
            refuses({"DenseStore::add", "armour"}, [&] { world.storeRequired(ARMOUR).add(id, 1); });
            refuses({"DenseStore::remove", "health"}, [&] { world.storeRequired(HEALTH).remove(id); });
        }
    });
    CHECK(runs == 1);
    CHECK(world.put(id, ARMOUR, 5) == 5);
}

TEST_CASE("the guard names the deferred forms of an object's detach, activate and deactivate") {
    Scene scene;
    scene.world.spawn(with(HEALTH, 1));
    const EntityPtr root = scene.recording("root");
    const EntityPtr nested = scene.memberUnder(root);
    const EntityPtr asleep = scene.world.createEntity();
    asleep->deactivate();
    runDuring(anySituation(), scene, [&] {
        scene.refuses<InvalidOperation>({"Entity::detach", "deferUnparent"}, [&] { nested->detach(); });
        scene.refuses<InvalidOperation>({"Entity::deactivate", "deferSetActive"}, [&] { root->deactivate(); });
        scene.refuses<InvalidOperation>({"Entity::activate", "deferSetActive"}, [&] { asleep->activate(); });
    });
}

TEST_CASE("the guard allows editing values, local components, unowned children and other Worlds") {
    Scene scene;
    Scene other;
    World& world = scene.world;
    const EntityId id = world.spawn(with(HEALTH, 1));
    runDuring(anySituation(), scene, [&] {
        world.getRequired(id, HEALTH) = 2;
        Entity& member = *world.resolve(id);
        member.addComponent(ARMOUR, 3);
        const EntityPtr child = makeEntity();
        child->attach(member);
        child->detach();
        child->attach(member);
        child->dispose();
        other.world.spawn(with(HEALTH, 4));
    });
    CHECK(world.getRequired(id, HEALTH) == 2);
    CHECK(*world.resolve(id)->getComponent(ARMOUR) == 3);
    CHECK(other.world.memberCount() == 1);
}

TEST_CASE("the guard is released when the callback throws") {
    Scene scene;
    const EntityId id = scene.world.spawn(with(HEALTH, 1));
    const Situation situation = anySituation();
    CHECK_THROWS_AS(runDuring(situation, scene, [] { throw Boom{}; }), Boom);
    CHECK(scene.world.put(id, ARMOUR, 5) == 5);
}

TEST_CASE("a guard's refusal says what is running") {
    Scene scene;
    scene.world.spawn(with(HEALTH, 1));
    const auto [situation, word] =
        GENERATE(std::pair{Situation::Each, "query"}, std::pair{Situation::ConstEach, "query"},
                 std::pair{Situation::Phase, "phase"}, std::pair{Situation::Flush, "flush"},
                 std::pair{Situation::Observer, "observer"});
    const Situation during = situation;
    throws<InvalidOperation>({word}, [&] { runDuring(during, scene, [&] { scene.world.createEntity(); }); });
}

TEST_CASE("phases and queries nest, and the guard lasts until the outermost ends, with no flush") {
    Scene scene;
    World& world = scene.world;
    world.spawn(with(HEALTH, 1));
    world.runPhase([&] {
        world.runPhase([&] { world.query(HEALTH).each([&](int&) { world.deferCreateEntity(); }); });
        CHECK_THROWS_AS(world.createEntity(), InvalidOperation);
    });
    CHECK(world.memberCount() == 1);
    world.flush();
    CHECK(world.memberCount() == 2);
}

TEST_CASE("leaving a range-for early releases the guard") {
    Scene scene{ANY_STORE_KIND};
    const EntityId first = scene.world.spawn(with(HEALTH, 1));
    scene.world.spawn(with(HEALTH, 2));
    for (auto [id, health] : scene.world.query(HEALTH)) {
        if (id == first) {
            health = 9;
            break;
        }
    }
    CHECK(scene.world.removeComponent(first, HEALTH) == 9);
}

TEST_CASE("a teardown queue keeps a member that the guard refuses") {
    Scene scene;
    EntityTeardownQueue queue;
    const EntityPtr entity = scene.world.createEntity();
    scene.world.runPhase([&] {
        entity->disposeDeferred(queue);
        CHECK_THROWS_AS(queue.flush(), InvalidOperation);
    });
    CHECK(scene.world.owns(entity));
    queue.flush();
    CHECK(scene.state() == "0/0");
}

} // namespace guard_test
