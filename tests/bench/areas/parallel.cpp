// A compute-bound visitor on two oneTBB threads, against the same visitor on one.
#include "harness/with_gamekit.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cmath>

namespace bench {
namespace {

/// A sleeping worker can take milliseconds to get a core of its own, so small sizes run for as long as large ones.
std::size_t samplesFor(std::size_t size) {
    return 3 + (3'000'000 / size);
}

/// A few steps of an orbit around a point outside the field. Each step needs the one before.
constexpr auto ORBIT = [](Position& position, Velocity& velocity) {
    for (int step = 0; step < 4; ++step) {
        const float x = position.x + 100;
        const float y = position.y + 100;
        const float pull = DELTA / std::sqrt((x * x) + (y * y));
        velocity.x -= x * pull;
        velocity.y -= y * pull;
        MOVE(position, velocity);
    }
};

Digest onTwoThreads(Meter& meter, std::size_t size) {
    static tbb::task_arena arena{2}; // a game's job system outlives its frames
    const auto executor = [](std::size_t taskCount, const auto& task) {
        arena.execute([&] { tbb::parallel_for(std::size_t{0}, taskCount, [&](std::size_t i) { task(i); }); });
    };
    Gamekit library;
    spawnMovers(library, size);
    for (std::size_t sample = 0; sample < samplesFor(size); ++sample) {
        meter.time(size, [&] { library.world.query(KEY<Position>, KEY<Velocity>).eachParallel(executor, ORBIT); });
    }
    return digestOf<Position, Velocity>(library);
}

Digest onOneThread(Meter& meter, std::size_t size) {
    Gamekit library;
    spawnMovers(library, size);
    for (std::size_t sample = 0; sample < samplesFor(size); ++sample) {
        meter.time(size, [&] { library.each<Position, Velocity>(ORBIT); });
    }
    return digestOf<Position, Velocity>(library);
}

} // namespace

std::vector<Row> rows() {
    return {{"parallel/each", {{"gamekit", onTwoThreads}, {"each", onOneThread}}}};
}

} // namespace bench
