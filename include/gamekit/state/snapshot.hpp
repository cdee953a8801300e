#pragma once

#include "../core/detail/compiler.hpp"
#include "../core/detail/owned.hpp"

#include <cstddef>

namespace gamekit {

class Snapshot;

namespace detail {

struct SnapshotData;

const SnapshotData& dataOf(const Snapshot& snapshot) noexcept;
SnapshotData& dataToFill(Snapshot& snapshot);

} // namespace detail

/// A World's simulation state at one moment, filled by Schema::capture. Capturing into it again reuses its memory.
class Snapshot {
public:
    /// An empty snapshot.
    Snapshot() noexcept;
    /// An independent copy.
    Snapshot(const Snapshot& other);
    /// Leaves `other` empty.
    Snapshot(Snapshot&& other) noexcept;
    /// Replaces the contents, or leaves them as they were if copying fails.
    Snapshot& operator=(Snapshot other) noexcept;
    ~Snapshot();

    /// True until a capture succeeds, and after one that failed part-way.
    [[nodiscard]] bool empty() const noexcept;

    /// How many members it holds.
    [[nodiscard]] std::size_t memberCount() const noexcept;

private:
    friend const detail::SnapshotData& detail::dataOf(const Snapshot& snapshot) noexcept;
    friend detail::SnapshotData& detail::dataToFill(Snapshot& snapshot);

    detail::Owned<detail::SnapshotData> data_; // null until it is first filled
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "snapshot.ipp"
#endif
