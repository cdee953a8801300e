#pragma once

#include "scene.hpp"

#include <concepts>
#include <cstddef>
#include <vector>

namespace bench {

/// The floor for iteration: two packed arrays that hold only the entities that match.
struct Arrays {
    /// Packs what a query would find in `library`.
    template <class Library>
    static Arrays packedFrom(Library& library) {
        Arrays arrays;
        library.template each<Position, Velocity>([&](const Position& position, const Velocity& velocity) {
            arrays.positions.push_back(position);
            arrays.velocities.push_back(velocity);
        });
        return arrays;
    }

    template <std::same_as<Position>, std::same_as<Velocity>, class Visitor>
    void each(Visitor visitor) {
        Position* position = positions.data();
        Velocity* velocity = velocities.data();
        for (std::size_t i = 0, size = positions.size(); i < size; ++i) {
            visitor(position[i], velocity[i]);
        }
    }

    std::vector<Position> positions;
    std::vector<Velocity> velocities;
};

/// Moves every entity, in a loop that starts on a cache line wherever the linker puts it.
void moveAligned(Arrays& arrays);

} // namespace bench
