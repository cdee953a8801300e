// Built with -fno-exceptions -fno-rtti. It plays a little, then makes a mistake, and only the fatal handler can pass
// it. An argument names a type to destroy while it is in use, which is fatal in any build.

#include "all_headers.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#if defined(__cpp_exceptions) || defined(__cpp_rtti)
#error "this program must be built without exceptions and RTTI"
#endif

using namespace gamekit;

struct Wick {
    unsigned length : 2;
};

template <>
struct gamekit::ValueCodec<Wick> {
    static unsigned encode(const Wick& wick) { return wick.length; }
    static std::optional<Wick> decode(unsigned length) {
        return length < 4 ? std::optional{Wick{length & 3U}} : std::nullopt;
    }
};

class Lantern : public Entity {
public:
    int sparks = 0;

protected:
    void onActivate() override;
};

template <>
inline constexpr auto gamekit::fields<Lantern> = std::tuple{field("sparks", &Lantern::sparks)};

struct Flicker {
    void onDispose(Entity& owner) const { static_cast<Lantern&>(owner).sparks += strength; }

    int strength = 0;
};

namespace {

struct Lamp {
    bool lit = false;
    void onActivate(Entity& /*owner*/) { lit = true; }
};

constexpr ComponentKey<Lamp> LAMP{"lamp"};
constexpr ComponentKey<int> FUEL{"fuel"};
constexpr ContextKey<Wick> WICK{"wick"};
constexpr EventKey<int> SPARK{"spark"};

void require(bool holds, const char* what) {
    if (!holds) {
        static_cast<void>(std::fprintf(stderr, "failed: %s\n", what));
        std::_Exit(EXIT_FAILURE);
    }
}

void play(World& world) {
    const EntityPtr torch = world.createEntity();
    require(torch->addComponent(LAMP).lit, "hooks run");

    int sparks = 0;
    Subscription subscription = torch->events().on(SPARK, [&](const int& count) { sparks += count; });
    torch->events().publish(SPARK, 3);
    subscription.cancel();
    require(sparks == 3, "events arrive");

    PhaseSchedule schedule = createConventionalSchedule();
    schedule.addSystem("simulate", [&](World&, float, std::uint64_t) { world.deferPutComponent(torch, FUEL, 5); });
    schedule.run(world, 1, 0);
    require(world.getRequired(torch, FUEL) == 5, "commands apply");
    schedule = createConventionalSchedule();
    schedule.addSystem("simulate", [&](World&, float, std::uint64_t) { ++world.getRequired(torch, FUEL); })
        .writes(FUEL);
    schedule.addSystem("simulate", [&](World&, float, std::uint64_t) { ++sparks; }).reads();
    schedule.run(world, 1, 1, [](std::size_t /*count*/, const auto& task) { task(0); });
    require(world.getRequired(torch, FUEL) == 6 && sparks == 4, "systems that declare their keys run");
    require(!world.trySpawn(with(FUEL, 1)), "a full World is reported without an error");
}

void linkMembers() {
    static constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};
    World world;
    world.registerRelation(OWNED_BY);
    const EntityId hero = world.spawn();
    const EntityId hand = world.spawn();
    world.reparent(hand, hero);
    world.deferRelate(world.deferSpawn(), OWNED_BY, hand);
    world.deferReparent(hero, hand);
    require(!world.tryFlush(), "a cycle is reported");
    world.relate(world.spawn(), OWNED_BY, hand);
    static constexpr EdgeKey<int> trusts{"trusts"};
    world.registerEdges(trusts);
    world.deferSetEdge(hero, trusts, hand, 3);
    require(world.tryFlush() && *world.getEdge(hero, trusts, hand) == 3, "a deferred edge arrives");
    world.disposeEntity(hero);
    require(world.memberCount() == 0, "a tree goes with its sources");
}

void lookAndListen() {
    static constexpr timers::Key<EntityId> calls{"calls"};
    World world;
    world.registerStore(FUEL);
    world.setContext(calls, {});
    const EntityId distant = world.spawn(with(FUEL, 9));
    const EntityId closest = world.spawn(with(FUEL, 1));

    spatial::Grid<std::array<int, 2>> grid;
    grid.update(world, FUEL, [](int fuel) { return std::array{fuel, 0}; });
    require(grid.nearest({}, 1).first() == closest, "neighbours are found");

    QuerySorter<int>{}.each(
        world.query(FUEL), [](int fuel) { return fuel; },
        [&](EntityId id, int&) { timers::deferPost(world, calls, 0, id); });
    world.flush();
    require(timers::takeDue(world, calls, 0) == closest && timers::takeDue(world, calls, 0) == distant,
            "posts come in order");
}

void takeMods() {
    World world;
    Schema schema;
    require(!mods::tryDeclare(schema, R"({"declare": {"mana": [{"name": "left", "type": "int"}]}})"),
            "a bad declaration is reported");
    const mods::Component& mana = mods::define(schema, "mana", {{"left", 3}, {"school", std::string{"fire"}}});
    require(!mods::tryDefine(schema, "mana", {}), "a name that is taken is reported");
    require(!mods::Field<float>::find(schema, "mana", "left"), "a field of another type is not found");
    schema.registerStores(world);
    mods::Value{mana}.deferPut(world, world.spawn());
    world.flush();
    int sum = 0;
    mods::Query{world, {&mana}}.each([&](int left) { sum += left; }, mods::Field<int>{schema, "mana", "left"});
    require(sum == 3, "a component that is defined at run time is found");

    // This is the one program that may use up the room for types.
    int defined = 1;
    for (bool room = true; room; defined += room ? 1 : 0) {
        Schema other;
        room = static_cast<bool>(mods::tryDefine(other, "count", {{"number", defined}}));
    }
    Schema last;
    require(defined == 1024 && mods::tryDefine(last, "count", {{"number", 1023}}), "known types outlast the limit");
}

