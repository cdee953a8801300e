#include "game.hpp"

#include <gamekit/reflection.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace imgui_edits_test {

using namespace imgui_game;

struct Opinion {
    int score = 0;
};

constexpr ComponentKey<const Hull> WRECK{"wreck"};
constexpr ComponentKey<int> GLOW{"glow"};
constexpr EdgeKey<Opinion> LIKES{"likes"};

TEST_CASE("the user's edits and disposals are marked as theirs, and no tick is blamed") {
    Game game;
    game.inspector.select(game.pilot);
    game.play(3);
    game.screen.click("Dispose");
    game.inspector.select(game.ship);
    game.screen.typeNumber("hp", "99");
    game.play(1);
    game.inspector.select({});
    game.screen.click("Pause");
    for (const char* tick : {"3", "2"}) {
        CHECK(game.screen.shows(std::string{"Changed by tick "} + tick + "\n"));
        CHECK(game.screen.shows("hull.heat: "));
        CHECK_FALSE(game.screen.shows("hull.hp: "));
        CHECK_FALSE(game.screen.shows("member: "));
        CHECK(game.screen.shows("You changed 0v1 hull.hp from 10 to 99") == (*tick == '2'));
        CHECK(game.screen.shows("You disposed " + textOf(game.pilot)) == (*tick == '2'));
        game.screen.click("Back");
    }
}

TEST_CASE("Undo takes back edits one by one, and a whole drag at once") {
    Game game;
    game.inspector.select(game.ship);
    game.play(2);
    std::vector<std::uint64_t> checksums{game.checksum()};
    game.screen.drag(game.screen.find("10"), {game.screen.find("10").x + 80, game.screen.find("10").y});
    checksums.push_back(game.checksum());
    game.screen.typeNumber("hp", "0.5"); // refused, so there is nothing to undo
    game.screen.chooseFromMenuOf("hull", "Remove");
    checksums.push_back(game.checksum());
    game.screen.click("Clone");
    checksums.push_back(game.checksum());
    game.inspector.select(game.ship);
    game.screen.click("Dispose");
    for (; !checksums.empty(); checksums.pop_back()) {
        CHECK(game.checksum() != checksums.back());
        game.screen.click("Undo");
        CHECK(game.checksum() == checksums.back());
    }
    CHECK_FALSE(game.screen.shows("You "));
    CHECK_FALSE(game.inspector.isPaused());
}

class Mine : public Entity {
    void onDispose() override { throw InvalidOperation{"it went off"}; }
};

TEST_CASE("a disposal whose hook throws is the user's too") {
    Game game;
    game.schema.addClass<Mine>("mine");
    const EntityId mine = game.world.adoptEntity(makeEntity<Mine>());
    game.inspector.select(mine);
    game.screen.click("Dispose");
    CHECK(game.screen.shows("it went off"));
    CHECK(game.screen.shows("You disposed " + textOf(mine)));
}

TEST_CASE("Undo goes back to the tick of the edit, as far as the history reaches") {
    std::uint64_t restored = 0;
    Game game{{.historyTicks = 5, .onRestored = [&](std::uint64_t tick) { restored = tick; }}};
    game.inspector.select(game.ship);
    game.play(2);
    game.screen.typeNumber("hp", "99");
    game.play(3);
    game.screen.click("Undo");
    CHECK((game.hull().hp == 10 && game.hull().heat == 2 && restored == 2 && game.inspector.isPaused()));

    game.screen.typeNumber("hp", "99");
    game.screen.click("Play");
    game.play(20);
    game.screen.click("Undo");
    CHECK((game.hull().hp == 96 && game.hull().heat == 22));
}

TEST_CASE("Undo takes back a write to what is not state, and says what it can't bring back") {
    Game game;
    game.schema.ignore(GLOW);
    game.world.registerStore(GLOW);
    game.inspector.reflector().describe(GLOW);
    game.world.put(game.ship, GLOW, 4);
    game.inspector.select(game.ship);
    game.screen.typeNumber("glow", "5");
    REQUIRE(game.world.getRequired(game.ship, GLOW) == 5);
    game.screen.click("Undo");
    CHECK(game.world.getRequired(game.ship, GLOW) == 4);
    game.screen.chooseFromMenuOf("glow", "Remove");
    game.screen.click("Undo");
    CHECK(game.screen.shows("Undo can't bring back 0v1 glow"));
}

