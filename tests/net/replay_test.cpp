#include "../wire/fixtures.hpp"
#include "match.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace net_replay_test {

enum class Gait : std::uint8_t { Walk, Run };

} // namespace net_replay_test

template <>
inline constexpr auto gamekit::enumNames<net_replay_test::Gait> =
    std::array{enumName("walk", net_replay_test::Gait::Walk), enumName("run", net_replay_test::Gait::Run)};

namespace net_replay_test {

using namespace net_test;

struct Viewer {
    Viewer() {
        replay.cues().confirmed().on(SHOT,
                                     [this](const Shot& shot) { shots.emplace_back(replay.cues().tick(), shot); });
        replay.events().on(net::kDesync,
                           [this](const net::DesyncReport& desync) { desyncs.push_back(desync.message()); });
    }

    void playToTheEnd() {
        while (replay.step()) {
        }
    }

    Game game;
    std::uint64_t ticksRun = 0;
    std::uint64_t buggyTick = ~std::uint64_t{0};
    net::Replay<Input> replay{WireFormat{game.schema}, game.world, [this](const net::Tick<Input>& tick) {
                                  game.step(tick);
                                  game.world.getRequired(game.shipOf(0), SHIP).seat +=
                                      tick.number == buggyTick ? 5U : 0U;
                                  ++ticksRun;
                              }};
    std::vector<TimedShot> shots;
    std::vector<std::string> desyncs;
};

/// A match that the host records from its start, and a guest from when it joins.
struct Recorded : Match {
    explicit Recorded(int frames = 170) : Match{{.checksumInterval = 10}} {
        host().record();
        run(25);
        join(linkOf(120, 0.1F)).record();
        run(frames);
        finish();
    }
};

TEST_CASE("the host's recording and a guest's both play to the same end") {
    Recorded match;
    for (const Peer& peer : match.peers) {
        Viewer viewer;
        viewer.replay.open(peer.recording);
        CHECK(viewer.replay.tickRate() == 60);
        CHECK_FALSE(viewer.replay.isCut());
        CHECK(viewer.replay.firstTick() == peer.firstTick);
        viewer.playToTheEnd();
        CHECK(viewer.replay.tick() == match.host().session.tick());
        CHECK(viewer.game.checksum() == match.host().game.checksum());
        CHECK(viewer.shots == peer.confirmed);
        CHECK(viewer.desyncs.empty());
    }
}

TEST_CASE("a single-player game is recorded with a transport that nobody can join") {
    net::SoloTransport solo;
    Peer player{solo, {.players = 1, .inputDelay = 0}, 5};
    player.record();
    for (int frame = 0; frame < 50; ++frame) {
        player.update(FRAME);
    }
    Viewer viewer;
    viewer.replay.open(player.recording);
    viewer.playToTheEnd();
    CHECK(viewer.replay.tick() == 50);
    CHECK(viewer.game.checksum() == player.game.checksum());
}

TEST_CASE("seeking goes either way from the nearest keyframe, in silence") {
    Recorded match;
    Viewer viewer;
    viewer.replay.open(match.host().recording);
    for (const std::uint64_t tick : {170U, 10U, 50U, 120U, 0U, 190U}) {
        viewer.ticksRun = 0;
        viewer.replay.seek(tick);
        CHECK(viewer.game.checksum() == match.host().checksums.at(tick));
        CHECK(viewer.ticksRun < 60);
    }
    CHECK(viewer.shots.empty());
    viewer.replay.seek(0);
    viewer.playToTheEnd();
    CHECK(viewer.shots == match.host().confirmed);
    CHECK_THROWS_AS(viewer.replay.seek(viewer.replay.endTick() + 1), InvalidOperation);
}

TEST_CASE("a recording that is cut anywhere plays up to the cut") {
    Recorded match{45};
    const Bytes& whole = match.host().recording;
    const bool zeroFilled = GENERATE(false, true);
    Viewer viewer;
    std::uint64_t reached = 0;
    bool opened = false;
    for (std::size_t size = 0; size <= whole.size(); size += size + 40 > whole.size() ? 1U : 7U) {
        Bytes cut{whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size)};
        cut.resize(zeroFilled ? whole.size() : size);
        const FileResult result = viewer.replay.tryOpen(cut);
        REQUIRE((result || !opened)); // only a cut within the first state is refused
        opened = static_cast<bool>(result);
        REQUIRE(viewer.replay.endTick() >= reached);
        REQUIRE(viewer.replay.isCut() == (opened && size != whole.size()));
        if (viewer.replay.endTick() > reached && viewer.replay.endTick() % 10 == 1) {
            viewer.replay.seek(viewer.replay.endTick() - 1);
            REQUIRE(viewer.game.checksum() == match.host().checksums.at(viewer.replay.tick()));
        }
        reached = viewer.replay.endTick();
    }
    CHECK(reached == 70);
}

