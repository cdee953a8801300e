#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/thread_id.hpp"
#include "../../../core/detail/unwind.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

inline constexpr std::size_t kMaxParts = 64;

/// The tasks that are running parts of an eachParallel, or systems, so that a call can be traced to its part.
///
/// A thread hosts at most one. That alone would mistake a fibre that has moved for the one that its new thread left
/// suspended, so the caller's stack must agree.
class Runners : Pinned {
public:
    struct Runner {
        std::atomic<ThreadId> thread{ThreadId{}};
        std::atomic<std::uintptr_t> frame{0};
        std::size_t part = 0;
    };

    /// Makes the calling task a runner while it lasts, unless its thread has one or there are too many.
    class Seat : Pinned {
    public:
        /// `frame` is the stack position from which the task will call users' code.
        Seat(Runners& runners, std::uintptr_t frame) noexcept;
        ~Seat();

        explicit operator bool() const noexcept { return runner_ != nullptr; }
        void setPart(std::size_t part) const noexcept { runner_->part = part; }

    private:
        Runner* runner_ = nullptr;
    };

    /// The runner that the calling thread hosts, or null. It is quick, but a fibre that has moved can fool it.
    [[nodiscard]] GAMEKIT_DETAIL_HOT const Runner* ofThread() const noexcept {
        static thread_local std::size_t guess = 0; // where it was found last time, in whichever Runners that was
        const Runner& runner = runners_[guess];
        return runner.thread.load(std::memory_order_relaxed) == thisThread() ? &runner : search(guess);
    }

    /// The runner that the caller is inside, or null.
    [[nodiscard]] const Runner* ofCaller() const noexcept;

private:
    static constexpr std::uintptr_t kDeepestVisit = std::uintptr_t{1} << 20; // bytes of stack

    [[nodiscard]] const Runner* search(std::size_t& place) const noexcept;

    std::atomic<std::size_t> count_{0};         // no later one has been used
    std::array<Runner, kMaxParts + 1> runners_; // the tasks, and whoever called the executor
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "runners.ipp"
#endif
