#pragma once

#include "state.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace arena {

/// The latest snapshots, in a ring that reuses their memory.
class History {
public:
    explicit History(std::size_t capacity) : ring_(capacity) {}

    /// The snapshot to capture into. In a full ring it is the oldest.
    Snapshot& push() {
        newest_ = (newest_ + 1) % ring_.size();
        count_ = std::min(count_ + 1, ring_.size());
        return ring_[newest_];
    }

    /// The newest snapshot, which is valid until the next push. Null if there is none.
    const Snapshot* pop() {
        if (count_ == 0) {
            return nullptr;
        }
        const Snapshot* snapshot = &ring_[newest_];
        newest_ = (newest_ + ring_.size() - 1) % ring_.size();
        --count_;
        return snapshot;
    }

    void clear() { count_ = 0; }

    /// From 0 to 1.
    [[nodiscard]] float fullness() const { return static_cast<float>(count_) / static_cast<float>(ring_.size()); }

private:
    std::vector<Snapshot> ring_;
    std::size_t newest_ = 0;
    std::size_t count_ = 0;
};

} // namespace arena
