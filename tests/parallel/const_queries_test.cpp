#include "fixture.hpp"

#include <numeric>
#include <span>

namespace const_queries_test {

using namespace parallel_fixture;

TEST_CASE("several threads may read and query a const World at once") {
    Crowd crowd{ANY_STORE_KIND};
    const World& world = crowd.world;
    const auto total = [&] {
        long long sum = 0;
        world.query(HEALTH).activeOnly().optional(ARMOUR).each([&](EntityId id, const int& health, const int*) {
            sum += world.isAlive(id) && world.get(id, HEALTH) == &health ? health : -1;
        });
        for (const auto [id, health, armour] : world.query2(HEALTH, ARMOUR)) {
            sum += health + armour;
        }
        world.query(HEALTH).eachChunk(
            [&](std::span<const int> values) { sum = std::accumulate(values.begin(), values.end(), sum); });
        return sum + static_cast<long long>(world.query(HEALTH).without(ARMOUR).count());
    };
    std::vector<long long> totals(8);
    onThreads(4)(totals.size(), [&](std::size_t number) { totals[number] = total(); });
    CHECK(totals == std::vector(totals.size(), total()));
    CHECK(crowd.world.put(crowd.ids[0], NAME, "free") == "free");
}

TEST_CASE("separate Worlds may live on separate threads, and their ids don't mix") {
    std::vector<std::unique_ptr<Crowd>> crowds(4);
    onThreads(4)(crowds.size(), [&](std::size_t number) { crowds[number] = std::make_unique<Crowd>(); });
    for (const auto& owner : crowds) {
        for (const auto& asked : crowds) {
            CHECK(asked->world.isAlive(owner->ids[0]) == (asked == owner));
        }
    }
}

} // namespace const_queries_test
