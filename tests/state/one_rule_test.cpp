#include "fixture.hpp"

#include <map>
#include <string>
#include <vector>

namespace one_rule_test {

class Lever {
public:
    explicit Lever(gamekit::EntityId door = {}) : opens_{door} {}

private:
    [[maybe_unused]] gamekit::EntityId opens_;
};

class Dial {
    [[maybe_unused]] short turns_ = 0;
};

class Rocket : public gamekit::Entity {};

class Mine : public gamekit::Entity {};

struct Leash {
    int length = 0;
    gamekit::EntityId dog;
};

} // namespace one_rule_test

template <>
inline constexpr auto gamekit::fields<one_rule_test::Leash> =
    std::tuple{field("length", &one_rule_test::Leash::length)};

namespace one_rule_test {

using namespace state_fixture;

constexpr ComponentKey<Lever> LEVER{"lever"};
constexpr ComponentKey<Dial> DIAL{"dial"};
constexpr ComponentKey<Leash> LEASH{"leash"};
constexpr ComponentKey<std::map<EntityId, int>> DEBTS{"debts"};
constexpr ComponentKey<EntityId> LOOKS_AT{"looksAt"};
constexpr ContextKey<int> WIND{"wind"};
constexpr RelationKey SHADOW_OF{"shadowOf"};

TEST_CASE("a context that is neither added nor ignored is refused at each call, not only the first") {
    Scene scene;
    const EntityId member = scene.spawn(1);
    const std::vector<std::function<void()>> calls{[&] { static_cast<void>(scene.capture()); },
                                                   [&] { static_cast<void>(scene.checksum()); },
                                                   [&] { scene.schema.clone(scene.world, member); }};
    const auto& call = calls.at(GENERATE(0U, 1U, 2U));
    call();
    call();
    scene.world.setContext(WIND, 11);
    throws<MissingRegistration>({"\"wind\"", "context", "schema.ignore(KEY)"}, call);
    scene.schema.ignore(WIND);
    CHECK_NOTHROW(call());
}

TEST_CASE("a clone refuses a value in which it could miss an id, and only such a value") {
    Scene scene;
    World& world = scene.world;
    scene.schema.add(LEVER).add(DIAL).add(LEASH).registerStores(world);
    const EntityId gate = scene.spawn(1);
    world.reparent(world.spawn(with(LEVER, Lever{gate})), gate);
    const EntityId walker = world.spawn(with(LEASH, {}));
    throws<MissingRegistration>({"Schema::clone", "\"lever\"", "fields"}, [&] { scene.schema.clone(world, gate); });
    throws<MissingRegistration>({"\"leash\"", "after \"length\""}, [&] { scene.schema.clone(world, walker); });
    CHECK(world.memberCount() == 3);
    CHECK(world.has(scene.schema.clone(world, world.spawn(with(DIAL, {}))), DIAL));
}

TEST_CASE("a clone into another World keeps the entries whose keys stay behind") {
    Scene from;
    Scene to;
    from.schema.add(DEBTS).registerStores(from.world);
    from.schema.registerStores(to.world);
    const EntityId banker = from.world.spawn(with(DEBTS, {{from.spawn(1), 1}, {from.spawn(2), 2}, {EntityId{}, 4}}));
    int total = 0;
    for (const auto& [debtor, debt] : to.world.getRequired(from.schema.clone(from.world, banker, to.world), DEBTS)) {
        total += debt;
        CHECK_FALSE(to.world.isAlive(debtor));
    }
    CHECK(total == 7);
}

TEST_CASE("a member that returns or is cloned gets its definition's ignored components, with their references") {
    Scene scene{ANY_STORE_KIND};
    World& world = scene.world;
    world.registerStore(LOOKS_AT);
    world.registerRelation(SHADOW_OF);
    scene.schema.ignore(LOOKS_AT).ignore(SHADOW_OF);
    scene.definitions.define("eye").set(SPRITE, 1);
    scene.definitions.define("ogre")
        .set(SPRITE, 7)
        .namedChild("left", "eye", with(SPRITE, 2))
        .namedChild("right", "eye")
        .refer("left", LOOKS_AT, "right")
        .relate("right", SHADOW_OF, ".");
    EntityId ogre = scene.definitions.instantiate(world, "ogre");
    const EntityId survivor = scene.definitions.instantiate(world, "eye");
    world.removeComponent(survivor, SPRITE);
    if (GENERATE(false, true)) {
        const Snapshot before = scene.capture();
        world.disposeEntity(ogre);
        scene.restore(before);
    } else {
        ogre = scene.schema.clone(world, ogre);
    }
    const Ids eyes(world.childrenOf(ogre).begin(), world.childrenOf(ogre).end());
    CHECK(world.getRequired(ogre, SPRITE) == 7);
    CHECK(world.getRequired(eyes.at(0), SPRITE) == 2);
    CHECK(world.getRequired(eyes.at(1), SPRITE) == 1);
    CHECK(world.getRequired(eyes.at(0), LOOKS_AT) == eyes.at(1));
    CHECK(world.targetOf(eyes.at(1), SHADOW_OF) == ogre);
    CHECK_FALSE(world.has(survivor, SPRITE));
}

TEST_CASE("a tracker tells a member from another kind that had its id before a rollback") {
    Scene scene;
    World& world = scene.world;
    scene.definitions.define("rocket").set(HEALTH, 1);
    scene.definitions.define("mine").set(HEALTH, 1);
    const auto adopt = [&](const EntityPtr& object) {
        const EntityId id = world.adoptEntity(object);
        world.put(id, HEALTH, 1);
        return id;
    };
    const std::vector<std::function<EntityId()>> kinds{[&] { return scene.definitions.instantiate(world, "rocket"); },
                                                       [&] { return scene.definitions.instantiate(world, "mine"); },
                                                       [&] { return scene.spawn(1); },
                                                       [&] { return world.spawn(with(HEALTH, 1), with(ARMOUR, 1)); },
                                                       [&] { return adopt(makeEntity<Rocket>()); },
                                                       [&] { return adopt(makeEntity<Mine>()); }};
    const std::size_t first = GENERATE(0U, 1U, 2U, 3U, 4U, 5U);
    const std::size_t second = GENERATE(0U, 1U, 2U, 3U, 4U, 5U);
    ChangeTracker tracker{world, HEALTH};
    std::string heard;
    const auto poll = [&] {
        tracker.poll([&](EntityId, const int*, const int* after) { heard += after != nullptr ? "+" : "-"; });
    };
    const Snapshot start = scene.capture();
    const EntityId id = kinds[first]();
    poll();
    scene.restore(start);
    REQUIRE(kinds[second]() == id);
    poll();
    CHECK(heard == (first == second ? "+" : "+-+"));
}

} // namespace one_rule_test
