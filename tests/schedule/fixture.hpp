#pragma once

#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/schedule/phase_schedule.hpp>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace schedule_fixture {

using Log = std::vector<std::string>;

inline constexpr gamekit::ComponentKey<int> SCORE{"score"};

/// A World with one member, an empty schedule, and a log for systems to write to.
struct Scene {
    Scene() {
        world.registerStore(SCORE);
        member = world.spawn(gamekit::with(SCORE, 0));
    }

    /// A system that logs a word.
    auto logs(std::string word) {
        return [this, word = std::move(word)](gamekit::World&, float, std::uint64_t) { log.push_back(word); };
    }

    /// Declares a phase whose one system logs the phase's name.
    void addLoggedPhase(const std::string& name, std::vector<std::string> after = {}, bool flushAfter = false) {
        schedule.addPhase(name, std::move(after), flushAfter);
        schedule.addSystem(name, logs(name));
    }

    void run() { schedule.run(world, 0.5F, 0); }

    gamekit::World world;
    gamekit::PhaseSchedule schedule;
    gamekit::EntityId member;
    Log log;
};

/// A system made of a function that takes nothing.
template <class Work>
auto just(Work work) {
    return [work = std::move(work)](gamekit::World&, float, std::uint64_t) { work(); };
}

/// An exception that gamekit knows nothing of.
struct Mishap {
    int code = 0;
};

using support::messageOf;

} // namespace schedule_fixture
