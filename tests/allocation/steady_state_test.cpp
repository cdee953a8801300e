#include "heap.hpp"
#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>
#include <vector>

namespace steady_state_test {

using namespace gamekit;

constexpr ComponentKey<int> POS{"pos"};
constexpr ComponentKey<int> VEL{"vel"};
constexpr ComponentKey<int> FUSE{"fuse"};
constexpr ComponentKey<int> STUNNED{"stunned"};
constexpr ContextKey<int> SCORE{"score"};
constexpr EventKey<int> HIT{"hit"};

struct Glow {
    int* ticks;
    void onTick(Entity& /*owner*/, float /*delta*/) const { ++*ticks; }
};

/// A game whose population is constant once its first bullets have run out.
struct Game {
    explicit Game(StoreLayout layout) {
        for (const ComponentKey<int>* key : {&POS, &VEL, &FUSE, &STUNNED}) {
            world.registerStore(*key, layout);
            schema.add(*key);
        }
        schema.add(SCORE).ignoreObjects();
        world.setContext(SCORE, 0);
        for (int number = 0; number < 1500; ++number) {
            world.spawn(with(POS, number), with(VEL, 1));
        }
        for (EntityPtr& ship : ships) {
            ship = world.createEntity();
            world.put(ship, VEL, 0);
            ship->addEffect(Glow{&seen});
        }
        world.setSaveId(ships[0], "player");
        world.onAdded(STUNNED, [this](EntityId, int& value) { world.events().publish(HIT, value); });
        world.events().on(HIT, [this](int value) { *world.getContext(SCORE) += value; });
        definitions.define("bullet").set(POS, 0).set(FUSE, 3);
        schedule.addSystem("input", [this](World&, float, std::uint64_t tick) { command(tick); });
        schedule.addSystem("simulate", [this](World&, float, std::uint64_t) { runQueries(); });
        schedule.addSystem("present", tickEffects);
    }

    void command(std::uint64_t tick) {
        for (int number = 0; number < 20; ++number) {
            world.deferSetComponent(world.deferSpawn(with(POS, 0), with(FUSE, 3)), POS, number);
            definitions.deferInstantiate(world, "bullet", with(POS, number));
        }
        world.deferRemoveComponent(ships[0], STUNNED);
        world.deferPutComponent(ships[0], STUNNED, 1);
        world.deferReparent(ships[2], ships[static_cast<std::size_t>(tick % 2)]);
        world.query(FUSE).each([&](EntityId id, int& fuse) {
            if (--fuse == 0 && !world.isPendingDispose(id)) {
                world.deferDisposeEntity(id);
            }
        });
    }

    void runQueries() {
        world.query2(POS, VEL).each([](int& pos, int& vel) { pos += vel; });
        world.query(VEL).without(POS).activeOnly().each([&](Entity&, int&) { ++seen; });
        world.query(POS).optional(FUSE).each([&](int&, const int* fuse) { seen += fuse != nullptr ? 1 : 0; });
        world.query(POS).eachChunk([&](std::span<int> chunk) { seen += static_cast<int>(chunk.size()); });
        std::as_const(world).query(STUNNED).each([&](const int& value) { seen += value; });
        seen += static_cast<int>(world.query(POS, FUSE).count());
        for (auto [id, value] : world.query(STUNNED)) {
            seen += value;
        }
        const auto inTurn = [](std::size_t count, const auto& task) {
            for (std::size_t number = 0; number < count; ++number) {
                task(number);
            }
        };
        world.query(POS, VEL).eachParallel(inTurn, [&](EntityId id, int&, int&) {
            if (id.index() % 100 == 0) {
                world.deferSetComponent(id, VEL, 2);
            }
        });
    }

    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            node.onTick();
        }
    }

    int seen = 0;
    World world;
    Schema schema;
    Definitions definitions;
    std::array<EntityPtr, 3> ships;
    PhaseSchedule schedule = createConventionalSchedule();
    TickNode node;
    WorldTicker ticker{node, world, schedule, 1.0F / 60};
};

TEST_CASE("the heap counters see ordinary and over-aligned allocations") {
    const std::size_t before = heap::liveBytes();
    void* ordinary = nullptr;
    void* aligned = nullptr;
    const std::size_t count = heap::allocationsOf([&] {
        ordinary = ::operator new(10);
        aligned = ::operator new(20, std::align_val_t{256});
    });
    const std::size_t held = heap::liveBytes() - before;
    const std::uintptr_t misalignment = reinterpret_cast<std::uintptr_t>(aligned) % 256;
    ::operator delete(ordinary);
    ::operator delete(aligned, std::align_val_t{256});
    const std::size_t after = heap::liveBytes();
    CHECK(count == 2);
    CHECK(held == 30);
    CHECK(misalignment == 0);
    CHECK(after == before);
}

TEST_CASE("a steady frame allocates nothing") {
    Game game{GENERATE(StoreLayout::Paged, StoreLayout::Pooled)};
    game.run(10);
    const std::size_t members = game.world.memberCount();
    CHECK(heap::allocationsOf([&] { game.run(20); }) == 0);
    CHECK(game.world.memberCount() == members);
    CHECK(*game.world.getContext(SCORE) == 30);
}

