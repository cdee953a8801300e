#include "game.hpp"

#include <chrono>
#include <cstdint>
#include <string>

namespace imgui_members_test {

using namespace imgui_game;

TEST_CASE("the inspector's tree unfolds, and a click selects") {
    Game game;
    const EntityId turret = *game.world.childrenOf(game.ship).begin();
    CHECK_FALSE(game.screen.shows("turret"));
    game.screen.click("+");
    game.screen.click(textOf(turret) + " turret");
    CHECK(game.inspector.selected() == turret);
    CHECK(game.screen.beside("name") == "Ada");

    game.screen.click("0v1 frigate"); // the link to its parent
    CHECK(game.inspector.selected() == game.ship);
    CHECK(game.screen.beside("hp") == "10");
}

TEST_CASE("the inspector searches by definition, save id and component") {
    Game game;
    const auto found = [&](const std::string& words) {
        game.screen.click(SEARCH);
        game.screen.type(words.c_str());
        const std::string text = game.screen.text();
        game.screen.press(ImGuiKey_Backspace, static_cast<int>(words.size()));
        std::string names;
        for (const char* name : {"frigate", "turret", "captain"}) {
            names += text.find(name) != std::string::npos ? name[0] : '-';
        }
        return names;
    };
    CHECK(found("TURR") == "-t-");
    CHECK(found("capt") == "--c");
    CHECK(found("crew") == "-tc");
    CHECK(found("crew serves") == "--c");
    CHECK(found("kraken") == "---");
}

TEST_CASE("the inspector finds a member among many, a page at a time") {
    Game game;
    const EntityId hive = game.world.spawn();
    game.world.setSaveId(hive, "hive");
    EntityId last;
    for (int count = 0; count < 30'000; ++count) {
        last = game.world.spawn(with(HULL, {}));
        game.world.reparent(last, hive);
    }
    game.world.setSaveId(last, "needle");
    game.inspector.select(*game.world.childrenOf(hive).begin());
    game.screen.run();
    game.screen.drag(Screen::below(game.screen.find("30004 members")), {1200, 1300});
    game.screen.scroll({1200, 200}, -100);
    game.screen.click("List all its children");
    game.screen.click("Next page");
    game.screen.scroll({1200, 200}, 100);
    const EntityId first = *game.world.childrenOf(hive).begin();
    CHECK(game.screen.shows('\n' + std::to_string(first.index() + 500) + "v1 hull\n"));
    game.screen.click("Previous page");
    game.screen.click(SEARCH);
    game.screen.type("hull needle");
    game.screen.run(8);
    game.screen.click(textOf(last) + " \"needle\" hull");
    CHECK(game.inspector.selected() == last);
}

TEST_CASE("the inspector's widgets edit each kind of value") {
    Game game;
    Screen& screen = game.screen;
    const Crew& crew = game.crew();
    game.inspector.select(game.pilot);

    screen.typeNumber("rank", "7");
    CHECK(crew.rank == 7);
    screen.clickValueOf("awake", "name");
    CHECK(crew.awake);
    screen.click("idle");
    screen.click("miner");
    CHECK(crew.job == support::Job::Miner);
    screen.click({screen.find("Ada").x + 40, screen.find("Ada").y});
    screen.type("m Smith of the Long Name");
    CHECK(crew.name == "Ada");
    screen.press(ImGuiKey_Enter);
    CHECK(crew.name == "Adam Smith of the Long Name");
    screen.click("has a value");
    CHECK(crew.bunk == 0);
    screen.click("alternative <0>");
    screen.click("<1>");
    CHECK(crew.order.index() == 1);

    screen.click({screen.find("add").x, screen.find("marks").y});
    CHECK(crew.marks.size() == 1);
    screen.click("add");
    screen.type("ore");
    screen.press(ImGuiKey_Enter);
    CHECK(crew.stock.contains("ore"));
    screen.click("stock");
    screen.typeNumber("[\"ore\"]", "-5");
    CHECK(crew.stock.at("ore") == -5);
    screen.chooseFromMenuOf("[\"ore\"]", "Remove");
    CHECK(crew.stock.empty());

    game.inspector.select(game.ship);
    screen.typeNumber("heat", "0.25");
    CHECK(game.hull().heat == 0.25F);
    screen.drag(screen.find("10"), {screen.find("10").x + 50, screen.find("10").y});
    CHECK(game.hull().hp > 10);
}

TEST_CASE("what is half typed for one member never reaches the next that is selected") {
    Game game;
    const EntityId other = game.world.spawn(with(HULL, {}));
    game.inspector.select(game.ship);
    game.screen.startNumber("hp", "99");
    game.inspector.select(other);
    game.screen.click({100, 100});
    CHECK(game.world.getRequired(other, HULL).hp == 10);
}

TEST_CASE("Escape drops a typed number, and leaves the one that the game has reached") {
    Game game;
    game.inspector.select(game.ship);
    game.screen.startNumber("heat", "99");
    game.play(3);
    game.screen.press(ImGuiKey_Escape);
    CHECK(game.hull().heat == 3);
}

TEST_CASE("the inspector says why it refuses an edit") {
    Game game;
    game.inspector.select(game.pilot);
    game.screen.typeNumber("rank", "300");
    CHECK(game.crew().rank == 1);
    CHECK(game.screen.shows("crew.rank"));
    CHECK(game.screen.shows("255"));

    REQUIRE(game.world.resize(game.world.memberCount()));
    game.screen.click("Instantiate");
    game.screen.click("frigate");
    CHECK(game.screen.shows("Definitions::instantiate"));
}

TEST_CASE("the inspector links relations both ways, and sets references") {
    Game game;
    game.inspector.select(game.ship);
    CHECK(game.screen.shows("Sources of serves"));
    game.screen.click(textOf(game.pilot) + " \"captain\"");
    REQUIRE(game.inspector.selected() == game.pilot);

    game.screen.clickBeside("null");
    game.screen.type("0v1");
    game.screen.press(ImGuiKey_Enter);
    CHECK(game.crew().mate == game.ship);
    game.screen.chooseFromMenuOf("serves", "Remove");
    CHECK(game.world.sourcesOf(game.ship, SERVES).empty());

    game.screen.click("Add...");
    game.screen.click("relate");
    game.screen.type("0v1");
    game.screen.press(ImGuiKey_Enter);
    CHECK(game.world.sourcesOf(game.ship, SERVES).size() == 1);
    game.screen.clickBeside("serves");
    CHECK(game.inspector.selected() == game.ship);
}

TEST_CASE("the inspector adds an edge to a member that has one") {
    static constexpr EdgeKey<int> OWES{"owes"};
    Game game;
    game.world.registerEdges(OWES);
    game.inspector.reflector().describe(OWES);
    game.world.setEdge(game.pilot, OWES, game.pilot);
    game.world.relate(game.pilot, SERVES, game.ship);
    game.inspector.select(game.pilot);
    game.screen.click("Add...");
    game.screen.click("relate");
    game.screen.type("0v1");
    game.screen.press(ImGuiKey_Enter);
    CHECK(game.world.getEdge(game.pilot, OWES, game.ship) != nullptr);
}

TEST_CASE("the inspector adds, removes, clones, disposes and instantiates") {
    Game game;
    game.inspector.select(game.pilot);
    game.screen.click("Add...");
    game.screen.click("hull");
    CHECK(game.world.get(game.pilot, HULL) != nullptr);
    game.screen.chooseFromMenuOf("crew", "Remove");
    CHECK(game.world.get(game.pilot, CREW) == nullptr);

    game.screen.click("Instantiate");
    game.screen.click("frigate");
    const EntityId second = game.inspector.selected();
    CHECK((second != game.ship && game.world.definitionOf(second) == "frigate"));
    game.screen.click("Clone");
    CHECK((game.inspector.selected() != second && game.world.memberCount() == 7));
    game.screen.click("Dispose");
    CHECK((game.world.isAlive(second) && game.world.memberCount() == 5));
    CHECK(game.screen.shows("(gone)"));
}

struct Leak {
    int rate = 1;
};

class Tug : public Entity {};

TEST_CASE("the inspector shows an object's class, contexts and effects, and edits them") {
    Game game;
    game.schema.addClass<Tug>("tug").addEffect<Leak>("leak");
    const EntityPtr tug = makeEntity<Tug>();
    game.inspector.select(game.world.adoptEntity(tug));
    tug->setContext(SCORE, 3);
    const EffectHandle leak = tug->addEffect(Leak{}, 9);
    game.screen.typeNumber("score", "4");
    game.screen.typeNumber("rate", "5");
    CHECK(game.screen.shows("tug"));
    CHECK(game.screen.shows("Ticks left"));
    CHECK(*tug->getContext(SCORE) == 4);
    CHECK(game.inspector.reflector().read(game.world.idOf(tug), "effect:leak.rate").as<int>() == 5);
    CHECK(leak.remainingTicks() == 9U);
}

TEST_CASE("the inspector shows local components, contexts, stores and systems") {
    static constexpr ComponentKey<int> LAMP{"lamp"};
    Game game;
    const int& lamp = game.world.resolve(game.ship)->addComponent(LAMP, 4);
    game.inspector.select(game.ship);
    CHECK(game.screen.beside("lamp") == "(no description)");
    game.inspector.reflector().describe(LAMP);
    game.screen.typeNumber("lamp", "5");
    CHECK(lamp == 5);

    game.screen.click("Contexts");
    game.screen.typeNumber("score", "12");
    CHECK(game.world.getRequiredContext(SCORE) == 12);
    game.screen.click("Stores");
    CHECK(game.screen.beside("crew") == "2");
    CHECK(game.screen.beside("serves (relation)") == "1");

    game.schedule.addSystem("simulate", "nap", [](World&, float, std::uint64_t) {
        const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds{2};
        while (std::chrono::steady_clock::now() < end) {
        }
    });
    game.play(2);
    game.screen.click("Systems");
    CHECK(std::stoi(game.screen.beside("nap")) >= 2000);
    CHECK(std::stoi(game.screen.beside("simulate")) >= 2000);
    CHECK(game.screen.find("engines").y < game.screen.find("nap").y);
    CHECK(game.screen.find("nap").y < game.screen.find("resolve").y);
}

TEST_CASE("looking with the inspector builds no object and moves no checksum") {
    Rules unseen;
    Game game;
    for (const char* text : {"+", "0v1 frigate", "Contexts", "Stores", "Systems", "Members"}) {
        game.screen.click(text);
    }
    game.screen.chooseFromMenuOf("heat", "Plot it");
    game.play(5);
    game.screen.click("Pause");
    game.screen.click("Back");
    game.screen.click("Step");
    for (std::uint64_t tick = 0; tick < 5; ++tick) {
        unseen.schedule.run(unseen.world, 1, tick);
    }
    CHECK(game.checksum() == unseen.checksum());
    CHECK_FALSE(gamekit::detail::WorldAccess::core(game.world).objects.mayHaveAny());
}

TEST_CASE("the inspector shows a game's labels as text") {
    static constexpr ComponentKey<int> ODD{"100%s##a###b%n"};
    Game game;
    game.schema.add(ODD).registerStores(game.world);
    game.definitions.define("%s##ship");
    game.schedule.addSystem("input", "%n##sys", [](World& world, float, std::uint64_t) {
        world.query(ODD).each([](int& number) { ++number; });
    });
    game.screen.click("Instantiate");
    game.screen.click("%s##ship");
    game.world.setSaveId(game.inspector.selected(), "%d###id");
    CHECK(game.screen.shows("%s##ship \"%d###id\""));
    game.screen.click("Add...");
    game.screen.click(ODD.label());
    game.screen.chooseFromMenuOf(ODD.label(), "Pause when it changes");
    game.screen.chooseFromMenuOf(ODD.label(), "Plot it");
    game.play(1);
    CHECK(game.screen.shows("system \"%n##sys\""));
    CHECK(game.screen.shows("100%s##a###b%n = 1"));
    CHECK(game.screen.shows("100%s##a###b%n: 0 -> 1"));
    game.screen.click("Stores");
    CHECK(game.screen.beside(ODD.label()) == "1");
    game.screen.click("Systems");
    CHECK(game.screen.shows("\n%n##sys\n"));
}

} // namespace imgui_members_test
