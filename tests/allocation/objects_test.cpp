#include "heap.hpp"
#include "support/catch.hpp"
#include "trials.hpp"

#include <array>
#include <memory>
#include <tuple>

namespace objects_test {

using namespace faults;
using enum Promise;

class Barge : public Entity {
public:
    Fragile load;
};

struct Rust {
    Fragile depth;
};

class Sentry : public Entity {
public:
    int alarms = 0;
    Subscription listening;

protected:
    void onActivate() override {
        listening = World::of(*this)->events().on(HIT, [this](int) { ++alarms; });
    }

    void onDeactivate() override { listening.cancel(); }
};

struct Glow {
    void onTick(Entity& /*owner*/, float /*delta*/) { ++ticks; }

    int ticks = 0;
};

} // namespace objects_test

template <>
inline constexpr auto gamekit::fields<objects_test::Barge> = std::tuple{field("load", &objects_test::Barge::load)};

template <>
inline constexpr auto gamekit::fields<objects_test::Sentry> =
    std::tuple{field("alarms", &objects_test::Sentry::alarms), transient(&objects_test::Sentry::listening)};

namespace objects_test {

TEST_CASE("warm snapshots of objects allocate nothing while nobody dies") {
    World world;
    Schema schema;
    schema.add(MASS).add(RANK).addClass<Sentry>("sentry").addEffect<Glow>("glow").registerStores(world);
    std::shared_ptr<Sentry> sentry;
    for (int number = 0; number < 100; ++number) {
        sentry = makeEntity<Sentry>();
        world.adoptEntity(sentry);
        sentry->activate();
        sentry->addComponent(MASS, number);
        sentry->addComponent(RANK, number);
        sentry->addEffect(Glow{}, 1000);
    }
    std::array<Snapshot, 3> ring;
    const auto playAndRollBack = [&] {
        for (Snapshot& snapshot : ring) {
            schema.capture(world, snapshot);
            world.events().publish(HIT, 0);
            tickEffects(world, 0);
        }
        schema.restore(world, ring[1]);
    };
    playAndRollBack();
    playAndRollBack();
    CHECK(heap::allocationsOf(playAndRollBack) == 0);
    CHECK(sentry->alarms == 3);
    CHECK(sentry->effects().list().at(0).remainingTicks() == 997U);
}

void equip(Scene& s) {
    s.schema.addClass<Barge>("barge").addEffect<Rust>("rust");
    s.made = makeEntity<Barge>();
    s.world.adoptEntity(s.made);
    for (const EntityPtr& entity : {s.made, s.ship, s.turret}) {
        entity->addComponent(CARGO, Fragile{40});
        entity->setContext(WEATHER, Fragile{41});
        entity->addEffect(Rust{Fragile{42}}, 5);
    }
}

/// One dies, one gains and loses parts, and one only changes a value.
void captureAndDiverge(Scene& s) {
    equip(s);
    s.schema.capture(s.world, s.snapshot);
    s.made->dispose();
    s.turret->removeComponent(CARGO);
    s.turret->removeContext(WEATHER);
    s.turret->addComponent(SPARE, Fragile{43});
    s.turret->effects().remove(s.turret->effects().list().at(0));
    s.turret->addEffect(Rust{Fragile{44}});
    s.ship->getComponent(CARGO)->value = 45;
}

bool restoresWhole(Scene& s, World& world) {
    s.schema.restore(world, s.snapshot);
    return s.schema.checksum(world) == s.schema.checksum(s.snapshot);
}

TEST_CASE("objects survive a failure at every step of a capture, a restore or a clone") {
    failEveryStep({
        {"capture", [](Scene& s) { s.schema.capture(s.world, s.snapshot); }, Unchanged, equip},
        {"restore", [](Scene& s) { s.schema.restore(s.world, s.snapshot); }, UnchangedOrAsStated, captureAndDiverge,
         [](Scene& s) { return restoresWhole(s, s.world); }},
        {"restore into another World", [](Scene& s) { s.schema.restore(s.empty, s.snapshot); }, UnchangedOrAsStated,
         captureAndDiverge, [](Scene& s) { return restoresWhole(s, s.empty); }},
        {"clone", [](Scene& s) { s.note(s.schema.clone(s.world, s.made)); }, Unchanged, equip},
    });
}

} // namespace objects_test
