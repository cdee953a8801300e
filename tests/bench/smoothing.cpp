// Prints the worst jump of another player's runner on a guest's screen, with and without net::Smoothed. The runner
// moves one unit in a tick, and turns or stops about twice a second. The screen has 60 frames a second, for ten
// minutes.

#include <gamekit/math.hpp>
#include <gamekit/net.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace {

using namespace gamekit;

constexpr net::Seconds FRAME{1.0 / 60};
constexpr ComponentKey<float> POS{"pos"};

struct Peer {
    explicit Peer(net::Transport& transport)
        : session{WireFormat{schema}, world, transport, {.waitFor = 2}, [this](const net::Tick<int>& tick) {
                      world.getRequired(runner, POS) += static_cast<float>(tick.players[0].input);
                  }} {}

    EntityId setUp() {
        schema.add(POS).registerStores(world);
        return world.spawn(with(POS, 0.0F));
    }

    Schema schema;
    World world;
    EntityId runner = setUp();
    net::Session<int> session;
};

void measure(const char* name, const net::Link& link) {
    net::SimulatedNetwork network;
    Peer host{network.host()};
    Peer guest{network.connect(link)};
    const net::Smoothed view{guest.session, POS};
    math::Random random;
    int direction = 0;
    float worstRaw = 0;
    float worstSmoothed = 0;
    for (int frame = 0; frame < 36'000; ++frame) {
        const float raw = guest.world.getRequired(guest.runner, POS);
        const float smoothed = view.at(guest.runner);
        direction = frame > 120 && random.chance(0.05F) ? random.between(-1, 1) : direction;
        network.advance(FRAME);
        host.session.update(FRAME, [&] { return direction; });
        guest.session.update(FRAME);
        worstRaw = std::max(worstRaw, std::abs(guest.world.getRequired(guest.runner, POS) - raw));
        worstSmoothed = std::max(worstSmoothed, std::abs(view.at(guest.runner) - smoothed));
    }
    std::printf("| %-30s | %11.1f | %8.1f |\n", name, static_cast<double>(worstRaw),
                static_cast<double>(worstSmoothed));
}

} // namespace

int main() {
    std::puts("| Link                           | The World's | Smoothed |");
    std::puts("| ------------------------------ | ----------: | -------: |");
    measure("150 ms", {net::Seconds{0.15}});
    measure("150 ms, 20 ms jitter, 10% loss", {net::Seconds{0.15}, net::Seconds{0.02}, 0.1F});
}
