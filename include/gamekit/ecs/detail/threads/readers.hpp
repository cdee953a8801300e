#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/unwind.hpp"

#include <atomic>
#include <cstdint>
#include <thread>

namespace gamekit::detail {

/// The walks of a const World that are under way, on any threads.
class Readers : Pinned {
public:
    /// Names a reader's thread. A reader that finds none free is only counted, which costs no more than a refusal.
    struct Seat {
        std::atomic<std::thread::id> thread{std::thread::id{}};
    };

    [[nodiscard]] std::uint32_t count() const noexcept { return count_.load(std::memory_order_relaxed); }

    [[nodiscard]] bool includeCaller() const noexcept {
        bool found = false;
        for (const Seat& seat : seats_) {
            found = found || seat.thread.load(std::memory_order_relaxed) == std::this_thread::get_id();
        }
        return found;
    }

    /// Pass the result to `leave`, on any thread.
    GAMEKIT_DETAIL_NOINLINE Seat* enter() noexcept {
        count_.fetch_add(1, std::memory_order_relaxed);
        for (Seat& seat : seats_) {
            if (std::thread::id none;
                seat.thread.compare_exchange_strong(none, std::this_thread::get_id(), std::memory_order_relaxed)) {
                return &seat;
            }
        }
        return nullptr;
    }

    void leave(Seat* seat) noexcept {
        if (seat != nullptr) {
            seat->thread.store(std::thread::id{}, std::memory_order_relaxed);
        }
        count_.fetch_sub(1, std::memory_order_relaxed);
    }

private:
    std::atomic<std::uint32_t> count_{0};
    Seat seats_[7];
};

} // namespace gamekit::detail
