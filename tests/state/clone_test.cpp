#include "support/awkward_types.hpp"
#include "support/catch.hpp"
#include "support/map_store.hpp"

#include <gamekit/ecs/detail/validate.hpp>
#include <gamekit/gamekit.hpp>

#include <map>
#include <string>
#include <vector>

namespace clone_test {

using namespace gamekit;

constexpr ComponentKey<int> HP{"hp"};
constexpr ComponentKey<int> SPRITE{"sprite"};
constexpr ComponentKey<EntityId> AIM{"aim"};
constexpr ComponentKey<std::map<EntityId, std::string>> GRUDGES{"grudges"};

struct Game {
    explicit Game(IComponentStoreFactory* factory = nullptr)
        : owned{factory != nullptr ? std::make_unique<World>(*factory) : std::make_unique<World>()} {
        schema.add(HP).add(AIM).add(GRUDGES).ignore(SPRITE).ignoreObjects().registerStores(world);
        world.registerStore(SPRITE);
    }

    ~Game() {
        const std::string problem = detail::validate(world);
        INFO(problem);
        CHECK(problem.empty());
    }

    [[nodiscard]] std::vector<EntityId> childrenOf(EntityId parent) const {
        std::vector<EntityId> ids;
        for (const EntityId child : world.childrenOf(parent)) {
            ids.push_back(child);
        }
        return ids;
    }

    Schema schema;
    std::unique_ptr<World> owned;
    World& world = *owned;
};

/// A ship with two guns, in a fleet.
struct Fleet : Game {
    explicit Fleet(IComponentStoreFactory* factory = nullptr) : Game{factory} {
        world.reparent(ship, fleet);
        world.reparent(aft, ship);
        world.reparent(fore, ship);
        world.put(ship, GRUDGES, {{fore, "jammed"}, {enemy, "rammed"}});
        world.put(fore, AIM, ship);
        world.setSaveId(ship, "flagship");
    }

    EntityId enemy = world.spawn(with(HP, 1));
    EntityId fleet = world.spawn(with(HP, 2));
    EntityId fore = world.spawn(with(HP, 3));
    EntityId aft = world.spawn(with(HP, 4), with(AIM, enemy));
    EntityId ship = world.spawn(with(HP, 5), with(SPRITE, 6));
};

TEST_CASE("a clone is a new root with the whole subtree, whose inner references are its own") {
    support::MapStoreFactory factory{HP, AIM};
    Fleet game{GENERATE(false, true) ? &factory : nullptr};
    World& world = game.world;
    world.setActive(game.aft, false);
    const EntityId copy = game.schema.clone(world, game.ship);

    const std::vector<EntityId> guns = game.childrenOf(copy);
    REQUIRE(guns.size() == 2);
    CHECK(world.memberCount() == 8);
    CHECK(world.parentOf(copy) == EntityId{});
    CHECK(world.getRequired(guns[0], HP) == 4);
    CHECK(world.getRequired(guns[0], AIM) == game.enemy);
    CHECK(world.getRequired(guns[1], AIM) == copy);
    CHECK(world.getRequired(copy, GRUDGES) ==
          std::map<EntityId, std::string>{{guns[1], "jammed"}, {game.enemy, "rammed"}});
    CHECK(world.getRequired(game.ship, GRUDGES).contains(game.fore));
    CHECK_FALSE(world.isActive(guns[0]));
    CHECK(world.isActive(guns[1]));
    CHECK(world.get(copy, SPRITE) == nullptr);
    CHECK(world.saveIdOf(copy).empty());
}

TEST_CASE("a clone in another World has null for what stays behind") {
    Fleet from;
    Game to;
    const std::uint64_t before = from.schema.checksum(from.world);
    const EntityId copy = from.schema.clone(std::as_const(from.world), from.ship, to.world);
    const std::vector<EntityId> guns = to.childrenOf(copy);
    REQUIRE(guns.size() == 2);
    CHECK(to.world.getRequired(guns[0], AIM) == EntityId{});
    CHECK(to.world.getRequired(guns[1], AIM) == copy);
    CHECK(to.world.getRequired(copy, GRUDGES) == std::map<EntityId, std::string>{{guns[1], "jammed"}, {{}, "rammed"}});
    CHECK(from.schema.checksum(from.world) == before);
    CHECK(from.world.getRequired(from.schema.clone(from.world, from.aft, from.world), AIM) == from.enemy);
}

TEST_CASE("a clone's relations are references like any other") {
    static constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};
    Fleet game;
    Game other;
    game.schema.add(OWNED_BY).registerStores(game.world);
    game.schema.registerStores(other.world);
    game.world.relate(game.ship, OWNED_BY, game.enemy);
    game.world.relate(game.aft, OWNED_BY, game.fore);

    const EntityId abroad = game.schema.clone(game.world, game.ship, other.world);
    CHECK(other.world.targetOf(abroad, OWNED_BY) == EntityId{});
    CHECK(other.world.targetOf(other.childrenOf(abroad)[0], OWNED_BY) == other.childrenOf(abroad)[1]);

    const EntityId twin = game.schema.clone(game.world, game.ship);
    CHECK(game.world.targetOf(game.childrenOf(twin)[0], OWNED_BY) == game.childrenOf(twin)[1]);
    game.world.disposeEntity(game.enemy);
    CHECK(game.world.memberCount() == 1);
}

