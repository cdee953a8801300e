#include "studio.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <array>
#include <string>

namespace made_as_test {

using namespace json_studio;
using support::messageOf;

std::string shipWith(int left, int right) {
    const auto gun = [](const std::string& name, int hp) {
        return R"({"name": ")" + name + R"(", "definition": "gun", "components": {"hull": {"hp": )" +
               std::to_string(hp) + "}}}";
    };
    return R"("gun": {"components": {"hull": [1, "gun"]}}, "ship": {"children": [)" + gun("left", left) + ", " +
           gun("right", right) + "]}";
}

TEST_CASE("a reload finds a child wherever it has been moved, cloned, saved or loaded to") {
    Studio studio;
    World& world = studio.world;
    studio.accept(shipWith(5, 5));
    const EntityId ship = studio.make("ship");
    const EntityId left = studio.childrenOf(ship)[0];
    world.setSaveId(left, "left");
    world.setSaveId(studio.childrenOf(ship)[1], "right");
    world.setSaveId(studio.schema.clone(world, left), "copy");
    world.unparent(left);
    if (GENERATE(false, true)) {
        world.reparent(left, ship);
    }
    if (GENERATE(false, true)) {
        studio.load(studio.save()); // with no Definitions
    }
    studio.files.addText(fileOf(shipWith(9, 5)), "units.json").load(studio.definitions, studio.schema, {&world});
    CHECK(studio.hulls(world.findBySaveId("left")) == "gun:9");
    CHECK(studio.hulls(world.findBySaveId("copy")) == "gun:9");
    CHECK(studio.hulls(world.findBySaveId("right")) == "gun:5");
}

TEST_CASE("an unnamed child is not taken for another once its siblings have changed in number") {
    Studio studio;
    const auto reload = [&](const std::string& children) {
        studio.files
            .addText(fileOf(R"("gun": {"components": {"hull": [1, "gun"]}}, "tank": {"children": [)" + children + "]}"),
                     "a")
            .load(studio.definitions, studio.schema, {&studio.world});
    };
    reload(R"("gun", "gun")");
    const EntityId tank = studio.make("tank");
    reload(R"("gun")");
    reload(R"({"definition": "gun", "components": {"hull": {"hp": 8}}})");
    CHECK(studio.hulls(tank) == "-(gun:1 gun:1)");
}

TEST_CASE("a save says what each child was made as, and needs format 2 only then") {
    Studio studio;
    studio.accept(shipWith(5, 6) + R"(, "tank": {"children": ["gun", "gun"]})");
    studio.make("gun");
    CHECK_THAT(studio.save(), ContainsSubstring(R"("gamekit": 1)"));
    studio.make("ship");
    studio.make("tank");
    const std::string text = studio.save();
    CHECK_THAT(text, ContainsSubstring(R"("gamekit": 2)"));
    CHECK_THAT(text, ContainsSubstring(R"("madeAs": {"childOf": "ship", "name": "right"})"));
    CHECK_THAT(text, ContainsSubstring(R"("madeAs": {"childOf": "tank", "rank": 2, "among": 2})"));
    studio.load(text);
    CHECK(studio.save() == text);
    CHECK_THAT(studio.format.tryLoad(studio.world, replaced(text, R"("rank": 2)", R"("rank": 3)")).message(),
               ContainsSubstring("madeAs.among"));
}

TEST_CASE("a field that a saved child lacks takes what its parent's definition gives it") {
    Studio studio;
    studio.accept(shipWith(5, 6));
    SaveFormat{studio.schema, 1, studio.definitions}.load(studio.world, saveOf(R"(
        {"saveId": "a", "definition": "gun", "madeAs": {"childOf": "ship", "name": "right"}, "components": {"hull": {}}},
        {"saveId": "b", "definition": "gun", "madeAs": {"childOf": "ship", "name": "gone"}, "components": {"hull": {}}})"));
    CHECK(studio.hulls(studio.world.findBySaveId("a")) == "gun:6");
    CHECK(studio.hulls(studio.world.findBySaveId("b")) == "gun:1");
}

TEST_CASE("a step can't change definitions that it hasn't made, since no rollback would undo that") {
    Studio studio;
    studio.accept(shipWith(5, 6));
    SyncTest test{studio.schema, studio.world, 1, [&](std::uint64_t) {
                      CHECK_THAT(messageOf<InvalidOperation>([&] { studio.write(shipWith(7, 8)); }),
                                 ContainsSubstring("can't change in a step"));
                      CHECK_THROWS_AS(studio.definitions.edit("gun").set(POS, {}), InvalidOperation);
                      Studio own;
                      own.accept(shipWith(1, 2));
                      own.accept(shipWith(3, 4));
                      CHECK(own.hulls(own.make("ship")) == "-(gun:3 gun:4)");
                  }};
    CHECK_FALSE(test.step());
    CHECK(studio.hulls(studio.make("ship")) == "-(gun:5 gun:6)");
    CHECK(studio.write(shipWith(7, 8)).empty());
}

TEST_CASE("a file with a definition of too many members is refused, however it gets there") {
    const auto doubling = [](int levels) {
        std::string all = R"("d0": {})";
        for (int level = 1; level <= levels; ++level) {
            const std::string half = "\"d" + std::to_string(level - 1) + "\"";
            all += ", \"d" + std::to_string(level) + R"(": {"children": [{"name": "a", "definition": )";
            all.append(half).append("}, ").append(half).append("]}");
        }
        return all;
    };
    Studio studio;
    CHECK_THAT(studio.write(doubling(69)), ContainsSubstring("\"d20\" has over 1048576 members"));
    CHECK(studio.write(doubling(19) + R"(, "full": {"extends": "d19", "children": ["d0"]})").empty());
    CHECK_THAT(studio.write(doubling(19) + R"(, "over": {"extends": "d19", "children": ["d0", "d0"]})"),
               ContainsSubstring("\"over\""));
    CHECK(
        studio
            .write(doubling(19) + R"(, "less": {"extends": "d19", "children": [{"name": "a", "remove": true}, "d18"]})")
            .empty());
}

} // namespace made_as_test
