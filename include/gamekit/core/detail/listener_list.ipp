#pragma once

#include "listener_list.hpp"
#include "sort.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void ListenerList::add(const std::shared_ptr<Listener>& listener) {
    closeGapsIfMany();
    listeners_.push_back(listener);
    listener->list.store(this, std::memory_order_relaxed);
    listener->position = listeners_.size() - 1;
    liveCount_.store(liveCount() + 1, std::memory_order_relaxed);
}

GAMEKIT_DETAIL_BODY void ListenerList::cancel(Listener& listener) noexcept {
    if (ListenerList* const list = listener.list.exchange(nullptr, std::memory_order_relaxed)) {
        list->liveCount_.fetch_sub(1, std::memory_order_relaxed);
        list->listeners_[listener.position] = nullptr;
    }
}

GAMEKIT_DETAIL_BODY void ListenerList::clear() noexcept {
    for (std::size_t position = listeners_.size(); position-- > 0;) {
        if (position < listeners_.size() && listeners_[position]) {
            remove(*listeners_[position]);
        }
    }
}

GAMEKIT_DETAIL_BODY void ListenerList::dispatch(const void* payload, FirstError& errors) {
    Subscriber* const hook = std::exchange(Subscriber::current, nullptr);
    callbacksRun += listeners_.size();
    Pass pass{0, listeners_.size(), passes_};
    passes_ = &pass;
    while (pass.next < pass.end) {
        if (const std::shared_ptr<Listener> listener = listeners_[pass.next++]; listener && !listener->muted) {
            if (listener->once) {
                remove(*listener);
            }
            errors.run([&] { listener->call(payload); });
        }
    }
    passes_ = pass.outer;
    Subscriber::current = hook;
    closeGapsIfMany();
}

GAMEKIT_DETAIL_BODY void ListenerList::remove(Listener& listener) noexcept {
    listener.list.store(nullptr, std::memory_order_relaxed);
    liveCount_.store(liveCount() - 1, std::memory_order_relaxed);
    // The closure dies last, because its destructor may come back to this list.
    const std::shared_ptr<Listener> removed = std::move(listeners_[listener.position]);
}

GAMEKIT_DETAIL_BODY std::size_t ListenerList::liveBefore(std::size_t end) const noexcept {
    std::size_t count = 0;
    for (std::size_t position = 0; position < end; ++position) {
        count += listeners_[position] ? 1U : 0U;
    }
    return count;
}

GAMEKIT_DETAIL_BODY void ListenerList::closeGapsIfMany() noexcept {
    if (listeners_.size() <= 2 * liveCount()) {
        return;
    }
    for (Pass* pass = passes_; pass != nullptr; pass = pass->outer) {
        *pass = {liveBefore(pass->next), liveBefore(pass->end), pass->outer};
    }
    std::size_t kept = 0;
    for (std::shared_ptr<Listener>& listener : listeners_) {
        if (listener) {
            listener->position = kept;
            listeners_[kept++].swap(listener);
        }
    }
    while (listeners_.size() > kept) {
        listeners_.pop_back();
    }
}

GAMEKIT_DETAIL_BODY void ListenerList::sort() {
    struct Placed {
        ListenerOrder order;
        Listener* listener;
    };
    Vector<Placed> placed;
    placed.reserve(listeners_.size());
    for (const std::shared_ptr<Listener>& listener : listeners_) {
        if (listener) {
            placed.push_back({listener->order, listener.get()});
        }
    }
    sortBy<&Placed::order>(placed);
    const Placed* next = placed.begin();
    for (std::size_t position = 0; position < listeners_.size(); ++position) {
        if (listeners_[position]) {
            Listener& wanted = *next++->listener;
            listeners_[position]->position = wanted.position;
            listeners_[position].swap(listeners_[wanted.position]);
            wanted.position = position;
        }
    }
}

} // namespace gamekit::detail
