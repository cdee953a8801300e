#include "support/catch.hpp"
#include "support/map_store.hpp"
#include "support/refusal.hpp"

#include <gamekit/fmt.hpp>

#include <algorithm>
#include <sstream>

namespace views_test {

using namespace gamekit;

struct Hull {
    int hp = 0;
    std::string name;
    EntityId target;
};

struct Opaque {
    const int* secret = nullptr;
};

class Boat : public Entity {
public:
    int oars = 2;
};

struct Leak {
    int rate = 0;
};

} // namespace views_test

template <>
inline constexpr auto gamekit::fields<views_test::Boat> = std::tuple{field("oars", &views_test::Boat::oars)};

template <>
inline constexpr auto gamekit::fields<views_test::Hull> =
    std::tuple{field("hp", &views_test::Hull::hp), field("name", &views_test::Hull::name),
               field("aims\nat", &views_test::Hull::target)};

namespace views_test {

inline constexpr ComponentKey<Hull> HULL{"hull"};
inline constexpr ComponentKey<Opaque> OPAQUE{"opaque"};
inline constexpr ComponentKey<int> MASS{"mass"};
inline constexpr ComponentKey<int> ODD{"a, b]\n\x1b[2J"};
inline constexpr ContextKey<int> THEME{"theme"};
inline constexpr std::string_view ODD_TEXT = R"("a, b]\n\x1b[2J")";

TEST_CASE("ids, states and keys format like strings") {
    World world;
    world.disposeEntity(world.createEntity());
    const EntityId id = world.idOf(world.createEntity());
    CHECK(fmt::format("{} {} [{:>5}]", id, EntityId{}, id) == "0v2 null [  0v2]");
    CHECK(fmt::format("{} [{:<8}]", EntityState::Disposed, EntityState::Active) == "Disposed [Active  ]");
    const EventKey<int> hit{"hit"};
    const KeyBase& anyKey = HULL;
    CHECK(fmt::format("{} {} {} [{:^6}]", HULL, THEME, hit, anyKey) == "hull theme hit [ hull ]");
}

TEST_CASE("a label that is not a plain name is quoted and escaped") {
    const auto written = [](std::string_view label) {
        const ComponentKey<int> key{label};
        return fmt::format("{}", key);
    };
    CHECK(written(ODD.label()) == ODD_TEXT);
    CHECK(written("") == R"("")");
    CHECK(written("{} \"\\") == R"("{} \"\\")");
    CHECK(written("M\xC3\xB6we") == "\"M\xC3\xB6we\"");
    CHECK(written("cut \xFF") == R"("cut \xff")");
}

TEST_CASE("a tree shows each entity's state and labels, and stops at its root") {
    const EntityPtr room = makeEntity();
    const EntityPtr desk = makeEntity();
    const EntityPtr lamp = makeEntity();
    room->setContext(THEME, 1);
    desk->attach(room);
    lamp->attach(desk);
    lamp->addComponent(MASS, 1);
    lamp->addComponent(ODD, 2);
    makeEntity()->attach(room);
    CHECK(formatTree(*room) == fmt::format("entity Detached contexts=[theme]\n"
                                           "  entity Attached\n"
                                           "    entity Attached local=[mass, {}]\n"
                                           "  entity Attached\n",
                                           ODD_TEXT));
    lamp->dispose();
    CHECK(formatTree(desk) == "entity Attached\n");
    CHECK(formatTree(*lamp) == "entity Disposed\n");
}

TEST_CASE("a World's tree lists its roots in adoption order, also from inside a system") {
    support::MapStoreFactory factory{MASS};
    World world{factory};
    world.registerStore(HULL);
    world.registerStore(MASS);
    CHECK(formatTree(world).empty());
    Definitions definitions;
    definitions.define("gun").set(MASS, 1);
    definitions.define("big ship").set(HULL, {}).set(MASS, 9).child("gun");
    const EntityId first = world.spawn(with(MASS, 1));
    const EntityId ship = definitions.instantiate(world, "big ship");
    const EntityId last = world.spawn(with(MASS, 2));
    world.setSaveId(ship, "he\tro");
    Entity& gun = *world.resolve(ship)->children().begin();
    makeEntity()->attach(gun);

    const std::string shipTree =
        fmt::format("{} Active definition=\"big ship\" saveId=\"he\\tro\" indexed=[hull, mass]\n"
                    "  {} Active definition=gun indexed=[mass]\n"
                    "    entity Active\n",
                    ship, world.idOf(gun));
    CHECK(formatTree(*world.resolve(ship)) == shipTree);
    std::string whole;
    world.runPhase([&] { whole = formatTree(world); });
    CHECK(whole == fmt::format("{} Active indexed=[mass]\n{}{} Active indexed=[mass]\n", first, shipTree, last));
    CHECK(detail::WorldAccess::core(world).objects.objectAt(last.index()) == nullptr);
}

TEST_CASE("the tree of a chain 100,000 deep is linear in size") {
    constexpr std::size_t depth = 100'000;
    const EntityPtr root = makeEntity();
    EntityPtr leaf = root;
    for (std::size_t level = 0; level < depth; ++level) {
        EntityPtr child = makeEntity();
        child->attach(leaf);
        leaf = std::move(child);
    }
    const std::string text = formatTree(*root);
    CHECK(static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')) == depth + 1);
    CHECK(text.size() < depth * 100);
    CHECK(text.substr(text.rfind('(')) == "(depth 100000) entity Attached\n");
}

TEST_CASE("a member's values are shown through their fields") {
    support::MapStoreFactory factory{MASS};
    World world{factory};
    world.registerStore(HULL);
    world.registerStore(MASS);
    world.registerStore(OPAQUE);
    world.registerStore(ODD);
    Schema schema;
    schema.add(HULL).add(MASS).add(OPAQUE).ignore(ODD);
    const EntityId rock = world.spawn(with(MASS, -4));
    const EntityId ship = world.spawn(with(HULL, {3, "A\"da\n", rock}), with(OPAQUE, {}), with(ODD, 1));

    CHECK(formatValues(world, rock, schema) == "mass: -4\n");
    CHECK(formatValues(world, ship, schema) == fmt::format(R"(hull: {{hp: 3, name: "A\"da\n", "aims\nat": {}}})"
                                                           "\nopaque: (no fields)\n{}: (not added to the schema)\n",
                                                           rock, ODD_TEXT));
    world.disposeEntity(rock);
    CHECK_THAT(support::messageOf<StaleHandle>([&] { static_cast<void>(formatValues(world, rock, schema)); }),
               ContainsSubstring(fmt::format("formatValues on entity {}", rock)));
}

