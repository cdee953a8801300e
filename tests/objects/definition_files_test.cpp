#include "fixture.hpp"

#include <optional>
#include <string>
#include <vector>

namespace objects_definition_files_test {

using namespace objects_fixture;
using Catch::Matchers::Contains;

std::string fileOf(const std::string& definitions) {
    return R"({"definitions": {)" + definitions + "}}";
}

Entity& make(Game& game, const char* name) {
    return *game.world.resolve(game.definitions.instantiate(game.world, name));
}

TEST_CASE("A file gives a class, local components and effects, over those of its bases") {
    Game game;
    game.definitions.define("hull").setClass<Ship>().setLocal(SHIELD, {.mark = 11, .charge = 5});
    loadDefinitions(game.definitions, game.schema, fileOf(R"(
        "raider": {"extends": "hull", "components": {"hp": 100}, "object": [
            {"effect": "poison", "ticks": 2}, {"class": "ship", "value": {"mark": 1}}, {"local": "gun", "value": {"ammo": 3}}]},
        "boss": {"extends": "raider", "object": [
            {"class": "ship", "value": {"fuel": 7}}, {"local": "shield", "value": {"charge": 9}}, {"local": "gun"},
            {"effect": "poison", "value": {"dose": 4}}]})"));

    auto& boss = dynamic_cast<Ship&>(make(game, "boss"));
    CHECK(boss.fuel == 6);
    CHECK(boss.getComponent(GUN)->ammo == 3);
    CHECK(boss.getComponent(SHIELD)->charge == 9);
    CHECK(game.blast() == std::vector{1, 11});
    REQUIRE(boss.effects().size() == 2);
    CHECK(boss.effects().list()[0].remainingTicks() == 2U);
    CHECK(boss.effects().list()[1].remainingTicks() == std::nullopt);
    boss.effects().tick(0);
    CHECK(game.world.getRequired(boss, HP) == 95);
    CHECK(dynamic_cast<Ship&>(make(game, "raider")).fuel == 99);
}

TEST_CASE("Parts refer to members by path, and a parent overrides its child's") {
    Game game;
    loadDefinitions(game.definitions, game.schema, fileOf(R"(
        "turret": {"object": [{"local": "gun", "value": {"ammo": 3, "target": "."}}]},
        "fort": {"object": [{"local": "gun", "value": {"target": "right"}}], "children": [
            {"name": "left", "definition": "turret", "object": [{"local": "gun", "value": {"ammo": 4}}]},
            {"name": "right", "definition": "turret", "object": [{"local": "gun", "value": {"target": "left"}}]}]},
        "ruin": {"extends": "fort", "children": [
            {"name": "left", "remove": true}, {"name": "right", "object": [{"class": "ship"}, {"effect": "poison"}]}]})"));

    const EntityId fort = GENERATE(false, true) ? game.definitions.deferInstantiate(game.world, "fort")
                                                : game.definitions.instantiate(game.world, "fort");
    game.world.flush();
    Entity& right = *game.world.resolve(game.world.resolve(fort)->getComponent(GUN)->target);
    Entity& left = *game.world.resolve(right.getComponent(GUN)->target);
    CHECK(&left == &*game.world.resolve(fort)->children().begin());
    CHECK(left.getComponent(GUN)->target == game.world.idOf(left));
    CHECK(left.getComponent(GUN)->ammo == 4);
    CHECK(right.getComponent(GUN)->ammo == 3);

    auto& last = dynamic_cast<Ship&>(*make(game, "ruin").children().begin());
    CHECK_FALSE(last.getComponent(GUN)->target);
    CHECK(last.effects().size() == 1);
}

TEST_CASE("A definition outlasts the Schema that read it") {
    Game game;
    {
        Schema reader;
        reader.add(GUN).addEffect<Gun>("gun").addClass<Ship>("boat");
        loadDefinitions(game.definitions, reader, fileOf(R"("a": {"object": [
            {"class": "boat", "value": {"mark": 2}}, {"effect": "gun", "value": {"target": "."}}]})"));
    }
    CHECK(make(game, "a").effects().size() == 1);
    CHECK(game.blast() == std::vector{2});
}

TEST_CASE("A definition file with a bad object is refused with the cause") {
    static constexpr ComponentKey<int> SPRITE{"sprite"};
    static constexpr ComponentKey<int*> OPAQUE{"opaque"};
    static constexpr ComponentKey<int> TWIN{"hp"};
    Game game;
    game.schema.ignore(SPRITE).add(OPAQUE).add(TWIN);
    const auto [object, cause] = GENERATE(table<const char*, const char*>({
        {R"([{"class": "shp"}])", R"(object[0].class: unknown class "shp"; did you mean "ship"?)"},
        {R"([{"class": "ship"}, {"class": "ship"}])", "already has"},
        {R"([{"context": "team"}])", "can't give a context"},
        {R"([{"local": "sprite"}])", "the Schema ignores"},
        {R"([{"local": "opaque"}])", "no description"},
        {R"([{"local": "hp"}])", "two keys"},
        {R"([{"effect": "poison", "given": true}])", R"(unknown key "given")"},
        {R"([{"class": "ship", "listeners": []}])", R"(unknown key "listeners")"},
        {R"([{"local": "gun", "value": {"target": "door"}}])", R"(value.target: "a" has no child named "door")"},
        {R"([{"class": "ship", "value": {"fule": 1}}])", "fuel"},
    }));
    const std::string file = fileOf(std::string{R"("a": {"object": )"} + object + "}");
    CHECK_THAT(tryLoadDefinitions(game.definitions, game.schema, file).message(),
               Contains("definitions.a.object") && Contains(cause));
    CHECK(tryLoadDefinitions(game.definitions, game.schema, fileOf(R"("a": {"object": [{"local": "gun"}]})")));
}

TEST_CASE("A chain of bases can't pile up effects without end") {
    Game game;
    std::string chain = R"("0": {})";
    for (int link = 1; link <= 257; ++link) {
        chain += ", \"" + std::to_string(link) + R"(": {"object": [{"effect": "poison"}], "extends": ")" +
                 std::to_string(link - 1) + "\"}";
    }
    CHECK_THAT(tryLoadDefinitions(game.definitions, game.schema, fileOf(chain)).message(),
               Contains("definitions.257.object") && Contains("256 effects"));
}

struct ReloadedGame : Game {
    FileResult reload(const std::string& all) {
        return files.addText(fileOf(all), "units.json").tryLoad(definitions, schema, {&world});
    }

    DefinitionFiles files;
};

TEST_CASE("A reload updates the fields of live parts that the game has not changed") {
    ReloadedGame game;
    const auto raider = [](const std::string& number) {
        return R"("raider": {"components": {"hp": 100}, "object": [
            {"class": "ship", "value": {"mark": )" +
               number + R"(, "fuel": )" + number + R"(}},
            {"local": "shield", "value": {"mark": 1)" +
               number + R"(}},
            {"local": "gun", "value": {"ammo": )" +
               number + R"(, "target": "."}},
            {"effect": "poison", "value": {"dose": 0}, "ticks": 1}, {"effect": "poison", "value": {"dose": )" +
               number + "}}]}";
    };
    REQUIRE(game.reload(raider("1")));
    auto& fresh = dynamic_cast<Ship&>(make(game, "raider"));
    auto& worn = dynamic_cast<Ship&>(make(game, "raider"));
    worn.getComponent(GUN)->ammo = 0;
    worn.removeComponent(SHIELD);
    worn.effects().tick(0);
    const Snapshot before = game.capture();

    REQUIRE(game.reload(raider("2")));
    CHECK(game.blast() == std::vector{2, 12, 2});
    CHECK(fresh.fuel == 0); // onActivate had changed it
    CHECK(fresh.getComponent(GUN)->ammo == 2);
    CHECK(fresh.getComponent(GUN)->target == game.world.idOf(fresh));
    CHECK(worn.getComponent(GUN)->ammo == 0);
    tickEffects(game.world, 0);
    CHECK(game.world.getRequired(fresh, HP) == 98);
    CHECK(game.world.getRequired(worn, HP) == 98); // with one effect gone, the other can't be told

    game.schema.restore(game.world, before);
    CHECK(game.blast() == std::vector{1, 11, 1});
    fresh.deactivate();
    CHECK(game.blast() == std::vector{1});
}

TEST_CASE("A reload follows a child's overrides, and a class that only code had given") {
    ReloadedGame game;
    game.definitions.define("hull").setClass<Ship>();
    REQUIRE(game.reload(R"("fleet": {"children": [{"name": "first", "definition": "hull"}, "hull"]})"));
    make(game, "fleet");
    REQUIRE(game.reload(R"("fleet": {"children": [
        {"name": "first", "definition": "hull", "object": [{"class": "ship", "value": {"mark": 5}}]}, "hull"]})"));
    CHECK(game.blast() == std::vector{5, 0});
}

TEST_CASE("A reload can't drop a child that another file's part refers to") {
    ReloadedGame game;
    REQUIRE(game.reload(R"("door": {}, "gate": {"children": [{"name": "door", "definition": "door"}]})"));
    loadDefinitions(
        game.definitions, game.schema,
        fileOf(R"("trap": {"extends": "gate", "object": [{"local": "gun", "value": {"target": "door"}}]})"));
    CHECK_THAT(game.reload(R"("door": {}, "gate": {})").message(), Contains("\"trap\" would break"));
}

TEST_CASE("A child's parts reach its peers' fingerprint, and a save that leaves them out") {
    Game game;
    Game other;
    const auto fort = [](const char* ammo) {
        return fileOf(std::string{R"("turret": {}, "fort": {"children": [
            {"name": "top", "definition": "turret", "object": [{"local": "gun", "value": {"ammo": )"} +
                      ammo + "}}]}]}");
    };
    loadDefinitions(game.definitions, game.schema, fort("1"));
    loadDefinitions(other.definitions, other.schema, fort("2"));
    CHECK_THAT(other.wire.checkFingerprint(game.wire.fingerprint()).message(), Contains("\"fort\""));

    other.format.load(other.world, R"({"gamekit": 2, "version": 1, "entities": [
        {"saveId": "top", "definition": "turret", "madeAs": {"childOf": "fort", "name": "top"}}]})");
    CHECK(other.world.resolve(other.world.findBySaveId("top"))->getComponent(GUN)->ammo == 2);
}

} // namespace objects_definition_files_test
