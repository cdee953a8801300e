#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>

#include <vector>

namespace relation_rollback_test {

using namespace gamekit;

constexpr RelationKey AIMS_AT{"aimsAt"};
constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};

struct Game {
    Game() { schema.add(AIMS_AT).add(OWNED_BY).registerStores(world); }

    Schema schema;
    World world;
    Snapshot snapshot;
};

TEST_CASE_METHOD(Game, "sources get their targets back when those that they have now don't survive a restore") {
    const EntityId before = world.spawn();
    std::vector<EntityId> sources(static_cast<std::size_t>(GENERATE(1, 200)));
    for (EntityId& source : sources) {
        world.relate(source = world.spawn(), AIMS_AT, before);
    }
    schema.capture(world, snapshot);
    const EntityId newcomer = world.spawn();
    for (const EntityId source : sources) {
        world.relate(source, AIMS_AT, newcomer);
    }

    schema.restore(world, snapshot);
    CHECK(world.targetOf(sources.back(), AIMS_AT) == before);
    CHECK(world.sourcesOf(before, AIMS_AT).size() == sources.size());
}

TEST_CASE_METHOD(Game, "a deferred relate takes a former member for gone, though another has its id by now") {
    const EntityId source = world.spawn();
    schema.capture(world, snapshot);
    const EntityPtr former = world.createEntity();
    const EntityId id = world.idOf(former);
    schema.restore(world, snapshot);
    REQUIRE(world.spawn() == id);

    world.deferRelate(source, AIMS_AT, former);
    world.flush();
    CHECK_FALSE(world.targetOf(source, AIMS_AT));
}

} // namespace relation_rollback_test