TEST_CASE("a tree names an object's class and effects, and its values are those that are state") {
    World world;
    Schema schema;
    schema.add(MASS).add(OPAQUE).add(THEME).addClass<Boat>("boat").addEffect<Leak>("leak").ignoreObjects();
    const EntityPtr boat = makeEntity<Boat>();
    world.adoptEntity(boat);
    boat->addComponent(MASS, 4);
    boat->addComponent(OPAQUE);
    boat->addComponent(HULL);
    boat->setContext(THEME, 5);
    boat->addEffect(Leak{6}, 7);
    boat->addEffect(Opaque{}, 8);
    CHECK(formatTree(world) == "0v1 Active class=views_test::Boat local=[mass, opaque, hull] contexts=[theme] "
                               "effects=[views_test::Leak, views_test::Opaque]\n");
    CHECK(formatValues(world, boat, schema) == "class:boat: {oars: 2}\ncontext:theme: 5\nlocal:mass: 4\n"
                                               "local:opaque: (no fields)\neffect:leak: {rate: 6}\nticks:leak: 7\n");
}

TEST_CASE("the store table follows counts and memory") {
    support::MapStoreFactory factory{ODD};
    World world{factory};
    world.registerStore(MASS);
    world.registerStore(OPAQUE, StoreLayout::Pooled);
    world.registerStore(ODD);
    world.spawn(with(ODD, 1));
    CHECK(formatStores(world) == fmt::format("    count        bytes  layout  store\n"
                                             "        0            0  paged   mass\n"
                                             "        0            0  pooled  opaque\n"
                                             "        1            ?  custom  {}\n"
                                             "        1            0          (total)\n",
                                             ODD_TEXT));

    for (int mass = 0; mass < 5000; ++mass) {
        world.spawn(with(MASS, mass));
    }
    const std::string table = formatStores(world);
    std::size_t count = 0;
    std::size_t bytes = 0;
    std::istringstream{table.substr(table.find('\n'))} >> count >> bytes;
    CHECK(count == 5000);
    CHECK(bytes >= 5000 * sizeof(int));
    CHECK(bytes < 7000 * sizeof(int));
    CHECK_THAT(table, ContainsSubstring(fmt::format("5001  {:>11}          (total)", bytes)));
}

