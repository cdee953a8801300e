#include "fixture.hpp"

#include <algorithm>
#include <deque>
#include <functional>

namespace stores_test {

using namespace ecs_fixture;

struct ScriptedFactory : IComponentStoreFactory {
    KeyedStore create(const EntityAllocator& allocator, const ComponentKeyBase& key,
                      const DefaultStoreMaker& makeDefault) override {
        asked += std::string{key.label()} + " ";
        return script ? script(allocator) : makeDefault();
    }

    std::string asked;
    std::function<KeyedStore(const EntityAllocator&)> script;
};

TEST_CASE("a key has one store, found by its identity and not its label") {
    static constexpr ComponentKey<int> TWIN{"health"};
    World world;
    CHECK(world.store(HEALTH) == nullptr);
    throws<MissingRegistration>({"storeRequired", "health", "registerStore"},
                                [&] { return &world.storeRequired(HEALTH); });

    IComponentStore<int>& store = world.registerStore(HEALTH);
    throws<DuplicateRegistration>({"registerStore", "health"}, [&] { world.registerStore(HEALTH); });
    CHECK(world.store(HEALTH) == &store);
    CHECK(&world.storeRequired(HEALTH) == &store);

    CHECK(world.store(TWIN) == nullptr);
    const EntityId id = world.spawn(with(HEALTH, 1));
    throws<MissingRegistration>({"inline", "extern const"}, [&] { return &world.storeRequired(TWIN); });
    throws<MissingRegistration>({"inline"}, [&] { world.put(id, TWIN, 2); });
    throws<MissingRegistration>({"inline"}, [&] { return world.getRequired(id, TWIN); });
    throws<MissingRegistration>({"inline"}, [&] { return world.query(TWIN).count(); });
    CHECK(&world.registerStore(TWIN) != &store);
    CHECK(world.get(id, TWIN) == nullptr);
}

TEST_CASE("the factory is asked once for each key") {
    ScriptedFactory factory;
    World world{factory};
    world.registerStore(HEALTH);
    world.registerStore(NAME);
    CHECK_THROWS_AS(world.registerStore(HEALTH), DuplicateRegistration);
    CHECK(factory.asked == "health name ");
}

TEST_CASE("DenseStoreFactory makes stores that share the World's ids") {
    DenseStoreFactory factory;
    World world{factory};
    IComponentStore<int>& store = world.registerStore(HEALTH);
    const EntityId id = world.spawn();
    store.add(id, 4);
    CHECK(world.getRequired(id, HEALTH) == 4);
    world.disposeEntity(id);
    CHECK_THROWS_AS(store.add(id, 5), StaleHandle);
}

TEST_CASE("a factory's bad answer is refused and registers nothing") {
    const EntityAllocator otherAllocator;
    ScriptedFactory factory;
    World world{factory};
    const auto checkOutcome = [&] {
        throws<InvalidOperation>({"registerStore", "health", "factory"}, [&] { world.registerStore(HEALTH); });
        CHECK(world.store(HEALTH) == nullptr);
        factory.script = nullptr;
        world.registerStore(HEALTH);
        CHECK(world.getRequired(world.spawn(with(HEALTH, 3)), HEALTH) == 3);
    };
    SECTION("a store of another type") {
        factory.script = [](const EntityAllocator& allocator) {
            return KeyedStore{NAME, std::make_unique<MapStore<std::string>>(allocator)};
        };
        checkOutcome();
    }
    SECTION("no store") {
        factory.script = [](const EntityAllocator&) { return KeyedStore{HEALTH, std::unique_ptr<MapStore<int>>{}}; };
        checkOutcome();
    }
    SECTION("a DenseStore on another allocator") {
        factory.script = [&](const EntityAllocator&) {
            return KeyedStore{HEALTH, std::make_unique<DenseStore<int>>(otherAllocator)};
        };
        checkOutcome();
    }
}

TEST_CASE("a value added straight to a custom store is queried, and goes with its entity") {
    Scene scene{StoreKind::Custom};
    IComponentStore<int>& store = scene.world.storeRequired(HEALTH);
    const EntityId id = scene.world.spawn();
    CHECK_THROWS_AS(store.getRequired(id), MissingRegistration);
    store.add(id, 7);
    CHECK(store.getRequired(id) == 7);
    CHECK(idsOf(scene.world.query(HEALTH)) == Ids{id});
    CHECK(scene.world.signatureOf(id).test(HEALTH));
    scene.world.disposeEntity(id);
    CHECK(store.size() == 0);
}

TEST_CASE("a query skips what a visitor takes out of a custom store") {
    Scene scene{StoreKind::Custom};
    World& world = scene.world;
    const Ids ids{world.spawn(with(HEALTH, 0)), world.spawn(with(HEALTH, 1)), world.spawn(with(HEALTH, 2))};
    Ids visited;
    world.query(HEALTH).each([&](EntityId id, int&) {
        visited.push_back(id);
        world.storeRequired(HEALTH).remove(ids[1]);
    });
    CHECK(visited == Ids{ids[0], ids[2]});
}

TEST_CASE("a World takes hundreds of stores, and disposal clears every one") {
    std::deque<ComponentKey<int>> keys;
    World world;
    const EntityId kept = world.spawn();
    const EntityId victim = world.spawn();
    for (int number = 0; number < 300; ++number) {
        const ComponentKey<int>& key = keys.emplace_back("numbered");
        world.registerStore(key, number % 7 == 0 ? StoreLayout::Pooled : StoreLayout::Paged);
        world.put(kept, key, number);
        world.put(victim, key, -number);
    }
    world.disposeEntity(victim);
    CHECK(world.signatureOf(world.spawn()).none());
    CHECK(world.signatureOf(kept).count() == 300);
    int number = 0;
    for (const ComponentKey<int>& key : keys) {
        REQUIRE(world.storeRequired(key).size() == 1);
        REQUIRE(world.getRequired(kept, key) == number++);
    }
}

TEST_CASE("stores may be registered from a hook, a destructor and a visitor") {
    std::deque<ComponentKey<int>> keys;
    Scene scene{ANY_STORE_KIND};
    const auto registerMany = [&] {
        for (int count = 0; count < 70; ++count) {
            scene.world.registerStore(keys.emplace_back("late"));
        }
    };
    const EntityPtr entity = scene.recording("e");
    scene.world.put(entity, WILL, OnDestroy{registerMany});
    scene.world.put(entity, HEALTH, 1);
    scene.world.query(HEALTH).each([&](int&) { registerMany(); });
    scene.log.when("e:dispose", registerMany);
    const auto checkOutcome = [&] {
        CHECK(keys.size() == 210);
        CHECK(
            std::all_of(keys.begin(), keys.end(), [&](const auto& key) { return scene.world.store(key) != nullptr; }));
        CHECK(scene.world.query(HEALTH).count() == 0);
    };
    SECTION("when the entity is disposed") {
        scene.world.disposeEntity(entity);
        checkOutcome();
    }
    SECTION("when the World is") {
        scene.world.dispose();
        checkOutcome();
    }
}

TEST_CASE("a value keeps its address while others come and go") {
    Scene scene{GENERATE(StoreKind::Paged, StoreKind::Pooled)};
    World& world = scene.world;
    Ids others{world.spawn(with(HEALTH, 0))};
    const EntityId id = world.spawn(with(HEALTH, 42));
    const int* const held = world.get(id, HEALTH);
    for (int count = 0; count < 100'000; ++count) {
        others.push_back(world.spawn(with(HEALTH, count)));
    }
    world.put(id, ARMOUR, 1);
    for (const EntityId other : others) {
        world.disposeEntity(other);
    }
    world.shrinkToFit();
    CHECK(world.get(id, HEALTH) == held);
    CHECK(*held == 42);
}

TEST_CASE("ids stay stale, and pending commands stay good, across shrinkToFit") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    Ids old;
    for (int count = 0; count < 2100; ++count) {
        old.push_back(world.spawn(with(HEALTH, count)));
    }
    for (const EntityId id : old) {
        world.disposeEntity(id);
    }
    world.shrinkToFit();
    const EntityId pending = world.deferSpawn(with(ARMOUR, -1));
    world.shrinkToFit();
    world.flush();
    for (int count = 0; count < 2100; ++count) {
        world.spawn(with(HEALTH, count));
    }
    CHECK(std::none_of(old.begin(), old.end(), [&](EntityId id) { return world.isAlive(id); }));
    CHECK(world.getRequired(pending, ARMOUR) == -1);
    CHECK(world.query(HEALTH).count() == 2100);
}

