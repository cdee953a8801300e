// However a match ends, its last state is compared, and an exception reaches the game as it was thrown.

#include "match.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace net_ending_test {

/// A value that throws when it is copied or encoded, if it is told to.
struct Touchy {
    struct Thrown {
        int count;
    };

    static void touch() {
        if (std::exchange(touchesLeft, std::max(touchesLeft - 1, 0)) == 1) {
            throw Thrown{42};
        }
    }

    Touchy() = default;
    Touchy(const Touchy& /*other*/) { touch(); }
    Touchy& operator=(const Touchy& /*other*/) { // NOLINT(bugprone-unhandled-self-assignment)
        touch();
        return *this;
    }
    ~Touchy() = default;

    static inline int touchesLeft = 0;
};

} // namespace net_ending_test

template <>
struct gamekit::ValueCodec<net_ending_test::Touchy> {
    static int encode(const net_ending_test::Touchy& /*value*/) {
        net_ending_test::Touchy::touch();
        return 0;
    }

    static net_ending_test::Touchy decode(int /*encoded*/) { return {}; }
};

namespace net_ending_test {

using namespace net_test;

/// From the given tick on, this peer's state is its own.
void strayAt(Peer& peer, std::uint64_t tick) {
    peer.afterStep = [&peer, tick](const net::Tick<Input>& now) {
        peer.game.world.getRequired(peer.game.shipOf(0), SHIP).seat += now.number == tick ? 9U : 0U;
    };
}

TEST_CASE("a guest whose last state differs is healed before it ends, and both sides are told") {
    const auto [hosts, guests] =
        GENERATE(std::pair{true, true}, std::pair{true, false}, std::pair{false, false}, std::pair{false, true});
    const std::uint64_t end = GENERATE(110U, 120U);
    const bool plays = GENERATE(true, false);
    CAPTURE(hosts, guests, end, plays);
    const auto endTick = [&](bool set) { return set ? std::optional{end} : std::nullopt; };
    Match match{{.spectators = 1, .endTick = endTick(hosts)}};
    Peer& guest = match.join(linkOf(100, 0.1F), {.plays = plays, .endTick = endTick(guests)});
    const Peer& sound = match.join(linkOf(100, 0.1F), {.endTick = endTick(guests)});
    strayAt(guest, end - 1);
    match.run(static_cast<int>(end));
    const std::uint64_t last = match.host().game.checksum();
    if (!guests) {
        match.host().session.leave();
    }
    match.run(150);

    for (const Peer* peer : {&match.host(), &guest}) {
        REQUIRE(peer->desyncs.size() == 1);
        CHECK(peer->desyncs[0].message() ==
              "desync after " + std::to_string(end) + " ticks: entity 0v1, \"ship\".seat: 0 vs 9");
    }
    CHECK(guest.session.state() == SessionState::Ended);
    CHECK(guest.game.checksum() == last);
    CHECK(sound.session.state() == SessionState::Ended);
    CHECK(sound.checksums.at(end) == last);
    CHECK(sound.desyncs.empty());
}

TEST_CASE("a host that has ended heals from the last state, whatever the game has done to its World since") {
    Match match{{.endTick = 110}};
    Peer& guest = match.join();
    strayAt(guest, 100);
    match.run(110);
    const std::uint64_t last = match.host().game.checksum();
    match.host().game.world.disposeEntity(match.host().game.shipOf(0));
    match.run(60);
    CHECK(guest.game.checksum() == last);
}

TEST_CASE("the last state is compared where nobody is left to heal it") {
    Match match;
    Peer& guest = match.join();
    strayAt(guest, 100);
    match.run(110);
    SECTION("the host's session is destroyed") {
        match.peers.pop_front();
        match.run(30);
        CHECK_FALSE(guest.endReason().empty());
    }
    SECTION("the host stops updating") {
        match.host().session.leave();
        match.host().frozen = true;
        match.run(400);
        CHECK(guest.endReason() == "the host ended the match: it quit");
    }
    SECTION("the guest is dropped") {
        match.host().session.drop(*match.host().session.peerAt(1), "idle");
        match.run(30);
        CHECK_THAT(guest.endReason(), ContainsSubstring("idle"));
    }
    SECTION("each leaves on its own when the tick is confirmed") {
        match.host().frozen = true;
        match.run(10);
        guest.session.leave();
        match.host().session.leave();
        match.host().frozen = false;
        match.run(30);
        CHECK(match.host().desyncs.size() == 1);
    }
    CHECK(guest.session.state() == SessionState::Ended);
    REQUIRE(guest.desyncs.size() == 1);
    CHECK(guest.desyncs[0].message() == "desync after 110 ticks");
}

TEST_CASE("a session may be destroyed after its World") {
    net::SimulatedNetwork network;
    std::optional<Game> game{std::in_place};
    std::optional<net::Session<Input>> host;
    host.emplace(WireFormat{game->schema}, game->world, network.host(), net::Options{},
                 [&](const auto& tick) { game->step(tick); });
    Peer guest{network.connect(), {}, 0};
    for (int frame = 0; frame < 10; ++frame) {
        host->update(FRAME);
        guest.update(FRAME);
    }
    game.reset();
    host.reset();
    guest.update(FRAME);
    CHECK(guest.endReason() == "the host ended the match: it quit");
}

TEST_CASE("an exception from a capture, a checksum or an encoding reaches the game, and ends the session") {
    static constexpr ContextKey<Touchy> TOUCHY{"touchy"};
    struct Side {
        explicit Side(net::Transport& transport)
            : session{WireFormat{schema.add(TOUCHY)},
                      world,
                      transport,
                      {.checksumInterval = 4, .endTick = 10},
                      [](const auto&) {}} {
            world.setContext(TOUCHY, {});
            session.record([](std::span<const std::byte>) {}, 4);
        }

        Schema schema;
        World world;
        net::Session<int> session;
    };
    int touches = 0;
    for (bool threw = true; threw;) {
        net::SimulatedNetwork network;
        Side host{network.host()};
        Side guest{network.connect({.roundTrip = 2 * FRAME})};
        Touchy::touchesLeft = ++touches;
        CAPTURE(touches);
        threw = false;
        for (int frame = 0; frame < 20; ++frame) {
            network.advance(FRAME);
            for (Side* side : {&host, &guest}) {
                try {
                    side->session.update(FRAME, [&] { return frame; });
                } catch (const Touchy::Thrown& thrown) {
                    threw = thrown.count == 42;
                    REQUIRE(side->session.endReason() == "an error");
                }
            }
        }
        REQUIRE(threw == (Touchy::touchesLeft == 0));
        REQUIRE(guest.session.state() == SessionState::Ended);
    }
    Touchy::touchesLeft = 0;
    CHECK(touches > 15);
}

} // namespace net_ending_test
