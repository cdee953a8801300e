// Relations: many sources of one target, and a deep cascade.

#include "game.hpp"

namespace growth {
namespace {

constexpr RelationKey OWNED_BY{"ownedBy", OnTargetGone::Dispose};
constexpr RelationKey AIMS_AT{"aimsAt"};

struct RelatedGame : Game {
    RelatedGame() { schema.add(OWNED_BY).add(AIMS_AT).registerStores(world); }
};

void oneTarget(std::size_t n) {
    RelatedGame game;
    World& world = game.world;
    const EntityId target = game.spawn();
    const EntityId other = game.spawn();
    const std::vector<EntityId> ids = shuffled(game.spawn(n));
    const auto listSources = [&] {
        for (const EntityId source : world.sourcesOf(target, AIMS_AT)) {
            use(source);
        }
    };
    each("relate at random", n, [&](std::size_t i) { world.relate(ids[i], AIMS_AT, target); });
    step("sourcesOf", listSources);
    each("targetOf", n, [&](std::size_t i) { use(world.targetOf(ids[i], AIMS_AT)); });
    step("each with a target's value", [&] {
        world.query(HP).target(AIMS_AT, HP).each([](int& own, const int* theirs) { own = theirs != nullptr ? 2 : 3; });
    });
    step("a query without the relation", [&] { use(world.query(HP).without(AIMS_AT).count()); });
    churn("relate elsewhere and back, then the first source", n, [&](std::size_t i) {
        world.relate(ids[i], AIMS_AT, other);
        world.relate(ids[i], AIMS_AT, target);
        use(*world.sourcesOf(target, AIMS_AT).begin());
    });
    stepsOnState(game);
    Snapshot related;
    game.schema.capture(world, related);
    each("unrelate at random", n, [&](std::size_t i) { world.unrelate(ids[i], AIMS_AT); });
    step("restore the relations", [&] { game.schema.restore(world, related); });
    step("disposeEntity on the target", [&] { world.disposeEntity(target); });
    step("deferRelate at random, and flush", [&] {
        for (const EntityId id : ids) {
            world.deferRelate(id, OWNED_BY, other);
        }
        world.flush();
    });
    each("disposeEntity on half of the sources", n / 2, [&](std::size_t i) { world.disposeEntity(ids[i]); });
    step("deferDisposeEntity on the owner, and flush", [&] {
        world.deferDisposeEntity(other);
        world.flush();
    });
    require(world.memberCount() == 0, "all are disposed");
}

void cascade(std::size_t n) {
    RelatedGame game;
    World& world = game.world;
    const std::vector<EntityId> ids = shuffled(game.spawn(n));
    each("relate in a ring", n, [&](std::size_t i) { world.relate(ids[(i + 1) % n], OWNED_BY, ids[i]); });
    stepsOnState(game);
    Snapshot ring;
    game.schema.capture(world, ring);
    const auto stepThatEmpties = [&](const std::string& name, const auto& work) {
        game.schema.restore(world, ring);
        step(name, work);
        require(world.memberCount() == 0, "all are disposed");
    };
    stepThatEmpties("disposeEntity", [&] { world.disposeEntity(ids[0]); });
    stepThatEmpties("deferDisposeEntity, isPendingDispose of the last, and flush", [&] {
        world.deferDisposeEntity(ids[0]);
        require(world.isPendingDispose(ids.back()), "the cascade reaches it");
        world.flush();
    });
    world.onRemoved(HP, [](EntityId, int&) {});
    stepThatEmpties("Entity::dispose, with objects and observed", [&] { world.entities().front()->dispose(); });
    stepThatEmpties("dispose the World", [&] { world.dispose(); });
}

} // namespace

std::vector<Scene> relationScenes() {
    return {{"one target", 1'000'000, oneTarget}, {"cascade", 100'000, cascade}};
}

} // namespace growth
