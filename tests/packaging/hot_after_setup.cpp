// g++ optimises for size whatever must pass through a call of a cold function. No ordinary call of gamekit may count
// as one, or a game that sets up its World and then runs its loop would lose its speed.

#include <gamekit/gamekit.hpp>

using namespace gamekit;

namespace {

constexpr ComponentKey<int> FUEL{"fuel"};
constexpr ContextKey<int> WIND{"wind"};

[[gnu::noinline]] void frame(World& world) {
    world.query(FUEL).each([](int& fuel) { --fuel; });
}

[[gnu::noinline, gnu::cold]] void rareByDeclaration(World& world) {
    world.flush();
}

[[gnu::noinline]] void control(World& world) {
    world.query(FUEL).each([](int& fuel) { ++fuel; });
}

} // namespace

void play(int frames) {
    World world;
    world.registerStore(FUEL);
    world.setContext(WIND, 3);
    world.onAdded(FUEL, [](EntityId, int&) {});
    world.setSaveId(world.spawn(with(FUEL, 1)), "first");
    world.createEntity()->addComponent(FUEL, 2);
    world.deferSpawn(with(FUEL, 3));
    PhaseSchedule schedule = createConventionalSchedule();
    schedule.run(world, 1, 0);
    Definitions definitions;
    definitions.define("torch").set(FUEL, 4);
    definitions.instantiate(world, "torch");
    Schema schema;
    Snapshot snapshot;
    schema.add(FUEL).capture(world, snapshot);
    schema.restore(world, snapshot);
    world.shrinkToFit();
    for (int count = 0; count < frames; ++count) {
        frame(world);
    }
    world.dispose();
}

void playAfterRareCall(World& world) {
    rareByDeclaration(world);
    control(world);
}
