#include "match.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace net_session_test {

struct Purse {
    int silver = 0;
    int gold = 0;
};

} // namespace net_session_test

template <>
inline constexpr auto gamekit::fields<net_session_test::Purse> =
    std::tuple{field("silver", &net_session_test::Purse::silver)};

namespace net_session_test {

using namespace net_test;
using support::messageOf;
using Lines = std::vector<std::string>;

TEST_CASE("a host waits for its players, who all join at tick 0") {
    Match match{{.waitFor = 3}};
    const Peer& first = match.join();
    CHECK(first.session.state() == SessionState::Joining);
    match.run(400); // longer than the timeout
    CHECK(match.host().session.state() == SessionState::Waiting);
    CHECK(first.session.state() == SessionState::Waiting);
    CHECK(match.host().session.tick() == 0);

    const Peer& second = match.join();
    match.run(60);
    CHECK(first.session.state() == SessionState::Running);
    CHECK(second.session.seat() == 2);
    CHECK(second.log.at(0).size() == 3);
}

TEST_CASE("a host runs one tick a frame while others join, stall and vanish") {
    Match match{{.timeout = Seconds{1}}};
    Peer& stalled = match.join();
    const Peer& steady = match.join();
    match.run(60);
    stalled.frozen = true;
    const std::uint64_t before = steady.session.tick();
    match.join(linkOf(300, 0.2F));
    match.run(120);
    CHECK(match.host().session.tick() == 180);
    CHECK(static_cast<double>(steady.session.tick() - before) == Approx(120).margin(2));
    REQUIRE_FALSE(match.host().departures.empty());
    CHECK(match.host().departures[0].reason == "it timed out");
    CHECK(match.host().departures[0].seat == 1);
}

TEST_CASE("a dedicated host seats 32 players and a spectator") {
    Match match{{.players = 32, .waitFor = 32, .spectators = 1, .plays = false}};
    for (int player = 0; player < 32; ++player) {
        match.join(linkOf(20), {.maxPrediction = 0});
    }
    const Peer& spectator = match.join(linkOf(20), {.plays = false});
    match.run(40);
    CHECK(match.host().session.stats().guests == 33);
    CHECK_FALSE(match.host().session.seat());
    CHECK_FALSE(spectator.session.seat());
    CHECK(spectator.roster().size() == 32);
    match.finish();
    CHECK(spectator.game.checksum() == match.host().game.checksum());
    CHECK(spectator.session.stats().replayedTicks == 0);
}

TEST_CASE("inputs stay on time on any link and with a skewed clock") {
    const int roundTrip = GENERATE(0, 100, 600);
    const double speed = GENERATE(0.99, 1.01);
    const std::uint32_t prediction = GENERATE(0U, 8U);
    CAPTURE(roundTrip, speed, prediction);
    Match match;
    match.host().script = [] { return Input{}; };
    Peer& guest = match.join(linkOf(roundTrip), {.maxPrediction = prediction});
    guest.speed = speed;
    match.run(180);
    const std::uint64_t late = match.host().session.stats().lateInputs;
    for (int frame = 0; frame < 400; ++frame) {
        const std::uint64_t before = guest.session.tick();
        match.run(1);
        REQUIRE(guest.session.tick() - before <= 2);
        REQUIRE(guest.session.tick() - guest.session.confirmedTick() <= prediction);
    }
    const net::Stats& stats = guest.session.stats();
    CHECK(match.host().session.stats().lateInputs == late);
    CHECK(stats.roundTrip.count() * 1000 == Approx(roundTrip + 17).margin(25)); // each side looks once a frame
    CHECK(stats.inputDelay >= 2);
    CHECK(static_cast<int>(stats.inputDelay) <=
          std::max(2, (roundTrip * 60 / 1000) + 7 - static_cast<int>(prediction)));
    CHECK((prediction != 0 || stats.replayedTicks == 0));
}

TEST_CASE("inputs stay on time on a guest that updates less often than it ticks") {
    const int ticksInAnUpdate = GENERATE(2, 3, 6);
    CAPTURE(ticksInAnUpdate);
    Match match;
    match.host().script = [] { return Input{}; };
    Peer& guest = match.join();
    const auto play = [&](int ticks) {
        for (; ticks > 0; ticks -= ticksInAnUpdate) {
            guest.frozen = true;
            match.run(ticksInAnUpdate);
            guest.frozen = false;
            guest.update(FRAME * ticksInAnUpdate);
        }
    };
    play(300);
    const std::uint64_t late = match.host().session.stats().lateInputs;
    play(300);
    CHECK(guest.session.state() == SessionState::Running);
    CHECK(match.host().session.stats().lateInputs == late);
}

TEST_CASE("a player's own input is played after the input delay") {
    Match match{{.inputDelay = 3}};
    Peer& guest = match.join(linkOf(50), {.inputDelay = 3});
    for (Peer& peer : match.peers) {
        peer.script = [] { return Input{}; };
    }
    match.run(90);
    for (Peer* peer : {&match.host(), &guest}) {
        const std::uint64_t pressedAt = peer->session.tick();
        peer->script = [] { return Input{0, true, {}}; };
        match.run(1);
        peer->script = [] { return Input{}; };
        match.run(30);
        CHECK(match.host().confirmed.back() == TimedShot{pressedAt + 3, {*peer->session.seat(), 0}});
    }
    CHECK(match.host().confirmed.size() == 2);
}

TEST_CASE("a missing input is replaced by the game's prediction, and its cue is cancelled") {
    Match match;
    match.host().script = [] { return Input{}; };
    Peer& guest = match.join(linkOf(50));
    guest.script = [] { return Input{1, false, {}}; };
    match.run(90);
    match.network.setLink(*guest.transport, linkOf(50, 1));
    guest.script = [] { return Input{-1, true, {}}; };
    match.run(1);
    guest.script = [] { return Input{1, false, {}}; };
    match.run(10);
    CHECK(guest.predicted.size() == 1);
    CHECK(match.host().log.rbegin()->second.at(1).input == Input{1, false, {}});

    guest.session.leave();
    CHECK(guest.cancelled == guest.predicted);
    CHECK(guest.confirmed.empty());
    CHECK(match.host().session.stats().lateInputs > 0);
}

TEST_CASE("a guest that the host waited for never runs a tick without the players") {
    const int roundTrip = GENERATE(0, 100, 300);
    CAPTURE(roundTrip);
    Match match{{.waitFor = 2}};
    Peer& guest = match.join(linkOf(roundTrip));
    int ticksWithoutBoth = 0;
    guest.afterStep = [&](const net::Tick<Input>& tick) { ticksWithoutBoth += tick.players.size() != 2 ? 1 : 0; };
    for (int frame = 0; frame < 540; ++frame) { // so short that the host's clock starts before its first tick
        match.network.advance(FRAME / 3);
        match.host().update(FRAME / 3);
        guest.update(FRAME / 3);
    }
    CHECK(guest.session.confirmedTick() > 60);
    CHECK(ticksWithoutBoth == 0);
}

TEST_CASE("another player's cue is delivered although its tick is a replay") {
    Match match;
    Peer& guest = match.join(linkOf(100));
    guest.script = [] { return Input{}; };
    int shotsInReplays = 0;
    guest.afterStep = [&](const net::Tick<Input>& tick) {
        shotsInReplays += tick.players[0].input.fire && guest.game.world.isReplaying() ? 1 : 0;
    };
    match.run(300);
    CHECK(shotsInReplays > 10);
    CHECK(guest.predicted == guest.confirmed);
    CHECK(guest.predicted.size() >= static_cast<std::size_t>(shotsInReplays));
}

TEST_CASE("equal cues of one tick are counted, through any number of rollbacks") {
    static constexpr EventKey<int> BEEP{"beep"};
    Match match;
    Peer& guest = match.join(linkOf(120));
    guest.afterStep = [](const net::Tick<Input>& tick) {
        for (int beep = 0; beep < 2 + tick.players[0].input.move; ++beep) {
            tick.cues.add(BEEP, 7);
        }
    };
    int heard = 0;
    int cancelled = 0;
    int confirmed = 0;
    guest.session.cues().predicted().on(BEEP, [&](int) { ++heard; });
    guest.session.cues().cancelled().on(BEEP, [&](int) { ++cancelled; });
    guest.session.cues().confirmed().on(BEEP, [&](int) { ++confirmed; });
    match.run(200);
    match.finish();
    int real = 0;
    for (std::uint64_t tick = *guest.firstTick; tick < guest.session.tick(); ++tick) {
        real += 2 + match.host().log.at(tick)[0].input.move;
    }
    CHECK(confirmed == real);
    CHECK(cancelled > 0);
    CHECK(heard - cancelled == real);
}

TEST_CASE("a desync is reported on both sides, with its field, and healed") {
    const std::uint32_t prediction = GENERATE(0U, 8U);
    Match match;
    Peer& guest = match.join(linkOf(100), {.maxPrediction = prediction});
    guest.record();
    guest.afterStep = [&](const net::Tick<Input>& tick) {
        if (tick.number == 100) {
            guest.game.world.getRequired(guest.game.shipOf(0), SHIP).seat = 9;
        }
    };
    match.run(240);
    match.finish();
    for (const Peer& peer : match.peers) {
        REQUIRE(peer.desyncs.size() == 1);
        CHECK(peer.desyncs[0].message() == "desync after 120 ticks: entity 0v1, \"ship\".seat: 0 vs 9");
    }
    CHECK(match.host().desyncs[0].difference->entity == match.host().game.shipOf(0));
    CHECK(match.host().desyncs[0].peer);
    CHECK(guest.game.checksum() == match.host().game.checksum());
    CHECK(std::is_sorted(guest.confirmed.begin(), guest.confirmed.end(),
                         [](const TimedShot& a, const TimedShot& b) { return a.first < b.first; }));

    Game game;
    net::Replay<Input> replay{WireFormat{game.schema}, game.world, [&](const auto& tick) { game.step(tick); }};
    replay.open(guest.recording);
    replay.seek(replay.endTick());
    CHECK(game.checksum() == match.host().game.checksum());
}

TEST_CASE("a guest that knows of a desync confirms no cue until it is healed") {
    Match match;
    Peer& guest = match.join(linkOf(300));
    match.host().script = [] { return Input{0, true, {}}; };
    guest.afterStep = [&](const net::Tick<Input>& tick) {
        guest.game.world.getRequired(guest.game.shipOf(0), SHIP).score += tick.number == 89 ? 5 : 0; // in each shot
    };
    match.run(200);
    match.finish();
    REQUIRE(guest.desyncs.size() == 1);
    std::erase_if(match.host().confirmed, [&](const TimedShot& shot) { return shot.first < *guest.firstTick; });
    CHECK(guest.confirmed == match.host().confirmed);
    CHECK_FALSE(guest.cancelled.empty());
}

TEST_CASE("a guest is healed from a later state when the host no longer has the one that differed") {
    Match match;
    Peer& guest = match.join(linkOf(100));
    guest.afterStep = [&](const net::Tick<Input>& tick) {
        guest.game.world.getRequiredContext(DICE).state += tick.number == 70 ? 1U : 0U;
    };
    match.run(80);
    guest.frozen = true;
    match.run(200);
    guest.frozen = false;
    match.run(90);
    match.finish();
    REQUIRE(guest.desyncs.size() == 1);
    CHECK(guest.desyncs[0].message() == "desync after 90 ticks");
    CHECK(guest.game.checksum() == match.host().game.checksum());
}

TEST_CASE("a desync is reported on both sides even if the guest goes before it is healed") {
    const bool hostEnds = GENERATE(false, true);
    Match match;
    Peer& guest = match.join(linkOf(100));
    guest.afterStep = [&](const net::Tick<Input>& tick) {
        guest.game.world.getRequiredContext(DICE).state += tick.number == 70 ? 1U : 0U;
    };
    for (int frame = 0; frame < 200 && !guest.checksums.contains(90); ++frame) {
        match.run(1);
    }
    match.run(4);
    (hostEnds ? match.host() : guest).session.leave();
    match.run(30);
    for (const Peer& peer : match.peers) {
        REQUIRE(peer.desyncs.size() == 1);
        CHECK(peer.desyncs[0].tick == 90);
    }
}

TEST_CASE("a session that has ended still says so") {
    Match match;
    SECTION("to a guest that comes too late") {
        match.host().session.leave();
        const Peer& guest = match.join();
        match.run(20);
        CHECK(guest.endReason() == "the match is over");
    }
    SECTION("to the host, if it was not yet connected") {
        match.join().session.leave("wrong room");
        match.run(20);
        CHECK(match.host().departures.at(0).reason == "it left: wrong room");
    }
}

TEST_CASE("a guest that keeps going out of sync is dropped") {
    Match match{{.checksumInterval = 5}};
    Peer& guest = match.join(linkOf(20));
    guest.afterStep = [&](const net::Tick<Input>&) { guest.game.world.getRequiredContext(DICE).next(); };
    match.run(300);
    CHECK_THAT(guest.endReason(), ContainsSubstring("it keeps going out of sync"));
}

TEST_CASE("every peer stops at endTick, on the confirmed state") {
    Match match{{.spectators = 1, .endTick = 100}};
    const Peer& guest = match.join(linkOf(150, 0.2F), {.endTick = 100});
    const Peer& watcher = match.join(linkOf(150), {.plays = false});
    match.run(300);
    for (const Peer& peer : match.peers) {
        CHECK(peer.session.state() == SessionState::Ended);
        CHECK(peer.session.tick() == 100);
        CHECK(peer.game.checksum() == match.host().game.checksum());
    }
    CHECK(guest.session.confirmedTick() == 100);
    CHECK(watcher.endReason() == "the host ended the match: the last tick was reached");
}

TEST_CASE("a guest gives up on a silent host") {
    Match match;
    const Peer& playing = match.join(linkOf(50), {.timeout = Seconds{1}});
    const Peer& cutOff = match.join(linkOf(50, 1), {.timeout = Seconds{1}});
    match.run(50);
    match.host().frozen = true;
    match.run(80);
    CHECK(playing.endReason() == "the host timed out");
    CHECK(playing.game.checksum() == match.host().game.checksum());
    CHECK(cutOff.endReason() == "the host can't be reached");
}

TEST_CASE("a session refuses misuse") {
    Game game;
    net::SoloTransport solo;
    const auto start = [&](net::Options options) {
        return messageOf<InvalidOperation>([&] {
            const net::Session<Input> session{WireFormat{game.schema}, game.world, solo, options, [](const auto&) {}};
        });
    };
    CHECK(start({}).empty());
    CHECK_THAT(start({.players = 33}), ContainsSubstring("players from 1 to 32"));
    CHECK_THAT(start({.players = 2, .waitFor = 3}), ContainsSubstring("would never start"));
    CHECK_THAT(start({.tickRate = 0}), ContainsSubstring("tickRate"));
    CHECK_THAT(start({.maxPrediction = 65}), ContainsSubstring("maxPrediction"));
    CHECK_THAT(start({.checksumInterval = 0}), ContainsSubstring("checksumInterval"));

    static constexpr ContextKey<int> WIND{"wind"};
    game.world.setContext(WIND, 1);
    CHECK_THAT(start({}), ContainsSubstring("fails its audit") && ContainsSubstring("wind"));

    Match match;
    CHECK_THROWS_AS(match.host().session.update(Seconds{-1}), InvalidOperation);
    CHECK_THROWS_AS(match.host().session.cues().add(SHOT, {}), InvalidOperation);
    CHECK_THROWS_AS(match.join().session.drop(0, "no"), InvalidOperation);
    match.host().afterStep = [&](const auto&) { CHECK_THROWS_AS(match.host().update(FRAME), InvalidOperation); };
    match.run(1);
    CHECK(match.host().session.tick() == 1);
}

TEST_CASE("a cue from a worker of eachParallel is refused") {
    Match match;
    match.host().afterStep = [&](const net::Tick<Input>& tick) {
        const auto inOrder = [](std::size_t count, const auto& task) {
            for (std::size_t part = 0; part < count; ++part) {
                task(part);
            }
        };
        match.host().game.world.query(SHIP).eachParallel(inOrder, [&](const Ship&) { tick.cues.add(SHOT, {}); });
    };
    CHECK_THAT(messageOf<InvalidOperation>([&] { match.run(1); }), ContainsSubstring("Cues::add"));
}

TEST_CASE("a forgotten member or context is blamed on the game's own call, as soon as it can be known") {
    static constexpr EventKey<Purse> PAID{"paid"};
    static constexpr ContextKey<int> WIND{"wind"};
    net::SoloTransport solo;
    Game game;
    const auto refusal = [](const auto& call) { return messageOf<MissingRegistration>(call); };
    CHECK_THAT(refusal([&] {
                   const net::Session<Input, Purse> session{
                       WireFormat{game.schema}, game.world, solo, {}, [](const auto&) {}};
               }),
               ContainsSubstring("Session: in the Order: a member after \"silver\""));

    Match match;
    match.host().afterStep = [&](const auto& tick) {
        CHECK_THAT(refusal([&] { tick.cues.add(PAID, {}); }), ContainsSubstring("Cues::add(\"paid\")"));
        match.host().game.world.setContext(WIND, 1);
    };
    CHECK_THAT(refusal([&] { match.run(1); }), ContainsSubstring("Session::update(\"wind\")"));
}

TEST_CASE("a tick that never settles is blamed on the game's own call") {
    Match match;
    World& world = match.host().game.world;
    world.onRemoved(DRONE,
                    [&](EntityId, const Drone&) { world.deferDisposeEntity(world.deferSpawn(with(DRONE, {}))); });
    match.host().afterStep = [&](const auto&) { world.deferDisposeEntity(world.spawn(with(DRONE, {}))); };
    CHECK_THAT(messageOf<CapacityExceeded>([&] { match.run(1); }), ContainsSubstring("Session::update"));
}

TEST_CASE("an exception from a tick ends the session, and the others are told") {
    Match match;
    Peer& guest = match.join();
    match.run(60);
    guest.afterStep = [](const auto&) { throw std::runtime_error{"a bug"}; };
    CHECK_THROWS_WITH(match.run(2), "a bug");
    CHECK(guest.session.state() == SessionState::Ended);
    match.run(20);
    CHECK(match.host().roster() == Lines{"0 joined", "1 joined", "1 left"});
}

} // namespace net_session_test
