#include "fixture.hpp"

#include <memory>

namespace components_test {

using namespace entity_fixture;

struct Health {
    int current = 100;
    int most = 100;
};
constexpr ComponentKey<Health> HEALTH{"health"};

TEST_CASE("a local component can be given in braces") {
    Entity hero;
    CHECK(hero.addComponent(HEALTH, {.current = 7}).current == 7);
}

TEST_CASE("a local component is visible at once, and is handed back when replaced or removed") {
    Entity hero;
    CHECK(hero.getComponent(HEALTH) == nullptr);
    CHECK_FALSE(hero.removeComponent(HEALTH));
    Health& health = hero.addComponent(HEALTH, 75, 80);
    CHECK(hero.getComponent(HEALTH) == &health);
    CHECK(std::as_const(hero).getComponent(HEALTH)->most == 80);
    CHECK(hero.replaceComponent(HEALTH, Health{1, 2}).value().current == 75);
    CHECK(hero.removeComponent(HEALTH).value().current == 1);
    CHECK(hero.getComponent(HEALTH) == nullptr);
    CHECK_FALSE(hero.replaceComponent(HEALTH, Health{}));
    CHECK(hero.getComponent(HEALTH)->current == 100);
}

TEST_CASE("adding a local component twice is refused, and the argument is not consumed") {
    static constexpr ComponentKey<MoveOnly> key{"cargo"};
    Entity hero;
    hero.addComponent(key, 1);
    MoveOnly spare{2};
    CHECK_THAT(messageOf<DuplicateRegistration>([&] { hero.addComponent(key, std::move(spare)); }),
               ContainsSubstring("Entity::addComponent(\"cargo\")") && ContainsSubstring("replaceComponent"));
    CHECK(*hero.getComponent(key)->value == 1);
    CHECK(spare.value != nullptr);
}

TEST_CASE("keys with one label name different local components, which never move") {
    std::vector<std::unique_ptr<ComponentKey<int>>> keys;
    Entity hero;
    const int* score = &hero.addComponent(SCORE, -1);
    for (int value = 0; value < 100; ++value) {
        keys.push_back(std::make_unique<ComponentKey<int>>("score"));
        hero.addComponent(*keys.back(), value);
    }
    CHECK(hero.removeComponent(*keys[7]) == 7);
    CHECK(*hero.getComponent(*keys[8]) == 8);
    CHECK(hero.getComponent(SCORE) == score);
    CHECK(*score == -1);
}

TEST_CASE_METHOD(Family, "ancestor and descendant lookups leave out the entity itself") {
    int* ofRoot = &root->addComponent(SCORE, 0);
    int* ofB = &b->addComponent(SCORE, 3);
    int* ofA1 = &a1->addComponent(SCORE, 2);
    CHECK(a1->getAncestorComponent(SCORE) == ofRoot);
    int* ofA = &a->addComponent(SCORE, 1);
    CHECK(a1->getAncestorComponent(SCORE) == ofA);
    CHECK(root->getAncestorComponent(SCORE) == nullptr);
    CHECK(root->getDescendantComponents(SCORE) == std::vector{ofA, ofA1, ofB});
    CHECK(a->getDescendantComponents(SCORE) == std::vector{ofA1});
    CHECK(a1->getDescendantComponents(SCORE).empty());
}

TEST_CASE_METHOD(Family, "a component that joins or leaves a live entity gets the hooks that are due") {
    const auto check = [&](Entity& owner, const std::string& joining, const std::string& leaving) {
        log.take();
        owner.addComponent(FIRST, log, "y");
        CHECK(log.take() == joining);
        owner.replaceComponent(FIRST, Recorder{log, "y"});
        CHECK(log.take() == leaving + " " + joining);
        owner.removeComponent(FIRST);
        CHECK(log.take() == leaving);
    };
    check(*a, "y:attach y:activate", "y:deactivate y:detach");
    check(*root, "y:activate", "y:deactivate");
    root->deactivate();
    check(*a, "y:attach", "y:detach");
}

TEST_CASE_METHOD(Family, "a component inside a detached subtree gets no hooks") {
    a->detach();
    log.take();
    a1->addComponent(FIRST, log, "x");
    a1->removeComponent(FIRST);
    CHECK(log.take().empty());
}

TEST_CASE("a replacement takes the old component's place in the hook order") {
    Log log;
    Entity entity;
    entity.addComponent(FIRST, log, "old");
    entity.addComponent(SECOND, log, "second");
    CHECK(entity.replaceComponent(FIRST, Recorder{log, "new"}).value().name == "old");
    entity.activate();
    CHECK(log.take() == "new:activate second:activate");
}

TEST_CASE_METHOD(Family, "a component's throwing hook doesn't stop it from joining or leaving") {
    log.when("x:attach", [] { throw Boom{}; });
    CHECK_THROWS_AS(a->addComponent(FIRST, log, "x"), Boom);
    CHECK(a->getComponent(FIRST) != nullptr);
    log.when("x:deactivate", [] { throw Boom{}; });
    CHECK_THROWS_AS(a->removeComponent(FIRST), Boom);
    CHECK(a->getComponent(FIRST) == nullptr);
    CHECK(log.take() == "x:attach x:activate x:deactivate x:detach");
}

TEST_CASE("a hook is given its owner, and any subset of the hooks will do") {
    struct Finder final {
        Entity* found = nullptr;
        void onActivate(Entity& owner) { found = &owner; }
    };
    static constexpr ComponentKey<Finder> key{"finder"};
    Entity entity;
    const Finder& finder = entity.addComponent(key);
    entity.activate();
    CHECK(finder.found == &entity);
}

TEST_CASE("a hook that can't be called is still noticed, which is what makes it a compile error") {
    struct Ownerless {
        void onAttach() {}
    };
    struct Overloaded {
        void onAttach() {}
        void onAttach(int /*other*/) {}
    };
    class Private {
        [[maybe_unused]] void onAttach(Entity& /*owner*/) {}
    };
    STATIC_REQUIRE(detail::DeclaresOnAttach<Ownerless>);
    STATIC_REQUIRE(detail::DeclaresOnAttach<Overloaded>);
    STATIC_REQUIRE(detail::DeclaresOnAttach<Private>);
    STATIC_REQUIRE_FALSE(detail::DeclaresOnAttach<Health>);
}

struct Incomplete;

TEST_CASE_METHOD(Family, "hooks pass through smart pointers, unless null, incomplete or to an Entity") {
    static constexpr ComponentKey<std::unique_ptr<Recorder>> unique{"unique"};
    static constexpr ComponentKey<std::shared_ptr<Recorder>> shared{"shared"};
    static constexpr ComponentKey<std::unique_ptr<Recorder>> null{"null"};
    static constexpr ComponentKey<std::shared_ptr<Incomplete>> opaque{"opaque"};
    static constexpr ComponentKey<std::shared_ptr<RecordingEntity>> target{"target"};
    root->addComponent(unique, std::make_unique<Recorder>(log, "u"));
    root->addComponent(shared, std::make_shared<Recorder>(log, "s"));
    root->addComponent(null);
    root->addComponent(opaque);
    root->addComponent(target, makeEntity<RecordingEntity>(log, "target"));
    CHECK(log.take() == "u:activate s:activate");
}

TEST_CASE("awkward types work as local components") {
    static constexpr ComponentKey<OverAligned> aligned{"aligned"};
    static constexpr ComponentKey<Empty> empty{"empty"};
    static constexpr ComponentKey<bool> flag{"flag"};
    static constexpr ComponentKey<NoDefault> noDefault{"no default"};
    static constexpr ComponentKey<MoveOnly> moveOnly{"move only"};
    static constexpr ComponentKey<NonAssignable> fixed{"fixed"};
    static constexpr ComponentKey<NonMovable> pinned{"pinned"};
    Entity entity;
    CHECK(entity.addComponent(aligned, 1).isAligned());
    CHECK(entity.replaceComponent(aligned, OverAligned{2}).value().value == 1);
    CHECK(entity.getComponent(aligned)->isAligned());
    entity.addComponent(empty);
    CHECK(entity.removeComponent(empty).has_value());
    CHECK_FALSE(entity.addComponent(flag));
    CHECK(entity.replaceComponent(flag, true) == std::optional{false});
    CHECK(entity.addComponent(noDefault, 3).value == 3);
    entity.addComponent(moveOnly, 4);
    CHECK(*entity.replaceComponent(moveOnly, MoveOnly{5}).value().value == 4);
    entity.addComponent(fixed, 6);
    CHECK(entity.replaceComponent(fixed, NonAssignable{7}).value().value == 6);
    CHECK(entity.addComponent(pinned, 8).value == 8);
}

TEST_CASE("every local component is destroyed exactly once") {
    static constexpr ComponentKey<Counted> key{"counted"};
    int alive = 0;
    Entity entity;
    entity.addComponent(key, alive);
    entity.replaceComponent(key, Counted{alive});
    CHECK(alive == 1);
    entity.removeComponent(key);
    CHECK(alive == 0);
    entity.addComponent(key, alive);
    entity.dispose();
    CHECK(alive == 0);
}

TEST_CASE("a copy that throws leaves the local component as it was") {
    static constexpr ComponentKey<Throwing> key{"throwing"};
    int fuse = 1;
    Entity entity;
    CHECK_THROWS_AS(entity.addComponent(key, Throwing{fuse}), Boom);
    CHECK(entity.getComponent(key) == nullptr);
    entity.addComponent(key, fuse, 1);
    for (const int failing : {1, 2}) {
        fuse = failing;
        CHECK_THROWS_AS(entity.replaceComponent(key, Throwing{fuse, 2}), Boom);
        CHECK(entity.getComponent(key)->value == 1);
    }
    fuse = 1;
    CHECK_THROWS_AS(entity.removeComponent(key), Boom);
    CHECK(entity.getComponent(key)->value == 1);
}

} // namespace components_test
