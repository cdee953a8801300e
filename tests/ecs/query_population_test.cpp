#include "fixture.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <span>

namespace query_population_test {

using namespace ecs_fixture;

enum class Population { Empty, Dense, Holed, Clustered, Scattered, Edges, Shapes, Churned };

/// What a query gave for one member. A missing value is -1.
struct Row {
    EntityId id;
    int health = -1;
    int armour = -1;

    bool operator==(const Row&) const = default;
};

using Rows = std::vector<Row>;

int valueOf(const int& value) {
    return value;
}

int valueOf(const int* value) {
    return value != nullptr ? *value : -1;
}

/// A World, and a naive list of what it should hold.
struct Populated {
    struct Member : Row {
        bool active = true;
    };

    Populated(Population population, StoreKind healthKind, StoreKind armourKind) {
        registerAs(healthKind, world, factory, HEALTH);
        registerAs(armourKind, world, factory, ARMOUR);
        const bool sparse = population == Population::Scattered || population == Population::Edges;
        const std::uint32_t count = population == Population::Empty ? 0 : sparse ? 4500 : 2200;
        for (std::uint32_t number = 0; number < count; ++number) {
            addMember(population, number);
        }
        if (population == Population::Churned) {
            std::erase_if(members, [&](const auto& entry) { return chance(50) && dispose(entry.first); });
            for (std::uint32_t number = 0; number < count / 4; ++number) {
                addMember(population, number);
            }
        }
        for (auto& [id, member] : members) {
            if (id.index() > 1100 && chance(2)) {
                world.resolve(id)->deactivate();
                member.active = false;
            }
        }
    }

    bool chance(std::uint32_t percent) { return random() % 100 < percent; }

    bool dispose(EntityId id) {
        world.disposeEntity(id);
        return true;
    }

    /// Whether the member gets the first or the second component.
    bool gets(Population population, std::uint32_t number, bool second) {
        switch (population) {
        case Population::Dense:
            return true;
        case Population::Holed:
            return number % (second ? 193U : 127U) != 64;
        case Population::Clustered:
            return number / (second ? 333U : 150U) % 2 == 0;
        case Population::Scattered:
            return chance(second ? 30 : 3);
        case Population::Edges:
            return (number + 1) % (second ? 1024U : 64U) < 2;
        default:
            return chance(60);
        }
    }

    void addMember(Population population, std::uint32_t number) {
        Member member;
        member.health = gets(population, number, false) ? static_cast<int>(number) : -1;
        member.armour = gets(population, number, true) ? static_cast<int>(number) + 100'000 : -1;
        const bool shaped = population >= Population::Shapes && member.health >= 0;
        member.id = !shaped              ? world.spawn()
                    : member.armour >= 0 ? world.spawn(with(HEALTH, 0), with(ARMOUR, 0))
                                         : world.spawn(with(HEALTH, 0));
        if (member.health >= 0) {
            world.set(member.id, HEALTH, member.health);
        }
        if (member.armour >= 0) {
            world.set(member.id, ARMOUR, member.armour);
        }
        members[member.id] = member;
    }

    /// The members with health that pass `keep`.
    template <class Keep>
    Rows expected(Keep keep, bool showsArmour = true) const {
        Rows rows;
        for (const auto& [id, member] : members) {
            if (member.health >= 0 && keep(member)) {
                rows.push_back({id, member.health, showsArmour ? member.armour : -1});
            }
        }
        return rows;
    }

    std::minstd_rand random{7};
    std::map<EntityId, Member> members;
    MapStoreFactory factory;
    World world{factory};
};

template <class AnyQuery>
Rows byEach(const AnyQuery& query, std::size_t limit) {
    Rows rows;
    query.each([&](EntityId id, auto&&... values) {
        rows.push_back({id, valueOf(values)...});
        return rows.size() == limit ? Visit::Stop : Visit::Continue;
    });
    return rows;
}

template <class AnyQuery>
Rows byRange(const AnyQuery& query) {
    Rows rows;
    for (const auto row : query) {
        std::apply([&](EntityId id, auto&&... values) { rows.push_back({id, valueOf(values)...}); }, row);
    }
    return rows;
}

/// One task takes all the parts in turn, so this checks where they are cut.
template <class AnyQuery>
Rows byParts(const AnyQuery& query) {
    Rows rows;
    query.eachParallel([](std::size_t /*count*/, const auto& task) { task(0); },
                       [&](EntityId id, auto&&... values) { rows.push_back({id, valueOf(values)...}); });
    return rows;
}

struct ChunkReader {
    Visit operator()(std::span<const EntityId> ids, std::span<const int> health, std::span<const int> armour = {}) {
        wellFormed = wellFormed && !ids.empty() && health.size() == ids.size() &&
                     (armour.empty() || armour.size() == ids.size());
        for (std::size_t slot = 0; wellFormed && slot < ids.size(); ++slot) {
            rows.push_back({ids[slot], health[slot], armour.empty() ? -1 : armour[slot]});
        }
        return ++chunks == limit ? Visit::Stop : Visit::Continue;
    }

