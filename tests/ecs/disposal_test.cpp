#include "fixture.hpp"

namespace disposal_test {

using namespace ecs_fixture;

TEST_CASE("disposeEntity releases the id before onDispose, and Entity::dispose after it") {
    Scene scene{ANY_STORE_KIND};
    const EntityPtr entity = scene.recording("e");
    const EntityId id = scene.world.idOf(entity);
    scene.world.put(id, HEALTH, 1);
    const auto note = [&] { scene.log.add(scene.world.get(id, HEALTH) != nullptr ? "alive" : "stale"); };
    scene.log.when("e:deactivate", [&] {
        note();
        scene.log.when("e:dispose", note);
    });
    SECTION("disposeEntity") {
        scene.world.disposeEntity(entity);
        CHECK(scene.log.take() == "e:deactivate alive e:dispose stale");
    }
    SECTION("Entity::dispose") {
        entity->dispose();
        CHECK(scene.log.take() == "e:deactivate alive e:dispose alive");
    }
    CHECK(entity->state() == EntityState::Disposed);
    CHECK(scene.state() == "0/0");
}

TEST_CASE("disposing a member from its own hooks does nothing more") {
    Scene scene;
    const EntityPtr entity = scene.recording("e");
    scene.log.when(GENERATE("e:deactivate", "e:dispose"), [&] {
        scene.world.disposeEntity(entity);
        entity->dispose();
    });
    scene.world.disposeEntity(entity);
    CHECK(scene.log.take() == "e:deactivate e:dispose");
}

TEST_CASE("a dying member's hook can spawn debris and dispose another tree") {
    Scene scene;
    const EntityPtr ship = scene.recording("ship");
    const EntityPtr escort = scene.recording("escort");
    EntityId debris;
    scene.log.when("ship:dispose", [&] {
        debris = scene.world.idOf(scene.world.createEntity());
        scene.world.disposeEntity(escort);
    });
    scene.world.disposeEntity(ship);
    CHECK(scene.rootIds() == Ids{debris});
}

TEST_CASE("a hook can't remove or dispose a member of the tree in transition, nor flush or close the World") {
    Scene scene;
    const EntityPtr ship = scene.recording("ship");
    const EntityPtr turret = scene.memberUnder(ship);
    scene.log.when("ship:deactivate", [&] {
        throws<InvalidOperation>({"removeEntity"}, [&] { scene.world.removeEntity(turret); });
        throws<InvalidOperation>({"disposeEntity"}, [&] { scene.world.disposeEntity(turret); });
        throws<InvalidOperation>({"World::dispose"}, [&] { scene.world.dispose(); });
        throws<InvalidOperation>({"World::flush", "hook"}, [&] { scene.world.flush(); });
    });
    ship->deactivate();
    CHECK(!scene.log.isWaiting());
    CHECK(scene.world.memberCount() == 2);
}

TEST_CASE("when the second of three onDispose hooks throws, all run, the id is stale and the error is rethrown") {
    static constexpr ComponentKey<Recorder> LAST{"last"};
    Scene scene;
    const EntityPtr entity = scene.recording("first");
    entity->addComponent(RECORDER, scene.log, "second");
    entity->addComponent(LAST, scene.log, "third");
    const EntityId id = scene.world.idOf(entity);
    scene.world.put(id, HEALTH, 1);
    scene.log.when("second:dispose", [] { throw Boom{}; });
    SECTION("disposeEntity") {
        CHECK_THROWS_AS(scene.world.disposeEntity(id), Boom);
    }
    SECTION("Entity::dispose") {
        CHECK_THROWS_AS(entity->dispose(), Boom);
    }
    SECTION("World::dispose") {
        scene.world.spawn(with(HEALTH, 2));
        CHECK_THROWS_AS(scene.world.dispose(), Boom);
    }
    CHECK_THAT(scene.log.take(), ContainsSubstring("first:dispose second:dispose third:dispose"));
    CHECK(!scene.world.isAlive(id));
    CHECK(scene.state() == "0/0");
}

TEST_CASE("adoption and removal complete although a hook throws") {
    Scene scene;
    const EntityPtr entity = makeRecording(scene.log, "e");
    scene.log.when("e:activate", [] { throw Boom{}; });
    CHECK_THROWS_AS(scene.world.adoptEntity(entity), Boom);
    CHECK(scene.state() == "1/1 (0v1)");
    scene.log.when("e:deactivate", [] { throw Boom{}; });
    CHECK_THROWS_AS(scene.world.removeEntity(entity), Boom);
    CHECK(scene.state() == "0/0");
}

TEST_CASE("the owner's hooks leave strangers alone, and don't release a member that is not disposed") {
    Scene scene;
    const EntityPtr member = scene.world.createEntity();
    const EntityPtr stranger = makeEntity();
    scene.world.beforeEntityDispose(*member);
    scene.world.onEntityDisposed(*stranger);
    scene.refuses<InvalidOperation>({"onEntityDisposed", "disposeEntity"},
                                    [&] { scene.world.onEntityDisposed(*member); });
    CHECK(scene.world.owns(member));
}

TEST_CASE("a disposed World has disposed its members, and takes no more") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityPtr entity = scene.recording("e");
    const EntityPtr nested = scene.memberUnder(entity);
    const EntityId id = world.spawn(with(HEALTH, 1));
    world.deferSpawn(with(HEALTH, 2));
    world.dispose();
    world.dispose();
    CHECK(scene.log.take() == "e:deactivate e:dispose");
    CHECK(world.isDisposed());
    CHECK(nested->state() == EntityState::Disposed);
    CHECK(world.resolve(id) == nullptr);
    CHECK(world.events().isClosed());

