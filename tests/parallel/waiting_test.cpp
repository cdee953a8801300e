#include "fixture.hpp"

namespace waiting_test {

using namespace parallel_fixture;

const Definitions& definitions() {
    static const Definitions made = [] {
        Definitions result;
        for (int number = 0; number < 40; ++number) {
            result.define("loot" + std::to_string(number)).set(ARMOUR, number);
        }
        result.define("chest").set(NAME, "chest").child("loot1").child("loot2");
        return result;
    }();
    return made;
}

void spawnWithoutIds(World& world, EntityId id, int& health) {
    if (health % 3 == 0) {
        world.deferSpawnNoId(with(NAME, "from " + text(id)), with(ARMOUR, health));
    }
    if (health % 7 == 0) {
        definitions().deferInstantiateNoId(world, "loot" + std::to_string(health % 40));
    }
    if (health % 50 == 0) {
        definitions().deferInstantiateNoId(world, "chest", with(ARMOUR, health));
        definitions().deferInstantiateNoId(world, "chest", with(HEALTH, -1));
    }
}

TEST_CASE("workers' spawns without ids give the World of each, also beside spawns with ids") {
    const StoreKind kind = ANY_STORE_KIND;
    checkSameAsEach(kind, onThreads(4), spawnWithoutIds);
    checkSameAsEach(kind, onThreads(4), [](World& world, EntityId id, int& health) {
        spawnWithoutIds(world, id, health);
        if (health % 400 == 0) {
            world.deferSetComponent(definitions().deferInstantiate(world, "loot3"), NAME, text(id));
            world.deferSpawn(with(NAME, "early"), with(ARMOUR, health));
        }
    });
}

TEST_CASE("a spawn without an id doesn't wait for earlier visits") {
    Crowd crowd;
    const Ids ids = idsOf(crowd.world.query(HEALTH));
    std::atomic<bool> lastHasSpawned{false};
    crowd.world.query(HEALTH).eachParallel(onThreads(2), [&](EntityId id, int&) {
        while (id == ids.front() && !lastHasSpawned) {
            std::this_thread::yield();
        }
        if (id == ids.front() || id == ids.back()) {
            crowd.world.deferSpawnNoId(with(NAME, text(id)));
            definitions().deferInstantiateNoId(crowd.world, "loot1");
            lastHasSpawned = true;
        }
    });
    crowd.world.flush();
    CHECK(crowd.world.memberCount() == ids.size() + 4);
    CHECK(std::get<1>(*crowd.world.query(NAME).begin()) == text(ids.front()));
}

/// The first visit waits for a job of its own, on top of which the job system starts one of eachParallel's tasks.
struct Nesting {
    void run() {
        const Task* waiting = nullptr;
        const Executor executor = [&](std::size_t count, const Task& task) {
            waiting = &task;
            inOrder(count, task);
        };
        crowd.world.query(HEALTH).eachParallel(executor, [&](EntityId id, int& health) {
            if (nests && health == 0) {
                std::thread{*waiting, 1U}.join();
            }
            if (spawns) {
                crowd.world.deferSpawn(with(NAME, text(id)));
            }
        });
        crowd.world.flush();
    }

    Crowd crowd;
    bool nests = true;
    bool spawns = true;
};

TEST_CASE("a task that starts on top of a visitor's own job doesn't deadlock with deferSpawn") {
    Nesting nested;
    Nesting plain;
    plain.nests = false;
    for (int frame = 0; frame < 2; ++frame) {
        nested.run();
        plain.run();
    }
    CHECK(nested.crowd.world.query(NAME).count() == 2 * nested.crowd.world.query(HEALTH).count());
    CHECK((nested.crowd.state() == plain.crowd.state()));
}

TEST_CASE("a visitor whose first wait ever is on top of its own job gets an error, once", "[slow]") {
    Nesting nested;
    nested.spawns = false;
    nested.run();
    nested.spawns = true;
    throws<InvalidOperation>({"eachParallel", "deferSpawnNoId"}, [&] { nested.run(); });
    nested.crowd.world.discardCommands();
    nested.run();
    CHECK(nested.crowd.world.query(NAME).count() == nested.crowd.world.query(HEALTH).count());
}

} // namespace waiting_test
