#pragma once

#include "with_gamekit.hpp"

#include <array>
#include <cstddef>
#include <vector>

namespace bench {

/// A root, 3 children and 9 grandchildren.
inline constexpr std::size_t FAMILY = 13;

/// Each member's parent within its family, in spawn order. The root has none.
inline constexpr std::array<std::size_t, FAMILY> PARENTS{0, 0, 1, 1, 1, 0, 5, 5, 5, 0, 9, 9, 9};

inline std::size_t parentSerialOf(std::size_t serial) {
    return (serial / FAMILY * FAMILY) + PARENTS[serial % FAMILY];
}

/// As many whole families as `size` has room for.
inline std::vector<gamekit::EntityId> spawnFamilies(Gamekit& library, std::size_t size) {
    std::vector<gamekit::EntityId> ids = spawnMovers(library, size / FAMILY * FAMILY);
    for (std::size_t serial = 0; serial < ids.size(); ++serial) {
        if (serial % FAMILY != 0) {
            library.world.reparent(ids[serial], ids[parentSerialOf(serial)]);
        }
    }
    return ids;
}

} // namespace bench
