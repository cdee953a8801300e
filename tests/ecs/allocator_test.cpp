#include "fixture.hpp"

namespace allocator_test {

using namespace ecs_fixture;

constexpr std::uint32_t MORE_THAN_ALL_GENERATIONS = 1U << 21;

TEST_CASE("an allocator counts up from 0 and reuses the lowest free index with a new generation") {
    EntityAllocator allocator;
    Ids ids;
    for (std::uint32_t index = 0; index < 2100; ++index) {
        ids.push_back(allocator.allocate());
        REQUIRE(ids.back().index() == index);
    }
    for (const std::uint32_t index : {2050U, 64U, 1024U, 63U, 1023U}) {
        allocator.release(ids[index]);
    }
    CHECK(allocator.size() == 2095);
    for (const std::uint32_t index : {63U, 64U, 1023U, 1024U, 2050U}) {
        const EntityId reused = allocator.allocate();
        CHECK(reused.index() == index);
        CHECK(reused > ids[index]);
        CHECK(allocator.isAlive(reused));
        CHECK(!allocator.isAlive(ids[index]));
    }
    CHECK(allocator.allocate().index() == 2100);
}

TEST_CASE("an allocator refuses to release a null, stale or foreign id") {
    EntityAllocator allocator;
    EntityAllocator other;
    const EntityId live = allocator.allocate();
    const EntityId stale = allocator.allocate();
    allocator.release(stale);
    const EntityId foreign = other.allocate();
    REQUIRE(text(foreign) == text(live));
    for (const EntityId id : {EntityId{}, stale, foreign}) {
        CHECK(!allocator.isAlive(id));
        throws<StaleHandle>({"EntityAllocator::release", "isAlive"}, [&] { allocator.release(id); });
    }
    CHECK(allocator.isAlive(live));
    CHECK(allocator.size() == 1);
}

TEST_CASE("a slot whose generations run out is retired, also across shrinkToFit") {
    World world;
    const EntityId first = world.spawn();
    EntityId last = first;
    EntityId current = first;
    bool ascending = true;
    for (std::uint32_t round = 0; round < MORE_THAN_ALL_GENERATIONS && current.index() == first.index(); ++round) {
        world.disposeEntity(current);
        last = std::exchange(current, world.spawn());
        ascending = ascending && current > last;
    }
    CHECK(ascending);
    REQUIRE(current.index() == first.index() + 1);

    world.disposeEntity(current);
    world.shrinkToFit();
    const EntityId fresh = world.spawn();
    CHECK(fresh.index() != first.index());
    CHECK(world.isAlive(fresh));
    for (const EntityId old : {first, last, current}) {
        CHECK(world.resolve(old) == nullptr);
    }
}

TEST_CASE("free indices are reused before new ones, however far apart they lie") {
    EntityAllocator allocator;
    Ids ids(70'000);
    for (EntityId& id : ids) {
        id = allocator.allocate();
    }
    allocator.release(ids.front());
    allocator.release(ids.back());
    CHECK(allocator.allocate().index() == 0);
    CHECK(allocator.allocate().index() == 69'999);
    CHECK(allocator.allocate().index() == 70'000);
}

} // namespace allocator_test
