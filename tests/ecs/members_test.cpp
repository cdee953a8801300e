#include "fixture.hpp"

#include <type_traits>

namespace members_test {

using namespace ecs_fixture;

static_assert(!std::is_copy_constructible_v<World> && !std::is_move_constructible_v<World>);
static_assert(std::is_base_of_v<IEntityWorldOwner, World>);

TEST_CASE("createEntity makes an active root that the World keeps alive") {
    World world;
    const std::weak_ptr<Entity> watched = world.createEntity();
    const EntityPtr entity = watched.lock();
    REQUIRE(entity);
    CHECK(entity->state() == EntityState::Active);
    CHECK(entity->parent() == nullptr);
    CHECK(world.owns(entity));
    CHECK(world.resolve(world.idOf(entity)) == entity.get());
    CHECK(world.entityCount() == 1);
}

TEST_CASE("adoptEntity activates a detached tree, whose hooks already see the membership") {
    Scene scene;
    const EntityPtr ship = makeRecording(scene.log, "ship");
    const EntityPtr gun = makeRecording(scene.log, "gun");
    gun->attach(ship);
    scene.log.take();
    scene.log.when("ship:activate", [&] { scene.world.put(ship, HEALTH, 1); });
    const EntityId id = scene.world.adoptEntity(*ship);
    CHECK(scene.log.take() == "ship:activate gun:activate");
    CHECK(scene.world.getRequired(id, HEALTH) == 1);
    CHECK(!scene.world.owns(gun));
    CHECK(scene.world.memberCount() == 1);
}

TEST_CASE("adoptEntity refuses all but a detached root and a member's child") {
    Scene scene;
    World other;
    const auto refuses = [&](EntityRef entity, const char* word) {
        scene.refuses<InvalidOperation>({"World::adoptEntity", word}, [&] { scene.world.adoptEntity(entity); });
    };
    refuses(scene.world.createEntity(), "removeEntity");
    refuses(other.createEntity(), "removeEntity");
    scene.refuses<StaleHandle>({"World::adoptEntity", "null"}, [&] { scene.world.adoptEntity(EntityPtr{}); });
    Entity onStack;
    refuses(onStack, "makeEntity");
    const EntityPtr loose = makeEntity();
    const EntityPtr child = makeEntity();
    child->attach(loose);
    refuses(child, "detach");
    loose->activate();
    refuses(loose, "detach");
    child->reparent(other.createEntity());
    refuses(child, "detach");
    loose->dispose();
    refuses(loose, "disposed");
}

TEST_CASE("removeEntity releases the id and indexed components, and keeps the object for another World") {
    Scene scene{ANY_STORE_KIND};
    World other;
    const EntityPtr entity = scene.recording("e");
    const EntityId id = scene.world.idOf(entity);
    entity->addComponent(ARMOUR, 4);
    const EffectHandle effect = entity->addEffect(Empty{}, 3);
    scene.world.put(entity, HEALTH, 1);
    bool aliveInHook = false;
    scene.log.when("e:deactivate", [&] { aliveInHook = scene.world.get(id, HEALTH) != nullptr; });

    CHECK(scene.world.removeEntity(id) == entity);
    CHECK(aliveInHook);
    CHECK(scene.log.take() == "e:deactivate");
    CHECK(entity->state() == EntityState::Detached);
    CHECK(scene.state() == "0/0");

    other.adoptEntity(entity);
    CHECK(*entity->getComponent(ARMOUR) == 4);
    CHECK(effect.remainingTicks() == 3U);
    CHECK(scene.world.adoptEntity(other.removeEntity(entity)) != id);
    CHECK(scene.world.resolve(id) == nullptr);
    CHECK(scene.world.get(entity, HEALTH) == nullptr);
}

TEST_CASE("dropping what removeEntity returns disposes the entity") {
    Scene scene;
    const EntityId id = scene.world.idOf(scene.recording("e"));
    scene.world.removeEntity(id);
    CHECK(scene.log.take() == "e:deactivate e:dispose");
}

TEST_CASE("entities is a copy of the roots in adoption order") {
    Scene scene;
    World& world = scene.world;
    const EntityPtr early = world.createEntity();
    const EntityPtr second = world.createEntity();
    const std::vector<EntityPtr> before = world.entities();
    world.disposeEntity(early);
    const EntityId spawned = world.spawn(with(HEALTH, 1));
    const EntityPtr recycled = world.createEntity();
    CHECK(before == std::vector{early, second});
    CHECK(scene.rootIds() == Ids{world.idOf(second), spawned, world.idOf(recycled)});
}

TEST_CASE("a nested member keeps its id and components, and is no root") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityPtr ship = world.createEntity();
    const EntityId turret = world.spawn(with(HEALTH, 5));
    world.resolve(turret)->reparent(ship);
    CHECK(idsOf(world.query(HEALTH).activeOnly()) == Ids{turret});
    CHECK(world.entityCount() == 1);
    CHECK(world.memberCount() == 2);
    CHECK(world.entities() == std::vector{ship});

    world.resolve(turret)->reparent(world.createEntity());
    CHECK(world.entityCount() == 2);
    CHECK(world.getRequired(turret, HEALTH) == 5);
}

