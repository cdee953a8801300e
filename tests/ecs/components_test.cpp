#include "fixture.hpp"

#include <type_traits>

namespace components_test {

using namespace ecs_fixture;

template <class Key>
concept Registrable = requires(World& world, Key&& key) { world.registerStore(std::forward<Key>(key)); };
template <class Key>
concept Queryable = requires(World& world, Key&& key) { world.query(std::forward<Key>(key)); };
template <class Key>
concept Pairable = requires(Key&& key) { with(std::forward<Key>(key), 1); };

static_assert(Registrable<const ComponentKey<int>&> && !Registrable<ComponentKey<int>>);
static_assert(Queryable<const ComponentKey<int>&> && !Queryable<ComponentKey<int>>);
static_assert(Pairable<const ComponentKey<int>&> && !Pairable<ComponentKey<int>>);
static_assert(std::is_same_v<decltype(with(NAME, "text")), KeyedValue<std::string>>);
static_assert(std::is_same_v<decltype(std::declval<const World&>().get(EntityId{}, HEALTH)), const int*>);

TEST_CASE("put, get and removeComponent take a member as a pointer, a reference or an id") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityPtr entity = world.createEntity();
    const EntityId id = world.idOf(entity);
    for (const MemberRef member : {MemberRef{entity}, MemberRef{*entity}, MemberRef{id}}) {
        const int& stored = world.put(member, HEALTH, 5);
        CHECK(world.get(id, HEALTH) == &stored);
        CHECK(&world.getRequired(member, HEALTH) == &stored);
        CHECK(std::as_const(world).get(member, HEALTH) == &stored);
        CHECK(world.removeComponent(member, HEALTH) == 5);
        CHECK(world.get(member, HEALTH) == nullptr);
        CHECK(!world.removeComponent(member, HEALTH));
    }
}

TEST_CASE("put refuses a second value, and set overwrites in place") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId id = world.spawn();
    const int& stored = world.set(id, HEALTH, 1);
    scene.refuses<DuplicateRegistration>({"World::put", "health", text(id), "set"}, [&] { world.put(id, HEALTH, 2); });
    CHECK(&world.set(id, HEALTH, 3) == &stored);
    CHECK(stored == 3);
}

TEST_CASE("a missing store or value is null to get and an error to getRequired") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId id = world.spawn();
    CHECK(world.get(id, UNREGISTERED) == nullptr);
    CHECK(!world.removeComponent(id, UNREGISTERED));
    scene.refuses<MissingRegistration>({"getRequired", "health", text(id)},
                                       [&] { return world.getRequired(id, HEALTH); });
    scene.refuses<MissingRegistration>({"getRequired", "unregistered", "registerStore"},
                                       [&] { return world.getRequired(id, UNREGISTERED); });
    scene.refuses<MissingRegistration>({"World::put", "unregistered", text(id), "registerStore"},
                                       [&] { world.put(id, UNREGISTERED, 1); });
    scene.refuses<MissingRegistration>({"World::set", "unregistered"}, [&] { world.set(id, UNREGISTERED, 1); });
}

