#include "fixture.hpp"

namespace spawn_no_id_test {

using namespace ecs_fixture;

Definitions ships() {
    Definitions definitions;
    definitions.define("turret").set(ARMOUR, 3);
    definitions.define("ship").set(HEALTH, 9).set(NAME, "ship").child("turret").child("turret");
    return definitions;
}

TEST_CASE("spawns without an id give the World that spawns with one give") {
    const StoreKind kind = ANY_STORE_KIND;
    const Definitions definitions = ships();
    Scene early{kind};
    Scene late{kind};
    for (int number = 0; number < 400; ++number) {
        early.world.deferSpawn(with(HEALTH, number), with(NAME, std::string(40, 'x')));
        definitions.deferInstantiate(early.world, "ship", with(HEALTH, -number));
        early.world.deferSpawn();
        late.world.deferSpawnNoId(with(HEALTH, number), with(NAME, std::string(40, 'x')));
        definitions.deferInstantiateNoId(late.world, "ship", with(HEALTH, -number));
        late.world.deferSpawnNoId();
    }
    CHECK(late.world.memberCount() == 0);
    early.world.flush();
    late.world.flush();
    CHECK(late.world.memberCount() == 2000);
    CHECK((late.state() == early.state()));
    CHECK(late.world.definitionOf(idsOf(late.world.query(ARMOUR)).back()) == "turret");
}

TEST_CASE("a spawn without an id is born in command order, and takes its id after those given earlier") {
    Scene scene;
    World& world = scene.world;
    const EntityId victim = world.spawn(with(HEALTH, 0));
    std::string born;
    world.onAdded(HEALTH, [&](EntityId id, int& health) { born += std::to_string(health) + "=" + text(id) + " "; });
    world.deferDisposeEntity(victim);
    world.deferSpawnNoId(with(HEALTH, 1));
    world.deferSpawn(with(HEALTH, 2));
    world.deferSpawnNoId(with(HEALTH, 3));
    world.flush();
    CHECK(born == "1=2v1 2=1v1 3=3v1 ");
}

TEST_CASE("a dropped spawn without an id uses up no id and frees its values") {
    static constexpr ComponentKey<std::shared_ptr<int>> SHARED{"shared"};
    const auto token = std::make_shared<int>();
    Scene scene{StoreKind::Paged, {.capacity = 3}};
    World& world = scene.world;
    world.registerStore(SHARED);
    world.deferSpawnNoId(with(SHARED, token));
    ships().deferInstantiateNoId(world, "ship", with(SHARED, token));
    CHECK(token.use_count() == 3);
    if (GENERATE(true, false)) {
        scene.rejectsBatch({"deferSpawnNoId: ", "full"});
    } else {
        world.discardCommands();
    }
    CHECK(token.use_count() == 1);
    CHECK(text(world.spawn(with(ARMOUR, 1))) == "0v1");
}

TEST_CASE("a spawn without an id reports bad keys and names at once") {
    Scene scene;
    World& world = scene.world;
    throws<MissingRegistration>({"deferSpawnNoId", "unregistered"},
                                [&] { world.deferSpawnNoId(with(HEALTH, 1), with(UNREGISTERED, 1)); });
    throws<DuplicateRegistration>({"deferSpawnNoId", "health"},
                                  [&] { world.deferSpawnNoId(with(HEALTH, 1), with(HEALTH, 2)); });
    throws<MissingRegistration>({"deferInstantiateNoId", "raft"}, [&] { ships().deferInstantiateNoId(world, "raft"); });
    CHECK(!world.hasPendingCommands());
}

TEST_CASE("an instance without an id is what its definition was when it was deferred") {
    Scene scene;
    Definitions definitions = ships();
    definitions.deferInstantiateNoId(scene.world, "turret");
    definitions.edit("turret").set(ARMOUR, 4);
    definitions.deferInstantiateNoId(scene.world, "turret");
    definitions = {};
    scene.world.flush();
    CHECK(scene.state() == "2/2 0v1.armour=3 1v1.armour=4 (0v1) (1v1)");
}

} // namespace spawn_no_id_test
