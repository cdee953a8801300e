// Members, values, queries and commands.

#include "game.hpp"
#include "support/map_store.hpp"

#include <span>

namespace growth {
namespace {

void members(std::size_t n) {
    Game game;
    World& world = game.world;
    std::vector<EntityId> ids(n);
    each("spawn", n, [&](std::size_t i) { ids[i] = game.spawn(); });
    ids = shuffled(ids);
    each("isAlive, idOf, signatureOf, definitionOf, counts", n, [&](std::size_t i) {
        use(world.isAlive(ids[i]) && world.signatureOf(world.idOf(ids[i])).test(HP));
        use(world.definitionOf(ids[i]).size() + world.memberCount() + world.entityCount());
    });
    each("put", n, [&](std::size_t i) { world.put(ids[i], NAME, "a name too long for a short string"); });
    each("set, get, getRequired", n,
         [&](std::size_t i) { world.set(ids[i], MARK, *world.get(ids[i], HP) + world.getRequired(ids[i], HP)); });
    step("snapshotIds", [&] { use(world.storeRequired(MARK).snapshotIds()); });
    each("a store's size", n, [&](std::size_t) { use(world.storeRequired(MARK).size()); });
    each("removeComponent", n, [&](std::size_t i) { world.removeComponent(ids[i], NAME); });
    each("resize", n, [&](std::size_t i) { world.resize((3 * n) + i); });
    churn("disposeEntity at random, then trySpawn", n, [&](std::size_t i) {
        world.disposeEntity(ids[i]);
        ids[i] = world.trySpawn(with(HP, 1));
    });
    churn("set and remove a World context, with no objects", n, [&](std::size_t) {
        world.setContext(THEME, 1);
        world.removeContext(THEME);
    });
    each("tickEffects, with no objects", n, [&](std::size_t) { tickEffects(world, 1); });
    each("resolve", n, [&](std::size_t i) { use(world.resolve(ids[i])); });
    step("entities", [&] { use(world.entities()); });
    churn("removeEntity, then adoptEntity", n,
          [&](std::size_t i) { ids[i] = world.adoptEntity(world.removeEntity(ids[i])); });
    each("createEntity", n, [&](std::size_t) { world.createEntity(); });
    each("disposeEntity at random", n, [&](std::size_t i) { world.disposeEntity(ids[i]); });
    step("shrinkToFit", [&] { world.shrinkToFit(); });
    step("dispose", [&] { world.dispose(); });
}

void queries(std::size_t n) {
    Game game;
    World& world = game.world;
    const std::vector<EntityId> ids = shuffled(game.spawn(n));
    for (std::size_t i = 0; i < n / 2; ++i) {
        world.put(ids[i], MARK, 1);
    }
    step("each", [&] { world.query(HP).optional(MARK).without(NAME).activeOnly().each([](int& hp, int*) { ++hp; }); });
    step("eachChunk", [&] { world.query(HP, MARK).eachChunk([](std::span<int> hp, std::span<int>) { ++hp[0]; }); });
    step("a loop, and count", [&] {
        for (auto [id, hp] : world.query(HP)) {
            ++hp;
        }
        use(world.query(HP, MARK).count());
    });
    step("eachParallel that defers, and flush", [&] {
        const auto inTurn = [](std::size_t count, const auto& task) {
            for (std::size_t number = 0; number < count; ++number) {
                task(number);
            }
        };
        world.query(HP).eachParallel(inTurn, [&](EntityId id, int&) {
            world.deferSetComponent(id, MARK, 2);
            world.deferSpawn(with(MARK, 1));
        });
        world.flush();
    });
    each("first, contains", n, [&](std::size_t i) {
        const auto query = world.query(HP).with(MARK).anyOf(MARK, NAME);
        use(query.contains(query.first()) && query.contains(ids[i]));
    });
    each("each that stops at once", n, [&](std::size_t) { world.query(HP).each([](int&) { return Visit::Stop; }); });
}

void commands(std::size_t n) {
    Game game;
    World& world = game.world;
    std::vector<EntityId> ids(n);
    const auto batch = [&](const std::string& name, const auto& defer) {
        each(name, n, defer);
        step(name + ": flush", [&] { world.flush(); });
    };
    batch("deferSpawn", [&](std::size_t i) { ids[i] = world.deferSpawn(with(HP, 1)); });
    ids = shuffled(ids);
    batch("deferPutComponent", [&](std::size_t i) { world.deferPutComponent(ids[i], NAME, "name"); });
    batch("deferSetComponent on one member", [&](std::size_t) { world.deferSetComponent(ids[0], NAME, "name"); });
    batch("deferRemoveComponent", [&](std::size_t i) { world.deferRemoveComponent(ids[i], NAME); });
    churn("flush after each command", n, [&](std::size_t i) {
        world.deferDisposeEntity(ids[i]);
        use(world.isPendingDispose(ids[i]));
        ids[i] = world.deferSpawn(with(HP, 1));
        world.settle();
    });
    each("deferSpawn, to be dropped", n, [&](std::size_t) { world.deferSpawn(with(HP, 1)); });
    step("discardCommands", [&] { world.discardCommands(); });
    step("a batch whose last command conflicts", [&] {
        for (std::size_t i = 0; i < n; ++i) {
            world.deferCreateEntity();
        }
        world.deferPutComponent(ids[0], HP, 1);
        require(!world.tryFlush(), "the batch is rejected");
    });
    std::vector<EntityPtr> objects(n);
    batch("deferRemoveEntity", [&](std::size_t i) { objects[i] = world.deferRemoveEntity(ids[i]); });
    batch("deferAdoptEntity", [&](std::size_t i) { world.deferAdoptEntity(objects[i]); });
    batch("deferDisposeEntity and isPendingDispose", [&](std::size_t i) {
        world.deferDisposeEntity(objects[i]);
        use(world.isPendingDispose(objects[n - 1 - i]));
    });
    batch("the same for objects that await the flush", [&](std::size_t) {
        const EntityPtr entity = world.deferCreateEntity();
        use(world.isPendingDispose(entity));
        world.deferDisposeEntity(entity);
    });
    batch("the same between adoptions", [&](std::size_t) {
        const EntityId id = world.adoptEntity(makeEntity());
        world.deferDisposeEntity(id);
        use(world.isPendingDispose(id));
    });
    Snapshot before;
    game.schema.capture(world, before);
    world.disposeEntity(world.spawn());
    world.deferDisposeEntity(world.spawn(with(TARGET, EntityId{})));
    const EntityId abandoned = world.spawn(with(TARGET, EntityId{}));
    game.schema.restore(world, before);
    world.deferDisposeEntity(abandoned);
    batch("the same after an id from an abandoned future", [&](std::size_t) {
        const EntityId id = game.spawn();
        world.deferDisposeEntity(id);
        use(world.isPendingDispose(id));
    });
}

void observers(std::size_t n) {
    Game game;
    World& world = game.world;
    std::vector<Subscription> subscriptions(n);
    const auto observer = [](EntityId, int& hp) { ++hp; };
    each("onAdded and onRemoved", n, [&](std::size_t i) {
        subscriptions[i] = i % 2 == 0 ? world.onAdded(HP, observer) : world.onRemoved(HP, observer);
    });
    step("tell them all", [&] { world.disposeEntity(game.spawn()); });
    subscriptions = shuffled(subscriptions);
    each("cancel at random", n - 1, [&](std::size_t i) { subscriptions[i].cancel(); });
    churn("spawn and dispose afterwards", n, [&](std::size_t) { world.disposeEntity(game.spawn()); });
    game.spawn(n);
    churn("observe and cancel, among members", n, [&](std::size_t) { world.onRemoved(MARK, observer).cancel(); });
    step("dispose, observed", [&] { world.dispose(); });
}

void layouts(std::size_t n) {
    support::MapStoreFactory factory{MARK};
    World world{factory};
    world.registerStore(HP, StoreLayout::Pooled);
    world.registerStore(MARK);
    std::vector<EntityId> ids(n);
    each("spawn into pooled and custom stores", n,
         [&](std::size_t i) { ids[i] = world.spawn(with(HP, 1), with(MARK, 1)); });
    step("each", [&] { world.query(HP, MARK).each([](int& hp, int& mark) { hp += mark; }); });
    ids = shuffled(ids);
    each("disposeEntity at random", n - (n / 100), [&](std::size_t i) { world.disposeEntity(ids[i]); });
    step("shrinkToFit", [&] { world.shrinkToFit(); });

    EntityAllocator allocator;
    DenseStore<int> store{allocator};
    each("a lone allocator and store: allocate, add", n,
         [&](std::size_t i) { store.add(ids[i] = allocator.allocate(), 1); });
    ids = shuffled(ids);
    each("a lone allocator and store: remove, release", n, [&](std::size_t i) {
        store.remove(ids[i]);
        allocator.release(ids[i]);
    });
}

void stores(std::size_t n) {
    const Keys<ComponentKey<int>> keys{n};
    World world;
    Schema schema;
    each("Schema::add", n, [&](std::size_t i) { schema.add(keys[i]); });
    step("registerStores", [&] { schema.registerStores(world); });
    std::vector<EntityId> ids(n);
    each("spawn, each in its own shape", n, [&](std::size_t i) { ids[i] = world.spawn(with(keys[i], 1)); });
    each("put a further key", n, [&](std::size_t i) { world.put(ids[i], keys[(i + 1) % n], 1); });
    Snapshot snapshot;
    step("capture", [&] { schema.capture(world, snapshot); });
    step("checksum", [&] { use(schema.checksum(world)); });
    each("disposeEntity", n, [&](std::size_t i) { world.disposeEntity(ids[i]); });
    step("restore", [&] { schema.restore(world, snapshot); });
    each("flush one command", n, [&](std::size_t i) {
        world.deferSetComponent(ids[i], keys[i], 2);
        world.flush();
    });
    each("onAdded", n, [&](std::size_t i) { world.onAdded(keys[i], [](EntityId, int&) {}); });
}

void worlds(std::size_t n) {
    churn("make and destroy", n, [](std::size_t) { Game{}.spawn(); });
}

} // namespace

std::vector<Scene> memberScenes() {
    return {{"members", 200'000, members},     {"queries", 200'000, queries}, {"commands", 100'000, commands},
            {"observers", 100'000, observers}, {"layouts", 100'000, layouts}, {"stores", 1000, stores},
            {"worlds", 10'000, worlds}};
}

} // namespace growth
