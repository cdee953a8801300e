#pragma once

#include "entity_teardown_queue.hpp"

#include "detail/lifecycle.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY EntityTeardownQueue::~EntityTeardownQueue() {
    // Their hooks may use this queue, and add to it.
    while (state_) {
        const std::shared_ptr<State> dropped = std::move(state_);
    }
}

GAMEKIT_DETAIL_BODY void EntityTeardownQueue::flush() {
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

GAMEKIT_DETAIL_BODY void EntityTeardownQueue::dispose(Entity& entity) {
    if (entity.state() != EntityState::Disposed && !detail::nodeOf(entity).disposing) {
        detail::Lifecycle::requireMovable(detail::siteOf("EntityTeardownQueue::flush", entity), entity,
                                          "flush the queue afterwards, or use deferDisposeEntity");
        entity.dispose();
    }
}

GAMEKIT_DETAIL_BODY void EntityTeardownQueue::add(EntityPtr entity) {
    if (!state_) {
        state_ = detail::makeShared<State>();
    }
    state_->entries.push_back(std::move(entity));
    ++state_->waiting;
}

} // namespace gamekit
