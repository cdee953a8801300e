#include "plugin_api.hpp"

using namespace gamekit;

const PluginApi* pluginApi() {
    static constexpr PluginApi API{
        .spawnWithHealth = [](World& world, int health) { return world.spawn(with(HEALTH, health)); },
        .doubleAllHealth = [](World& world) { world.query(HEALTH).each([](int& health) { health *= 2; }); },
        .putSecret =
            [](World& world, EntityId id, int secret) {
                world.registerStore(SECRET);
                world.put(id, SECRET, secret);
            },
        .readSecret = [](World& world, EntityId id) { return world.getRequired(id, SECRET); },
        .makeWorld =
            [] {
                auto world = std::make_unique<World>();
                world->registerStore(HEALTH);
                return world;
            },
        .makeEntityWithHealth =
            [](int health) {
                EntityPtr entity = makeEntity();
                entity->addComponent(HEALTH, health);
                return entity;
            },
    };
    return &API;
}
