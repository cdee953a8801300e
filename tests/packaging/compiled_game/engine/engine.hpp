#pragma once

#include <gamekit/ecs.hpp>

/// The key is passed, since each Windows DLL would have its own copy of one in a header.
gamekit::EntityId spawnWith(gamekit::World& world, const gamekit::ComponentKey<int>& key, int value);
