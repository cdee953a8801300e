#include "fixture.hpp"

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace objects_files_test {

using namespace objects_fixture;
using Catch::Matchers::Contains;

struct Flash {};

class Panel : public Entity {};

constexpr ComponentKey<int> SPRITE{"sprite"};

std::string saveWith(const std::string& entity) {
    return R"({"gamekit": 2, "version": 1, "contexts": {"heard": [], "wakings": 0}, "entities": [{"saveId": "1", )" +
           entity + "}]}";
}

TEST_CASE("A save lists an object's parts in their order") {
    Game game;
    Ship& ship = game.launch(1);
    ship.addEffect(Poison{2}, 3);
    ship.addComponent(GUN, {.ammo = 3, .target = game.world.idOf(ship)});
    ship.setContext(TEAM, 7);
    CHECK_THAT(
        game.format.save(game.world),
        Contains(R"("gamekit": 2)") &&
            Contains(
                R"("object": [{"class": "ship", "value": {"mark": 1, "fuel": 99}, "listeners": [{"event": "blast"}]}, )"
                R"({"context": "team", "value": 7}, {"local": "gun", "value": {"ammo": 3, "target": 1}}, )"
                R"({"effect": "poison", "value": {"dose": 2}, "ticks": 3}]})"));
}

TEST_CASE("A typed object may be in any order, and what it leaves out has its default") {
    Game game;
    game.format.load(game.world,
                     saveWith(R"("object": [{"effect": "poison"}, {"class": "ship", "value": {"mark": 4}}])"));
    CHECK(game.ship(1).fuel == 100);
    CHECK(game.ship(1).effects().size() == 1);
    CHECK(game.blast() == std::vector{4});
}

TEST_CASE("A save with a bad object is refused with the cause, and changes nothing") {
    Game game;
    Ship& ship = game.launch(1);
    const std::uint64_t before = game.checksum();
    const auto [object, cause] = GENERATE(table<const char*, const char*>({
        {R"([{"class": "shp"}])", R"(unknown class "shp")"},
        {R"([{"class": "ship"}, {"effect": "burn"}])", R"(unknown effect "burn")"},
        {R"([{"local": "team"}])", R"(unknown component "team")"},
        {R"([{"local": "gun"}, {"local": "gun"}])", "already has"},
        {R"([{"local": "gun", "effect": "poison"}])", "an object of its own"},
        {R"([{"value": 1}])", "needs one of the keys"},
        {R"([{"local": "gun", "ticks": 1}])", "only an effect"},
        {R"([{"effect": "poison", "ticks": 0}])", "at least 1"},
        {R"([{"effect": "poison", "valeu": {}}])", "valeu"},
        {R"([{"class": "ship", "listeners": [{"event": "blast", "from": "onTick"}]}])", "onActivate"},
        {R"({"class": "ship"})", "an array"},
    }));
    const std::string text = saveWith(std::string{R"("object": )"} + object);
    CHECK_THAT(game.format.tryLoad(game.world, text).message(), Contains(cause) && Contains("entities[0].object"));
    Game empty;
    CHECK_THROWS_AS(game.format.loadInto(empty.world, text), LoadError);
    CHECK(&game.ship(1) == &ship);
    CHECK(game.checksum() == before);
}

TEST_CASE("A part brings its objects, whose listeners come last and in their order") {
    Game game;
    game.launch(2).reparent(game.launch(1));
    game.ship(1).addComponent(SHIELD, {.mark = 11});
    Game other;
    other.launch(3);
    other.format.loadInto(other.world, game.format.save(game.world, std::vector{game.world.idOf(game.ship(1))}));
    CHECK(other.blast() == std::vector{3, 1, 2, 11});
    CHECK(other.ship(2).fuel == game.ship(2).fuel);
}

TEST_CASE("A peer without a class or an effect refuses the bytes by name") {
    Game game;
    game.schema.addEffect<Flash>("flash");
    Snapshot snapshot;
    CHECK_THAT(Game{}.wire.tryDecode(game.wire.encode(game.capture()), snapshot).message(),
               Contains("the effect \"flash\""));
}

void define(Game& game) {
    game.schema.ignore(SPRITE).ignoreEffect<Flash>().ignoreClass<Panel>();
    game.definitions.define("hull").set(HP, 5).setLocal(GUN, {.ammo = 1, .target = {}}).addEffect(Flash{});
    game.definitions.define("label").setClass<Panel>().setLocal(SPRITE, 4);
    game.definitions.define("raider")
        .extends("hull")
        .setClass<Ship>()
        .setLocal(GUN, {.ammo = 9, .target = {}})
        .addEffect(Poison{0}, 1)
        .namedChild("label", "label")
        .dress([](Entity& entity) { entity.addComponent(SHIELD, {.mark = 8, .charge = 50}); });
}

TEST_CASE("A definition gives a class, local components and effects, also deferred") {
    Game game;
    define(game);
    const EntityId id = GENERATE(false, true) ? game.definitions.deferInstantiate(game.world, "raider")
                                              : game.definitions.instantiate(game.world, "raider");
    game.world.flush();
    auto& ship = dynamic_cast<Ship&>(*game.world.resolve(id));
    CHECK(ship.getComponent(GUN)->ammo == 9);
    CHECK(ship.effects().size() == 2);
    CHECK(game.blast() == std::vector{0, 8});
    CHECK(*dynamic_cast<Panel&>(*ship.children().begin()).getComponent(SPRITE) == 4);
}

TEST_CASE("A member comes back with its definition's view, and without the state that it had lost") {
    Game game;
    Game other;
    define(game);
    define(other);
    game.world.setSaveId(game.definitions.instantiate(game.world, "raider"), "1");
    game.ship(1).effects().tick(0);
    const bool shielded = GENERATE(false, true);
    game.ship(1).getComponent(SHIELD)->charge = 2;
    if (!shielded) {
        game.ship(1).removeComponent(SHIELD);
    }
    const Way way = GENERATE(Way::Restore, Way::Wire, Way::Save);
    Game& to = way == Way::Restore ? game : other;
    carry(way, game, to);
    Ship& ship = to.ship(1);
    CHECK(ship.effects().size() == 1);
    CHECK((shielded ? ship.getComponent(SHIELD)->charge == 2 : ship.getComponent(SHIELD) == nullptr));
    CHECK(to.blast().size() == (shielded ? 2U : 1U));
    CHECK(*dynamic_cast<Panel&>(*ship.children().begin()).getComponent(SPRITE) == 4);
}

TEST_CASE("A save says so if a member has lost all that it was given") {
    Game game;
    Definition trap = game.definitions.define("trap");
    GENERATE(false, true) ? trap.setLocal(GUN, {}) : trap.dress([](Entity& entity) { entity.addComponent(GUN); });
    game.world.setSaveId(game.definitions.instantiate(game.world, "trap"), "trap");
    const auto member = [&] { return game.world.resolve(game.world.findBySaveId("trap")); };
    member()->removeComponent(GUN);
    for (int time = 0; time < 2; ++time) {
        carry(Way::Save, game, game);
        CHECK(member()->getComponent(GUN) == nullptr);
    }
}

TEST_CASE("A save that says nothing of an object gets what the definition gives") {
    Game game;
    define(game);
    game.format.load(game.world, saveWith(R"("definition": "raider")"));
    CHECK(game.ship(1).getComponent(GUN)->ammo == 9);
    CHECK(game.ship(1).getComponent(SHIELD)->charge == 50);
    game.format.load(game.world, saveWith(R"("definition": "raider", "object": [{"local": "gun"}])"));
    CHECK(game.ship(1).getComponent(GUN)->ammo == 9);
    CHECK(game.ship(1).getComponent(SHIELD) == nullptr);
}

TEST_CASE("Peers whose definitions give other parts are told apart") {
    Game game;
    Game other;
    game.definitions.define("trap").addEffect(Poison{1}, 2);
    other.definitions.define("trap").addEffect(Poison{1}, 3);
    CHECK_THAT(other.wire.checkFingerprint(game.wire.fingerprint()).message(), Contains("\"trap\""));
}

/// Stands for an engine that keeps a byte for each ship.
struct GameWithEngine : Game {
    GameWithEngine() {
        schema.addExternal(
            "engine", [this](const World&, std::vector<std::byte>& out) { out.assign(bytes.begin(), bytes.end()); },
            [this](World& loaded, std::span<const std::byte> in) {
                if (in.size() > 3) {
                    throw std::runtime_error{"too many bodies"};
                }
                bytes.assign(in.begin(), in.end());
                wakingsAtLoad = loaded.getRequiredContext(WAKINGS);
                return in.size() != 3;
            });
    }

    std::vector<std::byte> bytes;
    int wakingsAtLoad = 0;
};

TEST_CASE("An external is state, and loads last") {
    GameWithEngine game;
    GameWithEngine other;
    game.launch(1);
    game.bytes = {std::byte{0xA0}, std::byte{0x0F}};
    carry(GENERATE(Way::OtherWorld, Way::Wire, Way::Save), game, other);
    CHECK(other.bytes == game.bytes);
    CHECK(other.wakingsAtLoad == 1);
    CHECK_THAT(game.format.save(game.world), Contains(R"("engine": "a00f")"));

    const Snapshot before = game.capture();
    game.bytes[1] = std::byte{1};
    CHECK(game.checksum() != game.schema.checksum(before));
    CHECK(diff(before, game.capture()).value().message() == R"(World, "engine"[1]: 15 vs 1)");
}

TEST_CASE("An external that refuses its bytes is named, and the World has the rest") {
    GameWithEngine game;
    GameWithEngine other;
    game.launch(1);
    const bool throws = GENERATE(false, true);
    game.bytes.resize(throws ? 4 : 3);
    CHECK_THAT(other.format.tryLoad(other.world, game.format.save(game.world)).message(),
               Contains("\"engine\" refused") && Contains(throws ? "too many bodies" : "3 bytes;"));
    CHECK(other.ship(1).fuel == 99);
    CHECK_THROWS_AS(other.schema.restore(other.world, game.capture()), LoadError);
}

TEST_CASE("A save without an external gives it no bytes, and one with an unknown one is refused") {
    GameWithEngine game;
    game.bytes.resize(1);
    Game plain;
    CHECK_THAT(plain.format.tryLoad(plain.world, game.format.save(game.world)).message(),
               Contains("unknown external \"engine\""));
    game.format.load(game.world, plain.format.save(plain.world));
    CHECK(game.bytes.empty());
    CHECK_THAT(
        game.format
            .tryLoad(game.world, R"({"gamekit": 2, "version": 1, "entities": [], "externals": {"engine": "abc"}})")
            .message(),
        Contains("hexadecimal"));
}

} // namespace objects_files_test
