#include "game.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

namespace definition_files_test {

using namespace json_game;
using support::messageOf;

struct Studio : Game {
    void define(const std::string& all) {
        loadDefinitions(definitions, schema, R"({"definitions": {)" + all + "}}", "units.json");
    }

    Definitions definitions;
};

TEST_CASE("definitions from files and from C++ build on each other") {
    Studio studio;
    World& world = studio.world;
    int dressed = 0;
    studio.definitions.define("hulk").set(HULL, {5, "hulk"}).child("turret");
    studio.define(R"("turret": {"components": {"pos": {"x": 1}}})");
    studio.define(
        R"("ship": {"extends": "hulk", "children": [{"definition": "turret", "components": {"elite": {}}}]})");
    studio.definitions.edit("turret").dress([&](Entity&) { ++dressed; });

    const EntityId ship = studio.definitions.instantiate(world, "ship", with(POS, {7, 0}));
    CHECK(world.getRequired(ship, HULL).hp == 5);
    CHECK(world.getRequired(ship, POS).x == 7);
    const std::vector<EntityId> turrets = studio.childrenOf(ship);
    REQUIRE(turrets.size() == 2);
    CHECK(world.get(turrets[0], ELITE) == nullptr);
    CHECK(world.get(turrets[1], ELITE) != nullptr);
    CHECK(world.getRequired(turrets[1], POS).x == 1);
    CHECK(dressed == 2);
}

TEST_CASE("a missing field takes the value of the base or of the child's definition, in any order") {
    Studio studio;
    World& world = studio.world;
    studio.definitions.define("hulk").extends("z").set(HULL, {5, "hulk"});
    studio.define(R"(
        "a": {"extends": "b", "children": [{"definition": "b", "components": {"hull": {"name": "boat"}, "pos": {}}}],
              "components": {"hull": {"hp": 6}, "pos": {"y": 2}, "cargo": {"plates": [{}], "sides": [{}, {"hp": 4}]}}},
        "b": {"extends": "hulk"},
        "z": {"components": {"pos": {"x": 1},
              "cargo": {"title": "ore", "plates": [{"hp": 1}, {"hp": 2}], "sides": [{"hp": 3}, {"hp": 3}]}}})");

    const EntityId id = studio.definitions.instantiate(world, "a");
    CHECK(world.getRequired(id, HULL).hp == 6);
    CHECK(world.getRequired(id, HULL).name == "hulk");
    CHECK(world.getRequired(id, POS).x == 1);
    CHECK(world.getRequired(id, POS).y == 2);
    const support::EveryKind& cargo = world.getRequired(id, CARGO);
    CHECK(cargo.title == "ore");
    REQUIRE(cargo.plates.size() == 1);
    CHECK(cargo.plates[0].hp == 10);
    CHECK(cargo.sides[0].hp == 3);
    CHECK(cargo.sides[1].hp == 4);

    const EntityId boat = studio.childrenOf(id).at(0);
    CHECK(world.getRequired(boat, HULL).hp == 5);
    CHECK(world.getRequired(boat, HULL).name == "boat");
    CHECK(world.getRequired(boat, POS).x == 1);
    CHECK(world.getRequired(boat, POS).y == 0);
}

TEST_CASE("loaded members are dressed by their bases first, whichever definition the save names first") {
    Studio studio;
    std::string log;
    studio.define(R"("a": {}, "b": {"extends": "a"}, "c": {"extends": "b"}, "d": {"extends": "b"})");
    for (const char* name : {"a", "b", "c", "d"}) {
        studio.definitions.edit(name).dress([&log, name](Entity&) { log += name; });
    }
    const SaveFormat format{studio.schema, 1, studio.definitions};
    format.load(studio.world, saveOf(R"({"definition": "c"}, {"definition": "a"}, {"definition": "d"})"));
    CHECK(log == "abcaabd");
}

TEST_CASE("a definition's members are counted exactly, without expanding them") {
    std::string all = R"("w0": {}, "most": {"extends": "w19", "children": ["w0"]})";
    for (int level = 1; level <= 19; ++level) {
        const std::string below = "\"w" + std::to_string(level - 1) + "\"";
        all += R"(, "w)" + std::to_string(level) + R"(": {"children": [)";
        all.append(below).append(", ").append(below).append("]}");
    }
    Studio studio;
    studio.define(all);
    studio.definitions.define("over").extends("most").child("w0");
    CHECK_THAT(messageOf<CapacityExceeded>([&] { studio.definitions.instantiate(studio.world, "over"); }),
               ContainsSubstring("over 1048576 members"));
    studio.definitions.instantiate(studio.world, "w10");
    CHECK(studio.world.memberCount() == 2047);
}

TEST_CASE("a definition file may have a byte order mark, CRLF, comments and any letters") {
    Studio studio;
    loadDefinitions(studio.definitions, studio.schema,
                    "\xEF\xBB\xBF// ships\r\n{\"definitions\": {\"M\xC3\xB6we\": {\r\n"
                    "\"components\": {\"hull\": {\"hp\": 3.0 /* frail */}}}}, \"gamekit\": 1}\r\n");
    const EntityId id = studio.definitions.instantiate(studio.world, "M\xC3\xB6we");
    CHECK(studio.world.getRequired(id, HULL).hp == 3);
    CHECK(studio.world.getRequired(id, HULL).name == "unnamed");
}

TEST_CASE("a bad definition file is refused with its place, and adds nothing") {
    const std::pair<const char*, const char*> cases[] = {
        {R"("ship": {})", R"(line 1: the key "ship" appears twice)"},
        {R"("hulk": {})", R"(at definitions.hulk: "hulk" is already defined)"},
        {R"("": {})", R"(at definitions[""]: the name is empty)"},
        {R"("x": [])", "at definitions.x: expected an object"},
        {R"("x": {"extend": "ship"})", R"(at definitions.x: unknown key "extend"; did you mean "extends"?)"},
        {R"("x": {"extends": "shpi"})", R"(at definitions.x.extends: unknown definition "shpi"; did you mean "ship"?)"},
        {R"("x": {"children": ["Hulk"]})", R"(at definitions.x.children[0]: unknown definition "Hulk"; did you mean)"},
        {R"("x": {"children": "ship"})", "at definitions.x.children: expected an array"},
        {R"("x": {"children": [{}]})", R"(at definitions.x.children[0]: the key "definition" is missing)"},
        {R"("x": {"components": {"poss": {}}})", R"(at definitions.x.components.poss: unknown component "poss"; did)"},
        {R"("x": {"components": {"hull": {"hp": -1}}})", "at definitions.x.components.hull.hp: -1 is out of range"},
        {R"("x": {"components": {"aim": {"target": 1}}})",
         "at definitions.x.components.aim.target: a definition can't refer to an entity"},
        {R"("x": {"children": [{"definition": "ship", "components": {"pos": 1}}]})",
         "at definitions.x.children[0].components.pos: expected an object"},
        {R"("x": {"extends": "x"})", R"(at definitions.x: the definitions form a cycle: "x" extends "x")"},
        {R"("x": {"extends": "y"}, "y": {"children": ["ship", "x"]})",
         R"(at definitions.x: the definitions form a cycle: "x" extends "y" has the child "x")"},
        {R"("wreck": {"extends": "hulk"})",
         R"(at definitions.wreck: the definitions form a cycle: "wreck" extends "hulk" extends "wreck")"},
    };
    Studio studio;
    studio.definitions.define("hulk").extends("wreck");
    for (const auto& each : cases) {
        CHECK_THAT(messageOf<LoadError>([&] { studio.define(std::string{R"("ship": {}, )"} + each.first); }),
                   ContainsSubstring(std::string{"units.json, "} + each.second));
        CHECK_FALSE(studio.definitions.contains("ship"));
    }
}

TEST_CASE("a newer definition file, or a save in its place, is refused") {
    Studio studio;
    const auto refusal = [&](const std::string& text) {
        return tryLoadDefinitions(studio.definitions, studio.schema, text).message();
    };
    CHECK_THAT(refusal(R"({"gamekit": 3, "imports": []})"),
               ContainsSubstring("gamekit format version 3, which is newer"));
    CHECK_THAT(refusal(saveOf("")), ContainsSubstring(R"(unknown key "entities")"));
    CHECK_THAT(refusal("{}"), ContainsSubstring(R"(the key "definitions" is missing)"));
}

TEST_CASE("long chains of bases and widely shared children load") {
    std::string all = R"("d0": {"components": {"hull": {"hp": 9}}}, "w0": {})";
    for (int level = 1; level <= 5000; ++level) {
        all += R"(, "d)" + std::to_string(level) + R"(": {"extends": "d)" + std::to_string(level - 1) + "\"}";
    }
    for (int level = 1; level <= 19; ++level) { // the most that fit
        const std::string below = "\"w" + std::to_string(level - 1) + "\"";
        all += R"(, "w)" + std::to_string(level) + R"(": {"children": [)";
        all.append(below).append(", ").append(below).append("]}");
    }
    Studio studio;
    studio.define(all);
    CHECK(studio.world.getRequired(studio.definitions.instantiate(studio.world, "d5000"), HULL).hp == 9);
    studio.definitions.instantiate(studio.world, "w3");
    CHECK(studio.world.memberCount() == 16);
}

} // namespace definition_files_test
