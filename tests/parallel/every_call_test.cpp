// Each public call beside each other call. A race shows only under ThreadSanitizer; every build checks which calls are
// refused, and hangs on one that waits although it shouldn't.
#include "stage.hpp"

#include <array>
#include <set>

namespace every_call_test {

using namespace parallel_stage;

std::vector<Call> immediateCalls() {
    return {
        {"a query that may edit", [](Stage& s) { s.world.query(HEALTH).each([](int&) {}); }},
        {"store",
         [](Stage& s) {
             auto& store = s.world.storeRequired(ARMOUR);
             use(store.get(s.bare), store.size(), store.snapshotIds(), s.world.store(SPARE));
         }},
        {"runPhase", [](Stage& s) { s.world.runPhase([] {}); }},
        {"deferCreateEntity", [](Stage& s) { s.world.deferReparent(s.world.deferCreateEntity(), s.bare); }},
        {"deferSpawnNoId", [](Stage& s) { s.world.deferSpawnNoId(with(ARMOUR, 1), with(NAME, "new")); }},
        {"deferInstantiateNoId", [](Stage& s) { s.definitions.deferInstantiateNoId(s.world, "tank"); }},
        {"deferAdoptEntity", [](Stage& s) { s.world.deferAdoptEntity(s.unowned); }},
        {"deferRemoveEntity of an object", [](Stage& s) { s.world.deferRemoveEntity(s.child); }},
        {"deferDisposeEntity",
         [](Stage& s) {
             s.world.deferDisposeEntity(s.parent);
             s.world.deferDisposeEntity(s.bare);
         }},
        {"deferReparent", [](Stage& s) { s.world.deferReparent(s.bare, s.child); }},
        {"deferUnparent", [](Stage& s) { s.world.deferUnparent(s.bareChild); }},
        {"deferSetActive", [](Stage& s) { s.world.deferSetActive(s.bareChild, false); }},
        {"deferRelate", [](Stage& s) { s.world.deferRelate(s.child, OWNED_BY, s.bare); }},
        {"deferSetEdge", [](Stage& s) { s.world.deferSetEdge(s.child, TRUSTS, s.bare, 2); }},
        {"deferRemoveEdge", [](Stage& s) { s.world.deferRemoveEdge(s.bareChild, TRUSTS, s.bare); }},
        {"deferUnrelate", [](Stage& s) { s.world.deferUnrelate(s.bareChild, OWNED_BY); }},
        {"deferPutComponent", [](Stage& s) { s.world.deferPutComponent(s.child, NAME, "put"); }},
        {"deferSetComponent", [](Stage& s) { s.world.deferSetComponent(s.bare, HEALTH, 1); }},
        {"deferRemoveComponent", [](Stage& s) { s.world.deferRemoveComponent(s.bare, NAME); }},
        {"an object's state", [](Stage& s) { use(s.child->state(), s.child->parent(), s.child->share()); }},
        {"local components",
         [](Stage& s) { use(s.parent->getComponent(LOCAL), s.child->getAncestorComponent(LOCAL)); }},
        {"an object's contexts", [](Stage& s) { use(s.unowned->getContext(GRAVITY), s.sleeper->getContext(GRAVITY)); }},
        {"effects",
         [](Stage& s) {
             use(s.parent->effects().list(), s.child->effects().size(), s.effect.remainingTicks(), s.effect.hasEnded());
         }},
        {"isClosed, isActive",
         [](Stage& s) { use(s.world.events().isClosed(), s.listener.isActive(), s.observer.isActive()); }},
        {"cancel",
         [](Stage& s) {
             s.listener.cancel();
             s.worldsListener.cancel();
             s.observer.cancel();
         }},
        {"cancel of another", [](Stage& s) { s.otherObserver.cancel(); }},
        {"objects of its own",
         [](Stage&) {
             const EntityPtr top = makeEntity();
             makeEntity()->attach(top);
             top->addComponent(LOCAL);
             top->events().publish(HIT, 1);
         }},
    };
}

std::vector<Call> waitingCalls() {
    return {
        {"resolve", [](Stage& s) { use(s.world.resolve(s.bare)->state()); }},
        {"resolve of a child", [](Stage& s) { use(s.world.resolve(s.bareChild)->parent()); }},
        {"children",
         [](Stage& s) {
             for (const Entity& child : s.parent->children()) {
                 use(child.state());
             }
         }},
        {"getDescendantComponents", [](Stage& s) { use(s.parent->getDescendantComponents(LOCAL)); }},
        {"formatTree of an object", [](Stage& s) { use(formatTree(s.parent)); }},
        {"entities", [](Stage& s) { use(s.world.entities()); }},
        {"a query of objects", [](Stage& s) { s.world.query(ARMOUR).each([](Entity&, int&) {}); }},
        {"deferSpawn", [](Stage& s) { s.world.deferSpawn(with(HEALTH, 1), with(NAME, "new")); }},
        {"deferInstantiate", [](Stage& s) { s.definitions.deferInstantiate(s.world, "tank", with(ARMOUR, 1)); }},
        {"deferRemoveEntity of an id", [](Stage& s) { s.world.deferRemoveEntity(s.bare); }},
        {"isPendingDispose",
         [](Stage& s) { use(s.world.isPendingDispose(s.child), s.world.isPendingDispose(s.bareChild)); }},
    };
}

std::vector<Call> refusedWorldCalls() {
    return {
        {"dispose", [](Stage& s) { s.world.dispose(); }},
        {"createEntity", [](Stage& s) { s.world.createEntity(); }},
        {"spawn", [](Stage& s) { s.world.spawn(with(ARMOUR, 1)); }},
        {"trySpawn", [](Stage& s) { use(s.world.trySpawn()); }},
        {"instantiate", [](Stage& s) { s.definitions.instantiate(s.world, "rock", with(HEALTH, 1)); }},
        {"adoptEntity", [](Stage& s) { s.world.adoptEntity(s.unowned); }},
        {"removeEntity", [](Stage& s) { s.world.removeEntity(s.bare); }},
        {"disposeEntity", [](Stage& s) { s.world.disposeEntity(s.bare); }},
        {"reparent", [](Stage& s) { s.world.reparent(s.bare, s.parent); }},
        {"unparent", [](Stage& s) { s.world.unparent(s.bareChild); }},
        {"setActive", [](Stage& s) { s.world.setActive(s.bare, false); }},
        {"relate", [](Stage& s) { s.world.relate(s.child, OWNED_BY, s.bare); }},
        {"setEdge", [](Stage& s) { s.world.setEdge(s.child, TRUSTS, s.bare, 2); }},
        {"removeEdge", [](Stage& s) { s.world.removeEdge(s.bareChild, TRUSTS, s.bare); }},
        {"unrelate", [](Stage& s) { s.world.unrelate(s.bareChild, OWNED_BY); }},
        {"registerRelation",
         [](Stage& s) {
             static constexpr RelationKey LIKES{"likes"};
             s.world.registerRelation(LIKES);
         }},
        {"resize", [](Stage& s) { s.world.resize(1000); }},
        {"shrinkToFit", [](Stage& s) { s.world.shrinkToFit(); }},
        {"setSaveId", [](Stage& s) { s.world.setSaveId(s.parent, "parent"); }},
        {"registerStore", [](Stage& s) { s.world.registerStore(SPARE); }},
        {"put", [](Stage& s) { s.world.put(s.parent, ARMOUR, 1); }},
        {"set", [](Stage& s) { s.world.set(s.bare, HEALTH, 1); }},
        {"removeComponent", [](Stage& s) { s.world.removeComponent(s.bare, ARMOUR); }},
        {"a store's add", [](Stage& s) { s.world.storeRequired(ARMOUR).add(s.bareChild, 1); }},
        {"a store's remove", [](Stage& s) { s.world.storeRequired(ARMOUR).remove(s.bare); }},
        {"onAdded", [](Stage& s) { s.world.onAdded(ARMOUR, [](EntityId, int&) {}); }},
        {"onRemoved", [](Stage& s) { s.world.onRemoved(ARMOUR, [](EntityId, int&) {}); }},
        {"eachParallel", [](Stage& s) { s.world.query(HEALTH).eachParallel(inOrder, [](int&) {}); }},
        {"runReplay", [](Stage& s) { s.world.runReplay([] {}); }},
        {"flush", [](Stage& s) { s.world.flush(); }},
        {"tryFlush", [](Stage& s) { use(s.world.tryFlush()); }},
        {"settle", [](Stage& s) { s.world.settle(); }},
        {"discardCommands", [](Stage& s) { s.world.discardCommands(); }},
        {"setContext", [](Stage& s) { s.world.setContext(GRAVITY, 1); }},
        {"removeContext", [](Stage& s) { s.world.removeContext(GRAVITY); }},
        {"tickEffects", [](Stage& s) { tickEffects(s.world, 1); }},
        {"restore", [](Stage& s) { s.schema.restore(s.world, Snapshot{}); }},
        {"load", [](Stage& s) { s.format.load(s.world, "{}"); }},
        {"a schedule", [](Stage& s) { createConventionalSchedule().run(s.world, 1, 0); }},
        {"publish", [](Stage& s) { s.world.events().publish(HIT, 1); }},
        {"on", [](Stage& s) { s.world.events().on(HIT, [](int) {}); }},
        {"listenTo", [](Stage& s) { EventScope{}.listenTo(s.world.events(), HIT, [](int) {}); }},
    };
}

std::vector<Call> refusedObjectCalls() {
    return {
        {"addComponent", [](Stage& s) { s.child->addComponent(LOCAL, 1); }},
        {"addComponent to an unowned child", [](Stage& s) { s.unowned->addComponent(LOCAL, 1); }},
        {"replaceComponent", [](Stage& s) { s.parent->replaceComponent(LOCAL, 1); }},
        {"Entity::removeComponent", [](Stage& s) { s.parent->removeComponent(LOCAL); }},
        {"Entity::setContext", [](Stage& s) { s.child->setContext(GRAVITY, 1); }},
        {"Entity::removeContext", [](Stage& s) { s.parent->removeContext(GRAVITY); }},
        {"attach", [](Stage& s) { makeEntity()->attach(s.parent); }},
        {"Entity::reparent", [](Stage& s) { s.child->reparent(s.sleeper); }},
        {"reparent of an unowned child", [](Stage& s) { s.unowned->reparent(s.child); }},
        {"detach", [](Stage& s) { s.unowned->detach(); }},
        {"activate", [](Stage& s) { s.sleeper->activate(); }},
        {"deactivate", [](Stage& s) { s.parent->deactivate(); }},
        {"Entity::setActive", [](Stage& s) { s.unowned->setActive(false); }},
        {"Entity::dispose", [](Stage& s) { s.child->dispose(); }},
        {"dispose of an unowned child", [](Stage& s) { s.unowned->dispose(); }},
        {"addEffect", [](Stage& s) { s.child->addEffect(Glow{}); }},
        {"Effects::remove", [](Stage& s) { s.parent->effects().remove(s.effect); }},
        {"Effects::tick", [](Stage& s) { s.parent->effects().tick(1); }},
        {"an object's events", [](Stage& s) { s.child->events().publish(HIT, 1); }},
        {"publish to a kept scope", [](Stage& s) { s.parentsEvents->publish(HIT, 1); }},
        {"once on a kept scope", [](Stage& s) { s.parentsEvents->once(HIT, [](int) {}); }},
    };
}

enum class Outcome : std::uint8_t { Runs, Waits, Refused };

struct Row {
    Call call;
    Outcome outcome;
};

std::vector<Row> table() {
    std::vector<Row> rows;
    const auto add = [&](Outcome outcome, std::initializer_list<std::vector<Call>> lists) {
        for (const std::vector<Call>& calls : lists) {
            for (const Call& call : calls) {
                rows.push_back({call, outcome});
            }
        }
    };
    add(Outcome::Runs, {reads(), immediateCalls()});
    add(Outcome::Waits, {orderedReads(), waitingCalls()});
    add(Outcome::Refused, {wholeReads(), refusedWorldCalls(), refusedObjectCalls()});
    return rows;
}

/// Makes two calls at once, from the first and the second part of an eachParallel. Notes those with another outcome.
void callFromWorkers(Stage& stage, const Row& first, const Row& second, std::set<std::string>& surprises) {
    const std::array<const Row*, 2> rows{&first, &second};
    std::array<bool, 2> refused{};
    Meeting start;
    Meeting end;
    const auto visit = [&](bool rehearsal) {
        stage.world.query(HEALTH).eachParallel(rehearsal ? Executor{inOrder} : onThreads(2), [&](EntityId id, int&) {
            if (rehearsal || id.index() % 64 != 1) {
                return;
            }
            const std::size_t part = id.index() / 64;
            start.attend();
            refused[part] = !messageOf<InvalidOperation>([&] { rows[part]->call.run(stage); }).empty();
            second.outcome == Outcome::Waits ? end.skip() : end.attend();
        });
    };
    visit(true); // a visitor that is known not to wait starts its tasks at once
    visit(false);
    for (std::size_t part = 0; part < 2; ++part) {
        if (refused[part] != (rows[part]->outcome == Outcome::Refused)) {
            surprises.insert(rows[part]->call.name);
        }
    }
}

TEST_CASE("each call from two workers at once runs or is refused, and a refusal changes nothing") {
    std::set<std::string> surprises;
    for (const Row& row : table()) {
        CAPTURE(row.call.name);
        Stage stage;
        const std::string before = formatTree(stage.world) + stage.format.save(stage.world);
        callFromWorkers(stage, row, row, surprises);
        if (row.outcome == Outcome::Refused) {
            CHECK(formatTree(stage.world) + stage.format.save(stage.world) == before);
        }
    }
    CAPTURE(surprises);
    CHECK(surprises.empty());
}

TEST_CASE("each call from a worker is safe beside each other call", "[slow]") {
    const std::vector<Row> rows = table();
    std::set<std::string> surprises;
    for (const Row& first : rows) {
        for (const Row& second : rows) {
            // Only a call that waits tells the two parts apart.
            if (&first < &second || (&first > &second && first.outcome == Outcome::Waits)) {
                Stage stage;
                callFromWorkers(stage, first, second, surprises);
            }
        }
    }
    CAPTURE(surprises);
    CHECK(surprises.empty());
}

TEST_CASE("in two systems that overlap, each call that a worker would wait for is refused too") {
    const std::set<std::string> onlyInSystems{"poll", "eachParallel", "a store's add", "a store's remove"};
    const std::set<std::string> neverInSystems{"formatStores", "formatValues"};
    std::set<std::string> surprises;
    for (const Row& row : table()) {
        Stage stage;
        Meeting start;
        std::array<std::string, 2> refusals;
        PhaseSchedule schedule;
        schedule.addPhase("simulate");
        for (std::string& refusal : refusals) {
            schedule
                .addSystem("simulate",
                           [&](World&, float, std::uint64_t) {
                               start.attend();
                               refusal = messageOf<InvalidOperation>([&] { row.call.run(stage); });
                           })
                .reads(HEALTH, ARMOUR, NAME, LOCAL, SPARE, GRAVITY, OWNED_BY, TRUSTS);
        }
        schedule.run(stage.world, 1, 0, onThreads(2));
        const bool runs = refusals[0].empty() || refusals[0].find("only reads") != std::string::npos;
        const bool shouldRun = row.outcome == Outcome::Runs ? !neverInSystems.contains(row.call.name)
                                                            : onlyInSystems.contains(row.call.name);
        if (runs != shouldRun || refusals[0].empty() != refusals[1].empty()) {
            surprises.insert(row.call.name);
        }
    }
    CAPTURE(surprises);
    CHECK(surprises.empty());
}

TEST_CASE("each call on a const World works beside each other call") {
    std::vector<Call> calls = reads();
    for (const std::vector<Call>& more : {orderedReads(), wholeReads()}) {
        calls.insert(calls.end(), more.begin(), more.end());
    }
    for (std::size_t first = 0; first < calls.size(); ++first) {
        for (std::size_t second = first; second < calls.size(); ++second) {
            Stage stage;
            Meeting start;
            std::array<std::string, 2> errors;
            onThreads(2)(2, [&](std::size_t thread) {
                start.attend();
                errors[thread] = messageOf<Error>([&] { calls[thread == 0 ? first : second].run(stage); });
            });
            CAPTURE(calls[first].name, calls[second].name, errors[0], errors[1]);
            CHECK((errors[0] + errors[1]).empty());
        }
    }
}

} // namespace every_call_test
