#pragma once

#include "spin_lock.hpp"

#include <thread>

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY SpinLock::Hold::~Hold() {
    if (held_ != nullptr) {
        held_->holder_.store(ThreadId{}, std::memory_order_release);
    }
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY bool SpinLock::take() noexcept {
    const ThreadId self = thisThread();
    for (ThreadId holder{}; !holder_.compare_exchange_strong(holder, self); holder = {}) {
        if (holder == self) {
            return false;
        }
        std::this_thread::yield();
    }
    return true;
}

} // namespace gamekit::detail
