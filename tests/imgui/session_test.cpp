#include "game.hpp"

#include <gamekit/net.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace imgui_session_test {

using namespace imgui_game;
using namespace std::chrono_literals;

auto stepOf(Rules& rules) {
    return [&rules](const net::Tick<int>& tick) {
        rules.ship = rules.world.targetOf(rules.world.findBySaveId("captain"), SERVES);
        rules.schedule.run(rules.world, 1, tick.number);
        rules.world.getRequiredContext(SCORE) += tick.players[0].input;
    };
}

TEST_CASE("in a session the inspector shows figures and desyncs, and edits nothing") {
    Rules hosting;
    Game game;
    game.inspector.select(game.ship);
    game.screen.chooseFromMenuOf("hp", "Pause when it changes");
    game.play(1);
    game.screen.click("Systems");
    game.screen.clickBoxOf("engines"); // if it stayed off, there would be more desyncs
    net::SimulatedNetwork network;
    net::Session<int> host{WireFormat{hosting.schema}, hosting.world, network.host(), {.waitFor = 2}, stepOf(hosting)};
    net::Session<int> guest{
        WireFormat{game.schema}, game.world, network.connect({.roundTrip = 100ms}), {}, stepOf(game)};
    game.inspector.follow(guest);
    int input = 0;
    const auto play = [&] {
        for (int frame = 0; frame < 120; ++frame) {
            network.advance(16ms);
            host.update(16ms, [&] { return ++input; });
            guest.update(16ms);
        }
    };
    play();

    game.inspector.select(game.ship);
    const std::uint64_t before = game.checksum();
    game.screen.typeNumber("hp", "99");
    game.screen.click(game.screen.find("hull"), 1);
    const std::string offered = game.screen.text();
    CHECK_THAT(offered, ContainsSubstring("Show as a column"));
    for (const char* text : {"Dispose", "Clone", "Add...", "Instantiate", "Remove", "Undo", "ause when", "pause on"}) {
        CHECK_THAT(offered, !ContainsSubstring(text));
    }
    game.screen.click("Timeline");
    CHECK(game.checksum() == before);
    game.inspector.setPaused(true);
    CHECK_FALSE(game.inspector.isPaused());

    game.screen.chooseFromMenuOf("heat", "Plot it");
    game.screen.click("Systems");
    game.screen.clickBoxOf("engines");
    game.screen.click("Session");
    CHECK(std::stoi(game.screen.beside("ping")) == Approx(100).margin(35));
    CHECK(std::stoi(game.screen.beside("rollbacks")) > 10);
    CHECK(std::stoi(game.screen.beside("guest, seat 1 (here)")) == Approx(100).margin(35));
    hosting.hull().hp = 55;
    play();
    CHECK(game.screen.beside("desyncs") == "1");
    CHECK(game.screen.shows("\"hull\".hp"));
    CHECK(game.screen.shows("to " + std::to_string(guest.tick()) + '\n'));
}

TEST_CASE("an inspector outlives the session that it follows, and then edits again") {
    Game game;
    {
        net::SoloTransport solo;
        net::Session<int> session{WireFormat{game.schema}, game.world, solo, {}, stepOf(game)};
        game.inspector.follow(session);
        session.update(100ms);
        game.screen.click("Session");
    }
    game.inspector.select(game.ship);
    CHECK_FALSE(game.screen.shows("Session"));
    game.screen.typeNumber("hp", "99");
    CHECK(game.hull().hp == 99);
    const float heat = game.hull().heat;
    CHECK(game.play(1) == 1);
    game.screen.click("Back");
    CHECK(game.hull().heat == heat);
}

TEST_CASE("the timeline scrubs a whole replay") {
    std::vector<std::byte> file;
    Rules recorded;
    net::SoloTransport solo;
    net::Session<int> session{WireFormat{recorded.schema}, recorded.world, solo, {.endTick = 100}, stepOf(recorded)};
    session.record([&](std::span<const std::byte> bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); }, 30);
    while (session.state() != net::SessionState::Ended) {
        session.update(16ms);
    }

    std::uint64_t restored = 0;
    Game game{{.onRestored = [&](std::uint64_t tick) { restored = tick; }}};
    net::Replay<int> replay{WireFormat{game.schema}, game.world, stepOf(game)};
    replay.open(file);
    game.inspector.follow(replay);
    const auto tick = [&] { return game.inspector.tick([&](std::uint64_t) { replay.step(); }); };
    const ImVec2 handle = game.screen.find("tick 0");
    game.screen.drag(handle, {handle.x + 600, handle.y});
    CHECK(game.checksum() == recorded.checksum());
    CHECK(game.screen.shows("hull.heat: 99.0 -> 100.0"));
    game.screen.click("Back");
    CHECK(game.screen.shows("hull.heat: 98.0 -> 99.0"));
    CHECK(restored == 99);

    game.inspector.select(game.ship);
    game.screen.typeNumber("hp", "99");
    game.screen.click("Play");
    CHECK(tick());
    CHECK_FALSE(tick());
    CHECK(game.checksum() == recorded.checksum());

    replay.seek(0);
    game.screen.chooseFromMenuOf("hp", "Pause when it changes");
    while (tick()) {
    }
    CHECK(replay.tick() == 8);
    CHECK(game.screen.shows("system \"reefs\""));
}

} // namespace imgui_session_test
