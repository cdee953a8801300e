#include "fixture.hpp"

namespace contexts_test {

using namespace ecs_fixture;

inline constexpr ContextKey<int> GRAVITY{"gravity"};

TEST_CASE("a context lookup ends at the owning World") {
    Scene scene;
    World& world = scene.world;
    CHECK(world.getContext(GRAVITY) == nullptr);
    CHECK(!world.removeContext(GRAVITY));
    world.setContext(GRAVITY, 10);
    const EntityPtr ship = world.resolve(world.spawn())->share();
    const EntityPtr gun = makeEntity();
    gun->attach(ship);
    CHECK(gun->getContext(GRAVITY) == std::as_const(world).getContext(GRAVITY));
    ship->setContext(GRAVITY, 2);
    CHECK(*gun->getContext(GRAVITY) == 2);
    ship->removeContext(GRAVITY);
    CHECK(*gun->getContext(GRAVITY) == 10);
    world.removeEntity(ship);
    CHECK(gun->getContext(GRAVITY) == nullptr);
    CHECK(world.removeContext(GRAVITY) == 10);
    CHECK(world.getContext(GRAVITY) == nullptr);
}

TEST_CASE("a required context is the World's own, or an error that names it") {
    static constexpr ContextKey<int> TWIN{"gravity"};
    World world;
    throws<MissingRegistration>({"getRequiredContext", "gravity", "setContext"},
                                [&] { static_cast<void>(world.getRequiredContext(GRAVITY)); });
    world.setContext(GRAVITY, 10);
    ++world.getRequiredContext(GRAVITY);
    CHECK(std::as_const(world).getRequiredContext(GRAVITY) == 11);
    throws<MissingRegistration>({"same label"}, [&] { static_cast<void>(world.getRequiredContext(TWIN)); });
}

TEST_CASE("a World's context change reaches each object and local component once") {
    Scene scene;
    const EntityPtr ship = scene.recording("ship");
    scene.recording("turret")->reparent(ship);
    ship->addComponent(RECORDER, scene.log, "part");
    scene.log.take();
    const std::string everyone = "ship:context(gravity) part:context(gravity) turret:context(gravity)";
    scene.world.setContext(GRAVITY, 1);
    CHECK(scene.log.take() == everyone);
    scene.world.removeContext(GRAVITY);
    CHECK(scene.log.take() == everyone);
    scene.world.removeContext(GRAVITY);
    CHECK(scene.log.take().empty());
}

TEST_CASE("a World's contexts and events last through its members' onDispose, and no longer") {
    static constexpr EventKey<int> DIED{"died"};
    Scene scene;
    World& world = scene.world;
    world.setContext(GRAVITY, 10);
    const EntityPtr entity = scene.recording("e");
    int heard = 0;
    world.events().on(DIED, [&](const int& value) { heard = value; });
    scene.log.when("e:dispose", [&] { world.events().publish(DIED, *world.getContext(GRAVITY)); });
    world.dispose();
    CHECK(heard == 10);
    CHECK(world.getContext(GRAVITY) == nullptr);
    throws<InvalidOperation>({"setContext", "gravity", "disposed"}, [&] { world.setContext(GRAVITY, 1); });
}

} // namespace contexts_test
