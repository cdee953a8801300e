#include "small_game.hpp"

#include <gamekit/json.hpp>

int main() {
    gamekit::World world;
    const gamekit::Schema schema = setUp(world);
    const gamekit::SaveFormat format{schema, 1};
    format.load(world, format.save(world));
    moveAndPrint(world);
}
