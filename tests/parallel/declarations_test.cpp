// What a system that declares its keys may do. A serial run and a parallel one must agree on each call.
#include "stage.hpp"
#include "systems.hpp"

#include <gamekit/reflection.hpp>
#include <gamekit/timers.hpp>

#include <future>
#include <span>

namespace declarations_test {

using namespace parallel_stage;
using namespace parallel_systems;

constexpr timers::Key<int> ALARMS{"alarms"};

enum class Declared : std::uint8_t { No, Read, Written };

/// Why the call is refused in the system "eat", which declares `key` so, and beside which another system runs.
std::string refusalOf(const Call& call, const KeyBase& key, Declared declared) {
    std::array<std::string, 2> messages;
    for (std::size_t threads = 0; threads < 2; ++threads) {
        Stage stage;
        stage.world.registerStore(SPARE);
        stage.world.setContext(ALARMS, {});
        stage.schema.ignore(SPARE).ignore(ALARMS);
        PhaseSchedule schedule = createConventionalSchedule();
        const SystemHandle eat = schedule.addSystem("simulate", "eat", just([&] { call.run(stage); })).reads(SPARE);
        if (declared != Declared::No) {
            declared == Declared::Read ? eat.reads(key) : eat.writes(key);
        }
        schedule.addSystem("simulate", just([] {})).writes(UNREGISTERED);
        messages[threads] =
            messageOf<InvalidOperation>([&] { runOn(threads == 0 ? nullptr : onThreads(2), schedule, stage.world); });
        use(stage.world.get(stage.bare, HEALTH), stage.world.getContext(GRAVITY), stage.parent->getComponent(LOCAL));
    }
    CHECK(messages[0] == messages[1]);
    return messages[0];
}

void checkNeeds(Declared needed, const KeyBase& key, const std::vector<Call>& calls) {
    const std::string label = '"' + std::string{key.label()} + '"';
    for (const Call& call : calls) {
        CAPTURE(call.name);
        for (const Declared declared : {Declared::No, Declared::Read, Declared::Written}) {
            const std::string message = refusalOf(call, key, declared);
            if (declared >= needed) {
                CHECK(message.empty());
            } else {
                checkMentions(message, {label, "system \"eat\"", declared == Declared::No ? "declare" : "only reads"});
            }
        }
    }
}

void readHealth(const int& /*health*/) {}

TEST_CASE("a const World and a visitor's const parameter read a key") {
    checkNeeds(
        Declared::Read, HEALTH,
        {
            {"get", [](Stage& s) { use(s.reader.get(s.bare, HEALTH)); }},
            {"get of nobody", [](Stage& s) { use(s.reader.get(EntityId{}, HEALTH)); }},
            {"getRequired", [](Stage& s) { use(s.reader.getRequired(s.bare, HEALTH)); }},
            {"const&", [](Stage& s) { s.world.query(HEALTH).each([](EntityId, const int&) {}); }},
            {"by value",
             [](Stage& s) { s.world.query(HEALTH).each([sum = 0L](long value) mutable { use(sum += value); }); }},
            {"a function", [](Stage& s) { s.world.query(HEALTH).each(readHealth); }},
            {"generic", [](Stage& s) { s.reader.query(HEALTH).each([](EntityId, auto&) {}); }},
            {"optional", [](Stage& s) { s.world.query().optional(HEALTH).each([](const int*) {}); }},
            {"parent", [](Stage& s) { s.world.query().parent(HEALTH).each([](EntityId, auto) {}); }},
            {"eachTopDown", [](Stage& s) { s.world.query(HEALTH).eachTopDown([](const int&) {}); }},
            {"eachChunk", [](Stage& s) { s.world.query(HEALTH).eachChunk([](std::span<const int>) {}); }},
            {"eachParallel", [](Stage& s) { s.world.query(HEALTH).eachParallel(onThreads(2), [](const int&) {}); }},
            {"from a visitor",
             [](Stage& s) {
                 s.world.query().eachParallel(onThreads(2), [&](EntityId id) { use(s.reader.get(id, HEALTH)); });
             }},
            {"range-for", [](Stage& s) { use(s.reader.query(HEALTH).begin()); }},
            {"poll", [](Stage& s) { ChangeTracker{s.reader, HEALTH}.poll([](EntityId, const int*, const int*) {}); }},
        });
    checkNeeds(Declared::Read, GRAVITY,
               {{"getContext", [](Stage& s) { use(s.reader.getContext(GRAVITY)); }},
                {"getRequiredContext", [](Stage& s) { use(s.reader.getRequiredContext(GRAVITY)); }}});
    checkNeeds(Declared::Read, OWNED_BY,
               {{"targetOf", [](Stage& s) { use(s.world.targetOf(s.bareChild, OWNED_BY)); }},
                {"sourcesOf", [](Stage& s) { use(s.world.sourcesOf(s.bare, OWNED_BY)); }},
                {"target", [](Stage& s) { s.world.query().target(OWNED_BY, SPARE).each([](const int*) {}); }}});
    checkNeeds(Declared::Read, LOCAL, {{"local", [](Stage& s) { use(std::as_const(*s.parent).getComponent(LOCAL)); }}});
}

TEST_CASE("whatever gives a value that is not const writes its key") {
    checkNeeds(Declared::Written, HEALTH,
               {
                   {"get", [](Stage& s) { use(s.world.get(s.bare, HEALTH)); }},
                   {"getRequired", [](Stage& s) { use(s.world.getRequired(s.bare, HEALTH)); }},
                   {"store", [](Stage& s) { use(s.world.store(HEALTH)); }},
                   {"storeRequired", [](Stage& s) { use(s.world.storeRequired(HEALTH)); }},
                   {"each", [](Stage& s) { s.world.query(HEALTH).each([](int&) {}); }},
                   {"generic", [](Stage& s) { s.world.query(HEALTH).each([](EntityId, auto& health) { ++health; }); }},
                   {"a wrapper", [](Stage& s) { s.world.query(HEALTH).each([](std::reference_wrapper<int>) {}); }},
                   {"optional", [](Stage& s) { s.world.query().optional(HEALTH).each([](int*) {}); }},
                   {"eachTopDown", [](Stage& s) { s.world.query(HEALTH).eachTopDown([](int&) {}); }},
                   {"eachChunk", [](Stage& s) { s.world.query(HEALTH).eachChunk([](std::span<int>) {}); }},
                   {"eachParallel", [](Stage& s) { s.world.query(HEALTH).eachParallel(reversed, [](int&) {}); }},
                   {"range-for", [](Stage& s) { use(s.world.query(HEALTH).begin()); }},
               });
    checkNeeds(Declared::Written, GRAVITY,
               {{"getContext", [](Stage& s) { use(s.world.getContext(GRAVITY)); }},
                {"getRequiredContext", [](Stage& s) { use(s.world.getRequiredContext(GRAVITY)); }},
                {"an object's", [](Stage& s) { use(s.child->getContext(GRAVITY)); }}});
    checkNeeds(Declared::Written, LOCAL,
               {{"getComponent", [](Stage& s) { use(s.parent->getComponent(LOCAL)); }},
                {"of an unowned child", [](Stage& s) { use(s.unowned->getComponent(LOCAL)); }},
                {"below an unowned child", [](Stage& s) { use(s.unowned->getDescendantComponents(LOCAL)); }},
                {"getAncestorComponent", [](Stage& s) { use(s.child->getAncestorComponent(LOCAL)); }}});
}

TEST_CASE("each of a visitor's parameters counts for its own key") {
    Crowd crowd;
    World& world = crowd.world;
    PhaseSchedule schedule = createConventionalSchedule();
    std::function<void()> work = [&] { world.query(HEALTH, ARMOUR).each([](const int&, int& armour) { armour = 4; }); };
    schedule.addSystem("simulate", just([&] { work(); })).writes(ARMOUR).reads(HEALTH, ARMOUR);
    schedule.run(world, 1, 0);
    CHECK(world.getRequired(crowd.ids[0], ARMOUR) == 4);

    work = [&] { world.query(HEALTH, ARMOUR).each([](EntityId, int& health, const int&) { health = -1; }); };
    throws<InvalidOperation>({"Query::each(\"health\")", "system #0 of phase \"simulate\" only reads"},
                             [&] { schedule.run(world, 1, 0); });
    CHECK(world.getRequired(crowd.ids[0], HEALTH) == 0);
}

TEST_CASE("who has a key needs no declaration, unless its store is custom, and neither does deferring") {
    checkNeeds(Declared::No, HEALTH,
               {{"has", [](Stage& s) { use(s.world.has(s.bare, HEALTH), s.world.has(s.bare, OWNED_BY)); }},
                {"filters", [](Stage& s) { s.world.query().with(HEALTH).without(ARMOUR).each([](EntityId) {}); }},
                {"count", [](Stage& s) { use(s.world.query(HEALTH).count(), s.world.query(HEALTH).first()); }},
                {"trees", [](Stage& s) { use(s.world.parentOf(s.bareChild), s.world.childrenOf(s.bare)); }},
                {"deferSetComponent", [](Stage& s) { s.world.deferSetComponent(s.bare, HEALTH, 1); }},
                {"deferSpawnNoId", [](Stage& s) { s.world.deferSpawnNoId(with(HEALTH, 1), with(NAME, "new")); }},
                {"deferInstantiateNoId", [](Stage& s) { s.definitions.deferInstantiateNoId(s.world, "tank"); }}});
    checkNeeds(Declared::Read, NAME,
               {{"has", [](Stage& s) { use(s.world.has(s.bare, NAME)); }},
                {"signatureOf", [](Stage& s) { use(s.world.signatureOf(s.bare)); }},
                {"without", [](Stage& s) { use(s.world.query().without(NAME).count()); }},
                {"contains", [](Stage& s) { use(s.world.query(NAME).contains(s.bare)); }}});
}

TEST_CASE("a system that declares its keys is refused whatever would wait, or use every key") {
    const std::vector<std::pair<Call, const char*>> refused{
        {{"deferSpawn", [](Stage& s) { s.world.deferSpawn(with(HEALTH, 1)); }}, "use deferSpawnNoId"},
        {{"deferInstantiate", [](Stage& s) { s.definitions.deferInstantiate(s.world, "tank"); }},
         "use deferInstantiateNoId"},
        {{"from a visitor",
          [](Stage& s) { s.world.query(HEALTH).eachParallel(onThreads(2), [&](int&) { s.world.deferSpawn(); }); }},
         "use deferSpawnNoId"},
        {{"Entity&", [](Stage& s) { s.world.query(HEALTH).each([](Entity&, int&) {}); }}, "take an EntityId"},
        {{"resolve", [](Stage& s) { use(s.world.resolve(s.bare)); }}, "object"},
        {{"isPendingDispose", [](Stage& s) { use(s.world.isPendingDispose(s.bare)); }}, "isPendingDispose"},
        {{"setContext", [](Stage& s) { s.world.setContext(GRAVITY, 1); }}, "setContext"},
        {{"addComponent", [](Stage& s) { s.child->addComponent(LOCAL); }}, "addComponent"},
        {{"tickEffects", [](Stage& s) { tickEffects(s.world, 1); }}, "tickEffects"},
        {{"checksum", [](Stage& s) { use(s.schema.checksum(s.reader)); }}, "checksum"},
        {{"formatValues", [](Stage& s) { use(formatValues(s.reader, s.bare, s.schema)); }}, "formatValues"},
        {{"a Reflector", [](Stage& s) { use(reflection::Reflector{s.world, s.schema}.find(s.bare, "health")); }},
         "Reflector"},
        {{"a clone into another World",
          [](Stage& s) {
              Stage other;
              other.world.registerStore(SPARE);
              s.schema.clone(s.world, s.bare, other.world);
          }},
         "clone"},
    };
    for (const auto& [call, words] : refused) {
        CAPTURE(call.name);
        checkMentions(refusalOf(call, HEALTH, Declared::Written), {"system \"eat\" declares its keys", words});
    }
    checkMentions(refusalOf({"publish", [](Stage& s) { s.world.events().publish(HIT, 1); }}, HEALTH, Declared::No),
                  {"publish(\"hit\")", "declares its keys"});
    checkMentions(
        refusalOf({"a job",
                   [](Stage& s) { std::async(std::launch::async, [&] { use(s.reader.get(s.bare, HEALTH)); }).get(); }},
                  HEALTH, Declared::Read),
        {"World::get(\"health\")", "only their own threads"});
}

TEST_CASE("a queue of timers is written by all calls but deferPost, and a system's visitor can only defer") {
    checkNeeds(Declared::No, ALARMS, {{"deferPost", [](Stage& s) { timers::deferPost(s.world, ALARMS, 1, 2); }}});
    checkNeeds(Declared::Written, ALARMS,
               {{"post", [](Stage& s) { timers::post(s.world, ALARMS, 1, 2); }},
                {"takeDue", [](Stage& s) { use(timers::takeDue(s.world, ALARMS, 1)); }}});
    const Call fromVisitor{"visitor", [](Stage& s) {
                               s.world.query().eachParallel(inOrder,
                                                            [&](EntityId) { timers::post(s.world, ALARMS, 1, 2); });
                           }};
    checkMentions(refusalOf(fromVisitor, ALARMS, Declared::Written), {"timers::post", "use deferPost"});
}

TEST_CASE("a condition is checked as its system is, in runSystem too, and the tracer of a serial run is not") {
    Crowd crowd;
    PhaseSchedule schedule = createConventionalSchedule();
    int ran = 0;
    int seen = 0;
    const SystemHandle system = schedule.addSystem("simulate", "wait", just([&] { ++ran; })).reads();
    system.runIf([&](const World& world) { return world.get(crowd.ids[0], HEALTH) != nullptr; });
    schedule.setTracer([&](const ScheduleSpan&) { seen += *crowd.world.get(crowd.ids[0], ARMOUR) + 1; }, nullptr);
    throws<InvalidOperation>({"\"health\"", "\"wait\""}, [&] { schedule.runSystem("wait", crowd.world, 1, 0); });
    system.reads(HEALTH);
    schedule.runSystem("wait", crowd.world, 1, 0);
    CHECK(ran == 1);
    CHECK(seen == 1);
}

TEST_CASE("declarations are refused for an exclusive system, during a run and after a removal") {
    World world;
    PhaseSchedule schedule = createConventionalSchedule();
    const SystemHandle exclusive = schedule.addSystem("input", just([] {})).exclusive();
    const SystemHandle declared = schedule.addSystem("input", just([] {})).reads();
    throws<InvalidOperation>({"SystemHandle::reads", "exclusive"}, [&] { return exclusive.reads(HEALTH); });
    throws<InvalidOperation>({"SystemHandle::exclusive", "declares"}, [&] { return declared.exclusive(); });
    schedule.addSystem("simulate", just([&] { declared.writes(HEALTH); }));
    throws<InvalidOperation>({"SystemHandle::writes", "running"}, [&] { schedule.run(world, 1, 0); });
    declared.remove();
    throws<InvalidOperation>({"SystemHandle::writes", "no schedule"}, [&] { return declared.writes(HEALTH); });
}

} // namespace declarations_test
