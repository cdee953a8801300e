#pragma once

#include "runners.hpp"

#include "../../../core/detail/fail.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY Runners::Runner& Runners::enlist(std::uintptr_t frame) noexcept {
    Runner& runner = runners_[count_.fetch_add(1)];
    runner.frame.store(frame);
    runner.thread.store(std::this_thread::get_id());
    return runner;
}

GAMEKIT_DETAIL_BODY void Runners::retire(Runner& runner) noexcept {
    runner.thread.store(std::thread::id{});
    runner.frame.store(0);
}

GAMEKIT_DETAIL_BODY bool Runners::hasCallersThread() const noexcept {
    bool found = false;
    for (std::size_t number = count_.load(); number-- > 0;) {
        found = found || runners_[number].thread.load() == std::this_thread::get_id();
    }
    return found;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::size_t Runners::callersPart() const {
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

} // namespace gamekit::detail
