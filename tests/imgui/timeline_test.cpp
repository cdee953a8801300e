#include "game.hpp"

#include <support/refusal.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace imgui_timeline_test {

using namespace imgui_game;

/// Drags the timeline's slider past one of its ends.
void scrubToEnd(Game& game, std::uint64_t from, float pixels) {
    const ImVec2 handle = game.screen.find("tick " + std::to_string(from));
    game.screen.drag(handle, {handle.x + pixels, handle.y});
}

TEST_CASE("the timeline pauses and steps") {
    Game game;
    CHECK(game.play(3) == 3);
    game.screen.click("Pause");
    CHECK(game.play(3) == 0);
    game.screen.click("Step");
    CHECK(game.play(3) == 1);
    CHECK(game.hull().heat == 4);
    game.screen.click("Play");
    CHECK(game.play(3) == 3);
}

TEST_CASE("the timeline goes back, forward again, and plays on from there") {
    std::vector<std::uint64_t> restored;
    Game game{{.onRestored = [&](std::uint64_t tick) { restored.push_back(tick); }}};
    const std::uint64_t start = game.checksum();
    game.play(10);
    const std::uint64_t end = game.checksum();
    game.screen.click("Back");
    CHECK((game.inspector.isPaused() && game.hull().heat == 9));
    CHECK(restored == std::vector<std::uint64_t>{9});
    scrubToEnd(game, 9, -600);
    CHECK(game.checksum() == start);
    scrubToEnd(game, 0, 600);
    CHECK(game.checksum() == end);

    scrubToEnd(game, 10, -600);
    game.screen.click("Step");
    CHECK(game.hull().heat == 1);
    game.screen.click("Play");
    game.play(9);
    CHECK(game.checksum() == end);
}

TEST_CASE("an edit in the past starts a new future, and is not lost by going back") {
    Game game;
    game.inspector.select(game.ship);
    game.play(5);
    game.screen.click("Back");
    game.screen.click("Back");
    game.screen.typeNumber("hp", "99");
    game.screen.click("Back");
    CHECK(game.hull().hp == 10);
    scrubToEnd(game, 2, 600);
    CHECK((game.hull().hp == 99 && game.hull().heat == 3));
}

TEST_CASE("the timeline lists what a tick changed, field by field") {
    Game game;
    game.schedule.addSystem("input", [](World& world, float, std::uint64_t) { ++world.getRequiredContext(SCORE); });
    game.play(8);
    game.screen.click("Pause");
    CHECK(game.screen.shows("Changed by tick 7\n"));
    CHECK(game.screen.shows("\nWorld\nscore: 7 -> 8\n0v1\nhull.hp: 10 -> 7\n0v1\nhull.heat: 7.0 -> 8.0\n"));
    game.screen.click("0v1");
    game.screen.chooseFromMenuOf("heat", "Plot it");
    CHECK(game.screen.shows("\nhull.heat: 7.0 -> 8.0\nhull.hp: 10 -> 7\n")); // what is watched comes first
    game.screen.click("Back");
    CHECK(game.screen.shows("hull.heat: 6.0 -> 7.0"));
    CHECK_FALSE(game.screen.shows("hull.hp:"));
    CHECK_FALSE(game.screen.shows("score:"));
}

TEST_CASE("the changes of a large World are listed over several frames") {
    Game game;
    EntityId last;
    for (int count = 0; count < 60'000; ++count) {
        last = game.world.spawn(with(HULL, {}));
    }
    game.inspector.tick([&](std::uint64_t) { game.hull().hp = game.world.getRequired(last, HULL).hp = 3; });
    game.inspector.setPaused(true);
    CHECK(game.screen.shows("\n0v1\nhull.hp: 10 -> 3\nComparing...\n"));
    game.screen.run(8);
    CHECK(game.screen.shows("\n0v1\nhull.hp: 10 -> 3\n" + textOf(last) + "\nhull.hp: 10 -> 3\n"));
    CHECK_FALSE(game.screen.shows("Comparing"));
}

TEST_CASE("the timeline goes on when the Schema gains a key") {
    static constexpr ComponentKey<int> LATE{"late"};
    Game game;
    game.inspector.select(game.ship);
    game.play(2);
    game.schema.add(LATE).registerStores(game.world);
    game.play(1);
    CHECK(game.screen.shows("changesBetween"));
    game.play(1);
    CHECK(game.screen.shows("hull.heat: 3.0 -> 4.0"));
}

