#pragma once

#include "empty_callback.hpp"
#include "unwind.hpp"
#include "vector.hpp"

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

namespace gamekit::detail {

class ListenerList;

struct Listener : Pinned {
    virtual ~Listener() = default;
    virtual void call(const void* payload) = 0;

    // Workers of an eachParallel may cancel, and can do nothing else with a World's lists.
    std::atomic<ListenerList*> list{nullptr}; // null once cancelled
    std::size_t position = 0;
    bool once = false;
    std::atomic<bool> muted{false}; // about to be cancelled
};

template <class Payload, class Callback>
struct TypedListener final : Listener {
    explicit TypedListener(Callback function) : callback{std::move(function)} {}
    void call(const void* payload) override { callback(*static_cast<const Payload*>(payload)); }

    Callback callback;
};

/// Listeners in subscription order. Any of them may add or cancel others while it runs.
class ListenerList : Pinned {
public:
    ListenerList() = default;
    ~ListenerList() { clear(); }

    [[nodiscard]] bool empty() const noexcept { return liveCount() == 0; }

    /// The listeners, and the gaps that cancelled ones left.
    [[nodiscard]] std::size_t slotCount() const noexcept { return listeners_.size(); }

    void add(const std::shared_ptr<Listener>& listener) {
        closeGapsIfMany();
        listeners_.push_back(listener);
        listener->list.store(this, std::memory_order_relaxed);
        listener->position = listeners_.size() - 1;
        liveCount_.store(liveCount() + 1, std::memory_order_relaxed);
    }

    /// The caller must hold a share in the listener.
    static void cancel(Listener& listener) noexcept {
        if (ListenerList* const list = listener.list.exchange(nullptr, std::memory_order_relaxed)) {
            list->liveCount_.fetch_sub(1, std::memory_order_relaxed);
            list->listeners_[listener.position] = nullptr;
        }
    }

    void clear() noexcept {
        for (std::size_t position = listeners_.size(); position-- > 0;) {
            if (position < listeners_.size() && listeners_[position]) {
                remove(*listeners_[position]);
            }
        }
    }

    void dispatch(const void* payload, FirstError& errors) {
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
        closeGapsIfMany();
    }

private:
    /// A dispatch that is under way.
    struct Pass {
        std::size_t next;
        std::size_t end;
        Pass* outer;
    };

    [[nodiscard]] std::size_t liveCount() const noexcept { return liveCount_.load(std::memory_order_relaxed); }

    void remove(Listener& listener) noexcept {
        listener.list.store(nullptr, std::memory_order_relaxed);
        liveCount_.store(liveCount() - 1, std::memory_order_relaxed);
        // The closure dies last, because its destructor may come back to this list.
        const std::shared_ptr<Listener> removed = std::move(listeners_[listener.position]);
    }

    [[nodiscard]] std::size_t liveBefore(std::size_t end) const noexcept {
        std::size_t count = 0;
        for (std::size_t position = 0; position < end; ++position) {
            count += listeners_[position] ? 1U : 0U;
        }
        return count;
    }

    void closeGapsIfMany() noexcept {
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

    Vector<std::shared_ptr<Listener>> listeners_;
    std::atomic<std::size_t> liveCount_{0};
    Pass* passes_ = nullptr; // the innermost
};

} // namespace gamekit::detail
