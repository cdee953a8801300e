#include "fixture.hpp"

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

namespace reflection_editing_test {

using namespace reflection_fixture;

TEST_CASE("a write reaches every kind of scalar") {
    Scene scene;
    const EveryKind& all = scene.all();
    scene.all().bits = {false, false, true};
    scene.all().stock = {{"ore", 1}};
    scene.all().twice = std::optional{1};
    const auto write = [&](const char* path, const Scalar& value) { scene.reflector.write(scene.ship, path, value); };
    write("all.flag", true);
    write("all.wide", std::numeric_limits<std::int64_t>::min());
    write("all.mask", std::numeric_limits<std::uint64_t>::max());
    write("all.ratio", 2);
    write("all.precise", 0.1);
    write("all.title", "Ada");
    write("all.target", scene.hero);
    write("all.grid[1][0]", -4.0);
    write("all.pair[1]", std::string{"b"});
    write("all.bits[1]", true);
    write("all.stock[ore]", 9);
    write("all.twice", 8);
    scene.reflector.write({}, "match.to", 5);
    CHECK((all.flag && all.ratio == 2 && all.precise == 0.1 && all.title == "Ada" && all.target == scene.hero));
    CHECK((all.wide == std::numeric_limits<std::int64_t>::min() && all.mask + 1 == 0));
    CHECK((all.grid[1][0] == -4 && all.pair.second == "b" && all.stock.at("ore") == 9 && **all.twice == 8));
    CHECK(all.bits == std::vector{false, true, true});
    CHECK(scene.world.getRequiredContext(MATCH).to == 5);
}

TEST_CASE("a write goes through codecs and enum names, and keeps transients") {
    Scene scene;
    Worker& worker = scene.world.getRequired(scene.ship, WORKER);
    worker.cache = std::make_shared<int>(1);
    scene.reflector.write(scene.ship, "worker.job", "miner");
    scene.reflector.write(scene.ship, "worker.switches", 7);
    scene.reflector.write(scene.ship, "worker.seen[1]", 2);
    scene.reflector.write(scene.ship, "packed.span.to", 1.5);
    scene.reflector.add(scene.ship, "leash");
    scene.reflector.write(scene.ship, "leash", scene.hero);
    CHECK((worker.job == Job::Miner && worker.switches.level == 3 && worker.seen.test(65) && worker.cache));
    CHECK(scene.reflector.read(scene.ship, "packed.span").text() == "{from: 0.0, to: 1.5}");
    CHECK(scene.world.getRequired(scene.ship, LEASH).holder() == scene.hero);
}

TEST_CASE("typed text is read as the type that it is written to") {
    Scene scene;
    const auto typed = [&](const char* path, const char* text) {
        const EditResult result = scene.reflector.tryWrite(scene.ship, path, Typed{text});
        return result ? scene.reflector.read(scene.ship, path).text() : "refused";
    };
    CHECK(typed("hull.hp", " -12 ") == "-12");
    CHECK(typed("all.ratio", "1e-1") == "0.1");
    for (const char* text : {"Infinity", "-Infinity", "NaN"}) {
        CHECK(typed("all.ratio", text) == text);
        CHECK(typed("hull.hp", text) == "refused");
    }
    CHECK(typed("hull.hp", "1e3") == "1000");
    CHECK(typed("all.wide", "+9007199254740993") == "9007199254740993");
    CHECK(typed("all.ratio", "-0") == "-0.0");
    CHECK(typed("all.ratio", ".5") == "0.5");
    CHECK(typed("all.ratio", "+2.") == "2.0");
    for (const char* text : {".", "-", "+-1", "1e", "e1", "0x10", "1 2", "inf", "1e999"}) {
        CHECK(typed("all.precise", text) == "refused");
    }
    CHECK(typed("all.flag", "true") == "true");
    CHECK(typed("all.title", " 12") == "\" 12\"");
    CHECK(typed("worker.job", "fired") == "fired");
    CHECK(typed("all.target", "1024v1") == "1024v1");
    CHECK(typed("all.target", "null") == "null");
    for (const char* text : {"", "1024v2", "5v1", "v", "4294967295v1"}) {
        CHECK(typed("all.target", text) == "refused");
    }
    CHECK(typed("all.wide", "-9223372036854775808") == "-9223372036854775808");
    CHECK(typed("all.wide", "-9223372036854775809") == "refused");
    CHECK(typed("all.wide", "9007199254740993.0") == "refused");
    for (const char* text : {"", "1,5", "1.5", "12x", "true", "1e99"}) {
        CHECK(typed("hull.hp", text) == "refused");
    }
}

TEST_CASE("a refused edit names its cause and changes nothing") {
    Scene scene;
    scene.all().ranks = {1};
    scene.all().bits = {true};
    scene.all().shield = Plate{};
    const Snapshot before = scene.capture();
    const auto refusal = [&](const char* path, const Scalar& value) {
        return messageOf<InvalidOperation>([&] { scene.reflector.write(scene.ship, path, value); });
    };
    CHECK(refusal("hull.hp", "many") ==
          R"(Reflector::write("hull.hp") on entity 0v1: the value is an integer, which can't take the text "many")");
    CHECK_THAT(refusal("all.grid[0][0]", 32768), ContainsSubstring("from -32768 to 32767"));
    CHECK_THAT(refusal("all.grid[0][0]", -32769), ContainsSubstring("-32769 is out of range"));
    CHECK_THAT(refusal("all.mask", -1), ContainsSubstring("from 0 to"));
    CHECK_THAT(refusal("hull.hp", 0.5), ContainsSubstring("a fraction"));
    CHECK_THAT(refusal("hull.hp", std::numeric_limits<double>::quiet_NaN()), ContainsSubstring("can't take"));
    CHECK_THAT(refusal("all.ratio", 1e39), ContainsSubstring("too large for a float"));
    CHECK_THAT(refusal("all.bits[0]", 0), ContainsSubstring("is a bool"));
    CHECK_THAT(refusal("hull", 1), ContainsSubstring("is a struct"));
    CHECK_THAT(refusal("worker.job", "baker"), ContainsSubstring("choose from: fired, idle, miner"));
    CHECK_THAT(refusal("worker.switches", 16), ContainsSubstring("codec refuses"));
    CHECK_THAT(refusal("worker.seen[1]", 64), ContainsSubstring("codec refuses"));
    CHECK_THAT(refusal("all.ranks[1]", 2), ContainsSubstring("remove it and add another"));

    for (const char* path : {"hull", "hull.hp", "secret", "ownedBy", "all.sides[2]", "all.plates[1]", "all.ranks[1]",
                             "all.ranks[x]", "all.shield<0>", "all.order<0>", "all.order<3>", "all.twice<1>"}) {
        CHECK_THAT(scene.reflector.tryAdd(scene.ship, path).message, ContainsSubstring(path));
    }
    for (const char* path : {"leash", "hull.hp", "all.sides[0]", "all.plates[0]", "all.order<0>", "all.twice<0>"}) {
        CHECK_THAT(scene.reflector.tryRemove(scene.ship, path).message, ContainsSubstring(path));
    }
    CHECK_THROWS_AS(scene.reflector.add(scene.ship, "hull"), DuplicateRegistration);
    CHECK_THROWS_AS(scene.reflector.remove({}, "match"), InvalidOperation);
    CHECK(changesBetween(before, scene.capture()).empty());
}

TEST_CASE("entries and alternatives are added and removed by path") {
    Scene scene;
    const EveryKind& all = scene.all();
    for (const char* path : {"all.plates[0]", "all.plates[1]", "all.log[0]", "all.ranks[-7]", "all.stock[ore]",
                             R"(all.stock["a\"\n\u0001]"])", "all.names[4]", "all.shield<0>", "all.order<2>"}) {
        scene.reflector.add(scene.ship, path);
        CHECK(scene.reflector.find(scene.ship, path));
    }
    CHECK((all.plates.size() == 2 && all.ranks.contains(-7) && all.stock.contains("a\"\n\1]")));
    CHECK((all.shield->hp == 10 && all.order.index() == 2));

