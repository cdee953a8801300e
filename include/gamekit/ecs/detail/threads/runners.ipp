#pragma once

#include "runners.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY Runners::Seat::Seat(Runners& runners, std::uintptr_t frame) noexcept {
    if (runners.ofThread() != nullptr) {
        return;
    }
    for (std::size_t number = 0; number < runners.runners_.size(); ++number) {
        Runner& runner = runners.runners_[number];
        if (ThreadId none{}; runner.thread.compare_exchange_strong(none, thisThread())) {
            runner.frame.store(frame);
            std::size_t count = runners.count_.load();
            while (count <= number && !runners.count_.compare_exchange_weak(count, number + 1)) {
            }
            runner_ = &runner;
            return;
        }
    }
}

GAMEKIT_DETAIL_BODY Runners::Seat::~Seat() {
    if (runner_ != nullptr) {
        runner_->frame.store(0);
        runner_->thread.store(ThreadId{});
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY const Runners::Runner* Runners::search(std::size_t& place) const noexcept {
    const ThreadId self = thisThread();
    for (std::size_t number = count_.load(); number-- > 0;) {
        if (runners_[number].thread.load() == self) {
            place = number;
            return &runners_[number];
        }
    }
    return nullptr;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY const Runners::Runner* Runners::ofCaller() const noexcept {
    const ThreadId self = thisThread();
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
    return byStack == nullptr || byStack == byThread ? byThread : nullptr;
}

} // namespace gamekit::detail
