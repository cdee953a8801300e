#include "fixture.hpp"

#include <limits>

namespace phase_run_test {

using namespace gamekit;
using namespace schedule_fixture;

struct RunScene : Scene {
    auto disposesMember() {
        return just([this] { world.deferDisposeEntity(member); });
    }

    auto logsMember() {
        return just([this] { log.emplace_back(world.isAlive(member) ? "alive" : "gone"); });
    }
};

TEST_CASE_METHOD(Scene, "systems receive the World, the delta and the tick unchanged") {
    constexpr std::uint64_t LATE_TICK = 0xFFFF'FFFF'FFFF'FFF0;
    schedule.addPhase("a");
    schedule.addSystem("a", "probe", [&](World& given, float delta, std::uint64_t tick) {
        CHECK(&given == &world);
        CHECK(delta == 0.25F);
        CHECK(tick == LATE_TICK);
        log.emplace_back("ran");
    });
    schedule.run(world, 0.25F, LATE_TICK);
    schedule.runSystem("probe", world, 0.25F, LATE_TICK);
    CHECK(log.size() == 2);
}

TEST_CASE_METHOD(Scene, "systems run under the structural guard") {
    schedule.addPhase("a");
    schedule.addSystem("a", "maker", just([&] { static_cast<void>(world.createEntity()); }));
    CHECK_THROWS_AS(run(), InvalidOperation);
    CHECK_THROWS_AS(schedule.runSystem("maker", world, 1, 0), InvalidOperation);
    CHECK(world.entityCount() == 1);
    CHECK_NOTHROW(world.createEntity());
}

TEST_CASE_METHOD(RunScene, "flushAfter flushes once, after the phase's last system") {
    schedule.addPhase("a", {}, true);
    schedule.addPhase("b");
    schedule.addSystem("a", disposesMember());
    schedule.addSystem("a", logsMember());
    schedule.addSystem("b", logsMember());
    run();
    CHECK(log == Log{"alive", "gone"});
}

TEST_CASE_METHOD(RunScene, "a schedule with no flushing phase never flushes") {
    world.deferDisposeEntity(member);
    run();
    addLoggedPhase("a");
    run();
    CHECK(world.isAlive(member));
}

TEST_CASE_METHOD(RunScene, "the conventional schedule flushes only at its end") {
    schedule = createConventionalSchedule();
    schedule.addSystem("input", disposesMember());
    schedule.addSystem("flush", logsMember());
    run();
    CHECK(log == Log{"alive"});
    CHECK_FALSE(world.isAlive(member));
}

TEST_CASE_METHOD(RunScene, "a system's exception ends the run, passes through and leaves commands queued") {
    schedule.addPhase("a", {}, true);
    schedule.addSystem("a", disposesMember());
    schedule.addSystem("a", just([] { throw Mishap{7}; }));
    schedule.addSystem("a", logs("same phase"));
    addLoggedPhase("b", {}, true);

    int code = 0;
    try {
        run();
    } catch (const Mishap& mishap) {
        code = mishap.code;
    }
    CHECK(code == 7);
    CHECK(log.empty());
    CHECK_FALSE(schedule.isRunning());
    CHECK(world.isAlive(member));
    world.flush();
    CHECK_FALSE(world.isAlive(member));
}

TEST_CASE_METHOD(Scene, "a rejected batch ends the run, and the next run is sound") {
    addLoggedPhase("a", {}, true);
    addLoggedPhase("b");
    world.deferPutComponent(member, SCORE, 1);
    CHECK_THROWS_AS(run(), BatchConflict);
    run();
    CHECK(log == Log{"a", "a", "b"});
}

TEST_CASE_METHOD(Scene, "a running schedule can't be changed, moved or run") {
    schedule.addPhase("a");
    schedule.addSystem("a", "other", logs("other"));
    schedule.addSystem("a", "meddler", [&](World&, float, std::uint64_t) {
        CHECK_THROWS_AS(schedule.addPhase("b"), InvalidOperation);
        CHECK_THROWS_AS(schedule.addSystem("a", logs("added")), InvalidOperation);
        CHECK_THROWS_AS(schedule.setTracer(nullptr, nullptr), InvalidOperation);
        CHECK_THROWS_AS(run(), InvalidOperation);
        CHECK_THROWS_AS(schedule.runSystem("other", world, 1, 0), InvalidOperation);
        CHECK_THROWS_AS(schedule = PhaseSchedule{}, InvalidOperation);
        CHECK_THROWS_AS(PhaseSchedule{std::move(schedule)}, InvalidOperation);
        CHECK(schedule.isRunning());
        log.emplace_back("meddler");
    });
    run();
    schedule.runSystem("meddler", world, 1, 0);
    CHECK(log == Log{"other", "meddler", "meddler"});
    CHECK_NOTHROW(schedule.addPhase("b"));
}

TEST_CASE_METHOD(RunScene, "runSystem runs one system alone, with no flush and no need of an order") {
    addLoggedPhase("a", {"not declared yet"}, true);
    schedule.addSystem("a", "reaper", disposesMember());
    schedule.runSystem("reaper", world, 1, 0);
    CHECK(log.empty());
    CHECK(world.isAlive(member));
    CHECK(world.isPendingDispose(member));
}

TEST_CASE_METHOD(Scene, "runSystem refuses a name that no system has") {
    addLoggedPhase("a");
    CHECK_THAT(messageOf<MissingRegistration>([&] { schedule.runSystem("a", world, 1, 0); }),
               ContainsSubstring(R"(no system is named "a")"));
    CHECK_THROWS_AS(schedule.runSystem("", world, 1, 0), MissingRegistration);
    CHECK(log.empty());
    CHECK_FALSE(schedule.isRunning());
}

TEST_CASE_METHOD(Scene, "a run refuses a delta that is negative or not finite, and takes zero") {
    schedule.addPhase("a");
    schedule.addSystem("a", "only", logs("ran"));
    for (const float delta : {-1.0F, std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN()}) {
        CHECK_THROWS_AS(schedule.run(world, delta, 0), InvalidOperation);
        CHECK_THROWS_AS(schedule.runSystem("only", world, delta, 0), InvalidOperation);
    }
    schedule.run(world, 0, 0);
    CHECK(log == Log{"ran"});
}

} // namespace phase_run_test
