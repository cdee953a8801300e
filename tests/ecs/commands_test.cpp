#include "fixture.hpp"

namespace commands_test {

using namespace ecs_fixture;

enum class Departure { Earlier, DisposedInBatch, RemovedInBatch, AncestorDisposed, AncestorRemoved };

/// A World with a target that is stale by the time the next command plays, named by id or by object.
struct StaleTarget : Scene {
    StaleTarget() : Scene{ANY_STORE_KIND} {
        world.put(object, HEALTH, 1);
        const Departure departure = GENERATE(Departure::Earlier, Departure::DisposedInBatch, Departure::RemovedInBatch,
                                             Departure::AncestorDisposed, Departure::AncestorRemoved);
        if (departure == Departure::Earlier) {
            world.disposeEntity(object);
            heir = world.createEntity(); // takes the target's index
        } else if (departure == Departure::DisposedInBatch || departure == Departure::AncestorDisposed) {
            world.deferDisposeEntity(departure == Departure::DisposedInBatch ? object : ancestor);
        } else {
            world.deferRemoveEntity(departure == Departure::RemovedInBatch ? object : ancestor);
        }
    }

    /// Checks that the last command does nothing, and that one after it applies.
    void checkSkipped() {
        world.deferPutComponent(bystander, ARMOUR, 7);
        world.flush();
        CHECK(!world.isAlive(id));
        CHECK(world.query(HEALTH).count() == 0);
        CHECK(idsOf(world.query(ARMOUR)) == Ids{world.idOf(bystander)});
        CHECK(object->parent() != bystander.get());
        CHECK((!heir || (world.owns(heir) && heir->parent() == nullptr)));
    }

    EntityPtr bystander = world.createEntity();
    EntityPtr ancestor = world.createEntity();
    EntityPtr object = memberUnder(memberUnder(ancestor));
    EntityPtr heir;
    EntityId id = world.idOf(object);
    MemberRef target = GENERATE(true, false) ? MemberRef{id} : MemberRef{object};
};

TEST_CASE("a command whose target is stale by then is skipped, unless it is a put") {
    StaleTarget scene;
    World& world = scene.world;
    SECTION("deferPutComponent") {
        world.deferPutComponent(scene.target, ARMOUR, 2);
        scene.rejectsBatch({"deferPutComponent", "armour", text(scene.id), "stale", "deferSetComponent"});
    }
    SECTION("deferSetComponent") {
        world.deferSetComponent(scene.target, ARMOUR, 2);
        scene.checkSkipped();
    }
    SECTION("deferRemoveComponent") {
        world.deferRemoveComponent(scene.target, HEALTH);
        scene.checkSkipped();
    }
    SECTION("deferDisposeEntity") {
        world.deferDisposeEntity(scene.target);
        scene.checkSkipped();
    }
    SECTION("deferRemoveEntity") {
        world.deferRemoveEntity(scene.target);
        scene.checkSkipped();
    }
    SECTION("deferReparent") {
        world.deferReparent(scene.target, scene.bystander);
        scene.checkSkipped();
    }
}

TEST_CASE("deferReparent conflicts when the parent is stale by then") {
    StaleTarget scene;
    scene.world.deferReparent(scene.bystander, scene.target);
    scene.rejectsBatch({"deferReparent", "parent", text(scene.world.idOf(scene.bystander))});
}

TEST_CASE("deferPutComponent conflicts when the component is present by then") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    EntityId id = world.spawn();
    const auto checkOutcome = [&] {
        world.deferPutComponent(id, HEALTH, 2);
        scene.rejectsBatch({"World::flush", "deferPutComponent", "health", text(id), "deferSetComponent"});
    };
    SECTION("from before") {
        world.put(id, HEALTH, 1);
        checkOutcome();
    }
    SECTION("from a put") {
        world.deferPutComponent(world.resolve(id), HEALTH, 1);
        checkOutcome();
    }
    SECTION("from a set") {
        world.deferSetComponent(id, HEALTH, 1);
        checkOutcome();
    }
    SECTION("from a spawn") {
        id = world.deferSpawn(with(HEALTH, 1));
        checkOutcome();
    }
}

TEST_CASE("component commands apply in issue order, and are invisible until the flush") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId id = world.spawn(with(HEALTH, 1));
    const std::string before = scene.state();
    world.deferRemoveComponent(id, HEALTH);
    world.deferRemoveComponent(id, HEALTH);
    world.deferPutComponent(id, HEALTH, 2);
    world.deferSetComponent(id, ARMOUR, 3);
    world.deferSetComponent(id, ARMOUR, 4);
    world.deferRemoveComponent(id, NAME);
    world.deferPutComponent(id, NAME, "brief");
    world.deferRemoveComponent(id, NAME);
    CHECK(scene.state() == before);
    world.flush();
    CHECK(scene.state() == "1/1 0v1.health=2 0v1.armour=4 (0v1)");
    world.disposeEntity(id);
    CHECK(scene.state() == "0/0");
}

