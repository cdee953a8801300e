#pragma once

// A scene plays some steps at a size n, and again at 10n. Each step makes about n calls, or one call on n things, so
// it should take about ten times as long.

#include <cstddef>
#include <string>
#include <vector>

namespace growth {

/// Starts the clock, or starts it again.
void beginStep(const std::string& name, bool steady);
void endStep();

template <class Work>
void step(const std::string& name, const Work& work) {
    beginStep(name, false);
    work();
    endStep();
}

/// A step that calls `work(number)` for each number below `count`.
template <class Work>
void each(const std::string& name, std::size_t count, const Work& work) {
    step(name, [&] {
        for (std::size_t number = 0; number < count; ++number) {
            work(number);
        }
    });
}

/// Like `each`, for work that undoes itself: after a first run, a second must not keep more memory.
template <class Work>
void churn(const std::string& name, std::size_t count, const Work& work) {
    const auto run = [&] {
        for (std::size_t number = 0; number < count; ++number) {
            work(number);
        }
    };
    beginStep(name, true);
    run();
    beginStep(name, true);
    run();
    endStep();
}

/// Keeps the compiler from dropping the call that gave `result`.
template <class T>
void use(const T& result) {
    asm volatile("" : : "g"(&result) : "memory");
}

/// Ends the scene, as a failure, unless `condition` holds.
void require(bool condition, const char* expectation);

struct Scene {
    const char* name;
    std::size_t size; ///< The larger of the two.
    void (*play)(std::size_t size);
};

std::vector<Scene> memberScenes();
std::vector<Scene> objectScenes();
std::vector<Scene> relationScenes();
std::vector<Scene> stateScenes();
std::vector<Scene> treeScenes();

} // namespace growth