TEST_CASE("the schedule's graph shows which key keeps two systems apart") {
    static constexpr ComponentKey<int> PLACE{"place"};
    static constexpr ContextKey<int> WIND{"wind"};
    const auto idle = [](World&, float, std::uint64_t) {};
    PhaseSchedule schedule;
    schedule.addPhase("step");
    schedule.addSystem("step", "blow", idle).writes(PLACE, WIND);
    schedule.addSystem("step", "gone", idle).remove();
    schedule.addSystem("step", "sail", idle).reads(PLACE, WIND);
    schedule.addSystem("step", "look", idle).reads(PLACE);
    schedule.addSystem("step", "jump", idle).writes(PLACE);
    schedule.addSystem("step", "count", idle).reads();
    schedule.addSystem("step", idle);
    CHECK_THAT(formatGraphviz(schedule), ContainsSubstring(R"dot(
  subgraph cluster_p0 {
    label="step";
    p0s0 [label="1. blow", shape=ellipse];
    p0s2 [label="2. sail", shape=ellipse];
    p0s3 [label="3. look", shape=ellipse];
    p0s4 [label="4. jump", shape=ellipse];
    p0s5 [label="5. count", shape=ellipse];
    p0s6 [label="6. (unnamed)", shape=box];
  }
  p0 -> p0s0 [style=dotted];
  p0 -> p0s5 [style=dotted];
  p0s0 -> p0s2 [label="place, wind"];
  p0s0 -> p0s3 [label="place"];
  p0s2 -> p0s4 [label="place"];
  p0s3 -> p0s4 [label="place"];
  p0s4 -> p0s6 [style=dotted];
  p0s5 -> p0s6 [style=dotted];
}
)dot"));
}

TEST_CASE("the schedule's graph has phases, systems, flushes and dependencies") {
    const auto idle = [](World&, float, std::uint64_t) {};
    PhaseSchedule schedule;
    CHECK(formatGraphviz(schedule) == "digraph schedule {\n  node [shape=box];\n}\n");
    schedule.addPhase("late", {"early", "typo"}, /*flushAfter*/ true);
    schedule.addPhase("early", {"typo", "late"});
    schedule.addSystem("early", "move", idle);
    schedule.addSystem("early", idle);
    schedule.addSystem("late", "\"]; &lt;\\N\n", idle);
    CHECK(formatGraphviz(schedule) == R"dot(digraph schedule {
  node [shape=box];
  p0 [label="late\n1. \"\\\"]; &amp;lt;\\\\N\\n\"\l(then flush)\l"];
  p1 [label="early\n1. move\l2. (unnamed)\l"];
  p1 -> p0;
  p2 [label="typo\n(undeclared)", style=dashed];
  p2 -> p0;
  p2 -> p1;
  p0 -> p1;
}
)dot");
}

TEST_CASE("a schedule's graph shows inserted phases and how systems run, and leaves out removed ones") {
    const auto idle = [](World&, float, std::uint64_t) {};
    PhaseSchedule schedule;
    schedule.addPhase("a");
    schedule.addPhase("b");
    schedule.insertPhase("x", "a", "b");
    schedule.addSystem("x", "gone", idle).remove();
    schedule.addSystem("x", "build", idle).exclusive().runIf([](const World&) { return true; });
    CHECK_THAT(formatGraphviz(schedule),
               ContainsSubstring(R"(p2 [label="x\n1. build (exclusive) (conditional)\l"];)") &&
                   ContainsSubstring("p0 -> p2;") && ContainsSubstring("p2 -> p1;"));
}

TEST_CASE("a store's bytes cover its values, and are gone once it is emptied and shrunk") {
    World world;
    world.registerStore(MASS, GENERATE(StoreLayout::Paged, StoreLayout::Pooled));
    const auto bytesUsed = [&] {
        const std::string table = formatStores(world);
        std::size_t count = 0;
        std::size_t bytes = 0;
        std::istringstream{table.substr(table.find('\n'))} >> count >> bytes;
        return bytes;
    };
    for (int mass = 0; mass < 3000; ++mass) {
        world.spawn(with(MASS, mass));
    }
    CHECK(bytesUsed() >= 3000 * sizeof(int));
    world.query(MASS).each([&](EntityId id, int&) { world.deferDisposeEntity(id); });
    world.flush();
    world.shrinkToFit();
    CHECK(bytesUsed() == 0);
}

} // namespace views_test
