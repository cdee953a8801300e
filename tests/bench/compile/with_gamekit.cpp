// The smallest program whose compile time is measured. with_entt.cpp is its twin.
#include <cstdio>

#if defined(IMPORT_THE_MODULE)
#include <new>
#include <typeinfo>
import gamekit;
#elif defined(INCLUDE_ECS_ALONE)
#include <gamekit/ecs.hpp>
#else
#include <gamekit/gamekit.hpp>
#endif

struct Position {
    float x, y;
};

struct Velocity {
    float x, y;
};

constexpr gamekit::ComponentKey<Position> POSITION{"position"};
constexpr gamekit::ComponentKey<Velocity> VELOCITY{"velocity"};

int main() {
    gamekit::World world;
    world.registerStore(POSITION);
    world.registerStore(VELOCITY);
    for (int i = 0; i < 100; ++i) {
        world.spawn(gamekit::with(POSITION, {static_cast<float>(i), 0}), gamekit::with(VELOCITY, {1, 2}));
    }
    float sum = 0;
    world.query(POSITION, VELOCITY).each([&](Position& position, Velocity& velocity) {
        position.x += velocity.x;
        position.y += velocity.y;
        sum += position.x + position.y;
    });
    std::printf("%g\n", static_cast<double>(sum));
}
