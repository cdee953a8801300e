#pragma once

#include "all_headers.hpp"

inline constexpr gamekit::ComponentKey<int> GOLD{"gold"};

/// Defined in the other translation unit.
gamekit::EntityId spawnWithGold(gamekit::World& world, int gold);