TEST_CASE("a plot reaches back into the history, and a click on it goes there") {
    Game game;
    game.inspector.select(game.ship);
    game.play(20);
    game.screen.chooseFromMenuOf("heat", "Plot it");
    CHECK(game.screen.shows("from 0 to 20"));
    game.play(20);
    const ImVec2 caption = game.screen.find("from 0 to 40");
    game.screen.click({caption.x + 100, caption.y - 30});
    CHECK((game.hull().heat > 5 && game.hull().heat < 25));
    CHECK(game.screen.shows(" at tick " + std::to_string(static_cast<int>(game.hull().heat)) + '\n'));
    game.screen.click("x");
    CHECK_FALSE(game.screen.shows("from 0 to"));
}

TEST_CASE("the timeline pauses when a field changes, and names what changed it") {
    Game game;
    game.inspector.select(game.ship);
    game.screen.chooseFromMenuOf("hp", "Pause when it changes");
    game.screen.typeNumber("hp", "11"); // the user's own edit doesn't count
    CHECK(game.play(20) == 8);
    const char* const report = R"(In tick 7, system "reefs" in phase "resolve" changed 0v1 hull.hp from 11 to 8)";
    CHECK(game.screen.shows(report));
    game.screen.click("Play");

    SECTION("again, after going back") {
        game.screen.click("Back");
        game.screen.click("Back");
        CHECK(game.screen.shows(report));
        game.screen.click("Play");
        CHECK(game.play(20) == 2);
    }
    SECTION("a deferred command") {
        game.schedule.addSystem(
            "present", [&](World& world, float, std::uint64_t) { world.deferSetComponent(game.ship, HULL, {}); });
        CHECK(game.play(2) == 1);
        CHECK(game.screen.shows(R"(the flush after phase "flush" changed 0v1 hull.hp from 8 to 10)"));
    }
    SECTION("a deferred disposal") {
        game.schedule.addSystem("input", "kraken",
                                [&](World& world, float, std::uint64_t) { world.deferDisposeEntity(game.ship); });
        CHECK(game.play(2) == 1);
        CHECK(game.screen.shows(R"(In tick 8, system "kraken" in phase "input" disposed 0v1)"));
    }
    SECTION("code between two ticks") {
        game.hull().hp = 1;
        CHECK(game.play(2) == 0);
        CHECK(game.screen.shows("Before tick 8, code outside the tick changed 0v1 hull.hp from 8 to 1"));
        game.screen.click("Play");
        CHECK(game.play(2) == 2);
    }
    SECTION("but not a load that the inspector is told of") {
        game.hull().hp = 1;
        game.inspector.restart(50);
        CHECK(game.play(2) == 2);
    }
    SECTION("code outside the schedule") {
        game.inspector.tick([&](std::uint64_t) { game.hull().hp = 0; });
        CHECK(game.screen.shows("In tick 8, code outside the schedule changed"));
    }
}

