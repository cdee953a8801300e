#include "fixture.hpp"

#include <gamekit/schedule/world_ticker.hpp>

#include <functional>
#include <limits>
#include <memory>

namespace world_ticker_test {

using namespace gamekit;
using namespace schedule_fixture;

struct HostNode {
    std::function<void()> onTick;
};

/// Logs each tick's number, with an "r" when it is replayed.
struct TickScene : Scene {
    TickScene() {
        schedule.addPhase("p");
        schedule.addSystem("p", [this](World& given, float, std::uint64_t tick) {
            log.push_back(std::to_string(tick) + (given.isReplaying() ? "r" : ""));
        });
    }

    void tick(int times) const {
        for (int i = 0; i < times; ++i) {
            host.onTick();
        }
    }

    HostNode host;
};

TEST_CASE_METHOD(TickScene, "a ticker replaces the node's hook and numbers ticks from zero") {
    host.onTick = [&] { log.emplace_back("previous hook"); };
    const WorldTicker ticker{host, world, schedule, 0.25F};
    CHECK(ticker.tickCount() == 0);
    tick(3);
    CHECK(log == Log{"0", "1", "2"});
    CHECK(ticker.tickCount() == 3);
}

TEST_CASE_METHOD(TickScene, "a ticker ignores what the host passes and supplies its own delta") {
    struct {
        std::function<void(double, const char*)> onTick;
    } node;
    float seen = 0;
    schedule.addSystem("p", [&](World&, float delta, std::uint64_t) { seen = delta; });
    const WorldTicker ticker{&node, world, schedule, 0.25F};
    node.onTick(9.0, "frame");
    CHECK(seen == 0.25F);
    CHECK(ticker.tickDelta() == 0.25F);
}

TEST_CASE_METHOD(TickScene, "a ticker refuses a null node and a bad delta, leaving the hook alone") {
    using Limits = std::numeric_limits<float>;
    host.onTick = [&] { log.emplace_back("previous hook"); };
    CHECK_THROWS_AS(WorldTicker(static_cast<HostNode*>(nullptr), world, schedule, 1), InvalidOperation);
    for (const float delta : {0.0F, -1.0F, Limits::infinity(), Limits::quiet_NaN()}) {
        CHECK_THROWS_AS(WorldTicker(host, world, schedule, delta), InvalidOperation);
    }
    tick(1);
    CHECK(log == Log{"previous hook"});
}

TEST_CASE_METHOD(TickScene, "a failed tick is counted") {
    schedule.addSystem("p", just([] { throw Mishap{}; }));
    const WorldTicker ticker{host, world, schedule, 1};
    CHECK_THROWS_AS(tick(1), Mishap);
    CHECK_THROWS_AS(tick(1), Mishap);
    CHECK(log == Log{"0", "1"});
    CHECK(ticker.tickCount() == 2);
}

TEST_CASE_METHOD(TickScene, "a tick inside a run is refused and not counted") {
    const WorldTicker ticker{host, world, schedule, 1};
    schedule.addSystem("p", just([&] { tick(1); }));
    CHECK_THROWS_AS(tick(1), InvalidOperation);
    CHECK_THROWS_AS(run(), InvalidOperation);
    CHECK(ticker.tickCount() == 1);
}

TEST_CASE_METHOD(TickScene, "disposing a ticker makes the host's hook inert and leaves it in place") {
    WorldTicker ticker{host, world, schedule, 1};
    tick(1);
    CHECK_FALSE(ticker.isDisposed());
    ticker.dispose();
    ticker.dispose();
    REQUIRE(host.onTick);
    tick(1);
    CHECK(ticker.isDisposed());
    CHECK(ticker.tickCount() == 1);
    CHECK(log == Log{"0"});
}

TEST_CASE_METHOD(TickScene, "a host's node may move away and go before its ticker") {
    auto node = std::make_unique<HostNode>();
    auto ticker = std::make_unique<WorldTicker>(*node, world, schedule, 1.0F);
    host = std::move(*node);
    node.reset();
    tick(1);
    ticker.reset();
    tick(1);
    CHECK(log == Log{"0"});
}

TEMPLATE_TEST_CASE("a system may destroy the ticker and the node, and the tick finishes", "", HostNode, TickNode) {
    TickScene scene;
    auto node = std::make_unique<TestType>();
    auto ticker = std::make_unique<WorldTicker>(*node, scene.world, scene.schedule, 1.0F);
    const bool nodeFirst = GENERATE(false, true);
    scene.schedule.addSystem("p", [&](World&, float, std::uint64_t) {
        if (nodeFirst) {
            node.reset();
        }
        ticker.reset();
        node.reset();
    });
    scene.addLoggedPhase("rest");
    node->onTick();
    CHECK(scene.log == Log{"0", "rest"});
}

TEST_CASE_METHOD(TickScene, "a ticker disposed during a tick runs no more") {
    WorldTicker ticker{host, world, schedule, 1};
    schedule.addSystem("p", just([&] { ticker.dispose(); }));
    addLoggedPhase("rest");
    tick(2);
    CHECK(log == Log{"0", "rest"});
}

TEST_CASE_METHOD(TickScene, "after a rewind, ticks below the highest reached are replays") {
    WorldTicker ticker{host, world, schedule, 1};
    tick(3);
    ticker.rewind(1);
    CHECK(ticker.tickCount() == 1);
    tick(1);
    CHECK_FALSE(world.isReplaying());
    ticker.rewind(0);
    tick(4);
    ticker.rewind(4);
    tick(1);
    CHECK(log == Log{"0", "1", "2", "1r", "0r", "1r", "2r", "3", "4"});
}

TEST_CASE_METHOD(TickScene, "a replayed tick that throws leaves the World out of replay") {
    WorldTicker ticker{host, world, schedule, 1};
    tick(1);
    ticker.rewind(0);
    schedule.addSystem("p", just([] { throw Mishap{}; }));
    CHECK_THROWS_AS(tick(1), Mishap);
    CHECK_FALSE(world.isReplaying());
}

TEST_CASE_METHOD(TickScene, "resetTickCount starts a timeline in which nothing has run") {
    WorldTicker ticker{host, world, schedule, 1};
    tick(3);
    ticker.resetTickCount(1);
    tick(1);
    ticker.resetTickCount(500);
    tick(1);
    ticker.rewind(500);
    tick(1);
    CHECK(log == Log{"0", "1", "2", "1", "500", "500r"});
}

TEST_CASE_METHOD(TickScene, "the count can't be wound forward, nor changed mid-tick or after disposal") {
    WorldTicker ticker{host, world, schedule, 1};
    schedule.addSystem("p", [&](World&, float, std::uint64_t) {
        CHECK_THROWS_AS(ticker.rewind(0), InvalidOperation);
        CHECK_THROWS_AS(ticker.resetTickCount(0), InvalidOperation);
    });
    tick(1);
    CHECK_THAT(messageOf<InvalidOperation>([&] { ticker.rewind(2); }), ContainsSubstring("resetTickCount"));
    ticker.dispose();
    CHECK_THROWS_AS(ticker.rewind(0), InvalidOperation);
    CHECK_THROWS_AS(ticker.resetTickCount(0), InvalidOperation);
    CHECK(ticker.tickCount() == 1);
}

} // namespace world_ticker_test