TEST_CASE("each of many clones of a plain member has what the member has at that moment") {
    Game game;
    World& world = game.world;
    const EntityId member = world.spawn(with(HP, 0), with(AIM, EntityId{}));
    const EntityId other = world.spawn(with(HP, 0));
    const auto cloneOf = [&](EntityId id) { return game.schema.clone(world, id); };
    int wrong = 0;
    for (int count = 0; count < 1500; ++count) {
        world.set(member, HP, count);
        world.set(member, AIM, count % 2 == 0 ? member : other);
        const EntityId copy = cloneOf(member);
        wrong +=
            world.getRequired(copy, HP) != count || world.getRequired(copy, AIM) != (count % 2 == 0 ? copy : other);
    }
    CHECK(wrong == 0);

    static_cast<void>(cloneOf(other));
    SECTION("a value that was added") {
        world.put(other, AIM, member);
        CHECK(world.getRequired(cloneOf(other), AIM) == member);
    }
    SECTION("a value that was removed") {
        world.removeComponent(other, HP);
        CHECK(world.get(cloneOf(other), HP) == nullptr);
    }
    SECTION("being switched off") {
        world.setActive(other, false);
        CHECK_FALSE(world.isActive(cloneOf(other)));
    }
    SECTION("a child") {
        world.reparent(member, other);
        CHECK(game.childrenOf(cloneOf(other)).size() == 1);
    }
    SECTION("an observer") {
        int seen = 0;
        const ScopedSubscription counting{world.onAdded(HP, [&](EntityId, int&) { ++seen; })};
        static_cast<void>(cloneOf(other));
        CHECK(seen == 1);
    }
    SECTION("another Schema in the same place") {
        game.schema = Schema{};
        game.schema.add(SPRITE).add(AIM).add(GRUDGES).ignore(HP);
        CHECK(world.get(cloneOf(other), HP) == nullptr);
    }
    SECTION("a store that the Schema doesn't list") {
        static constexpr ComponentKey<int> LATE{"late"};
        world.registerStore(LATE);
        CHECK_THROWS_AS(cloneOf(other), MissingRegistration);
    }
}

struct Witness {
    std::string* log;
    void onActivate(Entity& /*owner*/) const { *log += "active "; }
};
constexpr ComponentKey<Witness> WITNESS{"witness"};

TEST_CASE("a clone is dressed by its definition, once it is whole") {
    std::string log;
    Game game;
    Game other;
    Definitions definitions;
    definitions.define("gun").set(HP, 1).dress([&](Entity& gun) {
        log += "dressed ";
        gun.addComponent(WITNESS, &log);
    });
    definitions.define("ship").child("gun").child("gun");
    const EntityId ship = definitions.instantiate(game.world, "ship");
    definitions = {};

    World& to = GENERATE(false, true) ? other.world : game.world;
    to.onAdded(HP, [&](EntityId id, int&) { log += to.parentOf(id) ? "added " : "early "; });
    log.clear();
    const EntityId copy = game.schema.clone(game.world, ship, to);
    CHECK(log == "added added dressed dressed active active ");
    CHECK(to.definitionOf(copy) == std::string{"ship"});
}

TEST_CASE("a clone that is refused or fails changes nothing") {
    static constexpr ComponentKey<support::Throwing> FRAGILE{"fragile"};
    int fuse = 0;
    Fleet game;
    World& world = game.world;
    const std::uint64_t before = game.schema.checksum(world);
    const auto clone = [&] { return game.schema.clone(world, game.ship); };
    SECTION("a dead id") {
        CHECK_THROWS_AS(game.schema.clone(world, EntityId{}), StaleHandle);
        CHECK_THROWS_AS(game.schema.clone(world, Fleet{}.ship), StaleHandle);
    }
    SECTION("under the guard") {
        world.query(HP).each([&](int&) { CHECK_THROWS_AS(clone(), InvalidOperation); });
    }
    SECTION("no room for all") {
        REQUIRE(world.resize(7));
        CHECK_THROWS_AS(clone(), CapacityExceeded);
    }
    SECTION("a World without the stores") {
        World bare;
        CHECK_THROWS_AS(game.schema.clone(world, game.ship, bare), MissingRegistration);
    }
    SECTION("a copy or a move that throws") {
        Schema wider = game.schema;
        wider.add(FRAGILE).registerStores(world);
        world.put(game.fore, FRAGILE, support::Throwing{fuse});
        for (const int step : {1, 2}) {
            fuse = step;
            CHECK_THROWS_AS(wider.clone(world, game.ship), support::Boom);
        }
        game.schema.ignore(FRAGILE);
    }
    CHECK(game.schema.checksum(world) == before);
}

TEST_CASE("a chain 100,000 deep is cloned", "[slow]") {
    Game game;
    World& world = game.world;
    const EntityId top = world.spawn(with(AIM, EntityId{}));
    EntityId leaf = top;
    for (int level = 1; level < 100'000; ++level) {
        const EntityId child = world.spawn(with(AIM, leaf));
        world.reparent(child, std::exchange(leaf, child));
    }
    static_cast<void>(game.schema.clone(world, top));
    int wrong = 0;
    world.query(AIM).each([&](EntityId id, EntityId above) { wrong += above != world.parentOf(id) ? 1 : 0; });
    CHECK(wrong == 0);
    CHECK(world.memberCount() == 200'000);
}

} // namespace clone_test
