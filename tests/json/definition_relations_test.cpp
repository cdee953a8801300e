#include "studio.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/ecs/detail/validate.hpp>

namespace definition_relations_test {

using namespace json_studio;
using Ids = std::vector<EntityId>;

constexpr RelationKey OPENS{"opens", OnTargetGone::Dispose};
constexpr RelationKey UNREGISTERED{"unregistered"};

enum class Written { InCode, InAFile };
enum class When { Now, Deferred, DeferredNoId };

/// A gate whose lever opens its door. The door of an arch is removed, and the lever of a ruin opens nothing.
struct Dungeon : Studio {
    explicit Dungeon(Written written) {
        schema.add(OPENS).registerStores(world);
        definitions.define("part").set(POS, {});
        if (written == Written::InCode) {
            definitions.define("gate")
                .namedChild("lever", "part")
                .namedChild("door", "part")
                .relate("lever", OPENS, "door");
            definitions.define("arch").extends("gate").removeChild("door");
            definitions.define("ruin").extends("gate").unrelate("lever", OPENS).relate(".", OPENS, "lever");
            return;
        }
        accept(R"(
            "gate": {"children": [{"name": "lever", "definition": "part", "components": {"opens": "door"}},
                                  {"name": "door", "definition": "part"}]},
            "arch": {"extends": "gate", "children": [{"name": "door", "remove": true}]},
            "ruin": {"extends": "gate", "components": {"opens": "lever"},
                     "children": [{"name": "lever", "components": {"opens": null}}]})");
    }

    /// The root, and then its children.
    Ids build(When when, const char* name) {
        if (when == When::Now) {
            make(name);
        } else if (when == When::Deferred) {
            definitions.deferInstantiate(world, name);
        } else {
            definitions.deferInstantiateNoId(world, name);
        }
        world.flush();
        CHECK(detail::validate(world).empty());
        Ids ids{world.idOf(world.entities().back())};
        for (const EntityId child : world.childrenOf(ids[0])) {
            ids.push_back(child);
        }
        return ids;
    }

    Ids openersOf(EntityId target) {
        Ids ids;
        for (const EntityId source : world.sourcesOf(target, OPENS)) {
            ids.push_back(source);
        }
        return ids;
    }
};

TEST_CASE("a definition's relations join the members of each instance") {
    Dungeon dungeon{GENERATE(Written::InCode, Written::InAFile)};
    World& world = dungeon.world;
    const When when = GENERATE(When::Now, When::Deferred, When::DeferredNoId);
    for (int round = 0; round < 3; ++round) {
        const Ids gate = dungeon.build(when, "gate");
        CHECK(world.targetOf(gate[1], OPENS) == gate[2]);
        CHECK(dungeon.openersOf(gate[2]) == Ids{gate[1]});
    }
    const Ids ruin = dungeon.build(when, "ruin");
    CHECK(world.targetOf(ruin[0], OPENS) == ruin[1]);
    CHECK(dungeon.openersOf(ruin[2]).empty());

    const Ids arch = dungeon.build(when, "arch");
    REQUIRE(arch.size() == 2);
    CHECK(world.query(POS).without(OPENS).count() == 3 + 2 + 1);
}

TEST_CASE("no observer of a new instance finds a relation without a target") {
    Dungeon dungeon{Written::InCode};
    World& world = dungeon.world;
    dungeon.definitions.edit("arch").set(ELITE, {});
    std::size_t unrelated = 0;
    world.onAdded(ELITE, [&](EntityId, Elite&) { unrelated = world.query(POS).without(OPENS).count(); });
    dungeon.build(GENERATE(When::Now, When::DeferredNoId), "arch");
    CHECK(unrelated == 1);
}

TEST_CASE("a batch counts on the cascade of a relation that a deferred instance brings") {
    Dungeon dungeon{Written::InAFile};
    World& world = dungeon.world;
    const EntityId outsider = world.spawn(with(POS, {}));
    dungeon.definitions.define("echo").relate(".", OPENS, "source").namedChild("source", "part");
    const Ids first = dungeon.build(When::Now, "echo");
    world.disposeEntity(first[1]);
    REQUIRE(world.memberCount() == 1);

    // No call gives a deferred child's id, so this goes by the rule that the lowest free index is next.
    const EntityId root = dungeon.definitions.deferInstantiate(world, "echo");
    const EntityId child =
        detail::IdBits::make(first[1].index(), detail::IdBits::stamp(first[1]) + (1U << detail::kTagBits));
    world.deferRelate(child, OPENS, outsider);
    world.deferDisposeEntity(outsider);
    world.deferPutComponent(root, ELITE, {});
    CHECK_THROWS_AS(world.flush(), BatchConflict);
    CHECK(world.memberCount() == 1);
}

TEST_CASE("a definition's relation needs to be registered, and a reload leaves live ones alone") {
    Dungeon dungeon{Written::InAFile};
    dungeon.definitions.define("odd").relate(".", UNREGISTERED, ".");
    CHECK_THAT(support::messageOf<MissingRegistration>([&] { dungeon.make("odd"); }),
               ContainsSubstring("unregistered"));

    const Ids gate = dungeon.build(When::Now, "gate");
    dungeon.files.addText(
        fileOf(R"("gate": {"children": [{"name": "lever", "definition": "part", "components": {"opens": null}},
                                                          {"name": "door", "definition": "part"}]})"),
        "units.json");
    dungeon.files.load(dungeon.definitions, dungeon.schema, {&dungeon.world});
    CHECK(dungeon.world.targetOf(gate[1], OPENS) == gate[2]);
    CHECK(dungeon.world.targetOf(dungeon.build(When::Now, "gate")[1], OPENS) == EntityId{});
}

} // namespace definition_relations_test
