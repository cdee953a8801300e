#include "random_schedules.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace tbb_test {

using namespace parallel_fixture;

// ThreadSanitizer can't see the synchronisation inside a prebuilt oneTBB, so its runs leave out the tag [tbb].

Executor onArena(tbb::task_arena& arena) {
    return [&arena](std::size_t count, const Task& task) {
        arena.execute([&] { tbb::parallel_for(std::size_t{0}, count, task); });
    };
}

TEST_CASE("eachParallel on oneTBB gives the World, ids and exception of each", "[tbb]") {
    const int threads = GENERATE(1, 2, 6);
    const tbb::global_control allowance{tbb::global_control::max_allowed_parallelism,
                                        static_cast<std::size_t>(threads)};
    tbb::task_arena arena{threads};
    checkAllVisitors(StoreKind::Paged, onArena(arena));
    if (threads == 6) {
        checkAllVisitors(StoreKind::Pooled, onArena(arena));
        checkAllVisitors(StoreKind::Custom, onArena(arena));
    }
}

TEST_CASE("a visitor may run a oneTBB loop of its own, during which its thread steals other tasks", "[tbb]") {
    const tbb::global_control allowance{tbb::global_control::max_allowed_parallelism, 4};
    tbb::task_arena arena{4};
    checkSameAsEach(StoreKind::Paged, onArena(arena), [](World& world, EntityId id, int& health) {
        tbb::parallel_for(0, health % 150 == 0 ? 16 : 0, [](int) { std::this_thread::yield(); });
        spawnAndLink(world, id, health);
    });
}

TEST_CASE("a visitor may wait for its turn after nested oneTBB loops that it isolates", "[tbb]") {
    const tbb::global_control allowance{tbb::global_control::max_allowed_parallelism, 8};
    tbb::task_arena arena{8};
    Crowd crowd;
    for (int frame = 0; frame < 10; ++frame) {
        crowd.world.query(HEALTH).eachParallel(onArena(arena), [&](int& health) {
            if (health % 300 == 0) {
                tbb::this_task_arena::isolate([] {
                    tbb::parallel_for(0, 6,
                                      [](int) { tbb::parallel_for(0, 3, [](int) { std::this_thread::yield(); }); });
                });
                crowd.world.deferSpawn(with(NAME, "shot"));
            }
        });
        crowd.world.flush();
    }
    CHECK(crowd.world.query(NAME).count() == 100);
}

TEST_CASE("random schedules on oneTBB give the serial checksums", "[tbb]") {
    const int threads = GENERATE(2, 8);
    const tbb::global_control allowance{tbb::global_control::max_allowed_parallelism,
                                        static_cast<std::size_t>(threads)};
    tbb::task_arena arena{threads};
    random_schedules::checkSchedules(100, 8, {onArena(arena)});
}

TEST_CASE("systems may run nested oneTBB loops of their own, without isolating them", "[tbb]") {
    const tbb::global_control allowance{tbb::global_control::max_allowed_parallelism, 4};
    tbb::task_arena arena{4};
    Scene scene;
    PhaseSchedule schedule = createConventionalSchedule();
    for (int number = 0; number < 12; ++number) {
        const SystemHandle system = schedule.addSystem("simulate", [number](World& world, float, std::uint64_t) {
            tbb::parallel_for(0, 6, [](int) { tbb::parallel_for(0, 3, [](int) { std::this_thread::yield(); }); });
            world.deferSpawnNoId(with(ARMOUR, number));
        });
        system.writes(number % 3 == 0 ? HEALTH : ARMOUR);
    }
    for (std::uint64_t tick = 0; tick < 10; ++tick) {
        schedule.run(scene.world, 1, tick, onArena(arena));
    }
    int ordered = 0;
    scene.world.query(ARMOUR).each([&](int number) { ordered += number == ordered % 12 ? 1 : 0; });
    CHECK(ordered == 120);
}

} // namespace tbb_test
