#pragma once

// The game that the frame row plays: six components, five shapes, and what its systems do to one entity.

#include "harness/scene.hpp"

namespace bench::frame {

/// Half of the entities at first live this many frames, so about 1% of all expire in each.
inline constexpr std::uint32_t LIFESPAN = 50;

/// The side of the square field.
inline constexpr float FIELD = 1024;

struct Thrust {
    static constexpr const char* LABEL = "thrust";
    float x, y;
};

struct Sprite {
    static constexpr const char* LABEL = "sprite";
    float phase, depth;
};

struct Lifetime {
    static constexpr const char* LABEL = "lifetime";
    std::uint32_t framesLeft;
    std::uint32_t seed; ///< Decides the replacement, so that the order of visits doesn't.
};

inline constexpr auto ACCELERATE = [](Thrust& thrust, Velocity& velocity) {
    velocity.x += thrust.x * DELTA;
    velocity.y += thrust.y * DELTA;
};

inline constexpr auto BOUNCE = [](Position& position, Velocity& velocity) {
    velocity.x = position.x < 0 || position.x > FIELD ? -velocity.x : velocity.x;
    velocity.y = position.y < 0 || position.y > FIELD ? -velocity.y : velocity.y;
};

inline constexpr auto BURN = [](Health& health, Position& position) { health.points -= position.x * (DELTA / FIELD); };

inline constexpr auto HEAL = [](Health& health) {
    health.points = (std::min)(health.points + (DELTA / 2), health.limit);
};

inline constexpr auto ANIMATE = [](Sprite& sprite, Position& position) {
    sprite.phase += DELTA;
    sprite.depth = position.y;
};

/// Passes a bullet's or a particle's components to `spawn`.
template <class Spawn>
void spawnShortLived(std::uint32_t seed, std::uint32_t frames, Spawn spawn) {
    const std::uint64_t dice = scramble(seed);
    const Position position = positionOf(dice & 0xFFFFFU);
    const Velocity velocity = velocityOf(seed);
    const Lifetime lifetime{frames, static_cast<std::uint32_t>(dice >> 32U)};
    if (dice % 5 < 3) {
        spawn(position, velocity, lifetime);
    } else {
        spawn(position, velocity, lifetime, Thrust{0, -8}, Sprite{});
    }
}

/// Passes the heirs of an expired entity to `spawn`. For one lifespan the short-lived grow by half, and for the next
/// they shrink back, which leaves holes.
template <class Spawn>
void spawnHeirs(std::uint32_t seed, std::uint64_t tick, Spawn spawn) {
    const bool rising = tick / LIFESPAN % 2 == 0;
    const std::uint64_t dice = scramble(~std::uint64_t{seed}) % 6;
    if (rising || dice >= 2) {
        spawnShortLived(seed, LIFESPAN, spawn);
    }
    if (rising && dice < 3) {
        spawnShortLived(~seed, LIFESPAN, spawn);
    }
}

/// Spawns 30% bullets, 20% particles, 20% ships, 20% scenery and 10% towers, in random order.
template <class Library>
void populate(Library& library, std::size_t size) {
    for (const std::size_t serial : randomPicks(size, size)) {
        const Position position = positionOf(scramble(serial) & 0xFFFFFU);
        const std::size_t tenth = serial * 10 / size;
        if (tenth < 5) {
            const auto seed = static_cast<std::uint32_t>(serial);
            spawnShortLived(seed, 1 + (seed % LIFESPAN), [&](auto... values) { library.spawn(values...); });
        } else if (tenth < 7) {
            library.spawn(position, velocityOf(serial), Thrust{1, 2}, Health{80, 100}, Sprite{});
        } else if (tenth < 9) {
            library.spawn(position, Sprite{});
        } else {
            library.spawn(position, Health{400, 500}, Sprite{});
        }
    }
}

} // namespace bench::frame
