#include "fixture.hpp"

#include <gamekit/fmt.hpp>
#include <gamekit/json.hpp>
#include <gamekit/reflection.hpp>
#include <gamekit/wire.hpp>

#include <cstddef>
#include <optional>
#include <string>

namespace edges_state_test {

using namespace edges_fixture;
using Catch::Matchers::Contains;

struct Gossips : Village {
    Gossips() {
        world.setEdge(ada, LIKES, bo, {3});
        world.setEdge(ada, LIKES, cy, {-1});
        world.setEdge(bo, WROTE, ada, {LONG_TEXT, cy});
        world.setEdge(cy, KNOWS, cy);
    }

    static void expectIn(World& in) {
        const EntityId a = in.findBySaveId("ada");
        const EntityId b = in.findBySaveId("bo");
        const EntityId c = in.findBySaveId("cy");
        REQUIRE(othersOf(in.edgesFrom(a, LIKES)) == Ids{b, c});
        REQUIRE(othersOf(in.edgesTo(a, WROTE)) == Ids{b});
        CHECK(in.getEdge(a, LIKES, c)->score == -1);
        CHECK(in.getEdge(b, WROTE, a)->text == LONG_TEXT);
        CHECK(in.getEdge(b, WROTE, a)->about == c);
        CHECK(othersOf(in.edgesTo(c, KNOWS)) == Ids{c});
        CHECK(in.query(AGE).with(LIKES).count() == 1);
    }

    Definitions definitions;
    SaveFormat format{schema, 1, definitions};
};

TEST_CASE_METHOD(Gossips, "A restore brings edges back, and a checksum and a diff see each change") {
    const Snapshot before = capture();
    const auto [change, field] =
        GENERATE(table<int, const char*>({{0, "[2v1].score"}, {1, "[1v1]"}, {2, "[0v1]"}, {3, "[0v1].text"}}));
    change == 0   ? void(world.getEdge(ada, LIKES, cy)->score = 9)
    : change == 1 ? world.removeEdge(ada, LIKES, bo)
    : change == 2 ? world.setEdge(bo, KNOWS, ada)
                  : world.getEdge(bo, WROTE, ada)->text.clear();
    CHECK(checksum() != schema.checksum(before));
    CHECK(checksum() == schema.checksum(capture()));
    CHECK(diff(before, capture()).value_or(Difference{}).field == field);

    world.disposeEntity(bo);
    world.setEdge(bear("heir"), LIKES, ada);
    schema.restore(world, before);
    expectIn(world);
    CHECK(checksum() == schema.checksum(before));
}

TEST_CASE_METHOD(Gossips, "Edges cross the wire, and a damaged snapshot is refused") {
    const WireFormat wire{schema};
    std::vector<std::byte> bytes = wire.encode(capture());
    Snapshot received;
    wire.decode(bytes, received);
    Village remote;
    schema.restore(remote.world, received);
    expectIn(remote.world);
    CHECK(remote.checksum() == checksum());

    Schema lacking;
    lacking.add(AGE).add(LIKES).add(WROTE);
    CHECK_FALSE(WireFormat{lacking}.tryDecode(bytes, received));
}

TEST_CASE_METHOD(Gossips, "A save lists a member's edges among its components") {
    const std::string text = format.save(world);
    CHECK_THAT(text, Contains(R"("likes": [{"to": 2, "value": {"score": 3}}, {"to": 3, "value": {"score": -1}}])"));
    Village loaded;
    loaded.world.setEdge(loaded.bo, LIKES, loaded.cy);
    format.load(loaded.world, text);
    expectIn(loaded.world);
    CHECK(format.save(loaded.world) == text);
    CHECK_THAT(formatValues(world, ada, schema), Contains("likes: [{to: 1v1, value: {score: 3}}"));
}

TEST_CASE_METHOD(Gossips, "A save with two edges to one member is refused, and changes nothing") {
    std::string text = format.save(world);
    text.replace(text.find(R"("to": 3)"), 7, R"("to": 2)");
    CHECK_THAT(format.tryLoad(world, text).message(), Contains("two edges"));
    expectIn(world);
}

TEST_CASE_METHOD(Gossips, "A clone has the edges among its members, and keeps those that leave it in its own World") {
    world.reparent(bo, ada);
    const EntityId twin = schema.clone(world, ada);
    const EntityId child = *world.childrenOf(twin).begin();
    CHECK(othersOf(world.edgesTo(child, LIKES)) == Ids{twin});
    CHECK(othersOf(world.edgesTo(cy, LIKES)) == Ids{ada, twin});
    CHECK(world.getEdge(child, WROTE, twin)->about == cy);

    Village abroad;
    const EntityId emigrant = schema.clone(world, ada, abroad.world);
    const EntityId kin = *abroad.world.childrenOf(emigrant).begin();
    CHECK(othersOf(abroad.world.edgesFrom(emigrant, LIKES)) == Ids{kin});
    CHECK(abroad.world.getEdge(kin, WROTE, emigrant)->about == EntityId{});
}

TEST_CASE_METHOD(Gossips, "A part has the edges among its members, and finds the rest by save id") {
    world.reparent(bo, ada);
    const std::string part = format.save(world, Ids{ada});
    world.disposeEntity(ada);
    static_cast<void>(format.loadInto(world, part));
    CHECK(world.getEdge(world.findBySaveId("ada"), LIKES, world.findBySaveId("bo"))->score == 3);
    CHECK(world.getEdge(world.findBySaveId("ada"), LIKES, cy)->score == -1);
}

TEST_CASE_METHOD(Gossips, "Definitions give edges, in code and in files") {
    if (GENERATE(false, true)) {
        definitions.define("child");
        definitions.define("family")
            .namedChild("son", "child")
            .setEdge(".", LIKES, "son", {5})
            .setEdge("son", KNOWS, ".");
    } else {
        loadDefinitions(definitions, schema, R"({"definitions": {"child": {}, "family": {
            "components": {"likes": [{"to": "son", "value": {"score": 5}}]},
            "children": [{"name": "son", "definition": "child", "components": {"knows": [{"to": "."}]}}]}}})");
    }
    const EntityId family = GENERATE(false, true) ? definitions.deferInstantiate(world, "family")
                                                  : definitions.instantiate(world, "family");
    world.flush();
    const EntityId son = *world.childrenOf(family).begin();
    REQUIRE(othersOf(world.edgesFrom(family, LIKES)) == Ids{son});
    CHECK(world.getEdge(family, LIKES, son)->score == 5);
    CHECK(othersOf(world.edgesFrom(son, KNOWS)) == Ids{family});

    world.setSaveId(family, "family");
    world.removeEdge(family, LIKES, son);
    format.load(world, format.save(world));
    CHECK(world.edgesFrom(world.findBySaveId("family"), LIKES).empty());
}