    scene.refuses<InvalidOperation>({"createEntity", "disposed"}, [&] { world.createEntity(); });
    scene.refuses<InvalidOperation>({"spawn", "disposed"}, [&] { world.spawn(with(HEALTH, 1)); });
    scene.refuses<InvalidOperation>({"adoptEntity", "disposed"}, [&] { world.adoptEntity(makeEntity()); });
    scene.refuses<InvalidOperation>({"registerStore", "disposed"}, [&] { world.registerStore(UNREGISTERED); });
    world.resize(10);
    CHECK_THROWS_AS(world.spawn(with(HEALTH, 1)), InvalidOperation);
    world.deferCreateEntity();
    world.flush();
    CHECK(scene.state() == "0/0");
}

TEST_CASE("a World disposes its roots in id order, not in adoption order") {
    Scene scene;
    const EntityPtr gap = scene.world.createEntity();
    const EntityPtr nested = scene.recording("nested");
    scene.recording("middle");
    nested->reparent(scene.recording("high"));
    gap->dispose();
    scene.recording("low");
    scene.world.dispose();
    CHECK(scene.log.take() == "low:deactivate low:dispose middle:deactivate middle:dispose "
                              "nested:deactivate high:deactivate nested:detach nested:dispose high:dispose");
}

TEST_CASE("a World's destructor disposes members that others still hold") {
    Log log;
    const EntityPtr entity = makeRecording(log, "e");
    World{}.adoptEntity(entity);
    CHECK(log.take() == "e:activate e:deactivate e:dispose");
    CHECK(entity->state() == EntityState::Disposed);
}

TEST_CASE("a component's destructor may read and defer, and what it removes from its dying entity is a no-op") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const bool deferred = GENERATE(false, true);
    const EntityId witness = world.spawn(with(HEALTH, 1));
    const EntityId victim = world.spawn(with(HEALTH, 2));
    const auto will = [&] {
        world.query(HEALTH).each([&](EntityId id, int& health) { CHECK(world.get(id, HEALTH) == &health); });
        CHECK(!world.removeComponent(victim, HEALTH));
        CHECK(!world.removeComponent(victim, WILL));
        CHECK(!world.storeRequired(UNREGISTERED).remove(victim));
        world.deferPutComponent(witness, ARMOUR, 7);
    };
    world.registerStore(UNREGISTERED);
    const auto checkOutcome = [&] {
        if (deferred) {
            world.deferDisposeEntity(victim);
            world.flush();
        } else {
            world.disposeEntity(victim);
        }
        CHECK(world.get(witness, ARMOUR) == nullptr);
        world.flush();
        CHECK(scene.state() == "1/1 0v1.health=1 0v1.armour=7 (0v1)");
    };
    SECTION("indexed") {
        world.put(victim, WILL, OnDestroy{will});
        checkOutcome();
    }
    SECTION("local") {
        world.resolve(victim)->addComponent(WILL, will);
        checkOutcome();
    }
    SECTION("indexed, on a member below") {
        world.put(scene.memberUnder(world.resolve(victim)->share()), WILL, OnDestroy{will});
        checkOutcome();
    }
}