TEST_CASE("deferCreateEntity returns a detached object that later commands can name") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityPtr kept = world.deferCreateEntity();
    const EntityPtr brief = world.deferCreateEntity();
    world.deferPutComponent(kept, HEALTH, 1);
    world.deferPutComponent(brief, HEALTH, 2);
    world.deferDisposeEntity(brief);
    CHECK(kept->state() == EntityState::Detached);
    CHECK(!world.owns(kept));
    CHECK(scene.state() == "0/0");
    world.flush();
    CHECK(scene.state() == "1/1 0v1.health=1 (0v1)");
    CHECK(world.owns(kept));
    CHECK(brief->state() == EntityState::Disposed);
}

TEST_CASE("deferSpawn's id is live after the flush, and later commands can name it") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId ship = world.deferSpawn(with(HEALTH, 1));
    const EntityId turret = world.deferSpawn(with(HEALTH, 2));
    const EntityId brief = world.deferSpawn(with(HEALTH, 3));
    const EntityId direct = world.spawn(with(HEALTH, 4));
    world.deferPutComponent(turret, ARMOUR, 5);
    world.deferRemoveComponent(ship, HEALTH);
    world.deferReparent(turret, ship);
    world.deferReparent(brief, turret);
    world.deferDisposeEntity(brief);
    CHECK(world.resolve(ship) == nullptr);
    CHECK(scene.rootIds() == Ids{direct});
    scene.refuses<StaleHandle>({"flush"}, [&] { world.put(ship, ARMOUR, 1); });
    world.flush();
    CHECK(scene.state() == "3/2 1v1.health=2 3v1.health=4 1v1.armour=5 (3v1) (0v1 (1v1))");
}

TEST_CASE("deferRemoveEntity returns the object, which the same batch can adopt again under a new id") {
    Scene scene;
    World& world = scene.world;
    const EntityId id = world.spawn(with(HEALTH, 1));
    const EntityPtr entity = world.deferRemoveEntity(id);
    REQUIRE(entity.get() == world.resolve(id));
    SECTION("removed only") {
        world.flush();
        CHECK(entity->state() == EntityState::Detached);
        CHECK(scene.state() == "0/0");
    }
    SECTION("adopted again") {
        world.deferAdoptEntity(entity);
        world.deferPutComponent(entity, HEALTH, 2);
        world.deferSetComponent(id, HEALTH, 3);
        world.flush();
        CHECK(world.getRequired(entity, HEALTH) == 2);
    }
    CHECK(!world.isAlive(id));
}

TEST_CASE("deferReparent is judged on the tree as it will be") {
    Scene scene;
    World& world = scene.world;
    const EntityPtr a = world.createEntity();
    const EntityPtr b = scene.memberUnder(a);
    const EntityPtr c = world.createEntity();
    SECTION("its own parent") {
        world.deferReparent(c, c);
        scene.rejectsBatch({"deferReparent", "cycle"});
    }
    SECTION("a cycle made by two commands") {
        world.deferReparent(c, b);
        world.deferReparent(a, c);
        scene.rejectsBatch({"deferReparent", "cycle", "0v1"});
    }
    SECTION("a cycle avoided by an earlier command") {
        world.deferReparent(b, c);
        world.deferReparent(a, b);
        world.flush();
        CHECK(scene.state() == "3/1 (2v1 (1v1 (0v1)))");
    }
    SECTION("moved out of a doomed tree, and into it") {
        const EntityPtr d = world.createEntity();
        world.deferReparent(b, d);
        world.deferReparent(c, a);
        world.deferDisposeEntity(a);
        world.deferPutComponent(b, HEALTH, 1);
        world.deferSetComponent(c, HEALTH, 2);
        world.flush();
        CHECK(scene.state() == "2/1 1v1.health=1 (3v1 (1v1))");
    }
}

TEST_CASE("deferAdoptEntity adopts a root or a member's child") {
    Scene scene;
    const EntityPtr ship = makeEntity();
    const EntityPtr gun = makeEntity();
    gun->attach(ship);
    scene.world.deferAdoptEntity(ship);
    scene.world.deferAdoptEntity(gun);
    scene.world.deferPutComponent(gun, HEALTH, 1);
    scene.world.flush();
    CHECK(scene.state() == "2/1 1v1.health=1 (0v1 (1v1))");
    Entity onStack;
    scene.refuses<InvalidOperation>({"makeEntity"}, [&] { scene.world.deferAdoptEntity(onStack); });
}

