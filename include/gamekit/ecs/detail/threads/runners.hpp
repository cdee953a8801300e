#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread>

namespace gamekit::detail {

inline constexpr std::size_t kMaxParts = 64;

/// The tasks that are running parts of an eachParallel, so that a call from a visitor can be traced to its part.
///
/// A thread hosts at most one. That alone would mistake a fibre that has moved for the one that its new thread left
/// suspended, so the caller's stack must agree.
class Runners : Pinned {
public:
    struct Runner {
        std::atomic<std::thread::id> thread{std::thread::id{}};
        std::atomic<std::uintptr_t> frame{0};
        std::size_t part = 0;
    };

    /// At most one for each part. `frame` is the stack position from which it will call the visitor.
    Runner& enlist(std::uintptr_t frame) noexcept {
        Runner& runner = runners_[count_.fetch_add(1)];
        runner.frame.store(frame);
        runner.thread.store(std::this_thread::get_id());
        return runner;
    }

    static void retire(Runner& runner) noexcept {
        runner.thread.store(std::thread::id{});
        runner.frame.store(0);
    }

    [[nodiscard]] bool hasCallersThread() const noexcept {
        bool found = false;
        for (std::size_t number = count_.load(); number-- > 0;) {
            found = found || runners_[number].thread.load() == std::this_thread::get_id();
        }
        return found;
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE std::size_t callersPart() const {
        const std::thread::id self = std::this_thread::get_id();
        const std::uintptr_t here = stackPosition();
        const Runner* byThread = nullptr;
        const Runner* byStack = nullptr;
        std::uintptr_t nearest = kDeepestVisit;
        for (std::size_t number = count_.load(); number-- > 0;) {
            const Runner& runner = runners_[number];
            byThread = runner.thread.load() == self ? &runner : byThread;
            if (const std::uintptr_t depth = runner.frame.load() - here; depth < nearest) {
                nearest = depth;
                byStack = &runner;
            }
        }
        if (byThread == nullptr || (byStack != nullptr && byStack != byThread)) [[unlikely]] {
            fail<InvalidOperation>({"Query::eachParallel"},
                                   "only the thread that began a visit may defer or resolve; do it in the visitor, and "
                                   "pin a fibre to its thread");
        }
        return byThread->part;
    }

private:
    static constexpr std::uintptr_t kDeepestVisit = std::uintptr_t{1} << 20; // bytes of stack

    std::atomic<std::size_t> count_{0};
    std::array<Runner, kMaxParts> runners_;
};

} // namespace gamekit::detail
