#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/sorting.hpp>
#include <gamekit/spatial.hpp>
#include <gamekit/timers.hpp>

#include <array>
#include <thread>
#include <vector>

namespace timers_and_neighbours_test {

using namespace gamekit;

using Point = std::array<int, 2>;

constexpr ComponentKey<Point> AT{"at"};
constexpr timers::Key<EntityId> CALLS{"calls"};

struct Town {
    Town() {
        schema.add(AT).add(CALLS).registerStores(world);
        world.setContext(CALLS, {});
        for (int number = 0; number < 600; ++number) {
            world.spawn(with(AT, {number * 7 % 40, number * 11 % 37}));
        }
        grid.update(world, AT);
    }

    void visit(const Point& at) {
        const auto tick = static_cast<std::uint64_t>(at[1]);
        for (const EntityId other : grid.within(at, 2)) {
            timers::deferPost(world, CALLS, tick, other);
        }
        if (at[0] == 3) {
            const timers::Handle handle = timers::post(world, CALLS, tick, grid.nearest(at, 1).first());
            timers::cancel(world, CALLS, {handle.tick, handle.number - 1});
        } else if (const std::optional<EntityId> called =
                       at[0] == 5 ? timers::takeDue(world, CALLS, tick) : std::nullopt) {
            world.deferDisposeEntity(*called);
        }
    }

    Schema schema;
    World world;
    spatial::Grid<Point> grid;
};

TEST_CASE("visitors of eachParallel search, post, cancel and take with the serial result") {
    Town serial;
    serial.world.query(AT).each([&](const Point& at) { serial.visit(at); });
    serial.world.flush();
    CHECK(serial.world.memberCount() < 600);

    for (const std::size_t threadCount : {1U, 4U}) {
        const auto executor = [threadCount](std::size_t count, const auto& task) {
            std::vector<std::thread> threads;
            while (threads.size() < std::min(threadCount, count)) {
                threads.emplace_back(task, threads.size());
            }
            for (std::thread& thread : threads) {
                thread.join();
            }
        };
        Town parallel;
        parallel.world.query(AT).eachParallel(executor, [&](const Point& at) { parallel.visit(at); });
        parallel.world.flush();
        CHECK(parallel.schema.checksum(parallel.world) == serial.schema.checksum(serial.world));
    }
}

TEST_CASE_METHOD(Town, "a system that declares its keys needs to write only what a sorted visit does") {
    static constexpr ComponentKey<int> rank{"rank"};
    world.registerStore(rank);
    const EntityId ranked = world.spawn(with(AT, {-1, -1}), with(rank, 0));
    QuerySorter<int> sorter;
    const auto byX = [](const auto& at, const auto& /*rank*/) { return at[0]; };
    const auto runWith = [&](auto visitor) {
        PhaseSchedule schedule = createConventionalSchedule();
        const auto system = [&](World&, float, std::uint64_t) {
            grid.update(world.query(AT));
            sorter.each(world.query(AT, rank), byX, visitor);
        };
        schedule.addSystem("simulate", system).reads(AT).writes(rank);
        schedule.run(world, 1, 0);
    };
    runWith([](const Point& /*at*/, int& place) { ++place; });
    CHECK(world.getRequired(ranked, rank) == 1);
    CHECK(grid.within({-1, -1}, 0).first() == ranked);
    CHECK_THROWS_WITH(runWith([](Point& at, int& /*place*/) { at = {}; }), ContainsSubstring("\"at\""));
    CHECK(world.getRequired(ranked, AT)[0] == -1);
}

TEST_CASE("another thread may read and destroy a snapshot while its queue goes on changing") {
    Town town;
    for (std::uint64_t tick = 0; tick < 500; ++tick) {
        timers::post(town.world, CALLS, tick, {});
    }
    const std::uint64_t expected = town.schema.checksum(town.world);
    Snapshot snapshot;
    town.schema.capture(town.world, snapshot);
    std::uint64_t seen = 0;
    std::thread reader{[&] {
        seen = town.schema.checksum(snapshot);
        snapshot = Snapshot{};
    }};
    for (std::uint64_t tick = 0; tick < 3000 && timers::takeDue(town.world, CALLS, tick); ++tick) {
        timers::post(town.world, CALLS, tick + 500, {});
    }
    reader.join();
    CHECK(seen == expected);
}

} // namespace timers_and_neighbours_test
