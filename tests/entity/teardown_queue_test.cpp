#include "fixture.hpp"

#include <memory>
#include <optional>

namespace teardown_queue_test {

using namespace entity_fixture;

TEST_CASE_METHOD(Family, "queued entities stay live until the flush disposes them, oldest first") {
    EntityTeardownQueue queue;
    queue.flush();
    b->disposeDeferred(queue);
    a->disposeDeferred(queue);
    CHECK(queue.size() == 2);
    checkUntouched();
    a1->disposeDeferred(queue);
    b->disposeDeferred(queue);
    queue.flush();
    CHECK(log.take() ==
          "b:deactivate b:detach b:dispose a1:deactivate a:deactivate a1:detach a:detach a1:dispose a:dispose");
    b->disposeDeferred(queue);
    CHECK(queue.size() == 0);
}

TEST_CASE("a teardown queue owns its entries, also after a move") {
    Log log;
    EntityTeardownQueue queue;
    makeRecording(log, "e")->disposeDeferred(queue);
    EntityTeardownQueue moved = std::move(queue);
    CHECK(log.take().empty());
    moved.flush();
    CHECK(log.take() == "e:dispose");
}

TEST_CASE_METHOD(Family, "an entity queued during a flush waits for the next") {
    EntityTeardownQueue queue;
    a->disposeDeferred(queue);
    log.when("a:deactivate", [&] {
        b->disposeDeferred(queue);
        CHECK_THAT(refusal([&] { queue.flush(); }), ContainsSubstring("already flushing"));
    });
    queue.flush();
    CHECK(states() == "Active Disposed Disposed Active");
    CHECK(queue.size() == 1);
    queue.flush();
    CHECK(b->state() == EntityState::Disposed);
}

TEST_CASE_METHOD(Family, "an entry that can't be disposed now stays queued") {
    EntityTeardownQueue queue;
    const EntityPtr stranger = makeEntity();
    b->disposeDeferred(queue);
    stranger->disposeDeferred(queue);
    log.when("a:deactivate", [&] { CHECK_THROWS_AS(queue.flush(), InvalidOperation); });
    a->detach();
    CHECK(stranger->state() == EntityState::Disposed);
    CHECK(b->state() == EntityState::Active);
    CHECK(queue.size() == 1);
    queue.flush();
    CHECK(b->state() == EntityState::Disposed);
}

TEST_CASE_METHOD(Family, "a throwing hook doesn't stop a teardown flush") {
    EntityTeardownQueue queue;
    a->disposeDeferred(queue);
    b->disposeDeferred(queue);
    log.when("a1:dispose", [] { throw Boom{}; });
    CHECK_THROWS_AS(queue.flush(), Boom);
    CHECK(states() == "Active Disposed Disposed Disposed");
    CHECK(queue.size() == 0);
}

TEST_CASE_METHOD(Family, "a hook may destroy the queue that is flushing") {
    auto queue = std::make_unique<EntityTeardownQueue>();
    a->disposeDeferred(*queue);
    b->disposeDeferred(*queue);
    log.when("a:dispose", [&] { queue.reset(); });
    queue->flush();
    CHECK(states() == "Active Disposed Disposed Disposed");
}

TEST_CASE("a hook may add to a queue that is being destroyed") {
    Log log;
    {
        EntityTeardownQueue queue;
        makeRecording(log, "first")->disposeDeferred(queue);
        log.when("first:dispose", [&] { makeRecording(log, "second")->disposeDeferred(queue); });
    }
    CHECK(log.take() == "first:dispose second:dispose");
}

} // namespace teardown_queue_test
