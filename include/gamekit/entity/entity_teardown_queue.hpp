#pragma once

#include "../core/detail/vector.hpp"
#include "entity.hpp"

#include <cstddef>
#include <memory>
#include <utility>

namespace gamekit {

/// Delays disposal to a moment that you choose. Entities enter through Entity::disposeDeferred, and it owns them.
class EntityTeardownQueue {
public:
    /// An empty queue.
    EntityTeardownQueue() = default;
    /// Takes over the other queue's entries.
    EntityTeardownQueue(EntityTeardownQueue&&) noexcept = default;
    /// Drops its own entries and takes over the other queue's.
    EntityTeardownQueue& operator=(EntityTeardownQueue&&) noexcept = default;

    /// Drops the entries, which disposes those that have no other owner.
    ~EntityTeardownQueue();

    /// How many entries wait.
    [[nodiscard]] std::size_t size() const noexcept { return state_ ? state_->waiting : 0; }

    /// Disposes the entries, oldest first. Those added meanwhile wait for the next flush. An entry that can't be
    /// disposed now stays queued; that error, or a hook's, is thrown once the others are done.
    void flush();

private:
    friend Entity;

    struct State {
        detail::Vector<EntityPtr> entries;
        std::size_t waiting = 0;
        bool flushing = false;
    };

    static void dispose(Entity& entity);

    void add(EntityPtr entity);

    std::shared_ptr<State> state_;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "entity_teardown_queue.ipp"
#endif
