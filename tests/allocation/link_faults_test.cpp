#include "fuse.hpp"
#include "support/catch.hpp"

#include <gamekit/ecs/detail/validate.hpp>
#include <gamekit/gamekit.hpp>

#include <climits>
#include <iterator>
#include <new>
#include <utility>
#include <vector>

namespace link_faults_test {

using namespace gamekit;
using faults::fuse;

constexpr ComponentKey<int> MASS{"mass"};
constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};

/// Members of two shapes, so that each call needs pages of its own.
struct Game {
    Game() { schema.add(MASS).add(OWNED_BY).registerStores(world); }

    void link() {
        world.reparent(hand, hero);
        for (const EntityId coin : coins) {
            world.relate(coin, OWNED_BY, hand);
        }
    }

    Schema schema;
    Snapshot snapshot;
    World world;
    EntityId hero = world.spawn();
    EntityId hand;
    std::vector<EntityId> coins;
};

struct Call {
    const char* name;
    void (*prepare)(Game&);
    void (*call)(Game&);
};

void populate(Game& game, const Call& call) {
    game.hand = game.world.spawn(with(MASS, 1));
    for (int coin = 0; coin < 70; ++coin) {
        game.coins.push_back(game.world.spawn());
    }
    call.prepare(game);
}

void deferLinks(Game& g) {
    g.world.deferReparent(g.hand, g.hero);
    g.world.deferSetActive(g.hand, false);
    g.world.deferReparent(g.world.deferCreateEntity(), g.hand);
    for (const EntityId coin : g.coins) {
        g.world.deferRelate(coin, OWNED_BY, g.hand);
    }
}

void captureAndLose(Game& g) {
    g.link();
    g.schema.capture(g.world, g.snapshot);
    g.world.disposeEntity(g.hand);
    g.world.shrinkToFit();
}

constexpr Call CALLS[] = {
    {"reparent", [](Game&) {}, [](Game& g) { g.world.reparent(g.hand, g.hero); }},
    {"reparent an object", [](Game& g) { static_cast<void>(g.world.resolve(g.hand)); },
     [](Game& g) { g.world.reparent(g.hand, g.hero); }},
    {"resolve a child", [](Game& g) { g.link(); }, [](Game& g) { static_cast<void>(g.world.resolve(g.hand)); }},
    {"removeEntity", [](Game& g) { g.link(); }, [](Game& g) { g.world.removeEntity(g.hero); }},
    {"dispose a tree with hooks",
     [](Game& g) {
         g.link();
         g.world.resolve(g.hero)->addComponent(MASS, 1);
     },
     [](Game& g) { g.world.disposeEntity(g.hero); }},
    {"relate", [](Game&) {}, [](Game& g) { g.world.relate(g.hand, OWNED_BY, g.hero); }},
    {"flush", deferLinks, [](Game& g) { g.world.flush(); }},
    {"flush a cascade",
     [](Game& g) {
         deferLinks(g);
         g.world.deferDisposeEntity(g.hero);
     },
     [](Game& g) { g.world.flush(); }},
    {"restore", captureAndLose, [](Game& g) { g.schema.restore(g.world, g.snapshot); }},
};

TEST_CASE("a call on trees or relations that runs out of memory does nothing, or else all") {
    const Call& call = CALLS[GENERATE(range(std::size_t{0}, std::size(CALLS)))];
    INFO(call.name);
    Game unharmed;
    populate(unharmed, call);
    fuse = {faults::Fault::Allocation, INT_MAX};
    call.call(unharmed);
    const int allocations = INT_MAX - std::exchange(fuse.remaining, 0);
    CHECK(allocations > 0);
    for (int failing = 1; failing <= allocations; ++failing) {
        Game game;
        populate(game, call);
        const std::uint64_t before = game.schema.checksum(game.world);
        try {
            fuse.remaining = failing;
            call.call(game);
            fuse.remaining = 0;
        } catch (const std::bad_alloc&) {
            REQUIRE(game.schema.checksum(game.world) == before);
            call.call(game);
        }
        REQUIRE(game.schema.checksum(game.world) == unharmed.schema.checksum(unharmed.world));
        REQUIRE(detail::validate(game.world).empty());
        REQUIRE(game.world.sourcesOf(game.hand, OWNED_BY).size() ==
                unharmed.world.sourcesOf(unharmed.hand, OWNED_BY).size());
    }
}

} // namespace link_faults_test