void loadSaves() {
    World world;
    world.registerStore(FUEL);
    Schema schema;
    schema.add(FUEL).add(WICK);
    const SaveFormat format{schema, 1};
    const FileResult refused =
        format.tryLoad(world, R"({"gamekit": 1, "version": 1, "entities": [], "contexts": {"wick": 4}})");
    require(refused.message().find("codec refuses") != std::string::npos, "a codec's refusal is reported");
    require(!format.tryLoad(world, R"({"gamekit": 1,)"), "text that is not JSON is reported");
    require(!format.tryLoad(world, R"({"gamekit": 1, "version": 1, "entities": [{"components": {"fuel": "x"}}]})"),
            "a value of the wrong type is reported");
    const FileResult loaded = format.tryLoad(
        world, R"({"gamekit": 1, "version": 1, "entities": [{"saveId": "can", "components": {"fuel": 3}}]})");
    require(loaded && world.getRequired(world.findBySaveId("can"), FUEL) == 3, "a good save loads");
    std::vector<EntityId> added;
    const EntityId can = world.findBySaveId("can");
    require(!format.tryLoadInto(world, format.save(world, {&can, 1}), added), "a save id that is taken is reported");
    const EntityId copy = schema.clone(world, can);
    require(format.tryLoadInto(world, format.save(world, {&copy, 1}), added) && added.size() == 1, "a part loads");
}

void keepObjects() {
    World world;
    Schema schema;
    schema.add(LAMP).addClass<Lantern>("lantern").addEffect<Flicker>("flicker").registerStores(world);
    const EntityPtr first = makeEntity<Lantern>();
    world.setSaveId(world.adoptEntity(first), "lantern");
    first->activate();
    first->addComponent(LAMP);
    first->addEffect(Flicker{10}, 1);
    const auto playsOn = [&] {
        auto& lantern = static_cast<Lantern&>(*world.resolve(world.findBySaveId("lantern")));
        lantern.events().publish(SPARK, 1);
        lantern.effects().tick(0);
        return lantern.sparks == 11 && lantern.getComponent(LAMP)->lit;
    };
    Snapshot snapshot;
    schema.capture(world, snapshot);
    first->dispose();
    const SaveFormat format{schema, 1};
    schema.restore(world, snapshot);
    const std::string saved = format.save(world);
    require(playsOn(), "an object comes back with its class, its parts and its listener");
    require(format.tryLoad(world, saved) && playsOn(), "an object loads");
    const FileResult refused =
        format.tryLoad(world, R"({"gamekit": 2, "version": 1, "entities": [{"object": [{"class": "candle"}]}]})");
    require(refused.message().find("\"candle\"") != std::string::npos, "an unknown class is reported");
}

[[noreturn]] void expectTheMistake(const char* message) {
    require(std::strstr(message, "World::put(\"fuel\")") != nullptr, message);
    require(std::strstr(message, "deferPutComponent") != nullptr, message);
    std::_Exit(EXIT_SUCCESS);
}

const char* doomedType = "";

[[noreturn]] void expectTheDestruction(const char* message) {
    require(std::strstr(message, doomedType) != nullptr && std::strstr(message, "destroy") != nullptr, message);
    std::_Exit(EXIT_SUCCESS);
}

struct Trap {
    std::unique_ptr<Entity>* victim;
    void onActivate(Entity& /*owner*/) const { victim->reset(); }
};

constexpr ComponentKey<Trap> TRAP{"trap"};

void destroyWhileInUse(std::string_view type) {
    auto world = std::make_unique<World>();
    world->registerStore(FUEL);
    if (type == "World") {
        world->runPhase([&] { world.reset(); });
    } else if (type == "Entity") {
        auto root = std::make_unique<Entity>();
        root->addComponent(TRAP, &root);
        root->activate();
    } else if (type == "PhaseSchedule") {
        auto schedule = std::make_unique<PhaseSchedule>(createConventionalSchedule());
        schedule->addSystem("input", [&](World&, float, std::uint64_t) { schedule.reset(); });
        schedule->run(*world, 1, 0);
    } else if (type == "exclusive") {
        PhaseSchedule schedule = createConventionalSchedule();
        schedule.addSystem("input", [&](World&, float, std::uint64_t) { world.reset(); }).exclusive();
        schedule.run(*world, 1, 0);
    } else if (type == "replay") {
        world->runReplay([&] { world.reset(); });
    } else if (type == "Snapshot") {
        Schema schema;
        auto snapshot = std::make_unique<Snapshot>();
        schema.add(FUEL).capture(*world, *snapshot);
        world->spawn(with(FUEL, 1));
        world->onRemoved(FUEL, [&](EntityId, int&) { snapshot.reset(); });
        schema.restore(*world, *snapshot);
    }
}

} // namespace

void Lantern::onActivate() {
    events().on(SPARK, [this](int count) { sparks += count; });
}

int main(int argc, char** argv) {
    if (argc == 2) {
        doomedType = argv[1];
        setFatalHandler(expectTheDestruction);
        destroyWhileInUse(doomedType);
        require(false, "destroying what is in use reaches the fatal handler");
    }

    World world{WorldOptions{.capacity = 1}};
    world.registerStore(FUEL);
    play(world);
    linkMembers();
    lookAndListen();
    takeMods();
    loadSaves();
    keepObjects();

    setFatalHandler(expectTheMistake);
    world.query(FUEL).each([&](EntityId id, int&) { world.put(id, FUEL, 1); });
    require(false, "a put inside a query reaches the fatal handler");
}
