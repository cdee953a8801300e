#include "game.hpp"
#include "support/catch.hpp"

#include <cmath>

namespace fixtures_test {

using namespace json_game;

constexpr const char* DEFINITIONS_V1 = GAMEKIT_TEST_DIR "/json/fixtures/definitions_v1.json";

TEST_CASE("the version 1 save opens with its members, hierarchy and references") {
    Game game;
    World& world = game.world;
    game.format.loadFile(world, SAVE_V1);
    const EntityId hero = world.findBySaveId("hero");
    const EntityId wreck = world.findBySaveId("wreck");
    REQUIRE(world.memberCount() == 4);
    CHECK(world.getContext(MATCH)->seed == UINT64_MAX);
    CHECK(world.getContext(MATCH)->leader == hero);
    REQUIRE(world.entityCount() == 2);
    CHECK(world.idOf(world.entities()[0]) == wreck);
    CHECK(world.resolve(wreck)->state() == EntityState::Detached);
    CHECK(world.definitionOf(wreck).empty());
    CHECK(world.get(wreck, ELITE) != nullptr);
    CHECK(world.get(wreck, POS) == nullptr);

    CHECK(world.resolve(hero)->state() == EntityState::Active);
    CHECK(world.definitionOf(hero) == std::string{"ship"});
    CHECK(world.getRequired(hero, HULL).hp == 73);
    CHECK(world.getRequired(hero, HULL).name == "M\xC3\xB6we");
    CHECK(world.getRequired(hero, POS).x == 1.5F);
    CHECK(world.getRequired(hero, POS).y == 0);
    CHECK(std::signbit(world.getRequired(hero, POS).y));

    const std::vector<EntityId> turrets = game.childrenOf(hero);
    REQUIRE(turrets.size() == 2);
    CHECK(turrets[1] < turrets[0]);
    CHECK(world.definitionOf(turrets[0]) == std::string{"turret"});
    CHECK(world.getRequired(turrets[0], AIM).target == EntityId{});
    CHECK(world.getRequired(turrets[0], POS).x == -2);
    CHECK(world.getRequired(turrets[0], POS).y == 1e30F);
    CHECK(world.getRequired(turrets[1], AIM).target == wreck);
    CHECK(world.getRequired(turrets[1], POS).x == 0.1F);
    CHECK(world.getRequired(turrets[1], POS).y == INFINITY);
}

TEST_CASE("the version 1 save opens with every kind of value") {
    Game game;
    game.format.loadFile(game.world, SAVE_V1);
    const support::EveryKind& cargo = game.world.getRequired(game.world.findBySaveId("wreck"), CARGO);
    CHECK(cargo.title == "a \"b\"\n");
    CHECK(cargo.flag);
    CHECK(cargo.letter == '\xE9');
    CHECK(cargo.wide == INT64_MIN);
    CHECK(cargo.mask == 9007199254740993U);
    CHECK(std::isnan(cargo.ratio));
    CHECK(cargo.precise == 0.30000000000000004);
    CHECK(cargo.stance == support::Stance::Flee);
    CHECK(cargo.target == game.world.findBySaveId("hero"));
    CHECK(std::vector<int>{cargo.grid[0][0], cargo.grid[0][1], cargo.grid[1][0], cargo.grid[1][1]} ==
          std::vector{1, 2, 3, -4});
    CHECK(cargo.sides[0].hp == 5);
    CHECK(cargo.sides[1].hp == 6);
    CHECK(cargo.pair == std::pair{7, std::string{"\xFF\0", 2}});
    CHECK(cargo.tuple == std::tuple{true, -INFINITY});
    CHECK(cargo.shield.value().hp == 8);
    CHECK_FALSE(cargo.twice.value().has_value());
    CHECK(std::get<support::Plate>(cargo.order).hp == 9);
    REQUIRE(cargo.plates.size() == 1);
    CHECK(cargo.plates[0].hp == 11);
    CHECK(cargo.bits == std::vector{true, false});
    CHECK(cargo.queue == std::deque{12, 13});
    CHECK(cargo.log == std::list<std::string>{"x", ""});
    CHECK(cargo.ranks == std::set{14, 15});
    CHECK(cargo.stock == std::map<std::string, int>{{"gas", 16}, {"ore", 17}});
    CHECK(cargo.seen == std::unordered_set{-18, 19});
    CHECK(cargo.names == std::unordered_map<int, std::string>{{20, "t"}, {21, "u"}});
    CHECK(cargo.tree.leaves == 22);
    REQUIRE(cargo.tree.branches.size() == 1);
    CHECK(cargo.tree.branches[0].leaves == 23);
}

TEST_CASE("saving the version 1 save again gives its very text") {
    Game game;
    game.format.loadFile(game.world, SAVE_V1);
    CHECK(game.save() == contentsOf(SAVE_V1));
}

TEST_CASE("the version 1 save that was typed opens with its short forms") {
    Game game;
    World& world = game.world;
    game.format.loadFile(world, GAMEKIT_TEST_DIR "/json/fixtures/save_v1_typed.json");
    const EntityId base = world.findBySaveId("base");
    CHECK(world.isAlive(world.findBySaveId("\xC8")));
    CHECK(world.getContext(MATCH) == nullptr);
    CHECK(std::signbit(world.getRequired(base, POS).x));
    CHECK(world.getRequired(base, POS).y == 3);
    CHECK(world.getRequired(base, HULL).hp == 12);

    const std::vector<EntityId> children = game.childrenOf(base);
    REQUIRE(children.size() == 2);
    CHECK(world.getRequired(children[1], AIM).target == children[0]);

    const support::EveryKind& cargo = world.getRequired(base, CARGO);
    CHECK(cargo.target == base);
    CHECK_FALSE(cargo.shield.has_value());
    CHECK(cargo.twice.value().value() == 4);
    CHECK(std::get<support::Plate>(cargo.order).hp == 10);
    CHECK(cargo.stock == std::map<std::string, int>{{"ore", 1}, {"\xFF", 2}});
}

TEST_CASE("the version 1 definition file opens with its values, bases and children") {
    Game game;
    World& world = game.world;
    Definitions definitions;
    loadDefinitionsFile(definitions, game.schema, DEFINITIONS_V1);

    const EntityId ship = definitions.instantiate(world, "ship");
    CHECK(world.getRequired(ship, HULL).hp == 80);
    CHECK(world.getRequired(ship, HULL).name == "M\xC3\xB6we");
    CHECK(world.get(ship, ELITE) == nullptr);

    const EntityId flagship = definitions.instantiate(world, "flagship");
    CHECK(world.getRequired(flagship, HULL).hp == 500);
    CHECK(world.getRequired(flagship, HULL).name == "M\xC3\xB6we");
    CHECK(world.getRequired(flagship, POS).x == 0);
    CHECK(world.get(flagship, ELITE) != nullptr);
    const std::vector<EntityId> turrets = game.childrenOf(flagship);
    REQUIRE(turrets.size() == 2);
    CHECK(world.definitionOf(turrets[1]) == std::string{"turret"});
    CHECK(world.getRequired(turrets[0], POS).x == 2.25F);
    CHECK(world.getRequired(turrets[0], POS).y == 0);
    CHECK(world.getRequired(turrets[1], POS).x == -2);
    CHECK(world.getRequired(turrets[1], POS).y == 0.5F);
    CHECK(world.getRequired(turrets[1], AIM).target == EntityId{});
}

} // namespace fixtures_test
