#pragma once

// How the game talks to the player and the player to the game. None of this is saved or rewound.

#include "state.hpp"

#include <string>

namespace arena {

struct Input {
    Vec move;
    bool fire = false;
};

/// What the HUD always shows. It is published whole when any of it changes, so it is right after a rewind too.
struct Status {
    int score = 0;
    int wave = 0;
    int hp = 0;
    int fullHp = 0;
    int overdriveTicks = 0;

    bool operator==(const Status&) const = default;
};

struct Reward {
    Vec place;
    std::string text;
};

struct Hit {};

inline constexpr ContextKey<Input> INPUT{"input"};
inline constexpr EventKey<Status> STATUS_CHANGED{"statusChanged"};
inline constexpr EventKey<std::string> WAVE_BEGAN{"waveBegan"};
inline constexpr EventKey<Reward> REWARDED{"rewarded"};
inline constexpr EventKey<Hit> HIT{"hit"}; // on the craft's own scope

/// Publishes to the World, unless the player has seen this tick before.
template <class T>
void announce(World& world, const EventKey<T>& key, const T& event) {
    if (!world.isReplaying()) {
        world.events().publish(key, event);
    }
}

inline Status statusOf(const World& world) {
    const Match& match = world.getRequiredContext(MATCH);
    Status status{.score = match.score, .wave = match.wave};
    world.query(PILOT, HULL).each([&](const Pilot& pilot, const Hull& hull) {
        status.hp = hull.hp;
        status.fullHp = hull.full;
        status.overdriveTicks = pilot.overdriveTicks;
    });
    return status;
}

} // namespace arena
