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
    SnapshotReaders(SnapshotReaders&& other) noexcept { other.requireNone(); }
    // NOLINTNEXTLINE(performance-unnecessary-value-param): moving into the parameter checks the source
    SnapshotReaders& operator=(SnapshotReaders /*other*/) noexcept {
        requireNone();
        return *this;
    }
    ~SnapshotReaders() { requireNone(); }

    [[nodiscard]] bool any() const noexcept { return count_ != 0; }

    /// Counts a reader while the result lives.
    [[nodiscard]] auto enter() const noexcept {
        ++count_;
        return ScopeExit{[this] { --count_; }};
    }

private:
    void requireNone() const noexcept {
        if (any()) {
            fatal("a Snapshot was moved, assigned or destroyed while it was being restored; do that afterwards");
        }
    }

    mutable std::atomic<std::uint32_t> count_{0};
};

} // namespace gamekit::detail
