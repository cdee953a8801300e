#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <vector>

namespace fleet {

using Task = std::function<void(std::size_t)>;
using Executor = std::function<void(std::size_t count, const Task& task)>;

/// Stands in for a game's job system, which would keep its threads: this starts them anew for each call.
inline Executor onThreads(std::size_t threadCount) {
    return [threadCount](std::size_t count, const Task& task) {
        const auto runShare = [&](std::size_t first) {
            for (std::size_t number = first; number < count; number += threadCount) {
                task(number);
            }
        };
        std::vector<std::future<void>> others; // each waits for its thread as it goes
        for (std::size_t first = 1; first < threadCount && first < count; ++first) {
            others.push_back(std::async(std::launch::async, runShare, first));
        }
        runShare(0);
    };
}

} // namespace fleet
