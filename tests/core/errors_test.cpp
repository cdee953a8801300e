#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/core/detail/fail.hpp>

#include <stdexcept>

namespace errors_test {

using namespace gamekit;

constexpr ComponentKey<int> HEALTH{"health"};

TEMPLATE_TEST_CASE("every error is an Error that names operation, key, entity and cause", "", DuplicateRegistration,
                   MissingRegistration, StaleHandle, InvalidOperation, BatchConflict, CapacityExceeded, LoadError) {
    const EntityId id = detail::IdBits::make(12, (3U << detail::kTagBits) | 1U);
    const auto call = [&] { detail::fail<TestType>({"World::put", &HEALTH, id}, "cause; remedy"); };
    CHECK(support::messageOf<TestType>(call) == "World::put(\"health\") on entity 12v3: cause; remedy");
    CHECK_THROWS_AS(call(), Error);
    CHECK_THROWS_AS(call(), std::runtime_error);
}

TEST_CASE("a message leaves out the key and the entity when there are none") {
    CHECK(support::messageOf<Error>([] { detail::fail<LoadError>({"load"}, "cause"); }) == "load: cause");
}

} // namespace errors_test
