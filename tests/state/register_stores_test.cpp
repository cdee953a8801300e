#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>

namespace register_stores_test {

using namespace gamekit;

inline constexpr ComponentKey<int> MASS{"mass"};
inline constexpr ComponentKey<int> FUEL{"fuel"};
inline constexpr ComponentKey<int> SPRITE{"sprite"};
inline constexpr ContextKey<int> SEED{"seed"};

TEST_CASE("a Schema registers the stores that its added components lack, and no others") {
    Schema schema;
    schema.add(MASS).add(SEED).add(FUEL).ignore(SPRITE);
    World world;
    const IComponentStore<int>& fuel = world.registerStore(FUEL, StoreLayout::Pooled);
    schema.registerStores(world);
    CHECK(world.store(FUEL) == &fuel);
    CHECK(world.store(SPRITE) == nullptr);
    CHECK(world.getRequired(world.spawn(with(MASS, 3)), MASS) == 3);
    schema.registerStores(world);
    CHECK(world.storeRequired(MASS).size() == 1);
}

} // namespace register_stores_test
