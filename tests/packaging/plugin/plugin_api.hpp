#pragma once

// All that the host and the plugin share. Both are built with hidden visibility.

#include <gamekit/gamekit.hpp>

#include <memory>

/// Defined by the host, and one key in both.
[[gnu::visibility("default")]] extern const gamekit::ComponentKey<int> HEALTH;

/// Not exported, so the host and the plugin each have their own.
inline constexpr gamekit::ComponentKey<int> SECRET{"secret"};

/// What the plugin does for the host.
struct PluginApi {
    gamekit::EntityId (*spawnWithHealth)(gamekit::World&, int);
    void (*doubleAllHealth)(gamekit::World&);
    void (*putSecret)(gamekit::World&, gamekit::EntityId, int);
    int (*readSecret)(gamekit::World&, gamekit::EntityId);
    std::unique_ptr<gamekit::World> (*makeWorld)();
    gamekit::EntityPtr (*makeEntityWithHealth)(int);
};

extern "C" [[gnu::visibility("default")]] const PluginApi* pluginApi();
