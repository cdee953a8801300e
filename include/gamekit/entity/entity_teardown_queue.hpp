#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/owned.hpp"
#include "../core/detail/unwind.hpp"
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
    ~EntityTeardownQueue() {
        // Their hooks may use this queue, and add to it.
        while (state_) {
            const std::shared_ptr<State> dropped = std::move(state_);
        }
    }

    /// How many entries wait.
    [[nodiscard]] std::size_t size() const noexcept { return state_ ? state_->waiting : 0; }

    /// Disposes the entries, oldest first. Those added meanwhile wait for the next flush. An entry that can't be
    /// disposed now stays queued; that error, or a hook's, is thrown once the others are done.
    void flush() {
        const std::shared_ptr<State> state = state_; // a disposed entity may own this queue
        if (!state) {
            return;
        }
        if (std::exchange(state->flushing, true)) {
            detail::fail<InvalidOperation>({"EntityTeardownQueue::flush"},
                                           "the queue is already flushing; new entries wait for the next flush");
        }
        detail::FirstError errors;
        const std::size_t count = state->entries.size();
        for (std::size_t position = 0; position < count; ++position) {
            const EntityPtr entity = state->entries[position];
            errors.run([&] { dispose(*entity); });
            if (entity->state() == EntityState::Disposed || detail::nodeOf(*entity).disposing) {
                state->entries[position] = nullptr;
                --state->waiting;
            }
        }
        state->entries.keepIf([](const EntityPtr& entity) { return entity != nullptr; });
        state->flushing = false;
        errors.rethrow();
    }

private:
    friend Entity;

    struct State {
        detail::Vector<EntityPtr> entries;
        std::size_t waiting = 0;
        bool flushing = false;
    };

    static void dispose(Entity& entity) {
        if (entity.state() != EntityState::Disposed && !detail::nodeOf(entity).disposing) {
            detail::Lifecycle::requireMovable(detail::siteOf("EntityTeardownQueue::flush", entity), entity,
                                              "flush the queue afterwards, or use deferDisposeEntity");
            entity.dispose();
        }
    }

    void add(EntityPtr entity) {
        if (!state_) {
            state_ = detail::makeShared<State>();
        }
        state_->entries.push_back(std::move(entity));
        ++state_->waiting;
    }

    std::shared_ptr<State> state_;
};

} // namespace gamekit