/// Lists every id that it was ever given, as often as it was given.
struct UntidyStore final : IComponentStore<int> {
    explicit UntidyStore(const EntityAllocator& allocator) : values{allocator} {}

    int& add(EntityId id, int value) override {
        given.push_back(id);
        return values.add(id, value);
    }
    int* get(EntityId id) override { return values.get(id); }
    std::optional<int> remove(EntityId id) override { return values.remove(id); }
    [[nodiscard]] bool has(EntityId id) const override { return values.has(id); }
    [[nodiscard]] Ids snapshotIds() const override { return given; }
    [[nodiscard]] std::size_t size() const override { return values.size(); }

    MapStore<int> values;
    Ids given;
};

TEST_CASE("a query visits a member once, though a custom store lists it twice or lists a stale id") {
    ScriptedFactory factory;
    factory.script = [](const EntityAllocator& allocator) {
        return KeyedStore{HEALTH, std::make_unique<UntidyStore>(allocator)};
    };
    World world{factory};
    world.registerStore(HEALTH);
    world.disposeEntity(world.spawn(with(HEALTH, 0)));
    const Ids ids{world.spawn(with(HEALTH, 1)), world.spawn(with(HEALTH, 2))};
    world.removeComponent(ids[1], HEALTH);
    world.put(ids[1], HEALTH, 3);
    CHECK(idsOf(world.query(HEALTH)) == ids);
}

} // namespace stores_test
