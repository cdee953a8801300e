#include "fixture.hpp"

#include <cstddef>
#include <functional>
#include <memory>

namespace system_handle_test {

using namespace gamekit;
using namespace schedule_fixture;

constexpr ComponentKey<int> SWORD{"sword"};

struct OnePhase : Scene {
    OnePhase() { schedule.addPhase("p"); }
};

TEST_CASE_METHOD(OnePhase, "a condition is asked at the system's turn, and a later one replaces it") {
    schedule.addSystem("p", just([&] { ++world.getRequired(member, SCORE); }));
    const SystemHandle system = schedule.addSystem("p", "even", logs("even")).runIf([&](const World& given) {
        return given.getRequired(member, SCORE) % 2 == 0;
    });
    run();
    schedule.runSystem("even", world, 1, 0);
    CHECK(log.empty());
    run();
    CHECK(log == Log{"even"});
    system.runIf([left = std::make_unique<int>(1)](const World&) { return (*left)-- > 0; });
    run();
    run();
    CHECK(log == Log{"even", "even"});
    CHECK_THROWS_AS(system.runIf(std::function<bool(const World&)>{}), InvalidOperation);
}

TEST_CASE_METHOD(OnePhase, "an exclusive system sees earlier commands, and its own changes at once") {
    world.registerStore(SWORD);
    EntityId hero;
    schedule.addSystem("p", just([&] { hero = world.deferSpawn(with(SCORE, 5)); }));
    const auto arm = [&] {
        world.put(hero, SWORD, 3);
        world.disposeEntity(member);
        log.push_back(std::to_string(world.query(SCORE, SWORD).count()));
    };
    schedule.addSystem("p", just(arm)).exclusive();
    schedule.addSystem("p", just([&] { CHECK_THROWS_AS(world.spawn(with(SCORE, 0)), InvalidOperation); }));
    run();
    CHECK(log == Log{"1"});
    CHECK_FALSE(world.isAlive(member));
}

TEST_CASE_METHOD(OnePhase, "an exclusive system's flush comes before its condition, and whatever that says") {
    schedule.addSystem("p", "mourn", logs("ran")).exclusive().runIf([&](const World& given) {
        return given.isAlive(member);
    });
    world.deferDisposeEntity(member);
    schedule.runSystem("mourn", world, 1, 0);
    CHECK(log.empty());
    CHECK_FALSE(world.isAlive(member));
}

TEST_CASE_METHOD(OnePhase, "a rejected batch ends the run before the exclusive system") {
    schedule.addSystem("p", logs("ran")).exclusive();
    world.deferPutComponent(member, SCORE, 1);
    CHECK_THROWS_AS(run(), BatchConflict);
    CHECK(log.empty());
    run();
    CHECK(log == Log{"ran"});
}

TEST_CASE_METHOD(OnePhase, "removing a system frees its name and its closure, and leaves the others in order") {
    const auto shared = std::make_shared<int>();
    schedule.addSystem("p", logs("a"));
    const SystemHandle system = schedule.addSystem("p", "b", just([shared] {})).exclusive();
    schedule.addSystem("p", logs("c"));
    system.remove();
    CHECK(shared.use_count() == 1);
    CHECK_THROWS_AS(schedule.runSystem("b", world, 1, 0), MissingRegistration);
    schedule.addSystem("p", "b", logs("new b"));
    system.remove();
    world.deferDisposeEntity(member);
    run();
    CHECK(log == Log{"a", "c", "new b"});
    CHECK(world.isAlive(member));
    CHECK_THROWS_AS(system.exclusive(), InvalidOperation);
}

TEST_CASE_METHOD(OnePhase, "a running system may remove itself and others, but not change them") {
    const auto word = std::make_shared<std::string>("once");
    SystemHandle self;
    SystemHandle later;
    self = schedule.addSystem("p", just([&, word] {
                                  CHECK_THROWS_AS(later.exclusive(), InvalidOperation);
                                  CHECK_THROWS_AS(later.runIf([](const World&) { return true; }), InvalidOperation);
                                  self.remove();
                                  later.remove();
                                  CHECK(word.use_count() == 2);
                                  log.push_back(*word);
                              }));
    later = schedule.addSystem("p", logs("never"));
    schedule.addSystem("p", logs("always"));
    run();
    CHECK(word.use_count() == 1);
    run();
    CHECK(log == Log{"once", "always", "always"});
}

TEST_CASE_METHOD(OnePhase, "a handle follows a moved schedule, and is harmless once that is gone") {
    const SystemHandle first = schedule.addSystem("p", logs("first"));
    const SystemHandle second = schedule.addSystem("p", logs("second"));
    {
        PhaseSchedule moved = std::move(schedule);
        moved.addSystem("p", just([guard = std::shared_ptr<void>{nullptr, [second](void*) { second.remove(); }}] {}));
        first.remove();
        moved.run(world, 1, 0);
    }
    CHECK(log == Log{"second"});
    for (const SystemHandle& stale : {second, SystemHandle{}}) {
        stale.remove();
        CHECK_THAT(messageOf<InvalidOperation>([&] { stale.exclusive(); }), ContainsSubstring("in no schedule"));
    }
}

TEST_CASE_METHOD(OnePhase, "many systems come and go, and a tracer sees only those that run, under their numbers") {
    std::vector<SystemHandle> systems(100);
    for (std::size_t number = 0; number < 100; ++number) {
        systems[number] = schedule.addSystem("p", "s" + std::to_string(number), just([] {}));
    }
    for (std::size_t number = 0; number < 100; ++number) {
        if (number % 40 != 7) {
            systems[number].remove();
        }
    }
    systems[47].runIf([](const World&) { return false; });
    schedule.addSystem("p", "s0", just([] {}));
    schedule.setTracer(nullptr, [&](const ScheduleSpan& span) {
        if (span.isSystem) {
            log.push_back(std::string{span.system} + " at " + std::to_string(span.systemIndex));
        }
    });
    run();
    schedule.runSystem("s87", world, 1, 0);
    CHECK(log == Log{"s7 at 7", "s87 at 87", "s0 at 100", "s87 at 87"});
}

} // namespace system_handle_test
