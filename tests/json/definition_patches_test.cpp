#include "studio.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/wire.hpp>

namespace definition_patches_test {

using namespace json_studio;

constexpr const char* BASE = R"(
    "paw": {"components": {"hull": [1, "paw"]}},
    "tail": {"components": {"hull": [2, "tail"]}},
    "beast": {"components": {"pos": [1, 2]}, "object": [{"local": "elite"}],
              "children": ["paw", {"name": "tail", "definition": "tail"}]},
    "wolf": {"extends": "beast", "components": {"hull": [5, "wolf"], "aim": ["tail"]},
             "children": ["paw", {"name": "head", "definition": "paw", "components": {"hull": {"name": "head"}}}]},
    "alpha": {"extends": "wolf", "components": {"hull": {"name": "alpha"}},
              "children": [{"name": "head", "components": {"hull": {"hp": 9}}}]})";

std::string patchesOf(const std::string& all) {
    return R"({"patches": {)" + all + "}}";
}

struct Modded : Studio {
    Modded() { accept(BASE, "z base.json"); }

    std::string patch(const std::string& all, const std::string& source = "mod.json") {
        return files.addText(patchesOf(all), source).tryLoad(definitions, schema, {&world}).message();
    }

    std::string shape(const char* name) { return hulls(make(name)); }

    [[nodiscard]] std::vector<std::byte> fingerprint() const { return WireFormat{schema, definitions}.fingerprint(); }
};

TEST_CASE("a patch changes fields and adds components and children, in variants and live members too") {
    Modded game;
    const EntityId live = game.make("alpha");
    REQUIRE(game.patch(R"("wolf": {"components": {"hull": {"hp": 7}, "pos": {"y": 3}, "elite": true, "aim": ["ear"]},
        "children": [{"name": "ear", "definition": "tail"}, {"name": "head", "components": {"hull": {"hp": 4}}},
                     {"name": "tail", "components": {"hull": {"hp": 3}}}]})")
                .empty());
    const EntityId wolf = game.make("wolf");
    CHECK(game.hulls(wolf) == "wolf:7(paw:1 tail:3 paw:1 head:4 tail:2)");
    CHECK(game.shape("alpha") == "alpha:7(paw:1 tail:3 paw:1 head:9 tail:2)");
    CHECK(game.shape("beast") == "-(paw:1 tail:2)");
    CHECK(game.world.getRequired(wolf, POS).x == 1);
    CHECK(game.world.getRequired(wolf, POS).y == 3);
    CHECK(game.world.getRequired(wolf, AIM).target == game.childrenOf(wolf).back());
    CHECK(game.hulls(live) == "alpha:7(paw:1 tail:3 paw:1 head:9)");
    CHECK(game.world.get(live, ELITE) != nullptr);
}

TEST_CASE("a patch removes components, parts and children, its definition's own and inherited ones") {
    Modded game;
    REQUIRE(game.patch(R"("wolf": {
        "remove": {"components": ["pos", "hull", "cargo"], "object": [{"local": "elite"}], "unnamedChildren": ["paw"]},
        "components": {"hull": {"hp": 6}},
        "children": [{"name": "tail", "remove": true}, {"name": "head", "remove": true}, "paw"]})")
                .empty());
    const EntityId wolf = game.make("wolf");
    CHECK(game.hulls(wolf) == "unnamed:6(paw:1)");
    CHECK(game.shape("alpha") == "alpha:6(paw:1)");
    CHECK(game.world.get(wolf, POS) == nullptr);
    CHECK(game.world.resolve(wolf)->getComponent(ELITE) == nullptr);
    CHECK(game.world.getRequired(wolf, AIM).target == EntityId{});
    const EntityId beast = game.make("beast");
    CHECK(game.world.get(beast, POS) != nullptr);
    CHECK(game.world.resolve(beast)->getComponent(ELITE) != nullptr);

    CHECK(game.patch(R"("wolf": {"children": [{"name": "head", "components": {"pos": {}}}]})", "2.json").empty());
    REQUIRE(game.patch(R"("paw": {"components": {"hull": {"hp": 8}}})", "2.json").empty());
    CHECK(game.hulls(wolf) == "unnamed:6(paw:8)");
}

TEST_CASE("the order in which files are listed decides, and a reload takes a patch back") {
    Modded game;
    const auto original = game.fingerprint();
    REQUIRE(game.patch(R"("paw": {"components": {"hull": [2, "b"]}})", "b.json").empty());
    REQUIRE(game.patch(R"("paw": {"components": {"hull": {"hp": 3}}})", "a.json").empty());
    CHECK(game.shape("paw") == "b:3");
    REQUIRE(game.patch(R"("paw": {"components": {"hull": [4, "c"]}})", "b.json").empty());
    CHECK(game.shape("paw") == "c:3");
    game.files.clear();
    game.accept(BASE);
    CHECK(game.shape("paw") == "paw:1");
    CHECK(game.fingerprint() == original);
}

TEST_CASE("peers with different patches don't agree") {
    std::set<std::vector<std::byte>> seen;
    for (const char* patch : {"", R"("components": {"hull": {"hp": 6}})", R"("remove": {"components": ["pos"]})",
                              R"("remove": {"components": ["aim"]})", R"("remove": {"object": [{"local": "elite"}]})",
                              R"("remove": {"unnamedChildren": ["paw"]})", R"("children": ["paw"])",
                              R"("children": [{"name": "tail", "remove": true}])"}) {
        Modded game;
        REQUIRE(game.patch(std::string{R"("wolf": {)"} + patch + "}").empty());
        CHECK(seen.insert(game.fingerprint()).second);
    }
    CHECK(seen.contains(Modded{}.fingerprint()));
}

