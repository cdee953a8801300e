// Two runners race to a line, and each is disposed on crossing it.

#include <gamekit/gamekit.hpp>

#include <cstdint>
#include <cstdio>

using namespace gamekit;

struct Runner {
    const char* name;
    float speed;
};

inline constexpr ComponentKey<Runner> RUNNER{"runner"};
inline constexpr ComponentKey<float> DISTANCE{"distance"};

void race(World& world, float delta, std::uint64_t tick) {
    world.query2(RUNNER, DISTANCE).each([&](EntityId id, Runner& runner, float& distance) {
        distance += runner.speed * delta;
        if (distance >= 10) {
            std::printf("%s finishes in tick %d\n", runner.name, static_cast<int>(tick));
            world.deferDisposeEntity(id);
        }
    });
}

int main() {
    World world;
    world.registerStore(RUNNER);
    world.registerStore(DISTANCE);
    world.spawn(with(RUNNER, Runner{"tortoise", 2}), with(DISTANCE, 0.0F));
    world.spawn(with(RUNNER, Runner{"hare", 5}), with(DISTANCE, 0.0F));

    PhaseSchedule schedule = createConventionalSchedule();
    schedule.addSystem("simulate", race);
    TickNode node;
    const WorldTicker ticker{node, world, schedule, 0.5F};
    while (world.entityCount() > 0 && ticker.tickCount() < 100) {
        node.tick();
    }
    std::printf("the race took %d ticks\n", static_cast<int>(ticker.tickCount()));
}
