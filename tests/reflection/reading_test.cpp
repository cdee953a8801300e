#include "fixture.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace reflection_reading_test {

using namespace reflection_fixture;

TEST_CASE("a reflector lists stores, members, values and contexts") {
    Scene scene;
    scene.world.relate(scene.hero, OWNED_BY, scene.ship);
    const std::vector<StoreInfo> stores = scene.reflector.stores();
    REQUIRE(stores.size() == 7);
    CHECK(stores[0].key == &HULL);
    CHECK(stores[0].count == 2);
    CHECK(*stores[0].bytes >= 2 * sizeof(Plate));
    CHECK((stores[0].canAdd && !stores[5].canAdd && !stores[6].canAdd));
    CHECK((stores[0].relation == nullptr && stores[6].relation == &OWNED_BY));

    std::vector<EntityId> members;
    for (std::uint32_t index = 0; index <= scene.reflector.indexCount(); ++index) {
        if (const EntityId member = scene.reflector.memberAt(index)) {
            members.push_back(member);
        }
    }
    CHECK(members == std::vector{scene.ship, scene.hero});
    CHECK(pathsOf(scene.reflector.valuesOf(scene.hero)) == "hull ownedBy");
    CHECK(pathsOf(scene.reflector.valuesOf({})) == "match");
    CHECK(scene.reflector.read(scene.hero, "ownedBy").as<EntityId>() == scene.ship);
    CHECK((scene.world.has(scene.hero, *stores[6].key) && !scene.world.has(scene.hero, *stores[1].key)));

    scene.world.disposeEntity(scene.hero);
    CHECK(scene.reflector.valuesOf(scene.hero).empty());
}