    scene.reflector.write(scene.ship, "all.plates[1].hp", 2);
    for (const char* path :
         {"all.plates[0]", "all.log[0]", "all.ranks[-7]", "all.stock[\"ore\"]", "all.names[4]", "all.shield<0>"}) {
        scene.reflector.remove(scene.ship, path);
    }
    CHECK(scene.reflector.read(scene.ship, "all.plates").text() == "[{hp: 2}]");
    CHECK((all.log.empty() && all.ranks.empty() && all.stock.size() == 1 && all.names.empty() && !all.shield));
}

TEST_CASE("a component is added and removed by its label, and observers are told") {
    Scene scene;
    std::string told;
    scene.world.onAdded(ALL, [&](EntityId, EveryKind&) { told += '+'; });
    const ScopedSubscription removed = scene.world.onRemoved(ALL, [&](EntityId, EveryKind&) { told += '-'; });
    scene.reflector.add(scene.hero, "all");
    CHECK(scene.world.getRequired(scene.hero, ALL).sides[1].hp == 10);
    scene.reflector.remove(scene.hero, "all");
    CHECK(scene.world.get(scene.hero, ALL) == nullptr);
    CHECK(told == "+-");
}

TEST_CASE("writing a relation keeps its sources right") {
    Scene scene;
    scene.reflector.write(scene.hero, "ownedBy", scene.ship);
    CHECK(*scene.world.sourcesOf(scene.ship, OWNED_BY).begin() == scene.hero);
    scene.reflector.write(scene.hero, "ownedBy", scene.hero);
    CHECK(scene.world.sourcesOf(scene.ship, OWNED_BY).empty());

    const EntityId dead = scene.world.spawn();
    scene.world.disposeEntity(dead);
    CHECK_THROWS_AS(scene.reflector.write(scene.hero, "ownedBy", dead), StaleHandle);
    CHECK(scene.world.targetOf(scene.hero, OWNED_BY) == scene.hero);
    scene.reflector.remove(scene.hero, "ownedBy");
    CHECK(scene.world.sourcesOf(scene.hero, OWNED_BY).empty());
}

TEST_CASE("under the guard a reflector changes values, but not stores") {
    Scene scene;
    scene.world.runPhase([&] {
        CHECK(scene.reflector.tryWrite(scene.hero, "hull.hq", 1).message.starts_with("Reflector::tryWrite("));
        CHECK(scene.reflector.tryWrite(scene.hero, "hull.hp", 1));
        CHECK_THAT(scene.reflector.tryAdd(scene.hero, "all").message, ContainsSubstring("stores can't change"));
        CHECK_FALSE(scene.reflector.tryRemove(scene.hero, "hull"));
        CHECK_FALSE(scene.reflector.tryWrite(scene.hero, "ownedBy", scene.ship));
    });
    CHECK(pathsOf(scene.reflector.valuesOf(scene.hero)) == "hull");
}

} // namespace reflection_editing_test
