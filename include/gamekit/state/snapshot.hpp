#pragma once

#include "detail/schema_data.hpp"
#include "detail/snapshot/snapshot_data.hpp"

#include <cstddef>
#include <utility>

namespace gamekit {

/// A World's simulation state at one moment, filled by Schema::capture. Capturing into it again reuses its memory.
class Snapshot {
public:
    /// An empty snapshot.
    Snapshot() = default;
    /// An independent copy.
    Snapshot(const Snapshot&) = default;
    /// Leaves `other` empty.
    Snapshot(Snapshot&& other) noexcept = default;
    /// Replaces the contents, or leaves them as they were if copying fails.
    Snapshot& operator=(Snapshot other) noexcept {
        std::swap(data_, other.data_);
        return *this;
    }
    ~Snapshot() = default;

    /// True until a capture succeeds, and after one that failed part-way.
    [[nodiscard]] bool empty() const noexcept { return !data_.source; }

    /// How many members it holds.
    [[nodiscard]] std::size_t memberCount() const noexcept { return empty() ? 0 : data_.ids.liveCount(); }

private:
    friend detail::StateAccess;

    detail::SnapshotData data_;
};

} // namespace gamekit
