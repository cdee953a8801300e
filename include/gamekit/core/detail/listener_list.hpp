#pragma once

#include "callbacks.hpp"
#include "unwind.hpp"
#include "vector.hpp"

#include <atomic>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace gamekit::detail {

class ListenerList;

/// A list is in this order. A restore gives a listener the place of one that it stands for, or one between others.
struct ListenerOrder {
    friend constexpr std::strong_ordering operator<=>(const ListenerOrder&, const ListenerOrder&) noexcept = default;

    std::uint64_t after = 0;
    std::uint64_t rank = 0;
};

struct Listener : Pinned {
    virtual ~Listener() = default;
    virtual void call(const void* payload) = 0;

    // Workers of an eachParallel may cancel, and can do nothing else with a World's lists.
    std::atomic<ListenerList*> list{nullptr}; // null once cancelled
    std::uint64_t birth = nextBirth();
    ListenerOrder order{birth, 0};
    std::uint32_t position = 0;
    bool once = false;
    bool isOfMember = false;        // a member's own code has subscribed it, so it comes and goes with that member
    std::atomic<bool> muted{false}; // about to be cancelled
};

template <class Payload, class Callback>
struct TypedListener final : Listener {
    explicit TypedListener(Callback function) : callback{std::move(function)} {}
    void call(const void* payload) override { callback(*static_cast<const Payload*>(payload)); }

    Callback callback;
};

/// Listeners in subscription order. Any of them may add or cancel others while it runs, or destroy the list.
class ListenerList : Pinned {
public:
    ListenerList() = default;
    ~ListenerList();

    [[nodiscard]] bool empty() const noexcept { return liveCount() == 0; }

    /// The listeners, and the gaps that cancelled ones left.
    [[nodiscard]] std::size_t slotCount() const noexcept { return listeners_.size(); }

    void add(const std::shared_ptr<Listener>& listener);

    /// The caller must hold a share in the listener.
    static void cancel(Listener& listener) noexcept;

    void clear() noexcept;

    /// Null for a gap.
    [[nodiscard]] const Listener* at(std::size_t position) const noexcept { return listeners_[position].get(); }

    /// Call after changing listeners' `order`.
    void sort();

    void dispatch(const void* payload, FirstError& errors);

private:
    /// A dispatch that is under way. It takes a share in a listener only if that leaves the list while it runs, so an
    /// event writes to no listener.
    struct Pass {
        ListenerList* list; // null once that is destroyed
        Pass* outer;
        std::size_t end;
        std::size_t next = 0;
        const Listener* running = nullptr;
        std::shared_ptr<Listener> kept = {};
    };

    static constexpr std::size_t kLookAhead = 16; // listeners lie anywhere on the heap

    [[nodiscard]] std::size_t liveCount() const noexcept { return liveCount_.load(std::memory_order_relaxed); }

    void remove(Listener& listener) noexcept;

    /// Leaves a gap. The closure dies with the result, or when its calls have returned.
    std::shared_ptr<Listener> takeOut(const Listener& listener) noexcept;

    [[nodiscard]] std::size_t liveBefore(std::size_t end) const noexcept;

    GAMEKIT_DETAIL_HOT void closeGapsIfMany() noexcept {
        if (listeners_.size() > 2 * liveCount()) [[unlikely]] {
            closeGaps();
        }
    }

    void closeGaps() noexcept;

    Vector<std::shared_ptr<Listener>> listeners_;
    std::atomic<std::size_t> liveCount_{0};
    Pass* passes_ = nullptr; // the innermost
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "listener_list.ipp"
#endif
