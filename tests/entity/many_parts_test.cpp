#include "support/catch.hpp"
#include "support/recorder.hpp"

#include <gamekit/gamekit.hpp>

#include <deque>
#include <string>

namespace many_parts_test {

using namespace gamekit;
using namespace support;

TEST_CASE("many local components keep their order through replacements and removals") {
    Log log;
    std::deque<ComponentKey<Recorder>> keys;
    const EntityPtr entity = makeEntity();
    for (int number = 0; number < 12; ++number) {
        entity->addComponent(keys.emplace_back("same label"), log, std::to_string(number));
    }
    for (const std::size_t gone : {0U, 11U, 2U, 3U, 4U, 5U, 6U, 8U}) {
        CHECK(entity->removeComponent(keys[gone]));
        CHECK(entity->getComponent(keys[gone]) == nullptr);
    }
    entity->replaceComponent(keys[7], Recorder{log, "new"});
    entity->addComponent(keys[0], log, "again");

    entity->activate();
    CHECK(log.take() == "1:activate new:activate 9:activate 10:activate again:activate");
    entity->deactivate();
    CHECK(log.take() == "again:deactivate 10:deactivate 9:deactivate new:deactivate 1:deactivate");
}

TEST_CASE("each of many contexts is found, however many there are so far") {
    std::deque<ContextKey<int>> keys;
    World world;
    for (int count = 0; count < 20; ++count) {
        world.setContext(keys.emplace_back("same label"), count);
        int expected = 0;
        for (const ContextKey<int>& key : keys) {
            CHECK(world.getRequiredContext(key) == expected++);
        }
    }
}

} // namespace many_parts_test