TEST_CASE_METHOD(Gossips, "A definition file with two edges to one member is refused") {
    const char* const text = R"({"definitions": {"loner": {"components": {"knows": [{"to": "."}, {"to": "."}]}}}})";
    CHECK_THAT(support::messageOf<LoadError>([&] { loadDefinitions(definitions, schema, text); }),
               Contains("two edges"));
}

TEST_CASE_METHOD(Gossips, "A reload reaches the edges that still have their definition's values") {
    DefinitionFiles files;
    const auto load = [&](const char* likes, const char* letter) {
        files.addText(
            std::string{R"({"definitions": {"child": {}, "family": {"components": {"likes": )"} + likes +
                R"(}, "children": [{"name": "girl", "definition": "child"}, {"name": "boy", "definition": "child",
                          "components": {"wrote": [{"to": ".", "value": )" +
                letter + "}]}}]}}}",
            "family.json");
        files.load(definitions, schema, {&world});
    };
    load(R"([{"to": "girl", "value": [1]}, {"to": "boy", "value": [2]}])", R"({"text": "old", "about": "girl"})");
    const EntityId family = definitions.instantiate(world, "family");
    const EntityId feuding = definitions.instantiate(world, "family");
    const Ids children = othersOf(world.edgesFrom(family, LIKES));
    const Ids rivals = othersOf(world.edgesFrom(feuding, LIKES));
    world.getEdge(feuding, LIKES, rivals.at(0))->score = -9;
    world.removeEdge(feuding, LIKES, rivals.at(1));

    load(R"([{"to": "."}, {"to": "boy", "value": [4]}, {"to": "girl", "value": [3]}])",
         R"({"text": "new", "about": "."})");
    REQUIRE(othersOf(world.edgesFrom(family, LIKES)) == children);
    CHECK(world.getEdge(family, LIKES, children[0])->score == 3);
    CHECK(world.getEdge(family, LIKES, children[1])->score == 4);
    CHECK(world.getEdge(children[1], WROTE, family)->text == "new");
    CHECK(world.getEdge(children[1], WROTE, family)->about == children[0]);
    REQUIRE(othersOf(world.edgesFrom(feuding, LIKES)) == Ids{rivals[0]});
    CHECK(world.getEdge(feuding, LIKES, rivals[0])->score == -9);
}

TEST_CASE_METHOD(Gossips, "Reflection shows edges as a map by the other end") {
    reflection::Reflector reflector{world, schema};
    const Snapshot before = capture();
    CHECK(reflector.valuesOf(ada).back().text() == "{1v1: {score: 3}, 2v1: {score: -1}}");
    CHECK(reflector.read(ada, "likes").parts().front().path() == "likes[1v1]");
    reflector.write(ada, "likes[1v1].score", 4);
    reflector.remove(ada, "likes[2v1]");
    reflector.add(cy, "likes[0v1]");
    CHECK(world.getEdge(ada, LIKES, bo)->score == 4);
    CHECK(othersOf(world.edgesTo(ada, LIKES)) == Ids{cy});
    CHECK_THAT(reflector.tryAdd(cy, "likes[0v1]").message, Contains("already an edge"));
    CHECK_THAT(reflector.tryAdd(bo, "likes").message, Contains("other end"));
    CHECK_FALSE(reflector.tryAdd(cy, "likes[9v1]"));
    CHECK_FALSE(reflector.tryRemove(ada, "likes[2v1]"));

    CHECK(reflection::findIn(before, ada, "likes[1v1].score").as<int>() == 3);
    std::vector<std::string> fields;
    for (const Difference& change : reflection::changesBetween(before, capture())) {
        fields.push_back(change.key + change.field);
    }
    CHECK(fields == std::vector<std::string>{"likes[1v1].score", "likes[2v1]", "likes[0v1]"});
}

TEST_CASE_METHOD(Gossips, "Reflection reaches edges that are not state, once they are described") {
    static constexpr EdgeKey<Opinion> SEES{"sees"};
    world.registerEdges(SEES);
    reflection::Reflector reflector{world, schema};
    CHECK_THAT(reflector.tryAdd(ada, "sees[1v1]").message, Contains("Reflector::describe"));
    reflector.describe(SEES).add(ada, "sees[1v1]");
    reflector.write(ada, "sees[1v1].score", 6);
    CHECK(world.getEdge(ada, SEES, bo)->score == 6);
    CHECK_FALSE(reflector.stores().back().canAdd);
}

TEST_CASE_METHOD(Gossips, "The figures for memory count edges") {
    constexpr std::size_t many = 5000;
    for (std::size_t number = 0; number < many; ++number) {
        world.setEdge(ada, LIKES, world.spawn());
    }
    const std::size_t bytes = reflection::Reflector{world, schema}.stores().at(1).bytes.value_or(0);
    CHECK(bytes > many * sizeof(Opinion));
    CHECK_THAT(formatStores(world), Contains(std::to_string(bytes) + "  edges   likes"));

    const std::size_t before = reflection::memoryOf(capture());
    world.getEdge(bo, WROTE, ada)->text.append(many, '!');
    CHECK(reflection::memoryOf(capture()) >= before + many);
}

TEST_CASE("Ignored edges stay with those who survive a restore") {
    Schema schema;
    schema.ignore(WROTE);
    World world;
    world.registerEdges(WROTE);
    const EntityId ada = world.spawn();
    Snapshot snapshot;
    schema.capture(world, snapshot);
    world.setEdge(ada, WROTE, ada);
    world.setEdge(ada, WROTE, world.spawn());
    schema.restore(world, snapshot);
    CHECK(othersOf(world.edgesFrom(ada, WROTE)) == Ids{ada});
}

} // namespace edges_state_test
