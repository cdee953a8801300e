#include "game.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace imgui_typing_test {

using namespace imgui_game;

/// Gives a new member one component, and shows it.
template <class T>
T* shown(Game& game, const ComponentKey<T>& key, T value) {
    game.schema.add(key).registerStores(game.world);
    const EntityId member = game.world.spawn(with(key, std::move(value)));
    game.inspector.select(member);
    return game.world.get(member, key);
}

TEST_CASE("a number that was opened and not typed in keeps the value that the game has reached") {
    Game game;
    game.inspector.select(game.ship);
    const bool entered = GENERATE(false, true);
    for (const char* name : {"hp", "heat"}) {
        game.screen.startNumber(name, "");
        game.hull() = {game.hull().hp + 1, game.hull().heat + 0.123456789F};
        const Hull reached = game.hull();
        entered ? game.screen.press(ImGuiKey_Enter) : game.screen.click(ImVec2{100, 100});
        game.screen.run();
        CHECK((game.hull().hp == reached.hp && game.hull().heat == reached.heat));
    }
}

TEST_CASE("a typed number is written when its box is left, even the one that the box opened with") {
    Game game;
    game.inspector.select(game.pilot);
    game.screen.startNumber("rank", "1");
    game.crew().rank = 9;
    game.screen.press(ImGuiKey_Enter);
    CHECK(game.crew().rank == 1);
    game.screen.startNumber("rank", "25");
    CHECK(game.crew().rank == 1);
    game.screen.click(ImVec2{100, 100});
    CHECK(game.crew().rank == 25);
}

TEST_CASE("Enter in a text that was not typed in keeps the text that the game has reached") {
    Game game;
    game.inspector.select(game.pilot);
    game.screen.click("Ada");
    game.crew().name = "Grace";
    game.screen.press(ImGuiKey_Enter);
    CHECK(game.crew().name == "Grace");
}

TEST_CASE("editing a text keeps the characters that were in it") {
    Game game;
    const std::string odd = GENERATE(as<std::string>{}, "\xF0\x9F\x9A\x80", "\xF6");
    game.crew().name = "Ada " + odd;
    game.inspector.select(game.pilot);
    game.screen.clickValueOf("name", "job");
    game.screen.type("x");
    game.screen.press(ImGuiKey_Enter);
    CHECK(game.crew().name.find(odd) != std::string::npos);
}

TEST_CASE("a typed number is read whole, or refused") {
    static constexpr ComponentKey<std::uint64_t> GOLD{"gold"};
    Game game;
    const std::uint64_t& gold = *shown(game, GOLD, std::uint64_t{5});
    for (const char* refused : {"-1", "18446744073709551616", "2.5", "1,5", "12x", "0x10", "*2"}) {
        CAPTURE(refused);
        game.screen.typeNumber("gold", refused);
        CHECK(gold == 5);
        CHECK(game.screen.shows("(\"gold\")"));
    }
    game.screen.drag(game.screen.find("5"), {game.screen.find("5").x - 100, game.screen.find("5").y});
    CHECK(gold == 0);
    game.screen.typeNumber("gold", "1e3");
    CHECK(gold == 1000);
    game.screen.typeNumber("gold", "18446744073709551615");
    CHECK(gold == UINT64_MAX);
}

TEST_CASE("a tick and the first row of a list can be typed") {
    static constexpr ComponentKey<std::vector<int>> PATH{"path"};
    Game game;
    shown(game, PATH, std::vector<int>(2000));
    game.screen.typeOver(game.screen.rightOf(">"), "1e3");
    CHECK(game.screen.shows("[1000]"));
    game.screen.click("<");
    CHECK((game.screen.shows("[900]") && !game.screen.shows("[1000]")));

    game.play(30);
    game.screen.typeOver(game.screen.find("tick 30"), "2e1");
    CHECK(game.hull().heat == 20);
    game.screen.typeOver(game.screen.find("tick 20"), "-1");
    CHECK(game.hull().heat == 15); // where the first of the two clicks put the slider
    CHECK(game.screen.shows("\"-1\" is not a whole number"));
}

TEST_CASE("entries with equal keys are edited and removed one by one") {
    static constexpr ComponentKey<std::multimap<std::string, int>> BAG{"bag"};
    Game game;
    const auto& bag = *shown(game, BAG, {{"gem", 111}, {"gem", 222}, {"gem", 333}});
    game.screen.typeOver(game.screen.find("222"), "7");
    game.screen.chooseFromMenuOf("[\"gem\"]", "Remove");
    CHECK(bag == std::multimap<std::string, int>{{"gem", 111}, {"gem", 7}});
}

TEST_CASE("a drag stays with its entry when that passes another with the same key") {
    static constexpr ComponentKey<std::unordered_multimap<int, int>> BAG{"bag"};
    Game game;
    const auto& bag = *shown(game, BAG, {{1, 50}, {1, 52}});
    game.screen.drag(game.screen.find("50"), {game.screen.find("50").x + 100, game.screen.find("50").y});
    std::set<int> values;
    for (const auto& entry : bag) {
        values.insert(entry.second);
    }
    CHECK((*values.begin() == 52 && *values.rbegin() > 60));
}

TEST_CASE("a new key is taken as it is typed") {
    Game game;
    game.inspector.select(game.pilot);
    game.screen.click("add");
    game.screen.type("5\" nail]");
    game.screen.press(ImGuiKey_Enter);
    CHECK(game.crew().stock.contains("5\" nail]"));
}

TEST_CASE("a menu that is open for one member doesn't pass to the next that is selected") {
    Game game;
    const EntityId other = game.world.spawn(with(HULL, {}));
    game.inspector.select(game.ship);
    game.screen.click(game.screen.find("hull"), 1);
    REQUIRE(game.screen.shows("Remove"));
    game.inspector.select(other);
    CHECK_FALSE(game.screen.shows("Remove"));
}

TEST_CASE("an inspector shares its windows with neither the game nor another inspector") {
    Rules first;
    Rules second;
    imgui::Inspector one{first.world, first.schema};
    imgui::Inspector two{second.world, second.schema};
    Screen screen{[&] {
        for (const char* name : {"Inspector", "Timeline"}) {
            ImGui::Begin(name);
            ImGui::End();
        }
        one.draw();
        two.draw();
    }};
    screen.run();
    std::set<std::string> windows;
    for (int number = 0; number < ImGui::GetDrawData()->CmdListsCount; ++number) {
        windows.insert(ImGui::GetDrawData()->CmdLists[number]->_OwnerName);
    }
    for (const char* name : {"Inspector", "Inspector##gamekit", "Inspector 2##gamekit", "Timeline", "Timeline##gamekit",
                             "Timeline 2##gamekit"}) {
        CHECK(windows.contains(name));
    }
}

} // namespace imgui_typing_test
