// Prints what a match costs its host and a guest, by the number of players. The step is empty, every 8-byte input
// changes in every tick, which is the worst case, and the round trip is 100 ms on the simulated network.

#include <gamekit/math.hpp>
#include <gamekit/net.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <optional>
#include <span>

namespace {

using namespace gamekit;

constexpr int TICK_RATE = 60;
constexpr net::Seconds FRAME{1.0 / TICK_RATE};

/// Counts what ENet would put on the line: its headers and acknowledgements, the cipher's, and those of UDP and IPv4.
struct Metered final : net::Transport {
    static constexpr std::size_t DATAGRAM = 20 + 8 + 8;
    static constexpr std::size_t COMMAND = 8;
    static constexpr std::size_t TAG = 16;
    static constexpr std::size_t COUNTER = 3; // for the first nine hours

    explicit Metered(net::Transport& transport) : inner{transport} {}

    [[nodiscard]] bool isHost() const override { return inner.isHost(); }
    [[nodiscard]] std::size_t backlog(net::PeerId peer) const override { return inner.backlog(peer); }
    void disconnect(net::PeerId peer) override { inner.disconnect(peer); }
    void flush() override {}

    [[nodiscard]] std::optional<net::TransportEvent> poll() override {
        const std::optional<net::TransportEvent> event = inner.poll();
        sent += event && event->channel != net::Channel::Pulse ? DATAGRAM + COMMAND : 0;
        return event;
    }

    /// A log message shares the datagram of that update's pulse.
    void send(net::PeerId peer, net::Channel channel, std::span<const std::byte> bytes) override {
        sent += bytes.size() + COMMAND + TAG + (channel == net::Channel::Pulse ? DATAGRAM + COUNTER : 0);
        inner.send(peer, channel, bytes);
    }

    net::Transport& inner;
    std::size_t sent = 0;
};

struct Peer {
    Peer(net::Transport& inner, const net::Options& options)
        : transport{inner}, session{WireFormat{schema}, world, transport, options, [](const auto&) {}} {}

    void update() {
        session.update(FRAME, [this] { return random.next(); });
    }

    Schema schema;
    World world;
    math::Random random;
    Metered transport;
    net::Session<std::uint64_t> session;
};

void measure(std::uint32_t players) {
    net::SimulatedNetwork network;
    Peer host{network.host(), {.players = players, .waitFor = players, .plays = false}};
    std::list<Peer> guests;
    while (guests.size() < players) {
        guests.emplace_back(network.connect({.roundTrip = std::chrono::milliseconds{100}}), net::Options{});
    }
    double fastest = 1e9;
    for (int second = 0; second < 10; ++second) {
        host.transport.sent = guests.front().transport.sent = 0;
        std::chrono::duration<double, std::micro> spent{};
        for (int frame = 0; frame < TICK_RATE; ++frame) {
            network.advance(FRAME);
            const auto start = std::chrono::steady_clock::now();
            host.update();
            spent += std::chrono::steady_clock::now() - start;
            std::for_each(guests.begin(), guests.end(), [](Peer& guest) { guest.update(); });
        }
        fastest = second >= 5 ? std::min(fastest, spent.count() / TICK_RATE) : fastest;
    }
    if (host.session.stats().guests != players || guests.front().session.stats().rollbacks == 0) {
        std::fputs("benchmark failed: the match did not run\n", stderr);
        std::exit(EXIT_FAILURE);
    }
    const double down = static_cast<double>(host.transport.sent) / 1000;
    const double up = static_cast<double>(guests.front().transport.sent) / 1000;
    std::printf("| %7u | %11.1f us | %7.0f KB/s | %8.0f KB/s | %6.1f KB/s | %9.1f KB/s |\n", players, fastest, down,
                up * players, up, down / players);
}

} // namespace

int main() {
    std::puts("| Players | Host, per tick |   Host sends | Host receives | Guest sends | Guest receives |");
    std::puts("| ------: | -------------: | -----------: | ------------: | ----------: | -------------: |");
    for (const std::uint32_t players : {4U, 16U, 32U}) {
        measure(players);
    }
}
