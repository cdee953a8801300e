#pragma once

#include "fixture.hpp"

#include <gamekit/fmt.hpp>
#include <gamekit/json.hpp>

#include <cstdint>
#include <span>

namespace parallel_stage {

using namespace parallel_fixture;

inline constexpr ComponentKey<int> LOCAL{"local"};
inline constexpr ComponentKey<int> SPARE{"spare"};
inline constexpr ContextKey<int> GRAVITY{"gravity"};
inline constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};
inline constexpr EdgeKey<int> TRUSTS{"trusts"};
inline constexpr EventKey<int> HIT{"hit"};

struct Glow {};

/// A World with a little of everything, and no cache warm. Two threads aim their calls at the same things in it.
struct Stage {
    Stage() {
        factory.use(NAME);
        schema.add(HEALTH).add(NAME).add(GRAVITY).add(OWNED_BY).add(TRUSTS).ignoreObjects();
        world.registerStore(ARMOUR, StoreLayout::Pooled);
        schema.add(ARMOUR).registerStores(world);
        definitions.define("rock").set(HEALTH, 1);
        definitions.define("gun").set(ARMOUR, 1);
        definitions.define("tank").set(NAME, "tank").child("gun").dress([](Entity& tank) { tank.addComponent(LOCAL); });
        for (int number = 0; number < 70; ++number) {
            bare = definitions.instantiate(world, "rock", with(HEALTH, number));
        }
        world.disposeEntity(world.query(HEALTH).first());
        world.put(bare, ARMOUR, 2);
        world.put(bare, NAME, "bare");
        world.setSaveId(bare, "bare");
        world.setContext(GRAVITY, 10);
        bareChild = world.spawn();
        world.reparent(bareChild, bare);
        world.relate(bareChild, OWNED_BY, bare);
        world.setEdge(bareChild, TRUSTS, bare, 1);
        parent = world.createEntity();
        child = world.createEntity();
        child->reparent(parent);
        unowned->attach(parent);
        parent->addComponent(LOCAL, 3);
        parent->setContext(GRAVITY, 5);
        effect = parent->addEffect(Glow{}, 9);
        parentsEvents = &parent->events();
        listener = parentsEvents->on(HIT, [](int) {});
        worldsListener = world.events().on(HIT, [](int) {});
        observer = world.onAdded(HEALTH, [](EntityId, int&) {});
        otherObserver = world.onAdded(HEALTH, [](EntityId, int&) {});
        sleeper = world.createEntity();
        sleeper->deactivate();
    }

    MapStoreFactory factory;
    World world{factory};
    const World& reader = world;
    Schema schema;
    Definitions definitions;
    SaveFormat format{schema, 1};
    EntityId bare; // it has no object
    EntityId bareChild;
    EntityPtr parent;
    EntityPtr child;
    EntityPtr unowned = makeEntity();
    EntityPtr sleeper;
    EffectHandle effect;
    EventScope* parentsEvents = nullptr;
    Subscription listener;
    Subscription worldsListener;
    Subscription observer;
    Subscription otherObserver;
};

struct Call {
    const char* name;
    void (*run)(Stage&);
};

/// Uses a result.
template <class... Results>
void use(const Results&... /*results*/) {}

/// Lets two threads meet without ordering their memory, so that ThreadSanitizer still sees them as concurrent.
class Meeting {
public:
    void attend() {
        arrived_.fetch_add(1, std::memory_order_relaxed);
        while (arrived_.load(std::memory_order_relaxed) < 2) {
            std::this_thread::yield();
        }
    }

    void skip() { arrived_.fetch_add(1, std::memory_order_relaxed); }

private:
    std::atomic<int> arrived_{0};
};

