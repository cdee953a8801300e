#include "match.hpp"
#include "support/catch.hpp"

#include <gamekit/net/detail/protocol/messages.hpp>

#include <cfenv>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#ifdef __SSE2_MATH__
#include <xmmintrin.h>
#endif

namespace net_admission_test {

using namespace net_test;
using net::detail::Message;
using Lines = std::vector<std::string>;

Bytes messageOf(Message kind, std::initializer_list<std::uint8_t> rest = {}) {
    Bytes bytes{static_cast<std::byte>(kind)};
    for (const std::uint8_t byte : rest) {
        bytes.push_back(std::byte{byte});
    }
    return bytes;
}

/// Why the host turns away a guest with this Schema and Input type.
template <class TheirInput>
std::string refusalOf(const Schema& schema) {
    Match match;
    World world;
    schema.registerStores(world);
    net::Session<TheirInput> session{WireFormat{schema}, world, match.network.connect(), {}, [](const auto&) {}};
    for (int frame = 0; frame < 10; ++frame) {
        match.run(1);
        session.update(FRAME);
    }
    return std::string{session.endReason()};
}

TEST_CASE("another game is refused by name") {
    Match match{{.gameVersion = "1.1"}};
    const Peer& older = match.join(linkOf(0), {.gameVersion = "1.0\n"});
    const Peer& slower = match.join(linkOf(0), {.tickRate = 30, .gameVersion = "1.1"});
    match.run(10);
    CHECK_THAT(older.endReason(),
               ContainsSubstring("game version differs: the host has \"1.1\", and the guest \"1.0?\""));
    CHECK_THAT(slower.endReason(), ContainsSubstring("tick rate differs: the host has 60, and the guest 30"));
    CHECK(match.host().departures.size() == 2);

    static constexpr ComponentKey<int> OTHER_DRONE{"drone"};
    Schema other;
    other.add(SHIP).add(OTHER_DRONE).add(FOLLOWS).add(DICE).add(ROSTER);
    CHECK_THAT(refusalOf<Input>(other), ContainsSubstring("Schema") && ContainsSubstring("\"drone\""));
    CHECK_THAT(refusalOf<int>(Game{}.schema), ContainsSubstring("the Input type differs"));
    CHECK(refusalOf<Input>(Game{}.schema).empty());
}

TEST_CASE("a guest of another protocol is refused by name, even if a pulse overtakes its hello") {
    Match match;
    net::Transport& older = match.network.connect();
    older.send(0, net::Channel::Pulse, messageOf(Message::GuestPulse, {9, 0, 0, 0, /*its clock's tick*/ 100}));
    match.run(2);
    older.send(0, net::Channel::Log, messageOf(Message::Hello, {/*protocol*/ 1, 0, 60}));
    match.run(2);
    CHECK(match.host().departures.at(0).reason == "the network protocol differs: the host has 2, and the guest 1");
}

TEST_CASE("the definitions are compared as they are when a guest knocks") {
    Game here;
    Game there;
    Definitions hosts;
    Definitions guests;
    net::SimulatedNetwork network;
    net::Session<int> host{WireFormat{here.schema, hosts}, here.world, network.host(), {}, [](const auto&) {}};
    net::Session<int> guest{WireFormat{there.schema, guests}, there.world, network.connect(), {}, [](const auto&) {}};
    (GENERATE(false, true) ? hosts : guests).define("wolf");
    for (int frame = 0; frame < 5; ++frame) {
        host.update(FRAME);
        guest.update(FRAME);
    }
    CHECK_THAT(std::string{guest.endReason()}, ContainsSubstring("the definition \"wolf\""));
}

TEST_CASE("a World of another capacity is refused by name") {
    Match match;
    Peer& cramped = match.join(linkOf(0));
    cramped.game.world.resize(100);
    match.run(5);
    CHECK_THAT(cramped.endReason(), ContainsSubstring("capacity differs: the host has no limit, and the guest 100"));
}

/// Why a guest is turned away if `change` is made to the float environment of its thread, or of the host's.
std::string refusalWith(const std::function<void()>& change, bool onHost) {
    Match match;
    Peer& guest = match.join(linkOf(0));
    std::fenv_t usual{};
    std::fegetenv(&usual);
    for (int frame = 0; frame < 5; ++frame) {
        for (Peer& peer : match.peers) {
            if ((&peer != &guest) == onHost) {
                change();
            }
            peer.update(FRAME);
            std::fesetenv(&usual);
        }
    }
    return guest.endReason();
}

TEST_CASE("another float environment is refused by name") {
    const bool onHost = GENERATE(false, true);
    const std::string side = onHost ? "only the host " : "only the guest ";
    const auto rounding = [&](int mode) { return refusalWith([=] { std::fesetround(mode); }, onHost); };
    CHECK(rounding(FE_TONEAREST).empty());
    CHECK_THAT(rounding(FE_UPWARD), ContainsSubstring(side + "has its rounding mode set upwards"));
    CHECK_THAT(rounding(FE_DOWNWARD), ContainsSubstring(side + "has its rounding mode set downwards"));
    CHECK_THAT(rounding(FE_TOWARDZERO), ContainsSubstring(side + "has its rounding mode set towards zero"));
#ifdef __SSE2_MATH__
    for (const unsigned flag : {0x8000U, 0x40U}) { // for results, and for operands
        CHECK_THAT(refusalWith([=] { _mm_setcsr(_mm_getcsr() | flag); }, onHost),
                   ContainsSubstring(side + "flushes subnormal floats"));
    }
#endif
}

TEST_CASE("nobody can watch unless the host says so") {
    Match match;
    const Peer& onlooker = match.join(linkOf(0), {.plays = false});
    match.run(10);
    CHECK_THAT(onlooker.endReason(), ContainsSubstring("no room for another spectator"));
    CHECK(onlooker.roster().empty());
}

TEST_CASE("the host is told of each arrival, in time to keep the World from it") {
    Match match{{.players = 2, .spectators = 1}};
    Lines arrivals;
    match.host().session.events().on(net::kArrival, [&](const net::Arrival& arrival) {
        arrivals.push_back(arrival.greeting + (arrival.seat ? " in " + std::to_string(*arrival.seat) : " watching"));
        if (!arrival.seat) {
            match.host().session.drop(arrival.peer, "private");
        }
    });
    match.join(linkOf(0), {.greeting = "Ann"});
    match.join(linkOf(0), {.greeting = "one too many"});
    const Peer& onlooker = match.join(linkOf(0), {.plays = false, .greeting = "Bo"});
    match.run(10);
    CHECK(arrivals == Lines{"Ann in 1", "Bo watching"});
    CHECK_THAT(onlooker.endReason(), ContainsSubstring("private"));
    CHECK(onlooker.roster().empty());
}

TEST_CASE("the game decides whom to admit, and may drop them later") {
    net::PeerId admitted = 0;
    Match match{{.admit = [&](const net::Applicant& applicant) -> std::string {
        admitted = applicant.greeting == "sesame" ? applicant.peer : admitted;
        return applicant.greeting == "sesame" ? "" : "wrong password";
    }}};
    const Peer& stranger = match.join(linkOf(0), {.greeting = "barley"});
    const Peer& known = match.join(linkOf(0), {.greeting = "sesame"});
    match.run(30);
    CHECK(stranger.endReason() == "the host turned this peer away: wrong password");
    CHECK(stranger.game.world.memberCount() == 0);
    CHECK(known.session.seat() == 1);

    CHECK(match.host().session.peerAt(1) == admitted);
    CHECK_FALSE(match.host().session.peerAt(0));
    CHECK_FALSE(known.session.peerAt(1));

    match.host().session.drop(admitted, "idle");
    CHECK_FALSE(match.host().session.peerAt(1));
    match.run(5);
    CHECK_THAT(known.endReason(), ContainsSubstring("idle"));
    CHECK(match.host().roster().back() == "1 left");
}

TEST_CASE("seats and spectators are limited") {
    Match match{{.players = 2, .spectators = 1}};
    std::vector<const Peer*> guests;
    for (const bool plays : {true, true, false, false}) {
        guests.push_back(&match.join(linkOf(0), {.plays = plays}));
    }
    match.run(20);
    CHECK(guests[0]->session.state() == SessionState::Running);
    CHECK_THAT(guests[1]->endReason(), ContainsSubstring("every seat is taken"));
    CHECK(guests[2]->session.state() == SessionState::Running);
    CHECK_THAT(guests[3]->endReason(), ContainsSubstring("no room for another spectator"));
}

TEST_CASE("a seat is held for its secret, and for nobody else") {
    Match match{{.players = 2, .seatHold = Seconds{2}}};
    const auto knock = [&](const char* secret) -> Peer& {
        Peer& peer = match.join(linkOf(20), {.secret = secret});
        match.run(20);
        return peer;
    };
    Peer& owner = knock("key");

    SECTION("after its player has left") {
        owner.session.leave();
        CHECK_THAT(knock("guess").endReason(), ContainsSubstring("every seat is taken"));
        CHECK_THAT(knock("").endReason(), ContainsSubstring("every seat is taken"));
        CHECK(knock("key").roster() == Lines{"0 joined", "1 joined", "1 left", "1 returned"});
    }
    SECTION("before the host has noticed that the player crashed") {
        owner.frozen = true;
        CHECK(knock("key").roster() == Lines{"0 joined", "1 joined", "1 left", "1 returned"});
        CHECK(match.host().departures.at(0).reason == "its player came back on another connection");
    }
    SECTION("but not for ever") {
        owner.session.leave();
        match.run(130);
        CHECK(knock("newcomer").roster().back() == "1 joined");
        CHECK_THAT(knock("key").endReason(), ContainsSubstring("every seat is taken"));
    }
}

TEST_CASE("a peer that breaks the protocol is dropped with a reason, and the match goes on") {
    Match match{{.spectators = 1}};
    Peer& faulty = match.join(linkOf(0));
    Peer& spectator = match.join(linkOf(0), {.plays = false});
    const Peer& bystander = match.join(linkOf(0));
    match.run(30);
    const auto send = [](const Peer& from, net::Channel channel, const Bytes& bytes) {
        from.transport->send(0, channel, bytes);
    };
    const Bytes badInput = messageOf(Message::GuestPulse, {0, 0, 0, 0, 0, 0, /*tick*/ 100, /*size + 1*/ 2, 5});
    const auto expectDrop = [&](const std::string& reason) {
        const std::uint64_t tick = match.host().session.tick();
        match.run(10);
        REQUIRE(match.host().departures.size() == 1);
        CHECK_THAT(match.host().departures[0].reason, ContainsSubstring(reason));
        CHECK(match.host().session.tick() == tick + 10);
        CHECK(bystander.session.state() == SessionState::Running);
    };
    SECTION("an empty message") {
        send(faulty, net::Channel::Log, {});
        expectDrop("malformed message: at byte 0");
    }
    SECTION("one that only a host may send") {
        send(faulty, net::Channel::Log, messageOf(Message::Frames, {0}));
        expectDrop("no kind that is expected");
    }
    SECTION("an input that doesn't decode") {
        send(faulty, net::Channel::Pulse, badInput);
        expectDrop("an input is malformed");
    }
    SECTION("an input from a spectator") {
        send(spectator, net::Channel::Pulse, badInput);
        expectDrop("it has no seat");
    }
    SECTION("a flood") {
        for (int count = 0; count < 2000; ++count) {
            send(faulty, net::Channel::Pulse, messageOf(Message::GuestPulse, {0, 0, 0, 0, 0}));
        }
        expectDrop("too many messages");
    }
    SECTION("pulses from a peer that has stopped playing") {
        faulty.frozen = true;
        for (int second = 0; second < 11; ++second) {
            send(faulty, net::Channel::Pulse, messageOf(Message::GuestPulse, {0, 0, 0, 0, 0}));
            match.run(60);
        }
        expectDrop("ten seconds behind");
    }
}

TEST_CASE("a peer that talks, but never takes its snapshot, is dropped") {
    Match match{{.checksumInterval = 600}};
    match.host().script = [] { return Input{}; };
    match.host().game.world.getRequiredContext(ROSTER).emplace_back(400'000, 'x');
    Peer& slow = match.join(linkOf(0));
    match.run(1);
    slow.frozen = true;
    for (int second = 0; second < 12; ++second) {
        slow.transport->send(0, net::Channel::Pulse, messageOf(Message::GuestPulse, {0, 0, 0, 0, 0}));
        REQUIRE(match.network.host().backlog(1) < 200'000);
        for (int quarter = 0; quarter < 4; ++quarter) {
            match.host().update(Seconds{0.25});
        }
    }
    REQUIRE(match.host().departures.size() == 1);
    CHECK(match.host().departures[0].reason == "its join has stopped making progress");
}

TEST_CASE("a peer with a large backlog is dropped") {
    Match match;
    Peer& stuck = match.join(linkOf(0));
    match.run(10);
    stuck.frozen = true;
    for (int piece = 0; piece < 9; ++piece) {
        match.network.host().send(1, net::Channel::Bulk, Bytes(net::kMaxMessageBytes));
    }
    match.run(1);
    REQUIRE(match.host().departures.size() == 1);
    CHECK(match.host().departures[0].reason == "it doesn't take what it is sent");
}

TEST_CASE("silent connections are limited, and can't keep a player out") {
    Match match{{.timeout = Seconds{1}}};
    for (std::uint32_t count = 0; count < net::kMaxStrangers + 5; ++count) {
        static_cast<void>(match.network.connect());
    }
    const Peer& player = match.join(linkOf(0));
    match.run(20);
    CHECK(player.session.state() == SessionState::Running);
    REQUIRE(match.host().departures.size() == 6);
    CHECK(match.host().departures[0].reason == "too many are waiting to join");
    match.run(60);
    CHECK(match.host().departures.size() == net::kMaxStrangers + 5);
}

TEST_CASE("a large snapshot is sent a little at a time, and a guest may refuse it") {
    Match match;
    match.host().game.world.getRequiredContext(ROSTER).emplace_back(1'000'000, 'x');
    const Peer& guest = match.join(linkOf(100));
    const Peer& modest = match.join(linkOf(100), {.maxSnapshotBytes = 100'000});
    for (int frame = 0; frame < 180; ++frame) {
        match.run(1);
        REQUIRE(match.network.host().backlog(1) < 200'000);
    }
    CHECK(guest.roster().at(0).size() == 1'000'000);
    CHECK_THAT(modest.endReason(), ContainsSubstring("maxSnapshotBytes"));
    CHECK(modest.roster().empty());
}

TEST_CASE("a join may take minutes while it makes progress, and holds up nobody's log") {
    Match match{{.tickRate = 240, .checksumInterval = 100'000}};
    match.host().game.world.getRequiredContext(ROSTER).emplace_back(2'400'000, 'x');
    Peer& guest = match.join(linkOf(2000), {.tickRate = 240});
    for (Peer& peer : match.peers) {
        peer.script = [] { return Input{}; };
    }
    int updates = 0;
    for (; updates < 1000 && match.host().roster().back() != "1 joined"; ++updates) {
        REQUIRE(match.network.host().backlog(1) <= net::kMaxBytesInFlight);
        match.network.advance(Seconds{0.2});
        match.host().update(Seconds{0.2});
        guest.update(Seconds{0.2});
    }
    CHECK(updates > 400);
    match.finish();
    CHECK(match.host().roster().back() == "1 joined");
    CHECK(guest.game.checksum() == match.host().game.checksum());
}

TEST_CASE("a guest leaves a host that sends nonsense, and keeps its confirmed state") {
    Match match{{.checksumInterval = 1}};
    const Peer& guest = match.join(linkOf(50));
    match.run(60);
    const auto next = static_cast<std::uint8_t>(match.host().session.tick());
    match.host().frozen = true;
    match.network.host().send(1, net::Channel::Log, messageOf(Message::Frames, {next, 2, /*flags*/ 0, /*seats*/ 64}));
    match.run(30);
    CHECK_THAT(guest.endReason(), ContainsSubstring("the host sent a malformed message"));
    CHECK(guest.game.checksum() == match.host().game.checksum());
}

} // namespace net_admission_test
