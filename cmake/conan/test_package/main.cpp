#include <gamekit/gamekit.hpp>

#include <cstdlib>

constexpr gamekit::ComponentKey<int> GOLD{"gold"};

int main() {
    gamekit::World world;
    world.registerStore(GOLD);
    return world.getRequired(world.spawn(gamekit::with(GOLD, 7)), GOLD) == 7 ? EXIT_SUCCESS : EXIT_FAILURE;
}
