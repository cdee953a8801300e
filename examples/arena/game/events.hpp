#pragma once

// How the game talks to the player and the player to the game. None of this is saved or rewound.

#include "state.hpp"

#include <gamekit/net.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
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

inline constexpr ContextKey<std::array<Input, MAX_PLAYERS>> INPUTS{"inputs"}; // by seat
inline constexpr ContextKey<net::Cues*> CUES{"cues"};                         // only in a session or a replay
inline constexpr EventKey<Status> STATUS_CHANGED{"statusChanged"};
inline constexpr EventKey<std::string> WAVE_BEGAN{"waveBegan"};
inline constexpr EventKey<Reward> REWARDED{"rewarded"};
inline constexpr EventKey<EntityId> CRAFT_HIT{"craftHit"};

inline const Input& inputOf(const World& world, const Pilot& pilot) {
    return world.getRequiredContext(INPUTS).at(pilot.seat);
}

/// Publishes to the World, once. With other players that takes a cue, since their deeds first happen in a replay.
template <class T>
void announce(World& world, const EventKey<T>& key, const T& event) {
    if (net::Cues* const* cues = world.getContext(CUES)) {
        (*cues)->add(key, event);
    } else if (!world.isReplaying()) {
        world.events().publish(key, event);
    }
}

inline Status statusOf(World& world, std::uint32_t seat) {
    const Match& match = world.getRequiredContext(MATCH);
    Status status{.score = match.score, .wave = match.wave};
    world.query(PILOT, HULL).each([&](Entity& ship, const Pilot& pilot, const Hull& hull) {
        if (pilot.seat != seat) {
            return;
        }
        status.hp = hull.hp;
        status.fullHp = hull.full;
        if (pilot.overdrives > 0) {
            for (const EffectHandle& effect : ship.effects().list()) { // the others are over in a few ticks
                status.overdriveTicks =
                    std::max(status.overdriveTicks, static_cast<int>(effect.remainingTicks().value_or(0)));
            }
        }
    });
    return status;
}

} // namespace arena
