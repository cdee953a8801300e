#pragma once

#include "fixture.hpp"

#include <chrono>
#include <cstdint>
#include <utility>

namespace parallel_systems {

using namespace parallel_fixture;

/// Serially if there is no executor.
inline void runOn(const Executor& executor, PhaseSchedule& schedule, World& world, std::uint64_t tick = 0) {
    executor ? schedule.run(world, 1, tick, executor) : schedule.run(world, 1, tick);
}

/// A system made of a function that takes nothing.
inline PhaseSchedule::System just(std::function<void()> work) {
    return [work = std::move(work)](World&, float, std::uint64_t) { work(); };
}

/// False if another thread has not made the condition true within seconds.
inline bool comesTrue(const std::function<bool()>& condition) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{10};
    while (!condition() && std::chrono::steady_clock::now() < end) {
        std::this_thread::yield();
    }
    return condition();
}

/// Like the simplest pools, it can't be called again before it has returned. It counts such calls.
inline Executor oneCallAtATime(Executor executor, std::atomic<int>& reentries) {
    const auto calls = std::make_shared<std::atomic<int>>(0);
    return [executor = std::move(executor), calls, &reentries](std::size_t count, const Task& task) {
        reentries += ++*calls > 1 ? 1 : 0;
        executor(count, task);
        --*calls;
    };
}

} // namespace parallel_systems
