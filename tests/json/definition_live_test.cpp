#include "studio.hpp"
#include "support/catch.hpp"
#include "support/coded_types.hpp"
#include "support/refusal.hpp"

namespace definition_live_test {

using namespace json_studio;

constexpr ComponentKey<support::Worker> WORKER{"worker"};
constexpr ComponentKey<support::Packed> PACKED{"packed"};
constexpr ComponentKey<std::vector<EntityId>> CREW{"crew"};

struct Live : Studio {
    Live() { schema.add(WORKER).add(PACKED).add(CREW).registerStores(world); }

    void update(const std::string& all) {
        files.addText(fileOf(all), "units.json").load(definitions, schema, {&world});
    }
};

std::string gunOf(int hp) {
    return R"("gun": {"components": {"hull": {"name": "gun", "hp": )" + std::to_string(hp) + "}}}";
}

/// A tank with a gun for each of these hulls.
std::string tankOf(const std::vector<std::string>& hulls) {
    std::string children;
    for (const std::string& hull : hulls) {
        children += (children.empty() ? "" : ", ") + (R"({"definition": "gun", "components": {"hull": )" + hull + "}}");
    }
    return R"(, "tank": {"children": [)" + children + "]}";
}

TEST_CASE("a live member takes the new value of each field that still has the old one") {
    Live live;
    const std::string boat = R"(, "boat": {"extends": "ship", "components": {"hull": {"name": "boat"}}})";
    live.update(R"("ship": {"components": {"hull": [5, "ship"], "pos": [1, 2]}})" + boat);
    const std::vector<EntityId> ids{live.make("ship"), live.make("ship"), live.make("boat"), live.make("ship"),
                                    live.world.spawn(with(HULL, {5, "ship"}))};
    live.world.getRequired(ids[1], HULL).hp = 4;
    live.world.removeComponent(ids[3], HULL);
    const Hull* const address = live.world.get(ids[0], HULL);

    live.update(R"("ship": {"components": {"hull": [6, "sloop"], "elite": true}, "children": ["x"]}, "x": {})" + boat);
    std::string all;
    for (const EntityId id : ids) {
        all += live.hulls(id) + " ";
    }
    CHECK(all == "sloop:6 sloop:4 boat:6 - ship:5 ");
    CHECK(live.world.get(ids[0], HULL) == address);
    CHECK(live.world.getRequired(ids[0], POS).y == 2);
    CHECK(live.world.get(ids[0], ELITE) != nullptr);
}

constexpr RelationKey GUARDS{"guards"};
constexpr EdgeKey<int> FEEDS{"feeds"};

TEST_CASE("a live member gains its definition's new components, as a new instance has them") {
    const auto tank = [](const std::string& own, const std::string& ofGun) {
        return gunOf(1) + R"(, "tank": {)" + own + R"("children": [{"name": "gun", "definition": "gun")" + ofGun +
               "}]}";
    };
    const std::string second = tank(R"("components": {"aim": ["gun"], "guards": "gun", "feeds": [["gun", 2]]},
                                       "object": [{"local": "pos", "value": [1, 2]}], )",
                                    R"(, "components": {"crew": [".", "gun"], "guards": null})");
    Live live;
    Live fresh;
    for (Live* game : {&live, &fresh}) {
        game->schema.add(GUARDS).add(FEEDS).registerStores(game->world);
    }
    live.update(tank("", ""));
    const EntityId id = live.make("tank");
    std::vector<EntityId> seen;
    live.world.onAdded(AIM, [&](EntityId, const Aim& aim) { seen.push_back(aim.target); });
    live.update(second);
    fresh.update(second);
    fresh.make("tank");
    CHECK(live.save() == fresh.save());
    CHECK(seen == live.childrenOf(id));
}

TEST_CASE("a gained component replaces none that the game gave, and comes only once") {
    Live live;
    live.update(R"("gun": {}, "tank": {"children": ["gun"]})");
    const EntityId own = live.make("gun");
    const EntityId stripped = live.make("gun");
    const EntityId moved = live.childrenOf(live.make("tank"))[0];
    live.world.reparent(moved, own);
    live.world.put(own, HULL, {7, "own"});
    const std::string second =
        gunOf(2) + R"(, "tank": {"children": [{"definition": "gun", "components": {"aim": ["."]}}]})";
    live.update(second);
    CHECK(live.hulls(own) + live.hulls(stripped) == "own:7(gun:2)gun:2");
    CHECK(live.world.getRequired(moved, AIM).target == EntityId{});
    live.world.removeComponent(stripped, HULL);
    live.update(second);
    CHECK(live.hulls(stripped) == "-");
}

