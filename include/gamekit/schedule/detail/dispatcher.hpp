#pragma once

#include "../../core/detail/spin_lock.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../ecs/detail/ids/blocks.hpp"
#include "../../ecs/detail/threads/core_count.hpp"
#include "../../ecs/detail/threads/parallel_run.hpp"
#include "turn.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>
#include <utility>

namespace gamekit::detail {

/// Shares a group's systems, and the parts of their eachParallel calls, among the tasks of a *round*: one call of the
/// executor. So the executor is never called from its own tasks, which many pools don't allow.
///
/// No task needs another to start, and one that finds no work stays only for a while, since it holds a thread of the
/// game's and may even lie on top of a job that a system waits for. Once one has left, the round ends as soon as no
/// system is running, and the next has all threads again. Time thus decides only which thread does what.
class Dispatcher : Pinned {
public:
    /// `ready` has room for a bit for each turn. Neither is allocated here, so that a warm run allocates nothing.
    Dispatcher(std::span<Turn> turns, Word* ready) noexcept
        : turns_{turns}, ready_{ready}, unstarted_{turns.size()}, firstFailed_{turns.size()} {
        for (std::size_t number = 0; number < turns.size(); ++number) {
            ready_[number / kWordSize] &= bitOf(number) - 1;
            anyMayVisit_ = anyMayVisit_ || turns[number].visits != Turn::Visits::Never;
            turns[number].waitsLeft = turns[number].waits;
            if (turns[number].waits == 0) {
                makeReady(number);
            }
        }
    }

    // These two are for between rounds.

    /// True once all turns have run, or all up to the first that has thrown.
    [[nodiscard]] bool isDone() noexcept { return !hasReady(); }

    /// Prepares a round, and returns how many tasks it can use. With only one system ready that is 1, and the round is
    /// just that system.
    [[nodiscard]] std::size_t beginRound() noexcept {

        draining_ = false;
        alone_ = readyCount_ == 1;
        const std::size_t tasks = anyMayVisit_ && coreCount() > unstarted_ ? coreCount() : unstarted_;
        return alone_ ? 1 : tasks < kMaxParts ? tasks : kMaxParts;
    }

    /// The life of a task. `play(number)` runs a system, and `help(number)` visits parts for one. Neither throws.
    template <class Play, class Help>
    void work(const Play& play, const Help& help) noexcept {
        for (Job job; (job = next(job)).kind != Job::Leave;) {
            if (job.kind == Job::Play) {
                play(job.number);
            } else if (job.kind == Job::Help) {
                help(job.number);
            } else if (!awaitChange(job.changes, job.patience)) {
                const SpinLock::Hold hold{&lock_};
                draining_ = draining_ || changes_ == job.changes;
            }
        }
    }

    /// Lets idle tasks help with the turn's eachParallel, while its own task visits too.
    void visitWithHelp(Turn& turn) noexcept {
        {
            const SpinLock::Hold hold{&lock_};
            turn.nextOffer = std::exchange(offers_, &turn);
            noteChange();
        }
        turn.visiting->runTask();
        for (;; std::this_thread::yield()) { // helpers are in their last parts, and need nobody
            const SpinLock::Hold hold{&lock_};
            if (turn.helpers == 0) {
                Turn** link = &offers_;
                while (*link != &turn) {
                    link = &(*link)->nextOffer;
                }
                *link = turn.nextOffer;
                return;
            }
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    // An idle task stays for about as long as a new round would cost. Where leaving would cost more, it stays longer.
    static constexpr std::chrono::microseconds kShortStay{50};
    static constexpr std::chrono::microseconds kLongStay{10'000};

    struct Job {
        enum Kind : std::uint8_t { Idle, Play, Help, Leave };

        Kind kind = Idle;
        std::size_t number = 0;
        bool mayVisit = false;
        std::size_t changes = 0;
        std::chrono::microseconds patience{};
    };

    Job next(const Job& done) noexcept {
        const SpinLock::Hold hold{&lock_};
        if (done.kind == Job::Play) {
            finish(done);
        } else if (done.kind == Job::Help) {
            --turns_[done.number].helpers;
        }
        if (running_ == 0 && (draining_ || !hasReady())) {
            return {Job::Leave};
        }
        if (hasReady()) {
            return start();
        }
        for (Turn* offer = offers_; offer != nullptr; offer = offer->nextOffer) {
            if (offer->visiting->hasUnclaimedParts()) {
                ++offer->helpers;
                return {Job::Help, static_cast<std::size_t>(offer - turns_.data())};
            }
        }
        if (draining_) {
            return {Job::Leave};
        }
        // When a lone system ends, a new round can begin at once. Otherwise there may be work before one can.
        const bool wanted = mayVisit_ != 0 || (running_ > 1 && unstarted_ != 0);
        return {.changes = changes_, .patience = wanted ? kLongStay : kShortStay};
    }

    Job start() noexcept {
        const std::size_t number = lowestReady();
        ready_[firstWord_] &= ready_[firstWord_] - 1;
        --readyCount_;
        --unstarted_;
        ++running_;
        draining_ = draining_ || alone_;
        const bool mayVisit = turns_[number].visits != Turn::Visits::Never;
        mayVisit_ += mayVisit ? 1 : 0;
        return {Job::Play, number, mayVisit};
    }

    void finish(const Job& job) noexcept {
        --running_;
        mayVisit_ -= job.mayVisit ? 1 : 0;
        noteChange();
        if (turns_[job.number].error.failed() && job.number < firstFailed_) {
            firstFailed_ = job.number; // its followers come later, and so never start
        }
        for (const std::size_t follower : turns_[job.number].followers) {
            if (--turns_[follower].waitsLeft == 0) {
                makeReady(follower);
            }
        }
    }

    void noteChange() noexcept {
        changes_.store(changes_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    }

    void makeReady(std::size_t number) noexcept {
        ready_[number / kWordSize] |= bitOf(number);
        firstWord_ = number / kWordSize < firstWord_ ? number / kWordSize : firstWord_;
        ++readyCount_;
    }

    [[nodiscard]] bool hasReady() noexcept { return readyCount_ != 0 && lowestReady() < firstFailed_; }

    [[nodiscard]] std::size_t lowestReady() noexcept {
        while (ready_[firstWord_] == 0) {
            ++firstWord_;
        }
        return (firstWord_ * kWordSize) + lowestBit(ready_[firstWord_]);
    }

    [[nodiscard]] bool awaitChange(std::size_t seen, std::chrono::microseconds patience) const noexcept {
        for (const Clock::time_point end = Clock::now() + patience; changes_.load(std::memory_order_relaxed) == seen;) {
            if (Clock::now() >= end) {
                return false;
            }
            std::this_thread::yield();
        }
        return true;
    }

    SpinLock lock_; // for all below
    std::span<Turn> turns_;
    Word* ready_;
    std::size_t firstWord_ = 0; // none before it has a bit
    std::size_t readyCount_ = 0;
    std::size_t unstarted_;
    std::size_t running_ = 0;
    std::size_t mayVisit_ = 0; // of those running
    std::size_t firstFailed_;
    Turn* offers_ = nullptr;
    bool anyMayVisit_ = false;
    bool alone_ = false;
    bool draining_ = false;
    std::atomic<std::size_t> changes_{0}; // idle tasks watch it without the lock
};

} // namespace gamekit::detail