TEST_CASE("with a handle from elsewhere, reads and component removals find nothing and other changes throw") {
    Scene scene{ANY_STORE_KIND};
    Scene other;
    World& world = scene.world;
    const EntityId own = world.spawn(with(HEALTH, 1));
    const EntityId foreign = other.world.spawn(with(HEALTH, 2));
    REQUIRE(text(own) == text(foreign));
    const EntityId stale = scene.staleId();
    REQUIRE(world.spawn(with(HEALTH, 3)).index() == stale.index());
    const EntityPtr loose = makeEntity();

    for (const MemberRef member : {MemberRef{EntityId{}}, MemberRef{EntityPtr{}}, MemberRef{stale}, MemberRef{foreign},
                                   MemberRef{other.world.resolve(foreign)}, MemberRef{loose}}) {
        CHECK(!world.isAlive(member));
        CHECK(!world.owns(member));
        CHECK(world.get(member, HEALTH) == nullptr);
        CHECK(!world.removeComponent(member, HEALTH));
        CHECK(world.signatureOf(member).none());
        CHECK(!world.isPendingDispose(member));
        scene.refuses<StaleHandle>({"World::put", "health"}, [&] { world.put(member, HEALTH, 9); });
        scene.refuses<StaleHandle>({"World::set", "health"}, [&] { world.set(member, HEALTH, 9); });
        scene.refuses<StaleHandle>({"World::getRequired"}, [&] { return world.getRequired(member, HEALTH); });
        scene.refuses<StaleHandle>({"World::idOf"}, [&] { return world.idOf(member); });
        scene.refuses<StaleHandle>({"World::removeEntity"}, [&] { world.removeEntity(member); });
        scene.refuses<StaleHandle>({"World::disposeEntity"}, [&] { world.disposeEntity(member); });
    }
    for (const EntityId id : {EntityId{}, stale, foreign}) {
        CHECK(world.resolve(id) == nullptr);
    }
    CHECK(world.query(HEALTH).count() == 2);
    CHECK(other.world.getRequired(foreign, HEALTH) == 2);
    CHECK(std::hash<EntityId>{}(own) == std::hash<EntityId>{}(foreign));
}

TEST_CASE("local and indexed components under one key are separate, and indexed ones get no hooks") {
    Scene scene;
    scene.add(RECORDER);
    const EntityPtr entity = scene.world.createEntity();
    entity->addComponent(HEALTH, 1);
    CHECK(scene.world.get(entity, HEALTH) == nullptr);
    scene.world.put(entity, HEALTH, 2);
    CHECK(scene.world.removeComponent(entity, HEALTH) == 2);
    CHECK(*entity->getComponent(HEALTH) == 1);

    scene.world.put(entity, RECORDER, Recorder{scene.log, "indexed"});
    CHECK(entity->getComponent(RECORDER) == nullptr);
    entity->dispose();
    CHECK(scene.log.take().empty());
}

TEST_CASE("a signature has a bit for each store that holds the entity") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    const EntityId id = world.spawn(with(NAME, "a"));
    const Signature atSpawn = world.signatureOf(id);
    world.put(id, HEALTH, 1);
    CHECK(world.signatureOf(id).count() == 2);
    CHECK((world.signatureOf(id).test(0) && !world.signatureOf(id).test(1) && world.signatureOf(id).test(2)));
    CHECK(!world.signatureOf(id).test(1000));
    CHECK(!atSpawn.test(HEALTH));
    world.removeComponent(id, HEALTH);
    CHECK(world.signatureOf(id) == atSpawn);
    world.removeComponent(id, NAME);
    CHECK(world.signatureOf(id) == Signature{});
    world.put(id, ARMOUR, 1);
    world.disposeEntity(id);
    CHECK(world.signatureOf(id).none());
    CHECK(world.signatureOf(world.spawn(with(NAME, "b"))) == atSpawn);
}

/// Sends a value in by every route, and returns how many of the six results pass `isGood`.
template <class Make, class IsGood>
int goodValues(StoreKind kind, Make make, IsGood isGood) {
    using T = decltype(make());
    static constexpr ComponentKey<T> KEY{"odd"};
    Scene scene{kind};
    World& world = scene.world;
    scene.add(KEY);
    const EntityId spawned = world.spawn(with(KEY, make()));
    world.set(spawned, KEY, make());
    world.put(world.spawn(), KEY, make());
    world.deferSetComponent(spawned, HEALTH, 1); // leaves the next payload's place unaligned
    world.deferSpawn(with(KEY, make()));
    world.deferPutComponent(world.deferCreateEntity(), KEY, make());
    world.deferSetComponent(world.spawn(with(KEY, make())), KEY, make());
    world.flush();
    int good = 0;
    world.query(KEY).each([&](T& value) { good += isGood(value) ? 1 : 0; });
    return good + (isGood(*world.removeComponent(spawned, KEY)) ? 1 : 0);
}

