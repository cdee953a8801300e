#include "fixture.hpp"

#include <gamekit/state/detail/snapshot/snapshot_data.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace objects_rollback_test {

using namespace objects_fixture;

/// Says what happens to it.
struct Diary {
    static inline std::string lines;

    void onAttach(Entity& /*owner*/) const { note("attach"); }
    void onActivate(Entity& /*owner*/) const { note("activate"); }
    void onDeactivate(Entity& /*owner*/) const { note("deactivate"); }
    void onDetach(Entity& /*owner*/) const { note("detach"); }
    void onContextChanged(const ContextKeyBase& key) const { note(std::string{key.label()}); }
    void note(const std::string& what) const { lines += what + " " + std::to_string(number) + "; "; }

    int number = 0;
};

struct Aura {
    int strength = 1;
};

/// Gives its owner an effect for as long as it is active.
struct Totem {
    void onActivate(Entity& owner) { aura = owner.addEffect(Aura{}); }
    void onDeactivate(Entity& owner) const { owner.effects().remove(aura); }

    EffectHandle aura = {};
};

class Fort : public Entity {
public:
    Fort() : gun{&addComponent(GUN, {.ammo = 6, .target = {}})} { addEffect(Aura{2}, 5); }

    Gun* gun;
    int walls[2] = {1, 1};
    int wallSum = 2;
};

struct Engine {
    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine() = default;

    std::string name;
    std::unique_ptr<int> sound;
};

struct Flash {
    int* endings;

    void onDispose(Entity& /*owner*/) const { ++*endings; }
};

constexpr ComponentKey<Diary> DIARY{"diary"};
constexpr ComponentKey<Diary> JOURNAL{"journal"};
constexpr ComponentKey<Totem> TOTEM{"totem"};
constexpr ComponentKey<Engine> ENGINE{"engine"};
constexpr ComponentKey<int> SPRITE{"sprite"};

} // namespace objects_rollback_test

template <>
inline constexpr auto gamekit::fields<objects_rollback_test::Totem> =
    std::tuple{transient(&objects_rollback_test::Totem::aura)};

template <>
inline constexpr auto gamekit::fields<objects_rollback_test::Fort> =
    std::tuple{transient(&objects_rollback_test::Fort::gun), field("walls", &objects_rollback_test::Fort::walls),
               transient(&objects_rollback_test::Fort::wallSum)};

template <>
inline constexpr auto gamekit::fields<objects_rollback_test::Engine> =
    std::tuple{field("name", &objects_rollback_test::Engine::name), transient(&objects_rollback_test::Engine::sound)};

