#include "fixture.hpp"

#include <gamekit/ecs/detail/validate.hpp>

#include <algorithm>
#include <random>
#include <set>
#include <vector>

namespace relations_test {

using namespace ecs_fixture;

inline constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};
inline constexpr RelationKey AIMS_AT{"aimsAt"};
inline constexpr RelationKey UNKNOWN{"unknown"};

struct Party : Scene {
    Party() {
        world.registerRelation(OWNED_BY);
        world.registerRelation(AIMS_AT);
    }
    ~Party() { CHECK(detail::validate(world).empty()); }

    [[nodiscard]] Ids sources(EntityId target, const RelationKey& key) const {
        Ids ids;
        for (const EntityId source : world.sourcesOf(target, key)) {
            ids.push_back(source);
        }
        return ids;
    }

    EntityId hero = world.spawn(with(HEALTH, 1));
    EntityId orc = world.spawn(with(HEALTH, 2));
    EntityId sword = world.spawn(with(HEALTH, 3));
    EntityId gem = world.spawn(with(HEALTH, 4));
};

TEST_CASE("a source has one target for each key, and a target's sources ascend") {
    Party p;
    World& world = p.world;
    world.relate(p.gem, OWNED_BY, p.hero);
    world.relate(p.sword, OWNED_BY, p.orc);
    world.relate(p.sword, OWNED_BY, p.hero);
    world.relate(p.sword, AIMS_AT, p.orc);
    CHECK(world.targetOf(p.sword, OWNED_BY) == p.hero);
    CHECK(p.sources(p.hero, OWNED_BY) == Ids{p.sword, p.gem});
    CHECK(world.sourcesOf(p.hero, OWNED_BY).size() == 2);
    CHECK(world.sourcesOf(p.orc, OWNED_BY).empty());
    CHECK(idsOf(world.query(HEALTH).without(OWNED_BY)) == Ids{p.hero, p.orc});
    world.unrelate(p.sword, OWNED_BY);
    world.unrelate(p.sword, OWNED_BY);
    CHECK(!world.targetOf(p.sword, OWNED_BY));
    CHECK(world.targetOf(p.sword, AIMS_AT) == p.orc);
    world.disposeEntity(p.gem);
    CHECK(world.sourcesOf(p.hero, OWNED_BY).empty());
    CHECK(!world.targetOf(p.sword, UNKNOWN));
    CHECK(world.sourcesOf(p.orc, UNKNOWN).empty());
}

TEST_CASE("misuse of a relation is refused by name") {
    Party p;
    World& world = p.world;
    throws<DuplicateRegistration>({"registerRelation", "aimsAt"}, [&] { world.registerRelation(AIMS_AT); });
    throws<MissingRegistration>({"registerRelation", "unknown"}, [&] { world.relate(p.gem, UNKNOWN, p.hero); });
    throws<StaleHandle>({"World::relate", "target"}, [&] { world.relate(p.gem, AIMS_AT, p.staleId()); });
    throws<StaleHandle>({"World::relate"}, [&] { world.relate(EntityId{}, AIMS_AT, p.hero); });
    world.runPhase([&] {
        throws<InvalidOperation>({"deferRelate"}, [&] { world.relate(p.gem, AIMS_AT, p.hero); });
        throws<InvalidOperation>({"deferUnrelate"}, [&] { world.unrelate(p.gem, AIMS_AT); });
    });
    world.deferUnrelate(p.gem, UNKNOWN);
    p.rejectsBatch({"deferUnrelate", "registerRelation"});
    World other;
    world.deferRelate(p.gem, AIMS_AT, other.spawn());
    p.rejectsBatch({"deferRelate", "never"});
}

TEST_CASE("a target's going unrelates or disposes its sources, once each, even round a cycle") {
    Party p;
    World& world = p.world;
    const EntityId archer = world.spawn();
    const EntityId chip = world.spawn(with(HEALTH, 5));
    world.reparent(chip, p.gem);
    world.relate(archer, AIMS_AT, chip);
    world.relate(p.gem, OWNED_BY, p.hero);
    world.relate(p.sword, OWNED_BY, p.hero);
    world.relate(p.orc, OWNED_BY, p.sword);
    world.relate(p.hero, OWNED_BY, p.orc);
    Ids order;
    const ScopedSubscription watching{world.onRemoved(HEALTH, [&](EntityId id, int&) { order.push_back(id); })};
    switch (GENERATE(0, 1, 2, 3)) {
    case 0:
        world.disposeEntity(p.hero);
        break;
    case 1:
        world.resolve(p.hero)->dispose();
        break;
    case 2:
        world.removeEntity(p.hero);
        break;
    default:
        world.deferDisposeEntity(p.hero);
        world.flush();
    }
    CHECK(order == Ids{p.hero, p.sword, chip, p.gem, p.orc});
    CHECK(world.isAlive(archer));
    CHECK(!world.targetOf(archer, AIMS_AT));
}

