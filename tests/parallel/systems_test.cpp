#include "systems.hpp"

#include <gamekit/net.hpp>

#include <array>
#include <set>

namespace systems_test {

using namespace parallel_systems;

constexpr EventKey<std::string> SOUND{"sound"};

struct Game : Crowd {
    SystemHandle add(std::function<void()> work) { return schedule.addSystem("simulate", just(std::move(work))); }
    void run(const Executor& executor) { runOn(executor, schedule, world); }

    /// Flushes, and joins the names in id order.
    std::string names() {
        world.flush();
        std::string all;
        world.query(NAME).each([&](const std::string& name) { all += name; });
        return all;
    }

    PhaseSchedule schedule = createConventionalSchedule();
};

TEST_CASE("a long system overlaps with a whole chain of others, and readers with each other") {
    Game game;
    std::atomic<int> links{0};
    std::atomic<int> readers{0};
    std::atomic<int> met{0};
    game.add([&] { met += comesTrue([&] { return links == 3; }) ? 1 : 0; }).writes(NAME);
    for (int link = 0; link < 3; ++link) {
        game.add([&] { ++links; }).writes(HEALTH);
    }
    for (int reader = 0; reader < 2; ++reader) {
        game.add([&] {
                ++readers;
                met += comesTrue([&] { return readers == 2; }) ? 1 : 0;
            })
            .reads(NAME, HEALTH);
    }
    game.run(onThreads(2));
    CHECK(met == 3);
}

TEST_CASE("after a slow system, all threads are back for those that waited for it") {
    Game game;
    std::atomic<int> started{0};
    std::atomic<int> met{0};
    game.add([] { std::this_thread::sleep_for(std::chrono::milliseconds{30}); }).writes(HEALTH);
    game.add([] {}).writes(NAME);
    for (int reader = 0; reader < 3; ++reader) {
        game.add([&] {
                ++started;
                met += comesTrue([&] { return started == 3; }) ? 1 : 0;
            })
            .reads(HEALTH);
    }
    game.run(onThreads(3));
    CHECK(met == 3);
}

TEST_CASE("a system that declares nothing runs alone, on the caller's thread, with the commands so far") {
    Game game;
    std::atomic<int> done{0};
    int doneBefore = 0;
    bool sawAll = false;
    for (int half = 0; half < 2; ++half) {
        game.add([&] { ++done; }).reads();
        game.add([&] { game.world.deferDisposeEntity(game.ids[0]); }).reads();
        game.add([&] { ++done; }).reads();
        if (half == 0) {
            game.add([&, caller = std::this_thread::get_id()] {
                doneBefore = done;
                sawAll = std::this_thread::get_id() == caller && game.world.isPendingDispose(game.ids[0]);
            });
        }
    }
    game.run(onThreads(4));
    CHECK(doneBefore == 2);
    CHECK(sawAll);
    CHECK(done == 4);
}

TEST_CASE("commands, and the first exception, are those of the serial run although a later system was quicker") {
    Game game;
    std::atomic<bool> lastEnded{false};
    const bool firstThrows = GENERATE(false, true);
    bool followerRan = false;
    const auto spawn = [&](const char* name) { game.world.deferSpawnNoId(with(NAME, name)); };
    game.add([&] {
            comesTrue([&] { return lastEnded.load(); });
            spawn("a");
            if (firstThrows) {
                throw Boom{"first"};
            }
        })
        .writes(HEALTH);
    game.add([&] {
            followerRan = true;
            spawn("b");
        })
        .reads(HEALTH);
    game.add([&] {
            spawn("c");
            lastEnded = true;
            throw Boom{"last"};
        })
        .reads();
    game.add([&] { spawn("d"); }).reads();
    game.add([&] { spawn("e"); });
    CHECK(messageOf<Boom>([&] { game.run(onThreads(2)); }) == (firstThrows ? "first" : "last"));
    CHECK(lastEnded);
    CHECK(followerRan == !firstThrows);
    CHECK(game.names() == (firstThrows ? "a" : "abc"));
}

TEST_CASE("idle tasks share a system's eachParallel, and the executor is never called from its own tasks") {
    Game game;
    const Ids ids = idsOf(game.world.query(HEALTH));
    std::atomic<bool> firstBegan{false};
    std::atomic<bool> lastBegan{false};
    std::atomic<int> reentries{0};
    const Executor executor = oneCallAtATime(onThreads(2), reentries);
    bool overlapped = false;
    const auto visit = [&](EntityId id, int&) {
        if (id == ids.front()) {
            firstBegan = true;
            overlapped = comesTrue([&] { return lastBegan.load(); });
        } else if (id == ids.back()) {
            lastBegan = true;
        }
    };
    game.add([&] { game.world.query(HEALTH).eachParallel(executor, visit); }).writes(HEALTH);
    if (GENERATE(false, true)) { // it keeps the other task busy until there is something to share
        game.add([&] { comesTrue([&] { return firstBegan.load(); }); }).reads();
    }
    game.run(executor);
    CHECK(overlapped);
    CHECK(reentries == 0);
}

TEST_CASE("a task that starts on top of a system's own job gives its thread back") {
    Game game;
    const Task* running = nullptr;
    const Executor executor = [&](std::size_t count, const Task& task) {
        running = &task;
        inOrder(count, task);
    };
    std::string order;
    game.add([&] {
            std::thread{*running, 1U}.join();
            (*running)(2);
            order += "first ";
        })
        .writes(HEALTH);
    game.add([&] { order += "follower"; }).reads(HEALTH);
    game.add([&] { order += "other "; }).reads();
    game.run(executor);
    CHECK(order == "other first follower");
}

TEST_CASE("every system runs although the executor runs no task, or throws") {
    Game game;
    int ran = 0;
    game.add([&] { ++ran; }).reads();
    game.add([&] { game.world.deferSpawnNoId(with(NAME, "a")); }).reads();
    game.run([](std::size_t, const Task&) {});
    CHECK(messageOf<Boom>([&] { game.run([](std::size_t, const Task&) { throw Boom{"no threads"}; }); }) ==
          "no threads");
    CHECK(ran == 2);
    CHECK(game.names() == "aa");
}

TEST_CASE("a removal from inside a group takes effect when the group ends") {
    const Executor executor = GENERATE(Executor{}, onThreads(2));
    Game game;
    std::array<SystemHandle, 4> systems;
    std::array<int, 4> runs{};
    systems[0] = game.add([&] {
                         for (const SystemHandle& system : systems) {
                             system.remove();
                         }
                         ++runs[0];
                     })
                     .reads();
    systems[1] = game.add([&] { ++runs[1]; }).reads();
    systems[2] = game.add([&] { ++runs[2]; });
    systems[3] = game.add([&] { ++runs[3]; }).reads();
    game.run(executor);
    game.run(executor);
    CHECK(runs == std::array{1, 1, 0, 0});
}

TEST_CASE("a system that removes itself in mid-run joins the groups on either side, and keeps their order") {
    Game game;
    std::string order;
    SystemHandle wall;
    const auto addLink = [&](char letter) { game.add([&order, letter] { order += letter; }).writes(HEALTH); };
    addLink('a');
    addLink('b');
    wall = game.add([&] { wall.remove(); });
    addLink('c');
    game.add([] {}).reads();
    addLink('d');
    game.run(onThreads(2));
    game.run(onThreads(2));
    addLink('e');
    game.run(onThreads(2));
    CHECK(order == "abcdabcdabcde");
}

TEST_CASE("the tracer hears of each system that runs, on its thread, and needs no lock") {
    Game game;
    std::array<std::thread::id, 40> ranOn;
    for (std::size_t number = 0; number < ranOn.size(); ++number) {
        game.add([&, number] { ranOn[number] = std::this_thread::get_id(); }).reads().runIf([number](const World&) {
            return number != 7;
        });
    }
    std::set<std::size_t> open;
    std::size_t ended = 0;
    game.schedule.setTracer(
        [&](const ScheduleSpan& span) { span.isSystem ? void(open.insert(span.systemIndex)) : void(); },
        [&](const ScheduleSpan& span) {
            if (span.isSystem && ranOn[span.systemIndex] == std::this_thread::get_id()) {
                ended += open.erase(span.systemIndex);
            }
        });
    game.run(onThreads(4));
    CHECK(open.empty());
    CHECK(ended == 39);
}

TEST_CASE("a ticker runs its schedule on the executor that it was given last") {
    Game game;
    game.add([] {}).reads();
    game.add([] {}).reads();
    TickNode node;
    WorldTicker ticker{node, game.world, game.schedule, 1};
    int calls = 0;
    ticker.setExecutor([&](std::size_t count, const auto& task) {
        ++calls;
        reversed(count, task);
    });
    node.tick();
    ticker.rewind(0);
    node.tick();
    ticker.setExecutor(nullptr);
    node.tick();
    CHECK(calls == 2);
    throws<InvalidOperation>({"setExecutor", "empty"}, [&] { ticker.setExecutor(Executor{}); });
    game.add([&] { ticker.setExecutor(inOrder); });
    throws<InvalidOperation>({"setExecutor", "a tick is running"}, [&] { node.tick(); });
}

/// Three systems add cues, of which the first is the slowest.
struct Peer : Game {
    Peer(net::Transport& transport, Executor chosen)
        : executor{std::move(chosen)},
          session{
              WireFormat{schema}, world, transport, {.waitFor = 2, .endTick = 30}, [this](const net::Tick<bool>& now) {
                  tick = &now;
                  run(executor);
              }} {
        session.cues().confirmed().on(SOUND, [this](const std::string& sound) { heard += sound; });
        for (const std::string name : {"a", "b", "c"}) {
            add([this, name] {
                std::this_thread::sleep_for(std::chrono::microseconds{name == "a" ? 200 : 0});
                tick->cues.add(SOUND, name);
                if (tick->players.front().input) {
                    world.deferSpawnNoId(with(NAME, name));
                    tick->cues.add(SOUND, name + "!");
                }
            }).reads();
        }
    }

