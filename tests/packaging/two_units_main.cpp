// Links only if no header defines something twice, and passes only if both units mean the same key.

#include "two_units.hpp"

#include <cstdlib>

int main() {
    gamekit::World world;
    world.registerStore(GOLD);
    return world.getRequired(spawnWithGold(world, 7), GOLD) == 7 ? EXIT_SUCCESS : EXIT_FAILURE;
}
