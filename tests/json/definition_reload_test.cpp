#include "studio.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"
#include "support/temporary_folder.hpp"

#include <fstream>
#include <memory>

namespace definition_reload_test {

using namespace json_studio;
using support::messageOf;

struct Counted {
    int size = 0;
    std::shared_ptr<int> token;
};

constexpr ComponentKey<Counted> COUNTED{"counted"};

} // namespace definition_reload_test

template <>
inline constexpr auto gamekit::fields<definition_reload_test::Counted> = std::tuple{
    field("size", &definition_reload_test::Counted::size), transient(&definition_reload_test::Counted::token)};

namespace definition_reload_test {

std::string shipWith(int hp) {
    return R"("ship": {"components": {"hull": {"name": "ship", "hp": )" + std::to_string(hp) + "}}}";
}

TEST_CASE("files that load together may use each other, and a change to one reaches the variants in another") {
    const support::TemporaryFolder temporary;
    const std::filesystem::path first = temporary.folder / "a.json";
    const std::filesystem::path second = temporary.folder / "b.json";
    std::ofstream{first} << fileOf(R"("boat": {"extends": "ship", "components": {"hull": {"name": "boat"}}})");
    std::ofstream{second} << fileOf(shipWith(5) + R"(, "port": {"children": ["boat"]})");
    Studio studio;
    const bool backwards = GENERATE(false, true);
    studio.files.add(backwards ? second : first).add(backwards ? first : second).add(first);
    studio.files.load(studio.definitions, studio.schema);
    const EntityId earlier = studio.make("port");
    CHECK(studio.hulls(earlier) == "-(boat:5)");

    std::ofstream{second} << fileOf(shipWith(6) + R"(, "port": {"children": ["boat", "ship"]})");
    studio.files.load(studio.definitions, studio.schema);
    CHECK(studio.hulls(studio.make("port")) == "-(boat:6 ship:6)");
    CHECK(studio.hulls(earlier) == "-(boat:5)");

    std::filesystem::remove(first);
    CHECK_THAT(messageOf<LoadError>([&] { studio.files.load(studio.definitions, studio.schema); }),
               ContainsSubstring("a.json: the file can't be read"));
    CHECK(studio.hulls(studio.make("boat")) == "boat:6");
}

TEST_CASE("a refusal names the file that is wrong, and nothing of any file is taken") {
    Studio studio;
    studio.accept(shipWith(5), "a.json");
    studio.files.addText(fileOf(shipWith(6) + R"(, "raft": {})"), "a.json");
    const std::pair<const char*, const char*> cases[] = {
        {R"("boat": {)", "b.json, line 1: "},
        {R"("ship": {})", R"(b.json, at definitions.ship: "ship" is already defined in a.json)"},
        {R"("boat": {"extends": "dinghy"})", "b.json, at definitions.boat.extends: "},
        {R"("boat": {"children": ["boat"]})", "b.json, at definitions.boat: the definitions form a cycle"},
        {R"("boat": {"components": {"hull": {"hp": -1}}})", "b.json, at definitions.boat.components.hull.hp: "},
    };
    for (const auto& [text, message] : cases) {
        CHECK_THAT(studio.write(text, "b.json"), ContainsSubstring(message));
        CHECK(studio.hulls(studio.make("ship")) == "ship:5");
        CHECK_FALSE(studio.definitions.contains("raft"));
    }
}

TEST_CASE("a reload drops and moves its own definitions, and no others") {
    Studio studio;
    studio.definitions.define("coded");
    loadDefinitions(studio.definitions, studio.schema, fileOf(R"("loose": {})"), "units.json");
    DefinitionFiles mod;
    mod.addText(fileOf(R"("modded": {})"), "units.json").load(studio.definitions, studio.schema);
    studio.accept(shipWith(5) + R"(, "raft": {})");
    Definition raft = studio.definitions.edit("raft");
    const EntityId afloat = studio.make("raft");

    studio.files.clear();
    studio.accept(shipWith(6), "moved.json");
    CHECK(studio.hulls(studio.make("ship")) == "ship:6");
    CHECK(studio.world.definitionOf(afloat) == "raft");
    CHECK_THROWS_AS(studio.make("raft"), MissingRegistration);
    CHECK_THAT(messageOf<MissingRegistration>([&] { raft.set(POS, {}); }), ContainsSubstring("a reload has dropped"));
    for (const std::string name : {"coded", "loose", "modded"}) {
        CHECK_THAT(studio.write("\"" + name + "\": {}", "moved.json"), ContainsSubstring("is already defined"));
        CHECK(studio.definitions.contains(name));
    }
}

TEST_CASE("what code has added to a file's definition outlasts a reload, and so does its handle") {
    Studio studio;
    const std::string others = R"(, "flag": {}, "boat": {"extends": "ship", "components": {"pos": {"y": 2}}})";
    studio.accept(shipWith(5) + others);
    int dressed = 0;
    studio.definitions.define("armed").set(ELITE, {});
    Definition ship = studio.definitions.edit("ship");
    ship.dress([&](Entity&) { ++dressed; }).set(POS, {7, 0}).child("flag").extends("armed");

    for (const int hp : {6, 7}) {
        studio.accept(shipWith(hp) + others);
        const EntityId id = studio.make("ship");
        CHECK(studio.hulls(id) == "ship:" + std::to_string(hp) + "(-)");
        CHECK(studio.world.getRequired(id, POS).x == 7);
        CHECK(studio.world.get(id, ELITE) != nullptr);
    }
    CHECK(dressed == 2);
    CHECK(studio.world.getRequired(studio.make("boat"), POS).x == 0); // merged before the edit, as at the start
    ship.set(POS, {8, 0});
    CHECK(studio.world.getRequired(studio.make("ship"), POS).x == 8);
}

TEST_CASE("a reload that would break what code builds on the files is refused") {
    Studio studio;
    const std::string dressed = R"("dressed": {})";
    const std::string base = R"(, "base": {"children": [{"name": "mast", "definition": "dressed"}]})";
    const std::string part = R"(, "part": {})";
    studio.accept(dressed + base + part);
    studio.definitions.edit("dressed").dress([](Entity&) {}).child("part");
    studio.definitions.define("variant").extends("base").removeChild("mast");
    studio.definitions.define("unfinished").extends("later").removeChild("never");

    const std::pair<std::string, const char*> cases[] = {
        {R"("base": {})" + part, R"(no file defines "dressed" any more, but the game's code edits it)"},
        {dressed + part, R"(no file defines "base" any more, but "variant" uses it)"},
        {dressed + base, R"(no file defines "part" any more, but "dressed" uses it)"},
        {dressed + part + R"(, "base": {})", R"("variant" would break, because "variant" has no child named "mast")"},
        {dressed + base + R"(, "part": {"extends": "dressed"})", "the definitions form a cycle"},
    };
    for (const auto& [text, message] : cases) {
        CHECK_THAT(studio.write(text), ContainsSubstring(std::string{"units.json: "} + message));
        CHECK(studio.hulls(studio.make("base")) == "-(-(-))");
    }
    CHECK(studio.write(dressed + base + part).empty());
}

TEST_CASE("reloading frees the old definitions' values") {
    Studio studio;
    studio.world.registerStore(COUNTED);
    studio.schema.add(COUNTED);
    const auto token = std::make_shared<int>(); // each merged copy holds it
    studio.definitions.define("base").set(COUNTED, {0, token});
    for (int round = 0; round < 50; ++round) {
        const std::string name = "round " + std::to_string(round);
        const std::string body = R"(": {"extends": "base", "components": {"counted": {"size": 1}}})";
        studio.accept(replaced("\"same@, \"" + name + "@", "@", body));
        studio.world.disposeEntity(studio.make("same"));
        studio.world.disposeEntity(studio.make(name.c_str()));
    }
    CHECK(token.use_count() == 4); // this, the base and the two that are loaded
}

} // namespace definition_reload_test
