#include "fixture.hpp"

#include <algorithm>
#include <functional>
#include <random>
#include <span>

namespace query_filters_test {

using namespace ecs_fixture;

inline constexpr ComponentKey<int> LUCK{"luck"};

const auto IN_ORDER = [](std::size_t count, const auto& task) {
    for (std::size_t number = 0; number < count; ++number) {
        task(number);
    }
};

/// Several blocks of several shapes, with holes, inactive members and ids that wait for a flush.
struct Town : Scene {
    explicit Town(StoreKind storeKind) : Scene{storeKind} {
        world.registerStore(LUCK); // always dense, so that custom stores mix with one
        std::mt19937 dice{5};
        for (int number = 0; number < 1500; ++number) {
            const EntityId id = number % 9 == 0 ? world.spawn() : world.spawn(with(HEALTH, number));
            everyone.push_back(id);
            if (dice() % 3 == 0) {
                world.put(id, ARMOUR, number);
            }
            if (dice() % 40 == 0) {
                world.put(id, NAME, "named");
            }
            if (dice() % 5 == 0) {
                world.put(id, LUCK, number);
            }
            world.setActive(id, dice() % 10 != 0);
        }
        everyone.push_back(world.spawn(with(NAME, "alone")));
        for (std::size_t number = 0; number < everyone.size(); number += 13) {
            world.disposeEntity(everyone[number]);
        }
        everyone.push_back(world.deferSpawn(with(HEALTH, 1)));
        std::sort(everyone.begin(), everyone.end(), [](EntityId a, EntityId b) { return a.index() < b.index(); });
    }

    template <class T>
    bool holds(EntityId id, const ComponentKey<T>& key) {
        return world.get(id, key) != nullptr;
    }

    template <class AnyQuery>
    void checkEveryForm(const AnyQuery& query, const std::function<bool(EntityId)>& matches) {
        Ids expected;
        Ids contained;
        for (const EntityId id : everyone) {
            if (world.isAlive(id) && matches(id)) {
                expected.push_back(id);
            }
            if (query.contains(id)) {
                contained.push_back(id);
            }
        }
        REQUIRE(!expected.empty());
        CHECK((contained == expected));
        CHECK((idsOf(query) == expected));
        CHECK(query.count() == expected.size());
        CHECK(query.first() == expected.front());
        Ids seen;
        for (const auto& row : query) {
            seen.push_back(std::get<0>(row));
        }
        CHECK((std::exchange(seen, {}) == expected));
        query.eachChunk(
            [&](std::span<const EntityId> ids, auto...) { seen.insert(seen.end(), ids.begin(), ids.end()); });
        CHECK((std::exchange(seen, {}) == expected));
        query.eachParallel(IN_ORDER, [&](EntityId id, auto&&...) { seen.push_back(id); });
        CHECK((seen == expected));
    }