TEST_CASE("the history keeps to its limits") {
    SECTION("of ticks") {
        Game game{{.historyTicks = 5}};
        game.play(30);
        scrubToEnd(game, 30, -600);
        CHECK(game.hull().heat == 25);
    }
    SECTION("of memory") {
        Game game{{.historyBytes = 1'000'000}};
        game.crew().name.assign(100'000, 'x');
        game.play(30);
        scrubToEnd(game, 30, -600);
        CHECK((game.hull().heat >= 21 && game.hull().heat <= 23));
    }
    SECTION("with a World that is too large, until it shrinks") {
        Game game{{.historyBytes = 100'000}};
        const EntityId crowd = game.world.spawn();
        for (int count = 0; count < 5000; ++count) {
            game.world.reparent(game.world.spawn(), crowd);
        }
        CHECK(game.play(3) == 3);
        CHECK(game.screen.shows("don't fit in historyBytes"));
        game.world.disposeEntity(crowd);
        game.world.shrinkToFit();
        game.play(2);
        game.screen.click("Back");
        CHECK(game.hull().heat == 4);
    }
}

TEST_CASE("a tick that can't be recorded is a gap, and the timeline says why") {
    Game game;
    game.play(2);
    game.inspector.tick([&](std::uint64_t) { game.world.deferSpawn(); });
    CHECK(game.screen.shows("commands are pending"));
    CHECK(game.world.hasPendingCommands());
    game.play(1);
    game.screen.click("Back");
    CHECK(game.screen.shows("tick 2\n"));

    static constexpr ComponentKey<int> FORGOTTEN{"forgotten"};
    game.world.registerStore(FORGOTTEN);
    game.screen.click("Play");
    CHECK(game.play(1) == 1);
    CHECK(game.screen.shows("Schema::capture(\"forgotten\")"));
}

TEST_CASE("an inspector restarts its timeline, survives a step that throws, and refuses to nest") {
    Game game;
    game.play(3);
    game.inspector.restart(100);
    game.screen.click("Back");
    CHECK(game.hull().heat == 3);
    CHECK_THROWS_AS(game.inspector.tick([](std::uint64_t) { throw std::range_error{"boom"}; }), std::range_error);
    CHECK_THAT(support::messageOf<InvalidOperation>(
                   [&] { game.inspector.tick([&](std::uint64_t) { game.inspector.draw(); }); }),
               ContainsSubstring("Inspector::draw: a tick is running"));
    game.play(1);
    CHECK(game.screen.shows("tick 101\n"));
}

TEST_CASE("a schedule outlives its inspector") {
    Rules rules;
    {
        const imgui::Inspector inspector{rules.world, rules.schema, {.schedule = &rules.schedule}};
    }
    rules.schedule.run(rules.world, 1, 0);
    CHECK(rules.hull().heat == 1);
}

TEST_CASE("the inspector and the game's tracer both hear of each system, whichever came first") {
    Rules rules;
    int heard = 0;
    const auto trace = [&] {
        rules.schedule.setTracer([&](const ScheduleSpan& span) { heard += span.isSystem ? 1 : 0; }, nullptr);
    };
    const bool tracerFirst = GENERATE(true, false);
    tracerFirst ? trace() : void();
    imgui::Inspector inspector{rules.world, rules.schema, {.schedule = &rules.schedule}};
    tracerFirst ? void() : trace();
    inspector.tick([&](std::uint64_t tick) { rules.schedule.run(rules.world, 1, tick); });
    CHECK(heard == 2);
    Screen screen{[&] { inspector.draw(); }};
    screen.click("Systems");
    CHECK(screen.shows("engines"));
}

TEST_CASE("the inspector shows what keeps systems apart, and names the one of a parallel run that changed a field") {
    Rules rules;
    const auto idle = [](World&, float, std::uint64_t) {};
    rules.schedule.addSystem("present", "lookout", idle).reads(HULL);
    rules.schedule
        .addSystem("present", "rot", [&](World&, float, std::uint64_t tick) { rules.hull().hp -= tick == 2 ? 1 : 0; })
        .writes(HULL);
    rules.schedule.addSystem("present", "shanty", idle).writes(CREW);
    rules.schedule.addSystem("present", "log", idle);
    const bool byOptions = GENERATE(true, false);
    imgui::Inspector inspector{rules.world, rules.schema, {.schedule = byOptions ? &rules.schedule : nullptr}};
    if (!byOptions) {
        rules.schedule.setTracer([&](const ScheduleSpan& span) { inspector.beginSpan(span); },
                                 [&](const ScheduleSpan& span) { inspector.endSpan(span); });
    }
    int rounds = 0;
    const auto step = [&](std::uint64_t tick) {
        rules.schedule.run(rules.world, 1, tick, [&](std::size_t, const auto& task) {
            ++rounds;
            task(0);
        });
    };
    inspector.tick(step);
    CHECK(rounds == 1);
    Screen screen{[&] { inspector.draw(); }};
    inspector.select(rules.ship);
    screen.chooseFromMenuOf("hp", "Pause when it changes");
    inspector.tick(step);
    inspector.tick(step);
    CHECK(screen.shows(byOptions ? R"(In tick 2, system "rot" in phase "present" changed)"
                                 : R"(In tick 2, a system that overlapped with others in phase "present")"));
    screen.click("Systems");
    CHECK(screen.shows("rot: after lookout (hull)") == byOptions);
    CHECK(screen.shows("log: runs alone") == byOptions);
}

} // namespace imgui_timeline_test