/// The calls on a const World that a worker may make too.
inline std::vector<Call> reads() {
    return {
        {"counts", [](Stage& s) { use(s.reader.entityCount(), s.reader.memberCount(), s.reader.capacity()); }},
        {"flags", [](Stage& s) { use(s.reader.isDisposed(), s.reader.isReplaying()); }},
        {"isAlive, idOf",
         [](Stage& s) { use(s.reader.isAlive(s.bare), s.reader.owns(s.unowned), s.reader.idOf(s.child)); }},
        {"definitionOf", [](Stage& s) { use(std::string{s.reader.definitionOf(s.bare)}); }},
        {"save ids", [](Stage& s) { use(s.reader.saveIdOf(s.bare), s.reader.findBySaveId("bare")); }},
        {"get",
         [](Stage& s) {
             use(s.reader.get(s.bare, HEALTH), s.reader.get(s.bare, ARMOUR), s.reader.getRequired(s.bare, NAME));
         }},
        {"has, signatureOf", [](Stage& s) { use(s.reader.has(s.bare, NAME), s.reader.signatureOf(s.bare)); }},
        {"getContext", [](Stage& s) { use(s.reader.getContext(GRAVITY), s.reader.getRequiredContext(GRAVITY)); }},
        {"parentOf, isActive", [](Stage& s) { use(s.reader.parentOf(s.bareChild), s.reader.isActive(s.bare)); }},
        {"childrenOf",
         [](Stage& s) {
             for (const EntityId id : s.reader.childrenOf(s.bare)) {
                 use(id);
             }
         }},
        {"targetOf, sourcesOf",
         [](Stage& s) {
             for (const EntityId id : s.reader.sourcesOf(s.bare, OWNED_BY)) {
                 use(s.reader.targetOf(id, OWNED_BY));
             }
         }},
        {"edgesTo",
         [](Stage& s) {
             use(s.reader.edgesTo(s.bare, TRUSTS).size());
             use(s.reader.getEdge(s.bareChild, TRUSTS, s.bare));
         }},
        {"target", [](Stage& s) { s.reader.query().with(OWNED_BY).target(OWNED_BY, HEALTH).each([](const int*) {}); }},
        {"each", [](Stage& s) { s.reader.query(HEALTH).activeOnly().optional(NAME).each([](EntityId, auto&&...) {}); }},
        {"each of custom stores", [](Stage& s) { s.reader.query(NAME, ARMOUR).each([](auto&&...) {}); }},
        {"each of all members", [](Stage& s) { s.reader.query().without(ARMOUR).each([](EntityId) {}); }},
        {"eachChunk", [](Stage& s) { s.reader.query(HEALTH).eachChunk([](std::span<const int>) {}); }},
        {"eachTopDown",
         [](Stage& s) { s.reader.query(HEALTH).parent(HEALTH).eachTopDown([](const int&, const int*) {}); }},
        {"range-for",
         [](Stage& s) {
             for (const auto row : s.reader.query(HEALTH)) {
                 use(row);
             }
         }},
        {"count, first, contains",
         [](Stage& s) {
             const auto query = s.reader.query(HEALTH).anyOf(ARMOUR, NAME);
             use(query.count(), query.first(), query.contains(s.bare));
         }},
        {"formatStores", [](Stage& s) { use(formatStores(s.reader)); }},
    };
}

/// The calls on a const World for which a worker waits for its turn.
inline std::vector<Call> orderedReads() {
    return {
        {"hasPendingCommands", [](Stage& s) { use(s.reader.hasPendingCommands()); }},
        // These two wait because an object holds state.
        {"formatValues", [](Stage& s) { use(formatValues(s.reader, s.bare, s.schema)); }},
        {"audit", [](Stage& s) { use(s.schema.audit(s.reader)); }},
        {"formatTree", [](Stage& s) { use(formatTree(s.reader)); }},
    };
}

/// The calls on a const World that a worker is refused.
inline std::vector<Call> wholeReads() {
    return {
        {"capture",
         [](Stage& s) {
             Snapshot snapshot;
             s.schema.capture(s.reader, snapshot);
         }},
        {"poll", [](Stage& s) { ChangeTracker{s.reader, HEALTH}.poll([](EntityId, const int*, const int*) {}); }},
        {"checksum", [](Stage& s) { use(s.schema.checksum(s.reader)); }},
        {"save", [](Stage& s) { use(s.format.save(s.reader)); }},
    };
}

} // namespace parallel_stage
