#pragma once

#include "thread_id.hpp"
#include "unwind.hpp"

#include <atomic>

namespace gamekit::detail {

/// A lock for short stretches, which spares every file of a game <mutex>. A thread may hold it several times over.
class SpinLock : Pinned {
public:
    class Hold : Pinned {
    public:
        /// Does nothing for null.
        explicit Hold(SpinLock* lock) noexcept : held_{lock != nullptr && lock->take() ? lock : nullptr} {}
        ~Hold();

    private:
        SpinLock* held_;
    };

private:
    /// False if the caller has it already.
    bool take() noexcept;

    std::atomic<ThreadId> holder_{ThreadId{}};
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "spin_lock.ipp"
#endif
