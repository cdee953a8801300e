// Local players, profiles, long loads, what peers know of each other, spectators who are held behind, and rematches.

#include "skirmish.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace net_players_test {

using namespace skirmish;
using support::messageOf;

TEST_CASE("each player of a machine has a seat, inputs and orders of its own") {
    Party party{{.players = 6, .waitFor = 5}, {"a", "b"}};
    Machine& couch = party.join({"c", "d", "e"}, {Seconds{0.1}, {}, 0.2F}, {.secret = "couch"});
    party.run(60);
    const Machine& crowd = party.join({"f", "g"});
    for (Machine* machine : {party.host, &couch}) {
        machine->mash();
        machine->order("hello", 1);
    }
    party.run(120);
    party.host->hands = couch.hands = nullptr;
    party.run(60);
    CHECK(couch.session->seat(2) == 4);
    CHECK_FALSE(couch.session->seat(3));
    CHECK(party.host->session->peerAt(2) == party.host->session->peerAt(4));
    CHECK_THAT(crowd.endReason(), ContainsSubstring("too few free seats"));
    for (const Machine* machine : {party.host, &couch}) {
        for (const Person& person : machine->people) {
            CHECK(couch.game.tallyOf(person.name).pressDigest == person.did.pressDigest);
            CHECK(couch.game.tallyOf(person.name).letters == person.did.letters);
        }
    }

    couch.framesAsleep = FOR_EVER;
    party.join({"c", "d"}, {}, {.secret = "couch"});
    party.run(30);
    CHECK(party.host->game.comings() == Lines{"a took 0", "b took 1", "c took 2", "d took 3", "e took 4", "c left 2",
                                              "d left 3", "e left 4", "c returned to 2", "d returned to 3"});
}

TEST_CASE("local players refuse misuse") {
    Party party{{}, {"a", "b"}};
    CHECK_THAT(messageOf<InvalidOperation>([&] { party.host->session->update(FRAME, [] { return Pad{}; }); }),
               ContainsSubstring("write readInput as"));
    CHECK_THAT(messageOf<InvalidOperation>([] { const Party cramped{{.players = 1}, {"a", "b"}}; }),
               ContainsSubstring("too few seats"));
    CHECK_THAT(messageOf<InvalidOperation>([] { const Party odd{{.profiles = {"one more"}}}; }),
               ContainsSubstring("more profiles"));
}

TEST_CASE("a profile is of one type, and small") {
    using Hero = std::pair<std::string, int>;
    const net::Profile profile = Hero{"Ann", 3};
    CHECK(profile.as<Hero>() == Hero{"Ann", 3});
    CHECK_FALSE(profile.as<std::string>());
    CHECK_FALSE(net::Profile{}.as<int>());
    CHECK_THROWS_AS(net::Profile{std::string(300, 'x')}, CapacityExceeded);

    Party party{{.admit = [](const net::Applicant& who) {
        return who.profiles[0].as<std::string>().value_or("") + " is barred";
    }}};
    const Machine& guest = party.join({"Bo"});
    party.run(10);
    CHECK_THAT(guest.endReason(), ContainsSubstring("Bo is barred"));
}

TEST_CASE("keepAlive carries a peer through a load of 30 s") {
    const net::Link link{Seconds{0.1}, {}, 0.2F};
    Party party{{.tickRate = 10}};
    Machine& guest = party.join({"guest"}, link, {.tickRate = 10});
    Machine& loader = GENERATE(false, true) ? guest : *party.host;
    const auto [framesBetweenCalls, callsInARow] = GENERATE(std::pair{1, 20}, std::pair{60, 1});
    const auto load = [&, every = framesBetweenCalls, calls = callsInARow] {
        loader.framesAsleep = 1800;
        for (int frame = 0; frame < 1800; ++frame) {
            for (int call = 0; frame % every == 0 && call < calls; ++call) {
                loader.session->keepAlive();
            }
            party.run(1);
        }
        CHECK(party.host->departures.empty());
    };
    SECTION("before its first update") {
        load();
    }
    SECTION("between updates") {
        party.run(120);
        load();
    }
    SECTION("in a tick") {
        party.run(120);
        loader.afterStep = [&, once = true](const Tick&) mutable {
            if (std::exchange(once, false)) {
                load();
            }
        };
        party.run(12);
    }
    party.run(90);
    guest.order("still here");
    party.run(90);
    CHECK(guest.endReason().empty());
    CHECK(guest.game.comings() == Lines{"host took 0", "guest took 1"});
    CHECK(party.host->game.tallyOf("guest").orders == 1);
}

