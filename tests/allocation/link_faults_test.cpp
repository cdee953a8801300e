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

/// One list that is long enough to be cut into runs, and many short ones on another page.
template <class Relate>
void relateMany(Game& g, Relate relate) {
    for (int number = 0; number < 1500; ++number) {
        relate(g.world.spawn(), number % 3 != 0 ? g.hand : g.world.spawn(with(MASS, 2)));
    }
}

void captureAndRetarget(Game& g) {
    relateMany(g, [&](EntityId source, EntityId target) { g.world.relate(source, OWNED_BY, target); });
    g.schema.capture(g.world, g.snapshot);
    for (const EntityId source : g.world.sourcesOf(g.hand, OWNED_BY)) {
        g.world.relate(source, OWNED_BY, g.hero);
    }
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
    {"restore other targets", captureAndRetarget, [](Game& g) { g.schema.restore(g.world, g.snapshot); }},
    {"flush many",
     [](Game& g) {
         relateMany(g, [&](EntityId source, EntityId target) { g.world.deferRelate(source, OWNED_BY, target); });
     },
     [](Game& g) { g.world.flush(); }},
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

TEST_CASE("what is reserved for sources is enough, however they are shared among targets") {
    const std::uint32_t targets = GENERATE(1U, 3U, 40U, 1000U);
    detail::SourceLists lists;
    for (std::uint32_t target = 0; target < targets; ++target) {
        lists.prepareTarget(target);
    }
    std::uint32_t listed = 0;
    for (std::uint32_t round = 0; round < 400; ++round) {
        const std::uint32_t count = round % 50 == 49 ? 2000 : round % 7;
        lists.reserve(count, listed);
        fuse = {faults::Fault::Allocation, INT_MAX};
        for (const std::uint32_t end = listed + count; listed < end; ++listed) {
            lists.add(listed % targets, detail::IdBits::make(listed * 7919 % 65521, 1));
        }
        REQUIRE(std::exchange(fuse.remaining, 0) == INT_MAX);
    }
}

} // namespace link_faults_test
