#include "random_schedules.hpp"

namespace random_schedules_test {

using namespace random_schedules;

void checkOnEachExecutor(unsigned firstSeed, unsigned count) {
    std::atomic<int> reentries{0};
    checkSchedules(firstSeed, count,
                   {nullptr, reversed, onThreads(1), onThreads(2), oneCallAtATime(onThreads(8), reentries)});
    CHECK(reentries == 0);
}

TEST_CASE("random schedules give the checksums of the same systems without declarations, on any executor") {
    checkOnEachExecutor(0, 8);
}

TEST_CASE("many more random schedules do so", "[slow]") {
    checkOnEachExecutor(8, 60);
}

} // namespace random_schedules_test
