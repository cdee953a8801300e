#include "fixture.hpp"

namespace tick_effects_test {

using namespace ecs_fixture;

TEST_CASE("tickEffects ticks each member in id order, followed by its unowned descendants") {
    Scene scene;
    const EntityPtr turret = scene.world.createEntity();
    const EntityPtr ship = scene.world.createEntity();
    const EntityPtr flame = makeEntity();
    turret->reparent(ship);
    flame->attach(turret);
    ship->addEffect(Recorder{scene.log, "ship"});
    flame->addEffect(Recorder{scene.log, "flame"});
    turret->addEffect(Recorder{scene.log, "turret"});
    scene.log.take();
    tickEffects(scene.world, 1);
    CHECK(scene.log.take() == "turret:tick flame:tick ship:tick");
}

TEST_CASE("tickEffects is a system that passes the delta, pauses for inactive members and ends effects on time") {
    struct Timer {
        float* total;
        void onTick(Entity& /*owner*/, float delta) const { *total += delta; }
    };
    float total = 0;
    World world;
    PhaseSchedule schedule = createConventionalSchedule();
    schedule.addSystem("simulate", tickEffects);
    const EntityPtr entity = world.createEntity();
    const EffectHandle effect = entity->addEffect(Timer{&total}, 2);
    schedule.run(world, 1, 0);
    entity->deactivate();
    schedule.run(world, 2, 1);
    entity->activate();
    CHECK(!effect.hasEnded());
    schedule.run(world, 4, 2);
    CHECK(effect.hasEnded());
    schedule.run(world, 8, 3);
    CHECK(total == 5);
}

TEST_CASE("tickEffects goes on past an effect that throws, defers or disposes an unowned entity") {
    Scene scene;
    const EntityPtr first = scene.world.createEntity();
    const EntityPtr flame = makeEntity();
    flame->attach(first);
    first->addEffect(Recorder{scene.log, "first"});
    flame->addEffect(Recorder{scene.log, "flame"});
    scene.world.createEntity()->addEffect(Recorder{scene.log, "last"});
    scene.log.take();
    scene.log.when("first:tick", [&] {
        CHECK_THROWS_AS(scene.world.disposeEntity(first), InvalidOperation);
        scene.world.deferDisposeEntity(first);
        flame->dispose();
        throw Boom{};
    });
    CHECK_THROWS_AS(tickEffects(scene.world, 1), Boom);
    CHECK(scene.log.take() == "first:tick flame:deactivate flame:detach flame:dispose last:tick");
    scene.world.flush();
    CHECK(scene.world.memberCount() == 1);
}

} // namespace tick_effects_test
