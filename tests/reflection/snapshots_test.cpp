#include "fixture.hpp"

#include <string>
#include <vector>

namespace reflection_snapshots_test {

using namespace reflection_fixture;

std::string linesOf(const std::vector<Difference>& changes) {
    std::string lines = "\n";
    for (const Difference& change : changes) {
        lines += change.message() + '\n';
    }
    return lines;
}

TEST_CASE("a snapshot is read by path") {
    Scene scene;
    scene.all().plates = {{1}, {2}};
    const Snapshot snapshot = scene.capture();
    scene.world.disposeEntity(scene.ship);
    const EntityId heir = scene.world.spawn(with(HULL, {8}), with(ALL, {}), with(WORKER, {}), with(PACKED, {}));
    REQUIRE(heir.index() == scene.ship.index());
    CHECK(findIn(snapshot, scene.ship, "all.plates[1].hp").as<int>() == 2);
    CHECK(findIn(snapshot, scene.hero, "hull.hp").as<int>() == 3);
    CHECK(findIn(snapshot, {}, "match.to").as<double>() == 2);
    CHECK_FALSE(findIn(snapshot, heir, "hull.hp"));
    CHECK_FALSE(findIn(snapshot, {}, "hull.hp"));
    CHECK_FALSE(findIn(snapshot, scene.ship, "match.to"));
    CHECK_FALSE(findIn(snapshot, scene.hero, "all"));
    CHECK_FALSE(findIn(Snapshot{}, scene.ship, "hull"));
}

TEST_CASE("changesBetween lists each field that differs") {
    Scene scene;
    const EntityId doomed = scene.world.spawn(with(HULL, {}));
    scene.all().stock = {{"ore", 1}, {"tin", 2}};
    scene.all().shield = Plate{1};
    const Snapshot before = scene.capture();
    scene.world.getRequiredContext(MATCH).from = 0;
    scene.all().flag = true;
    scene.all().shield->hp = 2;
    scene.all().order = 5;
    scene.all().plates = {{4}};
    scene.all().stock = {{"gold", 7}, {"ore", 1}, {"tin", 3}};
    scene.world.getRequired(scene.ship, WORKER).seen.set(64);
    scene.world.removeComponent(scene.hero, HULL);
    scene.world.put(scene.hero, SECRET, {});
    scene.world.relate(scene.hero, OWNED_BY, scene.ship);
    scene.world.reparent(scene.hero, scene.ship);
    scene.world.setActive(scene.hero, false);
    scene.world.setSaveId(scene.hero, "hero");
    scene.world.disposeEntity(doomed);
    scene.world.spawn(with(HULL, {}));
    const Snapshot after = scene.capture();

    CHECK(linesOf(changesBetween(before, after)) == R"(
World, "match".from: 1.0 vs 0.0
entity 0v1, "all".flag: false vs true
entity 0v1, "all".shield.hp: 1 vs 2
entity 0v1, "all".order: <0> {} vs <1> 5
entity 0v1, "all".plates[0]: (absent) vs {hp: 4}
entity 0v1, "all".stock["gold"]: (absent) vs 7
entity 0v1, "all".stock["tin"]: 2 vs 3
entity 0v1, "worker".seen[1]: 0 vs 1
entity 1024v1, parent: null vs 0v1
entity 1024v1, active: true vs false
entity 1024v1, save id: "" vs "hero"
entity 1024v1, "hull": {hp: 3} vs (absent)
entity 1024v1, "secret": (absent) vs present
entity 1024v1, "ownedBy": (absent) vs 0v1
entity 1025v1, member: alive vs (absent)
entity 1025v2, member: (absent) vs alive
)");
    CHECK(changesBetween(before, after, {.most = 3}).size() == 3);
    CHECK(changesBetween(before, after, {.member = scene.hero}).size() == 6);
    CHECK(changesBetween(before, after, {.member = EntityId{}}).size() == 1);
    CHECK(changesBetween(before, after, {.endIndex = 1024}).size() == 8);
    CHECK(changesBetween(before, after, {.firstIndex = 1024, .endIndex = 1025}).size() == 6);
    CHECK_THROWS_AS(changesBetween(before, Snapshot{}), InvalidOperation);
    CHECK_THROWS_AS(changesBetween(before, Scene{}.capture()), InvalidOperation);
}

TEST_CASE("changesBetween pairs entries by key, in any order and with keys that repeat") {
    using Bids = std::multimap<int, int, std::greater<>>;
    static constexpr ComponentKey<Bids> BIDS{"bids"};
    Scene scene;
    scene.schema.add(BIDS).registerStores(scene.world);
    Bids& bids = scene.world.put(scene.ship, BIDS, {{9, 0}, {7, 1}, {7, 2}, {5, 3}, {1, 4}});
    scene.all().ranks = {1, 3, 4};
    const Snapshot before = scene.capture();
    bids = {{8, 0}, {7, 1}, {6, 0}, {5, 3}, {5, 5}, {1, 6}};
    scene.all().ranks = {2, 3};
    CHECK(linesOf(changesBetween(before, scene.capture())) == R"(
entity 0v1, "all".ranks[1]: 1 vs (absent)
entity 0v1, "all".ranks[2]: (absent) vs 2
entity 0v1, "all".ranks[4]: 4 vs (absent)
entity 0v1, "bids"[9]: 0 vs (absent)
entity 0v1, "bids"[8]: (absent) vs 0
entity 0v1, "bids"[7]: 2 vs (absent)
entity 0v1, "bids"[6]: (absent) vs 0
entity 0v1, "bids"[5]: (absent) vs 5
entity 0v1, "bids"[1]: 4 vs 6
)");
}

TEST_CASE("a snapshot's memory counts its members and what their values own") {
    Scene scene;
    CHECK(memoryOf(Snapshot{}) == 0);
    const std::size_t base = memoryOf(scene.capture());
    scene.all().log = {std::string(100'000, 'x')};
    scene.all().plates.resize(50'000);
    const std::size_t owning = memoryOf(scene.capture());
    CHECK(static_cast<double>(owning - base) == Approx(100'000 + (50'000 * sizeof(Plate))).epsilon(0.01));
    for (int count = 0; count < 10'000; ++count) {
        scene.world.spawn(with(HULL, {}));
    }
    CHECK(memoryOf(scene.capture()) - owning > 10'000 * (sizeof(Plate) + sizeof(EntityId)));
}

} // namespace reflection_snapshots_test
