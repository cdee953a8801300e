#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/gamekit.hpp>

#include <cstdint>
#include <string>

namespace error_names_test {

using namespace gamekit;

constexpr ComponentKey<int> HEALTH{"health"};

template <class Call>
std::string callNamedBy(Call call) {
    const std::string message = support::messageOf<Error>(call);
    return message.substr(0, message.find_first_of(" ("));
}

TEST_CASE("an error in a schedule's flush names the schedule's call and the phase") {
    World world;
    PhaseSchedule schedule = createConventionalSchedule();
    const auto conflict = [&] { world.deferPutComponent(EntityId{}, HEALTH, 1); };
    conflict();
    CHECK_THAT(support::messageOf<BatchConflict>([&] { schedule.run(world, 1, 0); }),
               ContainsSubstring("PhaseSchedule::run: in the flush after phase \"flush\", the batch is rejected"));
    schedule.addSystem("input", "hatch", [](World&, float, std::uint64_t) {}).exclusive();
    conflict();
    CHECK(callNamedBy([&] { schedule.runSystem("hatch", world, 1, 0); }) == "PhaseSchedule::runSystem:");
    world.runPhase([&] { CHECK(callNamedBy([&] { schedule.run(world, 1, 0); }) == "PhaseSchedule::run:"); });
}

TEST_CASE("a call that works through another gives its own name") {
    CHECK(callNamedBy([] { return FixedStepClock{60, 0}; }) == "FixedStepClock:");

    World world;
    EntityTeardownQueue queue;
    const EntityPtr member = world.createEntity();
    member->disposeDeferred(queue);
    world.runPhase([&] { CHECK(callNamedBy([&] { queue.flush(); }) == "EntityTeardownQueue::flush"); });
    CHECK(queue.size() == 1);

    const std::string cycle = support::messageOf<InvalidOperation>([&] { world.reparent(member, member); });
    CHECK_THAT(cycle, ContainsSubstring("World::reparent") && !ContainsSubstring("detach"));
}

TEST_CASE("a command that a hook spoils names the call that flushed") {
    struct Thief {
        void onActivate(Entity& /*owner*/) const { other->adoptEntity(loot); }
        World* other;
        EntityPtr loot;
    };
    static constexpr ComponentKey<Thief> THIEF{"thief"};
    World other;
    World world;
    const EntityPtr thief = world.deferCreateEntity();
    thief->addComponent(THIEF, Thief{&other, world.deferCreateEntity()});
    CHECK(callNamedBy([&] { world.settle(); }) == "World::settle:");
}

} // namespace error_names_test
