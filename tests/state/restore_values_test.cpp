#include "fixture.hpp"

namespace restore_values_test {

using namespace state_fixture;

constexpr const char* LONG_NAME = "a name that is too long to be stored inline";

void populate(Scene& s) {
    const EntityId first = s.world.spawn(with(POS, {1, 2}), with(HEALTH, 10));
    const EntityId gap = s.world.spawn(with(POS, {3, 4}), with(HEALTH, 20));
    s.world.spawn(with(POS, {5, 6}), with(HEALTH, 30));
    s.world.spawn(with(NAME, LONG_NAME), with(TARGET, first));
    s.world.put(s.world.createEntity(), ARMOUR, 7);
    s.world.disposeEntity(gap);
    s.world.setContext(SCORE, 1);
}

/// Changes a little of everything, and returns all that it saw.
std::string play(Scene& s) {
    std::string seen = text(s.spawn(40));
    seen += text(s.world.spawn(with(HEALTH, 50), with(POS, {})));
    seen += text(s.world.idOf(s.world.createEntity()));
    for (const auto [id, health] : s.world.query(HEALTH)) {
        health += ++*s.world.getContext(SCORE);
        if (health % 3 == 0) {
            s.world.deferDisposeEntity(id);
            seen += text(s.world.deferSpawn(with(NAME, "ghost")));
        } else {
            s.world.deferSetComponent(id, ARMOUR, health);
        }
    }
    s.world.flush();
    return seen + s.values() + std::to_string(s.checksum());
}

TEST_CASE("after each of many restores, the same inputs give the same ids, visits and checksums") {
    Scene s{ANY_STORE_KIND};
    populate(s);
    const std::string values = s.values();
    const std::uint64_t checksum = s.checksum();
    const Snapshot snapshot = s.capture();
    CHECK(s.values() == values);
    const std::string first = play(s);
    const std::string second = play(s);
    REQUIRE(first != second);
    for (int round = 0; round < 4; ++round) {
        s.restore(snapshot);
        CHECK(s.values() == values);
        CHECK(s.checksum() == checksum);
        CHECK(play(s) == first);
        CHECK(play(s) == second);
    }
}

TEST_CASE("a snapshot holds the allocator, so freed ids are issued in the same order again") {
    Scene s;
    const Ids ids{s.spawn(0), s.spawn(1), s.spawn(2), s.spawn(3)};
    s.world.disposeEntity(ids[3]);
    s.world.disposeEntity(ids[1]);
    const Snapshot snapshot = s.capture();
    const Ids issued{s.spawn(4), s.spawn(5), s.spawn(6)};
    s.world.disposeEntity(issued[0]);
    s.world.disposeEntity(ids[0]);
    s.restore(snapshot);
    CHECK(!s.world.isAlive(ids[1]));
    CHECK(!s.world.isAlive(issued[1]));
    CHECK(Ids{s.spawn(4), s.spawn(5), s.spawn(6)} == issued);
}

TEST_CASE("a block that one future gave to some keys is free for others after a restore") {
    Scene s{ANY_STORE_KIND};
    const Snapshot blank = s.capture();
    const EntityId soldier = s.spawn(1);
    s.world.put(soldier, ARMOUR, 2);
    const Snapshot withSoldier = s.capture();
    s.restore(blank);
    CHECK(s.world.spawn(with(POS, {})) == soldier);
    CHECK(s.world.signatureOf(soldier).count() == 1);
    CHECK(s.spawn(3).index() != soldier.index());
    s.restore(withSoldier);
    CHECK(s.values() == "1/1 health1 0v1=1 armour1 0v1=2");
    CHECK(s.spawn(4).index() == 1);
    s.world.disposeEntity(soldier);
    CHECK(s.values() == "1/1 health1 1v1=4 armour0");
}

TEST_CASE("snapshots can be restored in any order, forwards too") {
    Scene s{ANY_STORE_KIND};
    populate(s);
    std::vector<Snapshot> snapshots;
    std::vector<std::string> next;
    for (int tick = 0; tick < 4; ++tick) {
        snapshots.push_back(s.capture());
        next.push_back(play(s));
    }
    for (const std::size_t tick : {0U, 3U, 1U, 1U, 2U, 0U}) {
        s.restore(snapshots[tick]);
        CHECK(play(s) == next[tick]);
    }
}

TEST_CASE("a survivor's values are overwritten where they are, removed or put back") {
    Scene s{ANY_STORE_KIND};
    const EntityId id = s.world.spawn(with(HEALTH, 1), with(NAME, LONG_NAME), with(POS, {1, 2}));
    const int* const health = s.world.get(id, HEALTH);
    const std::string* const name = s.world.get(id, NAME);
    const Signature signature = s.world.signatureOf(id);
    const std::string values = s.values();
    const Snapshot snapshot = s.capture();
    s.world.set(id, HEALTH, 2);
    s.world.set(id, NAME, "short");
    s.world.removeComponent(id, POS);
    s.world.put(id, ARMOUR, 3);
    s.restore(snapshot);
    CHECK(s.values() == values);
    CHECK(s.world.get(id, HEALTH) == health);
    CHECK(s.world.get(id, NAME) == name);
    CHECK(s.world.signatureOf(id) == signature);
}

TEST_CASE("disposal reaches a value that a restore put back") {
    Scene s{ANY_STORE_KIND};
    const EntityId id = s.spawn(1);
    s.world.put(id, ARMOUR, 2);
    s.world.put(id, NAME, LONG_NAME);
    const Snapshot snapshot = s.capture();
    s.world.disposeEntity(id);
    if (GENERATE(false, true)) {
        s.world.shrinkToFit();
    }
    s.restore(snapshot);
    CHECK(s.world.getRequired(id, NAME) == LONG_NAME);
    s.world.disposeEntity(id);
    CHECK(s.values() == "0/0 health0 armour0");
}

TEST_CASE("a restore undoes the effect of shrinkToFit on later ids") {
    Scene s{ANY_STORE_KIND};
    populate(s);
    s.world.disposeEntity(s.world.spawn(with(HEALTH, 1)));
    const Snapshot snapshot = s.capture();
    const std::string expected = play(s);
    s.restore(snapshot);
    s.world.shrinkToFit();
    s.restore(snapshot);
    CHECK(play(s) == expected);
}

TEST_CASE("listed World contexts are restored, set or not, and others are left alone") {
    Scene s;
    s.world.setContext(SCORE, 1);
    const Snapshot scoreOnly = s.capture();
    const int* const score = s.world.getContext(SCORE);
    *s.world.getContext(SCORE) = 2;
    s.world.setContext(LEVEL, LONG_NAME);
    s.world.setContext(VOLUME, 11);
    const Snapshot both = s.capture();
    s.restore(scoreOnly);
    CHECK(s.world.getContext(SCORE) == score);
    CHECK(s.values() == "0/0 health0 armour0 score=1");
    for (int round = 0; round < 2; ++round) {
        s.world.removeContext(SCORE);
        s.restore(both);
        CHECK(s.values() == std::string{"0/0 health0 armour0 score=2 level="} + LONG_NAME);
    }
    CHECK(*s.world.getContext(VOLUME) == 11);
}

TEST_CASE("objects hear of a context that a restore brings or takes") {
    Scene s;
    s.record(s.spawnUnder(s.spawn(1), 2), "gun");
    const Snapshot without = s.capture();
    s.world.setContext(SCORE, 1);
    const Snapshot with = s.capture();
    s.log.take();
    s.restore(with);
    CHECK(s.log.take().empty());
    s.restore(without);
    CHECK(s.log.take() == "gun:context(score)");
    s.restore(with);
    CHECK(s.log.take() == "gun:context(score)");
}

TEST_CASE("observers hear only of values that vanish or return, removals first") {
    Scene s{ANY_STORE_KIND};
    const Ids ids{s.spawn(1), s.spawn(2), s.spawn(3), s.spawn(4)};
    s.world.removeComponent(ids[3], HEALTH);
    const Snapshot snapshot = s.capture();
    s.spawn(5);
    s.world.set(ids[0], HEALTH, 10);
    s.world.removeComponent(ids[1], HEALTH);
    s.world.disposeEntity(ids[2]);
    s.world.put(ids[3], HEALTH, 40);
    s.observe(HEALTH);
    s.restore(snapshot);
    CHECK(s.log.take() == "-5 -40 +2 +3");
    s.restore(snapshot);
    CHECK(s.log.take().empty());
}

TEST_CASE("during a restore, observers see whole members and run under the guard") {
    Scene s{ANY_STORE_KIND};
    const EntityId parent = s.spawn(1);
    const EntityId id = s.world.spawn(with(HEALTH, 2), with(NAME, "old"));
    s.object(id).reparent(s.object(parent));
    s.world.setContext(SCORE, 5);
    const Snapshot snapshot = s.capture();
    s.world.disposeEntity(id);
    s.world.spawn(with(HEALTH, 3), with(NAME, "new"));
    s.world.setContext(SCORE, 6);
    const auto look = [&](EntityId seen, int&) {
        s.log.add(s.world.getRequired(seen, NAME) + (s.object(seen).parent() != nullptr ? ":nested" : ":root") +
                  std::to_string(*s.world.getContext(SCORE)));
        throws<InvalidOperation>({"defer"}, [&] { s.world.put(seen, ARMOUR, 1); });
    };
    s.world.onAdded(HEALTH, look);
    Subscription removals = s.world.onRemoved(HEALTH, look);
    s.restore(snapshot);
    removals.cancel();
    CHECK(s.log.take() == "new:root6 old:nested5");
}

inline constexpr ComponentKey<Counted> COUNTED{"counted"};
inline constexpr ComponentKey<OverAligned> ALIGNED{"aligned"};
inline constexpr ComponentKey<NonAssignable> FIXED{"fixed"};
inline constexpr ComponentKey<Empty> TAG{"tag"};

TEST_CASE("snapshots need only a copyable type, and destroy each copy") {
    int alive = 0;
    {
        Scene s{ANY_STORE_KIND};
        s.addStores(COUNTED, ALIGNED, FIXED, TAG);
        s.schema.add(COUNTED).add(ALIGNED).add(FIXED).add(TAG);
        const EntityId id =
            s.world.spawn(with(COUNTED, Counted{alive, 1}), with(ALIGNED, {2}), with(FIXED, {3}), with(TAG, {}));
        Snapshot snapshot = s.capture();
        s.schema.capture(s.world, snapshot);
        CHECK(alive == 2);
        if (GENERATE(false, true)) {
            s.world.disposeEntity(id);
        } else {
            s.world.set(id, FIXED, {30});
            s.world.set(id, COUNTED, Counted{alive, 10});
        }
        s.restore(snapshot);
        CHECK(alive == 2);
        CHECK(s.world.getRequired(id, COUNTED).value == 1);
        CHECK(s.world.getRequired(id, ALIGNED).value == 2);
        CHECK(s.world.getRequired(id, ALIGNED).isAligned());
        CHECK(s.world.getRequired(id, FIXED).value == 3);
        CHECK(s.world.get(id, TAG) != nullptr);
    }
    CHECK(alive == 0);
}

TEST_CASE("an observer sees a restore remove values key by key, in any kind of store") {
    Scene s{ANY_STORE_KIND};
    const EntityId id = s.world.spawn();
    const Snapshot snapshot = s.capture();
    s.world.put(id, HEALTH, 1);
    s.world.put(id, ARMOUR, 2);
    s.world.onRemoved(ARMOUR, [&](EntityId, int) { s.log.add(s.world.get(id, HEALTH) != nullptr ? "there" : "gone"); });
    s.restore(snapshot);
    CHECK(s.log.take() == "gone");
}

TEST_CASE("a context that a hook removes during a restore comes back") {
    Scene scene;
    scene.world.setContext(LEVEL, "cave");
    const Snapshot snapshot = scene.capture();
    scene.record(scene.spawn(1), "doomed");
    scene.log.when("doomed:dispose", [&] { scene.log.add(scene.world.removeContext(LEVEL).value_or("none")); });
    scene.restore(snapshot);
    CHECK_THAT(scene.log.take(), ContainsSubstring("cave"));
    REQUIRE(scene.world.getContext(LEVEL) != nullptr);
    CHECK(*scene.world.getContext(LEVEL) == "cave");
}

TEST_CASE("an instance that a hook defers during a restore is dropped, and takes no id") {
    Scene scene;
    scene.definitions.define("debris").set(HEALTH, 9);
    const Snapshot snapshot = scene.capture();
    const std::uint64_t checksum = scene.checksum();
    EntityId debris = scene.spawn(1);
    scene.record(debris, "doomed");
    scene.log.when("doomed:dispose", [&] { debris = scene.definitions.deferInstantiate(scene.world, "debris"); });
    scene.restore(snapshot);
    scene.world.flush();
    CHECK(debris == EntityId{});
    CHECK(scene.checksum() == checksum);
}

} // namespace restore_values_test
