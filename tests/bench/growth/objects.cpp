// Events, effects, local parts, the teardown queue and the schedule.

#include "game.hpp"

#include <gamekit/fmt.hpp>

namespace growth {
namespace {

void events(std::size_t n) {
    const auto listener = [](int event) { use(event); };
    EventScope scope;
    std::vector<Subscription> subscriptions(n);
    each("on", n, [&](std::size_t i) { subscriptions[i] = scope.on(PING, listener); });
    step("publish to all", [&] { scope.publish(PING, 1); });
    subscriptions = shuffled(subscriptions);
    churn("cancel at random, then on", n, [&](std::size_t i) {
        subscriptions[i].cancel();
        subscriptions[i] = scope.on(PING, listener);
    });
    each("cancel at random", n, [&](std::size_t i) { subscriptions[i].cancel(); });
    churn("once, then publish", n, [&](std::size_t) {
        scope.once(PING, listener);
        scope.publish(PING, 1);
    });
    scope.once(PING, [&](int) {
        for (std::size_t i = 0; i < n; ++i) {
            scope.once(PING, listener);
            scope.publish(PING, 1);
        }
    });
    step("once, then publish, inside a listener", [&] { scope.publish(PING, 1); });
    churn("listenTo a scope that closes", n, [&](std::size_t) {
        EventScope source;
        scope.listenTo(source, PING, listener);
    });
    std::deque<EventScope> others(n);
    each("listenTo, both ways", n, [&](std::size_t i) {
        scope.listenTo(others[i], PING, listener);
        others[i].listenTo(scope, PING, listener);
    });
    each("close half of the others", n / 2, [&](std::size_t i) { others[2 * i].close(); });
    step("close", [&] { scope.close(); });
}

struct Burn {
    void onTick(Entity& /*owner*/, float delta) { use(delta); }
};

void effects(std::size_t n) {
    Game game;
    const EntityPtr host = game.world.createEntity();
    std::vector<EffectHandle> handles(n);
    each("addEffect on one entity", n, [&](std::size_t i) { handles[i] = host->addEffect(Burn{}); });
    each("size", n, [&](std::size_t) { use(host->effects().size()); });
    step("list, tick", [&] {
        use(host->effects().list());
        host->effects().tick(1);
    });
    handles = shuffled(handles);
    each("remove at random", n, [&](std::size_t i) { host->effects().remove(handles[i]); });
    churn("addEffect, then tick it out", n, [&](std::size_t) {
        host->addEffect(Burn{}, 1);
        host->effects().tick(1);
    });
    for (std::size_t i = 0; i < n; ++i) {
        host->addEffect(Burn{}, 1 + (i % 2));
        game.world.createEntity()->addEffect(Burn{}, 1);
    }
    step("tickEffects, as they run out", [&] { tickEffects(game.world, 1); });
    step("dispose", [&] { host->dispose(); });
}

void keys(std::size_t n) {
    const Keys<EventKey<int>> events{n};
    const Keys<ComponentKey<int>> components{n};
    const Keys<ContextKey<int>> contexts{n};
    World world;
    const EntityPtr entity = makeEntity();
    each("on, for each event key", n, [&](std::size_t i) { world.events().on(events[i], [](int) {}); });
    each("publish", n, [&](std::size_t i) { world.events().publish(events[i], 1); });
    each("World::setContext", n, [&](std::size_t i) { world.setContext(contexts[i], 1); });
    each("World::getContext", n, [&](std::size_t i) { use(world.getContext(contexts[i])); });
    each("World::removeContext", n, [&](std::size_t i) { world.removeContext(contexts[i]); });
    each("Entity::setContext", n, [&](std::size_t i) { entity->setContext(contexts[i], 1); });
    each("Entity::removeContext", n, [&](std::size_t i) { entity->removeContext(contexts[i]); });
    each("addComponent", n, [&](std::size_t i) { entity->addComponent(components[i], 1); });
    each("getComponent", n, [&](std::size_t i) { use(entity->getComponent(components[i])); });
    each("replaceComponent", n, [&](std::size_t i) { entity->replaceComponent(components[i], 2); });
    each("Entity::removeComponent", n, [&](std::size_t i) { entity->removeComponent(components[i]); });
}

/// Queues the next entity when it is disposed.
struct Fuse {
    void onDispose(Entity& /*owner*/) const { next->disposeDeferred(*queue); }

    Entity* next;
    EntityTeardownQueue* queue;
};

constexpr ComponentKey<Fuse> FUSE{"fuse"};

void teardown(std::size_t n) {
    World world;
    EntityTeardownQueue queue;
    each("disposeDeferred", n, [&](std::size_t) { world.createEntity()->disposeDeferred(queue); });
    step("flush", [&] { queue.flush(); });
    churn("flush after each", n, [&](std::size_t) {
        world.createEntity()->disposeDeferred(queue);
        queue.flush();
    });
    EntityPtr last = world.createEntity();
    for (std::size_t i = 0; i < n; ++i) {
        const EntityPtr next = std::exchange(last, world.createEntity());
        last->addComponent(FUSE, Fuse{next.get(), &queue});
    }
    last->disposeDeferred(queue);
    each("flush, as each entry queues the next", n + 1, [&](std::size_t) { queue.flush(); });
    require(world.memberCount() == 0, "all are disposed");
}

void schedule(std::size_t n) {
    World world;
    PhaseSchedule schedule;
    const auto system = [](World&, float delta, std::uint64_t) { use(delta); };
    each("addPhase, each after one still to come", n, [&](std::size_t i) {
        schedule.addPhase(nameOf(i), i + 1 < n ? std::vector{nameOf(i + 1)} : std::vector<std::string>{}, true);
    });
    each("addSystem", n, [&](std::size_t i) { schedule.addSystem(nameOf(i), nameOf(i), system); });
    step("run", [&] { schedule.run(world, 1, 0); });
    each("runSystem", n, [&](std::size_t i) { schedule.runSystem(nameOf(i), world, 1, 0); });
    step("formatGraphviz", [&] { use(formatGraphviz(schedule)); });
    PhaseSchedule usual = createConventionalSchedule();
    PhaseSchedule crowded = createConventionalSchedule();
    each("insertPhase before one phase", n,
         [&](std::size_t i) { crowded.insertPhase(nameOf(i), "input", "simulate"); });
    std::vector<SystemHandle> systems(n);
    each("addSystem to one phase, runIf, exclusive", n, [&](std::size_t i) {
        systems[i] = crowded.addSystem("input", nameOf(i), system).runIf([](const World&) { return true; }).exclusive();
    });
    step("run inserted phases", [&] { crowded.run(world, 1, 0); });
    systems = shuffled(systems);
    churn("remove at random, then addSystem", n, [&](std::size_t i) {
        systems[i].remove();
        systems[i] = crowded.addSystem("input", system);
    });
    each("remove at random", n, [&](std::size_t i) { systems[i].remove(); });
    TickNode node;
    churn("make a ticker, tick, rewind, dispose", n, [&](std::size_t) {
        WorldTicker ticker{node, world, usual, 1};
        node.tick();
        ticker.rewind(0);
        ticker.dispose();
    });
}

} // namespace

std::vector<Scene> objectScenes() {
    return {{"events", 50'000, events},
            {"effects", 30'000, effects},
            {"keys", 10'000, keys},
            {"teardown", 100'000, teardown},
            {"schedule", 10'000, schedule}};
}

} // namespace growth
