#include "game.hpp"
#include "support/catch.hpp"
#include "support/map_store.hpp"
#include "support/refusal.hpp"

#include <gamekit/ecs/detail/validate.hpp>

#include <array>
#include <set>

namespace parts_test {

using namespace json_game;
using support::messageOf;

/// A fort with two guards, among others who stay behind.
struct Level : Game {
    Level() {
        world.setSaveId(player, "player");
        world.setSaveId(fort, "fort");
        world.reparent(second, fort);
        world.reparent(first, fort);
        world.setContext(MATCH, {7, player});
    }

    ~Level() {
        const std::string problem = detail::validate(world);
        INFO(problem);
        CHECK(problem.empty());
    }

    [[nodiscard]] std::string saveFort() const { return format.save(world, std::array{fort}); }
    [[nodiscard]] EntityId aimOf(EntityId id) { return world.getRequired(id, AIM).target; }

    EntityId player = world.spawn(with(POS, {9, 9}));
    EntityId nameless = world.spawn(with(POS, {8, 8}));
    EntityId first = world.spawn(with(AIM, {player}), with(SPRITE, 3));
    EntityId second = world.spawn(with(AIM, {nameless}), with(SPRITE, 4));
    EntityId fort = world.spawn(with(AIM, {first}), with(HULL, {}));
};

TEST_CASE("a part holds its subtrees alone, and names what it refers to outside them") {
    const Level level;
    CHECK(level.saveFort() == R"({
  "gamekit": 1,
  "version": 1,
  "contexts": {},
  "entities": [
    {"ref": 1, "parent": 3, "order": 2, "components": {"aim": {"target": "player"}}},
    {"ref": 2, "parent": 3, "order": 1, "components": {"aim": {"target": null}}},
    {"ref": 3, "saveId": "fort", "components": {"aim": {"target": 1}, "hull": {"hp": 100, "name": "unnamed"}}}
  ],
  "external": ["player"]
}
)");
}

TEST_CASE("loadInto adds a part's members, and leaves ids, contexts and commands as they are") {
    Level level;
    World& world = level.world;
    const std::string part = level.saveFort();
    world.disposeEntity(level.fort);
    const EntityId promised = world.deferSpawn(with(POS, {}));

    const std::vector<EntityId> added = level.format.loadInto(world, part);
    REQUIRE(added.size() == 3);
    CHECK(world.findBySaveId("fort") == added[2]);
    CHECK(level.childrenOf(added[2]) == std::vector{added[1], added[0]});
    CHECK(level.aimOf(added[0]) == level.player);
    CHECK(level.aimOf(added[1]) == EntityId{});
    CHECK(level.aimOf(added[2]) == added[0]);
    CHECK(world.get(added[0], SPRITE) == nullptr);
    CHECK(world.getContext(MATCH)->leader == level.player);
    world.flush();
    CHECK(world.isAlive(promised));
    CHECK(world.isAlive(level.nameless));
    CHECK(world.memberCount() == 6);
}

TEST_CASE("an external save id that nobody has is null, and any other unknown one is a mistake") {
    const Level level;
    Game other;
    const std::vector<EntityId> added = other.format.loadInto(other.world, level.saveFort());
    CHECK(other.world.getRequired(added[0], AIM).target == EntityId{});

    other.world.setSaveId(other.world.spawn(with(POS, {})), "player");
    other.load(level.saveFort()); // which replaces the player
    CHECK(other.world.memberCount() == 3);
    CHECK_THAT(other.save(),
               ContainsSubstring(R"({"ref": 1, "parent": 3, "order": 2, "components": {"aim": {"target": null})"));

    const std::string typed = saveOf(R"({"components": {"aim": {"target": "fort"}}})");
    CHECK(other.world.getRequired(other.format.loadInto(other.world, typed)[0], AIM).target ==
          other.world.findBySaveId("fort"));
    CHECK_THAT(messageOf<LoadError>([&] { other.format.loadInto(other.world, replaced(typed, "fort", "frot")); }),
               ContainsSubstring(R"(aim.target: no entity in the file or the World has the save id "frot")"));
}

constexpr ComponentKey<std::set<EntityId>> FRIENDS{"friends"};

TEST_CASE("a part refers outside by any save id, also among the keys of a set") {
    Level level;
    World& world = level.world;
    level.schema.add(FRIENDS).registerStores(world);
    world.setSaveId(level.nameless, "\xFF");
    world.put(level.fort, FRIENDS, {level.player, level.nameless, level.fort});
    const std::string part = level.saveFort();
    world.disposeEntity(level.fort);
    EntityId fort = level.format.loadInto(world, part).back();
    CHECK(world.getRequired(fort, FRIENDS) == std::set{level.player, level.nameless, fort});

    level.load(saveOf(""));
    fort = level.format.loadInto(world, part).back();
    CHECK(world.getRequired(fort, FRIENDS) == std::set{EntityId{}, detail::IdBits::dead(0), fort});
}

