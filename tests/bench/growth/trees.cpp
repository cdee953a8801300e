// Every call on trees, on a chain and on one parent of many, by id and by object.

#include "game.hpp"

#include <gamekit/fmt.hpp>

namespace growth {
namespace {

enum class Form { Chain, Wide };

template <Form form>
std::size_t parentNumber(std::size_t child) {
    return form == Form::Chain ? child - 1 : 0;
}

/// Restores between a tree and the flat World that it was made from.
void stepsOnRollback(Game& game, const Snapshot& flat, EntityId root) {
    Snapshot tree;
    game.schema.capture(game.world, tree);
    step("restore, from the tree to flat", [&] { game.schema.restore(game.world, flat); });
    step("restore, from flat to the tree", [&] { game.schema.restore(game.world, tree); });
    step("disposeEntity on the root", [&] { game.world.disposeEntity(root); });
    require(game.world.memberCount() == 0, "the tree is gone");
    step("restore the disposed tree", [&] { game.schema.restore(game.world, tree); });
}

template <Form form>
void byId(std::size_t n) {
    Game game;
    World& world = game.world;
    const std::vector<EntityId> ids = shuffled(game.spawn(n));
    Snapshot flat;
    game.schema.capture(world, flat);
    each("reparent, top first", n - 1,
         [&](std::size_t i) { world.reparent(ids[i + 1], ids[parentNumber<form>(i + 1)]); });
    each("parentOf, childrenOf, isActive", n, [&](std::size_t i) {
        use(world.isActive(ids[i]) && world.parentOf(ids[i]));
        for (const EntityId child : world.childrenOf(ids[i])) {
            use(child);
        }
    });
    const auto pass = [](int& own, const int* above) { own = above != nullptr ? *above : 2; };
    step("each with a parent's value", [&] { world.query(HP).parent(HP).each(pass); });
    step("eachTopDown", [&] { world.query(HP).parent(HP).eachTopDown(pass); });
    step("setActive on the root, off and on", [&] {
        world.setActive(ids[0], false);
        world.setActive(ids[0], true);
    });
    each("setActive off, bottom first", n, [&](std::size_t i) { world.setActive(ids[n - 1 - i], false); });
    each("setActive on, top first", n, [&](std::size_t i) { world.setActive(ids[i], true); });
    world.deferDisposeEntity(ids[0]);
    step("isPendingDispose of the last", [&] { require(world.isPendingDispose(ids.back()), "it goes with the root"); });
    world.discardCommands();
    stepsOnState(game);
    stepsOnCopies(game, ids[0]);
    stepsOnRollback(game, flat, ids[0]);
    each("unparent, bottom first", n - 1, [&](std::size_t i) { world.unparent(ids[n - 1 - i]); });
    const auto batch = [&](const std::string& name, const auto& defer) {
        step(name + ", and flush", [&] {
            for (std::size_t i = 1; i < n; ++i) {
                defer(i);
            }
            world.flush();
        });
    };
    const auto link = [&](std::size_t i) { world.deferReparent(ids[i], ids[parentNumber<form>(i)]); };
    batch("deferReparent, top first", link);
    batch("deferSetActive", [&](std::size_t i) { world.deferSetActive(ids[i], false); });
    batch("deferSetActive again", [&](std::size_t i) { world.deferSetActive(ids[i], true); });
    batch("deferUnparent, top first", [&](std::size_t i) { world.deferUnparent(ids[i]); });
    batch("deferReparent, bottom first", [&](std::size_t i) { link(n - i); });
    each("unparent, top first", n - 1, [&](std::size_t i) { world.unparent(ids[i + 1]); });
    each("reparent, bottom first", n - 1,
         [&](std::size_t i) { world.reparent(ids[n - 1 - i], ids[parentNumber<form>(n - 1 - i)]); });
    world.onRemoved(HP, [&](EntityId id, int&) { use(world.parentOf(id)); });
    batch("deferDisposeEntity, bottom first and observed",
          [&](std::size_t i) { world.deferDisposeEntity(ids[n - i]); });
    game.schema.restore(world, flat);
    batch("deferReparent once more", link);
    step("resolve the last", [&] { use(world.resolve(ids.back())); });
    each("resolve all", n, [&](std::size_t i) { use(world.resolve(ids[n - 1 - i])); });
    step("dispose the World", [&] { world.dispose(); });
}

struct Lamp {
    void onActivate(Entity& /*owner*/) { ++changes; }
    void onDeactivate(Entity& /*owner*/) { ++changes; }

