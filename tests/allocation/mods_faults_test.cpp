#include "fuse.hpp"
#include "heap.hpp"
#include "mods/twins.hpp"
#include "support/catch.hpp"

#include <new>
#include <string>

namespace mods_faults_test {

using namespace twins;
using namespace faults;

TEST_CASE("a run-time component that runs out of memory changes nothing, and leaks nothing") {
    using Step = void (*)(Modded&, EntityId);
    const Step put = [](Modded& game, EntityId id) { mods::Value{game.book}.put(game.world, id); };
    const Step defer = [](Modded& game, EntityId id) { mods::Value{game.book}.deferPut(game.world, id); };
    const Step define = [](Modded& game, EntityId) {
        mods::define(game.schema, "faulty", {{"a", std::string{LONG_TEXT}}, {"b", std::vector<float>{1}}});
    };
    for (const Step step : {put, defer, define}) {
        int failures = 0;
        for (bool failed = true; failed; failures += failed ? 1 : 0) {
            Modded{}.world.dispose(); // so that its types are not counted
            const std::size_t bytes = heap::liveBytes();
            bool unchanged = true;
            {
                Modded game;
                const EntityId id = game.world.spawn();
                const std::uint64_t before = game.schema.checksum(game.world);
                failed = false;
                fuse = {Fault::Allocation, failures + 1};
                try {
                    step(game, id);
                } catch (const std::bad_alloc&) {
                    failed = true;
                }
                fuse = {};
                unchanged = !failed || (!game.world.hasPendingCommands() && game.schema.checksum(game.world) == before);
            }
            const bool freed = heap::liveBytes() == bytes;
            REQUIRE(unchanged);
            REQUIRE((freed || step == define)); // a type is kept for good
        }
        CHECK(failures > 3);
    }
}

} // namespace mods_faults_test
