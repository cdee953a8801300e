#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../commands/command_batch.hpp"
#include "../storage.hpp"
#include "runners.hpp"
#include "workers.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <thread> // with the clock and the durations that sleep_for needs, for much less than <chrono> costs

namespace gamekit::detail {

/// One eachParallel. The work is cut into parts, each with a command lane of its own, and the lanes are joined in
/// order. Tasks claim parts in ascending order, whichever number they were given, so all the parts that a worker waits
/// for are running or done.
///
/// That wait has one danger. If a visitor starts jobs that wait for jobs, the job system may start one of our tasks on
/// top of one of them: the task's part would then wait for a part that waits for the task to return. Nothing tells a
/// task what lies beneath it, so a wait for a part that is older than the task ends in an error if it lasts too long.
/// Claiming parts from the top would rule the danger out, but a waiting call would then have to run earlier visits in
/// the middle of its own, which would spoil a visitor's thread_local scratch.
class ParallelRun final : Workers {
public:
    /// `work(part)` visits a part. It must outlive this.
    template <class Work>
    ParallelRun(Storage& storage, CommandBatch& pending, std::size_t partCount, const Work& work)
        : ParallelRun{storage, pending, partCount, &work,
                      [](const void* typed, std::size_t part) { (*static_cast<const Work*>(typed))(part); }} {}

    ~ParallelRun() {
        storage_->guard.setWorkers(nullptr);
        storage_->ids().publishBlocks();
        for (std::size_t part = joined_; part < partCount_; ++part) {
            parts_[part].lane->dropCommands();
        }
    }

    /// Visits as many parts as the calling task can claim.
    GAMEKIT_DETAIL_NOINLINE void runTask() noexcept {
        const std::size_t older = nextPart_.load();
        if (older >= partCount_ || runners_.hasCallersThread()) {
            return;
        }
        Runners::Runner* runner = nullptr;
        for (std::size_t part = 0; (part = nextPart_.fetch_add(1)) < partCount_;) {
            if (runner == nullptr) {
                runner = &runners_.enlist(stackPosition());
            }
            runner->part = part;
            parts_[part].older = older;
            runPart(part);
        }
        if (runner != nullptr) {
            Runners::retire(*runner);
        }
    }

    /// Keeps the commands that `each` would have deferred, and throws what it would have thrown.
    void finish() {
        for (std::size_t part = 0; part < partCount_; ++part) {
            awaitPart(part);
        }
        const std::size_t failed = firstFailed_.load();
        joinLanes(failed < partCount_ ? failed + 1 : partCount_);
        if (failed < partCount_) {
            parts_[failed].error.rethrow();
        }
    }

private:
    using PartFunction = void (*)(const void* work, std::size_t part);
    using Clock = std::chrono::steady_clock;

    static constexpr std::chrono::milliseconds kSpinTime{10};
    static constexpr std::chrono::seconds kDeadlockTime{10};

    struct Part {
        CommandBatch* lane = nullptr;
        RecentPrefabs* recentPrefabs = nullptr;
        FirstError error;
        std::size_t older = 0; // so many parts began before its task, and may have a job beneath it
        std::atomic<bool> done{false};
        bool hasTurn = false;
    };

    GAMEKIT_DETAIL_NOINLINE ParallelRun(Storage& storage, CommandBatch& pending, std::size_t partCount,
                                        const void* work, PartFunction visit)
        : storage_{&storage}, pending_{&pending}, work_{work}, visit_{visit}, partCount_{partCount},
          firstFailed_{partCount} {
        for (std::size_t part = 0; part < partCount; ++part) {
            parts_[part].lane = &pending_->lane(part);
        }
        storage_->guard.setWorkers(this);
    }

    void runPart(std::size_t part) noexcept {
        if (part < firstFailed_.load()) {
            parts_[part].error.run([&] { visit_(work_, part); });
            std::size_t first = firstFailed_.load();
            while (parts_[part].error.failed() && part < first && !firstFailed_.compare_exchange_weak(first, part)) {
            }
        }
        parts_[part].done.store(true, std::memory_order_release);
    }

    CommandBatch& batch() override {
        const Part& part = parts_[runners_.callersPart()];
        return part.hasTurn ? *pending_ : *part.lane;
    }

    RecentPrefabs*& recentPrefabs() override { return parts_[runners_.callersPart()].recentPrefabs; }

    void awaitTurn() override {
        const std::size_t own = runners_.callersPart();
        if (parts_[own].hasTurn) {
            return;
        }
        for (std::size_t part = 0; part < own; ++part) {
            if (!awaitPart(part, part < parts_[own].older ? kDeadlockTime : Clock::duration::max())) {
                fail<InvalidOperation>(
                    {"Query::eachParallel"},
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

    [[nodiscard]] bool isDone(std::size_t part) const noexcept {
        return parts_[part].done.load(std::memory_order_acquire);
    }

    /// False if it gave up. A long gap counts as a short one, so that a debugger uses up no patience.
    bool awaitPart(std::size_t part, Clock::duration patience = Clock::duration::max()) const noexcept {
        for (Clock::duration waited{}; !isDone(part) && waited < patience;) {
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

    void joinLanes(std::size_t end) {
        for (; joined_ < end; ++joined_) {
            pending_->absorb(*parts_[joined_].lane);
        }
    }

    Storage* storage_;
    CommandBatch* pending_;
    const void* work_;
    PartFunction visit_;
    std::size_t partCount_;
    std::size_t joined_ = 0; // touched only by whoever has the turn
    std::atomic<std::size_t> nextPart_{0};
    std::atomic<std::size_t> firstFailed_;
    std::array<Part, kMaxParts> parts_;
    Runners runners_;
};

} // namespace gamekit::detail
