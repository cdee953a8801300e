#pragma once

#include "readers.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY bool Readers::includeCaller() const noexcept {
    bool found = false;
    for (const Seat& seat : seats_) {
        found = found || seat.thread.load(std::memory_order_relaxed) == thisThread();
    }
    return found;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY Readers::Seat* Readers::enter() noexcept {
    count_.fetch_add(1, std::memory_order_relaxed);
    for (Seat& seat : seats_) {
        if (ThreadId none{}; seat.thread.compare_exchange_strong(none, thisThread(), std::memory_order_relaxed)) {
            return &seat;
        }
    }
    return nullptr;
}

GAMEKIT_DETAIL_BODY void Readers::leave(Seat* seat) noexcept {
    if (seat != nullptr) {
        seat->thread.store(ThreadId{}, std::memory_order_relaxed);
    }
    count_.fetch_sub(1, std::memory_order_relaxed);
}

} // namespace gamekit::detail
