#pragma once

// All that is saved and rewound. Speeds are in pixels or radians a second, and durations in ticks.

#include "vec.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/math.hpp>
#include <gamekit/timers.hpp>

#include <array>
#include <cstdint>
#include <string>

namespace arena {

using namespace gamekit;

inline constexpr int TICKS_PER_SECOND = 60;
inline constexpr std::uint32_t MAX_PLAYERS = 8;
inline constexpr Vec ARENA_SIZE{1024, 640};

using Color = std::array<std::uint8_t, 3>;

struct Pose {
    Vec at;
    float angle = 0;
};

/// Drawing blends the last two ticks' poses.
struct Body {
    Pose now;
    Pose before;
};

enum class Shape : std::uint8_t { Ship, Dart, Turret, Diamond, Hexagon, Cross, Star, Gear, Ring };

struct Look {
    Shape shape = Shape::Ring;
    float radius = 10;
    Color color{255, 255, 255};
};

struct Hull {
    int hp = 1;
    int full = 1;
    float radius = 10; // of what bullets can hit
};

struct Pilot {
    float speed = 0;
    int shieldTicks = 0;
    int overdrives = 0; // how many of those effects the ship has
    std::uint32_t seat = 0;
};

struct Enemy {
    float speed = 0;
    float orbit = 0; // the distance that it keeps from the player, or from the middle
    bool holdsMiddle = false;
    float spin = 0; // with none, it faces where it is going
    int points = 0;
    std::string drops; // a definition, or empty
};

/// A turret: a member nested under the craft that carries it.
struct Gun {
    Vec mount;
    float spin = 0; // with none, it aims at a foe
    int shots = 1;
    float spread = 0; // the angle between shots
    float bulletSpeed = 200;
    int reload = 60;
    int wait = 0;
};

struct Bullet {
    Color color{};
    bool hostile = false;
};

struct Spark {
    Color color{};
    int ticksLeft = 0;
};

struct PowerUp {
    int overdriveTicks = 0;
    int repairs = 0;
};

/// Its children are its squadrons.
struct Wave {
    std::string title;
    std::string next; // a definition
    bool begun = false;
};

struct Squadron {
    std::string enemy; // a definition
    int count = 1;
    int every = 60;
    int wait = 0; // from the start of the wave
};

struct Match {
    std::uint64_t tick = 0;
    std::uint64_t seed = 1;
    int score = 0;
    int wave = 0;

    float random(float lowest, float highest) {
        math::Random dice{seed};
        const float drawn = dice.between(lowest, highest);
        seed = dice.state;
        return drawn;
    }
};

inline constexpr ComponentKey<Body> BODY{"body"};
inline constexpr ComponentKey<Vec> VELOCITY{"velocity"};
inline constexpr ComponentKey<Look> LOOK{"look"};
inline constexpr ComponentKey<Hull> HULL{"hull"};
inline constexpr ComponentKey<Pilot> PILOT{"pilot"};
inline constexpr ComponentKey<Enemy> ENEMY{"enemy"};
inline constexpr ComponentKey<Gun> GUN{"gun"};
inline constexpr ComponentKey<Bullet> BULLET{"bullet"};
inline constexpr ComponentKey<Spark> SPARK{"spark"};
inline constexpr ComponentKey<PowerUp> POWER_UP{"powerUp"};
inline constexpr ComponentKey<Wave> WAVE{"wave"};
inline constexpr ComponentKey<Squadron> SQUADRON{"squadron"};
inline constexpr ContextKey<Match> MATCH{"match"};
inline constexpr timers::Key<EntityId> ARRIVALS{"arrivals"}; // the squadrons, each due when its next enemy is

/// For hooks, which are given only the object. Null if it is no member, or has no such component.
template <class T>
T* componentOf(Entity& member, const ComponentKey<T>& key) {
    World* world = World::of(member);
    return world != nullptr ? world->get(member, key) : nullptr;
}

inline Body bodyAt(Vec place, float angle = 0) {
    return {{place, angle}, {place, angle}};
}

/// Null while the seat is empty, or its ship is destroyed.
inline EntityId shipOf(const World& world, std::uint32_t seat) {
    EntityId ship;
    world.query(PILOT).each([&](EntityId id, const Pilot& pilot) { ship = pilot.seat == seat ? id : ship; });
    return ship;
}

/// Null if no player has a ship.
inline const Body* nearestPlayer(const World& world, Vec place) {
    const Body* nearest = nullptr;
    world.query(PILOT, BODY).each([&](const Pilot&, const Body& body) {
        if (nearest == nullptr || within(body.now.at, place, length(nearest->now.at - place))) {
            nearest = &body;
        }
    });
    return nearest;
}

} // namespace arena
