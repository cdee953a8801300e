// Finding neighbours, against a grid that is written by hand for one scene, and against nanoflann's k-d tree. The World
// has lived: a fifth of its members have gone, and the rest are of two shapes.
#include "harness/harness.hpp"
#include "harness/random.hpp"

#include <gamekit/spatial.hpp>

#include <nanoflann.hpp>

#include <array>
#include <cmath>

namespace bench {
namespace {

using gamekit::EntityId;

template <std::size_t N>
using Point = std::array<float, N>;

template <std::size_t N>
constexpr gamekit::ComponentKey<Point<N>> PLACE{"place"};
constexpr gamekit::ComponentKey<const Point<2>> SPOT{"spot"};
constexpr gamekit::ComponentKey<int> CARGO{"cargo"};

constexpr int SAMPLES = 8;
constexpr std::size_t SEARCHES = 5000;
constexpr std::size_t NEAREST = 8;

/// Coordinates are whole numbers, so that every contender finds the same distances. There is one member to a square or
/// a cube of this side, and about eight within the radius.
constexpr float SPACING = 100;
template <std::size_t N>
constexpr float RADIUS = N == 2 ? 160.5F : 124.5F;

enum class Spread { Even, Towns };

template <std::size_t N>
struct Scene {
    explicit Scene(std::size_t count, Spread spread = Spread::Even)
        : size{count}, side{std::floor(SPACING * std::pow(static_cast<float>(count), 1.0F / N))} {
        world.registerStore(PLACE<N>);
        world.registerStore(CARGO);
        std::vector<EntityId> ids;
        for (std::size_t number = 0; number < count + (count / 4); ++number) {
            const auto place = gamekit::with(PLACE<N>, pointFor(number, spread));
            ids.push_back(number % 3 == 0 ? world.spawn(place, gamekit::with(CARGO, 1)) : world.spawn(place));
        }
        for (const EntityId id : randomItems(ids, count / 4)) {
            world.disposeEntity(id);
        }
        for (std::size_t number = 0; number < SEARCHES; ++number) {
            centres.push_back(pointFor(~number, spread));
        }
    }

    /// Towns are 16 crowds, with a hundred times their width between them.
    [[nodiscard]] Point<N> pointFor(std::uint64_t seed, Spread spread) const {
        const auto below = [](std::uint64_t from, float end) {
            return static_cast<float>(scramble(from) % static_cast<std::uint64_t>(end));
        };
        Point<N> point{};
        for (std::size_t axis = 0; axis < N; ++axis) {
            const std::uint64_t own = (seed * N) + axis;
            point[axis] = spread == Spread::Even ? below(own, side)
                                                 : below((seed % 16 * N) + axis, 100 * side) + below(own, side / 4);
        }
        return point;
    }

    void step() {
        world.query(PLACE<N>).each([](Point<N>& point) { point[0] += 1; });
    }

    template <class Visitor>
    void each(Visitor visitor) const {
        world.query(PLACE<N>).each(visitor);
    }

    std::size_t size;
    float side;
    gamekit::World world;
    std::vector<Point<N>> centres;
};

template <std::size_t N>
float distanceSquared(const Point<N>& a, const Point<N>& b) {
    float sum = 0;
    for (std::size_t axis = 0; axis < N; ++axis) {
        sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    }
    return sum;
}

/// Depends on the order.
Digest fold(Digest digest, EntityId id) {
    return (digest * 31) + id.index();
}

template <std::size_t N>
struct WithGamekit {
    explicit WithGamekit(const Scene<N>& /*scene*/) {}
    void update(const Scene<N>& scene) { grid.update(scene.world.query(PLACE<N>)); }

    template <class Visitor>
    void within(const Point<N>& centre, Visitor visitor) {
        for (const EntityId id : grid.within(centre, RADIUS<N>)) {
            visitor(id);
        }
    }

