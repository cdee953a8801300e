#pragma once

#include "../core/detail/fail.hpp"
#include "../core/entity_id.hpp"
#include "detail/ids/id_pool.hpp"

#include <cstddef>

namespace gamekit {

namespace detail {
class Storage;
}

/// Issues generational ids, lowest free index first. A slot whose generations run out is retired.
class EntityAllocator {
public:
    /// An allocator with no live ids. Other allocators' ids are not alive in it.
    EntityAllocator() = default;
    EntityAllocator(const EntityAllocator&) = delete;
    EntityAllocator& operator=(const EntityAllocator&) = delete;
    ~EntityAllocator() = default;

    /// A new live id.
    [[nodiscard]] EntityId allocate() {
        const EntityId id = ids_.reserve(0);
        ids_.commit(id);
        return id;
    }

    /// Makes an id stale for good. Throws StaleHandle unless it is alive.
    void release(EntityId id) {
        if (!isAlive(id)) {
            detail::fail<StaleHandle>({"EntityAllocator::release", nullptr, id},
                                      "the id is not alive in this allocator; check isAlive first");
        }
        ids_.release(id);
    }

    /// True from `allocate` until `release`.
    [[nodiscard]] bool isAlive(EntityId id) const noexcept { return ids_.isAlive(id); }

    /// How many ids are alive.
    [[nodiscard]] std::size_t size() const noexcept { return ids_.liveCount(); }

private:
    friend detail::Storage;

    detail::IdPool ids_;
};

} // namespace gamekit
