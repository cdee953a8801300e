#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>

namespace departures_test {

using namespace gamekit;

constexpr ComponentKey<int> HP{"hp"};

TEST_CASE("disposing a member from the observer of its own removal does nothing") {
    World world;
    world.registerStore(HP);
    world.onRemoved(HP, [&](EntityId id, int& /*hp*/) { world.disposeEntity(id); });
    const EntityPtr removed = world.removeEntity(world.spawn(with(HP, 1)));
    CHECK(removed->state() == EntityState::Detached);
    CHECK(world.memberCount() == 0);
}

TEST_CASE("a pending disposal by object follows it to a new id, and one by id does not") {
    World world;
    const EntityPtr byObject = world.createEntity();
    const EntityPtr byId = world.createEntity();
    world.deferDisposeEntity(byObject);
    world.deferDisposeEntity(world.idOf(byId));
    CHECK(world.isPendingDispose(byId));
    CHECK(world.isPendingDispose(world.adoptEntity(world.removeEntity(byObject))));
    CHECK_FALSE(world.isPendingDispose(world.adoptEntity(world.removeEntity(byId))));
    world.flush();
    CHECK(byObject->state() == EntityState::Disposed);
    CHECK(world.owns(byId));
}

} // namespace departures_test