TEST_CASE("a reload changes nothing if a World has no store for a gained component") {
    Live live;
    live.update(gunOf(1));
    const EntityId gun = live.make("gun");
    live.schema.add(GUARDS);
    CHECK_THROWS_AS(live.update(R"("gun": {"components": {"hull": [2, "gun"], "guards": "."}})"), MissingRegistration);
    CHECK(live.hulls(gun) + live.hulls(live.make("gun")) == "gun:1gun:1");
}

TEST_CASE("an untouched instance ends up as a new one would, whatever its types") {
    const std::string first =
        R"("crate": {"components": {"cargo": {"plates": [[1]], "stock": {"ore": 1}, "shield": [1]},
                                                          "worker": {}, "packed": {}}})";
    const std::string second = R"("crate": {"components": {
        "cargo": {"title": "ore", "flag": true, "wide": -3, "ratio": 0.5, "stance": 1, "grid": [[1, 2], [3, 4]],
                  "sides": [[1], [2]], "pair": [1, "a"], "twice": [null], "order": {"index": 2, "value": [7]},
                  "plates": [[2], [3]], "bits": [true, false], "log": ["a"], "ranks": [2, 1], "stock": {"tin": 2},
                  "seen": [4, 5], "names": [[1, "a"]], "tree": [1, [[2, []]]]},
        "worker": {"job": "miner", "switches": 3, "shift": 20}, "packed": {"weight": 2, "span": [1, 2]}}})";
    Live live;
    live.update(first);
    const EntityId id = live.make("crate");
    const auto cache = live.world.getRequired(id, WORKER).cache = std::make_shared<int>();
    for (const std::string& text : {second, first}) {
        live.update(text);
        Live fresh;
        fresh.update(text);
        fresh.make("crate");
        CHECK(live.save() == fresh.save());
    }
    CHECK(live.world.getRequired(id, WORKER).cache == cache);
}

TEST_CASE("an array of numbers and a container are each one field, but an array of records is not") {
    Live live;
    live.update(R"("crate": {"components": {"cargo": {"plates": [[1], [1]]}}})");
    support::EveryKind& cargo = live.world.getRequired(live.make("crate"), CARGO);
    cargo.grid[0][0] = 9;
    cargo.plates[0].hp = 9;
    cargo.sides[0].hp = 9;
    live.update(
        R"("crate": {"components": {"cargo": {"grid": [[2, 2], [2, 2]], "plates": [[2], [2]], "sides": [[2], [2]]}}})");
    CHECK(std::vector<int>{cargo.grid[0][1], cargo.plates[1].hp, cargo.sides[0].hp, cargo.sides[1].hp} ==
          std::vector{0, 1, 9, 2});
}

TEST_CASE("a live child follows its own overrides, also after a save and a load") {
    Live live;
    live.update(gunOf(1) + tankOf({R"([1, "gun"])", "{}", R"({"hp": 7})"}));
    live.world.setSaveId(live.make("tank"), "tank");
    if (GENERATE(false, true)) {
        live.load(live.save());
    }
    live.update(gunOf(2) + tankOf({R"([1, "left"])", "{}", R"({"hp": 8})"}));
    CHECK(live.hulls(live.world.findBySaveId("tank")) == "-(left:1 gun:2 gun:8)");
}

TEST_CASE("when some children are gone or new, each of the others follows the child that it was made as") {
    Live live;
    live.update(gunOf(1) + tankOf({R"({"name": "a"})", R"({"name": "b"})", R"({"name": "c"})"}));
    const EntityId hit = live.make("tank");
    live.world.disposeEntity(live.childrenOf(hit)[0]);
    const EntityId blurred = live.make("tank");
    live.world.disposeEntity(live.childrenOf(blurred)[0]);
    live.world.getRequired(live.childrenOf(blurred)[0], HULL).name = "?";
    const EntityId grown = live.make("tank");
    live.world.reparent(live.make("gun"), grown);

    live.update(gunOf(2) + tankOf({R"([3, "a"])", R"([4, "b"])", R"([5, "c"])"}));
    CHECK(live.hulls(hit) == "-(b:4 c:5)");
    CHECK(live.hulls(blurred) == "-(?:4 c:5)");
    CHECK(live.hulls(grown) == "-(a:3 b:4 c:5 gun:2)");
}

