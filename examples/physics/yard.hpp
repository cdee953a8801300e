#pragma once

#include "jolt_physics.hpp"

#include <gamekit/net.hpp>

#include <cmath>
#include <cstdint>

namespace physics {

struct Input {
    bool toss = false;
    std::int8_t aim = 0;
};

struct Tally {
    int born = 0, died = 0;
};

inline constexpr gamekit::ComponentKey<int> STOREY{"storey"};
inline constexpr gamekit::ComponentKey<int> TICKS_LEFT{"ticksLeft"};
inline constexpr gamekit::ContextKey<Tally> TALLY{"tally"};
inline constexpr int STOREYS = 10;

/// A stack of boxes, and beside it a heap on which players toss crates that last a few seconds.
struct Yard {
    Yard() { schema.add(STOREY).add(TICKS_LEFT).add(TALLY).registerStores(world); }

    void build() {
        world.setContext(TALLY, {});
        world.spawn(with(BOX, {.halfSize = {50, 1, 50}, .mass = 0}), with(MOTION, {.position = {0, -1, 0}}));
        for (int storey = 0; storey < STOREYS; ++storey) {
            world.spawn(with(BOX, {}), with(MOTION, {.position = {0, heightOf(storey), 0}}), with(STOREY, storey));
        }
    }

    void step(const gamekit::net::Tick<Input>& tick) {
        Tally& tally = *world.getContext(TALLY);
        for (const auto& player : tick.players) {
            if (player.pressed(&Input::toss)) {
                // Each seat has a size of its own, so a rollback may give an id to another shape.
                const auto seat = static_cast<float>(player.seat);
                const float half = 0.3F + (0.1F * seat);
                const float aim = static_cast<float>(player.input.aim) / 128;
                const Motion tossed{{12, 3, 2 * (seat - 1)}, {aim, 1, 2 * (1 - seat)}, {aim, 1, 0}};
                world.spawn(with(BOX, {{half, half, half}}), with(MOTION, tossed), with(TICKS_LEFT, 150));
                ++tally.born;
            }
        }
        physics.step(1.0F / 60);
        world.query(TICKS_LEFT).each([&](gamekit::EntityId id, int& ticksLeft) {
            if (--ticksLeft == 0) {
                world.deferDisposeEntity(id);
                ++tally.died;
            }
        });
    }

    /// How many of the stack's boxes are where they were put.
    [[nodiscard]] int standing() {
        int count = 0;
        world.query(STOREY, MOTION).each([&](int storey, const Motion& motion) {
            const Vec at = motion.position;
            count += std::hypot(at.x, at.y - heightOf(storey), at.z) < 0.25F ? 1 : 0;
        });
        return count;
    }

    static float heightOf(int storey) { return 0.5F + static_cast<float>(storey); }

    gamekit::Schema schema;
    gamekit::World world;
    JoltPhysics physics{schema, world};
};

} // namespace physics