namespace objects_rollback_test {

struct FullGame : Game {
    FullGame() {
        schema.add(DIARY).add(JOURNAL).add(TOTEM).add(ENGINE).addEffect<Aura>("aura").addClass<Fort>("fort");
        schema.ignore(SPRITE).ignoreEffect<Flash>().registerStores(world);
    }
};

std::vector<std::optional<std::uint32_t>> ticksOf(Entity& entity) {
    std::vector<std::optional<std::uint32_t>> ticks;
    for (const EffectHandle& effect : entity.effects().list()) {
        ticks.push_back(effect.remainingTicks());
    }
    return ticks;
}

TEST_CASE("A survivor keeps its object and its components' addresses, and gets its values back with no hook") {
    FullGame game;
    Ship& ship = game.launch(1);
    Gun& gun = ship.addComponent(GUN, {.ammo = 3, .target = {}});
    ship.addComponent(DIARY, 1);
    ship.addComponent(SPRITE, 1);
    ship.setContext(TEAM, 7);
    const EffectHandle poison = ship.addEffect(Poison{2}, 3);
    const Snapshot before = game.capture();

    gun.ammo = 0;
    ship.fuel = 0;
    *ship.getComponent(SPRITE) = 2;
    *ship.getContext(TEAM) = 8;
    ship.effects().tick(0);
    CHECK(game.checksum() != game.schema.checksum(before));
    Diary::lines.clear();
    game.schema.restore(game.world, before);

    CHECK(&game.ship(1) == &ship);
    CHECK(ship.getComponent(GUN) == &gun);
    CHECK(gun.ammo == 3);
    CHECK(ship.fuel == 99);
    CHECK(*ship.getContext(TEAM) == 7);
    CHECK(*ship.getComponent(SPRITE) == 2);
    CHECK(poison.remainingTicks() == 3U);
    CHECK(Diary::lines.empty());
    CHECK(game.checksum() == game.schema.checksum(before));
}

TEST_CASE("A member comes back whole, whatever its hooks write") {
    FullGame game;
    FullGame other;
    Ship& ship = game.launch(1);
    ship.addComponent(GUN, {.ammo = 3, .target = game.world.idOf(game.launch(2))});
    ship.addComponent(SHIELD, {.mark = 11, .charge = 5});
    ship.addComponent(ENGINE).name = "ion";
    ship.setContext(TEAM, 7);
    ship.addEffect(Poison{2}, 3);
    ship.addEffect(Aura{4});
    ship.addEffect(Poison{5}, 9);

    const Way way = GENERATE(Way::Restore, Way::OtherWorld, Way::Wire, Way::Save);
    Game& to = way == Way::Restore ? game : other;
    carry(way, game, to);

    Ship& back = to.ship(1);
    CHECK(back.state() == EntityState::Active);
    CHECK(back.fuel == 99);
    CHECK(to.world.getRequiredContext(WAKINGS) == 2);
    CHECK(back.getComponent(GUN)->ammo == 3);
    CHECK(back.getComponent(GUN)->target == to.world.idOf(to.ship(2)));
    CHECK(back.getComponent(SHIELD)->wakings == 1);
    CHECK(back.getComponent(SHIELD)->listening.isActive());
    CHECK(back.getComponent(ENGINE)->name == "ion");
    CHECK(*back.getContext(TEAM) == 7);
    CHECK(ticksOf(back) == std::vector<std::optional<std::uint32_t>>{3, std::nullopt, 9});
    CHECK(*to.world.get(back, HP) == 100);
    back.effects().tick(0);
    CHECK(*to.world.get(back, HP) == 93);
}

TEST_CASE("Parts that have come since go, and those that have gone come back in their order") {
    FullGame game;
    Ship& parent = game.launch(1);
    Ship& ship = game.launch(2);
    ship.reparent(parent);
    ship.addComponent(DIARY, 1);
    ship.addComponent(JOURNAL, 2);
    parent.setContext(TEAM, 1);
    const Snapshot before = game.capture();

    ship.removeComponent(DIARY);
    ship.addComponent(GUN);
    parent.removeContext(TEAM);
    Diary::lines.clear();
    game.schema.restore(game.world, before);
    CHECK(Diary::lines == "attach 1; activate 1; team 1; team 2; ");
    CHECK(ship.getComponent(GUN) == nullptr);
    CHECK(*ship.getContext(TEAM) == 1);
    CHECK_FALSE(diff(before, game.capture()));
}

TEST_CASE("Children come back attached after their parents, with their values in place") {
    FullGame game;
    Ship& child = game.launch(2);
    Ship& parent = game.launch(1);
    Ship& off = game.launch(3);
    child.reparent(parent);
    off.reparent(child);
    off.setActive(false);
    for (Ship* const each : {&parent, &child, &off}) {
        each->addComponent(DIARY, each->mark);
    }
    const Snapshot before = game.capture();
    parent.dispose();
    Diary::lines.clear();
    game.schema.restore(game.world, before);
    CHECK(Diary::lines == "attach 2; attach 3; activate 1; activate 2; ");
    CHECK(game.ship(3).parent() == &game.ship(2));
    CHECK(game.ship(3).state() == EntityState::Attached);
}

TEST_CASE("The members of a detached subtree are still owed their onAttach, and others are not") {
    FullGame game;
    FullGame other;
    Ship& hull = game.launch(2);
    hull.reparent(game.launch(1));
    const EntityId deck = game.world.spawn();
    game.world.reparent(deck, hull);
    game.launch(3).addComponent(DIARY, 3);
    game.world.reparent(game.ship(3), deck);
    hull.detach();
    game.launch(4).addComponent(DIARY, 4);
    game.ship(4).reparent(game.ship(3));
    const Snapshot owed = game.capture();

    const Way way = GENERATE(Way::Restore, Way::OtherWorld, Way::Wire, Way::Save);
    Game& to = way == Way::Restore ? game : other;
    carry(way, game, to);
    Diary::lines.clear();
    to.ship(2).activate();
    CHECK(Diary::lines == "attach 3; activate 3; activate 4; ");

    game.ship(2).setActive(true);
    game.ship(2).deactivate();
    const Snapshot attached = game.capture();
    game.schema.restore(game.world, owed);
    CHECK(game.ship(3).state() == EntityState::Detached);
    CHECK_FALSE(diff(owed, game.capture()));
    game.schema.restore(game.world, attached);
    CHECK(game.ship(3).state() == EntityState::Attached);
}

TEST_CASE("Whether a child is attached is in the checksum and in a diff") {
    FullGame game;
    const EntityId dock = game.world.spawn();
    const EntityId hull = game.world.spawn();
    game.world.reparent(game.world.spawn(), hull);
    game.world.reparent(hull, dock);
    game.world.resolve(hull)->detach();
    const Snapshot owed = game.capture();
    CHECK(game.checksum() == game.schema.checksum(owed));
    game.world.setActive(hull, true);
    game.world.setActive(hull, false);
    CHECK(game.checksum() != game.schema.checksum(owed));
    CHECK(diff(owed, game.capture()).value().field == "attached");
}

TEST_CASE("A save's detached child of an attached parent is attached, and the wire refuses one") {
    FullGame game;
    game.format.load(game.world, R"({"gamekit": 2, "version": 1, "entities": [
        {"ref": 1, "active": false}, {"ref": 2, "parent": 1}, {"saveId": "low", "parent": 2, "attached": false},
        {"saveId": "high", "parent": 1, "attached": false}]})");
    const EntityId low = game.world.findBySaveId("low");
    CHECK(game.world.resolve(low)->state() == EntityState::Attached);
    CHECK(game.world.resolve(game.world.findBySaveId("high"))->state() == EntityState::Detached);

    Snapshot snapshot = game.capture();
    const_cast<detail::SnapshotData&>(detail::dataOf(snapshot)).objects.detached[0] = low.index();
    CHECK_THAT(game.wire.tryDecode(game.wire.encode(snapshot), snapshot).message(),
               Catch::Matchers::Contains("not below a detached parent"));
}

