#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/state/change_tracker.hpp>

#include <new>
#include <string>

namespace tracker_faults_test {

using namespace gamekit;
using namespace faults;

template <class T>
constexpr ComponentKey<T> VALUE{"value"};

/// Fails each allocation of a first poll and of a second in turn. Returns how many there were.
template <class T>
int failEachAllocation(const T& first, const T& second) {
    constexpr int members = 70;
    for (int step = 1;; ++step) {
        World world;
        world.registerStore(VALUE<T>);
        for (int count = 0; count < members; ++count) {
            world.spawn(with(VALUE<T>, first));
        }
        ChangeTracker tracker{world, VALUE<T>};
        int added = 0;
        int changed = 0;
        const auto visit = [&](EntityId, const T* before, const T*) { ++(before == nullptr ? added : changed); };
        const auto pollToTheEnd = [&] {
            try {
                tracker.poll(visit);
            } catch (const std::bad_alloc&) {
                tracker.poll(visit);
            }
        };
        fuse = {Fault::Allocation, step};
        pollToTheEnd();
        world.query(VALUE<T>).each([&](T& value) {
            const Unarmed unarmed;
            value = second;
        });
        pollToTheEnd();
        const bool blew = std::exchange(fuse.remaining, 0) == 0;
        REQUIRE(added == members);
        REQUIRE(changed == members);
        if (!blew) {
            return step - 1;
        }
    }
}

TEST_CASE("a poll that runs out of memory loses no difference and repeats none") {
    CHECK(failEachAllocation(1, 2) > 4);
    CHECK(failEachAllocation(std::string(30, 'a'), std::string(90, 'b')) > 200);
}

TEST_CASE("a warm tracker of plain data allocates nothing, and gives its memory back when its World has gone") {
    auto world = std::make_unique<World>();
    world->registerStore(VALUE<int>);
    EntityId last;
    for (int count = 0; count < 20'000; ++count) {
        last = world->spawn(with(VALUE<int>, count));
    }
    ChangeTracker tracker{*world, VALUE<int>};
    int reports = 0;
    const auto poll = [&] { tracker.poll([&](EntityId, const int*, const int*) { ++reports; }); };
    poll();
    world->query(VALUE<int>).each([](int& value) { ++value; });
    world->disposeEntity(last);
    world->spawn(with(VALUE<int>, 0));
    CHECK(heap::allocationsOf(poll) == 0);
    CHECK(reports == 40'001);

    world.reset();
    const std::size_t before = heap::liveBytes();
    poll();
    CHECK(heap::liveBytes() + (std::size_t{20'000} * 2 * sizeof(int)) <= before);
}

} // namespace tracker_faults_test
