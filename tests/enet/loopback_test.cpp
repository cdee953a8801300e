// Real sockets, on 127.0.0.1 alone. The sessions' time is simulated, so a slow machine only makes these take longer.

#include "../net/duel.hpp"
#include "../net/match.hpp"
#include "relay.hpp"
#include "support/catch.hpp"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <gamekit/enet.hpp>
#include <vector>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <thread>

namespace enet_loopback_test {

using namespace net_test;
using enet_test::Relay;

struct Loopback {
    explicit Loopback(net::Options options) {
        transports.emplace_back().listen("127.0.0.1:0");
        peers.emplace_back(transports.back(), std::move(options), 0);
    }

    ~Loopback() {
        peers.clear();
        for (int round = 0; round < 50; ++round) { // lets the goodbyes through, so that no destructor waits
            for (net::EnetTransport& transport : transports) {
                static_cast<void>(transport.poll());
            }
        }
    }

    [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(transports.front().port()); }

    Peer& join(net::Options options = {}) {
        transports.emplace_back().connect(address());
        return peers.emplace_back(transports.back(), std::move(options), peers.size());
    }

    template <class Condition>
    void runUntil(Condition done) {
        for (int frame = 0; frame < 5000 && !done(); ++frame) {
            for (Peer& peer : peers) {
                peer.update(FRAME);
            }
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
        }
        REQUIRE(done());
    }

