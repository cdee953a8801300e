// Jolt Physics with rollback: a host, a guest on a lossy link and a late joiner toss crates, and must end alike.

#include "../common/command_line.hpp"
#include "yard.hpp"

#include <fmt/format.h>
#include <gamekit/net.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <list>
#include <stdexcept>

using namespace gamekit;
using namespace physics;
using namespace std::chrono_literals;

namespace {

constexpr std::uint64_t TICKS = 900;
constexpr std::uint64_t LATE_TICK = 300;
constexpr net::Seconds FRAME{1.0 / 60};

struct Peer {
    Peer(const char* peerName, net::Transport& transport, int tossEvery)
        : name{peerName}, period{tossEvery}, session{WireFormat{yard.schema},
                                                     yard.world,
                                                     transport,
                                                     {.waitFor = 2, .endTick = TICKS},
                                                     [this](const net::Tick<Input>& tick) { yard.step(tick); }} {}

    void update() {
        session.update(FRAME, [this] {
            ++reads;
            return Input{reads % period == 0, static_cast<std::int8_t>((reads / period * 37 % 255) - 127)};
        });
    }

    [[nodiscard]] bool hasEnded() const { return session.state() == net::SessionState::Ended; }
    [[nodiscard]] std::uint64_t checksum() const { return yard.schema.checksum(yard.world); }

    const char* name;
    int period;
    int reads = 0;
    Yard yard;
    net::Session<Input> session;
};

void require(bool holds, const Peer& peer, const char* failure) {
    if (!holds) {
        throw std::runtime_error{fmt::format("the {} {}", peer.name, failure)};
    }
}

void play() {
    net::SimulatedNetwork network;
    std::list<Peer> peers;
    Peer& host = peers.emplace_back("host", network.host(), 23);
    host.yard.build(); // the others get the World, and Jolt's state, from the host
    peers.emplace_back("lossy guest", network.connect({.roundTrip = 120ms, .jitter = 20ms, .loss = 0.15F}), 29);

    for (std::uint64_t frame = 0; frame < 2 * TICKS && !std::ranges::all_of(peers, &Peer::hasEnded); ++frame) {
        if (host.session.tick() >= LATE_TICK && peers.size() == 2) {
            peers.emplace_back("late joiner", network.connect({.roundTrip = 80ms}), 31);
        }
        network.advance(FRAME);
        std::ranges::for_each(peers, &Peer::update);
    }

    for (Peer& peer : peers) {
        const net::Stats& stats = peer.session.stats();
        fmt::print("{:<12} tick {}, {:>3} rollbacks, {} bodies, {} of {} boxes stand, checksum {:016x}\n", peer.name,
                   peer.session.tick(), stats.rollbacks, peer.yard.physics.system().GetNumBodies(),
                   peer.yard.standing(), STOREYS, peer.checksum());
        require(peer.hasEnded() && peer.session.tick() == TICKS, peer, "did not play to the end");
        require(peer.checksum() == host.checksum(), peer, "has another checksum than the host");
        // A session heals a desync, so equal checksums at the end would not show one.
        require(stats.desyncs == 0, peer, "had a desync");
        require(&peer == &host || stats.rollbacks > 0, peer, "never rolled back");
        require(peer.yard.standing() == STOREYS, peer, "has lost its stack");
    }
    const Tally& tally = *host.yard.world.getContext(TALLY);
    fmt::print("{} crates were born and {} died. All peers agree.\n", tally.born, tally.died);
}

} // namespace

int main(int argc, char** argv) {
    return examples::reportErrors("physics", [&] {
        if (examples::CommandLine line{argc, argv}; !line.next()) {
            play();
        } else if (line.is("--help")) {
            fmt::print("Usage: physics\nPlays a match with Jolt on a simulated network, and compares the peers.\n");
        } else {
            line.refuse();
        }
    });
}
