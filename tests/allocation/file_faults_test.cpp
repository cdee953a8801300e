#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/json.hpp>

#include <new>

namespace file_faults_test {

struct Hold {
    std::vector<int> crates{1, 2};
};

} // namespace file_faults_test

template <>
inline constexpr auto gamekit::fields<file_faults_test::Hold> =
    std::tuple{field("crates", &file_faults_test::Hold::crates)};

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

TEST_CASE("a migration that spoils the outline of a save fails the load, and changes nothing") {
    Game game;
    const std::uint64_t before = game.schema.checksum(game.world);
    SaveFormat format{game.schema, 3};
    bool secondRan = false;
    format.addMigration(1, [](nlohmann::json& save) { save["entities"] = 7; });
    format.addMigration(2, [&](nlohmann::json&) { secondRan = true; });
    CHECK_THAT(format.tryLoad(game.world, SAVE).message(), ContainsSubstring("entities"));
    CHECK(!secondRan);
    CHECK(game.schema.checksum(game.world) == before);
}

TEST_CASE("a loaded container replaces the one that its field starts with") {
    static constexpr ContextKey<Hold> HOLD{"hold"};
    Game game;
    game.schema.add(HOLD);
    game.format.load(game.world,
                     R"({"gamekit": 1, "version": 1, "contexts": {"hold": {"crates": [3]}}, "entities": []})");
    REQUIRE(game.world.getContext(HOLD) != nullptr);
    CHECK(game.world.getContext(HOLD)->crates == std::vector{3});
}

} // namespace file_faults_test
