#include "engine.hpp"

gamekit::EntityId spawnWith(gamekit::World& world, const gamekit::ComponentKey<int>& key, int value) {
    return world.spawn(gamekit::with(key, value));
}