TEST_CASE("odd types work in stores, spawns, commands and queries") {
    const StoreKind kind = ANY_STORE_KIND;
    CHECK(goodValues(kind, [] { return Empty{}; }, [](const Empty&) { return true; }) == 6);
    CHECK(goodValues(kind, [] { return true; }, [](const bool& value) { return value; }) == 6);
    CHECK(goodValues(kind, [] { return NoDefault{7}; }, [](const NoDefault& odd) { return odd.value == 7; }) == 6);
    CHECK(goodValues(kind, [] { return MoveOnly{7}; }, [](const MoveOnly& odd) { return *odd.value == 7; }) == 6);
    CHECK(goodValues(kind, [] { return NonAssignable{7}; }, [](const auto& odd) { return odd.value == 7; }) == 6);
    CHECK(goodValues(
              kind, [] { return OverAligned{7}; }, [](const auto& odd) { return odd.isAligned() && odd.value == 7; }) ==
          6);
}

TEST_CASE("an over-aligned value is aligned at each stop on its way, in a pending command too") {
    struct Traveller {
        explicit Traveller(int& count) : misplaced{&count} {}
        Traveller(Traveller&& other) noexcept : misplaced{other.misplaced} { *misplaced += cargo.isAligned() ? 0 : 1; }

        OverAligned cargo;
        int* misplaced;
    };
    static constexpr ContextKey<Traveller> CONTEXT{"context"};
    int misplaced = 0;
    const auto isAligned = [](const Traveller& traveller) { return traveller.cargo.isAligned(); };
    CHECK(goodValues(ANY_STORE_KIND, [&] { return Traveller{misplaced}; }, isAligned) == 6);
    World world;
    world.setContext(CONTEXT, Traveller{misplaced});
    CHECK(isAligned(*world.getContext(CONTEXT)));
    CHECK(misplaced == 0);
}

TEST_CASE("a value that throws on its way in leaves the World as it was") {
    static constexpr ComponentKey<Throwing> FRAGILE{"fragile"};
    const StoreKind kind = ANY_STORE_KIND;
    const int route = GENERATE(0, 1, 2, 3);
    int failures = 0;
    for (bool failed = true; failed;) {
        int fuse = 0;
        Scene scene{kind};
        World& world = scene.world;
        scene.add(FRAGILE);
        const EntityId id = world.spawn();
        const std::string before = scene.state();
        fuse = failures + 1;
        failed = !messageOf<Boom>([&] {
                      if (route == 0) {
                          world.put(id, FRAGILE, Throwing{fuse});
                      } else if (route == 1) {
                          world.spawn(with(NAME, "first"), with(FRAGILE, Throwing{fuse}), with(HEALTH, 1));
                      } else if (route == 2) {
                          world.deferPutComponent(id, FRAGILE, Throwing{fuse});
                      } else {
                          world.deferSpawn(with(NAME, "first"), with(FRAGILE, Throwing{fuse}));
                      }
                  }).empty();
        fuse = 0;
        world.flush();
        CHECK(world.query(FRAGILE).count() == (failed ? 0U : 1U));
        if (failed) {
            scene.checkUnchanged(before);
            ++failures;
        }
    }
    CHECK(failures > 0);
}

TEST_CASE("a const World gives a required value, or names the one that is missing") {
    Scene scene{ANY_STORE_KIND};
    const EntityId id = scene.world.spawn(with(HEALTH, 5));
    const World& view = scene.world;
    CHECK(&view.getRequired(id, HEALTH) == scene.world.get(id, HEALTH));
    throws<MissingRegistration>({"getRequired", "armour", text(id)}, [&] { return view.getRequired(id, ARMOUR); });
}

} // namespace components_test
