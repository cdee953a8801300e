// Systems that declare their keys, on two oneTBB threads, against the same systems with no declarations on one.
#include "frame_rules.hpp"
#include "harness/with_gamekit.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cmath>
#include <deque>
#include <functional>

namespace bench {
namespace {

using namespace frame;
using gamekit::World;

void onTwoThreads(std::size_t taskCount, const std::function<void(std::size_t)>& task) {
    static tbb::task_arena arena{2}; // a game's job system outlives its frames
    arena.execute([&] { tbb::parallel_for(std::size_t{0}, taskCount, task); });
}

float lengthOf(float x, float y) {
    return std::sqrt((x * x) + (y * y));
}

// The whole frame's rules do a multiply-add or two. Four of them are replaced here by what a game would write.

constexpr auto STEER = [](const Thrust& thrust, Velocity& velocity) {
    const float heading = std::atan2(velocity.y, velocity.x);
    const float drag = 1 / (1 + (lengthOf(velocity.x, velocity.y) * DELTA / 8));
    velocity.x = (velocity.x + (thrust.x * std::cos(heading) * DELTA)) * drag;
    velocity.y = (velocity.y + (thrust.y * std::sin(heading) * DELTA)) * drag;
};

constexpr auto DRIFT = [](Position& position, const Velocity& velocity) {
    const float x = position.x + FIELD;
    const float y = position.y + FIELD;
    const float current = std::sin(position.y / 64) / (1 + lengthOf(x, y));
    position.x += (velocity.x - (y * current)) * DELTA;
    position.y += (velocity.y + (x * current)) * DELTA;
};

constexpr auto SCORCH = [](Health& health, const Position& position) {
    for (int fire = 0; fire < 8; ++fire) {
        const float place = FIELD * static_cast<float>(fire) / 8;
        health.points -= DELTA / (1 + lengthOf(position.x - place, position.y - place));
    }
};

constexpr auto BOB = [](Sprite& sprite, const Position& position) {
    sprite.phase = std::fmod(sprite.phase + DELTA, 1.0F);
    sprite.depth = position.y + std::sin(sprite.phase * 6.283F);
};

enum class Threads : std::uint8_t {
    None,    ///< No declarations and no executor.
    Systems, ///< Systems overlap.
    Both,    ///< They also use eachParallel.
};

template <Threads Plan>
class Game : public GamekitWith<Position, Velocity, Thrust, Health, Sprite, Lifetime> {
public:
    Game() {
        addRule<Velocity, Thrust>([](Velocity& velocity, const Thrust& thrust) { STEER(thrust, velocity); });
        addRule<Position, Velocity>(DRIFT);
        addRule<Velocity, Position>([](Velocity& velocity, Position position) { BOUNCE(position, velocity); });
        addRule<Health, Position>(SCORCH);
        addRule<Health>(HEAL);
        addRule<Sprite, Position>(BOB);
        const gamekit::SystemHandle expire = schedule_.addSystem("simulate", replaceExpired);
        if constexpr (Plan != Threads::None) {
            expire.writes(KEY<Lifetime>);
        }
    }

    void runFrame() {
        Plan == Threads::None ? schedule_.run(world, DELTA, tick_++)
                              : schedule_.run(world, DELTA, tick_++, onTwoThreads);
    }

private:
    template <class Written, class... Read, class Visitor>
    void addRule(Visitor visitor) {
        const gamekit::SystemHandle system =
            schedule_.addSystem("simulate", [visitor](World& target, float, std::uint64_t) {
                if constexpr (Plan == Threads::Both) {
                    target.query(KEY<Written>, KEY<Read>...).eachParallel(onTwoThreads, visitor);
                } else {
                    target.query(KEY<Written>, KEY<Read>...).each(visitor);
                }
            });
        if constexpr (Plan != Threads::None) {
            system.writes(KEY<Written>).reads(KEY<Read>...);
        }
    }

    static void replaceExpired(World& target, float /*delta*/, std::uint64_t tick) {
        target.query(KEY<Lifetime>).each([&](Id id, Lifetime& lifetime) {
            if (--lifetime.framesLeft == 0) {
                target.deferDisposeEntity(id);
                spawnHeirs(lifetime.seed, tick, [&]<class... Components>(Components... values) {
                    target.deferSpawnNoId(gamekit::with(KEY<Components>, values)...);
                });
            }
        });
    }

    gamekit::PhaseSchedule schedule_ = gamekit::createConventionalSchedule();
    std::uint64_t tick_ = 0;
};

template <Threads Plan>
Digest play(Meter& meter, std::size_t size) {
    Game<Plan> game;
    populate(game, size * 4 / 5);
    const auto runFrames = [&](std::uint32_t count) {
        for (std::uint32_t i = 0; i < count; ++i) {
            game.runFrame();
        }
    };
    runFrames(LIFESPAN);
    // A sleeping worker can take milliseconds to get a core of its own, so small sizes have more samples.
    for (std::size_t sample = 0; sample < 1 + (200'000 / size); ++sample) {
        meter.time(size * 2 * LIFESPAN, [&] { runFrames(2 * LIFESPAN); });
    }
    return digestOf<Position, Velocity>(game) + digestOf<Health, Position>(game) + digestOf<Sprite, Position>(game) +
           digestOf<Lifetime>(game);
}

/// 200 systems that do nothing. With `Keys`, each writes one of so many keys and reads another. It counts the
/// executor's own time too.
template <std::size_t Keys>
Digest runEmptySystems(Meter& meter, std::size_t /*size*/) {
    constexpr std::size_t systemCount = 200;
    constexpr std::size_t runCount = 1000;
    std::deque<gamekit::ContextKey<int>> keys;
    while (keys.size() < Keys) {
        keys.emplace_back("key");
    }
    World world;
    gamekit::PhaseSchedule schedule = gamekit::createConventionalSchedule();
    for (std::size_t number = 0; number < systemCount; ++number) {
        const gamekit::SystemHandle system =
            schedule.addSystem("simulate", [](World&, float, std::uint64_t) {}).reads();
        if constexpr (Keys != 0) {
            system.writes(keys[scramble(number) % Keys]).reads(keys[scramble(~number) % Keys]);
        }
    }
    // The mean of many runs, since the quickest would be one in which the second thread never woke.
    meter.time(systemCount * runCount, [&] {
        for (std::size_t run = 0; run < runCount; ++run) {
            schedule.run(world, DELTA, run, onTwoThreads);
        }
    });
    return 0;
}

} // namespace

std::vector<Row> rows() {
    return {{"systems/frame", {{"gamekit", play<Threads::Both>}, {"serial", play<Threads::None>}}, 2},
            {"systems/overlap-only", {{"gamekit", play<Threads::Systems>}, {"serial", play<Threads::None>}}, 2},
            {"systems/empty", {{"gamekit", runEmptySystems<0>}}},
            {"systems/empty-tangled", {{"gamekit", runEmptySystems<20>}}}};
}

} // namespace bench
