#pragma once

#include "ecs/fixture.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

// Catch2's assertions are not thread-safe, so visitors count and the test's own thread checks.

namespace parallel_fixture {

using namespace ecs_fixture;

using Task = std::function<void(std::size_t)>;
using Executor = std::function<void(std::size_t, const Task&)>;
using Visitor = void (*)(World&, EntityId, int&);

inline constexpr int POPULATION = 3000;

/// Thread `t` of `threadCount` runs tasks t, t + threadCount, and so on.
inline Executor onThreads(std::size_t threadCount) {
    return [threadCount](std::size_t count, const Task& task) {
        std::vector<std::thread> threads;
        threads.reserve(threadCount);
        for (std::size_t first = 0; first < threadCount; ++first) {
            threads.emplace_back([=, &task] {
                for (std::size_t number = first; number < count; number += threadCount) {
                    task(number);
                }
            });
        }
        for (std::thread& thread : threads) {
            thread.join();
        }
    };
}

inline void inOrder(std::size_t count, const Task& task) {
    for (std::size_t number = 0; number < count; ++number) {
        task(number);
    }
}

inline void reversed(std::size_t count, const Task& task) {
    while (count-- > 0) {
        task(count);
    }
}

/// Makes threads interleave even on one core. On a busy machine a yield costs a time slice, so few visits do it.
inline void yieldNowAndThen(EntityId id) {
    if (id.index() % 199 == 0) {
        std::this_thread::yield();
    }
}

/// Members with HEALTH from 0 up, in two shapes and with holes.
struct Crowd : Scene {
    explicit Crowd(StoreKind storeKind = StoreKind::Paged) : Scene{storeKind} {
        for (int number = 0; number < POPULATION; ++number) {
            ids.push_back(number % 3 == 0 ? world.spawn(with(HEALTH, number), with(ARMOUR, 0))
                                          : world.spawn(with(HEALTH, number)));
        }
        for (std::size_t number = 7; number < ids.size(); number += 50) {
            world.disposeEntity(ids[number]);
        }
    }

    Ids ids;
};

/// Runs the visitor through `each` if there is no executor. Returns the exception's text, the flushed World, and
/// the next ids.
inline std::string outcomeOf(StoreKind kind, const Executor& executor, Visitor visitor) {
    Crowd crowd{kind};
    World& world = crowd.world;
    world.deferPutComponent(crowd.ids[1], NAME, "before");
    const auto visit = [&](EntityId id, int& health) {
        if (executor) {
            yieldNowAndThen(id);
        }
        visitor(world, id, health);
    };
    std::string outcome = messageOf<Boom>(
        [&] { executor ? world.query(HEALTH).eachParallel(executor, visit) : world.query(HEALTH).each(visit); });
    world.deferSetComponent(crowd.ids[2], NAME, "after");
    world.flush();
    outcome += " " + crowd.state();
    outcome += " " + text(world.spawn(with(ARMOUR, 0)));
    return outcome + " " + text(world.idOf(world.createEntity()));
}

inline void checkSameAsEach(StoreKind kind, const Executor& executor, Visitor visitor, const std::string& start = " ") {
    // Neither the executor nor the kind of store may change the outcome, so one run of `each` serves them all.
    static std::map<Visitor, std::string> outcomes;
    std::string& expected = outcomes[visitor];
    if (expected.empty()) {
        expected = outcomeOf(StoreKind::Paged, nullptr, visitor);
    }
    const std::string actual = outcomeOf(kind, executor, visitor);
    const auto same = static_cast<std::size_t>(
        std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first - expected.begin());
    CHECK(actual.substr(same, 80) == expected.substr(same, 80));
    CHECK(actual.starts_with(start));
}

/// Edits, and defers every command that needs no id at once. Created entities take ids in issue order, so order shows.
inline void editAndDefer(World& world, EntityId id, int& health) {
    const int number = health;
    health += POPULATION;
    const EntityPtr created = number % 11 == 0 ? world.deferCreateEntity() : nullptr;
    if (created) {
        world.deferPutComponent(created, NAME, "child of " + text(id));
        world.deferReparent(created, id);
    }
    if (number % 5 == 0) {
        world.deferSetComponent(id, ARMOUR, number);
    }
    if (number % 6 == 0) {
        world.deferRemoveComponent(id, ARMOUR);
    }
    if (number % 13 == 12) {
        world.deferDisposeEntity(id);
    }
}

/// Spawns in shapes old and new, and uses the ids at once.
inline void spawnAndLink(World& world, EntityId id, int& health) {
    world.deferSetComponent(id, NAME, "first");
    if (health % 2 == 0) {
        const EntityId bullet =
            health % 10 == 0 ? world.deferSpawn(with(HEALTH, -1)) : world.deferSpawn(with(ARMOUR, 1));
        world.deferPutComponent(bullet, NAME, "from " + text(id));
        world.deferSetComponent(id, NAME, "fired " + text(bullet));
        health = static_cast<int>(bullet.index());
    }
}

/// Throws at several members. It edits no value, since visits after the first throw may still run.
inline void deferAndThrow(World& world, EntityId id, int& health) {
    world.deferSetComponent(id, NAME, "visited");
    if (health % 40 == 1) {
        world.deferSpawn(with(ARMOUR, health));
    }
    if (health % 500 == 400) {
        throw Boom{std::to_string(health).c_str()};
    }
}

inline void checkAllVisitors(StoreKind kind, const Executor& executor) {
    checkSameAsEach(kind, executor, editAndDefer);
    checkSameAsEach(kind, executor, spawnAndLink);
    checkSameAsEach(kind, executor, deferAndThrow, "900 "); // the first in id order, although 400 was spawned earlier
}

} // namespace parallel_fixture
