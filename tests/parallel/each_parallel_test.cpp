#include "fixture.hpp"

namespace each_parallel_test {

using namespace parallel_fixture;

TEST_CASE("eachParallel gives the World, ids and exception of each, on any number of threads") {
    const std::size_t threads = GENERATE(2U, 3U, 8U);
    CAPTURE(threads);
    checkAllVisitors(StoreKind::Paged, onThreads(threads));
}

TEST_CASE("eachParallel gives the results of each on pooled and custom stores") {
    checkAllVisitors(GENERATE(StoreKind::Pooled, StoreKind::Custom), onThreads(4));
}

TEST_CASE("eachParallel gives the results of each when tasks run one by one, in any order") {
    checkAllVisitors(StoreKind::Paged, GENERATE(Executor{inOrder}, Executor{reversed}, onThreads(1)));
}

TEST_CASE("eachParallel really visits on several threads at once") {
    Crowd crowd;
    std::atomic<int> arrived{0};
    // Each thread's first visit waits for the other's, so this would never end if visits were serial.
    crowd.world.query(HEALTH).eachParallel(onThreads(2), [&](int&) {
        for (++arrived; arrived < 2;) {
            std::this_thread::yield();
        }
    });
    CHECK(static_cast<std::size_t>(arrived) == crowd.world.memberCount());
}

TEST_CASE("eachParallel honours filters and optional components, and visits each match once") {
    Crowd crowd{ANY_STORE_KIND};
    World& world = crowd.world;
    world.put(crowd.ids[100], NAME, "left out");
    world.resolve(crowd.ids[2000])->deactivate();
    world.query(HEALTH).without(NAME).activeOnly().optional(ARMOUR).eachParallel(
        onThreads(4), [](int& health, const int* armour) { health += armour != nullptr ? 20'000 : 10'000; });
    int wrong = 0;
    for (int number = 0; number < POPULATION; ++number) {
        const int gain = number == 100 || number == 2000 ? 0 : number % 3 == 0 ? 20'000 : 10'000;
        const int* health = world.get(crowd.ids[static_cast<std::size_t>(number)], HEALTH);
        wrong += health == nullptr || *health == number + gain ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE("eachParallel over nothing calls no visitor, and an unregistered store throws") {
    Scene scene{ANY_STORE_KIND};
    std::atomic<int> visits{0};
    const auto visit = [&](int&) { ++visits; };
    scene.world.query(HEALTH).eachParallel(onThreads(2), visit);
    throws<MissingRegistration>({"eachParallel", "unregistered"},
                                [&] { scene.world.query(UNREGISTERED).eachParallel(onThreads(2), visit); });
    CHECK(visits == 0);
    scene.world.spawn(with(HEALTH, 1));
    scene.world.query(HEALTH).eachParallel(onThreads(2), visit);
    CHECK(visits == 1);
}

TEST_CASE("workers may read other members, run queries and resolve objects") {
    Crowd crowd{ANY_STORE_KIND};
    World& world = crowd.world;
    Ids strangers; // in blocks that have no objects yet
    for (int number = 0; number < 5000; ++number) {
        strangers.push_back(world.spawn(with(NAME, "stranger")));
    }
    world.put(strangers[0], WILL, OnDestroy{nullptr});
    world.resolve(crowd.ids[1])->deactivate();
    std::atomic<std::size_t> good{0};
    const auto query = world.query(HEALTH).activeOnly();
    query.eachParallel(onThreads(4), [&](Entity& entity, int& health) {
        yieldNowAndThen(world.idOf(entity));
        const EntityId stranger = strangers[static_cast<std::size_t>(health) * 5 / 3];
        const bool resolves = health % 200 != 0 || world.idOf(world.resolve(stranger)) == stranger;
        const bool reads = world.get(entity, HEALTH) == &health && world.getRequired(stranger, NAME) == "stranger" &&
                           world.definitionOf(stranger).empty() && world.entityCount() > 5000;
        good += resolves && reads && (health % 20 != 0 || world.query(WILL).activeOnly().count() == 1) ? 1U : 0U;
    });
    CHECK(good == query.count());
}

TEST_CASE("isPendingDispose and deferRemoveEntity answer a worker as they would in each") {
    checkSameAsEach(StoreKind::Paged, onThreads(4), [](World& world, EntityId id, int& health) {
        EntityId victim;
        world.query(ARMOUR).each([&](EntityId first, int&) {
            victim = first;
            return Visit::Stop;
        });
        if (health == 1000) {
            world.deferDisposeEntity(victim);
        } else if (health % 100 == 1) {
            health = world.isPendingDispose(victim) ? -1 : -2;
        } else if (health % 100 == 2) {
            world.deferAdoptEntity(world.deferRemoveEntity(id));
        }
    });
}

TEST_CASE("a worker's direct change is refused, and the error reaches the caller") {
    Crowd crowd;
    World& world = crowd.world;
    const auto refuses = [&](Words words, const std::function<void(EntityId)>& change) {
        crowd.refuses<InvalidOperation>(
            words, [&] { world.query(HEALTH).eachParallel(onThreads(4), [&](EntityId id, int&) { change(id); }); });
    };
    static constexpr ContextKey<int> GRAVITY{"gravity"};
    refuses({"deferPutComponent"}, [&](EntityId id) { world.put(id, NAME, "a"); });
    refuses({"deferDisposeEntity"}, [&](EntityId id) { world.disposeEntity(id); });
    refuses({"deferSpawn"}, [&](EntityId) { world.spawn(with(HEALTH, 1)); });
    refuses({"flush"}, [&](EntityId) { world.flush(); });
    refuses({"registerStore", "eachParallel"}, [&](EntityId) { world.registerStore(UNREGISTERED); });
    refuses({"setContext", "eachParallel"}, [&](EntityId) { world.setContext(GRAVITY, 1); });
    refuses({"setSaveId", "eachParallel"}, [&](EntityId id) { world.setSaveId(id, "a"); });
    refuses({"discardCommands", "eachParallel"}, [&](EntityId) { world.discardCommands(); });
    refuses({"eachParallel"}, [&](EntityId) { world.query(HEALTH).eachParallel(inOrder, [](int&) {}); });
    CHECK(world.put(crowd.ids[0], NAME, "free") == "free");
}

TEST_CASE("an executor's own exception passes through, and the World stays usable") {
    Crowd crowd;
    World& world = crowd.world;
    const auto broken = [](std::size_t, const Task&) { throw Boom{}; };
    crowd.refuses<Boom>({"boom"}, [&] { world.query(HEALTH).eachParallel(broken, [](int& health) { ++health; }); });
    world.query(HEALTH).eachParallel(onThreads(2), [&](EntityId id, int&) { world.deferDisposeEntity(id); });
    world.flush();
    CHECK(world.memberCount() == 0);
}

TEST_CASE("a rejected batch frees the payloads that workers deferred") {
    static constexpr ComponentKey<std::shared_ptr<int>> SHARED{"shared"};
    const auto token = std::make_shared<int>();
    Crowd crowd;
    World& world = crowd.world;
    world.registerStore(SHARED);
    world.query(HEALTH).eachParallel(onThreads(4), [&](int&) { world.deferPutComponent(crowd.ids[0], SHARED, token); });
    CHECK(static_cast<std::size_t>(token.use_count()) == 1 + world.memberCount());
    crowd.rejectsBatch({"deferPutComponent", "shared"});
    CHECK(token.use_count() == 1);
}

TEST_CASE("several passes in one phase keep their commands in order") {
    Crowd crowd;
    World& world = crowd.world;
    for (int frame = 0; frame < 2; ++frame) {
        world.runPhase([&] {
            for (const std::string pass : {"first ", "second "}) {
                world.query(HEALTH).eachParallel(onThreads(3), [&](EntityId id, int&) {
                    world.deferSetComponent(id, NAME, pass + std::to_string(frame));
                });
            }
        });
        world.flush();
        std::size_t current = 0;
        world.query(NAME).each(
            [&](std::string& name) { current += name == "second " + std::to_string(frame) ? 1U : 0U; });
        CHECK(current == world.memberCount());
    }
}

TEST_CASE("a job system may run waiting tasks inside a visitor") {
    Crowd crowd;
    const Task* waiting = nullptr;
    const Executor helping = [&](std::size_t count, const Task& task) {
        waiting = &task;
        inOrder(count, task);
    };
    Ids visited;
    crowd.world.query(HEALTH).eachParallel(helping, [&](EntityId id, int&) {
        (*waiting)(1);
        visited.push_back(id);
    });
    CHECK(visited == idsOf(crowd.world.query(HEALTH)));
}

TEST_CASE("a thread that runs no visit can't defer during eachParallel") {
    Crowd crowd;
    const Executor meddling = [&](std::size_t count, const Task& task) {
        throws<InvalidOperation>({"eachParallel", "do it in the visitor"},
                                 [&] { crowd.world.deferDisposeEntity(crowd.ids[0]); });
        inOrder(count, task);
    };
    crowd.world.query(HEALTH).eachParallel(meddling, [](EntityId, int&) {});
    crowd.world.flush();
    CHECK(crowd.world.isAlive(crowd.ids[0]));
}

} // namespace each_parallel_test
