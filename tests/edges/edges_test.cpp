#include "fixture.hpp"

#include <map>
#include <memory>
#include <random>
#include <utility>

namespace edges_edges_test {

using namespace edges_fixture;
using Catch::Matchers::Contains;
using support::messageOf;

TEST_CASE_METHOD(Village, "A pair has one edge in each direction, whose value stays where it is") {
    world.setEdge(ada, LIKES, cy, {1});
    Opinion* const opinion = world.getEdge(ada, LIKES, cy);
    world.setEdge(ada, LIKES, bo, {2});
    world.setEdge(ada, LIKES, cy, {3});
    world.setEdge(cy, LIKES, cy, {4});
    for (int more = 0; more < 5000; ++more) {
        world.setEdge(bo, LIKES, world.spawn());
    }
    world.shrinkToFit();
    CHECK(world.getEdge(ada, LIKES, cy) == opinion);
    CHECK(opinion->score == 3);
    CHECK(world.getEdge(cy, LIKES, ada) == nullptr);
    CHECK(othersOf(world.edgesFrom(ada, LIKES)) == Ids{bo, cy});
    CHECK(othersOf(world.edgesTo(cy, LIKES)) == Ids{ada, cy});
    CHECK(world.edgesFrom(bo, LIKES).size() == 5000);
    CHECK(world.edgesFrom(ada, KNOWS).empty());
}

TEST_CASE_METHOD(Village, "An edge goes with either end, and whoever gets its index has none") {
    world.setEdge(ada, WROTE, bo, {LONG_TEXT, cy});
    world.setEdge(bo, WROTE, cy, {LONG_TEXT, ada});
    GENERATE(false, true) ? world.disposeEntity(bo) : static_cast<void>(world.removeEntity(bo));
    const EntityId heir = bear("heir");
    REQUIRE(heir.index() == bo.index());
    CHECK(world.edgesFrom(ada, WROTE).empty());
    CHECK(world.edgesTo(cy, WROTE).empty());
    world.setEdge(ada, WROTE, heir);
    CHECK(world.getEdge(ada, WROTE, bo) == nullptr);
    CHECK(world.edgesTo(bo, WROTE).empty());
}

TEST_CASE_METHOD(Village, "with and without ask whether an edge leads from a member") {
    world.setEdge(bo, KNOWS, ada);
    world.setEdge(bo, KNOWS, cy);
    CHECK(world.query(AGE).with(KNOWS).count() == 1);
    CHECK(world.query(AGE).without(KNOWS).count() == 2);
    world.removeEdge(bo, KNOWS, ada);
    CHECK(world.has(bo, KNOWS));
    world.disposeEntity(cy);
    CHECK(world.query(AGE).with(KNOWS).count() == 0);
}

TEST_CASE_METHOD(Village, "Misused edges are refused by name") {
    static constexpr EdgeKey<int> OWES{"owes"};
    World other;
    CHECK_THAT(messageOf<MissingRegistration>([&] { world.setEdge(ada, OWES, bo); }), Contains("registerEdges"));
    CHECK_THAT(messageOf<StaleHandle>([&] { world.setEdge(ada, LIKES, other.spawn()); }), Contains("other end"));
    CHECK_THROWS_AS(world.registerEdges(LIKES), DuplicateRegistration);
    world.runPhase([&] {
        CHECK_THAT(messageOf<InvalidOperation>([&] { world.setEdge(ada, LIKES, bo); }), Contains("deferSetEdge"));
        CHECK_THAT(messageOf<InvalidOperation>([&] { world.removeEdge(ada, LIKES, bo); }), Contains("deferRemoveEdge"));
    });
    world.registerEdges(OWES);
    CHECK_THAT(messageOf<MissingRegistration>([&] { static_cast<void>(capture()); }), Contains("owes"));
}

TEST_CASE_METHOD(Village, "Two deferred calls make one edge, and one with an end that has gone makes none") {
    const EntityId baby = world.deferSpawn(with(AGE, 0));
    world.deferSetEdge(ada, WROTE, baby, {"first", {}});
    world.deferSetEdge(ada, WROTE, baby, {LONG_TEXT, {}});
    world.deferDisposeEntity(cy);
    world.deferSetEdge(ada, WROTE, cy, {LONG_TEXT, {}});
    world.deferSetEdge(ada, WROTE, bo);
    world.deferRemoveEdge(ada, WROTE, bo);
    world.flush();
    REQUIRE(othersOf(world.edgesFrom(ada, WROTE)) == Ids{baby});
    CHECK(world.getEdge(ada, WROTE, baby)->text == LONG_TEXT);
}

TEST_CASE_METHOD(Village, "An edge's value may be one that can't be copied, whatever it claims") {
    using Gifts = std::vector<std::unique_ptr<int>>;
    static constexpr EdgeKey<Gifts> GAVE{"gave"};
    world.registerEdges(GAVE);
    Gifts gifts;
    gifts.push_back(std::make_unique<int>(3));
    world.deferSetEdge(ada, GAVE, bo, std::move(gifts));
    world.flush();
    CHECK(*world.getEdge(ada, GAVE, bo)->at(0) == 3);
}

TEST_CASE_METHOD(Village, "A loop over edges may change them") {
    Ids all;
    for (int number = 0; number < 300; ++number) {
        world.setEdge(ada, KNOWS, all.emplace_back(world.spawn()));
    }
    Ids seen;
    for (const auto edge : world.edgesFrom(ada, KNOWS)) {
        seen.push_back(edge.other);
        world.disposeEntity(edge.other);
        world.removeEdge(ada, KNOWS, all[(2 * seen.size()) - 1]);
    }
    REQUIRE(seen.size() == 150);
    CHECK(seen.back() == all[298]);
}

TEST_CASE_METHOD(Village, "A system reaches only the edges that it declares") {
    world.setEdge(ada, LIKES, bo, {1});
    PhaseSchedule schedule = createConventionalSchedule();
    const auto system = [&](World& own, float, std::uint64_t) {
        CHECK(std::as_const(own).getEdge(ada, LIKES, bo)->score == 1);
        CHECK_THAT(messageOf<InvalidOperation>([&] { static_cast<void>(own.getEdge(ada, LIKES, bo)); }),
                   Contains("likes"));
        CHECK_THAT(messageOf<InvalidOperation>([&] { static_cast<void>(std::as_const(own).edgesTo(ada, KNOWS)); }),
                   Contains("knows"));
        own.deferSetEdge(bo, KNOWS, cy);
    };
    schedule.addSystem("simulate", system).reads(LIKES);
    schedule.run(world, 0, 0);
    CHECK(world.getEdge(bo, KNOWS, cy) != nullptr);
}

TEST_CASE_METHOD(Village, "Hubs that grow and shrink at random agree with a map, through rollbacks") {
    std::mt19937 random{7}; // NOLINT(cert-msc32-c, cert-msc51-cpp, bugprone-random-generator-seed): to be repeatable
    Ids all{ada, bo, cy};
    while (all.size() < 1500) {
        all.push_back(world.spawn());
    }
    using Expected = std::map<std::pair<EntityId, EntityId>, int>;
    Expected expected;
    Expected captured;
    Snapshot snapshot = capture();
    for (int round = 0; round < 24; ++round) {
        const bool deferred = round % 3 == 0;
        for (int step = 0; step < 1200; ++step) {
            std::pair ends{all[random() % 2], all[random() % all.size()]};
            ends = random() % 2 == 0 ? ends : std::pair{ends.second, ends.first};
            if (random() % 8 < (round % 8 < 4 ? 7U : 1U)) {
                expected[ends] = step;
                deferred ? world.deferSetEdge(ends.first, LIKES, ends.second, {step})
                         : world.setEdge(ends.first, LIKES, ends.second, {step});
            } else if (const auto next = expected.lower_bound(ends); next != expected.end()) {
                ends = next->first;
                expected.erase(next);
                deferred ? world.deferRemoveEdge(ends.first, LIKES, ends.second)
                         : world.removeEdge(ends.first, LIKES, ends.second);
            }
        }
        world.flush();
        if (round % 5 == 1) {
            schema.capture(world, snapshot);
            captured = expected;
        } else if (round % 5 == 3) {
            schema.restore(world, snapshot);
            expected = captured;
        }
        Expected found;
        for (const EntityId from : all) {
            for (const auto [to, opinion] : world.edgesFrom(from, LIKES)) {
                found[{from, to}] = opinion.score;
            }
        }
        REQUIRE(found == expected);
        REQUIRE(detail::validate(world).empty());
    }
}

} // namespace edges_edges_test
