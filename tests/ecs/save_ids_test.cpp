#include "fixture.hpp"

namespace save_ids_test {

using namespace ecs_fixture;

TEST_CASE("a save id names one member, until it is changed or taken away") {
    World world;
    const EntityId id = world.spawn();
    CHECK(world.saveIdOf(id).empty());
    world.setSaveId(id, "hero");
    world.setSaveId(id, "hero");
    CHECK(world.saveIdOf(world.resolve(id)) == "hero");
    CHECK(world.findBySaveId("hero") == id);
    world.setSaveId(id, world.saveIdOf(id).substr(1));
    CHECK(!world.findBySaveId("hero"));
    CHECK(world.findBySaveId("ero") == id);
    world.setSaveId(id, "");
    CHECK(world.saveIdOf(id).empty());
    CHECK(!world.findBySaveId("ero"));
    CHECK(!world.findBySaveId(""));
}

TEST_CASE("a save id is refused if it is taken or the member is stale") {
    Scene scene;
    World& world = scene.world;
    const EntityId hero = world.spawn();
    const EntityId rival = world.spawn();
    world.setSaveId(hero, "hero");
    world.setSaveId(rival, "rival");
    throws<DuplicateRegistration>({"setSaveId", "\"hero\"", text(hero), text(rival)},
                                  [&] { world.setSaveId(rival, "hero"); });
    throws<StaleHandle>({"setSaveId"}, [&] { world.setSaveId(scene.staleId(), "ghost"); });
    CHECK(world.saveIdOf(rival) == "rival");
    CHECK(world.findBySaveId("hero") == hero);
    CHECK(!world.findBySaveId("ghost"));
}

TEST_CASE("a save id goes with its member, and can be given again") {
    World world;
    Ids ids;
    for (int number = 0; number < 300; ++number) {
        ids.push_back(world.spawn());
        world.setSaveId(ids.back(), std::to_string(number));
    }
    for (std::size_t number = 0; number < ids.size(); number += 2) {
        world.disposeEntity(ids[number]);
        REQUIRE(world.saveIdOf(ids[number]).empty());
        REQUIRE(!world.findBySaveId(std::to_string(number)));
        ids[number] = world.spawn();
        REQUIRE(world.saveIdOf(ids[number]).empty());
        world.setSaveId(ids[number], std::to_string(number));
    }
    world.shrinkToFit();
    for (std::size_t number = 0; number < ids.size(); ++number) {
        REQUIRE(world.findBySaveId(std::to_string(number)) == ids[number]);
    }
}

} // namespace save_ids_test
