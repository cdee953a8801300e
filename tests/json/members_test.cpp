#include "game.hpp"
#include "support/catch.hpp"
#include "support/map_store.hpp"

#include <random>

namespace members_test {

using namespace json_game;

std::vector<float> visits(World& world) {
    std::vector<float> xs;
    world.query(POS).each([&](const Pos& pos) { xs.push_back(pos.x); });
    return xs;
}

std::vector<float> xsOf(World& world, const std::vector<EntityId>& ids) {
    std::vector<float> xs;
    xs.reserve(ids.size());
    for (const EntityId id : ids) {
        xs.push_back(world.getRequired(id, POS).x);
    }
    return xs;
}

std::vector<EntityId> rootsOf(World& world) {
    std::vector<EntityId> ids;
    for (const EntityPtr& root : world.entities()) {
        ids.push_back(world.idOf(root));
    }
    return ids;
}

TEST_CASE("an empty World saves, and loading that empties another") {
    Game game;
    const std::string empty = game.save();
    game.world.spawn(with(POS, {}));
    game.world.setContext(MATCH, {});
    game.load(empty);
    CHECK(game.world.memberCount() == 0);
    CHECK(game.world.getContext(MATCH) == nullptr);
}

TEST_CASE("references point at the loaded members, and dead or foreign ones are null") {
    Game from;
    Game to;
    const EntityId stranger = to.world.spawn(with(POS, {}));
    const EntityId dead = from.world.spawn(with(AIM, {}));
    from.world.disposeEntity(dead);
    const auto add = [&](const char* name, EntityId target) {
        const EntityId id = from.world.spawn(with(AIM, {target}));
        from.world.setSaveId(id, name);
        return id;
    };
    const EntityId first = add("first", {}); // takes the dead one's index
    from.world.getRequired(first, AIM).target = add("second", first);
    add("mourner", dead);
    from.world.setContext(MATCH, {5, add("lost", stranger)});

    to.load(from.save());
    const auto named = [&](const char* name) { return to.world.findBySaveId(name); };
    const auto targetOf = [&](const char* name) { return to.world.getRequired(named(name), AIM).target; };
    CHECK(targetOf("first") == named("second"));
    CHECK(targetOf("second") == named("first"));
    CHECK(targetOf("mourner") == EntityId{});
    CHECK(targetOf("lost") == EntityId{});
    CHECK(to.world.getContext(MATCH)->leader == named("lost"));
    CHECK(to.world.getContext(MATCH)->seed == 5);
}

TEST_CASE("the text depends on the state, and not on ids, objects, ignored stores or the Schema's order") {
    Game plain;
    plain.world.spawn(with(POS, {1, 2}), with(AIM, {plain.world.spawn(with(POS, {3, 4}), with(AIM, {}))}));

    Game worn;
    worn.schema = Schema{};
    worn.schema.ignore(SPRITE).add(MATCH).add(CARGO).add(ELITE).add(AIM).add(HULL).add(POS);
    worn.world.disposeEntity(worn.world.spawn(with(HULL, {})));
    worn.world.disposeEntity(worn.world.createEntity());
    const EntityPtr first = worn.world.createEntity();
    const EntityPtr second = worn.world.createEntity();
    worn.world.put(second, AIM, {worn.world.idOf(first)});
    worn.world.put(second, POS, {1, 2});
    worn.world.put(first, POS, {3, 4});
    worn.world.put(first, AIM, {});
    worn.world.put(first, SPRITE, 9);
    CHECK(worn.save() == plain.save());
}

TEST_CASE("a load disposes the former members, makes their ids stale and drops pending commands") {
    std::string log; // outlives the World, whose observers write to it
    Game game;
    World& world = game.world;
    const EntityPtr before = world.createEntity();
    const EntityId formerId = world.idOf(before);
    world.put(before, POS, {1, 0});
    world.put(before, SPRITE, 4);
    world.setSaveId(before, "hero");
    const std::string text = game.save();
    const EntityId promised = world.deferSpawn(with(POS, {2, 0}));
    world.onAdded(POS, [&](EntityId, Pos&) { log += "added "; });
    world.onRemoved(POS, [&](EntityId, Pos&) { log += "removed "; });

    game.load(text);
    world.flush();
    CHECK(log == "removed added ");
    CHECK(before->state() == EntityState::Disposed);
    CHECK(visits(world) == std::vector{1.0F});
    CHECK(world.get(world.findBySaveId("hero"), SPRITE) == nullptr);
    for (int count = 0; count < 3000; ++count) {
        world.spawn(with(POS, {}));
    }
    CHECK_FALSE(world.isAlive(formerId));
    CHECK_FALSE(world.isAlive(promised));
}

TEST_CASE("an inactive tree loads inactive, and can be activated") {
    Game game;
    World& world = game.world;
    const EntityId root = world.spawn(with(POS, {1, 0}));
    const EntityId child = world.spawn(with(POS, {2, 0}));
    world.spawn(with(POS, {3, 0}));
    world.resolve(child)->reparent(*world.resolve(root));
    world.resolve(root)->deactivate();
    world.setSaveId(child, "child");
    const auto active = [&] {
        float sum = 0;
        world.query(POS).activeOnly().each([&](const Pos& pos) { sum += pos.x; });
        return sum;
    };

    game.load(game.save());
    Entity& loaded = *world.resolve(world.findBySaveId("child"));
    CHECK(loaded.state() == EntityState::Attached);
    CHECK(active() == 3);
    loaded.parent()->activate();
    CHECK(active() == 6);
}

void churn(World& world, std::mt19937& random) {
    std::vector<EntityId> ids;
    for (int count = 0; count < 1500; ++count) {
        const Pos pos{static_cast<float>(count), 0};
        const EntityId other = ids.empty() ? EntityId{} : ids[random() % ids.size()];
        const auto shape = random() % 4;
        const EntityId id = shape == 0 ? world.spawn(with(POS, pos), with(AIM, {other})) : world.spawn(with(POS, pos));
        ids.push_back(id);
        const auto change = random() % 16;
        if (change == 0) {
            world.put(id, HULL, {});
        } else if (change == 1) {
            world.resolve(id)->deactivate();
        } else if (change == 2 && world.isAlive(other)) {
            world.disposeEntity(other);
        } else if (change < 8 && world.isAlive(other)) {
            world.resolve(id)->reparent(*world.resolve(other));
        }
    }
}

TEST_CASE("a churned World keeps the order of its visits, roots and children, and plays on") {
    std::mt19937 random{7};
    Game from;
    Game to;
    churn(from.world, random);
    churn(to.world, random);
    const std::string text = from.save();
    to.load(text);

    CHECK((to.save() == text));
    CHECK((visits(to.world) == visits(from.world)));
    const auto outline = [](Game& game) {
        std::vector<EntityId> ids = rootsOf(game.world);
        for (std::size_t next = 0; next < ids.size(); ++next) {
            for (const EntityId child : game.childrenOf(ids[next])) {
                ids.push_back(child);
            }
        }
        return xsOf(game.world, ids);
    };
    CHECK((outline(to) == outline(from)));

    churn(to.world, random);
    for (const EntityId root : rootsOf(to.world)) {
        to.world.disposeEntity(root);
    }
    CHECK(to.world.memberCount() == 0);
    CHECK(to.world.storeRequired(HULL).size() == 0);
    CHECK(visits(to.world).empty());
}

TEST_CASE("new Worlds that load one save agree on the checksum, whatever their stores") {
    Game dense;
    dense.format.loadFile(dense.world, SAVE_V1);
    support::MapStoreFactory factory{POS, AIM};
    World custom{factory};
    custom.registerStore(CARGO);
    custom.registerStore(ELITE);
    custom.registerStore(AIM);
    custom.registerStore(HULL);
    custom.registerStore(POS);
    dense.format.loadFile(custom, SAVE_V1);
    CHECK(dense.schema.checksum(custom) == dense.schema.checksum(dense.world));
    CHECK(dense.format.save(custom) == dense.save());
}

struct Flag {
    float x;
    int* activations;
    void onActivate(Entity& /*owner*/) const { ++*activations; }
};
constexpr ComponentKey<Flag> FLAG{"flag"};

TEST_CASE("loaded members are dressed by their definitions, and take values and children from the save alone") {
    Game game;
    game.schema.ignore(FLAG);
    World& world = game.world;
    int activations = 0;
    Definitions definitions;
    definitions.define("turret");
    definitions.define("hulk").dress(
        [&](Entity& entity) { entity.addComponent(FLAG, world.getRequired(entity, POS).x, &activations); });
    definitions.define("ship").extends("hulk").set(POS, {1, 0}).set(HULL, {}).child("turret").child("turret");
    const EntityId before = definitions.instantiate(world, "ship");
    world.setSaveId(before, "ship");
    world.getRequired(before, POS).x = 8;
    world.removeComponent(before, HULL);
    world.disposeEntity(game.childrenOf(before)[0]);
    const std::string text = game.save();

    activations = 0;
    SaveFormat{game.schema, 1, definitions}.load(world, text);
    const EntityId ship = world.findBySaveId("ship");
    REQUIRE(world.resolve(ship)->getComponent(FLAG) != nullptr);
    CHECK(world.resolve(ship)->getComponent(FLAG)->x == 8);
    CHECK(activations == 1);
    CHECK(world.get(ship, HULL) == nullptr);
    REQUIRE(game.childrenOf(ship).size() == 1);
    CHECK(world.definitionOf(game.childrenOf(ship)[0]) == std::string{"turret"});

    game.load(text); // this format has no Definitions
    CHECK(world.definitionOf(world.findBySaveId("ship")) == std::string{"ship"});
    CHECK(world.resolve(world.findBySaveId("ship"))->getComponent(FLAG) == nullptr);
}

TEST_CASE("a chain 100,000 deep saves and loads") {
#if defined(__SANITIZE_ADDRESS__)
    constexpr std::size_t depth = 20'000; // the full depth takes ten seconds here, and other builds run it
#else
    constexpr std::size_t depth = 100'000;
#endif
    const Schema schema;
    const SaveFormat format{schema, 1};
    World world;
    EntityPtr leaf = world.createEntity();
    for (std::size_t level = 1; level < depth; ++level) {
        const EntityPtr child = world.createEntity();
        child->reparent(leaf);
        leaf = child;
    }
    world.setSaveId(leaf, "leaf");
    format.load(world, format.save(world));
    std::size_t levels = 0;
    for (const Entity* entity = world.resolve(world.findBySaveId("leaf")); entity != nullptr;
         entity = entity->parent()) {
        ++levels;
    }
    CHECK(levels == depth);
}

} // namespace members_test
