#include "support/catch.hpp"
#include "trials.hpp"

#include <cstdint>

namespace entity_faults_test {

using namespace faults;
using enum Promise;

TEST_CASE("lifecycle transitions neither allocate nor copy") {
    failEveryStep({
        {"attach", [](Scene& s) { s.crate->attach(s.limb); }, CannotFail},
        {"reparent", [](Scene& s) { s.limb->reparent(s.ship); }, CannotFail},
        {"detach", [](Scene& s) { s.limb->detach(); }, CannotFail},
        {"detach a member", [](Scene& s) { s.turret->detach(); }, CannotFail},
        {"activate", [](Scene& s) { s.crate->activate(); }, CannotFail},
        {"deactivate", [](Scene& s) { s.ship->deactivate(); }, CannotFail},
        {"dispose", [](Scene& s) { s.loose->dispose(); }, CannotFail},
        {"tick effects", [](Scene& s) { s.loose->effects().tick(1); }, CannotFail},
        {"remove an effect", [](Scene& s) { s.loose->effects().remove(s.effect); }, CannotFail},
        {"flush a teardown queue", [](Scene& s) { s.queue.flush(); }, CannotFail,
         [](Scene& s) { s.loose->disposeDeferred(s.queue); }},
    });
}

bool limbsHooksAreBack(Scene& s) {
    const Hooks* const hooks = s.limb->getComponent(HOOKS);
    return hooks != nullptr && hooks->number.value == 13 && s.log == " 13:deactivate 13:detach 13:attach 13:activate";
}

TEST_CASE("an entity's components, contexts and effects survive a failure at every step") {
    failEveryStep({
        {"makeEntity", [](Scene& s) { makeEntity()->attach(s.loose); }},
        {"addComponent", [](Scene& s) { s.bare->addComponent(HOOKS, s.hooks(30)); }, Unchanged,
         [](Scene& s) { s.bare->activate(); }},
        {"replaceComponent that adds", [](Scene& s) { s.bare->replaceComponent(HOOKS, s.hooks(30)); }},
        {"replaceComponent", [](Scene& s) { s.limb->replaceComponent(HOOKS, s.hooks(30)); }, UnchangedOrAsStated,
         nullptr, limbsHooksAreBack},
        {"removeComponent", [](Scene& s) { s.limb->removeComponent(HOOKS); }, UnchangedOrAsStated, nullptr,
         limbsHooksAreBack},
        {"setContext", [](Scene& s) { s.limb->setContext(WEATHER, Fragile{30}); }},
        {"setContext again", [](Scene& s) { s.loose->setContext(RULES, Fragile{30}); }},
        {"removeContext", [](Scene& s) { s.loose->removeContext(RULES); }},
        {"addEffect", [](Scene& s) { s.limb->addEffect(s.hooks(30), 2); }},
        {"disposeDeferred", [](Scene& s) { s.loose->disposeDeferred(s.queue); }},
    });
}

TEST_CASE("a subscription that fails at any step never hears an event") {
    failEveryStep({
        {"on", [](Scene& s) { s.bare->events().on(HIT, s.listener()); }},
        {"once", [](Scene& s) { s.scope.once(HIT, s.listener()); }},
        {"listenTo", [](Scene& s) { s.scope.listenTo(s.world.events(), HIT, s.listener()); }},
        {"onAdded",
         [](Scene& s) { s.world.onAdded(MASS, [call = s.listener()](EntityId, int& mass) { call(mass); }); }},
        {"onRemoved",
         [](Scene& s) { s.world.onRemoved(MASS, [call = s.listener()](EntityId, int& mass) { call(mass); }); }},
        {"publish", [](Scene& s) { s.scope.publish(HIT, 1); }, CannotFail,
         [](Scene& s) { s.scope.once(HIT, s.listener()); }},
        {"cancel", [](Scene& s) { s.subscription.cancel(); }, CannotFail,
         [](Scene& s) { s.subscription = s.scope.on(HIT, s.listener()); }},
        {"close", [](Scene& s) { s.scope.close(); }, CannotFail,
         [](Scene& s) { s.scope.listenTo(s.world.events(), HIT, s.listener()); }},
    });
}

void addSystem(Scene& s) {
    s.schedule.addSystem("input", LONG_NAME, [call = s.listener()](World&, float, std::uint64_t) { call(1); });
}

TEST_CASE("a schedule survives a failure at every step") {
    failEveryStep({
        {"addPhase", [](Scene& s) { s.schedule.addPhase(LONG_NAME, {"input"}); }},
        {"insertPhase", [](Scene& s) { s.schedule.insertPhase(LONG_NAME, "input", "simulate"); }},
        {"addSystem", addSystem},
        {"run", [](Scene& s) { s.schedule.run(s.world, 1, 0); }, Unchanged, addSystem},
        {"runSystem", [](Scene& s) { s.schedule.runSystem(LONG_NAME, s.world, 1, 0); }, CannotFail, addSystem},
        {"setTracer",
         [](Scene& s) {
             const auto tracer = [call = s.listener()](const ScheduleSpan&) { call(2); };
             s.schedule.setTracer(tracer, tracer);
         }},
        {"assign a new schedule", [](Scene& s) { s.schedule = createConventionalSchedule(); }, Unchanged, addSystem},
        {"WorldTicker", [](Scene& s) { s.ticker.emplace(s.node, s.world, s.schedule, 1.0F); }, Unchanged, addSystem},
        {"tickEffects", [](Scene& s) { tickEffects(s.world, 1, 0); }, Unchanged,
         [](Scene& s) {
             s.ship->addEffect(s.hooks(30));
             s.turret->addEffect(s.hooks(31), 1);
         }},
    });
}

} // namespace entity_faults_test
