#include "support/catch.hpp"
#include "trials.hpp"

#include <cstddef>

namespace world_faults_test {

using namespace faults;
using enum Promise;

TEST_CASE("admitting and releasing members survives a failure at every step") {
    failEveryStep({
        {"createEntity", [](Scene& s) { s.world.createEntity(); }},
        {"the first createEntity", [](Scene& s) { s.empty.createEntity(); }},
        {"spawn plain data", [](Scene& s) { s.note(s.world.spawn(with(RANK, 1), with(MASS, 2))); }},
        {"spawn", [](Scene& s) { s.world.spawn(with(CARGO, Fragile{30}), with(RANK, 1), with(SPARE, Fragile{31})); }},
        {"trySpawn", [](Scene& s) { s.note(s.empty.trySpawn(with(SPARE, Fragile{30}), with(RANK, 1))); }},
        {"adoptEntity", [](Scene& s) { s.note(s.empty.adoptEntity(s.crate)); }},
        {"adoptEntity in place", [](Scene& s) { s.note(s.world.adoptEntity(s.crate)); }, CannotFail,
         [](Scene& s) { s.crate->attach(s.turret); }},
        {"resolve", [](Scene& s) { s.world.resolve(s.rock)->deactivate(); }},
        {"entities", [](Scene& s) { s.world.entities().back()->deactivate(); }},
        {"removeEntity with no object", [](Scene& s) { s.world.removeEntity(s.rock); }, UnchangedOrAsStated, nullptr,
         [](Scene& s) { return !s.world.isAlive(s.rock); }},
        {"removeEntity", [](Scene& s) { s.world.removeEntity(s.turret); }, CannotFail},
        {"disposeEntity", [](Scene& s) { s.world.disposeEntity(s.turret); }, CannotFail},
        {"disposeEntity under an observer", [](Scene& s) { s.world.disposeEntity(s.rock); }, CannotFail},
        {"dispose", [](Scene& s) { s.world.dispose(); }, CannotFail},
        {"resize", [](Scene& s) { s.world.resize(1000); }, CannotFail},
        {"setSaveId", [](Scene& s) { s.world.setSaveId(s.rock, LONG_NAME); }},
        {"setSaveId with a shared table", [](Scene& s) { s.world.setSaveId(s.rock, "boss"); }, Unchanged,
         [](Scene& s) {
             s.world.setSaveId(s.rock, LONG_NAME);
             s.schema.capture(s.world, s.snapshot);
         }},
    });
}

bool observersKnowWhetherItStayed(Scene& s) {
    const Fragile* const cargo = s.world.get(s.rock, CARGO);
    return cargo != nullptr ? cargo->value == 5 && s.log == " removed5 added5"
                            : s.kind == support::StoreKind::Custom && s.log == " removed5";
}

TEST_CASE("stores and World contexts survive a failure at every step") {
    failEveryStep({
        {"registerStore", [](Scene& s) { s.world.registerStore(LATE); }},
        {"put plain data", [](Scene& s) { s.world.put(s.rock, RANK, 1); }},
        {"put", [](Scene& s) { s.world.put(s.rock, SPARE, Fragile{30}); }},
        {"put under an observer", [](Scene& s) { s.world.put(s.turret, CARGO, Fragile{30}); }},
        {"set that adds", [](Scene& s) { s.world.set(s.ship, SPARE, Fragile{30}); }},
        {"set that overwrites", [](Scene& s) { s.world.set(s.rock, CARGO, Fragile{30}); }},
        {"removeComponent", [](Scene& s) { s.world.removeComponent(s.rock, CARGO); }, UnchangedOrAsStated, nullptr,
         observersKnowWhetherItStayed},
        {"a store's add", [](Scene& s) { s.world.storeRequired(SPARE).add(s.rock, Fragile{30}); }},
        {"a store's remove", [](Scene& s) { s.world.storeRequired(SPARE).remove(s.rock); }, UnchangedOrDone,
         [](Scene& s) { s.world.put(s.rock, SPARE, Fragile{30}); }},
        {"setContext", [](Scene& s) { s.world.setContext(WEATHER, Fragile{30}); }},
        {"setContext again", [](Scene& s) { s.world.setContext(RULES, Fragile{30}); }},
        {"removeContext", [](Scene& s) { s.world.removeContext(RULES); }},
        {"shrinkToFit", [](Scene& s) { s.world.shrinkToFit(); }, UnchangedOrDone,
         [](Scene& s) {
             s.world.setSaveId(s.rock, LONG_NAME);
             s.world.disposeEntity(s.world.spawn(with(RANK, 1), with(SPARE, Fragile{})));
         }},
    });
}

TEST_CASE("a command that fails to be recorded at any step is not recorded at all") {
    failEveryStep({
        {"deferCreateEntity", [](Scene& s) { s.world.deferCreateEntity(); }},
        {"deferSpawn", [](Scene& s) { s.note(s.world.deferSpawn(with(RANK, 1), with(SPARE, Fragile{30}))); }},
        {"deferSpawnNoId", [](Scene& s) { s.world.deferSpawnNoId(with(RANK, 1), with(SPARE, Fragile{30})); }},
        {"deferAdoptEntity", [](Scene& s) { s.world.deferAdoptEntity(s.crate); }},
        {"deferRemoveEntity", [](Scene& s) { s.world.deferRemoveEntity(s.rock); }},
        {"deferDisposeEntity", [](Scene& s) { s.world.deferDisposeEntity(s.ship); }},
        {"deferReparent", [](Scene& s) { s.world.deferReparent(s.rock, s.turret); }},
        {"deferPutComponent", [](Scene& s) { s.world.deferPutComponent(s.ship, SPARE, Fragile{30}); }},
        {"deferSetComponent", [](Scene& s) { s.world.deferSetComponent(s.rock, MASS, 30); }},
        {"deferRemoveComponent", [](Scene& s) { s.world.deferRemoveComponent(s.rock, CARGO); }},
        {"deferInstantiate",
         [](Scene& s) { s.note(s.definitions.deferInstantiate(s.world, "cruiser", with(SPARE, Fragile{30}))); }},
        {"deferInstantiateNoId",
         [](Scene& s) { s.definitions.deferInstantiateNoId(s.world, "cruiser", with(SPARE, Fragile{30})); }},
        {"isPendingDispose", [](Scene& s) { s.note("pending", s.world.isPendingDispose(s.turret) ? 1 : 0); }, Unchanged,
         [](Scene& s) { s.world.deferDisposeEntity(s.ship); }},
    });
}

void deferEverything(Scene& s) {
    s.world.deferSetComponent(s.ship, MASS, 29);
    s.made = s.world.deferCreateEntity();
    s.world.deferPutComponent(s.made, SPARE, Fragile{30});
    const EntityId spawned = s.world.deferSpawn(with(RANK, 1), with(SPARE, Fragile{31}));
    s.world.deferPutComponent(spawned, CARGO, Fragile{32});
    s.world.deferReparent(spawned, s.made);
    s.world.deferReparent(s.turret, s.rock);
    s.world.deferAdoptEntity(s.crate);
    s.world.deferSetComponent(s.rock, CARGO, Fragile{33});
    s.world.deferPutComponent(s.rock, RANK, 2);
    s.world.deferRemoveComponent(s.ship, CARGO);
    s.definitions.deferInstantiate(s.world, "cruiser");
    s.world.deferRemoveEntity(s.pebble);
    s.world.deferDisposeEntity(s.ship);
}

bool theRestApplied(Scene& s) {
    s.schema.capture(s.world, s.snapshot); // throws if commands are pending or the guard is held
    return s.world.owns(s.made) && s.world.owns(s.crate) && s.turret->parent() == s.world.resolve(s.rock) &&
           !s.world.isAlive(s.pebble) && s.ship->state() == EntityState::Disposed;
}

TEST_CASE("a flush that runs out of memory changes nothing and keeps its batch") {
    failEveryStep({
        {"flush", [](Scene& s) { s.world.flush(); }, UnchangedOrAsStated, deferEverything, theRestApplied},
        {"tryFlush into an empty World", [](Scene& s) { s.note("flushed", s.empty.tryFlush() ? 1 : 0); }, Unchanged,
         [](Scene& s) {
             s.empty.deferAdoptEntity(s.crate);
             s.empty.deferReparent(s.empty.deferCreateEntity(), s.crate);
         }},
        {"flush of spawns without ids", [](Scene& s) { s.world.flush(); }, UnchangedOrAsStated,
         [](Scene& s) {
             s.world.deferSpawnNoId(with(RANK, 1), with(MASS, 31));
             s.definitions.deferInstantiateNoId(s.world, "cruiser");
             deferEverything(s);
         },
         theRestApplied},
        {"discardCommands", [](Scene& s) { s.world.discardCommands(); }, CannotFail, deferEverything},
    });
}

TEST_CASE("a parallel query that runs out of memory leaves the World usable") {
    failEveryStep({
        {"eachParallel",
         [](Scene& s) {
             const auto inTurn = [](std::size_t count, const auto& task) {
                 for (std::size_t number = 0; number < count; ++number) {
                     task(number);
                 }
             };
             s.world.query(MASS, CARGO).eachParallel(inTurn, [&](EntityId id, int&, Fragile&) {
                 if (id == s.pebble) {
                     s.world.deferPutComponent(id, SPARE, Fragile{30});
                 }
             });
         }},
    });
}

} // namespace world_faults_test
