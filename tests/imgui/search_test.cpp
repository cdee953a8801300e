#include "game.hpp"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <utility>

namespace imgui_search_test {

using namespace imgui_game;

constexpr ComponentKey<std::uint64_t> SERIAL{"serial"};
constexpr ComponentKey<int> LAMP{"lamp"};
constexpr EdgeKey<int> LIKES{"likes"};

struct Fleet : Game {
    Fleet() : Game{{.namedBy = "crew.name"}} {
        schema.add(SERIAL).add(LAMP).add(LIKES).registerStores(world);
        world.disposeEntity(ship);
        world.disposeEntity(pilot);
        una = enlist("Una Hull", {5, 0.1F});
        vic = enlist("Vic", {70, -2});
        wim = enlist("wim", {20, std::numeric_limits<float>::quiet_NaN()});
    }

    EntityId enlist(const char* name, Hull hull) {
        const EntityId member = world.spawn(with(CREW, {}), with(HULL, hull));
        world.getRequired(member, CREW).name = name;
        return member;
    }

    void search(const std::string& text) {
        if (!screen.shows(SEARCH)) {
            screen.click({box.x + 170, box.y});
            screen.press(ImGuiKey_Backspace, static_cast<int>(typed));
        }
        screen.click(box);
        screen.type(text.c_str());
        typed = text.size();
    }

    /// The initials of those that are listed, from the top.
    std::string listed() {
        const std::string text = screen.text();
        std::map<std::size_t, char> found;
        for (const std::string name : {"Una Hull", "Vic", "wim"}) {
            found[text.find("v1 " + name + '\n')] = name[0];
        }
        found.erase(std::string::npos);
        std::string initials;
        for (const auto& [position, initial] : found) {
            initials += initial;
        }
        return initials;
    }

    std::string find(const std::string& text) {
        search(text);
        return listed();
    }