TEST_CASE("An effect that a restore takes away does no damage, and one that ended does it again") {
    FullGame game;
    int flashes = 0;
    Ship& ship = game.launch(1);
    ship.addEffect(Poison{1}, 1);
    const Snapshot before = game.capture();
    ship.effects().tick(0);
    CHECK(*game.world.get(ship, HP) == 89);
    ship.addEffect(Poison{3});
    ship.addEffect(Flash{&flashes});
    game.launch(2).addEffect(Poison{3});
    game.ship(2).addEffect(Flash{&flashes});

    Poison::endings = 0;
    game.schema.restore(game.world, before);
    CHECK(Poison::endings == 0);
    CHECK(flashes == 1);
    CHECK(ship.effects().size() == 2);
    CHECK(*game.world.get(ship, HP) == 100);
    ship.effects().tick(0);
    CHECK(*game.world.get(ship, HP) == 89);
    ship.dispose();
}

TEST_CASE("A hook that adds an effect finds the one that came back, and can end it") {
    FullGame game;
    FullGame other;
    Ship& ship = game.launch(1);
    ship.addEffect(Aura{9}, 4);
    ship.addComponent(TOTEM);

    const Way way = GENERATE(Way::Restore, Way::Wire, Way::Save);
    Game& to = way == Way::Restore ? game : other;
    carry(way, game, to);
    CHECK(to.ship(1).effects().size() == 2);
    const Snapshot active = to.capture();
    to.ship(1).deactivate();
    CHECK(ticksOf(to.ship(1)) == std::vector<std::optional<std::uint32_t>>{4});

    to.schema.restore(to.world, active);
    CHECK_FALSE(diff(active, to.capture()));
    to.ship(1).deactivate();
    CHECK(ticksOf(to.ship(1)) == std::vector<std::optional<std::uint32_t>>{4});
}

TEST_CASE("What a constructor adds is there once, with the captured values") {
    FullGame game;
    FullGame other;
    const auto fort = makeEntity<Fort>();
    game.world.setSaveId(game.world.adoptEntity(fort), "fort");
    fort->activate();
    fort->gun->ammo = 2;
    fort->walls[1] = 8;
    const int ticks = GENERATE(2, 5);
    for (int tick = 0; tick < ticks; ++tick) {
        fort->effects().tick(0);
    }
    carry(GENERATE(Way::Wire, Way::Save), game, other);
    auto& back = dynamic_cast<Fort&>(*other.world.resolve(other.world.findBySaveId("fort")));
    CHECK(back.gun == back.getComponent(GUN));
    CHECK(back.gun->ammo == 2);
    CHECK(back.walls[1] == 8);
    CHECK(ticksOf(back) == ticksOf(*fort));
}

