#pragma once

#include "basics.hpp"

#include <functional>
#include <memory>
#include <vector>

namespace model::naive {

struct Subscription {
    void cancel() const { *active = false; }
    [[nodiscard]] bool isActive() const { return *active; }

    std::shared_ptr<bool> active = std::make_shared<bool>(false);
};

/// Listeners run in order. One that is cancelled during a call is skipped, and one that is added waits for the next.
template <class... Arguments>
class Listeners {
public:
    using Function = std::function<void(Arguments...)>;

    Subscription add(Function function, bool once = false) {
        entries_.push_back({std::move(function), once, {std::make_shared<bool>(true)}});
        return entries_.back().subscription;
    }

    void call(Errors& errors, Arguments... arguments) const {
        for (const Entry& entry : std::vector<Entry>{entries_}) {
            if (entry.subscription.isActive()) {
                *entry.subscription.active = !entry.once;
                errors.run([&] { entry.function(arguments...); });
            }
        }
    }

    void cancelAll() const {
        for (const Entry& entry : entries_) {
            entry.subscription.cancel();
        }
    }

private:
    struct Entry {
        Function function;
        bool once;
        Subscription subscription;
    };

    std::vector<Entry> entries_;
};

class EventScope {
public:
    using Key = gamekit::EventKey<int>;

    Subscription on(const Key& /*key*/, const Listeners<int>::Function& listener, bool justOnce = false) {
        refuse(when(closed_, Invalid));
        return listeners_.add(listener, justOnce);
    }

    Subscription once(const Key& key, const Listeners<int>::Function& listener) { return on(key, listener, true); }

    void publish(const Key& /*key*/, int event) const {
        Errors errors;
        listeners_.call(errors, event);
        errors.rethrow();
    }

    void close() {
        closed_ = true;
        listeners_.cancelAll();
    }

private:
    Listeners<int> listeners_;
    bool closed_ = false;
};

} // namespace model::naive
