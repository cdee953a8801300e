#include "fixture.hpp"

#include <memory>

namespace contexts_test {

using namespace entity_fixture;

TEST_CASE_METHOD(Family, "a context resolves from the entity outward") {
    CHECK(a1->getContext(LEVEL) == nullptr);
    root->setContext(LEVEL, 1);
    a->setContext(LEVEL, 2);
    CHECK(*root->getContext(LEVEL) == 1);
    CHECK(*a->getContext(LEVEL) == 2);
    CHECK(*a1->getContext(LEVEL) == 2);
    CHECK(*b->getContext(LEVEL) == 1);
    b->reparent(a1);
    CHECK(*b->getContext(LEVEL) == 2);
    CHECK(a->removeContext(LEVEL) == 2);
    CHECK(*b->getContext(LEVEL) == 1);
    a->detach();
    CHECK(b->getContext(LEVEL) == nullptr);
}

TEST_CASE_METHOD(Family, "a context change reaches the entity, its components, effects and descendants") {
    a->addComponent(FIRST, log, "x");
    a->addEffect(Recorder{log, "e"});
    log.take();
    const std::string told = "a:context(level) x:context(level) e:context(level) a1:context(level)";
    log.when("a:context(level)", [&] { CHECK(*a1->getContext(LEVEL) == 1); });
    a->setContext(LEVEL, 1);
    CHECK(log.take() == told);
    log.when("a:context(level)", [] { throw Boom{}; });
    CHECK_THROWS_AS(a->setContext(LEVEL, 2), Boom);
    CHECK(log.take() == told);
    CHECK_FALSE(a1->removeContext(LEVEL));
    CHECK(log.take().empty());
    log.when("a:context(level)", [&] { CHECK(a1->getContext(LEVEL) == nullptr); });
    CHECK(a->removeContext(LEVEL) == 2);
    CHECK(log.take() == told);
}

TEST_CASE("overwriting a context keeps its address") {
    Entity entity;
    entity.setContext(LEVEL, 1);
    const int* level = entity.getContext(LEVEL);
    entity.setContext(LEVEL, 2);
    CHECK(entity.getContext(LEVEL) == level);
    CHECK(*level == 2);
}

TEST_CASE("awkward types work as contexts") {
    static constexpr ContextKey<OverAligned> aligned{"aligned"};
    static constexpr ContextKey<NonAssignable> fixed{"fixed"};
    static constexpr ContextKey<MoveOnly> moveOnly{"move only"};
    Entity entity;
    for (const int value : {1, 2}) {
        entity.setContext(aligned, OverAligned{value});
        entity.setContext(fixed, NonAssignable{value});
        entity.setContext(moveOnly, MoveOnly{value});
    }
    CHECK(entity.getContext(aligned)->isAligned());
    CHECK(entity.getContext(fixed)->value == 2);
    CHECK(*entity.removeContext(moveOnly).value().value == 2);
}

TEST_CASE_METHOD(Family, "a lifecycle hook may provide a context to the children that follow it") {
    root->deactivate();
    log.when("a:activate", [&] { a->setContext(LEVEL, 5); });
    log.take();
    root->activate();
    CHECK(log.take() == "root:activate a:activate a:context(level) a1:context(level) a1:activate b:activate");
    CHECK(*a1->getContext(LEVEL) == 5);
}

TEST_CASE("the destructor of an overwritten context may remove that context") {
    struct Service {
        std::unique_ptr<OnDestroy> guard;
        int version = 0;
    };
    static constexpr ContextKey<Service> key{"service"};
    Entity entity;
    int removed = 0;
    entity.setContext(key, {std::make_unique<OnDestroy>([&] { removed = entity.removeContext(key)->version; }), 1});
    entity.setContext(key, {nullptr, 2});
    CHECK(removed == 2);
    CHECK(entity.getContext(key) == nullptr);
}

struct Gauge {
    int level = 0;
    void onContextChanged(Entity& owner, const ContextKeyBase& key) {
        level = &key == &LEVEL ? *owner.getContext(LEVEL) : -1;
    }
};

constexpr ComponentKey<Gauge> GAUGE{"gauge"};

TEST_CASE_METHOD(Family, "a component's context hook may take its owner first") {
    const Gauge& gauge = a1->addComponent(GAUGE, 1);
    a->setContext(LEVEL, 7);
    CHECK(gauge.level == 7);
}

} // namespace contexts_test
