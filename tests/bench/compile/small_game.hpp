#pragma once

// What the programs that save, play a session or inspect have in common with with_gamekit.cpp.

#include <gamekit/gamekit.hpp>

#include <cstdio>
#include <tuple>

struct Position {
    float x, y;
};

struct Velocity {
    float x, y;
};

template <>
inline constexpr auto gamekit::fields<Position> =
    std::tuple{gamekit::field("x", &Position::x), gamekit::field("y", &Position::y)};

template <>
inline constexpr auto gamekit::fields<Velocity> =
    std::tuple{gamekit::field("x", &Velocity::x), gamekit::field("y", &Velocity::y)};

inline constexpr gamekit::ComponentKey<Position> POSITION{"position"};
inline constexpr gamekit::ComponentKey<Velocity> VELOCITY{"velocity"};

inline gamekit::Schema setUp(gamekit::World& world) {
    gamekit::Schema schema;
    schema.add(POSITION).add(VELOCITY).registerStores(world);
    for (int i = 0; i < 100; ++i) {
        world.spawn(gamekit::with(POSITION, {static_cast<float>(i), 0}), gamekit::with(VELOCITY, {1, 2}));
    }
    return schema;
}

inline void moveAndPrint(gamekit::World& world) {
    float sum = 0;
    world.query(POSITION, VELOCITY).each([&](Position& position, Velocity& velocity) {
        position.x += velocity.x;
        position.y += velocity.y;
        sum += position.x + position.y;
    });
    std::printf("%g\n", static_cast<double>(sum));
}
