#pragma once

#include "subscription.hpp"

#include <utility>

namespace gamekit {

/// Cancels a Subscription when it is destroyed. Declare it after whatever the listener or observer writes to.
/// It may outlive the World or the EventScope.
class [[nodiscard]] ScopedSubscription {
public:
    /// Holds nothing.
    ScopedSubscription() = default;

    /// Takes charge of the subscription.
    ScopedSubscription(Subscription subscription) noexcept : subscription_{std::move(subscription)} {}

    /// Takes over the other's subscription.
    ScopedSubscription(ScopedSubscription&& other) noexcept : subscription_{std::exchange(other.subscription_, {})} {}

    /// Cancels its own subscription and takes over the other's.
    ScopedSubscription& operator=(ScopedSubscription&& other) noexcept {
        std::exchange(subscription_, std::exchange(other.subscription_, {})).cancel();
        return *this;
    }

    ~ScopedSubscription() { cancel(); }

    /// Ends the subscription now.
    void cancel() const noexcept { subscription_.cancel(); }

    /// As Subscription::isActive.
    [[nodiscard]] bool isActive() const noexcept { return subscription_.isActive(); }

private:
    Subscription subscription_;
};

} // namespace gamekit
