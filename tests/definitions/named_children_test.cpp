#include "state/fixture.hpp"

namespace named_children_test {

using namespace state_fixture;

void defineTank(Scene& s) {
    s.definitions.define("gun").set(HEALTH, 2).set(ARMOUR, 20);
    s.definitions.define("radar").set(HEALTH, 8).child("gun");
    s.definitions.define("tank")
        .set(HEALTH, 1)
        .namedChild("left", "gun", with(ARMOUR, 21))
        .child("gun", with(HEALTH, 3))
        .namedChild("right", "gun", with(HEALTH, 4));
}

/// The tree of one instance, which is then disposed.
std::string treeOf(Scene& s, const char* name) {
    const EntityId id = s.definitions.instantiate(s.world, name);
    std::string tree = s.trees();
    s.world.disposeEntity(id);
    return tree;
}

TEST_CASE("a variant overrides, replaces or removes a named child in its place, and leaves the base alone") {
    Scene s;
    defineTank(s);
    s.definitions.define("heavy").extends("tank").overrideChild("left", with(HEALTH, 5));
    s.definitions.define("scout").extends("tank").namedChild("left", "radar");
    s.definitions.define("light").extends("tank").removeChild("left").namedChild("top", "radar");
    s.definitions.define("refit").extends("light").namedChild("left", "gun", with(HEALTH, 6)).removeChild("top");
    CHECK(treeOf(s, "heavy") == "1(5 3 4)");
    CHECK(treeOf(s, "scout") == "1(8(2) 3 4)");
    CHECK(treeOf(s, "light") == "1(3 4 8(2))");
    CHECK(treeOf(s, "refit") == "1(6 3 4)");
    CHECK(treeOf(s, "tank") == "1(2 3 4)");
}

TEST_CASE("overriding a child keeps its base's other overrides, and replacing it drops them") {
    Scene s;
    defineTank(s);
    s.definitions.define("heavy").extends("tank").overrideChild("left", with(HEALTH, 5));
    s.definitions.define("fresh").extends("tank").namedChild("left", "gun");
    const auto armourOfFirstChild = [&](const char* name) {
        return s.world.getRequired(*s.object(s.definitions.instantiate(s.world, name)).children().begin(), ARMOUR);
    };
    CHECK(armourOfFirstChild("heavy") == 21);
    CHECK(armourOfFirstChild("fresh") == 20);
}

TEST_CASE("a definition can change its own named children, however many it has") {
    Scene s;
    s.definitions.define("gun").set(HEALTH, 0);
    Definition wall = s.definitions.define("wall").set(HEALTH, 1);
    for (int number = 0; number < 30; ++number) {
        wall.namedChild(std::to_string(number), "gun");
    }
    for (int number = 0; number < 30; ++number) {
        const std::string name = std::to_string(number);
        number % 10 == 9 ? wall.overrideChild(name, with(HEALTH, number)) : wall.removeChild(name);
    }
    CHECK(treeOf(s, "wall") == "1(9 19 29)");
}

TEST_CASE("a removed child counts neither towards the limit nor as a cycle") {
    Scene s;
    s.definitions.define("w0").set(HEALTH, 0);
    for (int level = 1; level <= 21; ++level) {
        const std::string below = "w" + std::to_string(level - 1);
        s.definitions.define("w" + std::to_string(level)).child(below).child(below);
    }
    s.definitions.define("huge").child("w10").namedChild("rest", "w21").namedChild("heir", "cut");
    s.definitions.define("cut").extends("huge").removeChild("rest").removeChild("heir");
    s.refuses<CapacityExceeded>({"\"huge\""}, [&] { s.definitions.instantiate(s.world, "huge"); });
    s.definitions.instantiate(s.world, "cut");
    CHECK(s.world.memberCount() == 2048);
}

TEST_CASE("a change to a child that isn't there, or a name that can't be one, is an error that says so") {
    Scene s;
    defineTank(s);
    s.definitions.define("typo").extends("tank").overrideChild("lfet", with(HEALTH, 5));
    s.definitions.define("bare").removeChild("left");
    s.refuses<MissingRegistration>({"\"typo\"", "\"lfet\""}, [&] { s.definitions.instantiate(s.world, "typo"); });
    s.refuses<MissingRegistration>({"\"bare\"", "\"left\""}, [&] { s.definitions.instantiate(s.world, "bare"); });
    Definition tank = s.definitions.edit("tank");
    for (const char* name : {"", ".", "left/barrel"}) {
        throws<InvalidOperation>({"Definition::namedChild", "name"}, [&] { tank.namedChild(name, "gun"); });
        throws<InvalidOperation>({"Definition::removeChild", "name"}, [&] { tank.removeChild(name); });
    }
    throws<InvalidOperation>({"Definition::namedChild", "empty"}, [&] { tank.namedChild("left", ""); });
    CHECK(treeOf(s, "tank") == "1(2 3 4)");
}

} // namespace named_children_test
