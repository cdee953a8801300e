#include "fixture.hpp"

#include <gamekit/schedule/world_ticker.hpp>

#include <memory>
#include <type_traits>

namespace tick_node_test {

using namespace gamekit;
using namespace schedule_fixture;

static_assert(!std::is_move_constructible_v<TickNode> && !std::is_move_assignable_v<TickNode>);

TEST_CASE("a TickNode calls its hook except while paused or disposed") {
    TickNode node;
    node.tick();
    int calls = 0;
    node.onTick = [&] { ++calls; };
    node.tick();
    node.pause();
    CHECK(node.isPaused());
    node.tick();
    node.resume();
    node.tick();
    CHECK(calls == 2);

    node.dispose();
    node.dispose();
    CHECK(node.isDisposed());
    CHECK(node.onTick == nullptr);
    node.onTick = [&] { ++calls; };
    node.tick();
    CHECK(calls == 2);
}

TEST_CASE("a TickNode's hook lives until it returns, though it destroys the node") {
    auto node = std::make_unique<TickNode>();
    auto token = std::make_shared<int>(0);
    const std::weak_ptr<int> watched = token;
    bool aliveInside = false;
    node->onTick = [&, held = std::move(token)] {
        node.reset();
        aliveInside = !watched.expired();
    };
    node->tick();
    CHECK(aliveInside);
    CHECK(watched.expired());
}

TEST_CASE_METHOD(Scene, "pausing or disposing a TickNode stops the World, however the hook is called") {
    TickNode node;
    const WorldTicker ticker{node, world, schedule, 1};
    const TickHook copy = node.onTick;
    node.pause();
    node.tick();
    node.onTick();
    CHECK(ticker.tickCount() == 0);
    node.resume();
    node.tick();
    copy();
    node.dispose();
    node.tick();
    copy();
    CHECK(ticker.tickCount() == 2);
}

TEST_CASE_METHOD(Scene, "a ticker clears its own hook from a TickNode, and no other") {
    struct Stage : TickNode {
    } node;
    WorldTicker first{node, world, schedule, 1};
    {
        const WorldTicker second{node, world, schedule, 1};
        first.dispose();
        node.tick();
        CHECK(second.tickCount() == 1);
    }
    CHECK(node.onTick == nullptr);

    WorldTicker wrapped{node, world, schedule, 1};
    node.onTick = [this, inner = node.onTick] {
        inner();
        log.emplace_back("wrapper");
    };
    node.tick();
    wrapped.dispose();
    node.tick();
    CHECK(wrapped.tickCount() == 1);
    CHECK(log == Log{"wrapper", "wrapper"});
}

TEST_CASE_METHOD(Scene, "a ticker refuses a disposed TickNode") {
    TickNode node;
    node.dispose();
    CHECK_THROWS_AS(WorldTicker(node, world, schedule, 1), InvalidOperation);
    CHECK(node.onTick == nullptr);
}

} // namespace tick_node_test
