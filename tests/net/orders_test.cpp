#include "../wire/fixtures.hpp"
#include "skirmish.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/net/detail/protocol/messages.hpp>

#include <cstdint>
#include <cstdlib>
#include <string>

namespace net_orders_test {

using namespace skirmish;
using support::messageOf;

void requirePlayed(const Game& game, const Person& person) {
    INFO(person.name);
    const Tally tally = game.tallyOf(person.name);
    REQUIRE(tally.orders == person.did.orders);
    REQUIRE(tally.strayOrders == 0);
    REQUIRE(tally.letters == person.did.letters);
    REQUIRE(tally.presses == person.did.presses);
    REQUIRE(tally.pressDigest == person.did.pressDigest);
}

// GAMEKIT_NET_PRESSES sets how many the guest makes of each.
TEST_CASE("no press or order is lost, doubled or out of order on a bad link with slow frames") {
    const char* const wanted = std::getenv("GAMEKIT_NET_PRESSES");
    const std::uint64_t count = wanted != nullptr ? std::stoull(wanted) : 300;
    const net::Link usual{Seconds{0.15}, Seconds{0.04}, 0.2F, 0.05F};
    Party party{{.waitFor = 2, .spectators = 1}};
    Machine& guest = party.join({"guest"}, usual);
    const Machine& watcher = party.join({}, usual);
    party.host->record();
    party.host->mash();
    guest.mash();
    for (const Tally& did = guest.people[0].did; did.presses < count || did.orders < count;) {
        for (Machine* machine : {party.host, &guest}) {
            if (party.random.chance(0.2F)) {
                machine->orderAtRandom();
            }
            if (machine->framesAsleep == 0 && party.random.chance(0.02F)) {
                machine->framesAsleep = party.random.chance(0.1F) ? 40 : party.random.between(1, 8);
            }
        }
        if (party.random.chance(0.05F)) {
            const net::Link spike{Seconds{0.6}, Seconds{0.2}, party.random.chance(0.3F) ? 1 : 0.2F};
            party.network().setLink(*guest.transport, party.random.chance(0.1F) ? spike : usual);
        }
        party.run(1);
        REQUIRE(guest.endReason().empty());
    }
    party.network().setLink(*guest.transport, usual);
    party.host->hands = guest.hands = nullptr;
    party.run(240);
    party.finish();

    Viewer viewer{party.host->recordings.front()};
    viewer.replay.seek(viewer.replay.endTick());
    for (const Game* game :
         std::initializer_list<const Game*>{&party.host->game, &guest.game, &watcher.game, &viewer.game}) {
        requirePlayed(*game, party.host->people[0]);
        requirePlayed(*game, guest.people[0]);
        CHECK(game->wrongUnits == 0);
    }
    CHECK(guest.desyncs == 0);
    CHECK(guest.session->stats().lateInputs > count / 10);
}

TEST_CASE("the sender sees its order after the input delay, and goes on seeing it while it is late") {
    Party party;
    Machine& guest = party.join({"guest"}, {Seconds{0.1}});
    party.run(90);
    const bool isLate = GENERATE(false, true);
    party.network().setLink(*guest.transport, {Seconds{isLate ? 0.3 : 0.1}});
    guest.order(Build{});
    party.run(1);
    party.network().setLink(*guest.transport, {Seconds{0.1}});
    for (int frame = 0; frame < 40; ++frame) {
        CAPTURE(frame);
        CHECK(guest.game.world.memberCount() == (frame < 2 ? 0 : 1));
        CHECK((frame > 2 || party.host->game.world.memberCount() == 0));
        party.run(1);
    }
    CHECK(party.host->game.world.memberCount() == 1);
}

TEST_CASE("an order of 64 KiB holds up nobody else, and reaches a guest that joins in the middle of it") {
    Party party;
    Machine& sender = party.join({"sender"}, {Seconds{0.1}, {}, 0.2F});
    Machine& other = party.join({"other"}, {Seconds{0.1}});
    party.run(90);
    party.host->record();
    sender.order(std::string(std::size_t{64} << 10, 'x'));
    party.host->order(std::string(std::size_t{64} << 10, 'y'));
    party.run(30);
    const Machine& late = party.join({"late"});
    const std::uint64_t before = other.session->tick();
    other.order("hello");
    party.run(15);
    CHECK(party.host->game.tallyOf("other").orders == 1);
    CHECK(party.host->game.tallyOf("sender").orders == 0);
    CHECK(other.session->tick() - before >= 14);
    party.run(200);
    party.finish();

    Viewer viewer{party.host->recordings.front()};
    viewer.replay.seek(viewer.replay.firstTick() + 70); // from a keyframe that has a part of the orders
    viewer.replay.seek(viewer.replay.endTick());
    for (const Game* game : std::initializer_list<const Game*>{&sender.game, &late.game, &viewer.game}) {
        requirePlayed(*game, sender.people[0]);
        requirePlayed(*game, party.host->people[0]);
    }
}

TEST_CASE("an order past a limit is refused, and the match goes on") {
    Party party;
    Machine& guest = party.join({"guest"});
    Machine& sender = GENERATE(false, true) ? guest : *party.host;
    party.run(30);
    CHECK_THAT(messageOf<CapacityExceeded>([&] { sender.order(std::string(70'000, 'x')); }),
               ContainsSubstring("Session::send") && ContainsSubstring("the most is 66560"));
    for (int count = 0; count < 4; ++count) {
        sender.order(std::string(60'000, 'x'));
    }
    const Order fifth{4, std::string(60'000, 'x')};
    CHECK_THAT(sender.session->trySend(fifth).message(), ContainsSubstring("send it later"));
    party.run(90);
    sender.order(fifth.what);
    party.run(240);
    requirePlayed(guest.game, sender.people[0]);
    CHECK(party.host->departures.empty());
}

TEST_CASE("a guest whose orders break the rules is dropped") {
    Party party;
    Machine& guest = party.join({"guest"}, {});
    party.run(30);
    const auto send = [&](std::uint32_t local, std::uint64_t number, const Order& order, std::size_t cut = 0) {
        net::detail::TimedOrder timed;
        WireWriter value{timed.bytes};
        WireFormat::write(value, guest.game.world, order);
        timed.bytes.resize(timed.bytes.size() - cut);
        Bytes message{static_cast<std::byte>(net::detail::Message::Orders)};
        WireWriter out{message};
        net::detail::SentOrder::write(out, local, number, timed);
        guest.transport->send(0, net::Channel::Log, message);
    };
    const auto isDroppedFor = [&](const char* reason) {
        party.run(30);
        REQUIRE(party.host->departures.size() == 1);
        CHECK_THAT(party.host->departures[0], ContainsSubstring(reason));
        CHECK(party.host->session->tick() == 60);
    };
    SECTION("too many") {
        for (std::uint32_t number = 0; number < 12; ++number) {
            send(0, number, {number, std::string(60'000, 'x')});
        }
        isDroppedFor("more orders than may wait");
    }
    SECTION("out of turn") {
        send(0, 1, {});
        isDroppedFor("out of turn");
    }
    SECTION("malformed") {
        send(0, 0, {}, 1);
        isDroppedFor("an order is malformed");
    }
    SECTION("for a player that it doesn't have") {
        send(1, 0, {});
        isDroppedFor("it has no seat");
    }
}

TEST_CASE("orders are played between a player's arrival and departure, however early or late they are sent") {
    Party party;
    Machine& guest = party.join({"guest"});
    guest.order("before the host has answered");
    party.run(60);
    guest.order(std::string(20'000, 'x'));
    guest.order("good game");
    guest.session->leave();
    party.run(60);
    requirePlayed(party.host->game, guest.people[0]);
    CHECK(party.host->game.comings().back() == "guest left 1");
}

TEST_CASE("an id in an order names the unit that its sender saw, or nothing") {
    Party party;
    Machine& guest = party.join({"guest"}, {Seconds{0.15}});
    party.run(90);
    const auto ownUnit = [&] {
        Sell sell;
        guest.game.world.query(UNIT).each(
            [&](EntityId id, const std::string& label) { sell = label.starts_with("guest") ? Sell{id, label} : sell; });
        return sell;
    };
    const auto sellAtFirstSight = [&] {
        party.run(static_cast<int>(guest.session->stats().inputDelay) + 1);
        REQUIRE(ownUnit().unit);
        REQUIRE(party.host->game.tallyOf("guest").orders == 0);
        guest.order(ownUnit());
    };
    std::uint32_t sold = 1;
    SECTION("a unit that is only predicted, when the guesses are right") {
        guest.order(Build{});
        sellAtFirstSight();
    }
    SECTION("one whose id goes to another player's") {
        guest.order(Build{});
        party.host->order(Build{});
        sellAtFirstSight();
        sold = 0;
    }
    SECTION("one from a tick that was undone, which is given out later") {
        guest.order(Sell{EntityId{}, ""});
        Snapshot before;
        guest.game.schema.capture(guest.game.world, before);
        const EntityId undone = guest.game.world.spawn(with(UNIT, "never"));
        guest.game.schema.restore(guest.game.world, before);
        REQUIRE_FALSE(guest.game.world.isAlive(undone));
        guest.order(Sell{undone, "never"});
        party.host->order(Build{});
        sold = 0;
    }
    SECTION("one that is confirmed, however wrong the guesses are") {
        party.host->mash();
        party.run(GENERATE(0, 1, 2, 3));
        REQUIRE(guest.session->state() == net::SessionState::Running);
        guest.session->cues().confirmed().on(BUILT, [&](EntityId) { guest.order(ownUnit()); });
        guest.order(Build{});
    }
    party.run(60);
    CHECK(party.host->game.tallyOf("guest").orders == 2);
    CHECK(party.host->game.tallyOf("guest").sold == sold);
    CHECK(party.host->game.wrongUnits + guest.game.wrongUnits == 0);
}

TEST_CASE("a stored recording with orders, profiles and predicted inputs plays from each keyframe") {
    Viewer viewer{wire_test::bytesOfFile(GAMEKIT_TEST_DIR "/wire/fixtures/replay_v2_orders.bin")};
    for (const std::uint64_t start : {70U, 0U}) {
        viewer.replay.seek(start);
        while (viewer.replay.step()) {
        }
        CHECK(viewer.game.checksum() == 0x3AA3A442A56F832EU);
    }
    CHECK(viewer.game.tallyOf("host").letters == 5500);
    CHECK(viewer.game.tallyOf("bo").orders == 1);
}

TEST_CASE("orders refuse misuse") {
    Party party{{.spectators = 1}};
    Machine& watcher = party.join({});
    CHECK_THAT(messageOf<InvalidOperation>([&] { watcher.session->send({}); }), ContainsSubstring("no such player"));
    party.host->afterStep = [&](const Tick&) { CHECK_THROWS_AS(party.host->session->send({}), InvalidOperation); };
    party.host->record();
    party.run(1);

    Game game;
    net::Session<Pad> orderless{WireFormat{game.schema}, game.world, party.network().connect(), {}, [](const auto&) {}};
    for (int frame = 0; frame < 3; ++frame) {
        orderless.update(FRAME);
        party.run(1);
    }
    CHECK_THAT(std::string{orderless.endReason()}, ContainsSubstring("the Order type differs"));
    net::Replay<Pad> replay{WireFormat{game.schema}, game.world, [](const auto&) {}};
    CHECK(replay.tryOpen(party.host->recordings.front()).message() == "the replay has another Order type");
}

} // namespace net_orders_test
