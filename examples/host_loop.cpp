// A World inside an engine's loop: frames of any length become ticks of one length, and drawing blends between them.

#include <gamekit/gamekit.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <iomanip>
#include <iostream>

using namespace gamekit;
using namespace std::chrono_literals;

namespace {

// Stands for the engine's own type. Any object with an `onTick` like this one can drive a World.
struct EngineNode {
    std::function<void()> onTick;
};

struct Cart {
    float speed = 0;
    float x = 0;
    float previousX = 0;
};

constexpr ComponentKey<Cart> CART{"cart"};

void roll(World& world, float delta, std::uint64_t /*tick*/) {
    world.query(CART).each([delta](Cart& cart) {
        cart.previousX = cart.x;
        cart.x += cart.speed * delta;
    });
}

void draw(const World& world, float alpha) {
    world.query(CART).each([alpha](const Cart& cart) {
        std::cout << "cart drawn at " << cart.previousX + ((cart.x - cart.previousX) * alpha) << '\n';
    });
}

} // namespace

int main() {
    World world;
    world.registerStore(CART);
    world.spawn(with(CART, {.speed = 50}));

    PhaseSchedule schedule = createConventionalSchedule();
    schedule.addSystem("simulate", roll);

    EngineNode node;
    FixedStepClock clock{/*ticksPerSecond*/ 50, /*maxCatchUp*/ 4};
    const WorldTicker ticker{node, world, schedule, clock.tickDelta()}; // sets node.onTick

    // A game measures each frame with std::chrono::steady_clock. These times are fixed, so the output is too.
    const auto frame = [&](std::chrono::milliseconds elapsed) {
        const ClockAdvance advance = clock.advance(elapsed, node.onTick);
        std::cout << std::setw(4) << elapsed.count() << " ms: " << advance.ticks << " run, " << advance.droppedTicks
                  << " dropped, ";
        draw(world, clock.alpha());
    };

    frame(30ms);
    frame(6ms); // too short for a tick, yet the picture moves
    frame(44ms);
    frame(1000ms); // a stall: the cap keeps the next frame from being slower still

    clock.pause();
    frame(100ms);
    clock.singleStep();
    frame(100ms);

    std::cout << ticker.tickCount() << " ticks in all\n";
}
