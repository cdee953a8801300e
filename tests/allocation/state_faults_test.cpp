#include "support/catch.hpp"
#include "trials.hpp"

namespace state_faults_test {

using namespace faults;
using enum Promise;

void captureAndDiverge(Scene& s) {
    const EntityId cruiser = s.definitions.instantiate(s.world, "cruiser");
    s.world.setSaveId(cruiser, "flagship");
    s.world.resolve(s.pebble)->deactivate();
    s.schema.capture(s.world, s.snapshot);
    s.world.disposeEntity(cruiser);
    s.world.disposeEntity(s.pebble);
    s.world.shrinkToFit();
    s.world.removeComponent(s.ship, CARGO);
    s.world.put(s.ship, SPARE, Fragile{30});
    s.world.set(s.rock, CARGO, Fragile{31});
    s.world.removeContext(RULES);
    s.world.setContext(WEATHER, Fragile{32});
    s.made = s.world.createEntity();
    s.turret->reparent(s.made);
    s.world.deferDisposeEntity(s.rock);
}

bool membersAreBack(Scene& s, World& world) {
    const bool back = world.memberCount() == s.snapshot.memberCount() && world.isAlive(s.pebble);
    Snapshot again;
    s.schema.restore(world, s.snapshot);
    s.schema.capture(world, again);
    return back && !diff(again, s.snapshot);
}

TEST_CASE("a restore that runs out of memory changes nothing, and one whose move fails restores the rest") {
    failEveryStep({
        {"restore", [](Scene& s) { s.schema.restore(s.world, s.snapshot); }, UnchangedOrAsStated, captureAndDiverge,
         [](Scene& s) { return s.turret->parent() == s.ship.get() && membersAreBack(s, s.world); }},
        {"restore into another World", [](Scene& s) { s.schema.restore(s.empty, s.snapshot); }, UnchangedOrAsStated,
         captureAndDiverge, [](Scene& s) { return membersAreBack(s, s.empty); }},
    });
}

void captureOrBeEmpty(Scene& s) {
    try {
        s.schema.capture(s.world, s.snapshot);
    } catch (...) {
        s.note("members", static_cast<long long>(s.snapshot.memberCount()));
        if (s.snapshot.empty()) {
            s.log.clear();
        }
        throw;
    }
    const Unarmed unarmed;
    s.schema.restore(s.empty, s.snapshot);
}

TEST_CASE("a capture that fails at any step leaves the World alone and the snapshot empty") {
    failEveryStep({
        {"capture", captureOrBeEmpty},
        {"capture over an older one", captureOrBeEmpty, Unchanged,
         [](Scene& s) { s.schema.capture(s.empty, s.snapshot); }},
        {"copy a snapshot",
         [](Scene& s) {
             const Snapshot copy = s.snapshot; // NOLINT(performance-unnecessary-copy-initialization)
             const Unarmed unarmed;
             s.schema.restore(s.empty, copy);
         },
         Unchanged, [](Scene& s) { s.schema.capture(s.world, s.snapshot); }},
    });
}

void listLate(Scene& s) {
    s.partial.add(LATE);
}

TEST_CASE("a Schema survives a failure at every step") {
    failEveryStep({
        {"add a component", listLate},
        {"add a context", [](Scene& s) { s.partial.add(RULES); }},
        {"ignore", [](Scene& s) { s.partial.ignore(MASS); }},
        {"registerStores", [](Scene& s) { s.partial.registerStores(s.empty); }, Unchanged, listLate},
    });
}

TEST_CASE("definitions and their instances survive a failure at every step") {
    failEveryStep({
        {"define", [](Scene& s) { s.definitions.define(LONG_NAME); }},
        {"extends", [](Scene& s) { s.definitions.edit("dust").extends(LONG_NAME); }, Unchanged,
         [](Scene& s) { s.definitions.define(LONG_NAME).set(MASS, 30); }},
        {"set", [](Scene& s) { s.definitions.edit("cruiser").set(SPARE, Fragile{30}); }},
        {"child", [](Scene& s) { s.definitions.edit("cruiser").child("gun", with(SPARE, Fragile{30})); }},
        {"dress", [](Scene& s) { s.definitions.edit("dust").dress([call = s.listener()](Entity&) { call(1); }); }},
        {"instantiate plain data", [](Scene& s) { s.note(s.definitions.instantiate(s.world, "dust", with(MASS, 1))); }},
        {"instantiate",
         [](Scene& s) { s.note(s.definitions.instantiate(s.world, "cruiser", with(SPARE, Fragile{30}))); }},
        {"tryInstantiate", [](Scene& s) { s.note(s.definitions.tryInstantiate(s.empty, "hull")); }},
    });
}

} // namespace state_faults_test
