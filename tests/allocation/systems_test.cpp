#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>

namespace allocation_systems_test {

using namespace gamekit;

constexpr ComponentKey<int> AGE{"age"};
constexpr ComponentKey<char> LETTER{"letter"};

constexpr auto BACKWARDS = [](std::size_t count, const auto& task) {
    while (count-- > 0) {
        task(count);
    }
};

/// Its systems spawn "a", "bb", "c" and "d" on each tick, and dispose those of the tick before.
struct Game {
    Game() {
        world.registerStore(AGE);
        world.registerStore(LETTER);
        world.spawn(with(AGE, 0));
        world.spawn(with(AGE, 0));
        schedule.addPhase("simulate");
        add([this] { world.deferSpawnNoId(with(LETTER, 'a')); }).reads(AGE);
        add([this] {
            world.query(AGE).eachParallel(BACKWARDS, [this](int&) { world.deferSpawnNoId(with(LETTER, 'b')); });
        }).writes(AGE);
        add([this] { world.deferSpawnNoId(with(LETTER, 'c')); }).reads();
        add([this] {
            world.deferSpawnNoId(with(LETTER, 'd'));
            world.query().with(LETTER).each([this](EntityId id) { world.deferDisposeEntity(id); });
        }).reads(AGE);
    }

    template <class Work>
    SystemHandle add(Work work) {
        return schedule.addSystem("simulate", [work](World&, float, std::uint64_t) { work(); });
    }

    void run(bool parallel) { parallel ? schedule.run(world, 1, 0, BACKWARDS) : schedule.run(world, 1, 0); }

    std::string flushedLetters() {
        world.flush();
        std::string letters;
        world.query(LETTER).each([&](char letter) { letters += letter; });
        return letters;
    }

    World world;
    PhaseSchedule schedule;
};

TEST_CASE("a warm run of systems that declare their keys allocates nothing") {
    const bool parallel = GENERATE(false, true);
    Game game;
    const auto tenTicks = [&] {
        for (int tick = 0; tick < 10; ++tick) {
            game.run(parallel);
            game.world.flush();
        }
    };
    tenTicks();
    CHECK(heap::allocationsOf(tenTicks) == 0);
    CHECK(game.world.memberCount() == 7);
}

TEST_CASE("out of memory, such a run keeps a beginning of the serial commands, and the next is whole") {
    const bool parallel = GENERATE(false, true);
    int step = 1;
    for (bool failed = true; failed; ++step) {
        CAPTURE(step);
        const std::size_t before = heap::liveBytes();
        bool isBeginning = false;
        bool isWhole = false;
        {
            Game game;
            faults::fuse = {faults::Fault::Allocation, step};
            try {
                game.run(parallel);
                failed = false;
            } catch (const std::bad_alloc&) {
                failed = true;
            }
            faults::fuse = {};
            const std::string kept = game.flushedLetters();
            isBeginning = failed ? std::string{"abbcd"}.starts_with(kept) : kept == "abbcd";
            game.run(parallel);
            isWhole = game.flushedLetters() == "abbcd";
        }
        const std::size_t after = heap::liveBytes();
        CHECK(after == before);
        CHECK(isBeginning);
        CHECK(isWhole);
    }
    CHECK(step > 8);
}

TEST_CASE("a declaration that runs out of memory declares nothing") {
    Game game;
    const SystemHandle system = game.add([&] { game.world.deferSpawn(with(LETTER, 'e')); });
    faults::fuse = {faults::Fault::Allocation, 1};
    bool failed = false;
    try {
        system.writes(AGE, LETTER);
    } catch (const std::bad_alloc&) {
        failed = true;
    }
    faults::fuse = {};
    CHECK(failed);
    game.run(true);
    CHECK(game.flushedLetters().size() == 6);
}

} // namespace allocation_systems_test
