#include "match.hpp"
#include "support/catch.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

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
    for (std::size_t size = 0; size <= whole.size(); size += size + 7 > whole.size() ? 1U : 7U) {
        Bytes cut{whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size)};
        cut.resize(zeroFilled ? whole.size() : size);
        const FileResult result = viewer.replay.tryOpen(cut);
        REQUIRE((result || !opened)); // only a cut within the first state is refused
        opened = static_cast<bool>(result);
        REQUIRE(viewer.replay.endTick() >= reached);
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

TEST_CASE("a recording with any one bit changed is refused, or ends before the change") {
    Recorded match{10};
    Bytes bytes = match.host().recording;
    Viewer viewer;
    viewer.replay.open(bytes);
    const std::uint64_t end = viewer.replay.endTick();
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const std::byte bit = std::byte{1} << (at % 8);
        bytes[at] ^= bit;
        CAPTURE(at);
        REQUIRE((!viewer.replay.tryOpen(bytes) || viewer.replay.endTick() < end)); // a longer count looks like a cut
        bytes[at] ^= bit;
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
