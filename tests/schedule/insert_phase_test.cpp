#include "fixture.hpp"

#include <algorithm>
#include <cstddef>
#include <random>

namespace insert_phase_test {

using namespace gamekit;
using namespace schedule_fixture;

struct InsertScene : Scene {
    void insertLogged(const std::string& name, const std::string& after, const std::string& before) {
        schedule.insertPhase(name, after, before);
        schedule.addSystem(name, logs(name));
    }

    Log ranPhases() {
        run();
        return std::exchange(log, {});
    }
};

TEST_CASE_METHOD(InsertScene, "inserted phases run between their neighbours, in the order of insertion") {
    addLoggedPhase("input");
    addLoggedPhase("simulate", {"input"});
    CHECK(ranPhases() == Log{"input", "simulate"});
    insertLogged("ai", "input", "simulate");
    insertLogged("paths", "input", "simulate");
    insertLogged("senses", "input", "ai");
    CHECK(ranPhases() == Log{"input", "senses", "ai", "paths", "simulate"});
}

TEST_CASE_METHOD(InsertScene, "an inserted phase can flush for the phases after it") {
    schedule = createConventionalSchedule();
    schedule.insertPhase("reap", "input", "simulate", /*flushAfter*/ true);
    schedule.addSystem("reap", just([&] { world.deferDisposeEntity(member); }));
    schedule.addSystem("simulate", just([&] { log.emplace_back(world.isAlive(member) ? "alive" : "gone"); }));
    CHECK(ranPhases() == Log{"gone"});
}

TEST_CASE_METHOD(InsertScene, "a refused insertion leaves the schedule as it was") {
    CHECK_THROWS_AS(schedule.insertPhase("x", "a", "b"), MissingRegistration);
    addLoggedPhase("a");
    addLoggedPhase("b");
    CHECK_THAT(messageOf<MissingRegistration>([&] { schedule.insertPhase("x", "typo", "b"); }),
               ContainsSubstring(R"(insertPhase: phase "typo" is not declared)"));
    CHECK_THROWS_AS(schedule.insertPhase("x", "a", "typo"), MissingRegistration);
    CHECK_THROWS_AS(schedule.insertPhase("x", "a", "a"), InvalidOperation);
    CHECK_THROWS_AS(schedule.insertPhase("", "a", "b"), InvalidOperation);
    CHECK_THROWS_AS(schedule.insertPhase("a", "a", "b"), DuplicateRegistration);
    schedule.addSystem("a", just([&] { CHECK_THROWS_AS(schedule.insertPhase("x", "a", "b"), InvalidOperation); }));
    CHECK(ranPhases() == Log{"a", "b"});
    CHECK_NOTHROW(schedule.insertPhase("x", "a", "b"));
}

TEST_CASE_METHOD(InsertScene, "neighbours that are the wrong way round are reported as a cycle") {
    addLoggedPhase("a");
    addLoggedPhase("b", {"a"});
    insertLogged("x", "b", "a");
    CHECK_THAT(messageOf<InvalidOperation>([&] { run(); }), ContainsSubstring(R"("x" -> "b" -> "a" -> "x";)"));
}

TEST_CASE_METHOD(InsertScene, "random phases run earliest-declared first, and no insertion reorders them") {
    std::mt19937 random{GENERATE(range(0U, 10U))};
    constexpr std::size_t COUNT = 40;
    // A phase waits only for shallower ones, so there is no cycle.
    std::vector<std::size_t> depth(COUNT);
    std::ranges::generate(depth, [&] { return random() % 6; });
    std::vector<Log> after(COUNT);
    for (std::size_t phase = 0; phase < COUNT; ++phase) {
        for (int attempt = 0; attempt < 3; ++attempt) {
            if (const std::size_t other = random() % COUNT; depth[other] < depth[phase]) {
                after[phase].push_back(std::to_string(other));
            }
        }
        addLoggedPhase(std::to_string(phase), after[phase]);
    }

    Log expected;
    const auto hasRun = [&](const std::string& name) { return std::ranges::count(expected, name) != 0; };
    while (expected.size() < COUNT) {
        std::size_t next = 0;
        while (hasRun(std::to_string(next)) || !std::ranges::all_of(after[next], hasRun)) {
            ++next;
        }
        expected.push_back(std::to_string(next));
    }
    REQUIRE(ranPhases() == expected);

    for (int insertion = 0; insertion < 10; ++insertion) {
        const std::size_t late = 1 + (random() % (expected.size() - 1));
        const std::string name = "inserted " + std::to_string(insertion);
        insertLogged(name, expected[random() % late], expected[late]);
        Log others = ranPhases();
        const Log all = others;
        REQUIRE(std::erase(others, name) == 1);
        REQUIRE(others == std::exchange(expected, all));
    }
}

} // namespace insert_phase_test