TEST_CASE("queries allocate nothing, even the first time") {
    Game game{GENERATE(StoreLayout::Paged, StoreLayout::Pooled)};
    World& world = game.world;
    std::size_t seen = 0;
    const std::size_t allocations = heap::allocationsOf([&] {
        world.query(POS, VEL).without(FUSE).activeOnly().each([&](EntityId, int&, int&) { ++seen; });
        world.query(VEL).optional(POS).each([&](int&, const int* pos) { seen += pos != nullptr ? 1U : 0U; });
        world.query(POS).eachChunk([&](std::span<const EntityId> ids, std::span<int>) { seen += ids.size(); });
        seen += world.query(POS, VEL).count();
        for (const auto [id, pos] : std::as_const(world).query(POS)) {
            seen += id ? 1U : 0U;
        }
    });
    CHECK(allocations == 0);
    CHECK(seen == std::size_t{5} * 1500);
}

TEST_CASE("a warm ring of snapshots allocates nothing, rollbacks included") {
    Game game{GENERATE(StoreLayout::Paged, StoreLayout::Pooled)};
    std::array<Snapshot, 4> ring;
    const auto slot = [&]() -> Snapshot& { return ring[static_cast<std::size_t>(game.ticker.tickCount() % 4)]; };
    const auto playAndRollBack = [&] {
        for (int tick = 0; tick < 4; ++tick) {
            game.schema.capture(game.world, slot());
            game.run(1);
        }
        game.ticker.rewind(game.ticker.tickCount() - 3);
        game.schema.restore(game.world, slot());
        game.run(3);
    };
    for (int round = 0; round < 4; ++round) {
        playAndRollBack();
    }
    CHECK(heap::allocationsOf(playAndRollBack) == 0);
    CHECK(heap::allocationsOf([&] { static_cast<void>(game.schema.checksum(game.world)); }) == 0);
    CHECK(*game.world.getContext(SCORE) == 20);
}

TEST_CASE("memory is flat under churn, and shrinkToFit returns it with old ids still stale") {
    const StoreLayout layout = GENERATE(StoreLayout::Paged, StoreLayout::Pooled);
    constexpr std::size_t POPULATION = 6000;
    std::vector<EntityId> ids(POPULATION);
    std::vector<EntityId> fresh(POPULATION);
    World world;
    world.registerStore(POS, layout);
    world.registerStore(VEL, layout);
    const std::size_t empty = heap::liveBytes();
    const auto make = [&](std::size_t number) {
        const EntityId id = number % 8 == 0 ? world.idOf(world.createEntity()) : world.spawn(with(POS, 0));
        world.put(id, VEL, 0);
        return id;
    };
    const auto churn = [&] {
        for (std::size_t number = 0; number < POPULATION; ++number) {
            if (ids[number]) {
                world.deferDisposeEntity(ids[number]);
            }
        }
        world.flush();
        for (std::size_t number = 0; number < POPULATION; ++number) {
            ids[number] = make(number);
        }
        return heap::liveBytes() - empty;
    };
    churn();
    const std::size_t warm = churn();
    churn();
    const std::size_t later = churn();
    for (const EntityId id : ids) {
        world.disposeEntity(id);
    }
    world.shrinkToFit();
    const std::size_t shrunk = heap::liveBytes() - empty;
    CHECK(later == warm);
    CHECK(shrunk < warm / 100);

    std::size_t revived = 0;
    for (std::size_t number = 0; number < POPULATION; ++number) {
        fresh[number] = make(number);
    }
    for (const EntityId id : ids) {
        revived += world.isAlive(id) ? 1U : 0U;
    }
    CHECK(revived == 0);
    CHECK(fresh.back().index() == ids.back().index());
}

TEST_CASE("shrinkToFit lets go of the values of definitions that are gone") {
    static constexpr ComponentKey<std::vector<char>> MESH{"mesh"};
    constexpr std::size_t SIZE = 1'000'000;
    World world;
    world.registerStore(MESH);
    const std::size_t before = heap::liveBytes();
    {
        Definitions definitions;
        definitions.define("statue").set(MESH, std::vector<char>(SIZE));
        world.disposeEntity(definitions.instantiate(world, "statue"));
    }
    world.shrinkToFit();
    CHECK(heap::liveBytes() - before < SIZE);
}

TEST_CASE("a flush has all the memory for its spawns before it makes the first") {
    World world;
    world.registerStore(POS, GENERATE(StoreLayout::Paged, StoreLayout::Pooled));
    std::array<std::size_t, 3000> allocationsSoFar{};
    world.onAdded(POS, [&](EntityId, int& number) {
        allocationsSoFar.at(static_cast<std::size_t>(number)) = heap::allocationCount();
    });
    for (int number = 0; number < 3000; ++number) {
        world.deferSpawn(with(POS, number));
    }
    world.flush();
    CHECK(world.memberCount() == 3000);
    CHECK(allocationsSoFar.front() == allocationsSoFar.back());
}

} // namespace steady_state_test
