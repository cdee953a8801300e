#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"

#include <atomic>
#include <cstdint>

namespace gamekit::detail {

/// Counts the restores that are reading a snapshot, whose hooks must leave it as it is. Worlds on several threads may
/// share one.
class SnapshotReaders {
public:
    SnapshotReaders() = default;
    SnapshotReaders(const SnapshotReaders& /*other*/) noexcept {}
    SnapshotReaders& operator=(const SnapshotReaders&) = delete;

    ~SnapshotReaders() {
        if (any()) {
            fatal("a Snapshot was assigned or destroyed while it was being restored; do that afterwards");
        }
    }

    [[nodiscard]] bool any() const noexcept { return count_ != 0; }

    /// Counts a reader while the result lives.
    [[nodiscard]] auto enter() const noexcept {
        ++count_;
        return ScopeExit{[this] { --count_; }};
    }

private:
    mutable std::atomic<std::uint32_t> count_{0};
};

} // namespace gamekit::detail