TEST_CASE("every peer can read each one's round trip, contact and progress") {
    Party party{{.spectators = 1, .contact = "home"}};
    party.host->game.world.spawn(with(UNIT, std::string(400'000, 'x')));
    const Machine& nearby = party.join({"a", "b"}, {}, {.contact = ":7777"});
    party.run(30);
    const Machine& distant = party.join({}, {Seconds{0.3}});
    party.run(90);
    const float progress = distant.session->stats().joinProgress;
    CHECK((progress > 0.3F && progress < 0.9F));
    CHECK(party.host->session->peers()[2].joinProgress == Approx(progress).margin(0.16));
    party.run(200);
    CHECK(distant.session->stats().joinProgress == 1);
    std::size_t position = 0;
    for (const Machine& machine : party.machines) {
        const auto peers = machine.session->peers();
        REQUIRE(peers.size() == 3);
        CHECK(peers[position++].isLocal);
        CHECK_FALSE(peers[position % 3].isLocal);
        CHECK_FALSE(peers[0].peer);
        CHECK(peers[0].contact == "home");
        CHECK(peers[1].contact == ":7777");
        CHECK(peers[1].seats == std::vector<std::uint32_t>{1, 2});
        CHECK(peers[1].roundTrip.count() < 0.04);
        CHECK(peers[2].roundTrip.count() == Approx(0.31).margin(0.04));
        CHECK(peers[2].joinProgress == 1);
    }
    party.host->session->drop(*nearby.session->peers()[1].peer, "enough");
    party.run(40);
    CHECK(distant.session->peers().size() == 2);
}

TEST_CASE("a spectator is sent nothing newer than the delay, and sees the end at its own pace") {
    Party party{{.spectators = 6, .spectatorDelay = Seconds{12}}};
    party.host->mash();
    party.run(GENERATE(0, 100));
    const std::uint64_t arrival = party.host->session->tick();
    std::vector<Machine*> watchers;
    for (std::uint64_t count = 0; count < 5; ++count) { // more than a host holds snapshots for
        watchers.push_back(
            &party.join({}, {Seconds{0.06}}, {.endTick = count == 4 ? std::optional{arrival + 200} : std::nullopt}));
        party.run(10);
    }
    const Machine& player = party.join({"player"});
    party.run(30);
    CHECK(player.session->state() == SessionState::Running);
    for (int frame = 0; frame < 1000; ++frame) {
        party.run(1);
        for (const Machine* watcher : watchers) {
            REQUIRE((watcher->session->state() == SessionState::Joining ||
                     watcher->session->tick() + 720 <= party.host->session->tick()));
        }
    }
    Machine& watcher = *watchers[0];
    CHECK(watchers[4]->endReason() == "the last tick was reached");
    CHECK(watcher.session->tick() + 730 > party.host->session->tick());

    party.host->session->drop(*watcher.session->peers()[2].peer, "enough");
    party.run(30);
    CHECK(watchers[1]->hasEnded());
    CHECK(watchers[1]->session->tick() + 720 <= party.host->session->tick());

    party.host->session->leave();
    const std::uint64_t before = watcher.session->tick();
    party.run(600);
    CHECK(static_cast<double>(watcher.session->tick() - before) == Approx(600).margin(3));
    party.run(140);
    CHECK_THAT(watcher.endReason(), ContainsSubstring("the host ended the match"));
    CHECK(watcher.game.checksum() == party.host->game.checksum());
    CHECK(watcher.desyncs == 0);
}

TEST_CASE("one match after another uses the same connections") {
    const net::Options options{.waitFor = 3, .timeout = Seconds{1}, .keepConnections = true};
    const net::Link link{Seconds{0.1}, Seconds{0.15}, 0.2F, 0.2F}; // so that pulses of one match arrive in the next
    Party party{options};
    Machine& early = party.join({"early"}, link, {.keepConnections = true});
    Machine& late = party.join({"late"}, link, {.keepConnections = true});
    const auto rematch = [&](Machine& machine, net::Options own) {
        own.waitFor = 3;
        own.timeout = Seconds{3};
        own.keepConnections = true;
        machine.start(*machine.transport, std::move(own));
    };
    for (int match = 0; match < 18; ++match) {
        CAPTURE(match);
        for (int frame = 0; frame < 600 && party.host->session->tick() < 20; ++frame) {
            party.run(1);
        }
        REQUIRE(party.host->session->tick() == 20);
        if (match % 2 == 0) {
            early.session->leave();
        }
        rematch(early, {});
        party.run(match == 0 ? 300 : 2);
        REQUIRE(early.session->state() == SessionState::Joining);
        party.host->session->leave();
        for (int frame = 0; frame < 600 && !late.hasEnded(); ++frame) {
            party.run(1);
        }
        REQUIRE(late.game.checksum() == party.host->game.checksum());
        rematch(*party.host, {});
        party.run(match == 1 ? 300 : 0);
        rematch(late, {});
    }
    CHECK(early.desyncs + late.desyncs == 0);
}

TEST_CASE("a guest that is dropped loses a kept connection") {
    Party party{{.keepConnections = true}};
    Machine& guest = party.join({"guest"}, {}, {.keepConnections = true});
    party.run(10);
    party.host->session->drop(*party.host->session->peerAt(1), "rude");
    party.run(10);
    party.host->start(*party.host->transport, {});
    guest.start(*guest.transport, {.timeout = Seconds{0.5}});
    party.run(60);
    CHECK(guest.hasEnded());
    CHECK(party.host->session->stats().guests == 0);
}

} // namespace net_players_test
