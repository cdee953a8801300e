#include "fixture.hpp"

#include <memory>

namespace effects_test {

using namespace entity_fixture;

TEST_CASE_METHOD(Family, "an effect ticks for its duration, then ends once") {
    const EffectHandle burn = a->addEffect(Recorder{log, "e"}, 2);
    CHECK(log.take() == "e:attach e:activate");
    a->effects().tick(1);
    CHECK(burn.remainingTicks() == 1U);
    CHECK_FALSE(burn.hasEnded());
    a->effects().tick(1);
    a->effects().tick(1);
    CHECK(log.take() == "e:tick e:tick e:deactivate e:detach e:dispose");
    CHECK(burn.hasEnded());
    CHECK(burn.remainingTicks() == 0U);
    CHECK_FALSE(a->effects().remove(burn));
    a->dispose();
    CHECK_THAT(log.take(), !ContainsSubstring("e:"));
}

TEST_CASE_METHOD(Family, "onTick is given the owner and the delta, and may change the entity") {
    struct Scoring {
        OverAligned padding;
        void onTick(Entity& owner, float delta) const {
            CHECK(padding.isAligned());
            owner.addComponent(SCORE, static_cast<int>(delta));
        }
    };
    a->addEffect(Scoring{});
    a->effects().tick(4);
    CHECK(*a->getComponent(SCORE) == 4);
}

TEST_CASE_METHOD(Family, "effects are listed oldest first and removed through their own entity") {
    const EffectHandle first = a->addEffect(std::make_unique<Recorder>(log, "e"));
    const EffectHandle second = a->addEffect(MoveOnly{1}, 5);
    log.take();
    CHECK_FALSE(first.remainingTicks().has_value());
    CHECK(a->effects().list() == std::vector{first, second});
    CHECK_FALSE(b->effects().remove(first));
    CHECK_FALSE(a->effects().remove(EffectHandle{}));
    CHECK(a->effects().remove(first));
    CHECK(log.take() == "e:deactivate e:detach e:dispose");
    CHECK(a->effects().list() == std::vector{second});
    CHECK(b->effects().size() == 0);
}

TEST_CASE_METHOD(Family, "an effect of no ticks is refused") {
    CHECK_THAT(refusal([&] { a->addEffect(Recorder{log, "e"}, -1); }), ContainsSubstring("at least one tick"));
    CHECK_THAT(refusal([&] { a->addEffect(Recorder{log, "e"}, (1LL << 32) + 1); }), ContainsSubstring("32 bits"));
    CHECK_THAT(refusal([&] { a->addEffect(Recorder{log, "e"}, 0); }), ContainsSubstring("at least one tick"));
    CHECK(a->effects().size() == 0);
    checkUntouched();
}

TEST_CASE_METHOD(Family, "effects pause while inactive, survive a move and end with their entity") {
    const EffectHandle effect = b->addEffect(Recorder{log, "e"}, 3);
    b->addComponent(FIRST, log, "x");
    log.take();
    log.when("b:deactivate", [&] { b->effects().tick(1); });
    b->detach();
    b->effects().tick(1);
    CHECK(log.take() == "b:deactivate e:deactivate x:deactivate b:detach e:detach x:detach");
    CHECK(effect.remainingTicks() == 3U);
    b->attach(a);
    b->effects().tick(1);
    CHECK(log.take() == "b:attach x:attach e:attach b:activate x:activate e:activate e:tick");
    b->dispose();
    CHECK_THAT(log.take(), ContainsSubstring("b:dispose x:dispose e:dispose"));
    CHECK(effect.hasEnded());
}

TEST_CASE("effects may change the list, the entity and its owners while they tick") {
    Log log;
    EntityPtr entity = makeEntity();
    entity->activate();
    const EffectHandle first = entity->addEffect(Recorder{log, "1"}, 1);
    const EffectHandle second = entity->addEffect(Recorder{log, "2"});
    const Effects effects = entity->effects();
    log.take();
    SECTION("one removes itself and the next") {
        log.when("1:tick", [&] {
            effects.remove(first);
            effects.remove(second);
        });
        effects.tick(1);
        CHECK(log.take() == "1:tick 1:deactivate 1:dispose 2:deactivate 2:dispose");
    }
    SECTION("one that is added waits for the next tick") {
        log.when("1:tick", [&] { entity->addEffect(Recorder{log, "3"}); });
        effects.tick(1);
        CHECK(log.take() == "1:tick 3:activate 1:deactivate 1:dispose 2:tick");
    }
    SECTION("one disposes and drops the entity") {
        log.when("1:tick", [&] { std::exchange(entity, nullptr)->dispose(); });
        effects.tick(1);
        CHECK(log.take() == "1:tick 2:deactivate 1:deactivate 1:dispose 2:dispose");
    }
    SECTION("one throws") {
        log.when("1:tick", [] { throw Boom{}; });
        CHECK_THROWS_AS(effects.tick(1), Boom);
        CHECK(log.take() == "1:tick 1:deactivate 1:dispose 2:tick");
    }
}

TEST_CASE_METHOD(Family, "an effect added by a hook gets each hook once") {
    b->detach();
    log.take();
    log.when("b:activate", [&] { b->addEffect(Recorder{log, "e"}); });
    b->attach(root);
    CHECK(log.take() == "b:attach b:activate e:attach e:activate");
}

TEST_CASE_METHOD(Family, "an effect that another's destructor ends is destroyed in the same tick") {
    int alive = 0;
    const EffectHandle older = a->addEffect(Counted{alive});
    a->addEffect(OnDestroy{[&] { a->effects().remove(older); }}, 1);
    a->effects().tick(1);
    CHECK(alive == 0);
}

TEST_CASE_METHOD(Family, "effects deactivate and detach newest first, and come back oldest first") {
    b->addEffect(Recorder{log, "x"});
    b->addEffect(Recorder{log, "y"});
    log.take();
    b->detach();
    CHECK(log.take() == "b:deactivate y:deactivate x:deactivate b:detach y:detach x:detach");
    b->attach(root);
    CHECK(log.take() == "b:attach x:attach y:attach b:activate x:activate y:activate");
}

} // namespace effects_test
