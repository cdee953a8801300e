#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../commands/command_batch.hpp"
#include "../storage/storage.hpp"
#include "../storage/workers.hpp"
#include "runners.hpp"
#include "visitor_habits.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <thread> // with the clock and the durations that sleep_for needs, for much less than <chrono> costs

namespace gamekit::detail {

/// One eachParallel. The work is cut into parts, each with a command lane of its own, and the lanes are joined in
/// order. Tasks claim parts in ascending order, whichever number they were given, so all the parts that a worker waits
/// for are running or done.
///
/// That wait has one danger. A visitor may start jobs of its own, and the job system may start one of our tasks on top
/// of such a job: the task's part would then wait for a part that waits for the task to return. Nothing tells a task
/// what lies beneath it, but it is clear of a part once it has seen that part end. So for a visitor that waits, a task
/// first watches the running parts end, and leaves the work to them if they don't. For other visitors it starts at
/// once, and if it must wait after all, it does so for a limited time.
class ParallelRun final : Workers {
public:
    /// `work(part)` visits a part. It must outlive this.
    template <class Work>
    ParallelRun(Storage& storage, CommandBatch& pending, VisitorHabits& habits, std::size_t partCount, const Work& work)
        : ParallelRun{storage, pending,
                      habits,  partCount,
                      &work,   [](const void* typed, std::size_t part) { (*static_cast<const Work*>(typed))(part); }} {}

    ~ParallelRun() {
        storage_->guard.setWorkers(nullptr);
        storage_->ids().publishBlocks();
        for (std::size_t part = joined_; part < partCount_; ++part) {
            parts_[part].lane->dropCommands();
        }
        *knownHabit_ = habit_.load() == Habit::Waits ? Habit::Waits : Habit::NeverWaited;
    }

    /// Visits as many parts as the calling task can claim.
    GAMEKIT_DETAIL_NOINLINE void runTask() noexcept {
        std::size_t doubtful = nextPart_.load();
        if (doubtful >= partCount_ || runners_.hasCallersThread()) {
            return;
        }
        if (habit_.load() != Habit::NeverWaited) {
            if (watchPartsEnd(doubtful)) {
                doubtful = 0;
            } else if (habit_.load() == Habit::Waits || tasksDeclined_.fetch_add(1) < partCount_ / 4) {
                return; // an unknown visitor may merely be slow, so most tasks are kept for it
            }
        }
        Runners::Runner* runner = nullptr;
        for (std::size_t part = 0; (part = nextPart_.fetch_add(1)) < partCount_;) {
            if (runner == nullptr) {
                runner = &runners_.enlist(stackPosition());
            }
            runner->part = part;
            parts_[part].doubtful = doubtful;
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
    using Clock = std::chrono::steady_clock;

    static constexpr std::chrono::milliseconds kWatchTime{10};
    static constexpr std::chrono::seconds kDeadlockTime{4};

    struct Part {
        CommandBatch* lane = nullptr;
        RecentPrefabs* recentPrefabs = nullptr;
        FirstError error;
        std::size_t doubtful = 0; // the parts below this one may have a job beneath its task
        std::atomic<bool> done{false};
        bool hasTurn = false;
    };

    GAMEKIT_DETAIL_NOINLINE ParallelRun(Storage& storage, CommandBatch& pending, VisitorHabits& habits,
                                        std::size_t partCount, const void* work, PartFunction visit)
        : storage_{&storage}, pending_{&pending}, work_{work}, visit_{visit}, knownHabit_{&habits.of(visit)},
          partCount_{partCount}, firstFailed_{partCount}, habit_{*knownHabit_} {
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
        habit_.store(Habit::Waits);
        for (std::size_t part = 0; part < own; ++part) {
            if (part >= parts_[own].doubtful) {
                awaitPart(part);
            } else if (!endsWithin(part, kDeadlockTime)) {
                fail<InvalidOperation>(
                    {"Query::eachParallel"},
                    "a visit waited 4 seconds for an earlier one, whose own jobs it may be blocking; "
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

    void awaitPart(std::size_t part) const noexcept {
        while (!isDone(part)) {
            std::this_thread::yield();
        }
    }

    /// A long gap counts as a short one, so that a debugger or a suspended process uses up no patience.
    [[nodiscard]] bool endsWithin(std::size_t part, Clock::duration limit) const noexcept {
        Clock::duration waited{};
        for (Clock::time_point last = Clock::now(); !isDone(part) && waited < limit;) {
            if (waited < kWatchTime) {
                std::this_thread::yield();
            } else {
                std::this_thread::sleep_for(kWatchTime / 10);
            }
            const Clock::time_point now = Clock::now();
            waited += now - last < kWatchTime ? now - last : Clock::duration{kWatchTime};
            last = now;
        }
        return isDone(part);
    }

    [[nodiscard]] bool watchPartsEnd(std::size_t count) const noexcept {
        std::size_t part = 0;
        while (part < count && (isDone(part) || endsWithin(part, kWatchTime))) {
            ++part;
        }
        return part == count;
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
    Habit* knownHabit_;
    std::size_t partCount_;
    std::size_t joined_ = 0; // touched only by whoever has the turn
    std::atomic<std::size_t> nextPart_{0};
    std::atomic<std::size_t> tasksDeclined_{0};
    std::atomic<std::size_t> firstFailed_;
    std::atomic<Habit> habit_;
    std::array<Part, kMaxParts> parts_;
    Runners runners_;
};

} // namespace gamekit::detail
