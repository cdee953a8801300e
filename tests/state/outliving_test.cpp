#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/gamekit.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace outliving_test {

using namespace gamekit;
using support::messageOf;

constexpr ComponentKey<int> FUSE{"fuse"};

struct Level {
    Level() {
        schema->add(FUSE).registerStores(*world);
        schedule->addSystem("simulate", [this](World&, float, std::uint64_t) { ++runs; });
    }

    std::string refusedTick() {
        return messageOf<InvalidOperation>([&] { node.tick(); });
    }

    std::unique_ptr<World> world = std::make_unique<World>();
    std::unique_ptr<Schema> schema = std::make_unique<Schema>();
    std::unique_ptr<PhaseSchedule> schedule = std::make_unique<PhaseSchedule>(createConventionalSchedule());
    TickNode node;
    WorldTicker ticker{node, *world, *schedule, 1.0F};
    int runs = 0;
};

TEST_CASE_METHOD(Level, "a ticker refuses to tick a destroyed World, even with a new one at its address") {
    std::destroy_at(world.get());
    std::construct_at(world.get());
    CHECK_THAT(refusedTick(), ContainsSubstring("the World has been destroyed"));
    CHECK(runs == 0);
    CHECK(ticker.tickCount() == 0);
    ticker.dispose();
    CHECK(refusedTick().empty());
}

TEST_CASE_METHOD(Level, "a ticker refuses to run a destroyed schedule") {
    schedule.reset();
    CHECK_THAT(refusedTick(), ContainsSubstring("the schedule has been destroyed"));
}

TEST_CASE_METHOD(Level, "a ticker refuses a schedule that was moved away, until it is filled again") {
    PhaseSchedule elsewhere = std::move(*schedule);
    CHECK_THAT(refusedTick(), ContainsSubstring("moved away"));
    CHECK(ticker.tickCount() == 0);
    SECTION("by assignment") {
        *schedule = std::move(elsewhere);
        node.tick();
        CHECK(runs == 1);
    }
    SECTION("by a new phase") {
        schedule->addPhase("new");
        node.tick();
        CHECK(runs == 0);
    }
    CHECK(ticker.tickCount() == 1);
}

TEST_CASE_METHOD(Level, "a sync test refuses to step once its World or its Schema is destroyed") {
    SyncTest test{*schema, *world, 1, [&](std::uint64_t) { ++runs; }};
    const auto refusal = [&] { return messageOf<InvalidOperation>([&] { static_cast<void>(test.step()); }); };
    SECTION("the World") {
        world.reset();
        CHECK_THAT(refusal(), ContainsSubstring("SyncTest::step: the World has been destroyed"));
    }
    SECTION("the Schema") {
        schema.reset();
        CHECK_THAT(refusal(), ContainsSubstring("SyncTest::step: the Schema has been destroyed"));
    }
    SECTION("the sync test itself is moved away") {
        const SyncTest other = std::move(test);
        CHECK_THAT(refusal(), ContainsSubstring("moved away"));
    }
    CHECK(runs == 0);
}

TEST_CASE_METHOD(Level, "a sync test notices that its step has destroyed the World") {
    SyncTest test{*schema, *world, 1, [&](std::uint64_t) { world.reset(); }};
    CHECK_THROWS_AS(test.step(), InvalidOperation);
}

TEST_CASE_METHOD(Level, "a sync test settles each step, as a replay when it is one") {
    int replayed = 0;
    world->onAdded(FUSE, [&](EntityId, int& left) {
        if (left > 1) {
            world->deferSpawn(with(FUSE, left - 1));
        }
        replayed += world->isReplaying() ? 1 : 0;
    });
    SyncTest test{*schema, *world, 1, [&](std::uint64_t) { world->deferSpawn(with(FUSE, 3)); }};
    CHECK_FALSE(test.step());
    CHECK(world->memberCount() == 3);
    CHECK(replayed == 3);
}

TEST_CASE_METHOD(Level, "destroying a World fires onRemoved, but not into an index whose subscription is scoped") {
    int removals = 0;
    int scopedRemovals = 0;
    world->onRemoved(FUSE, [&](EntityId, int&) { ++removals; });
    {
        const ScopedSubscription scoped = world->onRemoved(FUSE, [&](EntityId, int&) { ++scopedRemovals; });
        world->disposeEntity(world->spawn(with(FUSE, 1)));
        world->spawn(with(FUSE, 1));
    }
    world.reset();
    CHECK(removals == 2);
    CHECK(scopedRemovals == 1);
}

} // namespace outliving_test
