#include "support/catch.hpp"

#include <gamekit/gamekit.hpp>

#include <cstddef>
#include <memory>

namespace departures_test {

using namespace gamekit;

constexpr ComponentKey<int> HP{"hp"};

TEST_CASE("disposing a member from the observer of its own removal does nothing") {
    World world;
    world.registerStore(HP);
    world.onRemoved(HP, [&](EntityId id, int& /*hp*/) { world.disposeEntity(id); });
    const EntityPtr removed = world.removeEntity(world.spawn(with(HP, 1)));
    CHECK(removed->state() == EntityState::Detached);
    CHECK(world.memberCount() == 0);
}

TEST_CASE("a pending disposal by object follows it to a new id, and one by id does not") {
    World world;
    const EntityPtr byObject = world.createEntity();
    const EntityPtr byId = world.createEntity();
    world.deferDisposeEntity(byObject);
    world.deferDisposeEntity(world.idOf(byId));
    CHECK(world.isPendingDispose(byId));
    CHECK(world.isPendingDispose(world.adoptEntity(world.removeEntity(byObject))));
    CHECK_FALSE(world.isPendingDispose(world.adoptEntity(world.removeEntity(byId))));
    world.flush();
    CHECK(byObject->state() == EntityState::Disposed);
    CHECK(world.owns(byId));
}

TEST_CASE("isPendingDispose follows the relations that dispose, through parents and round a cycle") {
    static constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};
    static constexpr RelationKey AIMS_AT{"aimsAt"};
    World world;
    world.registerRelation(OWNED_BY);
    world.registerRelation(AIMS_AT);
    const EntityId hero = world.spawn();
    const EntityId hand = world.spawn();
    const EntityId sword = world.spawn();
    const EntityId gem = world.spawn();
    const EntityId archer = world.spawn();
    world.reparent(hand, hero);
    world.relate(hand, OWNED_BY, hero);
    world.relate(sword, OWNED_BY, hand);
    world.reparent(gem, sword);
    world.relate(archer, AIMS_AT, hero);
    world.relate(archer, OWNED_BY, archer);

    const bool removing = GENERATE(false, true);
    removing ? void(world.deferRemoveEntity(hero)) : world.deferDisposeEntity(hero);
    CHECK(world.isPendingDispose(hand) == !removing);
    CHECK(world.isPendingDispose(gem));
    CHECK_FALSE(world.isPendingDispose(archer));
    world.flush();
    CHECK(world.memberCount() == 1);
}

TEST_CASE("a closure that dies with a member's scope finds that member's children") {
    static constexpr EventKey<int> HIT{"hit"};
    struct Watcher {
        void onActivate(Entity& /*owner*/) const {
            const auto count = [*this](void*) { *children = watched->children().size(); };
            watched->events().on(HIT, [last = std::shared_ptr<void>{nullptr, count}](int) {});
        }

        Entity* watched;
        std::size_t* children;
    };
    static constexpr ComponentKey<Watcher> WATCHER{"watcher"};
    std::size_t children = 0;
    World world;
    const EntityId parent = world.spawn();
    world.reparent(world.spawn(), parent);
    const EntityPtr view = makeEntity();
    view->addComponent(WATCHER, Watcher{world.resolve(parent), &children});
    view->activate();
    world.disposeEntity(parent);
    CHECK(children == 1);
}

} // namespace departures_test
