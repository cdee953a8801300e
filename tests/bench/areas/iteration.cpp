// Moving every entity that has a position and a velocity, in Worlds with different histories.
#include "harness/iteration_row.hpp"

namespace bench {
namespace {

/// Three times over, a random half is disposed and as many are spawned.
struct Churned {
    template <class Library>
    static std::size_t build(Library& library, std::size_t size) {
        auto ids = spawnMovers(library, size);
        std::size_t serial = size;
        for (std::uint64_t round = 0; round < 3; ++round) {
            const std::vector<std::size_t> victims = randomPicks(size, size / 2, round);
            for (const std::size_t victim : victims) {
                library.dispose(ids[victim]);
            }
            for (const std::size_t victim : victims) {
                ids[victim] = library.spawn(positionOf(serial), velocityOf(serial));
                ++serial;
            }
        }
        return size;
    }
};

/// Two shapes are spawned in random order; the one without a velocity doesn't match.
template <std::size_t Percent>
struct Mixed {
    template <class Library>
    static std::size_t build(Library& library, std::size_t size) {
        const std::size_t matches = size * Percent / 100;
        const std::vector<bool> moves = randomFlags(size, matches);
        for (std::size_t serial = 0; serial < size; ++serial) {
            if (moves[serial]) {
                library.spawn(positionOf(serial), velocityOf(serial));
            } else {
                library.spawn(positionOf(serial));
            }
        }
        return matches;
    }
};

/// All are spawned with a position; then random ones get a velocity, in random order.
template <std::size_t Percent>
struct PutLater {
    template <class Library>
    static std::size_t build(Library& library, std::size_t size) {
        const auto ids = spawnStill(library, size);
        const std::vector<std::size_t> movers = randomPicks(size, size * Percent / 100);
        for (const std::size_t mover : movers) {
            library.put(ids[mover], velocityOf(mover));
        }
        return movers.size();
    }
};

/// A random half is disposed and not replaced.
struct Thinned {
    template <class Library>
    static std::size_t build(Library& library, std::size_t size) {
        for (const auto id : randomItems(spawnMovers(library, size), size / 2)) {
            library.dispose(id);
        }
        return size - (size / 2);
    }
};

} // namespace

std::vector<Row> rows() {
    return {
        iterationRow<Fresh>("iteration/fresh"),         iterationRow<Churned>("iteration/churned"),
        iterationRow<Mixed<50>>("iteration/mixed-50"),  iterationRow<Mixed<10>>("iteration/mixed-10"),
        iterationRow<Mixed<1>>("iteration/mixed-1"),    iterationRow<PutLater<50>>("iteration/put-50"),
        iterationRow<PutLater<10>>("iteration/put-10"), iterationRow<PutLater<1>>("iteration/put-1"),
        iterationRow<Thinned>("iteration/thinned"),
    };
}

} // namespace bench
