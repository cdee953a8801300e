#include "fixture.hpp"

namespace restore_members_test {

using namespace state_fixture;

TEST_CASE("a survivor keeps its object, local parts and ignored components, and runs no hook") {
    Scene s{ANY_STORE_KIND};
    const EntityId id = s.world.spawn(with(HEALTH, 1), with(SPRITE, 1));
    const EntityId late = s.spawnUnder(id, 2);
    const Snapshot snapshot = s.capture();
    const EntityPtr object = s.record(id, "ship");
    s.record(late, "gun");
    makeEntity()->attach(object);
    s.world.set(id, SPRITE, 5);
    s.world.put(late, SPRITE, 6);
    s.restore(snapshot);
    s.restore(snapshot);
    CHECK(s.world.resolve(id) == object.get());
    CHECK(s.world.idOf(object) == id);
    CHECK(object->getComponent(RECORDER) != nullptr);
    CHECK(s.trees() == "1(2 ?)");
    CHECK(s.world.getRequired(id, SPRITE) == 5);
    CHECK(s.world.getRequired(late, SPRITE) == 6);
    CHECK(s.log.take().empty());
}

TEST_CASE("a member of the abandoned future is disposed normally") {
    Scene s{ANY_STORE_KIND};
    const Snapshot snapshot = s.capture();
    const EntityId id = s.world.spawn(with(HEALTH, 1), with(SPRITE, 2));
    const EntityId bare = s.spawn(3);
    s.world.put(bare, SPRITE, 4);
    const EntityPtr object = s.record(id, "ship");
    s.observe(SPRITE);
    s.restore(snapshot);
    CHECK(s.log.take() == "ship:deactivate -2 ship:dispose -4");
    CHECK(object->state() == EntityState::Disposed);
    CHECK(!s.world.isAlive(id));
    CHECK(s.world.storeRequired(SPRITE).size() == 0);
    CHECK(s.values() == "0/0 health0 armour0");
}

TEST_CASE("an abandoned member with no object leaves nothing in an ignored store") {
    Scene s{ANY_STORE_KIND};
    const EntityId survivor = s.world.spawn(with(HEALTH, 1), with(SPRITE, 1));
    const Snapshot snapshot = s.capture();
    s.world.spawn(with(HEALTH, 2), with(SPRITE, 2));
    s.world.put(s.spawn(3), SPRITE, 3);
    s.restore(snapshot);
    CHECK(s.world.storeRequired(SPRITE).snapshotIds() == Ids{survivor});
    CHECK(s.world.query(SPRITE).count() == 1);
}

TEST_CASE("a returning member has its old id, a new active object and no ignored components") {
    Scene s{ANY_STORE_KIND};
    const EntityId id = s.world.spawn(with(HEALTH, 1), with(SPRITE, 2));
    const EntityPtr former = s.record(id, "ship");
    const Snapshot snapshot = s.capture();
    if (GENERATE(false, true)) {
        s.world.disposeEntity(id);
    } else {
        s.world.removeEntity(id);
    }
    s.log.take();
    s.restore(snapshot);
    CHECK(s.trees() == "1");
    CHECK(s.world.resolve(id) != former.get());
    CHECK(!s.world.owns(former));
    CHECK(s.object(id).getComponent(RECORDER) == nullptr);
    CHECK(s.world.get(id, SPRITE) == nullptr);
    CHECK(s.log.take().empty());

    const EntityPtr second = s.object(id).share();
    s.restore(snapshot);
    CHECK(s.world.resolve(id) == second.get());
}

TEST_CASE("two futures that issue one id don't share its object or ignored components") {
    Scene s{ANY_STORE_KIND};
    s.spawn(0);
    const Snapshot fork = s.capture();
    const EntityId id = s.spawn(1);
    const Snapshot firstFuture = s.capture();
    s.restore(fork);
    REQUIRE(s.spawn(1) == id);
    const Snapshot secondFuture = s.capture();
    s.observe(HEALTH);
    for (const Snapshot* other : {&firstFuture, &secondFuture, &firstFuture}) {
        s.world.put(id, SPRITE, 9);
        const EntityPtr twin = s.record(id, "twin");
        const std::uint64_t checksum = s.checksum();
        s.restore(*other);
        CHECK(s.log.take() == "twin:deactivate -1 twin:dispose +1");
        CHECK(s.world.resolve(id) != twin.get());
        CHECK(s.world.get(id, SPRITE) == nullptr);
        CHECK(s.checksum() == checksum);
    }
}

TEST_CASE("two futures that issue one id to plain data don't share ignored components") {
    Scene s;
    const Snapshot fork = s.capture();
    const EntityId id = s.world.spawn(with(HEALTH, 1), with(SPRITE, 1));
    const Snapshot firstFuture = s.capture();
    s.restore(fork);
    REQUIRE(s.world.spawn(with(HEALTH, 1), with(SPRITE, 2)) == id);
    s.restore(firstFuture);
    CHECK(s.world.get(id, SPRITE) == nullptr);
    CHECK(s.world.getRequired(id, HEALTH) == 1);
}

TEST_CASE("parents, sibling order, root order and activity are restored") {
    Scene s;
    const EntityId one = s.spawn(1);
    const EntityId two = s.spawnUnder(one, 2);
    const EntityId three = s.spawnUnder(one, 3);
    const EntityId four = s.spawnUnder(three, 4);
    const EntityId five = s.spawn(5);
    const EntityId six = s.spawnUnder(five, 6);
    s.spawn(7);
    s.object(five).deactivate();
    const std::uint64_t checksum = s.checksum();
    const Snapshot snapshot = s.capture();
    const auto move = [&](EntityId child, EntityId parent) { s.object(child).reparent(s.object(parent)); };
    const std::vector<std::function<void()>> changes{
        [&] { move(two, five), move(two, one); },
        [&] { s.object(three).detach(), move(one, four); },
        [&] { s.object(five).activate(), s.object(one).deactivate(); },
        [&] { move(one, five), s.object(one).detach(), s.object(one).activate(); },
        [&] { move(six, four), move(five, two); },
        [&] { s.world.disposeEntity(one); },
        [&] { s.world.disposeEntity(two), s.world.disposeEntity(five); },
        [&] { move(four, two), s.world.disposeEntity(three); },
        [&] { move(one, s.spawnUnder(s.spawn(8), 9)); },
        [&] { move(four, s.spawnUnder(three, 8)); },
    };
    for (std::size_t change = 0; change < changes.size(); ++change) {
        CAPTURE(change);
        changes[change]();
        const std::string changed = s.trees();
        const Snapshot future = s.capture();
        s.restore(snapshot);
        CHECK(s.trees() == "1(2 3(4)) 5z(6z) 7");
        s.restore(future);
        CHECK(s.trees() == changed);
        s.restore(snapshot);
        CHECK(s.checksum() == checksum);
        CHECK(s.world.entityCount() == 3);
        CHECK(s.world.query(HEALTH).activeOnly().count() == 5);
    }
    s.spawn(8);
    CHECK(s.trees() == "1(2 3(4)) 5z(6z) 7 8");
}

TEST_CASE("a survivor whose place or activity is restored runs the hooks for that") {
    Scene s;
    const EntityId ship = s.spawn(1);
    const EntityId gun = s.spawnUnder(ship, 2);
    const EntityPtr object = s.record(gun, "gun");
    const Snapshot snapshot = s.capture();
    s.object(ship).deactivate();
    const Snapshot inactive = s.capture();
    s.log.take();
    s.restore(snapshot);
    CHECK(s.log.take() == "gun:activate");
    s.restore(inactive);
    CHECK(s.log.take() == "gun:deactivate");
    s.restore(snapshot);

    object->reparent(s.object(s.spawn(3)));
    s.log.take();
    s.restore(snapshot);
    CHECK(s.log.take() == "gun:deactivate gun:detach gun:attach gun:activate");
    CHECK(object->parent() == s.world.resolve(ship));
}

TEST_CASE("a chain 5,000 deep is captured, dropped and restored") {
    Scene s;
    const Snapshot blank = s.capture();
    const EntityId leaf = s.spawn(0);
    s.object(leaf).deactivate();
    EntityId last = leaf;
    for (int depth = 1; depth < 5000; ++depth) {
        last = s.spawnUnder(last, depth);
    }
    const std::uint64_t checksum = s.checksum();
    const Snapshot snapshot = s.capture();
    s.restore(blank);
    CHECK(s.world.memberCount() == 0);
    s.restore(snapshot);
    CHECK(s.checksum() == checksum);
    CHECK(s.world.getRequired(*s.object(last).parent(), HEALTH) == 4998);
}

TEST_CASE("save ids are restored") {
    Scene s;
    const EntityId hero = s.spawn(1);
    const EntityId boss = s.spawn(2);
    s.world.setSaveId(hero, "hero");
    s.world.setSaveId(boss, "boss");
    const Snapshot snapshot = s.capture();
    for (int round = 0; round < 2; ++round) {
        s.world.disposeEntity(boss);
        s.world.setSaveId(hero, "boss");
        s.world.setSaveId(s.spawn(3), "minion");
        const EntityId late = s.spawn(4);
        CHECK(s.world.saveIdOf(late).empty());
        s.world.setSaveId(late, "late");
        s.restore(snapshot);
        CHECK(s.world.findBySaveId("boss") == boss);
        CHECK(s.world.saveIdOf(hero) == "hero");
        CHECK(!s.world.findBySaveId("minion"));
    }
}

TEST_CASE("a restore discards pending commands, and those that its hooks and observers defer") {
    Scene s;
    const EntityId id = s.spawn(1);
    const std::uint64_t checksum = s.checksum();
    const Snapshot snapshot = s.capture();
    const EntityId next = s.spawn(2);
    s.record(next, "doomed");
    s.log.when("doomed:dispose", [&] { s.world.deferSetComponent(id, ARMOUR, 1); });
    s.world.onRemoved(HEALTH, [&](EntityId, int&) { s.world.deferSpawn(with(HEALTH, 9)); });
    s.world.deferDisposeEntity(id);
    const EntityId reserved = s.world.deferSpawn(with(POS, {}));
    const EntityPtr waiting = s.world.deferCreateEntity();
    s.restore(snapshot);
    CHECK(!s.log.isWaiting());
    CHECK(!s.world.isPendingDispose(id));
    s.world.flush();
    CHECK(s.checksum() == checksum);
    CHECK(!s.world.isAlive(reserved));
    CHECK(!s.world.owns(waiting));
    CHECK(s.world.deferSpawn(with(HEALTH, 2)) == next);
    s.world.flush();
    CHECK(s.world.isAlive(next));
}

TEST_CASE("a hook or observer that throws doesn't stop a restore") {
    Scene s{ANY_STORE_KIND};
    const EntityId returning = s.spawn(1);
    const std::uint64_t checksum = s.checksum();
    const Snapshot snapshot = s.capture();
    s.record(s.spawn(2), "a");
    s.record(s.spawn(3), "b");
    s.world.disposeEntity(returning);
    s.observe(HEALTH);
    s.log.when(GENERATE("a:deactivate", "-2", "a:dispose", "+1"), [] { throw Boom{}; });
    CHECK_THROWS_AS(s.restore(snapshot), Boom);
    CHECK(s.log.take() == "a:deactivate -2 a:dispose b:deactivate -3 b:dispose +1");
    CHECK(s.checksum() == checksum);
    CHECK(s.world.isAlive(s.spawn(4)));
}

TEST_CASE("a hook can't capture into the snapshot that is being restored") {
    Scene s{StoreKind::Paged};
    Scene other{StoreKind::Paged};
    other.spawn(7);
    const std::uint64_t checksum = s.checksum();
    Snapshot snapshot = s.capture();
    s.record(s.spawn(2), "a");
    s.log.when("a:dispose", [&] { other.schema.capture(other.world, snapshot); });
    CHECK_THROWS_AS(s.restore(snapshot), InvalidOperation);
    CHECK(s.checksum() == checksum);
    CHECK(snapshot.memberCount() == 0);
    other.schema.capture(other.world, snapshot);
    CHECK(snapshot.memberCount() == 1);
}

TEST_CASE("a hook can't take away the capacity that a restore has counted on") {
    Scene s{StoreKind::Paged};
    REQUIRE(s.world.resize(2));
    const EntityId first = s.spawn(1);
    const EntityId second = s.spawn(2);
    const Snapshot snapshot = s.capture();
    s.world.disposeEntity(first);
    s.world.disposeEntity(second);
    s.record(s.spawn(3), "a");
    s.log.when("a:dispose", [&] { s.world.resize(1); });
    CHECK_THROWS_AS(s.restore(snapshot), InvalidOperation);
    CHECK(s.world.memberCount() == 2);
    CHECK(s.world.capacity() == 2);
    CHECK(!s.world.trySpawn());
}

TEST_CASE("an id that two futures issue names two members, wherever in a block it lies") {
    const int elders = GENERATE(63, 64, 127, 1023, 1024);
    CAPTURE(elders);
    Scene scene;
    EntityId elder;
    for (int health = 0; health < elders; ++health) {
        elder = scene.spawn(health);
    }
    const EntityPtr survivor = scene.record(elder, "elder");
    const Snapshot fork = scene.capture();
    const EntityId id = scene.spawn(-1);
    const Snapshot firstFuture = scene.capture();
    scene.restore(fork);
    REQUIRE(scene.spawn(-2) == id);
    const EntityPtr namesake = scene.record(id, "namesake");
    scene.restore(firstFuture);
    CHECK(namesake->state() == EntityState::Disposed);
    CHECK(scene.world.resolve(elder) == survivor.get());
}

TEST_CASE("a member that came from another World doesn't survive a return to this World's past") {
    Scene host;
    const EntityId id = host.spawn(1);
    const Snapshot start = host.capture();
    Scene guest;
    // One restore each, so that the two Worlds' counts of restores agree.
    host.restore(start);
    guest.restore(start);
    const Snapshot past = guest.capture();
    guest.restore(host.capture());
    const EntityPtr newcomer = guest.record(id, "newcomer");
    guest.restore(past);
    CHECK(newcomer->state() == EntityState::Disposed);
    CHECK(guest.world.isAlive(id));
}

} // namespace restore_members_test
