#include "fixtures.hpp"
#include "support/catch.hpp"

namespace wire_fixtures_test {

TEST_CASE("a snapshot of format 1 still decodes to its state and its future") {
    CHECK_THAT(wire_test::checkSnapshotFixture(GAMEKIT_TEST_DIR "/wire/fixtures"), Catch::Matchers::Equals(""));
}

TEST_CASE("a replay of format 1 still plays to its end") {
    CHECK_THAT(wire_test::checkReplayFixture(GAMEKIT_TEST_DIR "/wire/fixtures"), Catch::Matchers::Equals(""));
}

} // namespace wire_fixtures_test