TEST_CASE("A survivor's cache goes back with its fields, and what can't be copied stays") {
    FullGame game;
    const auto fort = makeEntity<Fort>();
    game.world.adoptEntity(fort);
    Engine& engine = fort->addComponent(ENGINE);
    const Snapshot before = game.capture();
    fort->walls[0] = 5;
    fort->wallSum = 6;
    engine.name = "later";
    engine.sound = std::make_unique<int>(4);
    game.schema.restore(game.world, before);
    CHECK(fort->wallSum == 2);
    CHECK(engine.name.empty());
    CHECK(*engine.sound == 4);
}

TEST_CASE("A snapshot with objects is a value, which outlives its World and its Schema") {
    std::optional<Snapshot> copy;
    std::uint64_t checksum = 0;
    {
        FullGame game;
        game.launch(1).addComponent(ENGINE).name = "a name that is too long for a small string";
        const Snapshot original = game.capture();
        copy = original;
        checksum = game.checksum();
    }
    FullGame game;
    game.schema.restore(game.world, *copy);
    CHECK(game.checksum() == checksum);
    CHECK_THROWS_AS(Game{}.schema.checksum(*copy), InvalidOperation);
}

TEST_CASE("A diff names the part, the field and the ticks") {
    FullGame game;
    Ship& ship = game.launch(1);
    ship.addComponent(GUN);
    ship.addEffect(Aura{}, 3);
    const Snapshot before = game.capture();
    const auto differenceAfter = [&](auto change) {
        change();
        const std::string message = diff(before, game.capture()).value().message();
        CHECK(game.checksum() != game.schema.checksum(before));
        game.schema.restore(game.world, before);
        return message.substr(message.find(", ") + 2);
    };
    CHECK(differenceAfter([&] { ship.fuel = 1; }) == R"("ship".fuel: 99 vs 1)");
    CHECK(differenceAfter([&] { ship.getComponent(GUN)->ammo = 1; }) == R"("gun".ammo: 0 vs 1)");
    CHECK(differenceAfter([&] { ship.effects().tick(0); }) == R"(ticks left of effect "aura": 3 vs 2)");
    CHECK(differenceAfter([&] { ship.addEffect(Poison{}); }) == R"(object: (absent) vs effect "poison")");
    CHECK(differenceAfter([&] { ship.listening.cancel(); }) ==
          R"(listener: number 1 to "blast", from class "ship" vs (absent))");
}

TEST_CASE("A clone has the class, the parts and listeners of its own, and references within it lead to copies") {
    FullGame game;
    Ship& ship = game.launch(1);
    Ship& escort = game.launch(2);
    escort.reparent(ship);
    ship.addComponent(GUN, {.ammo = 3, .target = game.world.idOf(escort)});
    escort.addComponent(SHIELD, {.mark = 12});
    escort.addEffect(Poison{}, 4);

    const EntityId id = game.schema.clone(game.world, ship);
    auto& copy = dynamic_cast<Ship&>(*game.world.resolve(id));
    auto& escortCopy = dynamic_cast<Ship&>(*game.world.resolve(copy.getComponent(GUN)->target));
    CHECK(escortCopy.parent() == &copy);
    CHECK(copy.fuel == ship.fuel);
    CHECK(escortCopy.getComponent(SHIELD)->wakings == 1);
    CHECK(ticksOf(escortCopy) == ticksOf(escort));
    CHECK(game.blast() == std::vector{1, 2, 12, 1, 2, 12});
    copy.dispose();
    CHECK(game.blast() == std::vector{1, 2, 12});
}

TEST_CASE("SyncTest passes with objects, and names a class's field that a step draws from outside") {
    FullGame game;
    int outside = 0;
    bool cheats = false;
    SyncTest test{game.schema, game.world, 4, [&](std::uint64_t tick) {
                      const int mark = static_cast<int>(tick);
                      game.launch(mark).addComponent(SHIELD, {.mark = 100 + mark});
                      game.ship(mark).addEffect(Poison{}, 2);
                      game.ship(mark).fuel += cheats ? ++outside : 0;
                      if (tick >= 3) {
                          game.ship(mark - 3).dispose();
                          game.ship(mark - 1).setActive(tick % 2 == 0);
                          game.ship(mark - 2).setActive(true);
                      }
                      game.world.events().publish(BLAST, 1);
                      for (const EntityPtr& member : game.world.entities()) {
                          member->effects().tick(0);
                      }
                  }};
    for (int tick = 0; tick < 20; ++tick) {
        const std::optional<Desync> desync = test.step();
        INFO((desync ? desync->difference.message() : ""));
        REQUIRE_FALSE(desync);
    }
    cheats = true;
    CHECK(test.step().value().difference.field == "fuel");
}

} // namespace objects_rollback_test
