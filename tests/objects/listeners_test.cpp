#include "fixture.hpp"

#include <string>
#include <vector>

namespace objects_listeners_test {

using namespace objects_fixture;
using Catch::Matchers::Contains;
using support::messageOf;

constexpr EventKey<int> HIT{"hit"};

/// Goes off once.
struct Mine {
    void onActivate(Entity& owner) const {
        owner.events().once(HIT, [&owner](int) { hear(owner, 50); });
    }
};

/// Never cancels, so it listens once more each time that it is activated.
struct Echo {
    void onActivate(Entity& owner) const {
        owner.events().on(HIT, [&owner](int) { hear(owner, 60); });
    }
};

/// Listens to another member, if that is there.
struct Guard {
    void onActivate(Entity& owner) {
        if (Entity* const other = World::of(owner)->resolve(ward)) {
            listening = owner.events().listenTo(other->events(), HIT, [this, &owner](int) { hear(owner, mark); });
        }
    }

    void onDeactivate(Entity& /*owner*/) const { listening.cancel(); }

    EntityId ward;
    int mark = 0;
    Subscription listening = {};
};

struct Counter {
    void onActivate(Entity& owner) {
        listening = World::of(owner)->onAdded(HP, [this, &owner](EntityId, int) { hear(owner, mark); });
    }

    void onDeactivate(Entity& /*owner*/) const { listening.cancel(); }

    int mark = 0;
    Subscription listening = {};
};

class Bell : public Entity {
public:
    Bell() {
        events().once(HIT, [this](int) { hear(*this, 70); });
    }
};

constexpr ComponentKey<Mine> MINE{"mine"};
constexpr ComponentKey<Echo> ECHO{"echo"};
constexpr ComponentKey<Guard> GUARD{"guard"};
constexpr ComponentKey<Counter> COUNTER{"counter"};

} // namespace objects_listeners_test

template <>
inline constexpr auto gamekit::fields<objects_listeners_test::Guard> =
    std::tuple{field("ward", &objects_listeners_test::Guard::ward), field("mark", &objects_listeners_test::Guard::mark),
               transient(&objects_listeners_test::Guard::listening)};

template <>
inline constexpr auto gamekit::fields<objects_listeners_test::Counter> = std::tuple{
    field("mark", &objects_listeners_test::Counter::mark), transient(&objects_listeners_test::Counter::listening)};

namespace objects_listeners_test {

struct FullGame : Game {
    FullGame() {
        schema.add(MINE).add(ECHO).add(GUARD).add(COUNTER).addEffect<Echo>("echo").addClass<Bell>("bell");
        schema.registerStores(world);
    }

    std::vector<int> hit(Entity& member) {
        member.events().publish(HIT, 1);
        return std::exchange(world.getRequiredContext(HEARD), {});
    }

