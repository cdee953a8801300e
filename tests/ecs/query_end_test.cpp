#include "fixture.hpp"

namespace query_end_test {

using namespace ecs_fixture;

TEST_CASE("a query's iterator refuses to be read or advanced at the end") {
    Scene scene{ANY_STORE_KIND};
    const auto query = scene.world.query(HEALTH);
    throws<InvalidOperation>({"at the end"}, [&] { return *query.begin(); });
    scene.world.spawn(with(HEALTH, 7));
    auto position = query.begin();
    CHECK(std::get<1>(*position) == 7);
    ++position;
    throws<InvalidOperation>({"at the end"}, [&] { return *position; });
    throws<InvalidOperation>({"at the end"}, [&] { ++position; });
    CHECK((position == query.end()));
    CHECK(scene.world.isAlive(scene.world.spawn(with(HEALTH, 8))));
}

} // namespace query_end_test
