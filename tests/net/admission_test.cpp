#include "match.hpp"
#include "support/catch.hpp"

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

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
    Match match;
    Peer& faulty = match.join(linkOf(0));
    Peer& spectator = match.join(linkOf(0), {.plays = false});
    const Peer& bystander = match.join(linkOf(0));
    match.run(30);
    const auto send = [](const Peer& from, net::Channel channel, const Bytes& bytes) {
        from.transport->send(0, channel, bytes);
    };
    const Bytes badInput = messageOf(Message::GuestPulse, {0, 0, 0, 0, /*tick*/ 100, /*size + 1*/ 2, 5});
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
    for (int second = 0; second < 62; ++second) {
        slow.transport->send(0, net::Channel::Pulse, messageOf(Message::GuestPulse, {0, 0, 0, 0, 0}));
        REQUIRE(match.network.host().backlog(1) < 200'000);
        for (int quarter = 0; quarter < 4; ++quarter) {
            match.host().update(Seconds{0.25});
        }
    }
    REQUIRE(match.host().departures.size() == 1);
    CHECK(match.host().departures[0].reason == "it took over a minute to join");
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
    for (int frame = 0; frame < 90; ++frame) {
        match.run(1);
        REQUIRE(match.network.host().backlog(1) < 200'000);
    }
    CHECK(guest.roster().at(0).size() == 1'000'000);
    CHECK_THAT(modest.endReason(), ContainsSubstring("maxSnapshotBytes"));
    CHECK(modest.roster().empty());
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
