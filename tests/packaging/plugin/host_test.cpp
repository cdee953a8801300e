#include "plugin_api.hpp"
#include "support/catch.hpp"

#include <dlfcn.h>

constinit const gamekit::ComponentKey<int> HEALTH{"health"};

namespace host_test {

using namespace gamekit;

/// The plugin is never unloaded: Worlds hold its code.
const PluginApi& loadPlugin() {
    void* const library = dlopen(GAMEKIT_TEST_PLUGIN, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        FAIL(dlerror());
    }
    void* const entry = dlsym(library, "pluginApi");
    REQUIRE(entry != nullptr);
    return *reinterpret_cast<decltype(&pluginApi)>(entry)();
}

struct Host {
    Host() {
        world.registerStore(HEALTH);
        hero = world.spawn(with(HEALTH, 10));
    }

    const PluginApi& plugin = loadPlugin();
    World world;
    EntityId hero;
};

TEST_CASE_METHOD(Host, "a plugin reaches the host's stores through exported keys") {
    const EntityId guest = plugin.spawnWithHealth(world, 3);
    plugin.doubleAllHealth(world);
    CHECK(world.getRequired(hero, HEALTH) == 20);
    CHECK(world.getRequired(guest, HEALTH) == 6);
}

TEST_CASE_METHOD(Host, "a plugin's own key doesn't collide with the host's of the same type and label") {
    world.registerStore(SECRET);
    world.put(hero, SECRET, 1);
    plugin.putSecret(world, hero, 2);
    CHECK(world.getRequired(hero, SECRET) == 1);
    CHECK(plugin.readSecret(world, hero) == 2);
}

TEST_CASE_METHOD(Host, "a plugin's error is caught by type in the host, and explains a key that wasn't exported") {
    world.registerStore(SECRET);
    world.put(hero, SECRET, 1);
    CHECK_THROWS_AS(plugin.readSecret(world, hero), MissingRegistration);
    CHECK_THROWS_WITH(plugin.readSecret(world, hero), ContainsSubstring("extern const"));
}

TEST_CASE_METHOD(Host, "the ids of a plugin's World and the host's don't resolve in each other") {
    const std::unique_ptr<World> theirs = plugin.makeWorld();
    const EntityId stranger = plugin.spawnWithHealth(*theirs, 3);
    REQUIRE(stranger.index() == hero.index());
    CHECK(theirs->getRequired(stranger, HEALTH) == 3);
    CHECK_FALSE(world.isAlive(stranger));
    CHECK_FALSE(theirs->isAlive(hero));
}

TEST_CASE_METHOD(Host, "the host adopts an entity that a plugin made") {
    const EntityPtr entity = plugin.makeEntityWithHealth(4);
    CHECK(world.resolve(world.adoptEntity(entity)) == entity.get());
    REQUIRE(entity->getComponent(HEALTH) != nullptr);
    CHECK(*entity->getComponent(HEALTH) == 4);
}

} // namespace host_test
