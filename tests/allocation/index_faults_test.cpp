// A Grid and a QuerySorter.

#include "fuse.hpp"
#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/sorting.hpp>
#include <gamekit/spatial.hpp>

#include <array>
#include <new>

namespace index_faults_test {

using namespace gamekit;
using namespace faults;

using Point = std::array<int, 2>;

constexpr ComponentKey<const Point> AT{"at"};

struct Frames {
    /// Half are in a crowd.
    Frames() {
        world.registerStore(AT);
        for (int number = 0; number < 300; ++number) {
            world.spawn(with(AT, {number % 2 == 0 ? number * 1000 : number, number % 7}));
        }
    }

    void move(std::uint32_t every) {
        world.query(AT).each([&](EntityId id, Point at) {
            at[1] += id.index() % every == 0 ? 1 : 0;
            world.set(id, AT, at);
        });
    }

    /// A digest of all the answers.
    std::uint64_t look(double radius) {
        std::uint64_t digest = 0;
        const auto fold = [&](EntityId id) { digest = (31 * digest) + id.index(); };
        rebuilt.update(world.query(AT));
        followed.update(world, AT);
        for (const spatial::Grid<Point>* grid : {&rebuilt, &followed}) {
            for (const spatial::Found& found :
                 {grid->within({}, radius), grid->nearest({}, static_cast<std::size_t>(radius))}) {
                std::for_each(found.begin(), found.end(), fold);
            }
        }
        sorter.each(
            world.query(AT), [](const Point& at) { return at[1]; }, [&](EntityId id, const Point&) { fold(id); });
        return digest;
    }

    World world;
    spatial::Grid<Point> rebuilt;
    spatial::Grid<Point> followed;
    QuerySorter<int> sorter;
};

TEST_CASE("after a Grid or a sorter runs out of memory, its next answers are right") {
    const auto play = [](int failing) {
        Frames frames;
        std::uint64_t digest = 0;
        fuse = {Fault::Allocation, failing};
        for (const std::uint32_t every : {1U, 50U, 2U}) {
            frames.move(every);
            try {
                digest += frames.look(200);
            } catch (const std::bad_alloc&) {
                digest += frames.look(200);
            }
        }
        return digest;
    };
    const std::uint64_t expected = play(0);
    int failing = 0;
    do {
        const std::uint64_t digest = play(++failing);
        const Unarmed unarmed;
        REQUIRE(digest == expected);
    } while (std::exchange(fuse.remaining, 0) == 0);
    CHECK(failing > 30);
}

TEST_CASE("a warm Grid and a warm sorter allocate nothing, nor does a short answer") {
    Frames frames;
    const auto frame = [&] {
        frames.move(1);
        frames.look(10);
    };
    for (int count = 0; count < 3; ++count) {
        frame();
    }
    CHECK(heap::allocationsOf(frame) == 0);
}

} // namespace index_faults_test
