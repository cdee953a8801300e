#include "support/catch.hpp"

#include <gamekit/core/event_scope.hpp>

#include <deque>
#include <vector>

namespace many_events_test {

using namespace gamekit;

constexpr EventKey<int> HIT{"hit"};

TEST_CASE("each of many event keys reaches its own listeners, however many keys there are so far") {
    std::deque<EventKey<int>> keys;
    std::vector<int> heard(40);
    EventScope scope;
    for (int& sum : heard) {
        scope.on(keys.emplace_back("same label"), [&sum](int event) { sum += event; });
        for (const EventKey<int>& key : keys) {
            scope.publish(key, 1);
        }
        scope.publish(HIT, 1000);
    }
    for (std::size_t number = 0; number < heard.size(); ++number) {
        CHECK(heard[number] == static_cast<int>(heard.size() - number));
    }
}

TEST_CASE("a publish keeps its place while a listener subscribes and cancels many others") {
    EventScope scope;
    std::vector<int> heard;
    const auto note = [&](int name) { return [&heard, name](int /*event*/) { heard.push_back(name); }; };
    const Subscription first = scope.on(HIT, note(1));
    scope.on(HIT, [&](int /*event*/) {
        first.cancel();
        for (int turn = 0; turn < 100; ++turn) {
            scope.on(HIT, note(-1)).cancel();
        }
        scope.on(HIT, note(-2));
    });
    scope.on(HIT, note(2));
    scope.on(HIT, note(3));
    scope.publish(HIT, 0);
    CHECK(heard == std::vector{1, 2, 3});
}

} // namespace many_events_test