    std::list<net::EnetTransport> transports;
    std::list<Peer> peers;
};

TEST_CASE("a match over ENet agrees, with a large snapshot for a late guest") {
    std::string applicant;
    Loopback loopback{{.waitFor = 2, .admit = [&](const net::Applicant& who) {
                           applicant = loopback.transports.front().addressOf(who.peer);
                           return std::string{};
                       }}};
    Peer& host = loopback.peers.front();
    host.game.world.getRequiredContext(ROSTER).emplace_back(300'000, 'x');
    const Peer& early = loopback.join();
    loopback.runUntil([&] { return host.session.tick() > 40; });
    const Peer& late = loopback.join();
    loopback.runUntil([&] { return late.roster().size() == 4 && late.checksums.size() > 1; });
    host.session.leave("bedtime");
    loopback.runUntil([&] { return !early.endReason().empty() && !late.endReason().empty(); });

    CHECK(applicant == "127.0.0.1");
    for (const Peer* guest : {&early, &late}) {
        CHECK(guest->endReason() == "the host ended the match: bedtime");
        CHECK(guest->desyncs.empty());
        CHECK(guest->game.checksum() == host.game.checksum());
    }
}

TEST_CASE("a refusal reaches the guest over ENet") {
    Loopback loopback{{.gameVersion = "2"}};
    const Peer& guest = loopback.join({.gameVersion = "1"});
    loopback.runUntil([&] { return !guest.endReason().empty(); });
    CHECK_THAT(guest.endReason(), ContainsSubstring("game version differs"));
}

TEST_CASE("datagrams that are too long hold up nothing behind them") {
    Loopback loopback{{}};
    net::EnetTransport& host = loopback.transports.front();
    net::EnetTransport& guest = loopback.transports.emplace_back();
    guest.connect(loopback.address());
    std::optional<net::TransportEvent> connected;
    loopback.runUntil([&] { return (connected = connected ? connected : guest.poll()).has_value(); });
    guest.flush();
    loopback.peers.front().update(FRAME);

    Bytes junk(2 * std::size_t{ENET_PROTOCOL_MAXIMUM_MTU});
    ENetBuffer buffer{};
    buffer.data = junk.data();
    buffer.dataLength = junk.size();
    const ENetAddress address{ENET_HOST_TO_NET_32(0x7F000001), host.port()};
    const ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    for (int count = 0; count < 5; ++count) {
        CHECK(enet_socket_send(socket, &address, &buffer, 1) > 0);
    }
    enet_socket_destroy(socket);
    guest.send(connected->peer, net::Channel::Log, std::span{junk}.first(3));
    guest.flush();

    std::size_t received = 0;
    for (int attempt = 0; attempt < 4 && received == 0; ++attempt) { // fewer than there are datagrams
        std::this_thread::sleep_for(std::chrono::milliseconds{attempt * 100});
        received = host.poll().value_or(net::TransportEvent{}).bytes.size();
    }
    CHECK(received == 3);
}

TEST_CASE("handshakes that are never finished keep no guest out") {
    Loopback loopback{{}};
    const ENetAddress own{ENET_HOST_TO_NET_32(enet_test::LOOPBACK), 0};
    const ENetAddress target{own.host, loopback.transports.front().port()};
    ENetHost* const silent = enet_host_create(&own, 2000, 3, 0, 0);
    silent->checksum = enet_crc32;
    const auto knock = [&](int times) {
        for (; times != 0; --times) {
            enet_host_connect(silent, &target, 3, 0);
        }
        enet_host_flush(silent);
        loopback.peers.front().update(FRAME);
    };
    for (int round = 0; round < 10; ++round) {
        knock(100);
    }
    Peer& guest = loopback.join();
    for (int round = 0; round < 10; ++round) { // too quick for ENet to try again
        guest.update(FRAME);
        knock(100);
    }
    enet_host_destroy(silent);
    CHECK(guest.session.state() == SessionState::Running);
}

TEST_CASE("long pulses that lose parts don't choke either side") {
    Relay relay;
    std::optional<net::PeerId> toGuest;
    std::optional<net::PeerId> toHost;
    const Bytes pulse(20'000, std::byte{7});
    int arrived = 0;
    const auto serve = [&](net::Transport& transport, std::optional<net::PeerId>& other) {
        while (const std::optional<net::TransportEvent> event = transport.poll()) {
            other = event->peer;
            arrived += std::ranges::equal(event->bytes, pulse) ? 1 : 0;
        }
        if (other) {
            transport.send(*other, net::Channel::Pulse, pulse);
        }
        transport.flush();
    };
    const auto arrivalsIn = [&](int frames, float loss) {
        relay.loss = loss;
        for (arrived = 0; frames != 0; --frames) {
            relay.passFrame();
            serve(relay.host, toGuest);
            serve(relay.guest, toHost);
        }
        return arrived;
    };
    arrivalsIn(10, 0);
    CHECK(arrivalsIn(150, 0.2F) < 50);
    CHECK(arrivalsIn(10, 0) == 20);
    relay.host.disconnect(*toGuest);
    relay.guest.disconnect(*toHost);
}

TEST_CASE("a match over ENet comes through stalls and outages") {
    Relay relay;
    relay.framesOfDelay = 2;
    Duel duel{relay.host, relay.guest, {.waitFor = 2, .timeout = Seconds{90}}, [&] { relay.passFrame(); }};
    duel.play(120);
    const int usual = duel.worstLag(60).first;
    SECTION("the host hangs") {
        duel.play(270, every(270));
        CHECK(duel.endReasons().empty());
    }
    SECTION("the guest hangs for longer than ENet would wait") {
        duel.play(4500, every(1), every(4500));
        CHECK(duel.endReasons().empty());
    }
    SECTION("both update seldom, on a lossy link") {
        relay.loss = 0.2F;
        duel.play(1200, every(100), every(240));
        CHECK(duel.endReasons().empty());
    }
    SECTION("the link is cut") {
        relay.loss = 1;
        duel.play(270);
        CHECK(duel.endReasons().empty());
    }
    relay.loss = 0;
    duel.play(30 + usual);
    CHECK(duel.worstLag(60).first <= usual + 2);
    CHECK(duel.endReasons().empty());
}

TEST_CASE("a join over ENet may take minutes, on a long and lossy link") {
    Relay relay;
    relay.framesOfDelay = 30;
    relay.loss = 0.1F;
    Peer host{relay.host, {.waitFor = 2}, 0};
    Peer guest{relay.guest, {}, 1};
    std::string& noise = host.game.world.getRequiredContext(ROSTER).emplace_back(3'500'000, 'x');
    std::generate(noise.begin(), noise.end(), [&] { return static_cast<char>(relay.random.next()); });
    int frames = 0;
    for (; guest.session.state() == SessionState::Joining; ++frames) {
        relay.passFrame();
        host.update(FRAME);
        guest.update(FRAME);
    }
    CHECK(guest.endReason().empty());
    CHECK(frames > 3600);
}

// GAMEKIT_NET_MINUTES sets how long.
TEST_CASE("eight players with 96-byte inputs play over lossy links to one state") {
    using Noise = std::array<std::uint64_t, 12>;
    static constexpr ContextKey<std::uint64_t> SUM{"sum"};
    struct Player {
        Player(net::Transport& transport, std::uint64_t endTick)
            : session{WireFormat{schema.add(SUM)},
                      world,
                      transport,
                      {.players = 8, .waitFor = 8, .endTick = endTick},
                      [this](const auto& tick) {
                          std::uint64_t sum = tick.number == 0 ? 0 : world.getRequiredContext(SUM);
                          for (const auto& player : tick.players) {
                              sum = (sum * 31) + player.input.front() + player.input.back();
                          }
                          world.setContext(SUM, sum);
                      }} {}

        Schema schema;
        World world;
        net::Session<Noise> session;
    };
    const char* const minutes = std::getenv("GAMEKIT_NET_MINUTES");
    const std::uint64_t ticks = minutes != nullptr ? 3600 * std::stoull(minutes) : 120;
    Relay first;
    std::list<Relay> others;
    std::vector<Relay*> relays{&first};
    while (relays.size() < 7) {
        relays.push_back(&others.emplace_back(first.host));
    }
    std::list<Player> players;
    const Player& host = players.emplace_back(first.host, ticks);
    for (Relay* relay : relays) {
        relay->random = math::Random{players.size()};
        relay->loss = 0.05F;
        relay->framesOfDelay = 3;
        players.emplace_back(relay->guest, ticks);
    }
    for (std::uint64_t frame = 0; frame < ticks + 300; ++frame) {
        for (Relay* relay : relays) {
            relay->passFrame();
        }
        for (Player& player : players) {
            player.session.update(FRAME, [&] {
                Noise noise{};
                std::generate(noise.begin(), noise.end(), [&] { return first.random.next(); });
                return noise;
            });
        }
    }
    for (const Player& player : players) {
        CHECK(player.session.endReason() == "the last tick was reached");
        CHECK(player.session.stats().desyncs == 0);
        CHECK(player.world.getRequiredContext(SUM) == host.world.getRequiredContext(SUM));
    }
}

TEST_CASE("EnetTransport names what is wrong with an address") {
    const Loopback loopback{{}};
    net::EnetTransport transport;
    for (const char* address : {"", "127.0.0.1", ":7777", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:80x"}) {
        CHECK_THAT(transport.tryListen(address).message(), ContainsSubstring("is not HOST:PORT"));
    }
    CHECK_THAT(transport.tryListen(loopback.address()).message(), ContainsSubstring("in use"));
    CHECK_THROWS_AS(transport.connect("127.0.0.1"), net::NetworkError);
    CHECK_THROWS_AS(transport.isHost(), InvalidOperation);
    transport.listen("127.0.0.1:0");
    CHECK_THROWS_AS(transport.listen("127.0.0.1:0"), InvalidOperation);
}

} // namespace enet_loopback_test
