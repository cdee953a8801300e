#include "support/catch.hpp"

#include <gamekit/core/entity_id.hpp>

#include <cstdint>

namespace entity_id_test {

using namespace gamekit;

constexpr EntityId idOf(std::uint32_t index, std::uint32_t generation, std::uint32_t tag = 1) {
    return detail::IdBits::make(index, (generation << detail::kTagBits) | tag);
}

TEST_CASE("an EntityId is eight bytes and null by default") {
    STATIC_REQUIRE(sizeof(EntityId) == 8);
    CHECK_FALSE(EntityId{});
    CHECK(idOf(0, 1));
    CHECK(idOf(16'000'000, 3).index() == 16'000'000U);
    CHECK(idOf(16'000'000, 3).generation() == 3U);
}

TEST_CASE("ids order by index, then generation") {
    CHECK(idOf(1, 9) < idOf(2, 1));
    CHECK(idOf(2, 1, 9) < idOf(2, 2, 1));
}

TEST_CASE("ids that differ only in their World tag are unequal but hash alike") {
    const std::hash<EntityId> hash;
    CHECK(idOf(5, 2, 1) != idOf(5, 2, 2));
    CHECK(hash(idOf(5, 2, 1)) == hash(idOf(5, 2, 2)));
    CHECK(hash(idOf(5, 2)) != hash(idOf(5, 3)));
    CHECK(hash(idOf(5, 2)) != hash(idOf(6, 2)));
}

} // namespace entity_id_test