    int changes = 0;
};

constexpr ComponentKey<Lamp> LAMP{"lamp"};

template <Form form>
std::vector<EntityPtr> attachAll(const std::string& name, std::size_t n) {
    std::vector<EntityPtr> objects(n);
    each(name, n, [&](std::size_t i) {
        objects[i] = makeEntity();
        if (i != 0) {
            objects[i]->attach(objects[parentNumber<form>(i)]);
        }
        objects[i]->addComponent(LAMP);
    });
    return objects;
}

template <Form form>
void byObject(std::size_t n) {
    Game game;
    World& world = game.world;
    std::vector<EntityPtr> objects = attachAll<form>("attach and addComponent, top first", n);
    const EntityPtr root = objects[0];
    step("activate, deactivate", [&] {
        root->activate();
        root->deactivate();
    });
    each("children", n, [&](std::size_t i) {
        for (const Entity& child : objects[i]->children()) {
            use(child);
        }
    });
    step("setContext on the root", [&] { root->setContext(THEME, 1); });
    step("getContext and getAncestorComponent of the last", [&] {
        use(objects.back()->getContext(THEME));
        use(objects.back()->getAncestorComponent(HP));
    });
    step("getDescendantComponents", [&] { use(root->getDescendantComponents(LAMP)); });
    step("formatTree", [&] { use(formatTree(root)); });
    each("adoptEntity, top first", n, [&](std::size_t i) { world.adoptEntity(objects[i]); });
    step("World::setContext, tickEffects", [&] {
        world.setContext(THEME, 2);
        tickEffects(world, 1);
    });
    each("Entity::setActive off, bottom first", n, [&](std::size_t i) { objects[n - 1 - i]->setActive(false); });
    each("Entity::setActive on, top first", n, [&](std::size_t i) { objects[i]->setActive(true); });
    Snapshot tree;
    game.schema.capture(world, tree);
    each("reparent under the root, bottom first", n - 1, [&](std::size_t i) { objects[n - 1 - i]->reparent(root); });
    step("restore the former order", [&] { game.schema.restore(world, tree); });
    each("detach, bottom first", n - 1, [&](std::size_t i) { objects[n - 1 - i]->detach(); });
    Snapshot flat;
    game.schema.capture(world, flat);
    game.schema.restore(world, tree);
    step("restore, from the tree to flat", [&] { game.schema.restore(world, flat); });
    step("restore, from flat to the tree", [&] { game.schema.restore(world, tree); });
    step("removeEntity on the root", [&] { world.removeEntity(root); });
    step("deferAdoptEntity, top first, and flush", [&] {
        for (const EntityPtr& object : objects) {
            world.deferAdoptEntity(object);
        }
        world.flush();
    });
    each("dispose, bottom first", n, [&](std::size_t i) { objects[n - 1 - i]->dispose(); });
    objects = attachAll<form>("attach again", n);
    step("drop the last owner", [&] { objects.clear(); });
}

/// A parent whose children are members and unowned objects by turns.
void mixed(std::size_t n) {
    Game game;
    World& world = game.world;
    const EntityPtr parent = world.createEntity();
    std::vector<EntityId> ids = game.spawn(n);
    each("reparent and attach by turns", n, [&](std::size_t i) {
        world.reparent(ids[i], parent);
        makeEntity()->attach(parent);
    });
    Snapshot snapshot;
    game.schema.capture(world, snapshot);
    ids = shuffled(ids);
    each("move each member to the end", n, [&](std::size_t i) { world.reparent(ids[i], parent); });
    step("restore the former order", [&] { game.schema.restore(world, snapshot); });
    each("resolve at random", n, [&](std::size_t i) { use(world.resolve(ids[i])); });
    each("disposeEntity at random", n, [&](std::size_t i) { world.disposeEntity(ids[i]); });
    step("restore them", [&] { game.schema.restore(world, snapshot); });
    step("children", [&] {
        for (const Entity& child : parent->children()) {
            use(child);
        }
    });
    std::vector<Entity*> unowned;
    for (Entity& child : parent->children()) {
        if (!world.owns(&child)) {
            unowned.push_back(&child);
        }
    }
    unowned = shuffled(unowned);
    each("adoptEntity at random", n, [&](std::size_t i) { world.adoptEntity(unowned[i]); });
    std::vector<EntityPtr> objects = attachAll<Form::Wide>("attach to an unowned parent", n);
    world.adoptEntity(objects.front());
    objects = shuffled(std::vector(objects.begin() + 1, objects.end()));
    each("adoptEntity at random, with no members before", n - 1, [&](std::size_t i) { world.adoptEntity(objects[i]); });
}

} // namespace

std::vector<Scene> treeScenes() {
    return {{"chain by id", 100'000, byId<Form::Chain>},
            {"wide by id", 1'000'000, byId<Form::Wide>},
            {"chain of objects", 100'000, byObject<Form::Chain>},
            {"wide objects", 1'000'000, byObject<Form::Wide>},
            {"mixed children", 100'000, mixed}};
}

} // namespace growth
