#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>

#include <new>
#include <string>
#include <vector>

namespace sharing_faults_test {

using namespace gamekit;
using namespace faults;

constexpr ComponentKey<const int> TILE{"tile"};
constexpr ComponentKey<const std::string> SIGN{"sign"};

struct Level {
    explicit Level(int size) {
        schema.add(TILE).add(SIGN).registerStores(world);
        for (int number = 0; number < size; ++number) {
            last = world.spawn(with(TILE, number));
        }
        world.put(last, SIGN, "too long to lie within a string");
        schema.capture(world, first);
    }

    Schema schema;
    World world;
    EntityId last;
    Snapshot first;
    Snapshot second;
};

TEST_CASE("sharing that runs out of memory harms no snapshot, and no later one") {
    const std::vector<void (*)(Level&)> steps = {
        [](Level& level) { level.world.set(level.last, TILE, -1); },
        [](Level& level) { level.schema.capture(level.world, level.second); },
        [](Level& level) { level.world.disposeEntity(level.last); },
        [](Level& level) { static_cast<void>(level.schema.checksum(level.world)); },
        [](Level& level) { level.schema.restore(level.world, level.second); },
        [](Level& level) { level.world.set(level.last, TILE, -2); },
        [](Level& level) { level.schema.capture(level.world, level.second); },
    };
    Level model{1100};
    for (const auto step : steps) {
        step(model);
    }
    int failures = 0;
    for (bool failed = true; failed; failures += failed ? 1 : 0) {
        failed = false;
        Level level{1100};
        fuse = {Fault::Allocation, failures + 1};
        for (const auto step : steps) {
            try {
                step(level);
            } catch (const std::bad_alloc&) {
                failed = true;
                step(level);
            }
        }
        fuse = {};
        REQUIRE(level.schema.checksum(level.first) == model.schema.checksum(model.first));
        REQUIRE(level.schema.checksum(level.second) == model.schema.checksum(model.world));
        REQUIRE(level.schema.checksum(level.world) == model.schema.checksum(model.world));
    }
    CHECK(failures > 10);
}

TEST_CASE("a further snapshot takes memory for what has changed") {
    const auto bytesOfATick = [](int size) {
        Level level{size};
        const std::size_t before = heap::liveBytes();
        level.world.set(level.last, TILE, -1);
        level.schema.capture(level.world, level.second);
        return heap::liveBytes() - before;
    };
    CHECK(2 * bytesOfATick(32 * 1024) < 3 * bytesOfATick(1024));
}

} // namespace sharing_faults_test