TEST_CASE("a wrong or damaged recording is refused, and changes nothing") {
    Recorded match{45};
    Bytes bytes = match.host().recording;
    Viewer viewer;
    CHECK_THROWS_AS(viewer.replay.step(), InvalidOperation);
    viewer.replay.open(bytes);
    viewer.replay.seek(30);

    CHECK_THAT(viewer.replay.tryOpen(bytes, "2").message(), ContainsSubstring("of game version \"\", not \"2\""));
    CHECK_THROWS_AS(viewer.replay.open(std::span{bytes}.subspan(1)), LoadError);
    net::Replay<int> other{WireFormat{viewer.game.schema}, viewer.game.world, [](const auto&) {}};
    CHECK_THAT(other.tryOpen(bytes).message(), ContainsSubstring("another Input type"));
    bytes.back() = std::byte{1};
    CHECK_THAT(viewer.replay.tryOpen(bytes).message(), ContainsSubstring("is refused"));

    CHECK(viewer.replay.tick() == 30);
    CHECK(viewer.game.checksum() == match.host().checksums.at(30));
}

TEST_CASE("a recording with any one bit changed is refused, whether or not it was finished") {
    Recorded match{10};
    Bytes bytes = match.host().recording;
    const std::size_t cut = GENERATE(0U, 60U);
    bytes.resize(bytes.size() - cut);
    Viewer viewer;
    viewer.replay.open(bytes);
    const std::uint64_t end = viewer.replay.endTick();
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        for (const std::byte bit : {std::byte{1} << (at % 7), std::byte{0x80}}) {
            bytes[at] ^= bit;
            CAPTURE(at, bit);
            const bool opened = static_cast<bool>(viewer.replay.tryOpen(bytes));
            REQUIRE((!opened || (cut != 0 && viewer.replay.endTick() == end))); // in the record that is cut
            bytes[at] ^= bit;
        }
    }
}

TEST_CASE("a recording that has lost or gained bytes or whole ticks is refused") {
    net::SoloTransport solo;
    Peer player{solo, {.endTick = 20}, 5};
    player.script = [] { return Input{}; }; // so that most ticks have equal records
    player.record();
    std::vector<std::ptrdiff_t> ends;
    while (player.session.state() != SessionState::Ended) {
        player.update(FRAME);
        ends.push_back(std::ssize(player.recording));
    }
    const Bytes& whole = player.recording;
    Viewer viewer;
    const auto opensWith = [&](std::ptrdiff_t upTo, std::ptrdiff_t from) {
        Bytes bytes{whole.begin(), whole.begin() + upTo};
        bytes.insert(bytes.end(), whole.begin() + from, whole.end());
        return static_cast<bool>(viewer.replay.tryOpen(bytes));
    };
    CHECK(opensWith(ends[10], ends[10]));
    CHECK_FALSE(opensWith(ends[10], ends[11]));
    CHECK_FALSE(opensWith(ends[11], ends[10]));
    CHECK_FALSE(opensWith(ends.back(), 0));
    for (std::ptrdiff_t at = ends[0]; at < ends[18]; ++at) {
        CAPTURE(at);
        REQUIRE_FALSE(opensWith(at, at + 1));
        REQUIRE_FALSE(opensWith(at, ends[18] + 1));
    }
}

TEST_CASE("a recording that is stopped in mid-match is finished, and one whose session is lost is cut") {
    Match match;
    Peer& guest = match.join();
    Bytes lost;
    match.host().record();
    guest.record();
    match.join().session.record(
        [&](std::span<const std::byte> bytes) { lost.insert(lost.end(), bytes.begin(), bytes.end()); });
    match.run(60);
    match.peers.pop_back();
    Viewer viewer;
    viewer.replay.open(lost);
    CHECK(viewer.replay.isCut());
    for (Peer& peer : match.peers) {
        peer.session.record({});
        const std::uint64_t end = peer.session.confirmedTick();
        match.run(5);
        viewer.replay.open(peer.recording);
        viewer.playToTheEnd();
        CHECK_FALSE(viewer.replay.isCut());
        CHECK(viewer.replay.endTick() == end);
    }
    CHECK(viewer.desyncs.empty());
}