    /// A listener of the game's own, which is no member's.
    void listen(int mark) {
        world.events().on(BLAST, [this, mark](int) { world.getRequiredContext(HEARD).push_back(mark); });
    }
};

TEST_CASE("Listeners come back in their order, also among those of the game") {
    FullGame game;
    FullGame other;
    game.launch(1);
    game.launch(2);
    game.listen(-1);
    game.launch(3).addComponent(SHIELD, {.mark = 13});
    game.ship(1).deactivate();
    game.ship(1).activate();
    game.listen(-2);
    game.ship(2).addComponent(SHIELD, {.mark = 12});
    other.listen(-1);
    other.listen(-2);
    const std::vector order{2, -1, 3, 13, 1, -2, 12};
    REQUIRE(game.blast() == order);

    const Way way = GENERATE(Way::Restore, Way::OtherWorld, Way::Wire, Way::Save);
    Game& to = way == Way::Restore ? game : other;
    carry(way, game, to);
    CHECK(to.blast() == order);
    CHECK(game.blast() == order);
    to.ship(3).deactivate();
    CHECK(to.blast() == std::vector{2, -1, 1, -2, 12});
}

TEST_CASE("A survivor that has subscribed anew goes back to its place, and can still cancel") {
    FullGame game;
    game.launch(1).addComponent(SHIELD, {.mark = 11});
    game.launch(2);
    const Snapshot before = game.capture();
    game.ship(1).deactivate();
    if (GENERATE(false, true)) {
        game.ship(1).activate();
        CHECK(diff(before, game.capture()));
    }
    for (int time = 0; time < 2; ++time) {
        game.schema.restore(game.world, before);
        CHECK_FALSE(diff(before, game.capture()));
        CHECK(game.blast() == std::vector{1, 11, 2});
    }
    game.ship(1).deactivate();
    CHECK(game.blast() == std::vector{2});
}

TEST_CASE("The order of listeners is in the checksum") {
    FullGame game;
    game.launch(1);
    game.launch(2);
    const std::uint64_t before = game.checksum();
    game.ship(1).deactivate();
    game.ship(1).activate();
    ++game.ship(1).fuel;
    --game.world.getRequiredContext(WAKINGS);
    CHECK(game.checksum() != before);
}

TEST_CASE("A listener that has gone off stays off, and is there again before that") {
    FullGame game;
    FullGame other;
    game.launch(1).addComponent(MINE);
    const Snapshot armed = game.capture();
    CHECK(game.hit(game.ship(1)) == std::vector{50});

    const Way way = GENERATE(Way::Restore, Way::Wire, Way::Save);
    FullGame& to = way == Way::Restore ? game : other;
    carry(way, game, to);
    CHECK(to.hit(to.ship(1)).empty());
    game.schema.restore(game.world, armed);
    CHECK(game.hit(game.ship(1)) == std::vector{50});
    CHECK(game.hit(*game.world.resolve(game.schema.clone(game.world, game.ship(1)))).empty());
}

TEST_CASE("A hook that never cancels has as many listeners as it had") {
    FullGame game;
    FullGame other;
    Ship& ship = game.launch(1);
    ship.addComponent(ECHO);
    const Snapshot once = game.capture();
    for (const bool active : {false, true, false, true}) {
        ship.setActive(active);
    }
    ship.setActive(GENERATE(false, true));

    const Way way = GENERATE(Way::Restore, Way::Wire, Way::Save);
    FullGame& to = way == Way::Restore ? game : other;
    carry(way, game, to);
    CHECK(to.hit(to.ship(1)) == std::vector{60, 60, 60});
    game.schema.restore(game.world, once);
    CHECK(game.hit(game.ship(1)) == std::vector{60});
}

TEST_CASE("Survivors listen again to a member that returns") {
    FullGame game;
    const EntityId ward = game.world.idOf(game.launch(1));
    game.launch(2);
    game.launch(3).addComponent(GUARD, {.ward = ward, .mark = 33});
    game.ship(2).addComponent(GUARD, {.ward = ward, .mark = 32});
    const Snapshot before = game.capture();
    game.world.disposeEntity(ward);
    game.schema.restore(game.world, before);
    CHECK(game.hit(game.ship(1)) == std::vector{33, 32});
}

TEST_CASE("Observers that hooks subscribe keep their order too") {
    FullGame game;
    game.launch(1);
    game.launch(2).addComponent(COUNTER, {.mark = 2});
    game.ship(1).addComponent(COUNTER, {.mark = 1});
    carry(Way::Restore, game, game);
    game.world.spawn(with(HP, 1));
    CHECK(game.world.getRequiredContext(HEARD) == std::vector{2, 1});
}

TEST_CASE("A constructor's listener comes back with its member, and is refused where only the listener would") {
    FullGame game;
    const EntityId id = game.world.adoptEntity(makeEntity<Bell>());
    const Snapshot before = game.capture();
    CHECK(game.hit(*game.world.resolve(id)) == std::vector{70});
    const std::uint64_t rung = game.checksum();
    CHECK_THAT(messageOf<InvalidOperation>([&] { game.schema.restore(game.world, before); }),
               Contains("\"hit\"") && Contains("Bell") && Contains("subscribe in onActivate"));
    CHECK(game.checksum() == rung);

    game.world.disposeEntity(id);
    game.schema.restore(game.world, before);
    CHECK(game.hit(*game.world.resolve(id)) == std::vector{70});
}

TEST_CASE("A listener that its hook doesn't subscribe again is named") {
    FullGame game;
    const EntityId ward = game.world.idOf(game.launch(1));
    game.launch(2).addComponent(GUARD, {.ward = ward}).ward = {};
    const Snapshot before = game.capture();
    game.ship(2).dispose();
    CHECK_THAT(messageOf<InvalidOperation>([&] { game.schema.restore(game.world, before); }),
               Contains("\"hit\"") && Contains("\"guard\""));
    CHECK(game.ship(2).fuel == 99);
}

TEST_CASE("A clone in a World without the member that it listened to does without that listener") {
    FullGame game;
    FullGame other;
    const EntityId ward = game.world.idOf(game.launch(1));
    game.launch(2).addComponent(GUARD, {.ward = ward});
    const EntityId copy = game.schema.clone(game.world, game.ship(2), other.world);
    CHECK_FALSE(other.world.resolve(copy)->getComponent(GUARD)->listening.isActive());
    CHECK(other.blast() == std::vector{2});
}

TEST_CASE("A listener that outlives its effect is refused") {
    FullGame game;
    Ship& ship = game.launch(1);
    ship.effects().remove(ship.addEffect(Echo{}));
    CHECK_THAT(messageOf<InvalidOperation>([&] { static_cast<void>(game.capture()); }),
               Contains("\"hit\"") && Contains("Echo") && Contains("onDeactivate"));
}

TEST_CASE("A listener that the setup subscribes to or for a member is refused, until it ends or is ignored") {
    Schema schema;
    World world;
    EventScope hud;
    const EntityPtr member = makeEntity();
    const bool adoptedFirst = GENERATE(false, true);
    if (adoptedFirst) {
        world.adoptEntity(member);
    }
    Snapshot snapshot;
    schema.capture(world, snapshot);
    const int way = GENERATE(0, 1, 2);
    const auto listen = [&] {
        const auto listener = [](int) {};
        return way == 0   ? member->events().on(HIT, listener)
               : way == 1 ? member->events().listenTo(world.events(), HIT, listener)
                          : hud.listenTo(member->events(), HIT, listener);
    };
    const Subscription first = listen();
    if (!adoptedFirst) {
        world.adoptEntity(member);
    }

    CHECK_THAT(messageOf<MissingRegistration>([&] { schema.capture(world, snapshot); }), Contains("\"hit\""));
    CHECK_THROWS_AS(schema.checksum(world), MissingRegistration);
    CHECK_THROWS_AS(schema.clone(world, member), MissingRegistration);
    CHECK_THROWS_AS(SaveFormat(schema, 1).save(world), MissingRegistration);
    CHECK_THAT(schema.audit(world).at(0), Contains("schema.ignore(EVENT)"));
    first.cancel();
    const std::uint64_t checksum = schema.checksum(world);

    const Subscription second = listen();
    GENERATE(false, true) ? schema.ignore(HIT) : schema.ignoreObjects();
    CHECK(schema.checksum(world) == checksum);
    CHECK(schema.audit(world).empty());
    schema.capture(world, snapshot);
    schema.restore(world, snapshot);
    CHECK(second.isActive());
}

TEST_CASE("A loose listener is noticed after captures that passed, and an ignored one upsets no other") {
    FullGame game;
    Ship& ship = game.launch(1);
    ship.addComponent(MINE);
    Snapshot snapshot = game.capture();
    ship.events().on(HIT, [&](int) { hear(ship, -1); });
    CHECK_THROWS_AS(game.schema.capture(game.world, snapshot), MissingRegistration);
    game.schema.ignore(HIT).capture(game.world, snapshot);
    CHECK(game.hit(ship) == std::vector{50, -1});
    game.schema.restore(game.world, snapshot);
    CHECK(game.hit(ship) == std::vector{50, -1});
}

TEST_CASE("A step that leaves a listener or a queued member is named, unless it has tidied up") {
    FullGame game;
    Ship& ship = game.launch(1);
    EntityTeardownQueue queue;
    const auto problemOf = [&](auto step) {
        SyncTest test{game.schema, game.world, 1, [&](std::uint64_t) { step(); }};
        return messageOf<InvalidOperation>([&] { static_cast<void>(test.step()); });
    };
    CHECK(problemOf([&] { ship.events().on(HIT, [](int) {}).cancel(); }).empty());
    Subscription left;
    CHECK_THAT(problemOf([&] { left = ship.events().on(HIT, [](int) {}); }), Contains("\"hit\" outside a hook"));
    left.cancel();
    const auto listenToWorld = [&] { ship.events().listenTo(game.world.events(), BLAST, [](int) {}); };
    CHECK_THAT(problemOf(listenToWorld), Contains("\"blast\""));
    game.schema.ignore(BLAST);
    CHECK(problemOf(listenToWorld).empty());
    CHECK_THAT(problemOf([&] { ship.disposeDeferred(queue); }), Contains("teardown queue"));
    queue.flush();
    game.launch(2);
    CHECK(problemOf([&] {
              game.ship(2).disposeDeferred(queue);
              queue.flush();
          }).empty());
}

} // namespace objects_listeners_test
