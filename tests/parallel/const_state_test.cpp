#include "fixture.hpp"

#include <gamekit/json.hpp>

namespace const_state_test {

using namespace parallel_fixture;

TEST_CASE("a const query refuses a capture and a save on its own thread only") {
    World owned;
    Schema schema;
    schema.add(HEALTH).registerStores(owned);
    owned.spawn(with(HEALTH, 1));
    const World& world = owned;
    const SaveFormat format{schema, 1};
    const std::string expected = format.save(world);
    Snapshot snapshot;
    std::string saved;
    std::string refusals;
    world.query(HEALTH).each([&](const int&) {
        std::thread{[&] {
            refusals = messageOf<Error>([&] { schema.capture(world, snapshot); });
            refusals += messageOf<Error>([&] { saved = format.save(world); });
        }}.join();
        throws<InvalidOperation>({"during a query"}, [&] { schema.capture(world, snapshot); });
        throws<InvalidOperation>({"during a query"}, [&] { return format.save(world); });
    });
    CHECK(refusals.empty());
    CHECK(saved == expected);
    owned.spawn(with(HEALTH, 2));
    schema.restore(owned, snapshot);
    CHECK(format.save(world) == expected);
}

TEST_CASE("snapshots that share pages are read and dropped on other threads while the game runs") {
    static constexpr ComponentKey<const int> ground{"ground"};
    World world;
    Schema schema;
    schema.add(ground).add(HEALTH).registerStores(world);
    std::vector<EntityId> tiles(1100);
    for (EntityId& tile : tiles) {
        tile = world.spawn(with(ground, 0));
    }
    const SaveFormat format{schema, 1};
    Snapshot recent;
    for (std::size_t round = 0; round < 3; ++round) {
        const std::string expected = format.save(world);
        std::array<std::uint64_t, 2> checksums{};
        Snapshot autosave;
        std::thread reader{[&] {
            schema.capture(world, autosave);
            checksums[0] = schema.checksum(world);
        }};
        schema.capture(world, recent);
        checksums[1] = schema.checksum(world);
        reader.join();

        std::string saved;
        std::thread saver{[&, own = std::move(autosave)]() mutable {
            saved = format.save(own);
            checksums[0] -= schema.checksum(own);
            own = {};
        }};
        checksums[1] -= schema.checksum(recent);
        for (std::size_t tick = 0; tick < 40; ++tick) {
            world.set(tiles[tick * 27], ground, static_cast<int>(tick + round));
            world.setSaveId(world.spawn(with(HEALTH, 1)), std::to_string((100 * round) + tick));
            schema.capture(world, recent);
        }
        saver.join();
        CHECK(saved == expected);
        CHECK(checksums == std::array<std::uint64_t, 2>{});
    }
}

} // namespace const_state_test