    Ids everyone;
};

TEST_CASE("with and anyOf narrow every form of a query") {
    Town t{ANY_STORE_KIND};
    const auto query = t.world.query(HEALTH);
    t.checkEveryForm(query.with(ARMOUR), [&](EntityId id) { return t.holds(id, HEALTH) && t.holds(id, ARMOUR); });
    t.checkEveryForm(query.with(LUCK, ARMOUR).without(NAME).activeOnly(), [&](EntityId id) {
        return t.holds(id, HEALTH) && t.holds(id, LUCK) && t.holds(id, ARMOUR) && !t.holds(id, NAME) &&
               t.world.isActive(id);
    });
    t.checkEveryForm(query.anyOf(NAME, LUCK),
                     [&](EntityId id) { return t.holds(id, HEALTH) && (t.holds(id, NAME) || t.holds(id, LUCK)); });
    t.checkEveryForm(t.world.query(LUCK).anyOf(NAME, ARMOUR).with(HEALTH).anyOf(LUCK, WILL), [&](EntityId id) {
        return t.holds(id, LUCK) && t.holds(id, HEALTH) && (t.holds(id, NAME) || t.holds(id, ARMOUR));
    });
}

TEST_CASE("a query with no key visits members by its filters alone") {
    Town t{ANY_STORE_KIND};
    const Query<> all = t.world.query();
    t.checkEveryForm(all, [](EntityId) { return true; });
    t.checkEveryForm(all.activeOnly(), [&](EntityId id) { return t.world.isActive(id); });
    t.checkEveryForm(all.without(HEALTH), [&](EntityId id) { return !t.holds(id, HEALTH); });
    t.checkEveryForm(all.with(NAME), [&](EntityId id) { return t.holds(id, NAME); });
    t.checkEveryForm(all.anyOf(NAME, LUCK), [&](EntityId id) { return t.holds(id, NAME) || t.holds(id, LUCK); });
    t.checkEveryForm(all.anyOf(NAME, LUCK).anyOf(ARMOUR, WILL).without(HEALTH), [&](EntityId id) {
        return (t.holds(id, NAME) || t.holds(id, LUCK)) && t.holds(id, ARMOUR) && !t.holds(id, HEALTH);
    });
}

TEST_CASE("a query with no key gives optional values and objects, and only const ones of a const World") {
    Scene scene{ANY_STORE_KIND};
    const EntityId plain = scene.world.spawn();
    const EntityId hurt = scene.world.spawn(with(HEALTH, 1));
    scene.world.query().optional(HEALTH).each([&](Entity& entity, int* health) {
        CHECK(scene.world.idOf(entity) == (health != nullptr ? hurt : plain));
        if (health != nullptr) {
            *health = 2;
        }
    });
    int sum = 0;
    std::as_const(scene.world).query().optional(HEALTH).each([&](EntityId, auto* health) {
        STATIC_REQUIRE(std::is_same_v<decltype(health), const int*>);
        sum += health != nullptr ? *health : 10;
    });
    CHECK(sum == 12);
    scene.refuses<InvalidOperation>(
        {"during a query"}, [&] { Query{scene.world}.each([&](EntityId id) { scene.world.disposeEntity(id); }); });
}

TEST_CASE("relations narrow a query, and lead it to the target's components") {
    static constexpr RelationKey AIMS_AT{"aimsAt"};
    Town t{ANY_STORE_KIND};
    World& world = t.world;
    const auto aiming = world.query(HEALTH).target(AIMS_AT, ARMOUR);
    throws<MissingRegistration>({"aimsAt"}, [&] { return aiming.count(); });
    world.registerRelation(AIMS_AT);
    const Ids members = idsOf(world.query());
    for (std::size_t number = 0; number < members.size(); number += 2) {
        world.relate(members[number], AIMS_AT, members[number * 7 % members.size()]);
    }
    const auto aims = [&](EntityId id) { return static_cast<bool>(world.targetOf(id, AIMS_AT)); };
    t.checkEveryForm(world.query().with(AIMS_AT), aims);
    CHECK((world.has(members[0], AIMS_AT) && !world.has(members[1], AIMS_AT)));
    t.checkEveryForm(world.query(HEALTH).anyOf(AIMS_AT, NAME),
                     [&](EntityId id) { return t.holds(id, HEALTH) && (aims(id) || t.holds(id, NAME)); });

    std::size_t right = 0;
    std::size_t found = 0;
    const auto visit = [&](EntityId id, int&, const int* theirs) {
        right += theirs == world.get(world.targetOf(id, AIMS_AT), ARMOUR) ? 1U : 0U;
        found += theirs != nullptr ? 1U : 0U;
    };
    aiming.each(visit);
    aiming.eachTopDown(visit);
    aiming.eachParallel(IN_ORDER, visit);
    for (const auto [id, health, theirs] : aiming) {
        visit(id, health, theirs);
    }
    CHECK(right == 4 * world.query(HEALTH).count());
    CHECK(found > 400);
}

TEST_CASE("first, contains and has answer for nothing, for objects and for dead ids") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    CHECK(!world.query().first());
    const EntityId stale = scene.staleId();
    CHECK(!world.query(HEALTH).first());
    const EntityId heir = world.spawn(with(HEALTH, 1));
    REQUIRE(heir.index() == stale.index());
    for (const EntityId id : {stale, EntityId{}, Scene{}.world.spawn(with(HEALTH, 1))}) {
        CHECK(!world.has(id, HEALTH));
        CHECK(!world.query().contains(id));
    }
    CHECK(world.has(world.resolve(heir), HEALTH));
    CHECK(world.query(HEALTH).contains(world.resolve(heir)));
    CHECK(!world.query().contains(makeEntity()));
    CHECK(!world.has(heir, ARMOUR));
    CHECK(!world.has(heir, UNREGISTERED));
}

TEST_CASE("with and anyOf need stores, and take eight keys") {
    Scene scene;
    const auto query = scene.world.query();
    throws<MissingRegistration>({"Query::first", "unregistered"}, [&] { return query.with(UNREGISTERED).first(); });
    throws<MissingRegistration>({"Query::contains", "unregistered"},
                                [&] { return query.anyOf(HEALTH, UNREGISTERED).contains(EntityId{}); });
    const auto full = query.with(HEALTH, HEALTH, HEALTH, HEALTH, HEALTH, HEALTH).anyOf(ARMOUR, NAME);
    const EntityId id = scene.world.spawn(with(HEALTH, 1), with(NAME, "one"));
    CHECK(full.first() == id);
    throws<CapacityExceeded>({"Query::with", "armour", "at most 8"}, [&] { return full.with(ARMOUR); });
}

} // namespace query_filters_test
