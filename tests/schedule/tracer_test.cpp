#include "fixture.hpp"

namespace tracer_test {

using namespace gamekit;
using namespace schedule_fixture;

struct TracedScene : Scene {
    TracedScene() {
        schedule.addPhase("p", {}, true);
        schedule.addSystem("p", logs("work"));
        schedule.setTracer(logsSpan("+"), logsSpan("-"));
    }

    PhaseSchedule::Tracer logsSpan(const char* sign) {
        return [this, sign](const ScheduleSpan& span) {
            const std::string system = span.isSystem ? "/" + std::to_string(span.systemIndex) : "";
            log.push_back(sign + std::string{span.phase} + system + std::string{span.system});
        };
    }
};

TEST_CASE_METHOD(TracedScene, "a tracer brackets each phase and system") {
    schedule.addSystem("p", "move", logs("more"));
    schedule.addPhase("empty");
    run();
    CHECK(log == Log{"+p", "+p/0", "work", "-p/0", "+p/1move", "more", "-p/1move", "-p", "+empty", "-empty"});
}

TEST_CASE_METHOD(TracedScene, "a tracer sees only the system in runSystem") {
    schedule.addSystem("p", "move", logs("more"));
    schedule.runSystem("move", world, 1, 0);
    CHECK(log == Log{"+p/1move", "more", "-p/1move"});
}

TEST_CASE_METHOD(TracedScene, "a phase's span includes its flush") {
    world.deferDisposeEntity(member);
    schedule.setTracer(nullptr,
                       [&](const ScheduleSpan&) { log.emplace_back(world.isAlive(member) ? "alive" : "gone"); });
    run();
    CHECK(log == Log{"work", "alive", "gone"});
}

TEST_CASE_METHOD(TracedScene, "a tracer stays balanced when a system throws") {
    schedule.addSystem("p", just([] { throw Mishap{}; }));
    CHECK_THROWS_AS(run(), Mishap);
    CHECK(log == Log{"+p", "+p/0", "work", "-p/0", "+p/1", "-p/1", "-p"});
}

TEST_CASE_METHOD(TracedScene, "a span whose begin throws is neither run nor ended") {
    const auto begin = [](const ScheduleSpan& span) {
        if (span.isSystem) {
            throw Mishap{};
        }
    };
    schedule.setTracer(begin, logsSpan("-"));
    CHECK_THROWS_AS(run(), Mishap);
    CHECK(log == Log{"-p"});
}

TEST_CASE_METHOD(Scene, "a system's exception wins over one from the tracer's end") {
    schedule.addPhase("p");
    schedule.addSystem("p", just([] { throw Mishap{}; }));
    schedule.setTracer(nullptr, [](const ScheduleSpan&) { throw InvalidOperation{"from the tracer"}; });
    CHECK_THROWS_AS(run(), Mishap);
}

TEST_CASE_METHOD(TracedScene, "a tracer can be halved or removed") {
    schedule.setTracer(logsSpan("+"), nullptr);
    run();
    schedule.setTracer(nullptr, nullptr);
    run();
    CHECK(log == Log{"+p", "+p/0", "work", "work"});
}

TEST_CASE_METHOD(TracedScene, "a moved schedule takes its tracer along") {
    PhaseSchedule moved = std::move(schedule);
    moved.run(world, 1, 0);
    CHECK(log == Log{"+p", "+p/0", "work", "-p/0", "-p"});
}

} // namespace tracer_test
