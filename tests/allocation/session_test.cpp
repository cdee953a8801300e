#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/net.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <vector>

namespace session_allocation_test {

using namespace gamekit;

constexpr ComponentKey<std::int64_t> POS{"pos"};
constexpr EventKey<std::int64_t> STEP{"step"};
constexpr net::Seconds FRAME{1.0 / 60};

/// Keeps another transport's allocations out of the count, and from failing.
struct Exempt final : net::Transport {
    explicit Exempt(net::Transport& transport) : inner{transport} {}

    [[nodiscard]] bool isHost() const override { return inner.isHost(); }
    [[nodiscard]] std::size_t backlog(net::PeerId peer) const override { return inner.backlog(peer); }
    [[nodiscard]] std::optional<net::TransportEvent> poll() override { return inner.poll(); }
    void flush() override {}

    void send(net::PeerId peer, net::Channel channel, std::span<const std::byte> bytes) override {
        const faults::Unarmed unarmed;
        allocations += heap::allocationsOf([&] { inner.send(peer, channel, bytes); });
    }

    void disconnect(net::PeerId peer) override {
        const faults::Unarmed unarmed;
        inner.disconnect(peer);
    }

    net::Transport& inner;
    std::size_t allocations = 0;
};

struct Peer {
    explicit Peer(net::Transport& inner) : transport{inner} {
        schema.add(POS).registerStores(world);
        world.spawn(with(POS, 0));
        session.emplace(WireFormat{schema}, world, transport, net::Options{}, [this](const auto& tick) {
            for (const net::Player<std::int64_t>& player : tick.players) {
                world.query(POS).each([&](std::int64_t& pos) { pos += player.input; });
                tick.cues.add(STEP, player.input);
            }
        });
        session->cues().confirmed().on(STEP, [this](std::int64_t) { ++cues; });
    }

    /// Returns how many allocations were the session's.
    std::size_t update() {
        transport.allocations = 0;
        const std::size_t all = heap::allocationsOf([&] { session->update(FRAME, [&] { return ++input; }); });
        return all - transport.allocations;
    }

    Schema schema;
    World world;
    Exempt transport;
    std::optional<net::Session<std::int64_t>> session;
    std::int64_t input = 0;
    int cues = 0;
};

TEST_CASE("a steady frame of a session allocates nothing outside the transport") {
    net::SimulatedNetwork network;
    Peer host{network.host()};
    Peer guest{network.connect({.roundTrip = net::Seconds{0.1}})};
    std::size_t allocations = 0;
    for (int frame = 0; frame < 900; ++frame) {
        network.advance(FRAME);
        const std::size_t made = host.update() + guest.update();
        allocations += frame >= 400 ? made : 0;
    }
    CHECK(allocations == 0);
    CHECK(guest.session->stats().rollbacks > 800);
    CHECK(guest.cues > 1600);
}

TEST_CASE("a session that runs out of memory ends, and leaks nothing") {
    int step = 0;
    for (bool failed = true; failed;) {
        const std::size_t before = heap::liveBytes();
        std::size_t ended = 0;
        {
            net::SimulatedNetwork network;
            Peer host{network.host()};
            Peer guest{network.connect()};
            faults::fuse = {faults::Fault::Allocation, ++step};
            failed = false;
            for (int frame = 0; frame < 8; ++frame) {
                for (Peer* peer : {&host, &guest}) {
                    try {
                        peer->update();
                    } catch (const std::bad_alloc&) {
                        failed = true;
                        ended += peer->session->state() == net::SessionState::Ended ? 1U : 0U;
                    }
                }
            }
            faults::fuse = {};
        }
        const std::size_t after = heap::liveBytes();
        REQUIRE(after == before);
        REQUIRE(ended == (failed ? 1 : 0));
    }
    CHECK(step > 50);
}

} // namespace session_allocation_test
