#include "small_game.hpp"

#include <gamekit/net.hpp>

struct Input {
    bool move = false;
};

template <>
inline constexpr auto gamekit::fields<Input> = std::tuple{gamekit::field("move", &Input::move)};

int main() {
    namespace net = gamekit::net;
    gamekit::World world;
    const gamekit::Schema schema = setUp(world);
    net::SimulatedNetwork network;
    net::Session<Input> session{
        gamekit::WireFormat{schema}, world, network.host(), {.endTick = 1}, [&](const net::Tick<Input>&) {
            moveAndPrint(world);
        }};
    while (session.state() != net::SessionState::Ended) {
        session.update(net::Seconds{0.02}, [] { return Input{true}; });
    }
}