TEST_CASE("a part's roots keep the order in which they are given, and each member is saved once") {
    Level level;
    World& world = level.world;
    world.setActive(level.first, false);
    const std::string part =
        level.format.save(world, std::array{level.first, level.nameless, level.second, level.nameless});
    Game other;
    const std::vector<EntityId> added = other.format.loadInto(other.world, part);
    REQUIRE(added.size() == 3);
    std::vector<EntityId> roots;
    for (const EntityPtr& root : other.world.entities()) {
        roots.push_back(other.world.idOf(root));
    }
    CHECK(roots == std::vector{added[1], added[0], added[2]});
    CHECK_FALSE(other.world.isActive(added[1]));
    CHECK(other.world.isActive(added[2]));

    CHECK(level.format.save(world, std::array{level.second, level.fort, level.first}) == level.saveFort());
    CHECK(other.format.loadInto(other.world, level.format.save(world, {})).empty());
    world.disposeEntity(level.nameless);
    CHECK_THROWS_AS(level.format.save(world, std::array{level.nameless}), StaleHandle);
}

TEST_CASE("a refused loadInto changes nothing, not even the next id") {
    Level level;
    World& world = level.world;
    const std::string part = level.saveFort();
    const std::uint64_t before = level.schema.checksum(world);
    const auto refusalOf = [&](const std::string& text) {
        std::vector<EntityId> added{level.player};
        const std::string message = level.format.tryLoadInto(world, text, added, "fort.json").message();
        CHECK(added.empty());
        CHECK(level.schema.checksum(world) == before);
        return message;
    };
    CHECK_THAT(refusalOf(part),
               ContainsSubstring(R"(fort.json, at entities[2].saveId: the World already has the save id "fort")"));
    const std::string second = replaced(part, "fort", "keep");
    CHECK_THAT(refusalOf(replaced(second, "100", "-1")), ContainsSubstring("entities[2].components.hull.hp"));
    CHECK_THAT(refusalOf(replaced(second, R"(["player"])", "[1]")), ContainsSubstring("at external[0]: "));
    CHECK_THAT(refusalOf(second.substr(0, 200)), ContainsSubstring("the text ends too early"));
    REQUIRE(world.resize(7));
    CHECK_THAT(refusalOf(second), ContainsSubstring("3 entities exceed the World's room for 2 more"));
    REQUIRE(world.resize(8));
    CHECK(level.format.loadInto(world, second).size() == 3);
}

TEST_CASE("parts are neither saved nor loaded under the guard") {
    Level level;
    const std::string part = saveOf("{}");
    level.world.query(POS).each([&](Pos&) {
        CHECK_THROWS_AS(level.saveFort(), InvalidOperation);
        CHECK_THROWS_AS(level.format.loadInto(level.world, part), InvalidOperation);
    });
    CHECK(level.world.memberCount() == 5);
}

struct Witness {
    std::string* log;
    void onActivate(Entity& /*owner*/) const { *log += "active "; }
};
constexpr ComponentKey<Witness> WITNESS{"witness"};

TEST_CASE("a part is whole before any observer, dresser or hook sees it") {
    std::string log;
    Game game;
    World& world = game.world;
    Definitions definitions;
    definitions.define("guard").dress([&](Entity& guard) {
        log += "dressed ";
        guard.addComponent(WITNESS, &log);
    });
    world.onAdded(AIM, [&](EntityId id, Aim& aim) {
        const bool whole = world.get(aim.target, HULL) != nullptr && world.parentOf(id) == world.findBySaveId("fort");
        log += whole && !world.isReplaying() ? "added " : "early ";
    });
    const std::string guard = R"({"definition": "guard", "parent": "fort", "components": {"aim": {"target": "fort"}})";
    const std::string part =
        saveOf(guard + "}, " + guard + R"(, "active": false}, {"saveId": "fort", "components": {"hull": {}}})");
    const std::vector<EntityId> added = SaveFormat{game.schema, 1, definitions}.loadInto(world, part);
    CHECK(log == "added added dressed dressed active ");
    CHECK(world.definitionOf(added[0]) == std::string{"guard"});
    world.setActive(added[1], true);
    CHECK(log.ends_with("active active "));
}

