#pragma once

#include "detail/listener_list.hpp"

#include <memory>

namespace gamekit {

class EventScope;
class Subscription;

namespace detail {
inline Subscription subscriptionTo(const std::shared_ptr<Listener>& listener) noexcept;
}

/// A handle to a listener or an observer. Dropping the handle does not cancel it.
class Subscription {
public:
    /// A handle to nothing.
    Subscription() = default;

    /// Ends the subscription. Safe at any time, also twice or from inside the listener.
    void cancel() const noexcept {
        if (const auto listener = listener_.lock()) {
            detail::ListenerList::cancel(*listener);
        }
    }

    /// True until it is cancelled, its scope closes, or a `once` listener has run.
    [[nodiscard]] bool isActive() const noexcept {
        const auto listener = listener_.lock();
        return listener && listener->list != nullptr && !listener->muted;
    }

private:
    friend EventScope;
    friend Subscription detail::subscriptionTo(const std::shared_ptr<detail::Listener>& listener) noexcept;

    explicit Subscription(const std::shared_ptr<detail::Listener>& listener) noexcept : listener_{listener} {}

    void mute() const noexcept {
        if (const auto listener = listener_.lock()) {
            listener->muted.store(true, std::memory_order_relaxed);
        }
    }

    std::weak_ptr<detail::Listener> listener_;
};

inline Subscription detail::subscriptionTo(const std::shared_ptr<Listener>& listener) noexcept {
    return Subscription{listener};
}

} // namespace gamekit
