#pragma once

#include "harness.hpp"
#include "random.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

/// The time step.
inline constexpr float DELTA = 1.0F / 64;

/// An 8-byte component.
struct Position {
    static constexpr const char* LABEL = "position";
    float x, y;
};

/// An 8-byte component.
struct Velocity {
    static constexpr const char* LABEL = "velocity";
    float x, y;
};

/// An 8-byte component.
struct Health {
    static constexpr const char* LABEL = "health";
    float points, limit;
};

/// A different position for each serial number, so that a digest notices values that change owners.
inline Position positionOf(std::size_t serial) {
    return {static_cast<float>(serial & 1023U), static_cast<float>(serial >> 10U)};
}

/// A velocity that is never zero, so that a digest notices a skipped entity.
inline Velocity velocityOf(std::size_t serial) {
    return {static_cast<float>((serial & 7U) + 1), static_cast<float>((serial & 31U) + 1)};
}

/// The work of the iteration rows.
inline constexpr auto MOVE = [](Position& position, const Velocity& velocity) {
    position.x += velocity.x * DELTA;
    position.y += velocity.y * DELTA;
};

/// Hashes one entity's 8-byte values.
template <class... Components>
Digest hashOf(const Components&... values) {
    Digest hash = 0;
    ((hash = scramble(hash ^ std::bit_cast<std::uint64_t>(values))), ...);
    return hash;
}

/// Digests the entities that have all the components. A sum, since each library visits in its own order.
template <class... Components, class Library>
Digest digestOf(Library& library) {
    Digest digest = 0;
    library.template each<Components...>([&](const Components&... values) { digest += hashOf(values...); });
    return digest;
}

/// Spawns `size` entities with a position and a velocity.
template <class Library>
std::vector<typename Library::Id> spawnMovers(Library& library, std::size_t size) {
    std::vector<typename Library::Id> ids;
    ids.reserve(size);
    for (std::size_t serial = 0; serial < size; ++serial) {
        ids.push_back(library.spawn(positionOf(serial), velocityOf(serial)));
    }
    return ids;
}

/// Spawns `size` entities with only a position.
template <class Library>
std::vector<typename Library::Id> spawnStill(Library& library, std::size_t size) {
    std::vector<typename Library::Id> ids;
    ids.reserve(size);
    for (std::size_t serial = 0; serial < size; ++serial) {
        ids.push_back(library.spawn(positionOf(serial)));
    }
    return ids;
}

} // namespace bench
