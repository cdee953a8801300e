#include "fixture.hpp"

#include <chrono>
#include <future>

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

/// True if the visits of the first and the last match overlap. `also` runs in each visit.
template <class Query>
bool endsOverlap(const Query& query, const std::function<void(EntityId)>& also = [](EntityId) {}) {
    const Ids ids = idsOf(query);
    std::promise<void> lastBegan;
    bool overlapped = false;
    query.eachParallel(onThreads(2), [&](EntityId id, int&) {
        if (id == ids.front()) {
            overlapped = lastBegan.get_future().wait_for(std::chrono::seconds{5}) == std::future_status::ready;
        } else if (id == ids.back()) {
            lastBegan.set_value();
        }
        also(id);
    });
    return overlapped;
}

TEST_CASE("however few members match, their visits overlap") {
    const int count = GENERATE(2, 8, 64, 65);
    Scene scene{ANY_STORE_KIND};
    for (int number = 0; number < count; ++number) {
        scene.world.spawn(with(HEALTH, number));
    }
    CHECK(endsOverlap(scene.world.query(HEALTH)));
}

TEST_CASE("the visits of a few neighbours in a crowd overlap") {
    Crowd crowd{ANY_STORE_KIND};
    crowd.world.put(crowd.ids[100], NAME, "boss");
    crowd.world.put(crowd.ids[101], NAME, "boss");
    CHECK(endsOverlap(crowd.world.query(HEALTH).with(NAME)));
    for (const EntityId id : idsOf(crowd.world.query(HEALTH).without(NAME))) {
        crowd.world.set(id, ARMOUR, 1);
    }
    CHECK(endsOverlap(crowd.world.query(HEALTH).without(ARMOUR)));
}

TEST_CASE("a visitor that has waited for its turn stays parallel") {
    Crowd crowd;
    const EntityId last = idsOf(crowd.world.query(HEALTH)).back();
    for (int frame = 0; frame < 3; ++frame) {
        CHECK(endsOverlap(crowd.world.query(HEALTH), [&](EntityId id) {
            if (id == last) {
                crowd.world.deferSpawn(with(NAME, "flag"));
            }
        }));
        crowd.world.flush();
    }
    CHECK(crowd.world.query(NAME).count() == 3);
}

TEST_CASE("each match is visited once and in order, wherever the parts are cut") {
    const int count = GENERATE(1, 63, 129, 4032, 4033, 9000);
    const int stride = GENERATE(1, 7);
    Scene scene{ANY_STORE_KIND};
    for (int number = 0; number < count; ++number) {
        if (const EntityId id = scene.world.spawn(with(ARMOUR, 0)); number % stride == 0) {
            scene.world.put(id, HEALTH, number);
        }
    }
    Ids visited;
    scene.world.query(HEALTH).eachParallel(reversed, [&](EntityId id, int&) { visited.push_back(id); });
    CHECK((visited == idsOf(scene.world.query(HEALTH))));
}

/// The first visit waits for a job of its own, on top of which the job system starts one of eachParallel's tasks.
void visitWithTaskOnOwnJob(World& world, Visitor visitor) {
    const Task* waiting = nullptr;
    const Executor executor = [&](std::size_t count, const Task& task) {
        waiting = &task;
        inOrder(count, task);
    };
    world.query(HEALTH).eachParallel(executor, [&](EntityId id, int& health) {
        if (health == 0) {
            std::thread{*waiting, 1U}.join();
        }
        visitor(world, id, health);
    });
}

TEST_CASE("a task that starts on top of a visitor's own job may spawn without ids") {
    Crowd nested;
    Crowd plain;
    visitWithTaskOnOwnJob(nested.world, spawnWithoutIds);
    plain.world.query(HEALTH).each([&](EntityId id, int& health) { spawnWithoutIds(plain.world, id, health); });
    nested.world.flush();
    plain.world.flush();
    CHECK((nested.state() == plain.state()));
}

TEST_CASE("a call that waits on top of a visitor's own job is an error, and no deadlock", "[slow]") {
    Crowd crowd;
    throws<InvalidOperation>({"eachParallel", "deferSpawnNoId"},
                             [&] { visitWithTaskOnOwnJob(crowd.world, spawnAndLink); });
}

} // namespace waiting_test