TEST_CASE("a member's parent must be a member of the same World") {
    Scene scene;
    World other;
    const EntityPtr member = scene.recording("member");
    const EntityPtr unownedChild = makeEntity();
    unownedChild->attach(scene.world.createEntity());
    for (const EntityPtr& parent : {makeEntity(), other.createEntity(), unownedChild}) {
        scene.refuses<InvalidOperation>({"reparent", "same World"}, [&] { member->reparent(parent); });
    }
    member->deactivate();
    scene.refuses<InvalidOperation>({"attach", "same World"}, [&] { member->attach(unownedChild); });
    const EntityPtr grandchild = scene.memberUnder(scene.memberUnder(member));
    scene.refuses<InvalidOperation>({"cycle"}, [&] { member->reparent(grandchild); });
}

TEST_CASE("removing or disposing a member releases the members below it") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityPtr fleet = world.createEntity();
    const EntityPtr ship = scene.memberUnder(fleet);
    const EntityPtr turret = scene.memberUnder(ship);
    const EntityId turretId = world.idOf(turret);
    world.put(turret, HEALTH, 1);
    const auto checkOutcome = [&] {
        CHECK(!world.isAlive(turretId));
        CHECK(!world.owns(turret));
        CHECK(scene.state() == "1/1 (0v1)");
    };
    SECTION("removeEntity") {
        world.removeEntity(ship);
        CHECK(turret->parent() == ship.get());
        CHECK(turret->state() == EntityState::Detached);
        checkOutcome();
    }
    SECTION("disposeEntity") {
        world.disposeEntity(ship);
        CHECK(turret->state() == EntityState::Disposed);
        checkOutcome();
    }
    SECTION("Entity::dispose") {
        ship->dispose();
        checkOutcome();
    }
}

TEST_CASE("detaching a nested member leaves an inactive root member, last in entities") {
    Scene scene;
    World& world = scene.world;
    const EntityPtr ship = world.createEntity();
    const EntityPtr turret = scene.memberUnder(ship);
    const EntityPtr later = world.createEntity();
    world.put(turret, HEALTH, 1);
    turret->detach();
    CHECK(world.entities() == std::vector{ship, later, turret});
    CHECK(turret->state() == EntityState::Detached);
    CHECK(world.query(HEALTH).count() == 1);
    CHECK(world.query(HEALTH).activeOnly().count() == 0);
    turret->activate();
    CHECK(world.query(HEALTH).activeOnly().count() == 1);
}

TEST_CASE("adoptEntity takes a member's child where it stands") {
    Scene scene;
    const EntityPtr ship = scene.world.createEntity();
    const bool active = GENERATE(true, false);
    if (!active) {
        ship->deactivate();
    }
    const EntityPtr gun = makeRecording(scene.log, "gun");
    gun->attach(ship);
    scene.log.take();
    scene.world.put(scene.world.adoptEntity(gun), HEALTH, 1);
    CHECK(scene.log.take().empty());
    CHECK(gun->parent() == ship.get());
    CHECK(scene.world.entityCount() == 1);
    CHECK(scene.world.memberCount() == 2);
    CHECK(scene.world.query(HEALTH).activeOnly().count() == (active ? 1U : 0U));
}

TEST_CASE("activeOnly follows the activity of a member's ancestors") {
    Scene scene{ANY_STORE_KIND};
    const EntityPtr ship = scene.world.createEntity();
    scene.world.put(scene.memberUnder(ship), HEALTH, 1);
    ship->deactivate();
    CHECK(scene.world.query(HEALTH).count() == 1);
    CHECK(scene.world.query(HEALTH).activeOnly().count() == 0);
    ship->activate();
    CHECK(scene.world.query(HEALTH).activeOnly().count() == 1);
}

TEST_CASE("a chain of 100,000 members is linked and disposed by commands without recursion") {
    World world;
    const EntityId top = world.spawn();
    EntityId bottom = top;
    for (int depth = 1; depth < 100'000; ++depth) {
        const EntityId child = world.deferSpawn();
        world.deferReparent(child, std::exchange(bottom, child));
    }
    world.flush();
    CHECK(world.entityCount() == 1);
    world.deferDisposeEntity(top);
    CHECK(world.isPendingDispose(bottom));
    world.flush();
    CHECK(world.memberCount() == 0);
}

TEST_CASE("a chain of 100,000 members is activated, given a context and let go without recursion") {
    static constexpr ContextKey<int> GRAVITY{"gravity"};
    const EntityPtr top = makeEntity();
    {
        World world;
        world.registerStore(HEALTH, StoreLayout::Pooled);
        world.adoptEntity(top);
        top->deactivate();
        EntityPtr bottom = top;
        EntityId lowerHalf;
        for (int depth = 1; depth < 100'000; ++depth) {
            const EntityPtr child = world.resolve(world.spawn(with(HEALTH, depth)))->share();
            child->reparent(std::exchange(bottom, child));
            lowerHalf = depth == 50'000 ? world.idOf(child) : lowerHalf;
        }
        top->activate();
        world.setContext(GRAVITY, 10);
        CHECK(world.query(HEALTH).activeOnly().count() == 99'999);
        CHECK(*bottom->getContext(GRAVITY) == 10);
        world.removeEntity(lowerHalf); // and dropped
        CHECK(bottom->state() == EntityState::Disposed);
        CHECK(world.memberCount() == 50'000);
    }
    CHECK(top->state() == EntityState::Disposed);
}

TEST_CASE("a World that lives long takes no other's ids for its own, however many come and go") {
    World lasting;
    lasting.spawn();
    int mistaken = 0;
    for (int count = 0; count < 4100; ++count) {
        World passing;
        mistaken += lasting.isAlive(passing.spawn()) ? 1 : 0;
    }
    CHECK(mistaken == 0);
}

} // namespace members_test
