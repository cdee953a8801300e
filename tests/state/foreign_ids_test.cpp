#include "support/catch.hpp"

#include <gamekit/state/diff.hpp>
#include <gamekit/state/schema.hpp>

#include <unordered_set>

namespace foreign_ids_test {

using namespace gamekit;

constexpr ComponentKey<EntityId> TARGET{"target"};
constexpr ContextKey<std::unordered_set<EntityId>> SEEN{"seen"};

struct Side {
    Side() {
        schema.add(TARGET).add(SEEN).registerStores(world);
        first = world.spawn(with(TARGET, {}));
    }

    Schema schema;
    World world;
    EntityId first;
};

/// The diff's message, or "same". Also checks that the checksums agree with it.
std::string compare(const Side& left, const Side& right) {
    Snapshot a;
    Snapshot b;
    left.schema.capture(left.world, a);
    right.schema.capture(right.world, b);
    const std::optional<Difference> difference = diff(a, b);
    CHECK(difference.has_value() == (left.schema.checksum(left.world) != right.schema.checksum(right.world)));
    return difference ? difference->message() : "same";
}

TEST_CASE("checksums and diffs tell another World's id from the World's own") {
    Side left;
    Side right;
    CHECK(compare(left, right) == "same");
    left.world.set(left.first, TARGET, left.first);
    right.world.set(right.first, TARGET, left.first);
    CHECK(compare(left, right) == R"(entity 0v1, "target": 0v1 vs 0v1 of another World)");
    right.world.set(right.first, TARGET, right.first);
    CHECK(compare(left, right) == "same");

    left.world.setContext(SEEN, {left.first, right.first});
    right.world.setContext(SEEN, {left.first, right.first});
    CHECK(compare(left, right) == "same");
    left.world.setContext(SEEN, {right.first});
    right.world.setContext(SEEN, {right.first});
    CHECK(compare(left, right) == R"(World, "seen"[0]: 0v1 of another World vs 0v1)");
}

} // namespace foreign_ids_test
