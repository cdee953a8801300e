// What session.gdb looks at.

#include <gamekit/gamekit.hpp>

#include <array>
#include <memory>

using namespace gamekit;

namespace scene {

struct Hull {
    int hp;
    EntityId lastAttacker;
};

struct Cargo {
    int bays[100]; // large enough to be pooled
};

struct Lamp {
    bool lit;
};

struct Drone : Entity {
    int fuel = 3;
};

constexpr ComponentKey<Hull> HULL{"hull"};
constexpr ComponentKey<Cargo> CARGO{"cargo"};
constexpr ComponentKey<Lamp> LAMP{"lamp"};
constexpr ContextKey<int> SCORE{"score"};
constexpr RelationKey SERVES{"serves"};
constexpr EdgeKey<int> OWES{"owes"};

[[gnu::noinline]] void look(const World& /*world*/) {}

} // namespace scene

int main() {
    using namespace scene;
    World world;
    world.registerStore(HULL);
    world.registerStore(CARGO);
    world.registerRelation(SERVES);
    world.registerEdges(OWES);
    world.setContext(SCORE, 42);

    const EntityId gone = world.spawn(with(HULL, {}));
    world.disposeEntity(gone);
    const EntityId ship = world.spawn(with(HULL, {7, {}}));
    EntityId last;
    for (int hp = 1; hp <= 1100; ++hp) {
        last = world.spawn(with(HULL, {hp, ship}));
        world.put(last, CARGO, {}).bays[0] = hp;
    }
    world.relate(last, SERVES, ship);
    world.setEdge(last, OWES, ship);
    world.setEdge(last, OWES, last);

    Entity& object = *world.resolve(ship);
    object.addComponent(LAMP, Lamp{true});
    const std::shared_ptr<Drone> escort = makeEntity<Drone>();
    escort->attach(object);
    world.reparent(last, ship);
    const Drone& drone = *escort;
    const EntityId nobody;

    const EntityId hive = world.spawn();
    for (int count = 0; count < 200; ++count) {
        world.reparent(world.spawn(), hive);
    }
    world.setActive(hive, false);
    std::array<const void*, sizeof(World) / sizeof(void*)> litter{}; // what `info locals` meets before a constructor
    litter.fill(&litter);

    look(world);
    return nobody || drone.fuel != 3 ? 1 : 0;
}