    static Schema makeSchema() {
        Schema made;
        made.add(HEALTH).add(ARMOUR).add(NAME).ignore(WILL);
        return made;
    }

    Schema schema = makeSchema();
    Executor executor;
    const net::Tick<bool>* tick = nullptr;
    std::string heard;
    net::Session<bool> session;
};

TEST_CASE("a guest on threads has the state and the cues of a serial host, through rollbacks") {
    constexpr net::Seconds frame{1.0 / 60};
    net::SimulatedNetwork network;
    Peer host{network.host(), nullptr};
    Peer guest{network.connect({.roundTrip = 4 * frame}), onThreads(3)};
    for (int count = 0; count < 100; ++count) {
        network.advance(frame);
        host.session.update(frame, [&] { return host.session.tick() % 6 < 3; });
        guest.session.update(frame);
    }
    CHECK(guest.session.stats().rollbacks > 0);
    CHECK(guest.session.stats().desyncs == 0);
    CHECK_THAT(host.heard, ContainsSubstring("abcaa!bb!cc!"));
    CHECK(guest.heard == host.heard);
    CHECK(guest.schema.checksum(guest.world) == host.schema.checksum(host.world));
}

TEST_CASE("a step's systems and visitors are held to its rules on whichever thread they run") {
    const bool inVisitor = GENERATE(false, true);
    CAPTURE(inVisitor);
    World world;
    const Schema schema;
    Definitions definitions;
    definitions.define("rock");
    const EntityPtr member = world.createEntity();
    world.spawn(); // so that there are two tasks
    const auto onAnotherThread = [&](const std::function<void()>& work) {
        PhaseSchedule schedule = createConventionalSchedule();
        schedule.addSystem("simulate", just(work)).reads();
        schedule.addSystem("simulate", just([] {})).reads();
        if (inVisitor) {
            world.query().eachParallel(onThreads(2), [&](EntityId id) { id == world.idOf(member) ? work() : void(); });
        } else {
            schedule.run(world, 1, 0, onThreads(2));
        }
    };
    const auto refusalOf = [&](const std::function<void()>& work) {
        SyncTest test{schema, world, 1, [&](std::uint64_t) { onAnotherThread(work); }};
        return messageOf<InvalidOperation>([&] { static_cast<void>(test.step()); });
    };

    const auto edit = [&] { definitions.edit("rock").set(HEALTH, 1); };
    checkMentions(refusalOf(edit), {"\"rock\" can't change in a step"});
    CHECK_NOTHROW(onAnotherThread(edit));
    CHECK(refusalOf([] { Definitions{}.define("own").set(HEALTH, 1); }).empty());

    EntityTeardownQueue queue;
    checkMentions(refusalOf([&] { member->disposeDeferred(queue); }), {"teardown queue"});
    checkMentions(refusalOf([&] { world.deferCreateEntity()->events().on(SOUND, [](const std::string&) {}); }),
                  {"subscribed a listener to \"sound\""});
}

} // namespace systems_test
