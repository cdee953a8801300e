#pragma once

// All of the game's state. The bodies and the grid are only mirrors of it, so neither is captured or saved.

#include <gamekit/gamekit.hpp>

#include <string>

namespace inventory {

struct Vec {
    float x = 0;
    float y = 0;

    bool operator==(const Vec&) const = default;
};

/// Whatever is on the ground has one. A carried item has none.
struct Motion {
    Vec position;
    Vec velocity;

    bool operator==(const Motion&) const = default;
};

struct Item {
    std::string name;
};

/// Picks up the items within its reach.
struct Collector {
    float reach = 0;
};

inline constexpr gamekit::ComponentKey<Motion> MOTION{"motion"};
inline constexpr gamekit::ComponentKey<Item> ITEM{"item"};
inline constexpr gamekit::ComponentKey<Collector> COLLECTOR{"collector"};

/// What is carried goes with its carrier, be that a hero or a bag.
inline constexpr gamekit::RelationKey CARRIED_BY{"carriedBy", gamekit::OnTargetGone::Dispose};

inline gamekit::Schema registerState(gamekit::World& world) {
    gamekit::Schema schema;
    schema.add(MOTION).add(ITEM).add(COLLECTOR).add(CARRIED_BY).registerStores(world);
    return schema;
}

} // namespace inventory
