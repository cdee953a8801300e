#include "studio.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <random>

namespace definition_syntax_test {

using namespace json_studio;

struct NoDefault {
    explicit NoDefault(int /*unused*/) {}
};

struct Table {
    int seats = 0;
    std::vector<std::minstd_rand> cups;
};

} // namespace definition_syntax_test

template <>
inline constexpr auto gamekit::fields<definition_syntax_test::Table> = std::tuple{
    field("seats", &definition_syntax_test::Table::seats), field("cups", &definition_syntax_test::Table::cups)};

namespace definition_syntax_test {

constexpr ComponentKey<Table> TABLE{"table"};
constexpr ComponentKey<std::minstd_rand> DICE{"dice"};
constexpr ComponentKey<NoDefault> UNMADE{"unmade"};
constexpr ComponentKey<std::vector<NoDefault>> UNMADE_LIST{"unmadeList"};
constexpr ComponentKey<int> SECOND_POS{"pos"};

constexpr const char* TANK = R"(
    "gun": {"components": {"hull": {"hp": 2, "name": "gun"}}},
    "tank": {"children": [{"name": "left", "definition": "gun", "components": {"hull": {"name": "port"}}},
                          "gun", {"name": "right", "definition": "gun"}]})";

TEST_CASE("in a file, a variant overrides a named child field by field, replaces it or removes it") {
    Studio studio;
    studio.accept(std::string{TANK} + R"(,
        "a heavier": {"extends": "heavy", "children": [{"name": "left", "components": {"hull": {"name": "big"}}}]},
        "heavy": {"extends": "tank", "children": [{"name": "left", "components": {"hull": {"hp": 9}}}]},
        "fresh": {"extends": "heavy", "children": [{"name": "left", "definition": "gun"}]},
        "light": {"extends": "heavy", "children": [{"name": "right", "remove": true}]})");
    CHECK(studio.hulls(studio.make("tank")) == "-(port:2 gun:2 gun:2)");
    CHECK(studio.hulls(studio.make("heavy")) == "-(port:9 gun:2 gun:2)");
    CHECK(studio.hulls(studio.make("a heavier")) == "-(big:9 gun:2 gun:2)");
    CHECK(studio.hulls(studio.make("fresh")) == "-(gun:2 gun:2 gun:2)");
    CHECK(studio.hulls(studio.make("light")) == "-(port:9 gun:2)");
}

TEST_CASE("files and C++ change each other's named children") {
    Studio studio;
    studio.definitions.define("cart").namedChild("load", "gun", with(HULL, {7, "crate"}));
    studio.accept(std::string{TANK} + R"(,
        "wagon": {"extends": "cart", "children": [{"name": "load", "components": {"hull": {"hp": 8}}}]})");
    studio.definitions.edit("tank").removeChild("left").overrideChild("right", with(HULL, {3, "new"}));
    CHECK(studio.hulls(studio.make("wagon")) == "-(crate:8)");
    CHECK(studio.hulls(studio.make("tank")) == "-(gun:2 new:3)");
}

TEST_CASE("a mistake with a named child is refused with its place and the way out") {
    const std::pair<const char*, const char*> cases[] = {
        {R"({"name": "lfet"})", R"([0]: no child named "lfet" is inherited; did you mean "left"?)"},
        {R"({"name": "antenna"})", R"([0]: no child named "antenna" is inherited; give a "definition" to add one)"},
        {R"({"name": "antenna", "remove": true})", R"([0]: no child named "antenna" is inherited; choose from "left")"},
        {R"({"name": "right", "components": {}})", R"([0]: a base removes the child "right"; give a "definition")"},
        {R"({"name": "left"}, {"name": "left"})", R"([1].name: an earlier child is named "left" too)"},
        {R"({"name": "a/b", "definition": "gun"})", "[0].name: a child's name can't be"},
        {R"({"name": 1})", "[0].name: expected a string"},
        {R"({"definition": "gun", "remove": true})", R"([0]: to remove an inherited child, write its "name")"},
        {R"({"name": "left", "remove": true, "components": {}})", "[0]: to remove an inherited child"},
        {R"({"name": "left", "remove": "yes"})", "[0].remove: expected true or false"},
    };
    Studio studio;
    const std::string light = R"(, "light": {"extends": "tank", "children": [{"name": "right", "remove": true}]})";
    for (const auto& [child, message] : cases) {
        CHECK_THAT(studio.write(TANK + light + R"(, "x": {"extends": "light", "children": [)" + child + "]}"),
                   ContainsSubstring(std::string{"units.json, at definitions.x.children"} + message));
    }
    CHECK_FALSE(studio.definitions.contains("tank"));
}

TEST_CASE("a base that no loaded file defines is not mistaken for a misspelling of its variants") {
    Studio studio;
    const std::string refusal =
        studio.write(R"("orc 2": {"extends": "orc 1"}, "orc 3": {"extends": "orc 1"}, "elf": {})");
    CHECK_THAT(refusal, ContainsSubstring(R"(.extends: unknown definition "orc 1"; no loaded file defines it)"));
    CHECK_THAT(refusal, !ContainsSubstring("did you mean") && !ContainsSubstring("elf"));
    CHECK(studio.write(R"("orc 1": {})", "zoo.json").empty());
}

TEST_CASE("a definition file may name its JSON Schema") {
    Studio studio;
    loadDefinitions(studio.definitions, studio.schema, R"({"$schema": "units.schema.json", "definitions": {"a": {}}})");
    CHECK(studio.definitions.contains("a"));
}

TEST_CASE("only the keys that a definition file names need to be readable") {
    Studio studio;
    studio.schema.add(DICE).add(TABLE).add(UNMADE).add(UNMADE_LIST).add(SECOND_POS);
    studio.world.registerStore(DICE);
    studio.definitions.define("gambler").set(DICE, std::minstd_rand{7});
    studio.accept(R"("x": {"extends": "gambler", "components": {"hull": {"hp": 3}}})");
    const EntityId id = studio.make("x");
    CHECK(studio.hulls(id) == "unnamed:3");
    CHECK((studio.world.getRequired(id, DICE) == std::minstd_rand{7}));

    const std::pair<std::string, const char*> named[] = {{"dice", "specialise gamekit::fields"},
                                                         {"table", "the type of the field cups,"},
                                                         {"unmade", "give it a default constructor"},
                                                         {"unmadeList", "give it a default constructor"},
                                                         {"pos", "two keys of the Schema have this label"}};
    for (const auto& [label, cause] : named) {
        CHECK_THAT(studio.write(R"("x": {"components": {")" + label + R"(": {}}})"),
                   ContainsSubstring("at definitions.x.components." + label + ": ") && ContainsSubstring(cause));
    }
}

} // namespace definition_syntax_test
