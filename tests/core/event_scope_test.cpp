#include "support/awkward_types.hpp"
#include "support/catch.hpp"
#include "support/recorder.hpp"
#include "support/refusal.hpp"

#include <gamekit/core/event_scope.hpp>

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <string>

namespace event_scope_test {

using namespace gamekit;
using namespace support;

constexpr EventKey<int> HIT{"hit"};
constexpr EventKey<int> OTHER_HIT{"hit"};

struct Scopes {
    Log log;
    EventScope scope;
    EventScope watcher;

    auto note(std::string name) {
        return [this, prefix = std::move(name)](int value) { log.add(prefix + std::to_string(value)); };
    }
};

TEST_CASE_METHOD(Scopes, "listeners of a key run in subscription order") {
    scope.publish(HIT, 0);
    scope.on(HIT, note("a"));
    scope.on(OTHER_HIT, note("other"));
    const Subscription once = scope.once(HIT, note("b"));
    watcher.listenTo(scope, HIT, note("c"));
    CHECK(once.isActive());
    scope.publish(HIT, 1);
    scope.publish(HIT, 2);
    watcher.publish(HIT, 3);
    CHECK(log.take() == "a1 b1 c1 a2 c2");
    CHECK_FALSE(once.isActive());
}

TEST_CASE_METHOD(Scopes, "cancelling frees the closure and keeps the other listeners' order") {
    int alive = 0;
    scope.on(HIT, note("a"));
    for (int round = 0; round < 20; ++round) {
        const Subscription passing = scope.on(HIT, [token = Counted{alive}](int) {});
        if (round == 10) {
            scope.on(HIT, note("b"));
        }
        passing.cancel();
        passing.cancel();
    }
    Subscription{}.cancel();
    scope.publish(HIT, 1);
    CHECK(log.take() == "a1 b1");
    CHECK(alive == 0);
}

TEST_CASE_METHOD(Scopes, "a listener may change the scope during a dispatch") {
    scope.once(HIT, note("a"));
    const Subscription second = scope.on(HIT, note("b"));
    scope.on(HIT, note("c"));
    SECTION("one that is cancelled is skipped, and one that is added waits") {
        log.when("a1", [&] {
            second.cancel();
            scope.on(HIT, note("d"));
        });
        scope.publish(HIT, 1);
        scope.publish(HIT, 2);
        CHECK(log.take() == "a1 c1 c2 d2");
    }
    SECTION("a nested publish doesn't repeat a once listener") {
        log.when("a1", [&] { scope.publish(HIT, 2); });
        scope.publish(HIT, 1);
        CHECK(log.take() == "a1 b2 c2 b1 c1");
    }
    SECTION("closing skips the rest") {
        log.when("a1", [&] { scope.close(); });
        scope.publish(HIT, 1);
        CHECK(log.take() == "a1");
    }
    SECTION("after a throw the rest run") {
        log.when("a1", [] { throw Boom{}; });
        CHECK_THROWS_AS(scope.publish(HIT, 1), Boom);
        CHECK(log.take() == "a1 b1 c1");
    }
}

TEST_CASE("a closure that ends in a nested call of its own lasts until the outermost returns") {
    auto scope = std::make_unique<EventScope>();
    const bool destroysScope = GENERATE(false, true);
    Subscription own;
    auto token = std::make_shared<int>();
    const std::weak_ptr<int> closure = token;
    int returned = 0;
    int later = 0;
    own = scope->on(HIT, [&, held = std::move(token)](int depth) {
        if (depth != 0) {
            scope->publish(HIT, depth - 1);
        } else {
            destroysScope ? scope.reset() : own.cancel();
        }
        returned += closure.expired() ? 0 : 1;
    });
    scope->on(HIT, [&](int) { ++later; });
    scope->publish(HIT, 2);
    CHECK(returned == 3);
    CHECK(closure.expired());
    CHECK(later == (destroysScope ? 0 : 3));
}

TEST_CASE("a scope of many keys tells them apart, and closes without recursion") {
    std::deque<EventKey<int>> keys;
    EventScope scope;
    std::size_t heard = 0;
    while (keys.size() < 200'000) {
        const std::size_t number = keys.size();
        scope.on(keys.emplace_back("event"), [&heard, number](int) { heard = number; });
        if (keys.size() < 20) {
            scope.publish(keys[keys.size() / 2], 0);
            CHECK(heard == keys.size() / 2);
        }
    }
    scope.publish(keys.back(), 0);
    scope.close();
    scope.publish(keys.front(), 0);
    CHECK(heard == keys.size() - 1);
}

TEST_CASE_METHOD(Scopes, "listenTo ends when either scope closes") {
    const Subscription subscription = watcher.listenTo(scope, HIT, note("a"));
    (GENERATE(true, false) ? scope : watcher).close();
    scope.publish(HIT, 1);
    CHECK(log.take().empty());
    CHECK_FALSE(subscription.isActive());
}

TEST_CASE_METHOD(Scopes, "a subscription and a listening scope may outlive the source") {
    auto source = std::make_unique<EventScope>();
    const Subscription subscription = watcher.listenTo(*source, HIT, note("a"));
    source->on(HIT, note("b"));
    log.when("a1", [&] { source.reset(); });
    source->publish(HIT, 1);
    CHECK(log.take() == "a1");
    CHECK_FALSE(subscription.isActive());
    subscription.cancel();
}

TEST_CASE_METHOD(Scopes, "a closed scope refuses listeners on either side") {
    CHECK_FALSE(scope.isClosed());
    scope.close();
    scope.close();
    CHECK(scope.isClosed());
    CHECK_THAT(messageOf<InvalidOperation>([&] { scope.on(HIT, note("a")); }),
               ContainsSubstring("EventScope::on(\"hit\")"));
    CHECK_THROWS_AS(scope.once(HIT, note("a")), InvalidOperation);
    CHECK_THROWS_AS(scope.listenTo(watcher, HIT, note("a")), InvalidOperation);
    CHECK_THAT(messageOf<InvalidOperation>([&] { watcher.listenTo(scope, HIT, note("a")); }),
               ContainsSubstring("closed"));
    scope.publish(HIT, 1);
    watcher.publish(HIT, 1);
    CHECK(log.take().empty());
}

TEST_CASE_METHOD(Scopes, "an empty listener is refused") {
    void (*const null)(const int&) = nullptr;
    CHECK_THAT(messageOf<InvalidOperation>([&] { scope.on(HIT, null); }), ContainsSubstring("listener is empty"));
    CHECK_THROWS_AS(scope.once(HIT, std::function<void(int)>{}), InvalidOperation);
    CHECK_NOTHROW(scope.publish(HIT, 1));
}

TEST_CASE_METHOD(Scopes, "a closing scope hears nothing that its closures' destructors publish") {
    watcher.on(HIT, [farewell = OnDestroy{[&] { scope.publish(HIT, 1); }}](int) {});
    watcher.listenTo(scope, HIT, note("closed"));
    scope.on(HIT, note("open"));
    watcher.close();
    CHECK(log.take() == "open1");
}

TEST_CASE("an event reaches its listeners without being copied") {
    static constexpr EventKey<NonMovable> key{"pinned"};
    EventScope scope;
    const NonMovable event{1};
    const NonMovable* seen = nullptr;
    scope.on(key, [&](const NonMovable& received) { seen = &received; });
    scope.publish(key, event);
    CHECK(seen == &event);
}

TEST_CASE("a listener that renews itself on every event doesn't grow its list") {
    detail::ListenerList list;
    int calls = 0;
    std::function<void()> renew;
    const auto callback = [&](int) {
        ++calls;
        renew();
    };
    renew = [&] {
        const auto listener = std::make_shared<detail::TypedListener<int, decltype(callback)>>(callback);
        listener->once = true;
        list.add(listener);
    };
    renew();
    detail::FirstError errors;
    for (int event = 0; event < 1000; ++event) {
        list.dispatch(&event, errors);
    }
    CHECK(calls == 1000);
    CHECK(list.slotCount() <= 2);
}

} // namespace event_scope_test
