#pragma once

// Scenes whose matches don't all lie side by side.

#include "scene.hpp"

#include <cstddef>
#include <vector>

namespace bench {

/// A scene's entities, and which of them have a velocity.
template <class Library>
struct Population {
    std::vector<typename Library::Id> ids;
    std::vector<bool> moves;
    std::size_t matches = 0;
};

/// A random share is disposed and not replaced.
template <std::size_t Percent>
struct Thinned {
    template <class Library>
    static Population<Library> populate(Library& library, std::size_t size) {
        const auto ids = spawnMovers(library, size);
        const std::vector<std::size_t> order = randomPicks(size, size);
        const std::size_t gone = size * Percent / 100;
        Population<Library> left{{}, std::vector<bool>(size - gone, true), size - gone};
        for (std::size_t position = 0; position < size; ++position) {
            position < gone ? library.dispose(ids[order[position]]) : left.ids.push_back(ids[order[position]]);
        }
        return left;
    }

    template <class Library>
    static void spawn(Library& library, typename Library::Id& id, std::size_t serial, bool /*moves*/) {
        id = library.spawn(positionOf(serial), velocityOf(serial));
    }

    template <class Library>
    static std::size_t build(Library& library, std::size_t size) {
        return populate(library, size).matches;
    }
};

/// All are spawned with a position; then random ones get a velocity, in random order. `Tenths` scales the size.
template <std::size_t Percent, std::size_t Tenths = 10>
struct PutLater {
    template <class Library>
    static Population<Library> populate(Library& library, std::size_t size) {
        size = size * Tenths / 10;
        Population<Library> all{spawnStill(library, size), std::vector<bool>(size), size * Percent / 100};
        for (const std::size_t mover : randomPicks(size, all.matches)) {
            library.put(all.ids[mover], velocityOf(mover));
            all.moves[mover] = true;
        }
        return all;
    }

    template <class Library>
    static void spawn(Library& library, typename Library::Id& id, std::size_t serial, bool moves) {
        id = library.spawn(positionOf(serial));
        if (moves) {
            library.put(id, velocityOf(serial));
        }
    }

    template <class Library>
    static std::size_t build(Library& library, std::size_t size) {
        return populate(library, size).matches;
    }
};

} // namespace bench
