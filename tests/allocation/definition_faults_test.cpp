#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/json.hpp>

#include <new>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace definition_faults_test {

using namespace gamekit;

constexpr ComponentKey<std::vector<int>> CARGO{"cargo"};
constexpr ComponentKey<std::set<EntityId>> CREW{"crew"};
constexpr ComponentKey<EntityId> TARGET{"target"};
constexpr RelationKey TOWS{"tows"};

constexpr const char* BEFORE = R"({"definitions": {"raft": {}, "boat": {"components": {"cargo": [1]}},
    "ship": {"components": {"cargo": [2], "crew": [".", "port"], "tows": "port"},
             "children": [{"name": "port", "definition": "boat", "components": {"target": "."}}, "boat"]}}})";
constexpr const char* AFTER = R"({"definitions": {"boat": {"components": {"cargo": [3, 4]}},
    "ship": {"components": {"cargo": [5], "crew": ["port"]}, "children": [{"name": "port", "definition": "boat"}]},
    "flagship": {"extends": "ship", "children": [{"name": "port", "components": {"crew": ["."]}}]}}})";

struct Game {
    Game() {
        schema.add(CARGO).add(CREW).add(TARGET).add(TOWS).registerStores(world);
        files.addText(BEFORE, "ships").load(definitions, schema);
        definitions.edit("boat").dress([](Entity&) {});
        definitions.define("buoy").set(TARGET, {});
        definitions.define("convoy").child("buoy").child("buoy");
        static_cast<void>(world.sourcesOf(definitions.instantiate(world, "ship"), TOWS).begin());
        files.addText(AFTER, "ships");
    }

    /// The World, and what the definitions would add to it.
    std::string state() {
        world.flush();
        definitions.instantiate(world, "ship");
        return SaveFormat{schema, 1}.save(world) + std::to_string(schema.checksum(world)) +
               (definitions.contains("raft") ? "raft" : "");
    }

    Schema schema;
    Definitions definitions;
    DefinitionFiles files;
    World world;
};

/// Fails the call's Nth allocation, for every N. Each failure must change nothing and leak nothing.
void failEachAllocation(void (*call)(Game&)) {
    const std::string untouched = Game{}.state();
    for (int step = 1;; ++step) {
        const std::size_t bytesBefore = heap::liveBytes();
        bool failed = false;
        bool changed = false;
        {
            Game game;
            faults::fuse = {faults::Fault::Allocation, step};
            try {
                call(game);
            } catch (const std::bad_alloc&) {
                failed = true;
            }
            faults::fuse = {};
            changed = game.state() != untouched;
        }
        if (heap::liveBytes() != bytesBefore || failed == changed) {
            FAIL("allocation " << step << ": failed " << failed << ", changed " << changed << ", or leaked");
        }
        if (!failed) {
            CHECK(step > 1);
            return;
        }
    }
}

TEST_CASE("a reload that runs out of memory changes neither the definitions nor the live members") {
    failEachAllocation([](Game& game) { game.files.load(game.definitions, game.schema, {&game.world}); });
}

TEST_CASE("an instance with references that runs out of memory is not made") {
    failEachAllocation([](Game& game) { game.definitions.instantiate(game.world, "ship"); });
    failEachAllocation([](Game& game) { game.definitions.deferInstantiateNoId(game.world, "ship"); });
}

TEST_CASE("a family of plain data that runs out of memory is not made") {
    failEachAllocation([](Game& game) { game.definitions.instantiate(game.world, "convoy"); });
}

TEST_CASE("a flush that runs out of memory while it writes references can be repeated") {
    const auto stateAfter = [](int failingStep, bool& failed) {
        Game game;
        game.definitions.deferInstantiateNoId(game.world, "ship");
        faults::fuse = {faults::Fault::Allocation, failingStep};
        try {
            game.world.flush();
        } catch (const std::bad_alloc&) {
            failed = true;
        }
        faults::fuse = {};
        game.definitions.instantiate(game.world, "ship"); // takes the ids that the first attempt had
        const std::size_t members = game.world.memberCount();
        game.world.flush();
        bool sound = game.world.memberCount() == 9;
        game.world.query(CREW).each([&](EntityId id, const std::set<EntityId>& crew) {
            sound = sound && crew == std::set{id, *game.world.childrenOf(id).begin()};
        });
        return std::pair{sound, members == 6};
    };
    int repeats = 0;
    bool failed = true;
    for (int step = 1; std::exchange(failed, false); ++step) {
        const auto [sound, repeated] = stateAfter(step, failed);
        REQUIRE(sound);
        repeats += repeated ? 1 : 0;
    }
    CHECK(repeats > 0);
}

TEST_CASE("a change to a named child that runs out of memory is not made") {
    failEachAllocation([](Game& game) { game.definitions.edit("ship").namedChild("port", "raft", with(CARGO, {6})); });
    failEachAllocation(
        [](Game& game) { game.definitions.edit("ship").overrideChild("port", with(CARGO, {6}), with(TARGET, {})); });
    failEachAllocation([](Game& game) { game.definitions.edit("ship").removeChild("port"); });
    failEachAllocation([](Game& game) { game.definitions.edit("ship").refer("port", TARGET, "port"); });
}

} // namespace definition_faults_test
