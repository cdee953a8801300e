#include "studio.hpp"
#include "support/catch.hpp"
#include "support/coded_types.hpp"

#include <map>
#include <set>

namespace definition_links_test {

using namespace json_studio;

constexpr ComponentKey<std::set<EntityId>> CREW{"crew"};
constexpr ComponentKey<std::map<EntityId, int>> WAGES{"wages"};
constexpr ComponentKey<support::Leash> LEASH{"leash"};

constexpr const char* PAIR =
    R"("children": [{"name": "a", "definition": "leaf"}, {"name": "b", "definition": "leaf"}])";

TEST_CASE("the fixture's references go to the members of each instance, also from merged values") {
    Studio studio;
    World& world = studio.world;
    loadDefinitionsFile(studio.definitions, studio.schema, GAMEKIT_TEST_DIR "/json/fixtures/definitions_v1_named.json");
    for (const char* name : {"gate", "gate", "rusty gate"}) {
        const EntityId gate = studio.definitions.deferInstantiate(world, name);
        world.flush();
        REQUIRE(studio.hulls(gate) == "gate:1(lever:3 door:2(hinge:4))");
        const EntityId lever = studio.childrenOf(gate)[0];
        const EntityId door = studio.childrenOf(gate)[1];
        const EntityId hinge = studio.childrenOf(door)[0];
        CHECK(world.getRequired(gate, AIM).target == hinge);
        CHECK(world.getRequired(lever, AIM).target == door);
        CHECK(world.getRequired(lever, CARGO).target == gate);
        CHECK(world.getRequired(lever, CARGO).title == (name == std::string{"gate"} ? "" : "rust"));
        CHECK(world.getRequired(door, CARGO).target == hinge);
        CHECK(world.getRequired(door, CARGO).title == "oak");
    }
    const EntityId arch = studio.make("arch");
    REQUIRE(studio.hulls(arch) == "gate:1(lever:3)");
    CHECK(world.getRequired(arch, AIM).target == EntityId{});
    CHECK(world.getRequired(studio.childrenOf(arch)[0], AIM).target == EntityId{});
}

TEST_CASE("a file's references may stand in sets, in the keys of maps and behind codecs") {
    Studio studio;
    studio.schema.add(CREW).add(WAGES).add(LEASH).registerStores(studio.world);
    studio.accept(R"("leaf": {}, "ship": {)" + std::string{PAIR} + R"(, "components":
        {"crew": ["b", ".", "a"], "wages": [["b", 2], ["a", 1]], "leash": "b"}})");
    studio.make("ship");
    const EntityId ship = studio.make("ship");
    const std::vector<EntityId> hands = studio.childrenOf(ship);
    CHECK(studio.world.getRequired(ship, CREW) == std::set{ship, hands[0], hands[1]});
    CHECK((studio.world.getRequired(ship, WAGES) == std::map<EntityId, int>{{hands[0], 1}, {hands[1], 2}}));
    CHECK(studio.world.getRequired(ship, LEASH).holder() == hands[1]);
    CHECK_THAT(
        studio.write(R"("leaf": {}, "ship": {)" + std::string{PAIR} + R"(, "components": {"crew": ["a", "a"]}})"),
        ContainsSubstring("crew[1]: an earlier entry has this key"));
}

TEST_CASE("a file keeps, redirects or clears a reference that C++ made, and C++ redirects a file's") {
    Studio studio;
    studio.definitions.define("leaf");
    studio.definitions.define("base")
        .namedChild("a", "leaf")
        .namedChild("b", "leaf")
        .refer(".", CARGO, "a", &support::EveryKind::target);
    studio.accept(R"("kept": {"extends": "base", "components": {"cargo": {"wide": 1}}},
                            "moved": {"extends": "base", "components": {"cargo": {"target": "b"}}},
                            "cleared": {"extends": "base", "components": {"cargo": {"target": null}}})");
    studio.definitions.define("back").extends("moved").refer(".", CARGO, "a", &support::EveryKind::target);
    const std::pair<const char*, std::size_t> cases[] = {{"kept", 0}, {"moved", 1}, {"cleared", 2}, {"back", 0}};
    for (const auto& [name, rank] : cases) {
        const EntityId id = studio.make(name);
        std::vector<EntityId> targets = studio.childrenOf(id);
        targets.emplace_back();
        CHECK(studio.world.getRequired(id, CARGO).target == targets[rank]);
    }
}

TEST_CASE("a file's reference to no child is refused with its place") {
    const std::pair<const char*, const char*> cases[] = {
        {R"("A")", R"("ship" has no child named "A"; did you mean "a"?)"},
        {R"("leaf")", R"("ship" has no child named "leaf"; choose from "a", "b")"},
        {R"("a/b")", R"("leaf" has no child named "b"; give a child that "name")"},
        {R"("root")", R"(no child is named "root"; write a child's name, "." for the definition's own member)"},
        {R"("")", R"(no child is named "")"},
    };
    Studio studio;
    for (const auto& [target, message] : cases) {
        CHECK_THAT(studio.write(R"("leaf": {}, "ship": {)" + std::string{PAIR} +
                                R"(, "components": {"aim": {"target": )" + target + "}}}"),
                   ContainsSubstring(std::string{"at definitions.ship.components.aim.target: "} + message));
    }
}

TEST_CASE("a reload that takes away a child that code refers to is refused") {
    Studio studio;
    studio.accept(R"("leaf": {}, "ship": {)" + std::string{PAIR} + "}");
    studio.definitions.define("fleet").namedChild("first", "ship").refer(".", AIM, "first/b", &Aim::target);
    CHECK_THAT(studio.write(R"("leaf": {}, "ship": {})"),
               ContainsSubstring(R"("fleet" would break, because "ship" has no child named "b")"));
}

} // namespace definition_links_test