    std::size_t limit = 0;
    std::size_t chunks = 0;
    bool wellFormed = true;
    Rows rows = {};
};

template <class AnyQuery>
void checkEveryWalk(const char* name, const AnyQuery& query, const Rows& expected) {
    INFO(name);
    CHECK(query.count() == expected.size());
    Rows rows;
    query.each([&](EntityId id, auto&&... values) { rows.push_back({id, valueOf(values)...}); });
    CHECK((rows == expected));
    CHECK((byRange(query) == expected));
    for (const std::size_t limit : {std::size_t{1}, std::size_t{65}, expected.size() / 2}) {
        if (limit != 0 && limit <= expected.size()) {
            CHECK((byEach(query, limit) == Rows{expected.data(), expected.data() + limit}));
        }
    }

    ChunkReader all;
    query.eachChunk(all);
    CHECK(all.wellFormed);
    CHECK((all.rows == expected));
    ChunkReader stopped{.limit = 2};
    query.eachChunk(stopped);
    CHECK(stopped.chunks == (std::min)(all.chunks, stopped.limit));
}

void checkEveryQuery(Population population, StoreKind healthKind, StoreKind armourKind) {
    CAPTURE(population, healthKind, armourKind);
    Populated scene{population, healthKind, armourKind};
    using Member = Populated::Member;
    World& world = scene.world;
    const auto anyone = [](const Member&) { return true; };
    const Rows both = scene.expected([](const Member& member) { return member.armour >= 0; });
    REQUIRE(both.empty() == (population == Population::Empty));

    checkEveryWalk("one", world.query(HEALTH), scene.expected(anyone, false));
    checkEveryWalk("two", world.query(HEALTH, ARMOUR), both);
    checkEveryWalk("const", std::as_const(world).query(HEALTH, ARMOUR), both);
    checkEveryWalk("optional", world.query(HEALTH).optional(ARMOUR), scene.expected(anyone));
    checkEveryWalk("without", world.query(HEALTH).without(ARMOUR),
                   scene.expected([](const Member& member) { return member.armour < 0; }));
    checkEveryWalk("activeOnly", world.query(HEALTH, ARMOUR).activeOnly(),
                   scene.expected([](const Member& member) { return member.armour >= 0 && member.active; }));

    CHECK((byParts(world.query(HEALTH, ARMOUR)) == both));
    CHECK((byParts(world.query(HEALTH).optional(ARMOUR)) == scene.expected(anyone)));

    Rows reversed;
    world.query(ARMOUR, HEALTH).each([&](Entity& entity, int& armour, int& health) {
        reversed.push_back({world.idOf(entity), health, armour});
    });
    CHECK((reversed == both));
}

TEST_CASE("every way to walk a query gives the naive list, on any mix of stores") {
    const Population population = GENERATE(Population::Empty, Population::Scattered, Population::Churned);
    const StoreKind healthKind = ANY_STORE_KIND;
    checkEveryQuery(population, healthKind, ANY_STORE_KIND);
}

TEST_CASE("every way to walk a query gives the naive list, on any pattern of presence bits") {
    const Population population =
        GENERATE(Population::Dense, Population::Holed, Population::Clustered, Population::Edges, Population::Shapes);
    checkEveryQuery(population, GENERATE(StoreKind::Paged, StoreKind::Pooled), StoreKind::Paged);
}

TEST_CASE("eachParallel visits each match once when its parts straddle blocks") {
    const int stride = GENERATE(1, 3, 50);
    World world;
    world.registerStore(HEALTH, GENERATE(StoreLayout::Paged, StoreLayout::Pooled));
    world.registerStore(ARMOUR);
    Rows expected;
    for (int number = 0; number < 20'000; ++number) {
        const EntityId id = world.spawn(with(ARMOUR, 0));
        if (number % stride == 0) {
            expected.push_back({id, world.put(id, HEALTH, number), 0});
        }
    }
    CHECK((byParts(world.query(HEALTH, ARMOUR)) == expected));
}

TEST_CASE("eachChunk hands over members spawned alike in long spans that can be written") {
    Scene scene;
    for (int number = 0; number < 3000; ++number) {
        scene.world.spawn(with(HEALTH, number), with(ARMOUR, 0));
    }
    std::size_t chunks = 0;
    scene.world.query(HEALTH, ARMOUR).eachChunk([&](std::span<int> health, std::span<int> armour) {
        std::copy(health.begin(), health.end(), armour.begin());
        ++chunks;
    });
    CHECK(chunks <= 12);
    int copied = 0;
    scene.world.query(HEALTH, ARMOUR).each([&](int& health, int& armour) { copied += health == armour ? 1 : 0; });
    CHECK(copied == 3000);
}

} // namespace query_population_test
