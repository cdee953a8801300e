#include "game.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace whole_saves_test {

struct Purse {
    int silver = 0;
    int gold = 0;
};

struct Vault {
    std::vector<Purse> purses;
};

} // namespace whole_saves_test

template <>
inline constexpr auto gamekit::fields<whole_saves_test::Purse> =
    std::tuple{field("silver", &whole_saves_test::Purse::silver)};
template <>
inline constexpr auto gamekit::fields<whole_saves_test::Vault> =
    std::tuple{field("purses", &whole_saves_test::Vault::purses)};

namespace whole_saves_test {

using namespace json_game;
using support::messageOf;

constexpr ContextKey<Vault> VAULT{"vault"};
constexpr ContextKey<int> GOLD{"gold"};
constexpr ContextKey<Pos> CAMP{"camp"};
constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};
constexpr RelationKey AIMS_AT{"aimsAt"};

TEST_CASE("a save refuses a struct with a forgotten member, but an old one still loads") {
    Game game;
    game.schema.add(VAULT);
    CHECK_THAT(messageOf<MissingRegistration>([&] { static_cast<void>(game.save()); }),
               ContainsSubstring(R"(SaveFormat::save("vault"): in the value.purses: a member after "silver")") &&
                   ContainsSubstring("transient(&Type::member)"));
    game.load(R"({"gamekit": 1, "version": 1, "entities": [], "contexts": {"vault": {"purses": [{"silver": 3}]}}})");
    CHECK(game.world.getRequiredContext(VAULT).purses.at(0).silver == 3);
}

TEST_CASE("a save refuses a context that the Schema forgets, whenever it is set") {
    Game game;
    const std::array roots{game.world.spawn()};
    CHECK_FALSE(game.save().empty());
    game.world.setContext(GOLD, 500);
    CHECK_THAT(messageOf<MissingRegistration>([&] { static_cast<void>(game.save()); }),
               ContainsSubstring("\"gold\"") && ContainsSubstring("schema.add(KEY)"));
    CHECK_THROWS_AS(game.format.save(game.world, roots), MissingRegistration);
    game.schema.add(GOLD);
    game.load(game.save());
    CHECK(game.world.getRequiredContext(GOLD) == 500);
}

TEST_CASE("a context's initial value stands in for what a save lacks") {
    Game game;
    const std::string old = game.save();
    game.schema.add(CAMP, {3, 4}).add(GOLD);
    game.world.setContext(CAMP, {9, 9});
    game.world.setContext(GOLD, 1);
    game.load(old);
    CHECK(game.world.getRequiredContext(CAMP).x == 3);
    CHECK(game.world.getContext(GOLD) == nullptr);
    game.load(R"({"gamekit": 1, "version": 1, "entities": [], "contexts": {"camp": {"x": 7}}})");
    CHECK(game.world.getRequiredContext(CAMP).x == 7);
    CHECK(game.world.getRequiredContext(CAMP).y == 4);
}

TEST_CASE("a part holds all that would be disposed with it, and says which were its roots") {
    Game game;
    World& world = game.world;
    game.schema.add(OWNED_BY).add(AIMS_AT).registerStores(world);
    const auto make = [&](const char* name) {
        const EntityId id = world.spawn();
        world.setSaveId(id, name);
        return id;
    };
    const EntityId gem = make("gem");
    const EntityId sword = make("sword");
    const EntityId hilt = make("hilt");
    const EntityId dog = make("dog");
    const EntityId hero = make("hero");
    const EntityId rack = make("rack");
    world.relate(make("archer"), AIMS_AT, hero);
    world.relate(sword, OWNED_BY, hero);
    world.relate(hero, OWNED_BY, sword);
    world.reparent(sword, rack);
    world.reparent(hilt, sword);
    world.relate(gem, OWNED_BY, hilt);

    const std::string part = game.format.save(world, std::array{hero, dog});
    world.disposeEntity(hero);
    world.disposeEntity(dog);
    REQUIRE(world.memberCount() == 2);

    LoadedMembers added;
    REQUIRE(game.format.tryLoadInto(world, part, added));
    CHECK(added.size() == 5);
    CHECK(added.roots == std::vector{world.findBySaveId("hero"), world.findBySaveId("dog")});
    CHECK(world.targetOf(world.findBySaveId("gem"), OWNED_BY) == world.findBySaveId("hilt"));
    CHECK(world.parentOf(world.findBySaveId("hilt")) == world.findBySaveId("sword"));
}

TEST_CASE("the root of a part need not be its first member") {
    Game game;
    const EntityId child = game.world.spawn();
    const EntityId root = game.world.spawn();
    game.world.reparent(child, root);
    const LoadedMembers added = game.format.loadInto(game.world, game.format.save(game.world, std::array{root}));
    CHECK(added.roots == std::vector{game.world.parentOf(added.at(0))});
}

TEST_CASE("a loaded member has its definition's ignored components before anyone looks") {
    Game game;
    Definitions definitions;
    int dressedWith = 0;
    definitions.define("wing").set(POS, {}).set(SPRITE, 1);
    definitions.define("dragon").set(SPRITE, 7).child("wing", with(SPRITE, 2)).dress([&](Entity& dragon) {
        dressedWith = game.world.getRequired(dragon, SPRITE);
    });
    const SaveFormat format{game.schema, 1, definitions};
    definitions.instantiate(game.world, "dragon");
    const std::string text = format.save(game.world);
    format.load(game.world, saveOf(""));

    std::vector<int> seen;
    game.world.onAdded(POS, [&](EntityId id, Pos&) { seen.push_back(game.world.getRequired(id, SPRITE)); });
    game.world.onAdded(SPRITE, [&](EntityId, int& sprite) { seen.push_back(10 * sprite); });
    dressedWith = 0;
    GENERATE(false, true) ? format.load(game.world, text) : static_cast<void>(format.loadInto(game.world, text));
    std::sort(seen.begin(), seen.end());
    CHECK(seen == std::vector{2, 20, 70});
    CHECK(dressedWith == 7);
}

TEST_CASE("a load's errors name the call that was made") {
    Game game;
    game.world.runPhase([&] {
        CHECK_THAT(messageOf<InvalidOperation>([&] { static_cast<void>(game.format.tryLoad(game.world, "")); }),
                   ContainsSubstring("SaveFormat::tryLoad:"));
        CHECK_THAT(messageOf<InvalidOperation>([&] { game.format.loadFile(game.world, SAVE_V1); }),
                   ContainsSubstring("SaveFormat::loadFile:"));
    });
}

} // namespace whole_saves_test