TEST_CASE("a recording of format 1 tells damage from a cut too") {
    Bytes bytes = wire_test::bytesOfFile(GAMEKIT_TEST_DIR "/wire/fixtures/replay_v1.bin");
    Viewer viewer;
    viewer.replay.open(bytes);
    CHECK_FALSE(viewer.replay.isCut());
    viewer.replay.open(std::span{bytes}.first(bytes.size() - 1));
    CHECK(viewer.replay.isCut());
    CHECK(viewer.replay.endTick() == 139);
    for (std::size_t at = bytes.size() - 100; at < bytes.size(); ++at) {
        CAPTURE(at);
        bytes[at] ^= std::byte{0x40};
        REQUIRE_FALSE(viewer.replay.tryOpen(bytes));
        bytes[at] ^= std::byte{0x40};
    }
}

TEST_CASE("a recording of format 1 opens although its Input has since gained a fingerprint of its names") {
    Schema schema;
    World world;
    int runs = 0;
    net::Replay<Gait> replay{WireFormat{schema}, world,
                             [&](const net::Tick<Gait>& tick) { runs += tick.players[0].input == Gait::Run ? 1 : 0; }};
    replay.open(wire_test::bytesOfFile(GAMEKIT_TEST_DIR "/wire/fixtures/replay_v1_named_input.bin"));
    replay.seek(replay.endTick());
    CHECK(runs == 8);
}

TEST_CASE("definitions must be those of the recording, and can't change in a step") {
    static constexpr ComponentKey<int> PACE{"pace"};
    Schema schema;
    World world;
    schema.add(PACE).registerStores(world);
    Definitions definitions;
    definitions.define("wolf").set(PACE, 3);
    const WireFormat wire{schema, definitions};
    bool edits = false;
    const auto step = [&](const net::Tick<int>&) {
        if (edits) {
            definitions.edit("wolf").set(PACE, 4);
        }
    };
    Bytes file;
    net::SoloTransport solo;
    net::Session<int> session{wire, world, solo, {}, step};
    session.record([&](std::span<const std::byte> bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); });
    session.update(FRAME);
    edits = true;
    CHECK_THAT(support::messageOf<InvalidOperation>([&] { session.update(FRAME); }), ContainsSubstring("in a step"));

    net::Replay<int> replay{wire, world, step};
    replay.open(file);
    CHECK_THAT(support::messageOf<InvalidOperation>([&] { replay.step(); }), ContainsSubstring("in a step"));
    definitions.edit("wolf").set(PACE, 4);
    CHECK_THAT(replay.tryOpen(file).message(), ContainsSubstring("the definition \"wolf\" differs"));
}

TEST_CASE("a stored recording of format 2 plays to its end") {
    Viewer viewer;
    viewer.replay.open(wire_test::bytesOfFile(GAMEKIT_TEST_DIR "/wire/fixtures/replay_v2.bin"));
    viewer.playToTheEnd();
    CHECK_FALSE(viewer.replay.isCut());
    CHECK(viewer.replay.tick() == 110);
    CHECK(viewer.game.checksum() == 0x0064382497566D50U);
    CHECK(viewer.desyncs.empty());
}

TEST_CASE("a replay compares its last tick") {
    Recorded match{48};
    for (const Peer& peer : match.peers) {
        Viewer viewer;
        viewer.buggyTick = 72;
        viewer.replay.open(peer.recording);
        viewer.playToTheEnd();
        CHECK(viewer.desyncs == std::vector<std::string>{"desync after 73 ticks"});
    }
}

TEST_CASE("a replay notices that the game has changed, and recovers at the next keyframe") {
    Recorded match;
    Viewer viewer;
    viewer.buggyTick = 35;
    viewer.replay.open(match.host().recording);
    viewer.playToTheEnd();
    CHECK(viewer.desyncs == std::vector<std::string>{"desync after 40 ticks",
                                                     "desync after 60 ticks: entity 0v1, \"ship\".seat: 0 vs 5"});
    CHECK(viewer.game.checksum() == match.host().game.checksum());
}

} // namespace net_replay_test
