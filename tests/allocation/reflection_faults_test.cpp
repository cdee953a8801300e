#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"
#include "support/coded_types.hpp"
#include "support/every_kind.hpp"

#include <gamekit/reflection.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <string>
#include <utility>

namespace reflection_faults_test {

using namespace gamekit;
using namespace faults;

constexpr ComponentKey<support::EveryKind> ALL{"all"};
constexpr ComponentKey<support::Worker> WORKER{"worker"};
constexpr ComponentKey<support::Span> SPAN{"span"};
constexpr RelationKey LIKES{"likes"};

using Edit = std::function<void(reflection::Reflector&, EntityId)>;

/// Fails each allocation of the edit in turn. Returns how many there were.
int failEachAllocation(const Edit& edit) {
    for (int step = 1;; ++step) {
        Schema schema;
        World world;
        schema.add(ALL).add(WORKER).add(SPAN).add(LIKES).registerStores(world);
        const EntityId member = world.spawn(with(ALL, {}), with(WORKER, {}));
        world.getRequired(member, ALL).bits = {true, false, true};
        reflection::Reflector reflector{world, schema};
        const std::uint64_t before = schema.checksum(world);
        fuse = {Fault::Allocation, step};
        try {
            edit(reflector, member);
            fuse.remaining = 0;
            REQUIRE(schema.checksum(world) != before);
            return step - 1;
        } catch (const std::bad_alloc&) {
            REQUIRE(schema.checksum(world) == before);
        }
    }
}

TEST_CASE("an edit by path that runs out of memory changes nothing") {
    for (const char* path : {"span", "all.log[0]", "all.stock[a key that is too long to be kept inline]"}) {
        CHECK(failEachAllocation([&](auto& reflector, EntityId member) { reflector.add(member, path); }) > 0);
    }
    const auto writing = [](const char* path, const reflection::Scalar& value) {
        return failEachAllocation([&](auto& reflector, EntityId member) { reflector.write(member, path, value); });
    };
    CHECK(writing("all.title", std::string(100, 'x')) > 0);
    CHECK(writing("all.bits[1]", true) > 0);
    CHECK(writing("worker.seen[1]", 1) > 0);
    CHECK(writing("likes", reflection::Typed{"0v1"}) > 0);
}

TEST_CASE("memoryOf is close to what a snapshot allocates") {
    const bool owning = GENERATE(false, true);
    Schema schema;
    World world;
    schema.add(ALL).add(SPAN).add(LIKES).registerStores(world);
    EntityId previous = world.spawn();
    for (int count = 0; count < 3000; ++count) {
        const EntityId member = world.spawn(with(SPAN, {}));
        if (owning && count % 10 == 0) {
            support::EveryKind& all = world.put(member, ALL, {});
            all.title.assign(300, 'x');
            all.plates.resize(200);
            all.ranks = {1, 2, 3, 4, 5};
        }
        world.relate(member, LIKES, previous);
        if (count % 3 == 0) {
            world.reparent(member, std::exchange(previous, member));
        } else if (count % 7 == 0) {
            world.disposeEntity(member);
        }
    }
    Snapshot snapshot;
    const std::size_t before = heap::liveBytes();
    schema.capture(world, snapshot);
    const auto allocated = static_cast<double>(heap::liveBytes() - before);
    CHECK(static_cast<double>(reflection::memoryOf(snapshot)) == Approx(allocated).epsilon(0.25));
}

} // namespace reflection_faults_test
