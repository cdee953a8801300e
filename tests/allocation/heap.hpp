#pragma once

#include <cstddef>

/// What this program's replacements of operator new and delete have seen. Its tests run on one thread.
namespace heap {

/// How many allocations have been made.
std::size_t allocationCount() noexcept;

/// How many bytes are allocated now.
std::size_t liveBytes() noexcept;

/// The most that were allocated at once since the last call.
std::size_t takePeakBytes() noexcept;

/// How many allocations `work()` makes.
template <class Work>
std::size_t allocationsOf(Work work) {
    const std::size_t before = allocationCount();
    work();
    return allocationCount() - before;
}

} // namespace heap
