#include "fuse.hpp"
#include "support/catch.hpp"

#include <gamekit/ecs/detail/validate.hpp>
#include <gamekit/gamekit.hpp>

#include <new>
#include <string>

namespace edge_faults_test {

using namespace gamekit;
using namespace faults;

constexpr EdgeKey<std::string> WROTE{"wrote"};
constexpr const char* LETTER = "too long to lie within a string";

struct Town {
    explicit Town(int letters) {
        schema.add(WROTE).registerStores(world);
        definitions.define("child");
        definitions.define("family").namedChild("son", "child").setEdge(".", WROTE, "son", LETTER);
        for (int letter = 0; letter < letters; ++letter) {
            world.setEdge(hub, WROTE, world.spawn(), LETTER);
        }
        schema.capture(world, snapshot);
    }

    Definitions definitions;
    Schema schema;
    World world;
    EntityId hub = world.spawn();
    EntityId loner = world.spawn();
    Snapshot snapshot;
};

TEST_CASE("edges that run out of memory are as they were") {
    void (*const steps[])(Town&) = {
        [](Town& town) { town.world.setEdge(town.hub, WROTE, town.loner, LETTER); },
        [](Town& town) { town.world.deferSetEdge(town.loner, WROTE, town.hub, LETTER); },
        [](Town& town) { town.world.flush(); },
        [](Town& town) { static_cast<void>(town.schema.clone(town.world, town.hub)); },
        [](Town& town) { static_cast<void>(town.definitions.instantiate(town.world, "family")); },
        [](Town& town) { town.world.disposeEntity(town.hub); },
        [](Town& town) { town.schema.restore(town.world, town.snapshot); },
    };
    for (const int letters : {0, 2, 64}) { // no list, a full one, and one that turns into runs
        Town town{letters};
        int failures = 0;
        for (const auto step : steps) {
            const std::uint64_t before = town.schema.checksum(town.world);
            for (int allowed = 1; allowed != 0;) {
                fuse = {Fault::Allocation, allowed++};
                try {
                    step(town);
                    allowed = 0;
                } catch (const std::bad_alloc&) {
                    ++failures;
                }
                fuse = {};
                REQUIRE(detail::validate(town.world).empty());
                REQUIRE((allowed == 0 || town.schema.checksum(town.world) == before));
            }
        }
        CHECK(failures > 7);
        CHECK(town.schema.checksum(town.world) == town.schema.checksum(town.snapshot));
    }
}

} // namespace edge_faults_test
