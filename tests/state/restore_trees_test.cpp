#include "support/catch.hpp"
#include "support/recorder.hpp"
#include "support/refusal.hpp"

#include <gamekit/ecs/detail/validate.hpp>
#include <gamekit/gamekit.hpp>

#include <memory>
#include <string>
#include <vector>

namespace restore_trees_test {

using namespace gamekit;
using Ids = std::vector<EntityId>;

inline constexpr ComponentKey<int> MASS{"mass"};
inline constexpr ComponentKey<int> BODY{"body"};
inline constexpr ComponentKey<support::Recorder> RECORDER{"recorder"};
inline constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};

struct Game {
    Game() {
        schema.ignoreObjects().add(MASS).add(OWNED_BY).ignore(BODY).registerStores(world);
        world.registerStore(BODY);
        for (const char* name : {"gun", "tank"}) {
            definitions.define(name).set(MASS, 1).dress(
                [this, name](Entity& e) { e.addComponent(RECORDER, log, name); });
        }
        definitions.edit("tank").child("gun");
    }
    ~Game() { CHECK(detail::validate(world).empty()); }

    void capture() {
        schema.capture(world, snapshot);
        CHECK(schema.checksum(snapshot) == schema.checksum(world));
    }

    void restore() {
        log.take();
        schema.restore(world, snapshot);
        CHECK(schema.checksum(snapshot) == schema.checksum(world));
    }

    support::Log log;
    Schema schema;
    Definitions definitions;
    Snapshot snapshot;
    World world;
};

TEST_CASE("isReplaying is true in whatever a restore calls") {
    Game g;
    const EntityId early = g.definitions.instantiate(g.world, "gun");
    g.capture();
    g.world.disposeEntity(early);
    g.definitions.instantiate(g.world, "gun");
    std::string seen;
    const auto note = [&] { seen += g.world.isReplaying() ? 'y' : 'n'; };
    const ScopedSubscription added{g.world.onAdded(MASS, [&](EntityId, int&) { note(); })};
    const ScopedSubscription removed{g.world.onRemoved(MASS, [&](EntityId, int&) { note(); })};
    g.log.when("gun:activate", note);
    g.restore();
    note();
    CHECK(seen == "yyyn");
}

TEST_CASE("a returning tree is whole and dressed before any of it activates, also under a survivor") {
    Game g;
    const EntityId level = g.world.spawn();
    const EntityId tank = g.definitions.instantiate(g.world, "tank");
    g.world.reparent(tank, level);
    g.capture();
    g.world.disposeEntity(tank);
    g.restore();
    CHECK(g.log.take() == "tank:attach gun:attach tank:activate gun:activate");
}

TEST_CASE("active roots that had a parent are reparented one by one, after the values are back") {
    Game g;
    const EntityId hero = g.world.spawn();
    const Ids items{g.world.spawn(with(MASS, 1)), g.world.spawn(with(MASS, 2)), g.world.spawn(with(MASS, 3))};
    for (const EntityId item : items) {
        g.world.reparent(item, hero);
    }
    g.world.setActive(items[2], false);
    const bool objects = GENERATE(true, false);
    if (objects) {
        g.world.resolve(items[0])->addComponent(RECORDER, g.log, "a");
        g.world.resolve(items[2])->addComponent(RECORDER, g.log, "c");
    }
    g.capture();
    for (const EntityId item : {items[2], items[0]}) {
        g.world.unparent(item);
        g.world.setActive(item, true);
    }
    g.world.put(hero, MASS, 9);
    bool activeMeanwhile = false;
    const ScopedSubscription removed{
        g.world.onRemoved(MASS, [&](EntityId, int&) { activeMeanwhile = g.world.isActive(items[0]); })};
    g.restore();
    CHECK(activeMeanwhile);
    CHECK(g.log.take() == (objects ? "a:deactivate a:attach a:activate c:deactivate c:attach" : ""));
    CHECK(Ids(g.world.childrenOf(hero).begin(), g.world.childrenOf(hero).end()) == items);
}

TEST_CASE("a tree that a restore moves gets its hooks in the snapshot's sibling order") {
    Game g;
    const EntityId hero = g.world.spawn();
    const EntityId bag = g.world.spawn();
    const EntityId map = g.world.spawn();
    const EntityId key = g.world.spawn();
    g.world.reparent(bag, hero);
    g.world.reparent(map, bag);
    g.world.reparent(key, bag);
    g.world.resolve(map)->addComponent(RECORDER, g.log, "map");
    g.world.resolve(key)->addComponent(RECORDER, g.log, "key");
    g.capture();
    g.world.reparent(map, bag);
    g.world.unparent(bag);
    g.restore();
    CHECK(g.log.take() == "key:deactivate map:deactivate map:activate key:activate");
}

TEST_CASE("an unowned child keeps its place among members that return or move back") {
    Game g;
    const EntityPtr ship = g.world.createEntity();
    const Ids crew{g.world.spawn(), g.world.spawn(), g.world.spawn()};
    g.world.reparent(crew[0], ship);
    g.world.reparent(crew[1], ship);
    makeEntity()->attach(ship);
    g.world.reparent(crew[2], ship);
    g.capture();
    g.world.disposeEntity(crew[0]);
    g.world.reparent(crew[1], ship);
    g.restore();
    Ids order;
    for (Entity& child : ship->children()) {
        order.push_back(g.world.owns(child) ? g.world.idOf(child) : EntityId{});
    }
    CHECK(order == Ids{crew[0], crew[1], {}, crew[2]});
}

