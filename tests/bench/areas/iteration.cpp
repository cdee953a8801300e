// Moving every entity that has a position and a velocity, in Worlds with different histories.
#include "harness/holes.hpp"
#include "harness/iteration_row.hpp"

#include <algorithm>
#include <utility>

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

/// A copy of the query's loop, `Padding` no-ops further from a cache line.
template <std::size_t Padding>
[[gnu::noinline, gnu::flatten, gnu::aligned(64)]] void movePlaced(Gamekit& library) {
    asm volatile(".rept %c0\nnop\n.endr" : : "i"(Padding));
    library.each<Position, Velocity>([](Position& position, Velocity& velocity) { MOVE(position, velocity); });
}

using Placements = std::index_sequence<0, 8, 16, 24, 32, 40, 48, 56>;

/// The cost is that of the slowest placement.
template <std::size_t... Padding>
Digest iteratePlaced(Meter& meter, std::size_t size, std::index_sequence<Padding...> /*placements*/) {
    double worst = 0;
    Digest digest = 0;
    for (void (*const move)(Gamekit&) : {movePlaced<Padding>...}) {
        Gamekit library;
        Fresh::build(library, size);
        Meter placement;
        placement.timeRepeatedly(size, [&] { move(library); });
        worst = (std::max)(worst, placement.cost());
        const Digest result = digestOf<Position, Velocity>(library);
        require(digest == 0 || digest == result, "two placements of the loop disagree");
        digest = result;
    }
    meter.record(1, worst);
    return digest;
}

Digest iterateWorstPlaced(Meter& meter, std::size_t size) {
    return iteratePlaced(meter, size, Placements{});
}

} // namespace

std::vector<Row> rows() {
    return {
        iterationRow<Fresh>("iteration/fresh"),
        {"iteration/worst-placed", {{"gamekit", iterateWorstPlaced}, {"arrays", iterateArrays<Fresh>}}},
        iterationRow<Churned>("iteration/churned"),
        iterationRow<Mixed<50>>("iteration/mixed-50"),
        iterationRow<Mixed<10>>("iteration/mixed-10"),
        iterationRow<Mixed<1>>("iteration/mixed-1"),
        iterationRow<PutLater<100>>("iteration/put-all"),
        iterationRow<PutLater<80>>("iteration/put-80"),
        iterationRow<PutLater<50>>("iteration/put-50"),
        iterationRow<PutLater<10>>("iteration/put-10"),
        iterationRow<PutLater<10, 6>>("iteration/put-10-smaller"),
        iterationRow<PutLater<1>>("iteration/put-1"),
        iterationRow<Thinned<2>>("iteration/thinned-2"),
        iterationRow<Thinned<20>>("iteration/thinned-20"),
        iterationRow<Thinned<50>>("iteration/thinned-50"),
    };
}

} // namespace bench
