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

} // namespace const_state_test