TEST_CASE("a change that all of very many children share reaches them, though one is gone") {
    Live live;
    const std::string tank = tankOf(std::vector<std::string>(100, "{}"));
    live.update(gunOf(1) + tank);
    const EntityId id = live.make("tank");
    live.world.disposeEntity(live.childrenOf(id)[0]);
    live.update(gunOf(2) + tank);
    CHECK(live.hulls(live.childrenOf(id).back()) == "gun:2");
}

TEST_CASE("a named child is followed when the file reorders it, and unnamed ones are not guessed at") {
    Live live;
    const auto named = [](const std::string& name, int hp) {
        return R"({"name": ")" + name + R"(", "definition": "gun", "components": {"hull": {"hp": )" +
               std::to_string(hp) + "}}}";
    };
    live.update(gunOf(1) + tankOf({R"({"hp": 3})"}) + R"(, "fort": {"children": [)" + named("a", 3) + ", " +
                named("b", 4) + "]}");
    const EntityId tank = live.make("tank");
    const EntityId fort = live.make("fort");
    live.update(gunOf(1) + tankOf({R"({"hp": 9})", R"({"hp": 3})"}) + R"(, "fort": {"children": [)" + named("b", 6) +
                ", " + named("a", 5) + "]}");
    CHECK(live.hulls(tank) == "-(gun:3)");
    CHECK(live.hulls(fort) == "-(gun:5 gun:6)");
}

TEST_CASE("a live update leaves references as they are") {
    Live live;
    const std::string children = R"("x": {}, "ship": {"children": [{"name": "a", "definition": "x"}], "components": )";
    live.update(children + R"({"aim": ["a"], "crew": [], "cargo": {}}})");
    const EntityId id = live.make("ship");
    live.update(children + R"({"aim": ["."], "crew": ["a"], "cargo": {"target": "a", "wide": 1}}})");
    CHECK(live.world.getRequired(id, AIM).target == live.childrenOf(id)[0]);
    CHECK(live.world.getRequired(id, CREW).empty());
    CHECK(live.world.getRequired(id, CARGO).target == EntityId{});
    CHECK(live.world.getRequired(id, CARGO).wide == 1);
}

TEST_CASE("a reload can't drop the definition of a live member, which no save could then hold") {
    Live live;
    live.update(gunOf(1) + tankOf({"{}"}));
    const EntityId tank = live.make("tank");
    const std::string renamed = gunOf(2) + R"(, "panzer": {})";

    CHECK_THAT(support::messageOf<LoadError>([&] { live.update(renamed); }),
               ContainsSubstring(R"(units.json: no file defines "tank" any more, but entity 0v1 is one)"));
    CHECK(live.hulls(tank) + live.hulls(live.make("gun")) == "-(gun:1)gun:1");
    CHECK_FALSE(live.definitions.contains("panzer"));

    live.world.disposeEntity(tank);
    Definitions others;
    others.define("stranger");
    others.instantiate(live.world, "stranger");
    live.update(renamed);
    CHECK_FALSE(live.definitions.contains("tank"));
}

TEST_CASE("a World with pending commands is not updated, since a deferred instance would miss the reload") {
    Live live;
    live.update(gunOf(1));
    const EntityId gun = live.definitions.deferInstantiate(live.world, "gun");

    CHECK_THAT(support::messageOf<InvalidOperation>([&] { live.update(gunOf(2)); }),
               ContainsSubstring("commands are pending"));
    CHECK_THROWS_AS(live.update(""), InvalidOperation);
    live.world.flush();
    CHECK(live.hulls(gun) == "gun:1");
    live.update(gunOf(2));
    CHECK(live.hulls(gun) == "gun:2");
}

TEST_CASE("several Worlds are updated together or not at all") {
    Live live;
    Game other;
    live.update(gunOf(1));
    const EntityId here = live.make("gun");
    const EntityId there = live.definitions.instantiate(other.world, "gun");
    live.files.addText(fileOf(gunOf(2)), "units.json");
    const auto updateBoth = [&] { live.files.load(live.definitions, live.schema, {&live.world, &other.world}); };

    other.world.runPhase([&] {
        CHECK_THAT(support::messageOf<InvalidOperation>(updateBoth), ContainsSubstring("DefinitionFiles::load"));
    });
    CHECK_THROWS_AS(live.files.load(live.definitions, live.schema, {&live.world, nullptr}), InvalidOperation);
    CHECK(live.hulls(here) + live.hulls(live.make("gun")) == "gun:1gun:1");
    updateBoth();
    CHECK(live.hulls(here) == "gun:2");
    CHECK(other.world.getRequired(there, HULL).hp == 2);
}

} // namespace definition_live_test
