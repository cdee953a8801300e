#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/json.hpp>
#include <gamekit/net.hpp>
#include <gamekit/sorting.hpp>
#include <gamekit/spatial.hpp>
#include <gamekit/timers.hpp>

#include <string>
#include <vector>

namespace timers_state_test {

using namespace gamekit;

using Point = std::array<int, 2>;

constexpr timers::Key<EntityId> FUSES{"fuses"};
constexpr timers::Key<int> NUMBERS{"numbers"};
constexpr ComponentKey<timers::Handle> FUSE{"fuse"};
constexpr ComponentKey<Point> AT{"at"};

struct Game {
    Game() {
        schema.add(FUSES, {}).add(NUMBERS, {}).add(FUSE).add(AT).registerStores(world);
        world.setContext(FUSES, {});
        world.setContext(NUMBERS, {});
    }

    EntityId light(std::uint64_t tick, Point at = {}) {
        const EntityId bomb = world.spawn(with(AT, at));
        world.put(bomb, FUSE, timers::post(world, FUSES, tick, bomb));
        return bomb;
    }

    /// A bomb that goes off shortens the fuses of its nearest, and bombs are numbered from left to right.
    void step(std::uint64_t tick) {
        grid.update(world, AT);
        while (const std::optional<EntityId> bomb = timers::takeDue(world, FUSES, tick)) {
            for (const EntityId other : grid.nearest(world.getRequired(*bomb, AT), 2)) {
                if (timers::Handle& fuse = world.getRequired(other, FUSE); timers::cancel(world, FUSES, fuse)) {
                    fuse = timers::post(world, FUSES, tick + 2, other);
                }
            }
            world.deferDisposeEntity(*bomb);
            ++blasts;
        }
        sorter.each(
            world.query(AT), [](const Point& at) { return at[0]; },
            [&](const Point& at) { timers::deferPost(world, NUMBERS, tick + 3, at[1]); });
        while (timers::takeDue(world, NUMBERS, tick)) {
        }
    }

    std::vector<int> numbers() {
        std::vector<int> all;
        while (const std::optional<int> number = timers::takeDue(world, NUMBERS, UINT64_MAX)) {
            all.push_back(*number);
        }
        return all;
    }

    FileResult load(const std::string& queue) {
        return SaveFormat{schema, 1}.tryLoad(
            world, R"({"gamekit": 1, "version": 1, "entities": [], "contexts": {"numbers": )" + queue + "}}",
            "slot.json");
    }

    [[nodiscard]] std::uint64_t checksum() const { return schema.checksum(world); }

