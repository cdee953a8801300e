#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/unwind.hpp"

#include <atomic>
#include <thread>

namespace gamekit::detail {

/// A lock for short stretches, which spares every file of a game <mutex>. A thread may hold it several times over.
class SpinLock : Pinned {
public:
    class Hold : Pinned {
    public:
        /// Does nothing for null.
        explicit Hold(SpinLock* lock) noexcept : held_{lock != nullptr && lock->take() ? lock : nullptr} {}
        ~Hold() {
            if (held_ != nullptr) {
                held_->holder_.store(std::thread::id{}, std::memory_order_release);
            }
        }

    private:
        SpinLock* held_;
    };

private:
    /// False if the caller has it already.
    GAMEKIT_DETAIL_NOINLINE bool take() noexcept {
        const std::thread::id self = std::this_thread::get_id();
        for (std::thread::id holder; !holder_.compare_exchange_strong(holder, self); holder = {}) {
            if (holder == self) {
                return false;
            }
            std::this_thread::yield();
        }
        return true;
    }

    std::atomic<std::thread::id> holder_{std::thread::id{}};
};

} // namespace gamekit::detail
