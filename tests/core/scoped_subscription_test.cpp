#include "support/catch.hpp"

#include <gamekit/core/event_scope.hpp>
#include <gamekit/core/scoped_subscription.hpp>

#include <utility>

namespace scoped_subscription_test {

using namespace gamekit;

constexpr EventKey<int> HIT{"hit"};

struct Tally {
    Subscription add(int weight) {
        return events.on(HIT, [this, weight](const int&) { total += weight; });
    }

    int publish() {
        events.publish(HIT, 0);
        return std::exchange(total, 0);
    }

    EventScope events;
    int total = 0;
};

TEST_CASE_METHOD(Tally, "a scoped subscription lasts until the end of its scope") {
    {
        const ScopedSubscription scoped = add(1);
        CHECK(scoped.isActive());
        CHECK(publish() == 1);
    }
    CHECK(publish() == 0);
}

TEST_CASE_METHOD(Tally, "moving a scoped subscription hands it over, and cancels the one that it replaces") {
    ScopedSubscription kept = add(1);
    {
        ScopedSubscription first = add(10);
        ScopedSubscription second{std::move(first)};
        kept = std::move(second);
    }
    CHECK(publish() == 10);
    ScopedSubscription& same = kept;
    kept = std::move(same);
    CHECK(publish() == 10);
    kept.cancel();
    CHECK_FALSE(kept.isActive());
    CHECK(publish() == 0);
}

TEST_CASE("a scoped subscription may outlive its event scope") {
    ScopedSubscription scoped;
    {
        Tally tally;
        scoped = tally.add(1);
    }
    CHECK_FALSE(scoped.isActive());
}

} // namespace scoped_subscription_test