TEST_CASE("switches and trees of plain data come back, with no objects") {
    Game g;
    const Ids ids{g.world.spawn(), g.world.spawn(), g.world.spawn(), g.world.spawn()};
    g.world.reparent(ids[1], ids[0]);
    g.world.reparent(ids[2], ids[1]);
    g.world.reparent(ids[3], ids[0]);
    g.world.setActive(ids[1], false);
    g.capture();
    g.world.setActive(ids[1], true);
    g.world.setActive(ids[3], false);
    Snapshot later;
    g.schema.capture(g.world, later);
    CHECK(diff(g.snapshot, later)->message() == "entity 1v1, active: false vs true");
    if (GENERATE(false, true)) {
        g.world.disposeEntity(ids[0]);
    }
    g.restore();
    CHECK_FALSE(g.world.isActive(ids[2]));
    CHECK(g.world.isActive(ids[3]));
    g.world.setActive(ids[1], true);
    CHECK(g.world.isActive(ids[2]));
    CHECK_FALSE(detail::WorldAccess::core(g.world).objects.mayHaveAny());
}

TEST_CASE("commands for ignored stores are applied by the end of a restore, and no error advises any other") {
    Game g;
    int bodies = 0;
    std::string ignoredAdvice;
    std::string stateAdvice;
    const ScopedSubscription added{g.world.onAdded(MASS, [&](EntityId id, int&) {
        g.world.deferPutComponent(id, BODY, ++bodies);
        ignoredAdvice = support::messageOf<InvalidOperation>([&] { g.world.put(id, BODY, 0); });
        stateAdvice = support::messageOf<InvalidOperation>([&] { g.world.spawn(); });
        if (g.world.isReplaying()) {
            g.world.deferSetComponent(id, MASS, 99);
        }
    })};
    const ScopedSubscription removed{g.world.onRemoved(BODY, [&](EntityId, int&) { --bodies; })};
    const EntityId crate = g.world.spawn(with(MASS, 5));
    g.world.flush();
    g.capture();
    if (GENERATE(false, true)) {
        g.world.disposeEntity(crate);
    } else {
        g.world.removeComponent(crate, MASS); // its body stays, and makes way for the new one
    }
    g.restore();
    CHECK(bodies == 1);
    CHECK(g.world.get(crate, BODY) != nullptr);
    CHECK_FALSE(g.world.hasPendingCommands());
    CHECK_THAT(ignoredAdvice, ContainsSubstring("use deferPutComponent"));
    CHECK_THAT(stateAdvice, ContainsSubstring("dropped") && !ContainsSubstring("deferSpawn"));
}

TEST_CASE("relations come back both ways, and a restore cascades to no survivor") {
    Game g;
    const Ids ids{g.world.spawn(), g.world.spawn(), g.world.spawn(), g.world.spawn()};
    g.world.relate(ids[1], OWNED_BY, ids[0]);
    g.world.relate(ids[2], OWNED_BY, ids[0]);
    g.capture();
    g.world.relate(ids[1], OWNED_BY, ids[3]);
    Snapshot later;
    g.schema.capture(g.world, later);
    CHECK(diff(g.snapshot, later)->message() == "entity 1v1, \"ownedBy\": 0v1 vs 3v1");
    g.world.relate(ids[3], OWNED_BY, g.world.spawn());
    g.world.disposeEntity(ids[2]);
    const EntityPtr survivor = g.world.resolve(ids[3])->share();
    g.restore();
    CHECK(g.world.owns(survivor));
    CHECK(!g.world.targetOf(ids[3], OWNED_BY));
    CHECK(g.world.sourcesOf(ids[0], OWNED_BY).size() == 2);

    Game other;
    other.schema.restore(other.world, g.snapshot);
    other.world.disposeEntity(ids[0]);
    CHECK(other.world.memberCount() == 1);
}

TEST_CASE("a definition's dressers are freed once no member and no snapshot has them") {
    Game g;
    const auto asset = std::make_shared<int>();
    const auto spawnFromNewDefinitions = [&] {
        Definitions reloaded;
        reloaded.define("orc").dress([asset](Entity&) { ++*asset; });
        return reloaded.instantiate(g.world, "orc");
    };
    const EntityId first = spawnFromNewDefinitions();
    g.capture();
    g.world.disposeEntity(first);
    for (int reload = 0; reload < 500; ++reload) {
        g.world.disposeEntity(spawnFromNewDefinitions());
    }
    CHECK(asset.use_count() < 100);
    g.world.shrinkToFit();
    CHECK(asset.use_count() == 2);
    g.restore();
    CHECK(*asset == 502);
    CHECK(g.world.definitionOf(first) == "orc");
    g.snapshot = {};
    g.world.dispose();
    CHECK(asset.use_count() == 1);
}

} // namespace restore_trees_test
