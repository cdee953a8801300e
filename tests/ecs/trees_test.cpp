#include "fixture.hpp"

#include <gamekit/ecs/detail/validate.hpp>

#include <random>
#include <set>
#include <string>
#include <vector>

namespace trees_test {

using namespace ecs_fixture;

Ids childrenOf(const World& world, EntityId parent) {
    Ids ids;
    for (const EntityId child : world.childrenOf(parent)) {
        ids.push_back(child);
    }
    return ids;
}

bool hasObject(const World& world, EntityId id) {
    return detail::WorldAccess::core(world).objects.objectAt(id.index()) != nullptr;
}

/// root has a and b, and a has leaf. None has an object.
struct Family : Scene {
    explicit Family(StoreKind storeKind = StoreKind::Paged) : Scene{storeKind} {
        world.reparent(a, root);
        world.reparent(b, root);
        world.reparent(leaf, a);
    }
    ~Family() { CHECK(detail::validate(world).empty()); }

    EntityId leaf = world.spawn(with(HEALTH, 1));
    EntityId b = world.spawn(with(HEALTH, 20));
    EntityId root = world.spawn(with(HEALTH, 300));
    EntityId a = world.spawn(with(HEALTH, 4000));
};

TEST_CASE("members nest by id, and none of it builds an object") {
    Family f;
    const World& world = f.world;
    CHECK(world.parentOf(f.leaf) == f.a);
    CHECK(!world.parentOf(f.root));
    CHECK(!world.parentOf(f.staleId()));
    CHECK(childrenOf(world, f.root) == Ids{f.a, f.b});
    CHECK(world.childrenOf(f.root).size() == 2);
    CHECK(world.childrenOf(f.staleId()).empty());
    CHECK(world.entityCount() == 1);

    f.world.setActive(f.a, false);
    f.world.deferReparent(f.a, f.b);
    f.world.deferUnparent(f.b);
    f.world.deferSetActive(f.a, true);
    f.world.flush();
    CHECK(world.parentOf(f.a) == f.b);
    for (const EntityId id : {f.root, f.a, f.b, f.leaf}) {
        CHECK(world.isActive(id));
        CHECK_FALSE(hasObject(world, id));
    }
    CHECK(f.rootIds() == Ids{f.root, f.b});
}

TEST_CASE("objects that are built late mirror the tree") {
    Family f;
    f.world.setActive(f.a, false);
    Entity& leaf = *f.world.resolve(f.leaf);
    CHECK_FALSE(hasObject(f.world, f.b));
    CHECK(leaf.state() == EntityState::Attached);
    CHECK(f.world.idOf(leaf.parent()) == f.a);
    Entity& root = *leaf.parent()->parent();
    CHECK(root.state() == EntityState::Active);
    CHECK(root.children().size() == 2);
    Ids seen;
    for (Entity& child : root.children()) {
        seen.push_back(f.world.idOf(child));
    }
    CHECK(seen == Ids{f.a, f.b});
}

TEST_CASE("members and unowned children keep one sibling order") {
    Family f;
    const EntityPtr first = makeEntity();
    const EntityPtr second = makeEntity();
    Entity& root = *f.world.resolve(f.root);
    first->attach(root);
    f.world.reparent(f.a, f.root);
    second->attach(root);
    f.world.reparent(f.leaf, f.root);
    const EntityId adopted = f.world.adoptEntity(first);
    CHECK(childrenOf(f.world, f.root) == Ids{f.b, adopted, f.a, f.leaf});
    Ids seen;
    for (Entity& child : root.children()) {
        seen.push_back(f.world.owns(child) ? f.world.idOf(child) : EntityId{});
    }
    CHECK(seen == Ids{f.b, adopted, f.a, {}, f.leaf});
}

TEST_CASE("a child that is switched off stays off wherever it moves") {
    Scene scene;
    World& world = scene.world;
    const EntityPtr lamp = scene.recording("lamp");
    const EntityId room = world.spawn();
    const EntityId hall = world.spawn();
    world.reparent(lamp, room);
    CHECK(scene.log.take() == "lamp:deactivate lamp:attach lamp:activate");
    lamp->setActive(false);
    world.setActive(lamp, false);
    CHECK(scene.log.take() == "lamp:deactivate");
    world.reparent(lamp, hall);
    world.setActive(hall, false);
    world.setActive(hall, true);
    CHECK(scene.log.take() == "lamp:detach lamp:attach");
    CHECK(lamp->state() == EntityState::Attached);
    world.setActive(hall, false);
    world.setActive(lamp, true);
    CHECK_FALSE(world.isActive(lamp));
    world.setActive(hall, true);
    CHECK(scene.log.take() == "lamp:activate");
    world.unparent(lamp);
    CHECK(scene.log.take() == "lamp:deactivate lamp:detach lamp:activate");
    world.reparent(lamp, room);
    world.setActive(lamp, false);
    world.unparent(lamp);
    CHECK(lamp->state() == EntityState::Detached);
    CHECK(detail::validate(world).empty());
}

TEST_CASE("changes to trees are refused for cycles, stale ids, the guard and running hooks") {
    Family f;
    World& world = f.world;
    throws<InvalidOperation>({"World::reparent", "cycle"}, [&] { world.reparent(f.root, f.leaf); });
    throws<InvalidOperation>({"cycle"}, [&] { world.reparent(f.a, f.a); });
    throws<StaleHandle>({"World::reparent"}, [&] { world.reparent(f.a, f.staleId()); });
    throws<StaleHandle>({"World::unparent"}, [&] { world.unparent(EntityId{}); });
    throws<StaleHandle>({"World::setActive"}, [&] { world.setActive(f.staleId(), false); });
    world.runPhase([&] {
        throws<InvalidOperation>({"deferReparent"}, [&] { world.reparent(f.b, f.a); });
        throws<InvalidOperation>({"deferUnparent"}, [&] { world.unparent(f.b); });
        throws<InvalidOperation>({"deferSetActive"}, [&] { world.setActive(f.b, false); });
    });
    world.resolve(f.root)->addComponent(RECORDER, f.log, "root");
    f.log.when("root:deactivate", [&] {
        throws<InvalidOperation>({"hooks run"}, [&] { world.unparent(f.leaf); });
        throws<InvalidOperation>({"hooks run"}, [&] { world.disposeEntity(f.leaf); });
    });
    world.setActive(f.root, false);
    CHECK_FALSE(f.log.isWaiting());
    CHECK(world.parentOf(f.leaf) == f.a);
}

TEST_CASE("an observer finds the parent of a child that is being disposed") {
    Family f{GENERATE(StoreKind::Paged, StoreKind::Custom)};
    if (GENERATE(false, true)) {
        static_cast<void>(f.world.resolve(f.leaf));
    }
    Ids parents;
    const ScopedSubscription watching{
        f.world.onRemoved(HEALTH, [&](EntityId id, int&) { parents.push_back(f.world.parentOf(id)); })};
    f.world.disposeEntity(f.a);
    CHECK(parents == Ids{f.a, f.root});
    CHECK(childrenOf(f.world, f.root) == Ids{f.b});
}

TEST_CASE("an onDispose hook finds children that never had an object") {
    Family f;
    Entity& root = *f.world.resolve(f.root);
    root.addComponent(RECORDER, f.log, "root");
    std::size_t children = 0;
    f.log.when("root:dispose", [&] { children = root.children().size(); });
    f.world.disposeEntity(f.root);
    CHECK(children == 2);
    CHECK(f.world.memberCount() == 0);
}

TEST_CASE("a loop over childrenOf may move or dispose its child") {
    Family f;
    Ids seen;
    for (const EntityId child : f.world.childrenOf(f.root)) {
        seen.push_back(child);
        f.world.reparent(child, f.root);
    }
    for (const EntityId child : f.world.childrenOf(f.root)) {
        seen.push_back(child);
        f.world.disposeEntity(child);
    }
    CHECK(seen == Ids{f.a, f.b, f.a, f.b});
    CHECK(f.world.memberCount() == 1);
}

TEST_CASE("a query gives the parent's value, and eachTopDown visits parents first") {
    Family f{GENERATE(StoreKind::Paged, StoreKind::Pooled, StoreKind::Custom)};
    std::vector<int> above;
    std::as_const(f.world).query(HEALTH).parent(HEALTH).each(
        [&](const int&, const int* parent) { above.push_back(parent != nullptr ? *parent : 0); });
    CHECK(above == std::vector{4000, 300, 0, 300});

    Ids order;
    const auto addUp = [&](EntityId id, int& own, const int* parent) {
        order.push_back(id);
        own += parent != nullptr ? *parent : 0;
    };
    f.world.query(HEALTH).parent(HEALTH).eachTopDown(addUp);
    CHECK(order == Ids{f.root, f.a, f.leaf, f.b});
    CHECK(f.world.getRequired(f.leaf, HEALTH) == 4301);

    order.clear();
    f.world.removeComponent(f.a, HEALTH);
    f.world.query(HEALTH).parent(HEALTH).eachTopDown(addUp);
    CHECK(order == Ids{f.root, f.leaf, f.b});
    CHECK(f.world.getRequired(f.leaf, HEALTH) == 4301);
}

TEST_CASE("eachTopDown keeps its order across blocks, with late parents, holes and members that don't match") {
    const unsigned disturbed = GENERATE(0U, 1U, 20U, 500U); // in a thousand
    Scene s;
    std::mt19937 random{disturbed};
    Ids ids;
    for (int number = 0; number < 3500; ++number) {
        ids.push_back(s.world.spawn(with(HEALTH, number)));
    }
    // Each member hangs from an earlier one of `ids`, which a swap takes out of id order.
    for (EntityId& id : ids) {
        if (random() % 1000 < disturbed) {
            std::swap(id, ids[random() % ids.size()]);
        }
    }
    for (std::size_t place = 1; place < ids.size(); ++place) {
        if (const bool isLeaf = place % 7 == 0; isLeaf && random() % 1000 < disturbed) {
            s.world.disposeEntity(ids[place]);
        } else if (const std::size_t above = place - 1 - (random() % place % 200); above % 7 != 0) {
            s.world.reparent(ids[place], ids[above]);
            if (random() % 1000 < disturbed) {
                s.world.removeComponent(ids[place], HEALTH);
            }
        }
    }

    Ids expected;
    std::set<EntityId> reached;
    s.world.query(HEALTH).each([&](EntityId id, int&) {
        const auto end = std::ssize(expected);
        for (; s.world.isAlive(id) && reached.insert(id).second; id = s.world.parentOf(id)) {
            if (s.world.has(id, HEALTH)) {
                expected.insert(expected.begin() + end, id);
            }
        }
    });
    Ids order;
    bool foundParents = true;
    s.world.query(HEALTH).parent(HEALTH).eachTopDown([&](EntityId id, int&, const int* above) {
        order.push_back(id);
        foundParents = foundParents && above == s.world.get(s.world.parentOf(id), HEALTH);
    });
    CHECK(order == expected);
    CHECK(foundParents);
}

TEST_CASE("a deep chain needs no stack") {
    constexpr int depth = 100000;
    Scene scene;
    World& world = scene.world;
    const EntityId bottom = world.spawn(with(HEALTH, 1));
    EntityId top = bottom;
    for (int level = 1; level < depth; ++level) {
        const EntityId parent = world.spawn(with(HEALTH, 1));
        world.reparent(std::exchange(top, parent), parent);
    }
    world.query(HEALTH).parent(HEALTH).eachTopDown([](int& own, const int* up) { own += up != nullptr ? *up : 0; });
    CHECK(world.getRequired(bottom, HEALTH) == depth);
    world.setActive(top, false);
    CHECK_FALSE(world.isActive(bottom));
    world.disposeEntity(top);
    CHECK(world.memberCount() == 0);
}

TEST_CASE("validate notices data that disagrees") {
    World world;
    world.registerStore(HEALTH);
    const EntityId id = world.spawn();
    detail::Storage& storage = detail::WorldAccess::core(world).storage;
    CHECK(detail::validate(world).empty());
    storage.activity.setSwitchedOff(id.index(), true);
    CHECK_THAT(detail::validate(world), ContainsSubstring("switched off"));
    storage.activity.setSwitchedOff(id.index(), false);
    int value = 1;
    storage.stores[0].prepare(id.index(), detail::Room::Head);
    storage.stores[0].add(id, &value);
    CHECK_THAT(detail::validate(world), ContainsSubstring("neither marked"));
}

} // namespace trees_test