    ImVec2 box = screen.find(SEARCH);
    std::size_t typed = 0;
    EntityId una;
    EntityId vic;
    EntityId wim;
};

TEST_CASE("the inspector searches by name, id and key") {
    Fleet fleet;
    fleet.world.removeComponent(fleet.una, HULL);
    CHECK(fleet.find("VI") == "V");
    CHECK(fleet.screen.shows("1 of 3 members"));
    CHECK(fleet.find(textOf(fleet.wim)) == "w");
    CHECK(fleet.find(std::to_string(fleet.vic.index())) == "V");
    CHECK(fleet.find(std::to_string(fleet.vic.index()) + "v2").empty());
    CHECK(fleet.find("hull") == "Vw");
    CHECK(fleet.find("crew !hull") == "U");
    CHECK(fleet.find("\"hull\"") == "U");
    CHECK(fleet.find("hull !vic") == "w");
}

TEST_CASE("the inspector searches by values") {
    Fleet fleet;
    fleet.world.put(fleet.una, SERIAL, UINT64_MAX);
    fleet.world.put(fleet.vic, SERIAL, UINT64_MAX - 1);
    fleet.world.getRequired(fleet.vic, CREW).job = support::Job::Miner;
    fleet.world.getRequired(fleet.vic, CREW).stock["a = b"] = 4;
    fleet.world.getRequired(fleet.wim, CREW).bunk = 3;
    fleet.world.getRequired(fleet.wim, CREW).mate = fleet.una;
    fleet.world.resolve(fleet.wim)->addComponent(LAMP, 9);
    fleet.world.put(fleet.vic, LAMP, 2);
    fleet.world.setEdge(fleet.una, LIKES, fleet.vic, 8);
    const std::pair<std::string, const char*> cases[] = {{"hull.hp > 5", "Vw"},
                                                         {"hull.hp>=5 hull.hp<70", "Uw"},
                                                         {"hull.hp != 20", "UV"},
                                                         {"hull.hp <= 19.5", "U"},
                                                         {"hull.hp > many", ""},
                                                         {"hull.heat = 0.1", "U"},
                                                         {"hull.heat > -3", "UV"},
                                                         {"hull.heat = NaN", "w"},
                                                         {"crew.name = vic", "V"},
                                                         {"crew.name == \"Una Hull\"", "U"},
                                                         {"crew.name ~ i", "Vw"},
                                                         {"crew.job = miner", "V"},
                                                         {"crew.bunk = 3", "w"},
                                                         {"crew.bunk<0> <4", "w"},
                                                         {"crew.stock[a = b] > 3", "V"},
                                                         {"crew.stock = 0", "Uw"},
                                                         {"crew.mate = " + textOf(fleet.una), "w"},
                                                         {"serial = 18446744073709551614", "V"},
                                                         {"local:lamp = 9", "w"},
                                                         {"lamp > 1", "Vw"},
                                                         {"!lamp", "U"},
                                                         {"likes[" + textOf(fleet.vic) + ']', "U"},
                                                         {"!hull.hp = 5", "Vw"},
                                                         {"hull.hp >", "UVw"},
                                                         {"= ! \"", "UVw"}};
    for (const auto& [text, expected] : cases) {
        CAPTURE(text);
        CHECK(fleet.find(text) == expected);
        CHECK_FALSE(fleet.screen.shows("Found no value"));
    }
    CHECK(fleet.find("hull.hq > 5").empty());
    CHECK(fleet.screen.shows("Found no value at \"hull.hq\""));
}

TEST_CASE("the matches are a table of chosen fields, which sorts and follows the World") {
    Fleet fleet;
    fleet.inspector.select(fleet.vic);
    fleet.screen.chooseFromMenuOf("hp", "Show as a column");
    fleet.inspector.select({});
    CHECK(fleet.screen.beside(textOf(fleet.vic) + " Vic") == "70");
    fleet.screen.click("hull.hp");
    CHECK(fleet.listed() == "UwV");
    fleet.screen.click("^ hull.hp");
    CHECK(fleet.listed() == "VwU");
    fleet.world.removeComponent(fleet.vic, HULL);
    CHECK(fleet.listed() == "wUV");
    fleet.screen.click("v hull.hp");
    CHECK(fleet.listed() == "UVw");
    fleet.screen.click("member");
    fleet.screen.click("^ member");
    CHECK(fleet.listed() == "wVU");
    fleet.world.disposeEntity(fleet.una);
    CHECK(fleet.screen.shows("2 of 2 members"));
    fleet.screen.click("20");
    CHECK(fleet.inspector.selected() == fleet.wim);
    fleet.screen.click("Clear columns");
    CHECK_FALSE(fleet.screen.shows("hull.hp"));
}

TEST_CASE("many matches are counted and sorted over several frames") {
    Fleet fleet;
    EntityId best;
    for (int number = 0; number < 20'000; ++number) {
        const int hp = 100 + (number * 7919 % 20'000);
        const EntityId member = fleet.world.spawn(with(HULL, {hp, 0}));
        best = hp == 20'099 ? member : best;
    }
    fleet.search("hull.hp >= 10100");
    fleet.screen.click("hull.hp");
    fleet.screen.click("^ hull.hp");
    CHECK(fleet.screen.shows("searching: "));
    fleet.screen.run(12);
    CHECK(fleet.screen.shows("10000 of 20003 members"));
    CHECK(fleet.screen.beside(textOf(best) + " hull") == "20099");
    CHECK(fleet.screen.find("20099").y < fleet.screen.find("20098").y);
}

TEST_CASE("the list of members can be resized") {
    Game game;
    const ImVec2 count = game.screen.find("3 members");
    game.screen.drag(Screen::below(count), {count.x, Screen::below(count).y + 200});
    CHECK(game.screen.find("3 members").y == Approx(count.y + 200).margin(1));
    game.screen.drag(Screen::below(game.screen.find("3 members")), {count.x, 5000});
    CHECK(game.screen.shows("Dispose"));
}

} // namespace imgui_search_test
