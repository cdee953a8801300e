#include "fixture.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace objects_one_rule_test {

using namespace objects_fixture;
using Catch::Matchers::Contains;
using support::messageOf;

struct Flash {};

class Panel : public Entity {};

class Forgetful : public Entity {
public:
    int listed = 0;
    int forgotten = 1;
};

class Unlisted : public Entity {
public:
    double speed = 1;
};

struct Target {
    Target() = default;
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    virtual ~Target() = default;
    virtual int take(int damage) = 0;
};

class Crate : public Entity, public Target {
public:
    int take(int damage) override { return hp -= damage; }

    int hp = 3;
};

constexpr ComponentKey<int> SPRITE{"sprite"};
constexpr ContextKey<int> THEME{"theme"};

} // namespace objects_one_rule_test

template <>
inline constexpr auto gamekit::fields<objects_one_rule_test::Forgetful> =
    std::tuple{field("listed", &objects_one_rule_test::Forgetful::listed)};

template <>
inline constexpr auto gamekit::fields<objects_one_rule_test::Crate> =
    std::tuple{field("hp", &objects_one_rule_test::Crate::hp)};

namespace objects_one_rule_test {

/// What each call that takes the World says, which must be the same.
std::string refusalOf(Game& game, EntityId member) {
    const std::vector<std::function<void()>> calls{
        [&] { static_cast<void>(game.capture()); }, [&] { static_cast<void>(game.checksum()); },
        [&] { static_cast<void>(game.format.save(game.world)); },
        [&] { static_cast<void>(game.format.save(game.world, std::vector{member})); },
        [&] { game.world.disposeEntity(game.schema.clone(game.world, member)); }};
    const std::vector<std::string> audit = game.schema.audit(game.world);
    const auto causeIn = [](const std::string& line) { return line.empty() ? line : line.substr(line.find(": ") + 2); };
    const std::string cause = causeIn(audit.empty() ? "" : audit[0]);
    for (const std::function<void()>& call : calls) {
        CHECK(causeIn(messageOf<MissingRegistration>(call)) == cause);
    }
    return cause;
}

TEST_CASE("What an object holds is refused by name until it is listed, also after calls that passed") {
    Game game;
    const EntityPtr member = game.world.createEntity();
    const EntityId id = game.world.idOf(*member);
    const bool all = GENERATE(false, true);
    CHECK(refusalOf(game, id).empty());
    const std::uint64_t bare = game.checksum();

    SECTION("a local component") {
        member->addComponent(SPRITE, 1);
        CHECK_THAT(refusalOf(game, id),
                   Contains("\"sprite\"") && Contains("schema.add(KEY)") && Contains("ignoreObjects()"));
        all ? game.schema.ignoreObjects() : game.schema.ignore(SPRITE);
    }
    SECTION("a context") {
        member->setContext(THEME, 1);
        CHECK_THAT(refusalOf(game, id), Contains("\"theme\""));
        all ? game.schema.ignoreObjects() : game.schema.ignore(THEME);
    }
    SECTION("an effect") {
        member->addEffect(Flash{});
        CHECK_THAT(refusalOf(game, id), Contains("schema.addEffect<objects_one_rule_test::Flash>(\"name\")"));
        all ? game.schema.ignoreObjects() : game.schema.ignoreEffect<Flash>();
    }
    CHECK(game.checksum() == bare);
    CHECK(refusalOf(game, id).empty());
    CHECK(game.format.save(game.world).find("object") == std::string::npos);
}

TEST_CASE("A class is refused until it is listed") {
    Game game;
    const EntityId id = game.world.adoptEntity(makeEntity<Panel>());
    CHECK_THAT(refusalOf(game, id), Contains("schema.ignoreClass<objects_one_rule_test::Panel>()"));
    GENERATE(false, true) ? game.schema.addClass<Panel>("panel") : game.schema.ignoreClass<Panel>();
    CHECK(refusalOf(game, id).empty());
    CHECK_THAT(refusalOf(game, game.world.adoptEntity(std::make_shared<Panel>())), Contains("makeEntity"));
}

TEST_CASE("A data member that a class doesn't list is refused, but not an interface") {
    Game game;
    game.schema.addClass<Forgetful>("forgetful").addClass<Unlisted>("unlisted").addClass<Crate>("crate");
    const EntityId crate = game.world.adoptEntity(makeEntity<Crate>());
    CHECK(refusalOf(game, crate).empty());
    const EntityId forgetful = game.world.adoptEntity(makeEntity<Forgetful>());
    CHECK_THAT(refusalOf(game, forgetful), Contains("Forgetful has a member after \"listed\""));
    game.world.disposeEntity(forgetful);
    CHECK_THAT(refusalOf(game, game.world.adoptEntity(makeEntity<Unlisted>())), Contains("Unlisted has a member"));
}

TEST_CASE("A child that is no member is view, and is refused only for what the Schema adds") {
    Game game;
    Ship& ship = game.launch(1);
    const EntityPtr label = makeEntity<Panel>();
    label->addComponent(SPRITE, 1);
    label->attach(ship);
    CHECK(refusalOf(game, game.world.idOf(ship)).empty());
    label->addEffect(Poison{0});
    CHECK_THAT(refusalOf(game, game.world.idOf(ship)), Contains("not a member") && Contains("Poison"));
}

TEST_CASE("A type or a name is listed once") {
    Game game;
    CHECK_THROWS_AS(game.schema.addEffect<Poison>("venom"), DuplicateRegistration);
    CHECK_THROWS_AS(game.schema.ignoreClass<Ship>(), DuplicateRegistration);
    CHECK_THROWS_WITH(game.schema.addEffect<Flash>("poison"), Contains("Poison already has the name"));
    CHECK_THROWS_AS(game.schema.addEffect<Flash>(""), InvalidOperation);
    CHECK_NOTHROW(game.schema.addEffect<Flash>("ship"));
}

} // namespace objects_one_rule_test