TEST_CASE("parts are migrated, go into custom stores, and roll back") {
    const Level level;
    support::MapStoreFactory factory{AIM};
    World world{factory};
    level.schema.registerStores(world);
    SaveFormat format{level.schema, 2};
    format.addMigration(1, [](nlohmann::json& save) { save["entities"][2]["components"]["hull"]["hp"] = 5; });
    Snapshot empty;
    level.schema.capture(world, empty);

    const std::vector<EntityId> added = format.loadInto(world, level.saveFort());
    CHECK(world.getRequired(added[2], HULL).hp == 5);
    CHECK(world.getRequired(added[2], AIM).target == added[0]);
    const std::uint64_t loaded = level.schema.checksum(world);

    level.schema.restore(world, empty);
    CHECK(world.findBySaveId("fort") == EntityId{});
    CHECK(format.loadInto(world, level.saveFort()) == added);
    CHECK(level.schema.checksum(world) == loaded);
}

TEST_CASE("a child that is switched off stays off through a save, whatever its root is") {
    Level level;
    World& world = level.world;
    world.setSaveId(level.first, "first");
    world.setSaveId(level.second, "second");
    world.setActive(level.first, false);
    world.setActive(level.fort, false);
    const std::string text = level.save();
    level.load(text);
    CHECK(level.save() == text);
    CHECK_FALSE(world.isActive(world.findBySaveId("second")));
    world.setActive(world.findBySaveId("fort"), true);
    CHECK(world.isActive(world.findBySaveId("second")));
    CHECK_FALSE(world.isActive(world.findBySaveId("first")));
}

constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};

TEST_CASE("relations are saved as references, and one whose target is absent loads as none") {
    Level level;
    World& world = level.world;
    level.schema.add(OWNED_BY).registerStores(world);
    world.relate(level.fort, OWNED_BY, level.player);
    world.relate(level.first, OWNED_BY, level.fort);
    world.relate(level.second, OWNED_BY, level.nameless);
    const auto owned = [&] {
        int count = 0;
        world.query(AIM).each([&](Aim&) { ++count; });
        world.query(AIM).without(OWNED_BY).each([&](Aim&) { --count; });
        return count;
    };

    SECTION("in a whole save") {
        const std::string text = level.save();
        CHECK_THAT(text, ContainsSubstring(R"("name": "unnamed"}, "ownedBy": 1})"));
        level.load(text);
        CHECK(level.save() == text);
        CHECK(owned() == 3);
    }
    SECTION("in a part") {
        const std::string part = level.saveFort();
        world.disposeEntity(level.fort);
        const std::vector<EntityId> added = level.format.loadInto(world, part);
        CHECK(world.targetOf(added[0], OWNED_BY) == added[2]);
        CHECK(owned() == 2);
    }
    SECTION("in a part that is loaded whole") {
        level.load(level.saveFort());
        CHECK(owned() == 1);
        return;
    }
    CHECK(world.targetOf(world.findBySaveId("fort"), OWNED_BY) == world.findBySaveId("player"));
    world.disposeEntity(world.findBySaveId("player"));
    CHECK(world.memberCount() == 1);
}

TEST_CASE("the fixture of a part opens with its references, relation and switch") {
    Level level;
    World& world = level.world;
    level.schema.add(OWNED_BY).registerStores(world);
    const std::vector<EntityId> added =
        level.format.loadInto(world, contentsOf(GAMEKIT_TEST_DIR "/json/fixtures/part_v1.json"));
    REQUIRE(added.size() == 3);
    CHECK(world.findBySaveId("camp") == added[0]);
    CHECK(world.targetOf(added[0], OWNED_BY) == level.player);
    CHECK(level.childrenOf(added[0]) == std::vector{added[2], added[1]});
    CHECK_FALSE(world.isActive(added[1]));
    CHECK(level.aimOf(added[1]) == added[2]);
    CHECK(level.aimOf(added[2]) == EntityId{});
}

TEST_CASE("a field that a save lacks takes its definition's value") {
    Game game;
    World& world = game.world;
    Definitions definitions;
    definitions.define("ship").set(HULL, {40, "ship"}).set(POS, {1, 2});
    definitions.define("scout").extends("ship");
    SaveFormat format{game.schema, 1, definitions};
    const std::string old =
        saveOf(R"({"saveId": "a", "definition": "scout", "components": {"hull": {"hp": 7}, "aim": {}}},
                                      {"saveId": "b", "components": {"hull": {"hp": 8}}})");
    const auto hullOf = [&](const char* name) { return world.getRequired(world.findBySaveId(name), HULL); };

    const bool asPart = GENERATE(false, true);
    format.load(world, asPart ? saveOf("") : old);
    format.loadInto(world, asPart ? old : saveOf(""));
    CHECK(hullOf("a").name == "ship");
    CHECK(hullOf("a").hp == 7);
    CHECK(hullOf("b").name == "unnamed");
    CHECK(world.get(world.findBySaveId("a"), POS) == nullptr);
}

} // namespace parts_test
