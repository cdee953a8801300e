#pragma once

// The World with its objects, queries and commands. It compiles sooner than gamekit.hpp, which adds schedules,
// snapshots and definitions.

#include "core/scoped_subscription.hpp"
#include "ecs/dense_store.hpp"
#include "ecs/tick_effects.hpp"
#include "ecs/world.hpp"
#include "entity/entity_teardown_queue.hpp"
#include "fwd.hpp"
