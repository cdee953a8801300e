#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/entity_id.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread>

namespace gamekit::detail {

inline constexpr std::size_t kMaxParts = 64;

/// The tasks that are running parts of an eachParallel, so that a call from a visitor can be traced to its part.
///
/// A thread hosts at most one. That alone would mistake a fibre that has moved for the one that its new thread left
/// suspended, so the caller's stack must agree.
class Runners : Pinned {
public:
    struct Runner {
        std::atomic<std::thread::id> thread{std::thread::id{}};
        std::atomic<std::uintptr_t> frame{0};
        std::size_t part = 0;
    };

    /// At most one for each part. `frame` is the stack position from which it will call the visitor.
    Runner& enlist(std::uintptr_t frame) noexcept;

    static void retire(Runner& runner) noexcept;

    [[nodiscard]] bool hasCallersThread() const noexcept;

    [[nodiscard]] std::size_t callersPart() const;

private:
    static constexpr std::uintptr_t kDeepestVisit = std::uintptr_t{1} << 20; // bytes of stack

    std::atomic<std::size_t> count_{0};
    std::array<Runner, kMaxParts> runners_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "runners.ipp"
#endif
