#pragma once

#include "parallel_run.hpp"

#include "../../../core/detail/step.hpp"

#include <thread> // with the clock and the durations that sleep_for needs, for much less than <chrono> costs

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY ParallelRun::~ParallelRun() {
    if (storage_->guard.systems() == nullptr) {
        storage_->guard.setWorkers(nullptr);
        storage_->ids().publishBlocks();
    }
    for (std::size_t part = joined_; part < partCount_; ++part) {
        parts_[part].lane->dropCommands();
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void ParallelRun::runTask() noexcept {
    const std::size_t older = nextPart_.load();
    if (older >= partCount_) {
        return;
    }
    const Runners::Seat seat{runners_, stackPosition()};
    const InStep inStep{step_};
    for (std::size_t part = 0; seat && (part = nextPart_.fetch_add(1)) < partCount_;) {
        seat.setPart(part);
        parts_[part].older = older;
        runPart(part);
    }
}

GAMEKIT_DETAIL_BODY void ParallelRun::run(const AnyExecutor& executor) {
    if (DeclaredSystems* const systems = storage_->guard.systems()) {
        systems->runVisits(*this, executor);
    } else {
        const auto work = [this] { runTask(); };
        executor(partCount_, Task::of(work));
        runTask(); // in case the executor ran none
    }
    for (std::size_t part = 0; part < partCount_; ++part) {
        awaitPart(part);
    }
    const std::size_t failed = firstFailed_.load();
    joinLanes(failed < partCount_ ? failed + 1 : partCount_);
    if (failed < partCount_) {
        parts_[failed].error.rethrow();
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY ParallelRun::ParallelRun(Storage& storage, CommandBatch& pending,
                                                                     std::size_t partCount, const void* work,
                                                                     PartFunction visit)
    : storage_{&storage}, pending_{&pending}, work_{work}, visit_{visit}, partCount_{partCount},
      step_{InStep::current()}, firstFailed_{partCount} {
    for (std::size_t part = 0; part < partCount; ++part) {
        parts_[part].lane = &pending_->lane(part);
    }
    if (storage_->guard.systems() == nullptr) {
        storage_->guard.setWorkers(this);
    }
}

GAMEKIT_DETAIL_BODY void ParallelRun::runPart(std::size_t part) noexcept {
    if (part < firstFailed_.load()) {
        parts_[part].error.run([&] { visit_(work_, part); });
        std::size_t first = firstFailed_.load();
        while (parts_[part].error.failed() && part < first && !firstFailed_.compare_exchange_weak(first, part)) {
        }
    }
    parts_[part].done.store(true, std::memory_order_release);
}

GAMEKIT_DETAIL_BODY CommandBatch& ParallelRun::batch() {
    const Part& part = parts_[callersPart()];
    return part.hasTurn ? *pending_ : *part.lane;
}

GAMEKIT_DETAIL_BODY std::size_t ParallelRun::callersPart() const {
    const Runners::Runner* const runner = runners_.ofCaller();
    if (runner == nullptr) [[unlikely]] {
        fail<InvalidOperation>({"Query::eachParallel"},
                               "only the thread that began a visit may defer or resolve; do it in the visitor, and "
                               "pin a fibre to its thread");
    }
    return runner->part;
}

GAMEKIT_DETAIL_BODY void ParallelRun::awaitTurn(const char* /*operation*/, const char* /*remedy*/) {
    const std::size_t own = callersPart();
    if (parts_[own].hasTurn) {
        return;
    }
    for (std::size_t part = 0; part < own; ++part) {
        if (!awaitPart(part, part < parts_[own].older)) {
            fail<InvalidOperation>({"Query::eachParallel"},
                                   "a visit waited 10 seconds for an earlier one, whose own jobs it may be blocking; "
                                   "use deferSpawnNoId or deferInstantiateNoId, or isolate the visitor's jobs");
        }
    }
    if (firstFailed_.load() < own) {
        fail<InvalidOperation>({"Query::eachParallel"}, "an earlier visit threw, so this one is abandoned");
    }
    joinLanes(own + 1);
    parts_[own].hasTurn = true;
}

GAMEKIT_DETAIL_BODY bool ParallelRun::awaitPart(std::size_t part, bool mayGiveUp) const noexcept {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds kSpinTime{10};
    constexpr std::chrono::seconds kDeadlockTime{10};
    for (Clock::duration waited{}; !isDone(part) && (!mayGiveUp || waited < kDeadlockTime);) {
        const Clock::time_point start = Clock::now();
        if (waited < kSpinTime) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(kSpinTime / 10);
        }
        const Clock::duration gap = Clock::now() - start;
        waited += gap < kSpinTime ? gap : Clock::duration{kSpinTime};
    }
    return isDone(part);
}

GAMEKIT_DETAIL_BODY void ParallelRun::joinLanes(std::size_t end) {
    for (; joined_ < end; ++joined_) {
        pending_->absorb(*parts_[joined_].lane);
    }
}

} // namespace gamekit::detail
