#pragma once

#include "listener_list.hpp"
#include "sort.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY ListenerList::~ListenerList() {
    clear();
    for (Pass* pass = passes_; pass != nullptr; pass = pass->outer) {
        pass->list = nullptr;
        pass->end = 0;
    }
}

GAMEKIT_DETAIL_BODY void ListenerList::add(const std::shared_ptr<Listener>& listener) {
    closeGapsIfMany();
    listeners_.push_back(listener);
    listener->list.store(this, std::memory_order_relaxed);
    listener->position = static_cast<std::uint32_t>(listeners_.size() - 1);
    liveCount_.store(liveCount() + 1, std::memory_order_relaxed);
}

GAMEKIT_DETAIL_BODY void ListenerList::cancel(Listener& listener) noexcept {
    if (ListenerList* const list = listener.list.exchange(nullptr, std::memory_order_relaxed)) {
        list->liveCount_.fetch_sub(1, std::memory_order_relaxed);
        list->takeOut(listener);
    }
}

GAMEKIT_DETAIL_BODY void ListenerList::clear() noexcept {
    for (std::size_t position = listeners_.size(); position-- > 0;) {
        if (position < listeners_.size() && listeners_[position]) {
            remove(*listeners_[position]);
        }
    }
}

// g++ sees a path on which `passes_` keeps the pass's address, but not that the list is gone by then.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

GAMEKIT_DETAIL_BODY void ListenerList::dispatch(const void* payload, FirstError& errors) {
    Subscriber* const hook = std::exchange(Subscriber::current, nullptr);
    callbacksRun += listeners_.size();
    Pass pass{this, passes_, listeners_.size()};
    passes_ = &pass;
    while (pass.next < pass.end) {
        if (pass.next + kLookAhead < pass.end) {
            const auto* const later = reinterpret_cast<const std::byte*>(listeners_[pass.next + kLookAhead].get());
            prefetch(later);
            prefetch(later != nullptr ? later + sizeof(Listener) : nullptr); // its closure
        }
        if (Listener* const listener = listeners_[pass.next++].get(); listener != nullptr && !listener->muted) {
            pass.running = listener;
            if (listener->once) [[unlikely]] {
                remove(*listener);
            }
            errors.run([&] { listener->call(payload); });
            pass.running = nullptr;
            if (pass.kept) [[unlikely]] {
                pass.kept = nullptr;
            }
        }
    }
    Subscriber::current = hook;
    if (pass.list != nullptr) [[likely]] {
        passes_ = pass.outer;
        closeGapsIfMany();
    }
}

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic pop
#endif

GAMEKIT_DETAIL_BODY void ListenerList::remove(Listener& listener) noexcept {
    listener.list.store(nullptr, std::memory_order_relaxed);
    liveCount_.store(liveCount() - 1, std::memory_order_relaxed);
    takeOut(listener); // last, because the closure's destructor may come back to this list
}

GAMEKIT_DETAIL_BODY std::shared_ptr<Listener> ListenerList::takeOut(const Listener& listener) noexcept {
    std::shared_ptr<Listener> taken = std::move(listeners_[listener.position]);
    for (Pass* pass = passes_; pass != nullptr; pass = pass->outer) {
        if (pass->running == &listener) {
            pass->kept = taken;
        }
    }
    return taken;
}

GAMEKIT_DETAIL_BODY std::size_t ListenerList::liveBefore(std::size_t end) const noexcept {
    std::size_t count = 0;
    for (std::size_t position = 0; position < end; ++position) {
        count += listeners_[position] ? 1U : 0U;
    }
    return count;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void ListenerList::closeGaps() noexcept {
    for (Pass* pass = passes_; pass != nullptr; pass = pass->outer) {
        pass->next = liveBefore(pass->next);
        pass->end = liveBefore(pass->end);
    }
    std::uint32_t kept = 0;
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
    for (std::uint32_t position = 0; position < listeners_.size(); ++position) {
        if (listeners_[position]) {
            Listener& wanted = *next++->listener;
            listeners_[position]->position = wanted.position;
            listeners_[position].swap(listeners_[wanted.position]);
            wanted.position = position;
        }
    }
}

} // namespace gamekit::detail