TEST_CASE("after an edit in the past, plots and banners drop the abandoned future") {
    Game game;
    game.inspector.select(game.ship);
    game.screen.chooseFromMenuOf("hp", "Pause when it changes");
    game.screen.chooseFromMenuOf("heat", "Plot it");
    game.play(20);
    game.screen.click("Back");
    game.screen.click("Back");
    CHECK((game.screen.shows("from 0 to 8") && game.screen.shows("In tick 7")));
    game.screen.typeNumber("heat", "-1");
    CHECK(game.screen.shows("from -1 to 5"));
    CHECK_FALSE(game.screen.shows("In tick 7"));
    game.screen.click("Undo");
    CHECK(game.screen.shows("from 0 to 6"));
}

TEST_CASE("a system can be switched off, for as long as the inspector lasts") {
    Rules rules;
    int runs = 0;
    const SystemHandle counter =
        rules.schedule.addSystem("present", "bell", [&](World&, float, std::uint64_t) { ++runs; });
    if (GENERATE(false, true)) {
        counter.reads(HULL);
    }
    {
        imgui::Inspector inspector{rules.world, rules.schema, {.schedule = &rules.schedule}};
        Screen screen{[&] { inspector.draw(); }};
        const auto play = [&] {
            inspector.tick([&](std::uint64_t tick) { rules.schedule.run(rules.world, 1, tick); });
        };
        play();
        screen.click("Systems");
        screen.clickBoxOf("bell");
        screen.click("Reset");
        play();
        CHECK((runs == 1 && rules.hull().heat == 2));
        CHECK(screen.shows("1 system is switched off."));
        CHECK(screen.beside("bell") == "off");
        screen.clickBoxOf("bell");
        play();
        CHECK(runs == 2);
        screen.clickBoxOf("bell");
    }
    rules.schedule.run(rules.world, 1, 3);
    CHECK(runs == 3);
}

TEST_CASE("edges and const components are shown, edited and taken back") {
    Game game{{.namedBy = "crew.name"}};
    game.schema.add(WRECK).add(LIKES).registerStores(game.world);
    const EntityId wreck = game.world.spawn(with(WRECK, {}));
    game.world.setEdge(wreck, LIKES, game.pilot, {3});
    game.play(1);
    const std::uint64_t before = game.checksum();
    game.inspector.select(wreck);
    game.screen.typeNumber("hp", "4");
    CHECK(game.checksum() != before);
    game.screen.click('[' + textOf(game.pilot) + "] Ada");
    game.screen.typeNumber("score", "6");
    CHECK(game.screen.shows("likes[" + textOf(game.pilot) + "].score"));
    game.play(2);
    game.screen.click("Back");
    CHECK(game.world.getRequired(wreck, WRECK).hp == 4);
    CHECK(game.world.getEdge(wreck, LIKES, game.pilot)->score == 6);
    game.screen.click("Undo");
    game.screen.click("Undo");
    CHECK(game.checksum() == before);
}

TEST_CASE("the history counts the pages that its snapshots share only once") {
    constexpr std::size_t budget = 2'000'000;
    Game game{{.historyBytes = budget}};
    game.schema.add(WRECK).registerStores(game.world);
    std::vector<EntityId> tiles;
    tiles.reserve(40'000);
    while (tiles.size() < 40'000) {
        tiles.push_back(game.world.spawn(with(WRECK, {})));
    }
    Snapshot whole;
    game.schema.capture(game.world, whole);
    REQUIRE(reflection::memoryOf(whole) > budget / 2);
    game.schedule.addSystem("input", [&](World& world, float, std::uint64_t tick) {
        world.deferSetComponent(tiles[static_cast<std::size_t>(tick) * 1024 % tiles.size()], WRECK,
                                {static_cast<int>(tick), 0});
    });
    game.play(300);
    const ImVec2 handle = game.screen.find("tick 300");
    const int kilobytes = std::stoi(game.screen.beside("tick 300"));
    CHECK(kilobytes == Approx(1900).margin(54));
    game.screen.drag(handle, {0, handle.y});
    CHECK(game.hull().heat == Approx(180).margin(80));
}

} // namespace imgui_edits_test
