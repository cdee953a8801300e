// The twin of with_gamekit.cpp.
#include <entt/entity/registry.hpp>

#include <cstdio>

struct Position {
    float x, y;
};

struct Velocity {
    float x, y;
};

int main() {
    entt::registry registry;
    for (int i = 0; i < 100; ++i) {
        const entt::entity entity = registry.create();
        registry.emplace<Position>(entity, Position{static_cast<float>(i), 0});
        registry.emplace<Velocity>(entity, Velocity{1, 2});
    }
    float sum = 0;
    registry.view<Position, Velocity>().each([&](Position& position, Velocity& velocity) {
        position.x += velocity.x;
        position.y += velocity.y;
        sum += position.x + position.y;
    });
    std::printf("%g\n", static_cast<double>(sum));
}
