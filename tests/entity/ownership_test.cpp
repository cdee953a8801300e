#include "fixture.hpp"

#include <exception>
#include <memory>

namespace ownership_test {

using namespace entity_fixture;

TEST_CASE_METHOD(Family, "a parent owns its children, and detach hands that share to the caller") {
    const std::weak_ptr<Entity> watched = a;
    Entity& child = *a;
    a.reset();
    EntityPtr detached = child.detach();
    CHECK(detached.use_count() == 1);
    log.take();
    detached.reset();
    CHECK(log.take() == "a1:dispose a:dispose");
    CHECK(watched.expired());
}

TEST_CASE_METHOD(Family, "dropping a root disposes its tree and frees only what nobody holds") {
    Entity& dying = *root;
    const std::weak_ptr<Entity> watched = a;
    a.reset();
    log.when("root:dispose", [&] { CHECK(dying.share() == nullptr); });
    root.reset();
    CHECK(log.take() == "b:deactivate a1:deactivate a:deactivate root:deactivate b:detach a1:detach a:detach "
                        "b:dispose a1:dispose a:dispose root:dispose");
    CHECK(watched.expired());
    CHECK(a1->state() == EntityState::Disposed);
    CHECK(a1->parent() == nullptr);
}

TEST_CASE("without makeEntity, a destructor reaches the components' hooks but not the subclass's") {
    Log log;
    std::make_shared<RecordingEntity>(log, "e")->addComponent(FIRST, log, "x");
    CHECK(log.take() == "x:dispose");
}

TEST_CASE("an entity on the stack works as a root and nowhere else") {
    Log log;
    const EntityPtr child = makeRecording(log, "child");
    const EntityPtr other = makeEntity();
    EntityTeardownQueue queue;
    {
        Entity root;
        CHECK(root.share() == nullptr);
        child->attach(root);
        root.activate();
        CHECK_THAT(refusal([&] { root.reparent(other); }), ContainsSubstring("makeEntity"));
        CHECK_THAT(refusal([&] { Entity{}.attach(other); }), ContainsSubstring("makeEntity"));
        CHECK_THAT(refusal([&] { root.disposeDeferred(queue); }), ContainsSubstring("makeEntity"));
        CHECK(log.take() == "child:attach child:activate");
    }
    CHECK(log.take() == "child:deactivate child:detach child:dispose");
    CHECK(other->children().empty());
    CHECK(queue.size() == 0);
}

TEST_CASE("a subclass may build its children in its constructor, even if it then throws") {
    struct Ship : Entity {
        OverAligned cargo;
        Ship(Log& log, bool sinks) {
            makeRecording(log, "turret")->attach(this);
            if (sinks) {
                throw Boom{};
            }
        }
    };
    Log log;
    CHECK_THROWS_AS(makeEntity<Ship>(log, true), Boom);
    CHECK(log.take() == "turret:attach turret:detach turret:dispose");
    const std::shared_ptr<Ship> ship = makeEntity<Ship>(log, false);
    CHECK(ship->children().size() == 1);
    CHECK(ship->cargo.isAligned());
}

TEST_CASE_METHOD(Family, "a hook's exception during disposal by a destructor goes to the handler") {
    static std::exception_ptr received;
    const auto previous = setDestructorErrorHandler([](std::exception_ptr error) { received = std::move(error); });
    log.when("a:dispose", [] { throw Boom{"late"}; });
    root.reset();
    setDestructorErrorHandler(previous);
    REQUIRE(received);
    CHECK(messageOf<Boom>([] { std::rethrow_exception(std::exchange(received, nullptr)); }) == "late");
    CHECK_THAT(log.take(), ContainsSubstring("a:dispose root:dispose"));
}

TEST_CASE_METHOD(Family, "an operation finishes although a hook drops every owner") {
    const std::weak_ptr<Entity> watched = a;
    Entity& target = *a;
    Entity& top = *root;
    const auto dropAllAt = [&](const char* hook) { log.when(hook, [&] { root = a = a1 = b = nullptr; }); };
    const auto checkFinished = [&](const char* expected) {
        CHECK_THAT(log.take(), ContainsSubstring(expected) && ContainsSubstring("root:dispose"));
    };
    SECTION("deactivate") {
        dropAllAt("b:deactivate");
        top.deactivate();
        checkFinished("b:deactivate a1:deactivate a:deactivate root:deactivate b:detach");
    }
    SECTION("reparent") {
        dropAllAt("a1:deactivate");
        target.reparent(b);
        checkFinished("a:attach a1:attach a:activate a1:activate a1:deactivate");
    }
    SECTION("dispose") {
        dropAllAt("a1:deactivate");
        target.dispose();
        checkFinished("a1:dispose a:dispose b:deactivate");
    }
    SECTION("addComponent") {
        dropAllAt("x:attach");
        target.addComponent(FIRST, log, "x");
        checkFinished("x:attach x:activate b:deactivate");
    }
    SECTION("setContext") {
        dropAllAt("root:context(level)");
        top.setContext(LEVEL, 1);
        checkFinished("b:context(level) b:deactivate");
    }
    CHECK(watched.expired());
}

TEST_CASE("a chain 100,000 deep needs no stack") {
    constexpr std::size_t depth = 100'000;
    const bool topDown = GENERATE(true, false);
    EntityPtr root = makeEntity();
    EntityPtr leaf = root;
    for (std::size_t level = 1; level < depth; ++level) {
        EntityPtr next = makeEntity();
        if (topDown) {
            next->attach(leaf);
            leaf = std::move(next);
        } else {
            root->attach(next);
            root = std::move(next);
        }
    }
    root->activate();
    root->setContext(LEVEL, 7);
    leaf->addComponent(SCORE, 1);
    CHECK(leaf->state() == EntityState::Active);
    CHECK(*leaf->getContext(LEVEL) == 7);
    CHECK(root->getDescendantComponents(SCORE).size() == 1);
    CHECK_THAT(refusal([&] { root->reparent(leaf); }), ContainsSubstring("cycle"));

    if (GENERATE(true, false)) {
        root->dispose();
    }
    root.reset();
    CHECK(leaf->state() == EntityState::Disposed);
    CHECK(leaf.use_count() == 1);
}

} // namespace ownership_test
