#include "fixture.hpp"

#include <functional>
#include <memory>

namespace phase_order_test {

using namespace gamekit;
using namespace schedule_fixture;

TEST_CASE_METHOD(Scene, "phases run after their dependencies, even ones declared later") {
    addLoggedPhase("draw", {"move", "think"});
    addLoggedPhase("move", {"think", "think"});
    addLoggedPhase("think");
    run();
    CHECK(log == Log{"think", "move", "draw"});
}

TEST_CASE_METHOD(Scene, "of the phases that are ready, the earliest declared runs first") {
    addLoggedPhase("a", {"c"});
    addLoggedPhase("b");
    addLoggedPhase("c");
    addLoggedPhase("d");
    run();
    CHECK(log == Log{"b", "c", "a", "d"});
}

TEST_CASE_METHOD(Scene, "a phase's systems run in the order they were added") {
    schedule.addPhase("first");
    schedule.addPhase("second");
    schedule.addSystem("second", logs("z"));
    schedule.addSystem("first", "named", logs("y"));
    schedule.addSystem("first", logs("x"));
    run();
    CHECK(log == Log{"y", "x", "z"});
}

TEST_CASE_METHOD(Scene, "a phase added after a run takes its place in the next") {
    addLoggedPhase("a");
    addLoggedPhase("c", {"a"});
    run();
    addLoggedPhase("b");
    run();
    CHECK(log == Log{"a", "c", "a", "c", "b"});
}

TEST_CASE_METHOD(Scene, "a missing dependency is named before any system runs, and can be supplied") {
    addLoggedPhase("early");
    addLoggedPhase("late", {"physics"});
    CHECK_THAT(messageOf<MissingRegistration>([&] { run(); }), ContainsSubstring(R"("late" runs after "physics")"));
    CHECK(log.empty());

    addLoggedPhase("physics");
    run();
    CHECK(log == Log{"early", "physics", "late"});
}

TEST_CASE_METHOD(Scene, "a cycle of phases is reported as its path, without the bystanders") {
    addLoggedPhase("free");
    addLoggedPhase("downstream", {"b"});
    addLoggedPhase("a", {"c", "free"});
    addLoggedPhase("b", {"free", "a"});
    addLoggedPhase("c", {"b"});
    CHECK_THAT(messageOf<InvalidOperation>([&] { run(); }), ContainsSubstring(R"(: "a" -> "c" -> "b" -> "a";)"));
    CHECK_THROWS_AS(run(), InvalidOperation);
    CHECK(log.empty());
    CHECK_FALSE(schedule.isRunning());
}

TEST_CASE_METHOD(Scene, "a phase that runs after itself is a cycle") {
    addLoggedPhase("a", {"a"});
    CHECK_THAT(messageOf<InvalidOperation>([&] { run(); }), ContainsSubstring(R"(: "a" -> "a";)"));
}

TEST_CASE_METHOD(Scene, "refused phases and systems leave the schedule as it was") {
    schedule.addPhase("a");
    schedule.addPhase("b");
    schedule.addSystem("a", "taken", logs("a"));

    CHECK_THROWS_AS(schedule.addPhase(""), InvalidOperation);
    CHECK_THROWS_AS(schedule.addPhase("a", {"missing"}), DuplicateRegistration);
    CHECK_THAT(messageOf<MissingRegistration>([&] { schedule.addSystem("typo", logs("x")); }),
               ContainsSubstring(R"("typo")"));
    CHECK_THROWS_AS(schedule.addSystem("b", "taken", logs("x")), DuplicateRegistration);
    CHECK_THROWS_AS(schedule.addSystem("b", "", logs("x")), InvalidOperation);

    using Signature = void(World&, float, std::uint64_t);
    CHECK_THROWS_AS(schedule.addSystem("a", nullptr), InvalidOperation);
    CHECK_THROWS_AS(schedule.addSystem("a", static_cast<Signature*>(nullptr)), InvalidOperation);
    CHECK_THROWS_AS(schedule.addSystem("a", std::function<Signature>{}), InvalidOperation);

    run();
    CHECK(log == Log{"a"});
}

void addOne(World& world, float /*delta*/, std::uint64_t /*tick*/) {
    world.query(SCORE).each([](int& score) { ++score; });
}

TEST_CASE_METHOD(Scene, "a system may be a plain function, or move-only with state of its own") {
    schedule.addPhase("a");
    schedule.addSystem("a", addOne);
    schedule.addSystem("a", [this, calls = std::make_unique<int>(0)](World&, float, std::uint64_t) mutable {
        log.push_back(std::to_string(++*calls));
    });
    run();
    run();
    CHECK(world.getRequired(member, SCORE) == 2);
    CHECK(log == Log{"1", "2"});
}

TEST_CASE_METHOD(Scene, "a moved schedule takes its phases along and leaves an empty one") {
    addLoggedPhase("a");
    run();
    PhaseSchedule moved = std::move(schedule);
    addLoggedPhase("b");
    run();
    moved.run(world, 1, 0);
    CHECK(log == Log{"a", "b", "a"});
}

TEST_CASE_METHOD(Scene, "the conventional schedule is a chain of five phases that can be extended") {
    schedule = createConventionalSchedule();
    for (const char* phase : {"flush", "present", "resolve", "simulate", "input"}) {
        schedule.addSystem(phase, logs(phase));
    }
    addLoggedPhase("ai", {"input"});
    run();
    CHECK(log == Log{"input", "simulate", "resolve", "present", "flush", "ai"});
}

} // namespace phase_order_test
