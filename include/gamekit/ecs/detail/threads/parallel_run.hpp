#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../commands/command_batch.hpp"
#include "../storage.hpp"
#include "executor.hpp"
#include "runners.hpp"
#include "workers.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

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
///
/// Inside a system that declares its keys, the systems stay the World's workers. They pass calls on to this, and refuse
/// those that would wait.
class ParallelRun final : public Workers {
public:
    /// `work(part)` visits a part. It must outlive this.
    template <class Work>
    ParallelRun(Storage& storage, CommandBatch& pending, std::size_t partCount, const Work& work)
        : ParallelRun{storage, pending, partCount, &work,
                      [](const void* typed, std::size_t part) { (*static_cast<const Work*>(typed))(part); }} {}

    ~ParallelRun();

    /// Visits every part, keeps the commands that `each` would have deferred, and throws what it would have thrown.
    void run(const AnyExecutor& executor);

    /// Visits as many parts as the calling task can claim.
    void runTask() noexcept;

    [[nodiscard]] std::size_t partCount() const noexcept { return partCount_; }
    [[nodiscard]] bool hasUnclaimedParts() const noexcept { return nextPart_.load() < partCount_; }

    CommandBatch& batch() override;

    RecentPrefabs*& recentPrefabs() override { return parts_[callersPart()].recentPrefabs; }

private:
    using PartFunction = void (*)(const void* work, std::size_t part);

    struct Part {
        CommandBatch* lane = nullptr;
        RecentPrefabs* recentPrefabs = nullptr;
        FirstError error;
        std::size_t older = 0; // so many parts began before its task, and may have a job beneath it
        std::atomic<bool> done{false};
        bool hasTurn = false;
    };

    ParallelRun(Storage& storage, CommandBatch& pending, std::size_t partCount, const void* work, PartFunction visit);

    void runPart(std::size_t part) noexcept;

    [[nodiscard]] std::size_t callersPart() const;

    void awaitTurn(const char* operation, const char* remedy) override;

    [[nodiscard]] bool isDone(std::size_t part) const noexcept {
        return parts_[part].done.load(std::memory_order_acquire);
    }

    /// False if it gave up, which it may only if told so. A long gap counts as a short one, so that a debugger uses up
    /// no patience.
    bool awaitPart(std::size_t part, bool mayGiveUp = false) const noexcept;

    void joinLanes(std::size_t end);

    Storage* storage_;
    CommandBatch* pending_;
    const void* work_;
    PartFunction visit_;
    std::size_t partCount_;
    std::uint64_t step_;     // that its tasks are in
    std::size_t joined_ = 0; // touched only by whoever has the turn
    std::atomic<std::size_t> nextPart_{0};
    std::atomic<std::size_t> firstFailed_;
    std::array<Part, kMaxParts> parts_;
    Runners runners_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "parallel_run.ipp"
#endif
