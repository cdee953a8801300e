#include "fixture.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace reflection_objects_test {

using namespace reflection_fixture;
using Catch::Matchers::Contains;

class Ship : public Entity {
public:
    int fuel = 100;
    std::string motto;
};

struct Poison {
    int dose = 1;
};

struct Flash {};

} // namespace reflection_objects_test

template <>
inline constexpr auto gamekit::fields<reflection_objects_test::Ship> = std::tuple{
    field("fuel", &reflection_objects_test::Ship::fuel), field("motto", &reflection_objects_test::Ship::motto)};

namespace reflection_objects_test {

struct Fleet : Scene {
    Fleet() {
        schema.addClass<Ship>("ship").addEffect<Poison>("poison").ignoreEffect<Flash>();
        flagship->addComponent(HULL, Plate{5});
        flagship->setContext(MATCH, {3, 4});
        older = flagship->addEffect(Poison{2});
        flagship->addEffect(Flash{});
        newer = flagship->addEffect(Poison{3}, 4);
    }

    std::shared_ptr<Ship> flagship = makeEntity<Ship>();
    EntityId id = world.adoptEntity(flagship);
    EffectHandle older;
    EffectHandle newer;
};

TEST_CASE("an object's parts are listed, and each is read by its path, also in a snapshot") {
    const Fleet fleet;
    const std::vector<Value> parts = fleet.reflector.partsOf(fleet.id);
    REQUIRE(pathsOf(parts) == "class:ship context:match local:hull effect:poison "
                              "effect:reflection_objects_test::Flash effect:poison#1 ticks:poison#1");
    CHECK(pathsOf(fleet.reflector.localsOf(fleet.id)) == "local:hull");
    CHECK(fleet.reflector.partsOf(fleet.hero).empty());
    CHECK(parts[0].name() == "ship");
    CHECK(parts[0].text() == R"({fuel: 100, motto: ""})");
    CHECK(parts[4].kind() == Kind::Opaque);
    CHECK(parts[5].parts().at(0).path() == "effect:poison#1.dose");

    const Snapshot snapshot = fleet.capture();
    for (const Value& part : parts) {
        CHECK(fleet.reflector.read(fleet.id, part.path()).text() == part.text());
        CHECK(findIn(snapshot, fleet.id, part.path()).text() == (&part != &parts[4] ? part.text() : "(absent)"));
    }
    CHECK(findIn(snapshot, fleet.id, "effect:poison#1.dose").as<int>() == 3);
    CHECK_FALSE(findIn(snapshot, fleet.hero, "class:ship"));
}

TEST_CASE("the fields of parts and an effect's ticks are edited, and a wrong edit is refused") {
    Fleet fleet;
    fleet.reflector.write(fleet.id, "class:ship.fuel", 7);
    fleet.reflector.write(fleet.id, "effect:poison#1.dose", 8);
    fleet.reflector.write(fleet.id, "ticks:poison#1", 9);
    CHECK(fleet.flagship->fuel == 7);
    CHECK(fleet.reflector.read(fleet.id, "effect:poison.dose").as<int>() == 2);
    CHECK(findIn(fleet.capture(), fleet.id, "effect:poison#1.dose").as<int>() == 8);

    const auto refusal = [&](const char* path, int number) {
        return fleet.reflector.tryWrite(fleet.id, path, number).message;
    };
    CHECK_THAT(refusal("ticks:poison#1", 0), Contains("at least one tick"));
    CHECK_THAT(refusal("ticks:poison", 1), Contains("no effect with a duration \"poison\""));
    CHECK_THAT(refusal("effect:poison#2.dose", 1), Contains("no effect \"poison#2\""));
    CHECK_THAT(refusal("class:boat.fuel", 1), Contains("no class \"boat\""));
    CHECK_FALSE(refusal("ticks:poison#1", -1).empty());
    CHECK_FALSE(fleet.reflector.tryRemove(fleet.id, "effect:poison"));
    CHECK(fleet.newer.remainingTicks() == 9U);
}

TEST_CASE("a store whose label looks like the path of a part is still found") {
    static constexpr ComponentKey<int> BURN{"effect:burn"};
    Fleet fleet;
    fleet.schema.add(BURN).registerStores(fleet.world);
    fleet.world.put(fleet.id, BURN, 6);
    CHECK(fleet.reflector.read(fleet.id, "effect:burn").as<int>() == 6);
}

TEST_CASE("changes to parts and externals are listed, and count towards a snapshot's memory") {
    Fleet fleet;
    std::size_t bodies = 1;
    fleet.schema.addExternal(
        "physics", [&](const World&, std::vector<std::byte>& out) { out.resize(bodies); },
        [](World&, std::span<const std::byte>) {});
    const Snapshot before = fleet.capture();
    bodies = 5000;
    fleet.flagship->fuel = 99;
    fleet.flagship->effects().tick(0);
    fleet.flagship->removeComponent(HULL);
    fleet.flagship->addEffect(Poison{6});

    std::string changes;
    for (const Difference& change : changesBetween(before, fleet.capture())) {
        changes += change.key + "|" + change.field + "|" + change.left + "|" + change.right + "\n";
    }
    CHECK(changes == "|external \"physics\"|1 bytes|5000 other bytes\n"
                     "class:ship|fuel|100|99\n"
                     "local:hull||{hp: 5}|(absent)\n"
                     "ticks:poison#1||4|3\n"
                     "effect:poison#2||(absent)|{dose: 6}\n");
    CHECK(changesBetween(before, fleet.capture(), {.member = fleet.id, .most = 2}).size() == 2);

    fleet.flagship->motto.assign(5000, 'x');
    CHECK(memoryOf(fleet.capture()) > memoryOf(before) + 9000);
}

} // namespace reflection_objects_test
