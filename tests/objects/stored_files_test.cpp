// The files are what the first release of format 2 wrote. Never regenerate one: a new format adds a file.

#include "fixture.hpp"
#include "support/contents_of.hpp"

#include <cstddef>
#include <fstream>
#include <iterator>
#include <span>
#include <string>
#include <vector>

namespace objects_stored_files_test {

using namespace objects_fixture;

constexpr const char* SAVE = GAMEKIT_TEST_DIR "/json/fixtures/save_v2.json";
constexpr const char* PART = GAMEKIT_TEST_DIR "/json/fixtures/part_v2.json";
constexpr const char* DEFINITIONS = GAMEKIT_TEST_DIR "/json/fixtures/definitions_v2.json";
constexpr const char* SNAPSHOT = GAMEKIT_TEST_DIR "/wire/fixtures/snapshot_v2.bin";

constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};
constexpr EdgeKey<int> LIKES{"likes"};

struct Harbour : Game {
    Harbour() {
        schema.add(OWNED_BY).add(LIKES).registerStores(world);
        schema.addExternal(
            "engine", [this](const World&, std::vector<std::byte>& out) { out = engine; },
            [this](World&, std::span<const std::byte> in) { engine.assign(in.begin(), in.end()); });
        defineFort(7);
    }

    void defineFort(int hp) {
        const std::string gun = R"("definition": "gun", "components": {"hp": )" + std::to_string(hp) + "}}";
        files.addText(R"({"definitions": {"gun": {}, "fort": {"children": ["gun", {"name": "top", )" + gun + ", {" +
                          gun + "]}}}",
                      "fort.json");
        files.load(definitions, schema, {&world});
    }

    void checkShip() {
        Ship& first = ship(1);
        CHECK(first.fuel == 42);
        CHECK(*first.getContext(TEAM) == 3);
        CHECK(first.getComponent(SHIELD)->charge == 20);
        CHECK(first.getComponent(GUN)->target == world.findBySaveId("2"));
        CHECK(world.targetOf(ship(2), OWNED_BY) == world.idOf(first));
        CHECK(*world.getEdge(first, LIKES, ship(2)) == 6);
        CHECK(blast() == std::vector{1, 2, 11});
        for (int tick = 0; tick < 5; ++tick) {
            tickEffects(world, 0);
        }
        CHECK(world.getRequired(first, HP) == 100 - (3 * 2) - 20); // three ticks of poison, and its end
    }

    void checkAll() {
        CHECK(world.memberCount() == 6);
        CHECK(engine == std::vector{std::byte{0xA0}, std::byte{0x0F}});
        checkShip();
        defineFort(8); // reaches the children that know what they were made as
        std::vector<int> guns;
        for (const EntityId gun : world.childrenOf(world.findBySaveId("fort"))) {
            guns.push_back(world.has(gun, HP) ? world.getRequired(gun, HP) : 0);
        }
        CHECK(guns == std::vector{0, 8, 8});
    }

    DefinitionFiles files;
    std::vector<std::byte> engine;
};

TEST_CASE("The version 2 save opens whole, and is saved again as its very text") {
    Harbour game;
    game.format.loadFile(game.world, SAVE);
    CHECK(game.format.save(game.world) == support::contentsOf(SAVE));
    game.checkAll();
}

TEST_CASE("The version 2 part opens with its root and what that owns") {
    Harbour game;
    const LoadedMembers added = game.format.loadInto(game.world, support::contentsOf(PART));
    CHECK(added.size() == 2);
    CHECK(added.roots == std::vector{game.world.findBySaveId("1")});
    game.checkShip();
}

TEST_CASE("The version 2 definition file opens with its class, effect and local components") {
    Game game;
    loadDefinitionsFile(game.definitions, game.schema, DEFINITIONS);
    game.world.setSaveId(game.definitions.instantiate(game.world, "raider"), "4");
    Ship& ship = game.ship(4);
    CHECK(game.blast() == std::vector{4});
    REQUIRE(ship.effects().size() == 1);
    CHECK(ship.effects().list()[0].remainingTicks() == 3U);
    ship.effects().tick(0);
    CHECK(game.world.getRequired(ship, HP) == 98);
    Entity& bow = *ship.children().begin();
    CHECK(bow.getComponent(GUN)->ammo == 9);
    CHECK(bow.getComponent(GUN)->target == game.world.idOf(bow));
}

TEST_CASE("A snapshot of format 2 decodes whole, to its checksum") {
    std::ifstream file{SNAPSHOT, std::ios::binary};
    const std::string bytes{std::istreambuf_iterator<char>{file}, {}};
    Harbour game;
    Snapshot snapshot;
    game.wire.decode(std::as_bytes(std::span{bytes}), snapshot);
    game.schema.restore(game.world, snapshot);
    CHECK(game.checksum() == 0x2BAA6F33FD24C150U);
    game.checkAll();
}

} // namespace objects_stored_files_test