    EntityId lastOfNearest(const Point<N>& centre) { return grid.nearest(centre, NEAREST).end()[-1]; }

    template <class Visitor>
    void eachPair(const Scene<N>& /*scene*/, Visitor visitor) {
        grid.eachPair(RADIUS<N>, visitor);
    }

    gamekit::spatial::Grid<Point<N>> grid;
};

/// What a rival that finds ids in no order has to do for a step that must repeat.
template <class Rival, std::size_t N>
struct Sorting {
    template <class Visitor>
    void within(const Point<N>& centre, Visitor visitor, EntityId after = {}) {
        found_.clear();
        static_cast<Rival*>(this)->collect(centre, [&](EntityId id) {
            if (after < id) {
                found_.push_back(id);
            }
        });
        std::sort(found_.begin(), found_.end());
        std::for_each(found_.begin(), found_.end(), visitor);
    }

    template <class Visitor>
    void eachPair(const Scene<N>& scene, Visitor visitor) {
        scene.each([&](EntityId a, const Point<N>& point) { within(point, [&](EntityId b) { visitor(a, b); }, a); });
    }

private:
    friend Rival;
    Sorting() = default;

    std::vector<EntityId> found_;
};

/// A counting sort into cells as wide as the radius. It knows the scene's bounds, and checks nothing.
template <std::size_t N>
struct ByHand : Sorting<ByHand<N>, N> {
    struct Entry {
        EntityId id;
        Point<N> at;
    };

    explicit ByHand(const Scene<N>& scene)
        : columns{static_cast<int>(scene.side / RADIUS<N>) + 1}, entries(scene.size), cells(scene.size) {}

    [[nodiscard]] std::size_t columnOf(float coordinate) const {
        return static_cast<std::size_t>(std::clamp(static_cast<int>(coordinate * (1 / RADIUS<N>)), 0, columns - 1));
    }

    [[nodiscard]] std::size_t slabOf(float coordinate) const { return N == 3 ? columnOf(coordinate) : 0; }

    void update(const Scene<N>& scene) {
        const auto width = static_cast<std::size_t>(columns);
        starts.assign((width * width * (N == 3 ? width : 1)) + 2, 0);
        std::uint32_t* cell = cells.data();
        scene.each([&](const Point<N>& at) {
            const std::size_t row = (slabOf(at[N - 1]) * width) + columnOf(at[1]);
            *cell = static_cast<std::uint32_t>((row * width) + columnOf(at[0]));
            ++starts[*cell++ + 2];
        });
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        cell = cells.data();
        scene.each([&](EntityId id, const Point<N>& at) { entries[starts[*cell++ + 1]++] = {id, at}; });
    }

    template <class Add>
    void collect(const Point<N>& centre, Add add) const {
        constexpr float radius = RADIUS<N>;
        const auto width = static_cast<std::size_t>(columns);
        const std::size_t left = columnOf(centre[0] - radius);
        const std::size_t right = columnOf(centre[0] + radius);
        for (std::size_t z = slabOf(centre[N - 1] - radius); z <= slabOf(centre[N - 1] + radius); ++z) {
            for (std::size_t y = columnOf(centre[1] - radius); y <= columnOf(centre[1] + radius); ++y) {
                const std::uint32_t* const row = &starts[((z * width) + y) * width];
                for (std::uint32_t position = row[left]; position < row[right + 1]; ++position) {
                    if (distanceSquared(entries[position].at, centre) <= radius * radius) {
                        add(entries[position].id);
                    }
                }
            }
        }
    }

    int columns;
    std::vector<Entry> entries;
    std::vector<std::uint32_t> cells;
    std::vector<std::uint32_t> starts;
};

template <std::size_t N>
struct WithNanoflann : Sorting<WithNanoflann<N>, N> {
    // NOLINTBEGIN(readability-identifier-naming): the names that nanoflann looks for
    struct Cloud {
        [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
        [[nodiscard]] float kdtree_get_pt(std::size_t number, std::size_t axis) const { return points[number][axis]; }
        static bool kdtree_get_bbox(auto& /*box*/) { return false; }

        std::vector<Point<N>> points;
    };
    // NOLINTEND(readability-identifier-naming)