TEST_CASE("deferAdoptEntity conflicts when the entity is disposed or owned by then") {
    Scene scene;
    World other;
    World& world = scene.world;
    const EntityPtr entity = makeEntity();
    std::string cause = "owns";
    const auto checkOutcome = [&] {
        world.deferAdoptEntity(entity);
        scene.rejectsBatch({"deferAdoptEntity", cause});
    };
    SECTION("disposed already") {
        entity->dispose();
        cause = "disposed";
        checkOutcome();
    }
    SECTION("disposed in the batch, with its parent") {
        entity->attach(world.createEntity());
        world.deferDisposeEntity(entity->parent());
        cause = "disposed";
        checkOutcome();
    }
    SECTION("adopted in the batch") {
        world.deferAdoptEntity(entity);
        checkOutcome();
    }
    SECTION("a member") {
        world.adoptEntity(entity);
        checkOutcome();
    }
    SECTION("another World's") {
        other.adoptEntity(entity);
        checkOutcome();
    }
}

TEST_CASE("a null target is treated as a stale one") {
    Scene scene;
    World& world = scene.world;
    const EntityId member = world.spawn();
    for (const MemberRef target : {MemberRef{EntityId{}}, MemberRef{EntityPtr{}}}) {
        world.deferSetComponent(target, HEALTH, 1);
        world.deferRemoveComponent(target, HEALTH);
        world.deferDisposeEntity(target);
        world.deferRemoveEntity(target);
        world.deferReparent(target, member);
        world.deferUnparent(target);
        world.deferSetActive(target, false);
        world.deferSetComponent(member, HEALTH, 7);
        world.flush();
        CHECK(world.removeComponent(member, HEALTH) == 7);
        world.deferPutComponent(target, HEALTH, 1);
        scene.rejectsBatch({"deferPutComponent", "stale"});
        world.deferReparent(member, target);
        scene.rejectsBatch({"deferReparent", "parent"});
    }
}

TEST_CASE("a target that was never this World's is a conflict for every command") {
    Scene scene;
    World other;
    World& world = scene.world;
    const EntityPtr member = world.createEntity();
    const EntityPtr foreign = other.createEntity();
    const EntityPtr loose = makeEntity();
    const Entity onStack;
    for (const MemberRef target :
         {MemberRef{other.idOf(foreign)}, MemberRef{foreign}, MemberRef{loose}, MemberRef{onStack}}) {
        world.deferPutComponent(target, HEALTH, 1);
        scene.rejectsBatch({"deferPutComponent", "never"});
        world.deferSetComponent(target, HEALTH, 1);
        scene.rejectsBatch({"deferSetComponent", "never"});
        world.deferRemoveComponent(target, HEALTH);
        scene.rejectsBatch({"deferRemoveComponent", "never"});
        world.deferDisposeEntity(target);
        scene.rejectsBatch({"deferDisposeEntity", "never"});
        world.deferRemoveEntity(target);
        scene.rejectsBatch({"deferRemoveEntity", "never"});
        world.deferReparent(target, member);
        scene.rejectsBatch({"deferReparent", "never"});
        world.deferReparent(member, target);
        scene.rejectsBatch({"deferReparent", "parent"});
    }
    CHECK(other.owns(foreign));
}

TEST_CASE("an unregistered store is a conflict, unless it is registered before the flush") {
    Scene scene;
    World& world = scene.world;
    const EntityId id = world.spawn();
    world.deferPutComponent(id, UNREGISTERED, 1);
    scene.rejectsBatch({"deferPutComponent", "unregistered", "registerStore"});
    world.deferSetComponent(id, UNREGISTERED, 1);
    scene.rejectsBatch({"deferSetComponent", "unregistered"});
    world.deferRemoveComponent(id, UNREGISTERED);
    scene.rejectsBatch({"deferRemoveComponent", "unregistered"});
    world.deferPutComponent(id, UNREGISTERED, 2);
    world.registerStore(UNREGISTERED);
    world.flush();
    CHECK(world.getRequired(id, UNREGISTERED) == 2);
}

TEST_CASE("capacity is counted command by command") {
    Scene scene{StoreKind::Paged, {.capacity = 2}};
    World& world = scene.world;
    const EntityPtr ship = world.createEntity();
    scene.memberUnder(ship);
    world.deferSpawn();
    world.deferDisposeEntity(ship);
    scene.rejectsBatch({"deferSpawn", "full", "resize"});
    world.deferCreateEntity();
    scene.rejectsBatch({"deferCreateEntity", "full"});

    world.deferDisposeEntity(ship);
    world.deferSpawn();
    world.deferCreateEntity();
    world.flush();
    CHECK(world.entityCount() == 2);
}

} // namespace commands_test
