#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/timers.hpp>

#include <new>
#include <string>

namespace timers_faults_test {

using namespace gamekit;
using namespace faults;

constexpr timers::Key<std::string> NOTES{"notes"};
constexpr const char* NOTE = "too long to lie within a string";

struct Office {
    /// A snapshot shares all of it.
    explicit Office(std::uint64_t waiting) {
        schema.add(NOTES);
        world.setContext(NOTES, {});
        for (std::uint64_t tick = 0; tick < waiting; ++tick) {
            timers::post(world, NOTES, tick, NOTE);
        }
        schema.capture(world, snapshot);
    }

    Schema schema;
    World world;
    Snapshot snapshot;
};

/// Fails each allocation of each step in turn. A step that fails must change nothing, and work when it is tried again.
void failEachAllocation(std::uint64_t waiting, std::initializer_list<void (*)(World&)> steps) {
    Office office{waiting};
    const std::uint64_t first = office.schema.checksum(office.world);
    for (const auto step : steps) {
        step(office.world);
    }
    const std::uint64_t last = office.schema.checksum(office.world);

    int failures = 0;
    for (bool failed = true; failed; failures += failed ? 1 : 0) {
        failed = false;
        Office tried{waiting};
        fuse = {Fault::Allocation, failures + 1};
        for (const auto step : steps) {
            try {
                step(tried.world);
            } catch (const std::bad_alloc&) {
                failed = true;
                step(tried.world);
            }
        }
        fuse = {};
        REQUIRE(tried.schema.checksum(tried.world) == last);
        REQUIRE(tried.schema.checksum(tried.snapshot) == first);
    }
    CHECK(failures > 3);
}

TEST_CASE("a queue that runs out of memory loses no post and repeats none") {
    const auto post = [](World& world) { timers::post(world, NOTES, 900, NOTE); };
    const auto defer = [](World& world) { timers::deferPost(world, NOTES, 20, NOTE); };
    const auto deferLater = [](World& world) { timers::deferPost(world, NOTES, 900, NOTE); };
    const auto flush = [](World& world) { world.flush(); };
    const auto take = [](World& world) { static_cast<void>(timers::takeDue(world, NOTES, 99)); };
    const auto cancel = [](World& world) { timers::cancel(world, NOTES, {17, 18}); };
    for (const std::uint64_t waiting : {0U, 32U, 48U}) { // the root is missing, the root is full, a leaf is full
        failEachAllocation(waiting, {post, take, cancel});
        failEachAllocation(waiting, {defer, deferLater, flush, take});
    }
}

TEST_CASE("a rollback copies what was posted and taken, not what waits") {
    const auto bytesOfATick = [](std::uint64_t waiting) {
        Office office{waiting};
        const std::size_t before = heap::liveBytes();
        static_cast<void>(heap::takePeakBytes());
        timers::post(office.world, NOTES, waiting / 2, *timers::takeDue(office.world, NOTES, 0));
        office.schema.restore(office.world, office.snapshot);
        office.schema.capture(office.world, office.snapshot);
        return heap::takePeakBytes() - before;
    };
    CHECK(bytesOfATick(20'000) < 3 * bytesOfATick(200));
}

} // namespace timers_faults_test
