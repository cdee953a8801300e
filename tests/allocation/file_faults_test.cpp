#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/json.hpp>

#include <new>

namespace file_faults_test {

using namespace gamekit;

constexpr ComponentKey<std::vector<int>> CARGO{"cargo"};
constexpr ContextKey<EntityId> LEADER{"leader"};

constexpr const char* DEFINITIONS = R"({"definitions": {
    "ship": {"components": {"cargo": [1]}, "children": ["boat"]}, "boat": {}}})";
constexpr const char* SAVE = R"({"gamekit": 1, "version": 1, "contexts": {"leader": "hero"}, "entities": [
    {"saveId": "hero", "definition": "ship", "components": {"cargo": [2, 3]}}, {"parent": "hero"}]})";

struct Game {
    Game() {
        world.registerStore(CARGO);
        world.spawn(with(CARGO, {4}));
        schema.add(CARGO).add(LEADER);
    }

    Schema schema;
    SaveFormat format{schema, 1};
    Definitions definitions;
    World world;
};

/// Fails the call's Nth allocation, for every N, and returns how many there were.
int failEachAllocation(void (*call)(Game&)) {
    for (int step = 1;; ++step) {
        const std::size_t bytesBefore = heap::liveBytes();
        bool failed = false;
        bool changed = false;
        {
            Game game;
            const std::uint64_t before = game.schema.checksum(game.world);
            faults::fuse = {faults::Fault::Allocation, step};
            try {
                call(game);
            } catch (const std::bad_alloc&) {
                failed = true;
            }
            faults::fuse = {};
            changed = game.schema.checksum(game.world) != before || game.definitions.contains("boat");
        }
        if (heap::liveBytes() != bytesBefore || (failed && changed)) {
            FAIL("failing allocation " << step << " leaked or changed something");
        }
        if (!failed) {
            return step - 1;
        }
    }
}

TEST_CASE("a save or a load that runs out of memory throws, and changes nothing") {
    CHECK(failEachAllocation([](Game& game) { static_cast<void>(game.format.save(game.world)); }) > 0);
    CHECK(failEachAllocation([](Game& game) { game.format.load(game.world, SAVE); }) > 0);
    CHECK(failEachAllocation([](Game& game) { loadDefinitions(game.definitions, game.schema, DEFINITIONS); }) > 0);
}

} // namespace file_faults_test
