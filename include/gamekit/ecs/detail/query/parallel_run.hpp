#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../commands/command_buffer.hpp"
#include "../objects/members.hpp"
#include "../storage/structural_guard.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <thread>

namespace gamekit::detail {

/// One eachParallel. The work is cut into parts, each with a command lane of its own, and the lanes are joined in
/// order. Threads claim parts in ascending order, whichever task they were given: so all earlier parts are running or
/// done, and a worker can wait for its turn on any job system without deadlock.
class ParallelRun final : Workers {
public:
    static constexpr std::size_t kMaxParts = 64;

    ParallelRun(Members& members, CommandBuffer& commands, std::size_t partCount)
        : members_{&members}, pending_{&commands.pending()}, partCount_{partCount}, firstFailed_{partCount} {
        for (std::size_t part = 0; part < partCount; ++part) {
            parts_[part].lane = &pending_->lane(part);
        }
        members.guard.setWorkers(this);
    }

    ~ParallelRun() {
        members_->guard.setWorkers(nullptr);
        members_->ids().publishBlocks();
        for (std::size_t part = joined_; part < partCount_; ++part) {
            parts_[part].lane->dropCommands();
        }
    }

    /// Runs `work(part)` for as many parts as this thread can claim.
    template <class Work>
    void runParts(Work& work) noexcept {
        if (ownRunner() != nullptr) {
            return; // the job system ran this task inside a visitor, which a later part would wait for
        }
        Runner* runner = nullptr;
        for (std::size_t part = 0; (part = nextPart_.fetch_add(1)) < partCount_;) {
            if (runner == nullptr) {
                runner = &runners_[runnerCount_.fetch_add(1)];
                runner->thread.store(std::this_thread::get_id());
            }
            runner->part = part;
            if (part < firstFailed_.load()) {
                parts_[part].error.run([&] { work(part); });
                noteFailure(part);
            }
            parts_[part].done.store(true, std::memory_order_release);
        }
        if (runner != nullptr) {
            runner->thread.store(std::thread::id{});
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
    struct Part {
        CommandBatch* lane = nullptr;
        FirstError error;
        std::atomic<bool> done{false};
        bool hasTurn = false;
    };

    struct Runner {
        std::atomic<std::thread::id> thread{std::thread::id{}};
        std::size_t part = 0;
    };

    CommandBatch& batch() override {
        const Part& part = parts_[ownPart()];
        return part.hasTurn ? *pending_ : *part.lane;
    }

    void awaitTurn() override {
        const std::size_t own = ownPart();
        if (parts_[own].hasTurn) {
            return;
        }
        for (std::size_t part = 0; part < own; ++part) {
            awaitPart(part);
        }
        if (firstFailed_.load() < own) {
            fail<InvalidOperation>({"Query::eachParallel"}, "an earlier visit threw, so this one is abandoned");
        }
        joinLanes(own + 1);
        parts_[own].hasTurn = true;
    }

    void awaitPart(std::size_t part) const noexcept {
        while (!parts_[part].done.load(std::memory_order_acquire)) {
            std::this_thread::yield();
        }
    }

    void joinLanes(std::size_t end) {
        for (; joined_ < end; ++joined_) {
            pending_->absorb(*parts_[joined_].lane);
        }
    }

    void noteFailure(std::size_t part) noexcept {
        std::size_t first = firstFailed_.load();
        while (parts_[part].error.failed() && part < first && !firstFailed_.compare_exchange_weak(first, part)) {
        }
    }

    [[nodiscard]] const Runner* ownRunner() const noexcept {
        const std::thread::id self = std::this_thread::get_id();
        for (std::size_t runner = runnerCount_.load(); runner-- > 0;) {
            if (runners_[runner].thread.load() == self) {
                return &runners_[runner];
            }
        }
        return nullptr;
    }

    [[nodiscard]] std::size_t ownPart() const {
        const Runner* runner = ownRunner();
        if (runner == nullptr) {
            fail<InvalidOperation>({"Query::eachParallel"},
                                   "only the thread that runs a visit may defer or resolve; do it in the visitor");
        }
        return runner->part;
    }

    Members* members_;
    CommandBatch* pending_;
    std::size_t partCount_;
    std::size_t joined_ = 0; // touched only by whoever has the turn
    std::atomic<std::size_t> nextPart_{0};
    std::atomic<std::size_t> runnerCount_{0};
    std::atomic<std::size_t> firstFailed_;
    std::array<Part, kMaxParts> parts_;
    std::array<Runner, kMaxParts> runners_;
};

} // namespace gamekit::detail
