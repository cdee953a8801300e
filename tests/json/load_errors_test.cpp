#include "game.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/definitions/detail/origin_table.hpp>

namespace load_errors_test {

using namespace json_game;
using support::messageOf;

/// A game in progress, with a command pending, that no refused load may touch.
struct Bystander : Game {
    Bystander() {
        format.loadFile(world, SAVE_V1);
        hero = world.resolve(world.findBySaveId("hero"))->share();
        pending = world.deferSpawn(with(POS, {}));
    }

    ~Bystander() {
        CHECK(hero->state() == EntityState::Active);
        world.flush();
        CHECK(world.isAlive(pending));
    }

    /// The same from both forms of the call.
    std::string refusalOf(const std::string& text) {
        const std::uint64_t before = schema.checksum(world);
        std::string message = messageOf<LoadError>([&] { load(text); });
        CHECK(format.tryLoad(world, text, "slot.json").message() == message);
        CHECK(schema.checksum(world) == before);
        return message;
    }

    EntityPtr hero;
    EntityId pending;
};

struct Case {
    const char* text;
    const char* place;
    const char* cause;
};

void checkRefusals(std::string (*wrap)(const std::string&), const std::string& prefix,
                   std::initializer_list<Case> cases) {
    Bystander game;
    for (const Case& each : cases) {
        INFO(each.text);
        const std::string message = game.refusalOf(wrap(each.text));
        CHECK_THAT(message, ContainsSubstring("slot.json, " + prefix + each.place + ": "));
        CHECK_THAT(message, ContainsSubstring(each.cause));
    }
}

std::string asItIs(const std::string& text) {
    return text;
}

std::string withComponents(const std::string& components) {
    return saveOf(R"({"ref": 1}, {"components": {)" + components + "}}");
}

TEST_CASE("text that is not JSON is refused with its line and the likely cause") {
    checkRefusals(asItIs, "line ",
                  {
                      {"", "1", "the file is empty"},
                      {" \r\n", "1", "the file is empty"},
                      {"{\n\"a\": 1,\n}", "3", "Remove the comma after the last item"},
                      {"{\r\n\"a\": [1,]}", "2", "comma after the last item"},
                      {"{\r\"a\": 1\r\"b\": 2}", "3", "A comma or a bracket may be missing"},
                      {"[[1]\n[2]]", "2", "A comma or a bracket may be missing"},
                      {"{\"a\": NaN}", "1", "\"NaN\" and \"Infinity\" in straight double quotes"},
                      {"{'a': 1}", "1", "straight double quotes"},
                      {"{\"a\": .5}", "1", "write numbers as 0.5"},
                      {"{\"a\": \"M\xF6we\"}", "1", "Save the file as UTF-8"},
                      {"{\"a\": \"C:\\games\"}", "1", "Write a backslash as"},
                      {"```json\n{}\n```", "1", "Markdown fence"},
                      {"{}\n5", "2", "Text follows the last closing bracket"},
                      {"{\n\"a\": 1e999}", "2", "1e999"},
                      {"{\"a\": {\"b\": 1,\n\"b\": 2}}", "2", "the key \"b\" appears twice"},
                      {"{} /* open", "1", "*/"},
                  });
    Bystander game;
    CHECK_THAT(game.refusalOf({"\xFF\xFE{\0}\0", 6}), ContainsSubstring("is UTF-16; save it as UTF-8"));
    CHECK_THAT(game.refusalOf(saveOf("") + '\0'), ContainsSubstring("line 1: there is a zero byte"));
}

TEST_CASE("a save that is cut short anywhere is refused") {
    Bystander game;
    const std::uint64_t before = game.schema.checksum(game.world);
    const std::string text = contentsOf(SAVE_V1);
    for (std::size_t length = 1; length <= text.rfind('}'); ++length) {
        const FileResult result = game.format.tryLoad(game.world, std::string_view{text}.substr(0, length));
        if (result.message().find(": the text ends too early") == std::string::npos) {
            FAIL("after " << length << " bytes: " << result.message());
        }
    }
    CHECK(game.schema.checksum(game.world) == before);
    CHECK_THAT(game.refusalOf(text.substr(0, text.find("wreck"))), ContainsSubstring("slot.json, line 11: "));
}

TEST_CASE("a wrong outline or version is refused") {
    checkRefusals(
        asItIs, "at ",
        {
            {"[]", "the top level", "expected an object, but found an array of 0"},
            {R"({"version": 1, "entities": []})", "the top level", R"(the key "gamekit" is missing)"},
            {R"({"gamekit": 1, "entities": []})", "the top level", R"(the key "version" is missing)"},
            {R"({"gamekit": 1, "version": 1})", "the top level", R"(the key "entities" is missing)"},
            {R"({"gamekit": 0})", "gamekit", "versions start at 1"},
            {R"({"gamekit": 3, "chunks": 0})", "gamekit",
             "gamekit format version 3, which is newer than this program's 2"},
            {R"({"gamekit": 1, "version": 5})", "version", "save version 5, which is newer than this program's 1"},
            {R"({"gamekit": 1, "version": 1, "entites": []})", "the top level", R"(did you mean "entities"?)"},
            {R"({"gamekit": 1, "version": 1, "entities": {}})", "entities", "expected an array"},
            {R"({"gamekit": 1, "version": 1, "entities": [], "contexts": {"Match": {}}})", "contexts.Match",
             R"(unknown context "Match"; did you mean "match"?)"},
            {R"({"gamekit": 1, "version": 1, "entities": [], "contexts": {"match": {"leader": 1}}})",
             "contexts.match.leader", "no entity in the file has the ref 1"},
        });
}

TEST_CASE("repeated names, dangling parents and cycles are refused") {
    checkRefusals(
        saveOf, "at entities",
        {
            {"{}, 5", "[1]", "expected an object, but found 5"},
            {R"({"saveID": "a"})", "[0]", R"(unknown key "saveID"; did you mean "saveId"?)"},
            {R"({"ref": 4}, {"ref": 4})", "[1].ref", "entities[0] already has the ref 4"},
            {R"({"saveId": "a"}, {"saveId": "a"})", "[1].saveId", R"(entities[0] already has the save id "a")"},
            {R"({"saveId": ""})", "[0].saveId", "expected a name"},
            {R"({"definition": 3})", "[0].definition", "expected a string"},
            {R"({"parent": 9})", "[0].parent", "no entity in the file has the ref 9"},
            {R"({"order": -1})", "[0].order", "out of range"},
            {R"({"active": 0})", "[0].active", "expected true or false"},
            {R"({"ref": 1}, {"parent": 1, "active": "no"})", "[1].active", "expected true or false"},
            {R"({"ref": 1, "parent": 1})", "[0].parent", "cycle: entities[0] -> entities[0]"},
            {R"({}, {"parent": 1}, {"ref": 1, "parent": 2}, {"ref": 2, "parent": 1})", "[2].parent",
             "cycle: entities[2] -> entities[3] -> entities[2]"},
        });
}

TEST_CASE("unknown names are refused with the near match, or else the choices") {
    checkRefusals(withComponents, "at entities[1].components.",
                  {
                      {R"("hul": {})", "hul", R"(unknown component "hul"; did you mean "hull"?)"},
                      {R"("engine": {})", "engine", R"(choose from "aim", "cargo", "elite", "hull", "pos")"},
                      {R"("sprite": 1)", "sprite", R"(the Schema ignores "sprite")"},
                      {R"("hull": {"nmae": ""})", "hull.nmae", R"(unknown field "nmae"; did you mean "name"?)"},
                      {R"("pos": {"z": 0})", "pos.z", R"(choose from "x", "y")"},
                      {R"("elite": {"a b": 0})", R"(elite["a b"])", "there are none to choose from"},
                  });

    Bystander game;
    Definitions definitions;
    definitions.define("turret");
    game.format = SaveFormat{game.schema, 1, definitions};
    CHECK(game.refusalOf(saveOf(R"({"definition": "turet"})")) ==
          R"(slot.json, at entities[0].definition: unknown definition "turet"; did you mean "turret"?)");
}

TEST_CASE("a value of the wrong type, out of range or dangling is refused with its path") {
    checkRefusals(
        withComponents, "at entities[1].components.",
        {
            {R"("pos": [1, 2, 3])", "pos", "expected an object or an array of 2, but found an array of 3"},
            {R"("pos": {"x": "1"})", "pos.x", R"(expected a number, but found the string "1")"},
            {R"("pos": {"x": null})", "pos.x", "expected a number, but found null"},
            {R"("pos": {"x": -3.5e38})", "pos.x", "out of range"},
            {R"("hull": {"hp": 65536})", "hull.hp", "from 0 to 65535"},
            {R"("hull": {"hp": -1})", "hull.hp", "-1 is out of range"},
            {R"("hull": {"hp": 1e30})", "hull.hp", "from 0 to 65535"},
            {R"("hull": {"hp": 1.5})", "hull.hp", "expected a whole number"},
            {R"("hull": {"hp": true})", "hull.hp", "expected a whole number"},
            {R"("hull": {"name": [65]})", "hull.name", "expected a string"},
            {R"("aim": {"target": 2})", "aim.target", "no entity in the file has the ref 2"},
            {R"("aim": {"target": "hero"})", "aim.target", R"(no entity in the file has the save id "hero")"},
            {R"("aim": {"target": {}})", "aim.target", "an entity's ref, its save id or null"},
            {R"("cargo": {"flag": 1})", "cargo.flag", "expected true or false"},
            {R"("cargo": {"stance": -129})", "cargo.stance", "from -128 to 127"},
            {R"("cargo": {"wide": 9223372036854775808})", "cargo.wide", "out of range"},
            {R"("cargo": {"wide": -9223372036854775809})", "cargo.wide", "out of range"},
            {R"("cargo": {"mask": 18446744073709551616})", "cargo.mask", "out of range"},
            {R"("cargo": {"mask": 9007199254740993.0})", "cargo.mask", "write it in digits alone"},
            {R"("cargo": {"grid": [[1, 2], [3]]})", "cargo.grid[1]", "expected an array of 2"},
            {R"("cargo": {"pair": [1, 2]})", "cargo.pair[1]", "expected a string"},
            {R"("cargo": {"twice": 1})", "cargo.twice", "expected an array of 1"},
            {R"("cargo": {"order": {"index": 3}})", "cargo.order.index", "from 0 to 2"},
            {R"("cargo": {"ranks": [1, 1]})", "cargo.ranks[1]", "an earlier entry has this key"},
            {R"("cargo": {"names": [[1, "a"], [1, "b"]]})", "cargo.names[1]", "an earlier entry has this key"},
            {R"("cargo": {"stock": {"ore": []}})", "cargo.stock.ore", "expected a whole number"},
        });
}

TEST_CASE("a save with more members than the World holds is refused") {
    Bystander game;
    REQUIRE(game.world.resize(5));
    CHECK_THAT(game.refusalOf(saveOf("{}, {}, {}, {}, {}, {}")),
               ContainsSubstring("6 entities exceed the World's capacity of 5"));
}

TEST_CASE("size and nesting past their limits are refused before the rest is read") {
    Bystander game;
    CHECK(game.refusalOf(std::string(MAX_FILE_NESTING, '[') + "\n[\nnot JSON") ==
          "slot.json, line 2: objects and arrays nest deeper than the limit of 256");
    game.format.setMaxBytes(7);
    CHECK_THAT(game.refusalOf("not JSON"),
               ContainsSubstring("slot.json: the file is larger than the limit of 7 bytes"));
}

TEST_CASE("a save may name only so many definitions that nothing checks") {
    std::string entities = "{}";
    for (std::size_t number = 0; number <= detail::kMaxUncheckedDefinitions; ++number) {
        entities += R"(, {"definition": ")" + std::to_string(number) + "\"}";
    }
    Game game;
    CHECK_THAT(game.format.tryLoad(game.world, saveOf(entities)).message(),
               ContainsSubstring("entities[16385].definition: the file names more than 16384 definitions"));
}

} // namespace load_errors_test