TEST_CASE("a destructor that asks for its spawned entity's object gets one that ends disposed") {
    Scene scene{ANY_STORE_KIND};
    const EntityId id = scene.world.spawn();
    EntityPtr object;
    scene.world.put(id, WILL, OnDestroy{[&] { object = scene.world.resolve(id)->share(); }});
    scene.world.disposeEntity(id);
    CHECK(object->state() == EntityState::Disposed);
    CHECK(scene.state() == "0/0");
}

TEST_CASE("an observer finds a dying member the same, whether it was spawned or created") {
    const bool spawned = GENERATE(false, true);
    const bool closing = GENERATE(false, true);
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId id = spawned ? world.spawn() : world.idOf(world.createEntity());
    world.put(id, HEALTH, 1);
    EntityPtr object;
    world.onRemoved(HEALTH, [&](EntityId, int) {
        CHECK(world.query(HEALTH).activeOnly().count() == 0);
        object = world.resolve(id)->share();
        CHECK(object->state() == (closing ? EntityState::Disposed : EntityState::Detached));
        CHECK(object->events().isClosed() == closing);
        CHECK_THROWS_AS(object->addComponent(HEALTH, 2), InvalidOperation);
        CHECK_THROWS_AS(makeEntity()->attach(object), InvalidOperation);
        object->dispose();
    });
    closing ? world.dispose() : world.disposeEntity(id);
    REQUIRE(object);
    CHECK(object->state() == EntityState::Disposed);
    CHECK(world.memberCount() == 0);
}

TEST_CASE("destructors may read and defer while the World is destroyed, and their commands are dropped") {
    static constexpr ContextKey<OnDestroy> CONTEXT{"context"};
    static constexpr ComponentKey<Counted> COUNTED{"counted"};
    int alive = 0;
    int wills = 0;
    {
        Scene scene{ANY_STORE_KIND};
        World& world = scene.world;
        scene.add(COUNTED);
        const EntityId other = world.spawn(with(HEALTH, 1));
        const auto will = [&world, &wills, &alive, other] {
            ++wills;
            CHECK(world.query(HEALTH).count() == (world.get(other, HEALTH) != nullptr ? 1U : 0U));
            world.deferSpawn(with(COUNTED, Counted{alive}));
            world.deferPutComponent(world.deferCreateEntity(), COUNTED, Counted{alive});
            world.deferDisposeEntity(other);
        };
        world.spawn(with(WILL, OnDestroy{will}));
        world.createEntity()->addComponent(WILL, will);
        world.deferPutComponent(other, WILL, OnDestroy{will});
        world.setContext(CONTEXT, OnDestroy{will});
    }
    CHECK(wills == 4);
    CHECK(alive == 0);
}

TEST_CASE("a nested member's destructor may remove from the whole tree that leaves with it, and from no other") {
    static constexpr ContextKey<int> GRAVITY{"gravity"};
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityPtr fleet = world.createEntity();
    const EntityPtr ship = scene.memberUnder(fleet);
    const EntityPtr sibling = scene.memberUnder(ship);
    for (const EntityPtr& member : {fleet, ship, sibling}) {
        world.put(member, HEALTH, 1);
    }
    ship->addComponent(ARMOUR, 2);
    ship->setContext(GRAVITY, 3);
    bool disposing = true;
    const auto will = [&] {
        scene.log.add("will");
        CHECK(!world.removeComponent(ship, HEALTH));
        CHECK(!world.removeComponent(sibling, HEALTH));
        CHECK((!disposing || (!ship->removeComponent(ARMOUR) && !ship->removeContext(GRAVITY))));
        throws<InvalidOperation>({"deferRemoveComponent"}, [&] { world.removeComponent(fleet, HEALTH); });
    };
    world.put(scene.memberUnder(ship), WILL, OnDestroy{will});
    SECTION("disposeEntity") {
        world.disposeEntity(ship);
    }
    SECTION("Entity::dispose") {
        ship->dispose();
    }
    SECTION("removeEntity") {
        disposing = false;
        world.removeEntity(ship);
    }
    CHECK(scene.log.take() == "will");
    CHECK(scene.state() == "1/1 0v1.health=1 (0v1)");
}

} // namespace disposal_test
