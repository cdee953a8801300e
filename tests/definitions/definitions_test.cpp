#include "state/fixture.hpp"

#include <utility>

namespace definitions_test {

using namespace state_fixture;

/// A dresser that logs the member's health, whether it is nested, and its hooks.
std::function<void(Entity&)> recordAs(Scene& s, const std::string& name) {
    return [&s, name](Entity& entity) {
        s.log.add(name + ":dress" + std::to_string(s.world.getRequired(entity, HEALTH)) +
                  (entity.parent() != nullptr ? "nested" : ""));
        entity.addComponent(RECORDER, s.log, name);
    };
}

void defineShip(Scene& s) {
    s.definitions.define("ship").set(HEALTH, 1).child("gun", with(HEALTH, 3)).dress(recordAs(s, "ship"));
    s.definitions.define("gun").set(HEALTH, 2).dress(recordAs(s, "gun"));
}

/// Makes an instance at once or through a flush.
template <class... T>
EntityId make(Scene& s, bool deferred, const char* name, KeyedValue<T>... overrides) {
    if (!deferred) {
        return s.definitions.instantiate(s.world, name, std::move(overrides)...);
    }
    const EntityId id = s.definitions.deferInstantiate(s.world, name, std::move(overrides)...);
    s.world.flush();
    return id;
}

TEST_CASE("an instance has copies of its definition's values, and the id that spawn would give") {
    Scene s{ANY_STORE_KIND};
    Scene byHand;
    const bool deferred = GENERATE(false, true);
    s.definitions.define("rock").set(POS, {1, 2}).set(HEALTH, 0).set(HEALTH, 3);
    s.definitions.define("sign").set(NAME, "a name that is too long to be stored inline");
    s.definitions.define("marker");
    for (int count = 0; count < 3; ++count) {
        s.world.getRequired(make(s, deferred, "rock"), HEALTH) += count;
        byHand.world.spawn(with(HEALTH, 3 + count), with(POS, {1, 2}));
        make(s, deferred, "sign");
        byHand.world.spawn(with(NAME, "a name that is too long to be stored inline"));
        CHECK(s.world.definitionOf(make(s, deferred, "marker")) == "marker");
        byHand.world.createEntity();
    }
    CHECK(s.values() == byHand.values());
}

TEST_CASE("instances fill block after block, mixed with spawns and disposals") {
    Scene s;
    Scene byHand;
    s.definitions.define("rock").set(POS, {1, 2}).set(HEALTH, 3);
    for (int count = 0; count < 2200; ++count) {
        const EntityId id = s.definitions.instantiate(s.world, "rock", with(HEALTH, count));
        const EntityId twin = byHand.world.spawn(with(HEALTH, count), with(POS, {1, 2}));
        if (count % 50 == 0) {
            for (const auto& [scene, victim] : {std::pair{&s, id}, std::pair{&byHand, twin}}) {
                scene->world.disposeEntity(victim);
                scene->world.shrinkToFit();
                CHECK(scene->world.definitionOf(scene->world.spawn(with(HEALTH, 0), with(POS, {}))).empty());
            }
        }
    }
    CHECK(s.values() == byHand.values());
}

TEST_CASE("overrides replace or add values for that instance alone, in any order") {
    Scene s{ANY_STORE_KIND};
    const bool deferred = GENERATE(false, true);
    s.definitions.define("rock").set(HEALTH, 1).set(ARMOUR, 2);
    const auto valuesOf = [&](EntityId id) {
        const int* const sprite = s.world.get(id, SPRITE);
        return (s.world.getRequired(id, HEALTH) * 100) + (s.world.getRequired(id, ARMOUR) * 10) +
               (sprite != nullptr ? *sprite : 0);
    };
    for (int round = 0; round < 3; ++round) {
        CHECK(valuesOf(make(s, deferred, "rock", with(HEALTH, 3))) == 320);
        CHECK(valuesOf(make(s, deferred, "rock", with(ARMOUR, 3))) == 130);
        CHECK(valuesOf(make(s, deferred, "rock", with(SPRITE, 3))) == 123);
        CHECK(valuesOf(make(s, deferred, "rock", with(HEALTH, 4), with(ARMOUR, 5))) == 450);
        CHECK(valuesOf(make(s, deferred, "rock", with(ARMOUR, 4), with(HEALTH, 5))) == 540);
        CHECK(valuesOf(make(s, deferred, "rock")) == 120);
        CHECK(s.world.getRequired(make(s, deferred, "rock", with(NAME, "Ada")), NAME) == "Ada");
    }
}

TEST_CASE("a definition starts from its bases, which may be defined later") {
    Scene s;
    const auto say = [&](const char* word) { return [&s, word](Entity&) { s.log.add(word); }; };
    s.definitions.define("flagship").set(HEALTH, 1).child("gun", with(HEALTH, 3)).dress(say("flag")).extends("ship");
    s.definitions.define("ship").extends("hull").set(ARMOUR, 20).child("gun");
    s.definitions.define("hull").set(HEALTH, 9).set(ARMOUR, 10).set(NAME, "hull").dress(say("hull"));
    s.definitions.define("gun").set(HEALTH, 2).child("barrel");
    s.definitions.define("barrel").set(HEALTH, 4);
    const EntityId id = make(s, GENERATE(false, true), "flagship");
    CHECK(s.log.take() == "hull flag");
    CHECK(s.world.getRequired(id, ARMOUR) == 20);
    CHECK(s.world.getRequired(id, NAME) == "hull");
    CHECK(s.world.definitionOf(id) == "flagship");
    CHECK(s.world.definitionOf(*s.object(id).children().begin()) == "gun");
    s.definitions.instantiate(s.world, "hull");
    CHECK(s.trees() == "1(2(4) 3(4)) 9");
    CHECK(s.world.memberCount() == 6);
}

TEST_CASE("overrides and children are in place before any observer, dresser or hook runs") {
    Scene s{ANY_STORE_KIND};
    const bool deferred = GENERATE(false, true);
    defineShip(s);
    s.observe(HEALTH);
    s.log.when("+7", [&] { CHECK(s.world.memberCount() - s.world.entityCount() == 1); });
    make(s, deferred, "ship", with(HEALTH, 7));
    CHECK(s.log.take() == "+7 +3 ship:dress7 gun:dress3nested gun:attach ship:activate gun:activate");
    CHECK(s.trees() == "7(3)");
}

TEST_CASE("an observer added between instances hears of the later ones") {
    Scene s;
    s.definitions.define("rock").set(HEALTH, 1).set(ARMOUR, 2);
    make(s, false, "rock");
    make(s, false, "rock");
    s.observe(ARMOUR);
    make(s, false, "rock");
    make(s, true, "rock", with(ARMOUR, 3));
    CHECK(s.log.take() == "+2 +3");
}

TEST_CASE("a system gets a deferred instance's id at once, and later commands may name it") {
    Scene s;
    defineShip(s);
    s.definitions.define("rock").set(HEALTH, 5);
    make(s, false, "rock");
    EntityId id;
    s.world.runPhase([&] {
        s.refuses<InvalidOperation>({"Definitions::instantiate", "deferInstantiate"}, [&] { make(s, false, "rock"); });
        id = s.definitions.deferInstantiate(s.world, "ship");
        s.world.deferPutComponent(id, ARMOUR, 4);
    });
    CHECK(!s.world.isAlive(id));
    CHECK(s.log.take().empty());
    s.definitions.edit("ship").set(HEALTH, 9);
    s.definitions = {};
    s.world.flush();
    CHECK(s.trees() == "5 1(3)");
    CHECK(s.world.getRequired(id, ARMOUR) == 4);
    CHECK(s.world.definitionOf(id) == "ship");
}

TEST_CASE("an instance and its children fit the capacity together or not at all") {
    Scene s;
    defineShip(s);
    s.definitions.define("rock").set(HEALTH, 5);
    s.world.resize(2);
    make(s, false, "rock");
    s.refuses<CapacityExceeded>({"Definitions::instantiate"}, [&] { make(s, false, "ship"); });
    CHECK(!s.definitions.tryInstantiate(s.world, "ship"));
    CHECK_THROWS_AS(make(s, true, "ship"), BatchConflict);
    CHECK(s.world.isAlive(s.definitions.tryInstantiate(s.world, "rock")));
    CHECK(!s.definitions.tryInstantiate(s.world, "rock"));
    s.refuses<CapacityExceeded>({"capacity"}, [&] { make(s, false, "rock"); });
    CHECK(s.trees() == "5 5");
    s.world.dispose();
    throws<InvalidOperation>({"disposed"}, [&] { make(s, false, "rock"); });
}

TEST_CASE("a dresser that throws doesn't stop the rest of the instance") {
    Scene s;
    defineShip(s);
    s.log.when("ship:dress1", [] { throw Boom{}; });
    const bool deferred = GENERATE(false, true);
    CHECK_THROWS_AS(make(s, deferred, "ship"), Boom);
    CHECK(s.log.take() == "ship:dress1 gun:dress3nested gun:attach gun:activate");
    CHECK(s.trees() == "1(3)");
}

TEST_CASE("edits, also to a base or a child, apply to later instances only") {
    Scene s;
    Definition base = s.definitions.define("base").set(HEALTH, 1);
    Definition rock = s.definitions.define("rock").extends("base");
    make(s, false, "rock");
    make(s, false, "rock");
    base.set(HEALTH, 2);
    make(s, false, "rock");
    rock.child("base");
    make(s, false, "rock");
    s.definitions.edit("base").set(HEALTH, 3);
    make(s, false, "rock");
    CHECK(s.trees() == "1 1 2 2(2) 3(3)");
}

TEST_CASE("similar names, several Definitions and several Worlds are kept apart") {
    Scene s;
    Scene other{StoreKind::Paged, Registration::Backwards};
    const std::vector<std::string> names{"a", "ab", "unit_1_of_the_army", "unit_2_of_the_army", "unit_3_of_the_army"};
    for (std::size_t number = 0; number < names.size(); ++number) {
        s.definitions.define(names[number]).set(HEALTH, static_cast<int>(number));
        other.definitions.define(names[number]).set(HEALTH, static_cast<int>(number) + 10);
    }
    std::string name; // one buffer, so that its address says nothing
    for (std::size_t turn = 0; turn < 3 * names.size(); ++turn) {
        name = names[turn % names.size()];
        const int health = static_cast<int>(turn % names.size());
        for (World* world : {&s.world, &other.world}) {
            CHECK(world->getRequired(s.definitions.instantiate(*world, name), HEALTH) == health);
            CHECK(world->getRequired(other.definitions.instantiate(*world, name), HEALTH) == health + 10);
        }
    }
    for (int health = 0; health < 3; ++health) {
        Definitions shortLived;
        shortLived.define("a").set(HEALTH, health);
        CHECK(s.world.getRequired(shortLived.instantiate(s.world, "a"), HEALTH) == health);
    }
}

TEST_CASE("a returning member is dressed by its definition, and a survivor is not dressed again") {
    Scene s{ANY_STORE_KIND};
    defineShip(s);
    s.definitions.define("rock").set(HEALTH, 5);
    const EntityId rock = make(s, false, "rock");
    const EntityId ship = make(s, false, "ship", with(HEALTH, 7));
    const Snapshot snapshot = s.capture();
    s.definitions = {};
    s.log.take();
    s.restore(snapshot);
    CHECK(s.log.take().empty());
    s.world.disposeEntity(rock);
    s.world.disposeEntity(ship);
    CHECK(s.world.definitionOf(ship).empty());
    s.log.take();
    s.restore(snapshot);
    CHECK(s.log.take() == "ship:dress7 gun:dress3nested gun:attach ship:activate gun:activate");
    CHECK(s.trees() == "5 7(3)");
    CHECK(s.world.definitionOf(ship) == "ship");
    CHECK(s.world.definitionOf(rock) == "rock");

    s.world.disposeEntity(*s.object(ship).children().begin());
    s.log.take();
    s.restore(snapshot);
    CHECK(s.log.take() == "gun:dress3nested gun:attach gun:activate");
}

TEST_CASE("definitions come along into another World") {
    Scene source;
    Scene s{StoreKind::Paged, Registration::Backwards};
    source.definitions.define("rock").set(HEALTH, 1);
    source.definitions.define("lamp").dress([&s](Entity& lamp) { lamp.addComponent(RECORDER, s.log, "lamp"); });
    s.definitions.define("local");
    make(s, false, "local");
    const Ids ids{make(source, false, "rock"), make(source, false, "lamp"), make(source, false, "lamp"),
                  source.spawn(2)};
    source.object(ids[2]).deactivate();
    s.log.take();
    s.restore(source.capture());
    CHECK(s.log.take() == "lamp:activate");
    CHECK(s.object(ids[2]).getComponent(RECORDER) != nullptr);
    CHECK(s.world.definitionOf(ids[0]) == "rock");
    CHECK(s.world.definitionOf(ids[1]) == "lamp");
    CHECK(s.world.definitionOf(ids[3]).empty());
    CHECK(s.checksum() == source.checksum());
    CHECK(s.world.definitionOf(make(s, false, "local")) == "local");
    source.world.dispose(); // its lamps write to the other scene's log
}

TEST_CASE("an unknown name, a cycle or a bad key is an error that names it, and takes no id") {
    Scene s;
    const bool deferred = GENERATE(false, true);
    const auto making = [&](const char* name) { return [&s, deferred, name] { make(s, deferred, name); }; };
    s.refuses<MissingRegistration>({"\"ghost\""}, making("ghost"));
    s.definitions.define("orphan").extends("ghost");
    s.definitions.define("parent").set(HEALTH, 1).child("ghost");
    s.definitions.define("self").extends("self");
    s.definitions.define("hen").extends("egg");
    s.definitions.define("egg").extends("hen");
    s.definitions.define("shelf").child("box");
    s.definitions.define("box").child("crate");
    s.definitions.define("crate").extends("box");
    s.definitions.define("odd").set(EXTRA, 1);
    s.definitions.define("rock");
    s.refuses<MissingRegistration>({"\"ghost\""}, making("ghost"));
    s.refuses<MissingRegistration>({"\"ghost\"", "\"orphan\""}, making("orphan"));
    s.refuses<MissingRegistration>({"\"ghost\"", "\"parent\""}, making("parent"));
    s.refuses<InvalidOperation>({"cycle", R"("self" -> "self")"}, making("self"));
    s.refuses<InvalidOperation>({"cycle", R"("hen" -> "egg")"}, making("hen"));
    s.refuses<InvalidOperation>({"cycle", R"("crate" -> "crate")"}, making("shelf"));
    s.refuses<MissingRegistration>({"extra"}, making("odd"));
    s.refuses<DuplicateRegistration>({"health"}, [&] { make(s, deferred, "rock", with(HEALTH, 1), with(HEALTH, 2)); });
    s.definitions.define("ghost").set(HEALTH, 2);
    make(s, deferred, "parent");
    CHECK(s.trees() == "1(2)");
}

TEST_CASE("a name is defined once, and is not empty") {
    Definitions definitions;
    CHECK(!definitions.contains("rock"));
    throws<MissingRegistration>({"Definitions::edit", "\"rock\""}, [&] { definitions.edit("rock"); });
    definitions.define("rock");
    CHECK(definitions.contains("rock"));
    throws<DuplicateRegistration>({"\"rock\"", "edit"}, [&] { definitions.define("rock"); });
    throws<InvalidOperation>({"empty"}, [&] { definitions.define(""); });
    throws<InvalidOperation>({"Definition::dress"}, [&] { definitions.edit("rock").dress(nullptr); });
}

} // namespace definitions_test
