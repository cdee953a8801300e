#pragma once

#include "../../../core/detail/thread_id.hpp"
#include "../../../core/detail/unwind.hpp"

#include <atomic>
#include <cstdint>

namespace gamekit::detail {

/// The walks of a const World that are under way, on any threads.
class Readers : Pinned {
public:
    /// Names a reader's thread. A reader that finds none free is only counted, which costs no more than a refusal.
    struct Seat {
        std::atomic<ThreadId> thread{ThreadId{}};
    };

    [[nodiscard]] std::uint32_t count() const noexcept { return count_.load(std::memory_order_relaxed); }

    [[nodiscard]] bool includeCaller() const noexcept;

    /// Pass the result to `leave`, on any thread.
    Seat* enter() noexcept;

    void leave(Seat* seat) noexcept;

private:
    std::atomic<std::uint32_t> count_{0};
    Seat seats_[7];
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "readers.ipp"
#endif
