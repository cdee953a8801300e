#include "fixture.hpp"

#include <memory>

namespace reentrancy_test {

using namespace entity_fixture;

TEST_CASE_METHOD(Family, "inside any hook, the components and links of that tree are frozen") {
    const std::string hook = GENERATE("a:deactivate", "a:detach", "a:attach", "a:activate", "a:context(level)");
    CAPTURE(hook);
    const EntityPtr stranger = makeEntity();
    b->addComponent(SCORE, 1);
    log.when(hook, [&] {
        const auto frozen = ContainsSubstring("while its hooks run");
        CHECK_THAT(refusal([&] { a->addComponent(SCORE); }), frozen && ContainsSubstring("addComponent(\"score\")"));
        CHECK_THAT(refusal([&] { b->replaceComponent(SCORE, 2); }), frozen);
        CHECK_THAT(refusal([&] { b->removeComponent(SCORE); }), frozen);
        CHECK_THAT(refusal([&] { a->reparent(stranger); }), frozen);
        CHECK_THAT(refusal([&] { stranger->attach(a1); }), frozen);
        CHECK_THAT(refusal([&] { a1->detach(); }), frozen);
        CHECK_THAT(refusal([&] { root->deactivate(); }), frozen);
        CHECK_THAT(refusal([&] { root->dispose(); }), frozen);
    });
    a->reparent(root);
    b->reparent(root);
    a->setContext(LEVEL, 1);
    CHECK_FALSE(log.isWaiting());
    CHECK(*b->getComponent(SCORE) == 1);
    CHECK(a->getComponent(SCORE) == nullptr);
    CHECK(stranger->parent() == nullptr);
    log.take();
    checkUntouched();
}

TEST_CASE_METHOD(Family, "onDispose can read components but not change them") {
    a->addComponent(SCORE, 1);
    log.when(GENERATE("a1:dispose", "a:dispose"), [&] {
        CHECK(*a->getComponent(SCORE) == 1);
        CHECK_THROWS_AS(a->removeComponent(SCORE), InvalidOperation);
        CHECK_THROWS_AS(a->replaceComponent(SCORE, 2), InvalidOperation);
        CHECK_THROWS_AS(a->addComponent(FIRST, log, "x"), InvalidOperation);
    });
    a->dispose();
    CHECK_FALSE(log.isWaiting());
}

TEST_CASE_METHOD(Family, "the destination of a reparent is frozen while the entity leaves") {
    const EntityPtr destination = makeEntity();
    log.when("a:detach", [&] { CHECK_THROWS_AS(destination->dispose(), InvalidOperation); });
    a->reparent(destination);
    CHECK_FALSE(log.isWaiting());
    CHECK(a->parent() == destination.get());
}

TEST_CASE_METHOD(Family, "a hook may build and change other trees") {
    const EntityPtr floor = makeEntity();
    floor->activate();
    log.when("a:deactivate", [&] {
        const EntityPtr debris = makeEntity();
        debris->addComponent(FIRST, log, "debris");
        debris->attach(floor);
    });
    a->dispose();
    CHECK_THAT(log.take(), ContainsSubstring("a:deactivate debris:attach debris:activate a1:detach"));
    CHECK(floor->children().size() == 1);
}

TEST_CASE_METHOD(Family, "disposing what is already being disposed does nothing") {
    log.when(GENERATE("a1:deactivate", "a:detach", "a1:dispose", "a:dispose"), [&] {
        a->dispose();
        a1->dispose();
    });
    a->dispose();
    CHECK(log.take() == "a1:deactivate a:deactivate a1:detach a:detach a1:dispose a:dispose");
}

TEST_CASE_METHOD(Family, "what a destructor removes from an entity being disposed is a no-op") {
    static constexpr ContextKey<OnDestroy> farewell{"farewell"};
    a->addComponent(SCORE, 1);
    a->setContext(LEVEL, 1);
    int runs = 0;
    const auto cleanup = [&] {
        CHECK_NOTHROW(a->removeComponent(SCORE));
        CHECK_NOTHROW(a->removeContext(LEVEL));
        CHECK_NOTHROW(a->dispose());
        ++runs;
    };
    a->addComponent(LAST_WORDS, cleanup);
    a1->addComponent(LAST_WORDS, cleanup);
    a->setContext(farewell, OnDestroy{cleanup});
    a->addEffect(OnDestroy{cleanup});
    a->events().on(HIT, [held = OnDestroy{cleanup}](int) {});
    a->dispose();
    CHECK(runs == 5);
}

TEST_CASE_METHOD(Family, "a component that holds the last share of its own root can be disposed") {
    static constexpr ComponentKey<EntityPtr> home{"home"};
    const std::weak_ptr<Entity> watched = root;
    a->addComponent(home, std::move(root));
    a->dispose();
    CHECK(watched.expired());
    CHECK(b->state() == EntityState::Disposed);
}

TEST_CASE_METHOD(Family, "a constructor that adds the same component makes the outer call a duplicate") {
    struct Eager {
        explicit Eager(const std::function<void()>& action) { action(); }
    };
    static constexpr ComponentKey<Eager> key{"eager"};
    const Eager* inner = nullptr;
    CHECK_THROWS_AS(a->addComponent(key, [&] { inner = &a->addComponent(key, [] {}); }), DuplicateRegistration);
    CHECK(a->getComponent(key) == inner);
}

TEST_CASE_METHOD(Family, "an entity's events close after its onDispose hooks") {
    int heard = 0;
    const Subscription subscription = a->events().on(HIT, [&](int damage) { heard += damage; });
    a->addComponent(FIRST, log, "x");
    log.when("x:dispose", [&] {
        a->events().publish(HIT, 3);
        CHECK(a1->events().isClosed());
    });
    a->dispose();
    a->events().publish(HIT, 4);
    CHECK(heard == 3);
    CHECK_FALSE(subscription.isActive());
    CHECK(a->events().isClosed());
}

TEST_CASE("a listener may cancel itself and the next, then dispose and drop its entity") {
    Log log;
    int alive = 0;
    EntityPtr entity = makeEntity();
    Subscription self;
    Subscription next;
    self = entity->events().on(HIT, [&, token = Counted{alive, 9}](int) {
        self.cancel();
        next.cancel();
        std::exchange(entity, nullptr)->dispose();
        log.add(std::to_string(token.value) + " of " + std::to_string(alive));
    });
    next = entity->events().on(HIT, [&](int) { log.add("next"); });
    entity->events().on(HIT, [&](int) { log.add("last"); });
    entity->events().publish(HIT, 1);
    CHECK(log.take() == "9 of 1");
    CHECK(alive == 0);
}

} // namespace reentrancy_test