TEST_CASE("a bad patch names its own file and changes nothing") {
    Modded game;
    REQUIRE(game.patch(R"("paw": {"components": {"hull": {"hp": 3}}})", "good.json").empty());
    REQUIRE(game.patch("").empty());
    game.accept(R"("late": {})", "late.json");
    const auto before = game.fingerprint();
    const std::pair<const char*, const char*> cases[] = {
        {R"("wolff": {})", R"(.wolff: unknown definition "wolff"; did you mean "wolf"?)"},
        {R"("late": {})", R"(.late: "late" is defined in late.json, which comes later)"},
        {R"("wolf": [])", ".wolf: expected an object"},
        {R"("wolf": {"extends": "paw"})", R"(.wolf: unknown key "extends")"},
        {R"("wolf": {"components": {"hull": {"hpp": 1}}})", ".wolf.components.hull.hpp: unknown field"},
        {R"("wolf": {"components": {"aim": ["nose"]}})", R"(.wolf.components.aim[0]: "wolf" has no child named)"},
        {R"("wolf": {"remove": ["pos"]})", ".wolf.remove: expected an object"},
        {R"("wolf": {"remove": {"components": ["poss"]}})", ".wolf.remove.components[0]: unknown component"},
        {R"("wolf": {"remove": {"components": [1]}})", ".wolf.remove.components[0]: expected a label"},
        {R"("wolf": {"remove": {"object": [{"local": "pos", "value": {}}]}})", ".wolf.remove.object[0]: unknown key"},
        {R"("wolf": {"remove": {"unnamedChildren": ["tail"]}})", ".wolf.remove.unnamedChildren[0]: no unnamed child"},
        {R"("wolf": {"children": [{"name": "haed", "remove": true}]})",
         R"(.wolf.children[0]: no child named "haed" is there to patch; did you mean "head"?)"},
        {R"("paw": {"children": ["wolf"]})", ": the definitions form a cycle"},
    };
    for (const auto& [text, message] : cases) {
        CHECK_THAT(game.patch(text), ContainsSubstring(std::string{"mod.json, at patches"} + message));
        CHECK(game.fingerprint() == before);
    }
    CHECK_THAT(game.write(R"("wolf": {})", "mod.json"),
               ContainsSubstring(R"(mod.json, at definitions.wolf: "wolf" is already defined in z base.json)"));
    game.files.addText(R"({"definitions": {"cub": {}}, "patches": {"cub": {}}})", "mod.json");
    CHECK_THAT(game.files.tryLoad(game.definitions, game.schema).message(),
               ContainsSubstring("defines \"cub\" itself"));
}

TEST_CASE("a patch that makes another file's definition too large is the one at fault") {
    Studio game;
    std::string many = R"("x")";
    for (int count = 0; count < 1100; ++count) {
        many += R"(, "x")";
    }
    game.accept(R"("x": {}, "y": {}, "all": {"children": [)" + replaced(many, "x", "y") + "]}");
    game.files.addText(patchesOf(R"("y": {"children": [)" + many + "]}"), "mod.json");
    CHECK_THAT(game.files.tryLoad(game.definitions, game.schema).message(),
               ContainsSubstring(R"(mod.json, at patches: the definition "all" has over)"));
}

TEST_CASE("a patch lies over what code or a single file has defined, and beneath later edits") {
    Studio game;
    Definition cub = game.definitions.define("cub").set(HULL, {5, "cub"}).set(POS, {1, 1});
    const auto fingerprint = [&] { return WireFormat{game.schema, game.definitions}.fingerprint(); };
    loadDefinitions(game.definitions, game.schema, patchesOf(R"("cub": {"components": {"hull": {"name": "pup"}}})"));
    const auto unmodded = fingerprint();
    const EntityId live = game.make("cub");
    const auto reload = [&](const std::string& all) {
        game.files.addText(patchesOf(all), "mod.json").load(game.definitions, game.schema, {&game.world});
        return game.hulls(game.make("cub")) + " " + game.hulls(live);
    };
    CHECK(reload(R"("cub": {"components": {"hull": {"hp": 6}}, "remove": {"components": ["pos"]}})") == "pup:6 pup:6");
    CHECK(game.world.get(game.make("cub"), POS) == nullptr);
    CHECK_THAT(tryLoadDefinitions(game.definitions, game.schema, patchesOf(R"("cub": {})")).message(),
               ContainsSubstring("list this file in that one"));
    CHECK(reload(R"("cub": {"components": {"hull": {"name": "whelp"}}})") == "whelp:5 whelp:5");
    CHECK(reload("") == "pup:5 pup:5");
    CHECK(fingerprint() == unmodded);

    CHECK(reload(R"("cub": {"components": {"pos": {"x": 2}}})") == "pup:5 pup:5");
    cub.set(HULL, {1, "runt"});
    CHECK(reload(R"("cub": {"components": {"hull": {"hp": 6}}})") == "runt:1 pup:5");
}

TEST_CASE("a patch in a step is refused") {
    Studio game;
    game.definitions.define("cub");
    const detail::InStep step{1};
    CHECK_THROWS_AS(loadDefinitions(game.definitions, game.schema, patchesOf(R"("cub": {})")), InvalidOperation);
}

} // namespace definition_patches_test