TEST_CASE("a pooled store's bytes follow its values") {
    static constexpr ComponentKey<Plate> RARE{"rare"};
    Scene scene;
    scene.world.registerStore(RARE, StoreLayout::Pooled);
    const auto bytes = [&] { return *scene.reflector.stores().back().bytes; };
    std::vector<EntityId> members(10'000);
    for (EntityId& member : members) {
        member = scene.world.spawn(with(RARE, {}));
    }
    CHECK(bytes() >= members.size() * (sizeof(Plate) + sizeof(std::uint32_t)));
    for (const EntityId member : members) {
        scene.world.disposeEntity(member);
    }
    scene.world.shrinkToFit();
    CHECK(bytes() == 0);
}

TEST_CASE("every part's path reads that part") {
    Scene scene;
    EveryKind& all = scene.all();
    all.shield = Plate{4};
    all.twice = std::optional{5};
    all.order = Plate{6};
    all.plates = {{1}, {2}};
    all.bits = {true, false};
    all.queue = {8, 9};
    all.log = {"a", "b"};
    all.ranks = {-3, 4};
    all.stock = {{"a]\"b.c", 1}, {"", 2}, {"ore\n", 3}};
    all.seen = {30, 10, 20};
    all.names = {{2, "two"}, {1, "one"}};
    all.tree.branches = {{1, {{2, {}}}}};

    std::vector<Value> waiting = scene.reflector.valuesOf(scene.ship);
    int count = 0;
    for (; !waiting.empty(); ++count) {
        const Value value = waiting.back();
        waiting.pop_back();
        CHECK(scene.reflector.read(scene.ship, value.path()).text() == value.text());
        CHECK(value.parts().size() == value.size());
        for (const Value& part : value.parts()) {
            waiting.push_back(part);
        }
    }
    CHECK(count > 80);
    CHECK(pathsOf(scene.reflector.read(scene.ship, "all.seen").parts(1, 1)) == "all.seen[20]");
    CHECK(scene.reflector.read(scene.ship, "all.sides").parts()[1].parts()[0].name() == "hp");
    CHECK(scene.reflector.read(scene.ship, "all.tree.branches[0].branches[0].leaves").as<int>() == 2);
    CHECK(scene.reflector.read(scene.ship, "all.shield.hp").as<int>() == 4);
    CHECK(scene.reflector.read(scene.ship, "all.order.hp").as<int>() == 6);
    CHECK(scene.reflector.read(scene.ship, "all.order").alternative() == 2);
    CHECK(scene.reflector.read(scene.ship, "all.twice").as<int>() == 5);
    CHECK(scene.reflector.read(scene.ship, "all.names[2]").as<std::string>() == "two");
}

TEST_CASE("enums, codecs and durations are seen as what they stand for") {
    Scene scene;
    Worker& worker = scene.world.getRequired(scene.ship, WORKER);
    worker.job = Job::Fired;
    worker.switches = {1, 2};
    worker.seen.set(64);
    const Value job = scene.reflector.read(scene.ship, "worker.job");
    CHECK(job.kind() == Kind::Signed);
    CHECK(job.text() == "fired");
    CHECK(job.as<Job>() == Job::Fired);
    CHECK(job.enumNames().size() == 4);
    CHECK(scene.reflector.read(scene.ship, "worker.switches").as<int>() == 5);
    CHECK(scene.reflector.read(scene.ship, "worker.seen").parts()[1].as<double>() == 1);
    CHECK(scene.reflector.read(scene.ship, "worker.rest").kind() == Kind::Real);
    CHECK_FALSE(scene.reflector.find(scene.ship, "worker.cache"));
}

TEST_CASE("a wrong path or type in a read is an error that names it") {
    Scene scene;
    const auto refusal = [&](EntityId member, const char* path) {
        CHECK_FALSE(scene.reflector.find(member, path));
        return messageOf<MissingRegistration>([&] { static_cast<void>(scene.reflector.read(member, path)); });
    };
    CHECK(refusal(scene.ship, "hull.hq") ==
          R"(Reflector::read("hull.hq") on entity 0v1: there is no field "hq"; choose from: hp)");
    CHECK_THAT(refusal(scene.ship, "hul.hp"), ContainsSubstring("no store \"hul\""));
    CHECK_THAT(refusal(scene.hero, "all.flag"), ContainsSubstring("the member has no \"all\""));
    CHECK_THAT(refusal({}, "hull.hp"), ContainsSubstring("no context \"hull\""));
    CHECK_THAT(refusal(scene.ship, "hull.hp.x"), ContainsSubstring("\".x\" can't follow an integer"));
    CHECK_THAT(refusal(scene.ship, "all.sides[2]"), ContainsSubstring("no [2], as the size is 2"));
    CHECK_THAT(refusal(scene.ship, "all.stock[ore]"), ContainsSubstring("no entry [\"ore\"]"));
    CHECK_THAT(refusal(scene.ship, "all.shield.hp"), ContainsSubstring("the optional has no <0>"));
    CHECK_THAT(refusal(scene.ship, "all.order<1>"), ContainsSubstring("doesn't hold <1>"));
    for (const char* path : {"", ".", "hull.", "all.sides[", "all.sides[]", "all.sides[-1]", "all.sides[0]]",
                             "all.stock[\"a]", "all.sides[99999999999999999999]", "all.title[0]", "local:"}) {
        CHECK_FALSE(refusal(scene.ship, path).empty());
    }

    scene.all().wide = -300;
    const Value wide = scene.reflector.read(scene.ship, "all.wide");
    CHECK(wide.as<short>() == -300);
    CHECK_THAT(messageOf<InvalidOperation>([&] { static_cast<void>(wide.as<std::string>()); }),
               ContainsSubstring("(\"all.wide\"): the value is an integer, -300, which can't be read as a string"));
    CHECK_THROWS_AS(wide.as<std::int8_t>(), InvalidOperation);
    CHECK_THROWS_AS(wide.as<std::uint64_t>(), InvalidOperation);
    CHECK_THROWS_AS(Value{}.as<bool>(), InvalidOperation);

    scene.world.disposeEntity(scene.hero);
    CHECK_THROWS_AS(scene.reflector.read(scene.hero, "hull"), StaleHandle);
}

TEST_CASE("a label may hold the signs of a path, and two keys with one label are not guessed between") {
    static constexpr ComponentKey<Plate> DOTTED{"hull.hp[0]"};
    static constexpr ComponentKey<Plate> TWIN{"hull"};
    Scene scene;
    scene.world.registerStore(DOTTED);
    scene.world.registerStore(TWIN);
    scene.reflector.describe(DOTTED).describe(TWIN);
    scene.world.put(scene.ship, DOTTED, {55});
    CHECK(scene.reflector.read(scene.ship, "hull.hp[0].hp").as<int>() == 55);
    CHECK(scene.reflector.read(scene.ship, "hull.hp").as<int>() == 7);
    scene.world.put(scene.ship, TWIN, {1});
    CHECK_THAT(scene.reflector.tryWrite(scene.ship, "hull.hp", 2).message,
               ContainsSubstring("two keys have the label"));
}

TEST_CASE("two entries with one key are not guessed between") {
    static constexpr ComponentKey<std::multimap<int, int>> BIDS{"bids"};
    Scene scene;
    scene.world.registerStore(BIDS);
    scene.reflector.describe(BIDS);
    scene.world.put(scene.ship, BIDS, {{1, 10}, {1, 20}, {2, 30}});
    CHECK_THAT(scene.reflector.tryWrite(scene.ship, "bids[1]", 0).message, ContainsSubstring("several entries"));
    CHECK_FALSE(scene.reflector.tryRemove(scene.ship, "bids[1]"));
    CHECK(scene.reflector.tryWrite(scene.ship, "bids[2]", 0));
    CHECK(scene.reflector.read(scene.ship, "bids").text() == "{1: 10, 1: 20, 2: 0}");

    CHECK(pathsOf(scene.reflector.read(scene.ship, "bids").parts()) == "bids[1]#0 bids[1]#1 bids[2]");
    CHECK(scene.reflector.tryWrite(scene.ship, "bids[1]#1", 21));
    CHECK(scene.reflector.tryRemove(scene.ship, "bids[1]#0"));
    CHECK_FALSE(scene.reflector.find(scene.ship, "bids[1]#1"));
    CHECK_FALSE(scene.reflector.find(scene.ship, "bids[1]#x"));
    CHECK(scene.reflector.read(scene.ship, "bids").text() == "{1: 21, 2: 0}");
}

TEST_CASE("local components are listed, and read once they are described") {
    Scene scene;
    scene.world.resolve(scene.ship)->addComponent(LAMP, Plate{5});
    REQUIRE(pathsOf(scene.reflector.localsOf(scene.ship)) == "local:lamp");
    CHECK(scene.reflector.localsOf(scene.ship)[0].kind() == Kind::Opaque);
    CHECK_THAT(scene.reflector.tryWrite(scene.ship, "local:lamp.hp", 1).message, ContainsSubstring("describe"));
    scene.reflector.describe(LAMP);
    scene.reflector.write(scene.ship, "local:lamp.hp", 6);
    CHECK(scene.reflector.localsOf(scene.ship)[0].text() == "{hp: 6}");
    CHECK_THAT(scene.reflector.tryRemove(scene.ship, "local:lamp").message, ContainsSubstring("an indexed component"));
}

TEST_CASE("reflection builds no object") {
    Scene scene;
    CHECK(scene.reflector.localsOf(scene.ship).empty());
    CHECK_FALSE(scene.reflector.find(scene.ship, "local:lamp"));
    CHECK(scene.reflector.valuesOf(scene.ship).size() == 4);
    scene.reflector.write(scene.hero, "ownedBy", scene.ship);
    scene.reflector.remove(scene.hero, "hull");
    CHECK_FALSE(detail::WorldAccess::core(scene.world).objects.mayHaveAny());
}

TEST_CASE("the names of definitions are listed in order") {
    Definitions definitions;
    CHECK(namesOf(definitions).empty());
    definitions.define("wolf");
    definitions.define("cub");
    CHECK(namesOf(definitions) == std::vector<std::string>{"cub", "wolf"});
}

} // namespace reflection_reading_test
