#pragma once

#include "events.hpp"
#include "simulation.hpp"

#include <gamekit/math.hpp>
#include <gamekit/net.hpp>

#include <array>
#include <cstdint>
#include <fstream>
#include <string>

namespace arena {

/// The game for several players. A session or a replay owns its timeline.
class Coop : public Simulation {
public:
    explicit Coop(const std::string& definitionsPath) : Simulation{definitionsPath} {
        definitions().instantiate(world(), "first wave");
        std::ifstream file{definitionsPath};
        std::uint64_t digest = 0;
        for (char letter = 0; file >> letter;) { // skips white space, so that line endings play no part
            digest = math::Random{digest ^ static_cast<unsigned char>(letter)}.next();
        }
        version_ = "arena 2 with definitions " + std::to_string(digest % 100'000'000);
    }

    /// The definitions are rules too, so peers must have the same.
    [[nodiscard]] const std::string& version() const { return version_; }
    [[nodiscard]] WireFormat wire() { return WireFormat{schema(), definitions()}; }

    /// Flashes and rewards show at once, and are too brief to take back. A wave's banner waits until it is certain.
    void listenTo(net::Cues& cues) {
        world().setContext(CUES, &cues);
        forward(cues.predicted(), CRAFT_HIT);
        forward(cues.predicted(), REWARDED);
        forward(cues.confirmed(), WAVE_BEGAN);
    }

    void step(const net::Tick<Input>& tick) {
        for (const net::Player<Input>& player : tick.players) {
            world().getRequiredContext(INPUTS).at(player.seat) = player.input;
            const EntityId ship = shipOf(world(), player.seat);
            if (player.left && ship) {
                world().disposeEntity(ship);
            } else if (!player.left && !ship && (player.joined || tick.number % TICKS_BETWEEN_LAUNCHES == 0)) {
                launchFor(player.seat);
            }
        }
        schedule().run(world(), 1.0F / TICKS_PER_SECOND, tick.number);
    }

private:
    static constexpr int TICKS_BETWEEN_LAUNCHES = 5 * TICKS_PER_SECOND;
    static constexpr std::array<Color, MAX_PLAYERS> COLORS{{{110, 220, 255},
                                                            {130, 255, 130},
                                                            {255, 240, 150},
                                                            {255, 170, 255},
                                                            {255, 255, 255},
                                                            {120, 150, 255},
                                                            {255, 190, 140},
                                                            {170, 190, 170}}};

    template <class T>
    void forward(EventScope& cues, const EventKey<T>& key) {
        world().events().listenTo(cues, key, [this, &key](const T& event) { world().events().publish(key, event); });
    }

    void launchFor(std::uint32_t seat) {
        const EntityId ship = launchShip((ARENA_SIZE * 0.5F) + (heading(2.4F * static_cast<float>(seat)) * 90));
        world().getRequired(ship, LOOK).color = COLORS.at(seat);
        Pilot& pilot = world().getRequired(ship, PILOT);
        pilot.seat = seat;
        pilot.shieldTicks = 2 * TICKS_PER_SECOND;
    }

    std::string version_;
};

} // namespace arena