    template <class Add>
    struct Results {
        using DistanceType = float;
        bool addPoint(float /*distance*/, std::uint32_t number) { return add(number), true; }
        [[nodiscard]] float worstDist() const { return RADIUS<N> * RADIUS<N>; }
        [[nodiscard]] bool full() const { return true; }
        void sort() {}

        Add add;
    };

    explicit WithNanoflann(const Scene<N>& /*scene*/) {}

    void update(const Scene<N>& scene) {
        ids.clear();
        cloud.points.clear();
        scene.each([&](EntityId id, const Point<N>& point) {
            ids.push_back(id);
            cloud.points.push_back(point);
        });
        tree.buildIndex();
    }

    template <class Add>
    void collect(const Point<N>& centre, Add add) const {
        const auto addId = [&](std::uint32_t number) { add(ids[number]); };
        Results<decltype(addId)> results{addId};
        tree.findNeighbors(results, centre.data(), {});
    }

    EntityId lastOfNearest(const Point<N>& centre) {
        std::array<std::uint32_t, NEAREST> numbers{};
        std::array<float, NEAREST> distances{};
        tree.knnSearch(centre.data(), NEAREST, numbers.data(), distances.data());
        return ids[numbers.back()];
    }

    std::vector<EntityId> ids;
    Cloud cloud;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, int{N}> tree{N, cloud};
};

template <std::size_t N, class Finder>
Digest searchAround(const Scene<N>& scene, Finder& finder) {
    Digest digest = 0;
    for (const Point<N>& centre : scene.centres) {
        finder.within(centre, [&](EntityId id) { digest = fold(digest, id); });
    }
    return digest;
}

template <class Finder, std::size_t N = 2, Spread How = Spread::Even>
Digest update(Meter& meter, std::size_t size) {
    Scene<N> scene{size, How};
    Finder finder{scene};
    for (int sample = 0; sample < SAMPLES; ++sample) {
        scene.step();
        meter.time(size, [&] { finder.update(scene); });
    }
    return searchAround(scene, finder);
}

template <class Finder, std::size_t N = 2, Spread How = Spread::Even>
Digest within(Meter& meter, std::size_t size) {
    const Scene<N> scene{size, How};
    Finder finder{scene};
    finder.update(scene);
    Digest digest = 0;
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(SEARCHES, [&] { digest += searchAround(scene, finder); });
    }
    return digest;
}

/// nanoflann breaks ties as it likes, so the digest is of distances.
template <class Finder, std::size_t N = 2, Spread How = Spread::Even>
Digest nearest(Meter& meter, std::size_t size) {
    const Scene<N> scene{size, How};
    Finder finder{scene};
    finder.update(scene);
    std::vector<EntityId> lasts(SEARCHES);
    for (int sample = 0; sample < SAMPLES; ++sample) {
        meter.time(SEARCHES, [&] {
            std::transform(scene.centres.begin(), scene.centres.end(), lasts.begin(),
                           [&](const Point<N>& centre) { return finder.lastOfNearest(centre); });
        });
    }
    Digest digest = 0;
    for (std::size_t number = 0; number < SEARCHES; ++number) {
        digest += static_cast<Digest>(
            distanceSquared(scene.world.getRequired(lasts[number], PLACE<N>), scene.centres[number]));
    }
    return digest;
}

template <class Finder>
Digest pairs(Meter& meter, std::size_t size) {
    const Scene<2> scene{size};
    Finder finder{scene};
    finder.update(scene);
    Digest digest = 0;
    for (int sample = 0; sample < 2; ++sample) {
        meter.time(size,
                   [&] { finder.eachPair(scene, [&](EntityId a, EntityId b) { digest = fold(fold(digest, a), b); }); });
    }
    return digest;
}

/// Each member has its place in a const component too.
struct StillScene : Scene<2> {
    explicit StillScene(std::size_t count) : Scene{count} {
        world.registerStore(SPOT);
        each([&](EntityId id, const Point<2>& point) { world.deferPutComponent(id, SPOT, point); });
        world.flush();
    }
};

/// Ten members move in each tick, whose cost is in µs. A sample has many ticks, so that it includes the merging of
/// layers.
template <class Tick>
Digest moveTen(Meter& meter, Scene<2>& scene, Tick tick) {
    constexpr std::size_t ticks = 500;
    std::vector<EntityId> ids;
    scene.world.query(SPOT).each([&](EntityId id, const Point<2>&) { ids.push_back(id); });
    tick();
    meter.time(1000 * ticks, [&] {
        for (std::size_t move = 1; move <= 10 * ticks; ++move) {
            const EntityId id = ids[scramble(move) % ids.size()];
            Point<2>& point = scene.world.getRequired(id, PLACE<2>);
            point[0] += SPACING;
            scene.world.set(id, SPOT, point);
            if (move % 10 == 0) {
                tick();
            }
        }
    });
    return 0;
}

Digest follow(Meter& meter, std::size_t size) {
    StillScene scene{size};
    WithGamekit<2> finder{scene};
    moveTen(meter, scene, [&] { finder.grid.update(scene.world, SPOT); });
    return searchAround(scene, finder);
}

Digest pollOnly(Meter& meter, std::size_t size) {
    StillScene scene{size};
    gamekit::ChangeTracker tracker{scene.world, SPOT};
    moveTen(meter, scene, [&] { tracker.poll([](EntityId, const Point<2>*, const Point<2>*) {}); });
    WithGamekit<2> finder{scene};
    finder.update(scene);
    return searchAround(scene, finder);
}

} // namespace

std::vector<Row> rows() {
    using enum Spread;
    using Ours = WithGamekit<2>;
    using Hand = ByHand<2>;
    using Tree = WithNanoflann<2>;
    using Ours3 = WithGamekit<3>;
    using Tree3 = WithNanoflann<3>;
    return {
        {"spatial/update", {{"gamekit", update<Ours>}, {"hand-grid", update<Hand>}, {"nanoflann", update<Tree>}}},
        {"spatial/within", {{"gamekit", within<Ours>}, {"hand-grid", within<Hand>}, {"nanoflann", within<Tree>}}},
        {"spatial/pairs", {{"gamekit", pairs<Ours>}, {"hand-grid", pairs<Hand>}, {"nanoflann", pairs<Tree>}}},
        {"spatial/nearest", {{"gamekit", nearest<Ours>}, {"nanoflann", nearest<Tree>}}},
        {"spatial/3d-update",
         {{"gamekit", update<Ours3, 3>}, {"hand-grid", update<ByHand<3>, 3>}, {"nanoflann", update<Tree3, 3>}}},
        {"spatial/3d-within", {{"gamekit", within<Ours3, 3>}, {"nanoflann", within<Tree3, 3>}}},
        {"spatial/3d-nearest", {{"gamekit", nearest<Ours3, 3>}, {"nanoflann", nearest<Tree3, 3>}}},
        {"spatial/towns-update", {{"gamekit", update<Ours, 2, Towns>}, {"nanoflann", update<Tree, 2, Towns>}}},
        {"spatial/towns-within", {{"gamekit", within<Ours, 2, Towns>}, {"nanoflann", within<Tree, 2, Towns>}}},
        {"spatial/towns-nearest", {{"gamekit", nearest<Ours, 2, Towns>}, {"nanoflann", nearest<Tree, 2, Towns>}}},
        {"spatial/follow", {{"gamekit", follow}, {"poll", pollOnly}}},
    };
}

} // namespace bench
