#pragma once

#include "detail/step.hpp"
#include "event_scope.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY void EventScope::close() noexcept {
    if (host_.isShared()) {
        detail::fatal("an EventScope of a World was closed during eachParallel or a system that declares its keys; "
                      "close it outside");
    }
    endSubscriptions();
}

GAMEKIT_DETAIL_BODY void EventScope::requireSerial(const detail::Site& site) const {
    if (host_.isShared()) [[unlikely]] {
        detail::fail<InvalidOperation>(site,
                                       "other threads can reach this scope during eachParallel or a system that "
                                       "declares its keys; note the event in a component, and do this outside it");
    }
}

GAMEKIT_DETAIL_BODY void EventScope::endSubscriptions() noexcept {
    closed_ = true;
    // A closure's destructor may destroy this scope, so work on what was taken out of it.
    const detail::Channels channels = std::move(channels_);
    const auto outgoing = std::exchange(outgoing_, {});
    // It may also publish elsewhere, which must no longer reach this scope's listeners.
    for (const Subscription& subscription : outgoing) {
        subscription.mute();
    }
    channels.clearListeners();
    for (const Subscription& subscription : outgoing) {
        subscription.cancel();
    }
}

GAMEKIT_DETAIL_BODY Subscription EventScope::add(const char* operation, const EventKeyBase& key,
                                                 const std::shared_ptr<detail::Listener>& listener,
                                                 const detail::ScopeHost* subscriber) {
    requireOpen({operation, &key});
    const detail::NewListener added{listener, key, host_.entity(),
                                    subscriber != nullptr ? subscriber->entity() : nullptr};
    if (detail::Subscriber::current != nullptr) {
        detail::Subscriber::current->add(added);
    } else if (added.source != nullptr || added.subscriber != nullptr) {
        detail::InStep::note({listener, &key, added.source, added.subscriber});
        for (const detail::ScopeHost* const host : {&std::as_const(host_), subscriber}) {
            if (host != nullptr && host->entity() != nullptr) {
                host->noteLoose(*host->entity(), added);
            }
        }
    }
    channels_.obtain(key).add(listener);
    return Subscription{listener};
}

GAMEKIT_DETAIL_BODY void EventScope::requireOpen(const detail::Site& site) const {
    if (closed_) {
        detail::fail<InvalidOperation>(site, "the scope is closed, as after its owner's disposal; check isClosed()");
    }
}

GAMEKIT_DETAIL_BODY void EventScope::dispatch(const EventKeyBase& key, const void* event) {
    requireSerial({"EventScope::publish", &key});
    if (detail::ListenerList* const listeners = channels_.find(key)) {
        detail::FirstError errors;
        listeners->dispatch(event, errors); // which may destroy the scope
        errors.rethrow();
    }
}

GAMEKIT_DETAIL_BODY void EventScope::makeRoomForOutgoing() {
    if (outgoing_.size() == outgoing_.capacity()) {
        outgoing_.keepIf([](const Subscription& subscription) { return subscription.isActive(); });
        outgoing_.reserve((2 * outgoing_.size()) + 1);
    }
}

} // namespace gamekit