TEST_CASE("a loop over childrenOf goes on when a cascade takes the next child too") {
    Party p;
    World& world = p.world;
    const EntityId boot = world.spawn();
    const EntityId hat = world.spawn();
    for (const EntityId child : {boot, p.sword, p.gem, hat, p.orc}) {
        world.reparent(child, p.hero);
    }
    world.relate(p.gem, OWNED_BY, p.sword);
    if (GENERATE(false, true)) {
        world.relate(boot, OWNED_BY, p.sword);
    }
    Ids seen;
    for (const EntityId child : world.childrenOf(p.hero)) {
        seen.push_back(child);
        if (child == p.sword) {
            world.disposeEntity(child);
        }
    }
    CHECK(seen == Ids{boot, p.sword, hat, p.orc});
}

TEST_CASE("a destructor may settle in the middle of a cascade") {
    struct Tidy : Entity {
        explicit Tidy(World& owner) : world{&owner} {}
        ~Tidy() override { world->settle(); }
        World* world;
    };
    Party p;
    const EntityId bag = p.world.adoptEntity(makeEntity<Tidy>(p.world));
    p.world.relate(bag, OWNED_BY, p.hero);
    p.world.relate(p.gem, OWNED_BY, bag);
    p.world.disposeEntity(p.hero);
    CHECK(idsOf(p.world.query(HEALTH)) == Ids{p.orc, p.sword});
}

TEST_CASE("the preflight predicts a cascade") {
    Party p;
    World& world = p.world;
    world.relate(p.sword, OWNED_BY, p.hero);
    const auto doomThenArm = [&](MemberRef armed) {
        world.deferDisposeEntity(p.hero);
        world.deferPutComponent(armed, ARMOUR, 1);
    };
    doomThenArm(p.sword);
    p.rejectsBatch({"deferPutComponent", "stale"});
    const EntityPtr newcomer = world.deferCreateEntity();
    world.deferRelate(p.gem, OWNED_BY, p.sword);
    world.deferRelate(newcomer, OWNED_BY, p.gem);
    doomThenArm(newcomer);
    p.rejectsBatch({"deferPutComponent", "stale"});
    world.deferRelate(p.sword, OWNED_BY, p.orc);
    doomThenArm(p.sword);
    world.flush();
    CHECK(world.getRequired(p.sword, ARMOUR) == 1);
}

TEST_CASE("a deferred relate to a target that has gone does what its going would have") {
    Party p;
    World& world = p.world;
    world.relate(p.gem, AIMS_AT, p.orc);
    world.deferDisposeEntity(p.hero);
    world.deferRelate(p.sword, OWNED_BY, p.hero);
    world.deferRelate(p.gem, AIMS_AT, p.hero);
    world.deferSetComponent(p.sword, HEALTH, 9);
    world.flush();
    CHECK(idsOf(world.query(HEALTH)) == Ids{p.orc, p.gem});
    CHECK(!world.targetOf(p.gem, AIMS_AT));
}

TEST_CASE("a cascade into a tree whose hooks are running waits for the flush") {
    Party p;
    const EntityPtr lamp = p.recording("lamp");
    p.world.relate(lamp, OWNED_BY, p.hero);
    p.log.when("lamp:deactivate", [&] { p.world.disposeEntity(p.hero); });
    lamp->deactivate();
    CHECK(p.world.isAlive(lamp));
    CHECK(p.world.hasPendingCommands());
    p.world.flush();
    CHECK(lamp->state() == EntityState::Disposed);
    CHECK_FALSE(p.world.hasPendingCommands());
}

TEST_CASE("a long list of sources stays in order, and a loop may change it") {
    Party p;
    World& world = p.world;
    Ids all(3000);
    std::generate(all.begin(), all.end(), [&] { return world.spawn(); });
    std::set<EntityId> expected;
    std::minstd_rand random{7};
    for (int step = 0; step < 12000; ++step) {
        const EntityId source = all[random() % all.size()];
        if (random() % 12000 > static_cast<unsigned>(step) / 2) {
            world.relate(source, AIMS_AT, p.orc);
            expected.insert(source);
        } else {
            world.unrelate(source, AIMS_AT);
            expected.erase(source);
        }
    }
    world.shrinkToFit();
    Ids seen;
    for (const EntityId source : world.sourcesOf(p.orc, AIMS_AT)) {
        seen.push_back(source);
        world.relate(source, AIMS_AT, p.hero);
    }
    CHECK(seen == Ids(expected.begin(), expected.end()));
    CHECK(p.sources(p.hero, AIMS_AT) == seen);
    CHECK(world.sourcesOf(p.orc, AIMS_AT).empty());
}

TEST_CASE("a deep cascade needs no stack") {
    Party p;
    EntityId owner = p.hero;
    for (int link = 0; link < 100000; ++link) {
        const EntityId owned = p.world.spawn();
        p.world.relate(owned, OWNED_BY, std::exchange(owner, owned));
    }
    p.world.disposeEntity(p.hero);
    CHECK(p.world.memberCount() == 3);
}

} // namespace relations_test
