#include "fixture.hpp"

#include <gamekit/json.hpp>

#include <nlohmann/json.hpp>

#include <array>
#include <atomic>

namespace parts_in_threads_test {

using namespace parallel_fixture;

/// Families of two, each with a definition.
struct Village {
    Village() {
        schema.add(HEALTH).registerStores(world);
        definitions.define("child").set(HEALTH, 1);
        definitions.define("parent").set(HEALTH, 2).child("child");
        while (world.memberCount() < POPULATION) {
            last = definitions.instantiate(world, "parent");
        }
    }

    Schema schema;
    Definitions definitions;
    SaveFormat format{schema, 1, definitions};
    World world;
    EntityId last;
};

TEST_CASE("workers can't clone within their World, or save or load a part of it") {
    Village village;
    World& world = village.world;
    const std::string part = village.format.save(world, {&village.last, 1});
    const EntityId loner = world.spawn(with(HEALTH, 3));
    village.schema.clone(world, loner); // which opens the short path
    const std::uint64_t before = village.schema.checksum(world);
    std::atomic<int> visits{0};
    std::atomic<int> refusals{0};
    const auto attempt = [&](auto call) { refusals += messageOf<InvalidOperation>(call).empty() ? 0 : 1; };
    world.query(HEALTH).eachParallel(onThreads(4), [&](EntityId id, int&) {
        if (id.index() % 50 == 0) {
            ++visits;
            attempt([&] { village.schema.clone(world, loner); });
            attempt([&] { village.format.loadInto(world, part); });
            attempt([&] { static_cast<void>(village.format.save(world, {&id, 1})); });
        }
    });
    CHECK(visits > 0);
    CHECK(refusals == 3 * visits);
    CHECK(village.schema.checksum(world) == before);
}

TEST_CASE("threads take clones and parts out of one const World at once") {
    const Village village;
    std::array<std::string, 4> results;
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (std::string& result : results) {
        threads.emplace_back([&village, &result] {
            World own;
            village.schema.registerStores(own);
            for (int round = 0; round < 20; ++round) {
                village.schema.clone(village.world, village.last, own);
                village.format.loadInto(own, village.format.save(village.world, {&village.last, 1}));
            }
            result = village.format.save(own);
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    CHECK(nlohmann::json::parse(results[0])["entities"].size() == 80);
    CHECK((results == std::array{results[0], results[0], results[0], results[0]}));
}

} // namespace parts_in_threads_test