    Schema schema;
    World world;
    spatial::Grid<Point> grid;
    QuerySorter<int> sorter;
    int blasts = 0;
};

TEST_CASE("equal queues have one checksum however they came about, and a diff names a post") {
    Game direct;
    Game deferred;
    for (int number = 0; number < 200; ++number) {
        const auto tick = static_cast<std::uint64_t>(number * 7 % 50);
        timers::post(direct.world, NUMBERS, tick, number);
        timers::deferPost(deferred.world, NUMBERS, tick, number);
    }
    deferred.world.flush();
    CHECK(direct.checksum() == deferred.checksum());
    CHECK(direct.schema.audit(direct.world).empty());

    Snapshot before;
    Snapshot after;
    timers::post(direct.world, NUMBERS, 0, -1);
    timers::post(deferred.world, NUMBERS, 0, -2);
    CHECK(direct.checksum() != deferred.checksum());
    direct.schema.capture(direct.world, before);
    deferred.schema.capture(deferred.world, after);
    CHECK_THAT(diff(before, after).value().message(),
               ContainsSubstring("numbers") && ContainsSubstring("waiting[4].value"));
}

TEST_CASE("ids and handles lead to the same members after a save, the wire, and another World's snapshot") {
    Game from;
    Game to;
    const EntityId gone = from.light(4);
    from.world.setSaveId(from.light(5), "cancelled");
    from.world.setSaveId(from.light(6), "kept");
    from.world.disposeEntity(gone);
    Snapshot snapshot;
    from.schema.capture(from.world, snapshot);

    SECTION("a save") {
        CHECK(SaveFormat{to.schema, 1}.tryLoad(to.world, SaveFormat{from.schema, 1}.save(from.world)));
    }
    SECTION("the wire") {
        const WireFormat wire{from.schema};
        Snapshot received;
        wire.decode(wire.encode(snapshot), received);
        to.schema.restore(to.world, received);
        CHECK(to.checksum() == from.checksum());
    }
    SECTION("a snapshot") {
        to.schema.restore(to.world, snapshot);
        CHECK(to.checksum() == from.checksum());
    }
    CHECK(timers::cancel(to.world, FUSES, to.world.getRequired(to.world.findBySaveId("cancelled"), FUSE)));
    CHECK_FALSE(to.world.isAlive(timers::takeDue(to.world, FUSES, 9).value()));
    CHECK(timers::takeDue(to.world, FUSES, 9) == to.world.findBySaveId("kept"));
    CHECK(timers::post(to.world, FUSES, 9, {}).number == 4);
    CHECK(timers::takeDue(from.world, FUSES, 9) == gone);
}

TEST_CASE_METHOD(Game, "a queue that was edited by hand is put right, and loses nothing") {
    const FileResult result = load(R"({"posted": 1, "waiting": [
        {"tick": 9, "number": 7, "value": 3}, {"tick": 9, "number": 7, "value": 4}, {"tick": 9, "value": 5},
        {"tick": 9, "number": 2, "value": 2}, {"tick": 1, "number": 7, "value": 1}]})");
    REQUIRE(result.message().empty());
    CHECK(timers::post(world, NUMBERS, 9, 6) == timers::Handle{9, 10});
    CHECK(numbers() == std::vector{1, 2, 3, 4, 5, 6});
}

TEST_CASE_METHOD(Game, "a queue that can't be put right is refused by name") {
    timers::post(world, NUMBERS, 0, 1);
    CHECK_THAT(load(R"({"waiting": [{"tick": -1}]})").message(), ContainsSubstring("contexts.numbers.waiting[0].tick"));
    CHECK_THAT(load(R"({"posted": 18446744073709551615, "waiting": [{}]})").message(),
               ContainsSubstring("contexts.numbers"));
    CHECK(numbers() == std::vector{1});

    REQUIRE(load(R"({"posted": 18446744073709551615})"));
    CHECK_THROWS_WITH(timers::post(world, NUMBERS, 0, 1), ContainsSubstring("mend \"posted\""));
}

TEST_CASE("timers, neighbours and sorted visits stay in step through a session's rollbacks and a late join") {
    using namespace std::chrono_literals;
    const auto play = [](Game& game, net::Transport& transport) {
        return net::Session<int>{
            WireFormat{game.schema}, game.world, transport, {.endTick = 150}, [&game](const net::Tick<int>& tick) {
                for (const net::Player<int>& player : tick.players) {
                    game.light(tick.number + 12, {player.input % 7, player.input % 5});
                }
                game.step(tick.number);
            }};
    };
    net::SimulatedNetwork network;
    Game here;
    Game there;
    net::Session<int> host = play(here, network.host());
    for (int frame = 0; frame < 30; ++frame) {
        network.advance(16ms);
        host.update(16ms, [&] { return frame; });
    }
    net::Session<int> guest = play(there, network.connect({.roundTrip = 60ms}));
    for (int frame = 0; frame < 400 && guest.state() != net::SessionState::Ended; ++frame) {
        network.advance(16ms);
        host.update(16ms, [&] { return frame; });
        guest.update(16ms, [&] { return 3 * frame; });
    }
    CHECK(here.checksum() == there.checksum());
    CHECK(here.blasts > 150);
    CHECK(guest.stats().rollbacks > 10);
    CHECK(guest.stats().desyncs == 0);
}

} // namespace timers_state_test
