#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/gamekit.hpp>
#include <gamekit/json.hpp>
#include <gamekit/math.hpp>
#include <gamekit/reflection.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace sharing_const_components_test {

using namespace gamekit;
using Catch::Matchers::Contains;
using support::messageOf;

struct Tile {
    int height = 0;
};

/// Counts the copies and the checksums of its values.
struct Counted {
    static inline int copies = 0;
    static inline int encodings = 0;

    Counted() = default;
    Counted(const Counted& other) : value{other.value} { ++copies; }
    Counted(Counted&&) = default;
    Counted& operator=(const Counted&) = default;
    Counted& operator=(Counted&&) = default;
    ~Counted() = default;

    int value = 0;
};

} // namespace sharing_const_components_test

template <>
struct gamekit::ValueCodec<sharing_const_components_test::Counted> {
    using Counted = sharing_const_components_test::Counted;
    static int encode(const Counted& counted) {
        ++Counted::encodings;
        return counted.value;
    }
    static Counted decode(int value) {
        Counted counted;
        counted.value = value;
        return counted;
    }
};

namespace sharing_const_components_test {

constexpr ComponentKey<const Tile> TILE{"tile"};
constexpr ComponentKey<const Counted> ROCK{"rock"};
constexpr ComponentKey<int> POS{"pos"};

struct Level {
    explicit Level(int size = 3) {
        schema.add(TILE).add(ROCK).add(POS).registerStores(world);
        for (int number = 0; number < size; ++number) {
            tiles.push_back(world.spawn(with(TILE, {number}), with(ROCK, {})));
        }
    }

    [[nodiscard]] Snapshot capture() const {
        Snapshot snapshot;
        schema.capture(world, snapshot);
        return snapshot;
    }

