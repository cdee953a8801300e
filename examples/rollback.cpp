// Rollback: a peer guesses an input that is late, then goes back and replays once the real one arrives.

#include <gamekit/gamekit.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>

using namespace gamekit;

struct Runner {
    int x = 0;
    int speed = 0;
};

namespace {

constexpr ComponentKey<Runner> RUNNER{"runner"};
constexpr std::size_t TICKS = 4;

struct Peer {
    std::array<int, TICKS> pushes{}; // the input for each tick
    std::array<Snapshot, TICKS> before;
    Schema schema;
    World world;
    PhaseSchedule schedule = createConventionalSchedule();
    TickNode node;
    WorldTicker ticker{node, world, schedule, 1.0F / 60};

    Peer() {
        schema.add(RUNNER).registerStores(world);
        world.spawn(with(RUNNER, {}));
        schedule.addSystem("simulate", [this](World& /*world*/, float /*delta*/, std::uint64_t tick) {
            world.query(RUNNER).each([&](Runner& runner) {
                runner.speed += pushes[static_cast<std::size_t>(tick)];
                runner.x += runner.speed;
                // A game skips its sounds when isReplaying is true.
                std::cout << "  tick " << tick << ": x " << runner.x << (world.isReplaying() ? ", replayed\n" : "\n");
            });
        });
    }

    void playFrom(std::size_t first) {
        ticker.rewind(first);
        for (std::size_t tick = first; tick < TICKS; ++tick) {
            schema.capture(world, before[tick]);
            node.tick();
        }
    }

    [[nodiscard]] std::uint64_t checksum() const { return schema.checksum(world); }
};

} // namespace

int main() {
    std::cout << "The host knows every input:\n";
    Peer host;
    host.pushes = {1, 0, 2, 0};
    host.playFrom(0);

    std::cout << "The guest lacks the one for tick 2, and guesses 0:\n";
    Peer guest;
    guest.pushes = {1, 0, 0, 0};
    guest.playFrom(0);
    std::cout << "in sync: " << std::boolalpha << (guest.checksum() == host.checksum()) << '\n';
    if (const auto difference = diff(host.before[3], guest.before[3])) {
        std::cout << "before tick 3, " << difference->message() << '\n';
    }

    std::cout << "The input arrives, and the guest rolls back:\n";
    guest.pushes[2] = host.pushes[2];
    guest.schema.restore(guest.world, guest.before[2]);
    guest.playFrom(2);
    std::cout << "in sync: " << (guest.checksum() == host.checksum()) << '\n';
}
