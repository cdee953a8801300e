#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/ecs/world.hpp>

#include <utility>

namespace settle_test {

using namespace gamekit;
using support::messageOf;

constexpr ComponentKey<int> FUSE{"fuse"};

/// A World in which each member spawns the next, one flush later, until the fuse is burnt down.
struct Chain {
    Chain() {
        world.registerStore(FUSE);
        world.onAdded(FUSE, [this](EntityId, int& left) {
            if (left > 1) {
                world.deferSpawn(with(FUSE, left - 1));
            }
        });
    }

    World world;
};

TEST_CASE_METHOD(Chain, "settle applies what observers defer, which flush leaves pending") {
    CHECK_FALSE(world.hasPendingCommands());
    world.deferSpawn(with(FUSE, 5));
    CHECK(std::as_const(world).hasPendingCommands());
    world.flush();
    CHECK(world.memberCount() == 1);
    CHECK(world.hasPendingCommands());
    world.settle();
    CHECK(world.memberCount() == 5);
    CHECK_FALSE(world.hasPendingCommands());
}

TEST_CASE_METHOD(Chain, "settle makes 1,000 flushes at most, then names what is pending and keeps it") {
    world.deferSpawn(with(FUSE, 1000));
    world.settle();
    CHECK(world.memberCount() == 1000);

    world.deferSpawn(with(FUSE, 1001));
    CHECK_THAT(messageOf<CapacityExceeded>([&] { world.settle(); }),
               ContainsSubstring("World::settle: commands are still pending after 1000 flushes") &&
                   ContainsSubstring("on entity 2000v1"));
    CHECK(world.memberCount() == 2000);
    world.settle();
    CHECK(world.memberCount() == 2001);
}

TEST_CASE_METHOD(Chain, "settle reports a conflict under its own name, and is refused under the guard") {
    const EntityId member = world.spawn(with(FUSE, 1));
    world.deferPutComponent(member, FUSE, 1);
    CHECK_THAT(messageOf<BatchConflict>([&] { world.settle(); }), ContainsSubstring("World::settle"));
    CHECK_FALSE(world.hasPendingCommands());
    world.runPhase([&] { CHECK_THROWS_AS(world.settle(), InvalidOperation); });
}

TEST_CASE_METHOD(Chain, "the guard advises an exclusive system only where that would help") {
    const auto refusal = [&] { return messageOf<InvalidOperation>([&] { world.spawn(with(FUSE, 1)); }); };
    world.spawn(with(FUSE, 1));
    world.runPhase([&] {
        CHECK_THAT(refusal(), ContainsSubstring("during a phase; use deferSpawn, or make the system exclusive"));
        world.query(FUSE).each([&](int&) {
            CHECK_THAT(refusal(), ContainsSubstring("during a query") && !ContainsSubstring("exclusive"));
        });
    });
}

} // namespace settle_test