    Schema schema;
    World world;
    std::vector<EntityId> tiles;
};

static_assert(std::is_same_v<decltype(World{}.get(EntityId{}, TILE)), const Tile*>);
static_assert(std::is_same_v<decltype(World{}.set(EntityId{}, TILE, {})), const Tile&>);
static_assert(std::is_same_v<decltype(World{}.store(TILE)), const IComponentStore<Tile>*>);
static_assert(std::is_same_v<decltype(World{}.query(POS, TILE)), Query<int, const Tile>>);
static_assert(!std::is_constructible_v<Query<Tile>, World&, decltype((TILE))>);

TEST_CASE_METHOD(Level, "A const component that is there can be set under the guard, where it is") {
    const Tile* const address = world.get(tiles[1], TILE);
    const EntityId bare = world.spawn();
    world.query(TILE).optional(POS).each(
        [&](Entity& entity, const Tile& tile, int* /*pos*/) { // NOLINT(readability-non-const-parameter)
            world.set(entity, TILE, {tile.height + 10});
            CHECK_THAT(messageOf<InvalidOperation>([&] { world.set(bare, TILE, {}); }), Contains("deferSetComponent"));
        });
    CHECK(address->height == 11);
    const auto executor = [](std::size_t count, const auto& task) {
        for (std::size_t number = 0; number < count; ++number) {
            task(number);
        }
    };
    CHECK_THAT(messageOf<InvalidOperation>([&] {
                   world.query(TILE).eachParallel(executor, [&](EntityId id, const Tile&) { world.set(id, TILE, {}); });
               }),
               Contains("eachParallel"));
    CHECK(address->height == 11);
}

TEST_CASE_METHOD(Level, "A system needs reads to get a const component, and writes to set it") {
    PhaseSchedule schedule = createConventionalSchedule();
    const auto raise = [&](World& own, float, std::uint64_t) {
        own.set(tiles[0], TILE, {own.getRequired(tiles[0], TILE).height + 1});
    };
    schedule.addSystem("simulate", raise).writes(TILE);
    schedule.addSystem("simulate", raise).reads(TILE);
    CHECK_THAT(messageOf<InvalidOperation>([&] { schedule.run(world, 0, 0); }), Contains("World::set"));
    CHECK(world.get(tiles[0], TILE)->height == 1);
}

TEST_CASE_METHOD(Level, "What an observer sets in a restore is undone, and an edit by path is seen") {
    const Snapshot before = capture();
    const ScopedSubscription meddler = world.onRemoved(POS, [&](EntityId, int&) { world.set(tiles[2], TILE, {99}); });
    world.spawn(with(POS, 1));
    schema.restore(world, before);
    CHECK(world.get(tiles[2], TILE)->height == 2);
    CHECK(schema.checksum(world) == schema.checksum(before));

    reflection::Reflector{world, schema}.write(tiles[2], "tile.height", 7);
    CHECK(reflection::findIn(capture(), tiles[2], "tile.height").as<int>() == 7);
    CHECK(reflection::findIn(before, tiles[2], "tile.height").as<int>() == 2);
}

TEST_CASE_METHOD(Level, "What a destructor sets in a restore is undone") {
    static constexpr ComponentKey<std::shared_ptr<void>> CLAIM{"claim"};
    world.registerStore(CLAIM);
    schema.ignore(CLAIM);
    const Snapshot before = capture();
    const bool byPath = GENERATE(false, true);
    const auto release = [&](void*) {
        byPath ? reflection::Reflector{world, schema}.write(tiles[2], "tile.height", 99)
               : void(world.set(tiles[2], TILE, {99}));
    };
    world.spawn(with(CLAIM, {nullptr, release}));
    schema.restore(world, before);
    CHECK(world.get(tiles[2], TILE)->height == 2);
}

TEST_CASE("Captures, restores, checksums and polls touch only the pages that were set") {
    Level level{8 * 1024};
    World& world = level.world;
    ChangeTracker tracker{world, ROCK};
    const auto poll = [&] { tracker.poll([](EntityId, const Counted*, const Counted*) {}); };
    const Snapshot first = level.capture();
    const std::uint64_t checksum = level.schema.checksum(world);
    poll();

    Counted::copies = Counted::encodings = 0;
    world.spawn(with(POS, 1));
    const Snapshot second = level.capture();
    CHECK(level.schema.checksum(second) == level.schema.checksum(world));
    poll();
    CHECK(Counted::copies + Counted::encodings == 0);

    world.set(level.tiles[5000], ROCK, ValueCodec<Counted>::decode(1));
    const Snapshot third = level.capture();
    CHECK(Counted::copies == 256);
    poll();
    CHECK(Counted::encodings <= 2 * 256);
    CHECK(20 * reflection::memoryOf(third, second) < reflection::memoryOf(third));

    Counted::copies = 0;
    level.schema.restore(world, first);
    CHECK(level.schema.checksum(level.capture()) == checksum);
    CHECK(Counted::copies == 256);
}

TEST_CASE("A tracker reports the rollback of what its own visitor has set") {
    Level level{6000};
    const EntityId later = level.tiles[GENERATE(100U, 300U, 2000U, 5000U)]; // in its page, its group or neither
    std::map<EntityId, int> shown;
    ChangeTracker tracker{level.world, TILE};
    const auto show = [&](EntityId id, const Tile*, const Tile* tile) { shown[id] = tile->height; };
    tracker.poll(show);
    level.world.set(level.tiles[0], TILE, {-1});
    const Snapshot before = level.capture();
    tracker.poll([&](EntityId id, const Tile* old, const Tile* tile) {
        show(id, old, tile);
        if (id != later) {
            level.world.set(later, TILE, {-2});
        }
    });
    REQUIRE(shown[later] == -2);
    level.schema.restore(level.world, before);
    tracker.poll(show);
    CHECK(shown[later] == static_cast<int>(later.index()));
}

TEST_CASE("Snapshots that are overwritten in turn lend their memory, and the others stay as they were") {
    constexpr std::size_t size = 40'000; // several groups of pages, of ids too
    Level level{size};
    World& world = level.world;
    math::Random random;
    using Heights = std::map<EntityId, int>; // those that differ from the start; -1 for a tile that has gone
    Heights now;
    Heights polled;
    std::array<std::pair<Snapshot, Heights>, 4> history;
    ChangeTracker tracker{world, TILE};
    tracker.poll([](EntityId, const Tile*, const Tile*) {});
    const auto heightIn = [](const Heights& heights, EntityId id) {
        return heights.contains(id) ? heights.at(id) : static_cast<int>(id.index());
    };
    for (std::size_t tick = 0; tick < 120; ++tick) {
        for (int change = 0; change < 4; ++change) {
            const EntityId id = level.tiles[random.between(std::size_t{0}, size - 1)];
            if (world.isAlive(id)) {
                now[id] = change == 0 ? -1 : random.between(0, 99);
                change == 0 ? world.disposeEntity(id) : void(world.set(id, TILE, {now[id]}));
            }
        }
        auto& [snapshot, then] = history[tick % history.size()];
        if (tick % 7 == 6) {
            level.schema.restore(world, snapshot);
            now = then;
        } else {
            level.schema.capture(world, snapshot);
            then = now;
        }
        tracker.poll(
            [&](EntityId id, const Tile*, const Tile* tile) { polled[id] = tile != nullptr ? tile->height : -1; });
        for (const auto& [id, height] : polled) {
            REQUIRE(height == heightIn(now, id));
            REQUIRE(height == (world.isAlive(id) ? world.getRequired(id, TILE).height : -1));
        }
        REQUIRE(
            std::ranges::all_of(now, [&](const auto& each) { return heightIn(polled, each.first) == each.second; }));
    }
    for (const auto& [snapshot, then] : history) {
        World fresh;
        level.schema.registerStores(fresh);
        level.schema.restore(fresh, snapshot);
        CHECK(std::ranges::all_of(level.tiles, [&, &heights = then](EntityId id) {
            return heightIn(heights, id) == (fresh.isAlive(id) ? fresh.getRequired(id, TILE).height : -1);
        }));
        level.schema.restore(world, snapshot);
        CHECK(level.schema.checksum(world) == level.schema.checksum(fresh));
    }
}

TEST_CASE("A snapshot outlives its World, and saves as that would have, with no dresser") {
    auto level = std::make_unique<Level>();
    const Schema schema = level->schema;
    Definitions definitions;
    int dressed = 0;
    definitions.define("hut").set(TILE, {5}).dress([&](Entity&) { ++dressed; });
    level->world.reparent(definitions.instantiate(level->world, "hut"), level->tiles[0]);
    level->world.setActive(level->tiles[0], false);
    const SaveFormat format{schema, 1, definitions};
    const std::string text = format.save(level->world);
    const Snapshot snapshot = level->capture();
    level->world.set(level->tiles[1], TILE, {8});
    level.reset();
    CHECK(format.save(snapshot) == text);
    CHECK(dressed == 1);
    CHECK_THAT(messageOf<InvalidOperation>([&] { static_cast<void>(format.save(Snapshot{})); }), Contains("empty"));
}

} // namespace sharing_const_components_test
