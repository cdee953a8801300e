#pragma once

#include "../fwd.hpp"
#include "detail/channels.hpp"
#include "detail/empty_callback.hpp"
#include "detail/fail.hpp"
#include "detail/listener_list.hpp"
#include "detail/vector.hpp"
#include "keys.hpp"
#include "subscription.hpp"

#include <memory>
#include <utility>

namespace gamekit {

namespace detail {

/// The World or the entity that a scope belongs to, if any.
struct ScopeHost {
    /// True while the workers of an eachParallel can reach the scope.
    [[nodiscard]] bool isShared() const noexcept { return host != nullptr && hasWorkers(host); }

    /// Null for a World.
    [[nodiscard]] Entity* entity() const noexcept {
        return noteLoose != nullptr ? static_cast<Entity*>(host) : nullptr;
    }

    void* host = nullptr;
    bool (*hasWorkers)(void* host) noexcept = nullptr;
    void (*noteLoose)(Entity& entity, const NewListener& added) = nullptr; // one that no hook has subscribed
};

ScopeHost& hostOf(EventScope& scope) noexcept;

} // namespace detail

/// Publishes typed events to listeners, and ends their subscriptions when it closes.
///
/// In eachParallel, the scopes of the World and of its trees throw InvalidOperation, and closing one is fatal.
class EventScope {
public:
    /// An open scope with no listeners.
    EventScope() = default;
    EventScope(const EventScope&) = delete;
    EventScope& operator=(const EventScope&) = delete;
    ~EventScope() { endSubscriptions(); }

    /// Calls `listener(const T&)` for each event of this key. Throws InvalidOperation if the scope is closed.
    template <detail::NamedEventKey Key, class Listener>
    Subscription on(Key&& key, Listener listener) {
        return subscribe("EventScope::on", key, std::move(listener), false);
    }

    /// Like `on`, for the next event only.
    template <detail::NamedEventKey Key, class Listener>
    Subscription once(Key&& key, Listener listener) {
        return subscribe("EventScope::once", key, std::move(listener), true);
    }

    /// Listens to another scope, until the subscription is cancelled or either scope closes.
    template <detail::NamedEventKey Key, class Listener>
    Subscription listenTo(EventScope& source, Key&& key, Listener listener) {
        requireSerial({"EventScope::listenTo", &key});
        requireOpen({"EventScope::listenTo", &key});
        makeRoomForOutgoing();
        Subscription subscription = source.subscribe("EventScope::listenTo", key, std::move(listener), false, &host_);
        outgoing_.push_back(subscription);
        return subscription;
    }

    /// Runs the listeners in subscription order. If any throws, the rest run and the first exception is rethrown.
    template <detail::NamedEventKey Key>
    void publish(Key&& key, const detail::ValueOf<Key>& event) {
        dispatch(key, std::addressof(event));
    }

    /// Ends every subscription to this scope and from it. Publishing then does nothing.
    void close() noexcept;

    /// True after `close`.
    [[nodiscard]] bool isClosed() const noexcept { return closed_; }

private:
    friend detail::ScopeHost& detail::hostOf(EventScope& scope) noexcept;

    void requireSerial(const detail::Site& site) const;

    void endSubscriptions() noexcept;

    template <class T, class Listener>
    Subscription subscribe(const char* operation, const EventKey<T>& key, Listener listener, bool justOnce,
                           const detail::ScopeHost* subscriber = nullptr) {
        static_assert(std::is_invocable_v<Listener&, const T&>, "write the listener as [](const Event& event) {...}");
        requireSerial({operation, &key});
        if (detail::isEmptyCallback(listener)) {
            detail::fail<InvalidOperation>({operation, &key}, "the listener is empty; pass something to call");
        }
        const std::shared_ptr<detail::Listener> entry =
            std::make_shared<detail::TypedListener<T, Listener>>(std::move(listener));
        entry->once = justOnce;
        return add(operation, key, entry, subscriber);
    }

    Subscription add(const char* operation, const EventKeyBase& key, const std::shared_ptr<detail::Listener>& listener,
                     const detail::ScopeHost* subscriber);

    void requireOpen(const detail::Site& site) const;

    void dispatch(const EventKeyBase& key, const void* event);

    void makeRoomForOutgoing();

    detail::Channels channels_;
    detail::ScopeHost host_;
    detail::Vector<Subscription> outgoing_;
    bool closed_ = false;
};

inline detail::ScopeHost& detail::hostOf(EventScope& scope) noexcept {
    return scope.host_;
}

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "event_scope.ipp"
#endif
