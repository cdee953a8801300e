#include "fixture.hpp"

#include <utility>

namespace snapshot_test {

using namespace state_fixture;

TEST_CASE("a store that is neither added nor ignored is an error that names it") {
    Scene s;
    const Snapshot snapshot = s.capture();
    s.spawn(1);
    s.addStores(EXTRA);
    throws<MissingRegistration>({"Schema::capture", "extra", "ignore"}, [&] { static_cast<void>(s.capture()); });
    throws<MissingRegistration>({"Schema::restore", "extra"}, [&] { s.restore(snapshot); });
    throws<MissingRegistration>({"Schema::checksum", "extra"}, [&] { static_cast<void>(s.checksum()); });
    CHECK(s.world.memberCount() == 1);
    s.schema.ignore(EXTRA);
    s.restore(snapshot);
    CHECK(s.world.memberCount() == 0);
}

TEST_CASE("an added key needs a store, and an ignored one doesn't") {
    Scene s;
    Schema lenient = s.schema;
    CHECK(lenient.ignore(EXTRA).checksum(s.world) == s.checksum());
    s.schema.add(EXTRA);
    throws<MissingRegistration>({"Schema::capture", "extra"}, [&] { static_cast<void>(s.capture()); });
}

TEST_CASE("registerStores adds the stores that a World lacks, and keeps the others") {
    Scene s;
    const EntityId id = s.spawn(1);
    s.schema.add(EXTRA).registerStores(s.world);
    s.world.put(id, EXTRA, 2);
    World fresh;
    s.schema.registerStores(fresh);
    s.schema.restore(fresh, s.capture());
    CHECK(fresh.getRequired(id, HEALTH) == 1);
    CHECK(fresh.getRequired(id, EXTRA) == 2);
    CHECK(fresh.store(SPRITE) == nullptr);
}

TEST_CASE("a key is listed once") {
    Scene s;
    s.refuses<DuplicateRegistration>({"Schema::add", "health"}, [&] { s.schema.add(HEALTH); });
    s.refuses<DuplicateRegistration>({"Schema::add", "sprite"}, [&] { s.schema.add(SPRITE); });
    s.refuses<DuplicateRegistration>({"Schema::add", "score"}, [&] { s.schema.add(SCORE); });
    s.refuses<DuplicateRegistration>({"Schema::ignore", "health"}, [&] { s.schema.ignore(HEALTH); });
}

TEST_CASE("capture is refused while commands are pending, and keeps them and the older snapshot") {
    Scene s;
    const EntityId id = s.spawn(1);
    Snapshot snapshot = s.capture();
    s.world.deferDisposeEntity(id);
    s.refuses<InvalidOperation>({"Schema::capture", "flush"}, [&] { s.schema.capture(s.world, snapshot); });
    s.world.flush();
    CHECK(!s.world.isAlive(id));
    s.restore(snapshot);
    CHECK(s.world.isAlive(id));
}

TEST_CASE("capture and restore are refused under the guard, in a member's hook and after disposal") {
    Scene s;
    Snapshot snapshot = s.capture();
    const EntityPtr ship = s.record(s.spawn(1), "ship");
    int tries = 0;
    const auto tryBoth = [&] {
        ++tries;
        throws<InvalidOperation>({"Schema::capture"}, [&] { s.schema.capture(s.world, snapshot); });
        throws<InvalidOperation>({"Schema::restore"}, [&] { s.restore(snapshot); });
    };
    s.world.query(HEALTH).each([&](int&) { tryBoth(); });
    s.world.runPhase(tryBoth);
    s.log.when("ship:deactivate", tryBoth);
    ship->deactivate();
    CHECK(s.trees() == "1z");
    s.log.when("ship:dispose", tryBoth);
    s.restore(snapshot);
    s.world.dispose();
    tryBoth();
    CHECK(tries == 5);
}

TEST_CASE("a refused restore changes nothing and keeps pending commands") {
    Scene s;
    const Ids ids{s.spawn(1), s.spawn(2)};
    const Snapshot two = s.capture();
    s.world.disposeEntity(ids[0]);
    Schema other = s.schema;
    Snapshot otherKeys;
    static constexpr ContextKey<int> wind{"wind"};
    other.add(wind).capture(s.world, otherKeys);
    REQUIRE(s.world.resize(1));
    s.world.deferDisposeEntity(ids[1]);
    s.refuses<InvalidOperation>({"Schema::restore", "empty"}, [&] { s.restore(Snapshot{}); });
    s.refuses<InvalidOperation>({"wind", "other keys"}, [&] { s.restore(otherKeys); });
    s.refuses<InvalidOperation>({"other keys"}, [&] { other.restore(s.world, two); });
    s.refuses<CapacityExceeded>({"2 members", "resize"}, [&] { s.restore(two); });
    CHECK(s.world.isPendingDispose(ids[1]));
    REQUIRE(s.world.resize(2));
    s.restore(two);
    CHECK(!s.world.trySpawn(with(HEALTH, 3)));
}

TEST_CASE("a snapshot can be copied, moved and reused") {
    Scene s{ANY_STORE_KIND};
    Snapshot snapshot;
    CHECK(snapshot.empty());
    const EntityId id = s.world.spawn(with(HEALTH, 1), with(NAME, "first"));
    s.spawnUnder(id, 2);
    const std::string first = s.values();
    s.schema.capture(s.world, snapshot);
    Snapshot copy = snapshot;
    s.world.disposeEntity(id);
    s.schema.capture(s.world, snapshot);
    const Snapshot moved = std::move(copy);
    CHECK(copy.empty()); // NOLINT(bugprone-use-after-move)
    CHECK(moved.memberCount() == 2);
    s.restore(moved);
    CHECK(s.values() == first);
    CHECK(!snapshot.empty());
    s.restore(snapshot);
    CHECK(s.values() == "0/0 health0 armour0");

    Scene other{StoreKind::Pooled, Registration::Backwards};
    other.world.spawn(with(POS, {}), with(NAME, "other"));
    other.schema.capture(other.world, snapshot);
    s.restore(snapshot);
    CHECK(s.values() == other.values());
}

TEST_CASE("a snapshot outlives its World and restores into one with other stores in another order") {
    Snapshot snapshot;
    std::string values;
    std::uint64_t checksum = 0;
    Ids next;
    const auto spawnMore = [](Scene& s) {
        return Ids{s.spawn(8), s.world.spawn(with(TARGET, {}), with(HEALTH, 9)), s.world.spawn(with(POS, {}))};
    };
    {
        Scene source{ANY_STORE_KIND};
        const EntityId prey = source.spawn(1);
        source.world.disposeEntity(source.spawn(0));
        source.world.setSaveId(source.world.spawn(with(HEALTH, 2), with(TARGET, prey)), "hunter");
        source.world.put(source.spawnUnder(prey, 3), NAME, "cub");
        source.object(prey).deactivate();
        source.world.setContext(LEVEL, "forest");
        snapshot = source.capture();
        values = source.values();
        checksum = source.checksum();
        next = spawnMore(source);
    }
    Scene s{ANY_STORE_KIND, Registration::Backwards};
    s.world.spawn(with(POS, {}), with(SPRITE, 1));
    s.world.setContext(SCORE, 1);
    for (int round = 0; round < 2; ++round) {
        s.restore(snapshot);
        CHECK(s.values() == values);
        CHECK(s.checksum() == checksum);
        CHECK(s.trees() == "1z(3z) 2");
        CHECK(s.world.getRequired(s.world.getRequired(s.world.findBySaveId("hunter"), TARGET), HEALTH) == 1);
        CHECK(s.world.storeRequired(SPRITE).size() == 0);
        CHECK(spawnMore(s) == next);
    }
}

TEST_CASE("another World's snapshot disposes every member, even one that looks the same") {
    Scene source;
    Scene s;
    const EntityId theirs = source.spawn(1);
    const EntityId ours = s.spawn(1);
    const Snapshot own = s.capture();
    const EntityPtr object = s.record(ours, "ours");
    s.world.put(ours, SPRITE, 1);
    s.observe(HEALTH);
    s.restore(source.capture());
    CHECK(s.log.take() == "ours:deactivate -1 ours:dispose +1");
    CHECK(!s.world.isAlive(ours));
    CHECK(s.world.get(theirs, SPRITE) == nullptr);
    CHECK(source.world.isAlive(theirs));

    const EntityPtr adopted = s.object(theirs).share();
    s.restore(s.capture());
    CHECK(s.world.resolve(theirs) == adopted.get());
    s.restore(own);
    CHECK(s.world.isAlive(ours));
    CHECK(!s.world.isAlive(theirs));
    CHECK(adopted->state() == EntityState::Disposed);
}

TEST_CASE("a snapshot that is reused for another World keeps nothing of the first") {
    // The histories are equally long, so only the World tells their records apart.
    const auto play = [](Scene& scene, std::size_t victim) {
        const Ids ids{scene.spawn(1), scene.spawn(2)};
        scene.world.disposeEntity(ids[victim]);
        scene.spawn(3);
    };
    Scene first;
    Scene second;
    play(first, 1);
    play(second, 0);
    Snapshot snapshot = first.capture();
    second.schema.capture(second.world, snapshot);
    Scene third;
    third.restore(snapshot);
    CHECK(third.trees() == "2 3");
    CHECK(third.checksum() == second.checksum());
}

TEST_CASE("a snapshot that is reused for a Schema with more keys holds them all") {
    World small;
    small.registerStore(NAME);
    small.spawn(with(NAME, "Ada"));
    Schema names;
    names.add(NAME);
    Snapshot snapshot;
    names.capture(small, snapshot);

    Scene scene;
    scene.world.put(scene.spawn(1), NAME, "Grace");
    const std::string captured = scene.values();
    scene.schema.capture(scene.world, snapshot);
    scene.spawn(2);
    scene.restore(snapshot);
    CHECK(scene.values() == captured);
}

} // namespace snapshot_test
