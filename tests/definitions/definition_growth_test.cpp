#include "state/fixture.hpp"

#include <deque>
#include <memory>
#include <string>
#include <vector>

namespace definition_growth_test {

using namespace state_fixture;

using Asset = std::shared_ptr<int>;
constexpr ComponentKey<Asset> MESH{"mesh"};

TEST_CASE("many definitions with similar names each give their own values, before and after an edit") {
    Scene s;
    const auto nameOf = [](int number) { return "props/cave/rock_" + std::to_string(1000 + number) + "_small"; };
    for (int number = 0; number < 500; ++number) {
        s.definitions.define(nameOf(number)).set(HEALTH, number);
    }
    int wrong = 0;
    for (int round = 0; round < 4; ++round) {
        for (int number = 0; number < 500; ++number) {
            const int expected = number == 7 && round >= 2 ? -1 : number;
            wrong +=
                s.world.getRequired(s.definitions.instantiate(s.world, nameOf(number)), HEALTH) != expected ? 1 : 0;
        }
        if (round == 1) {
            s.definitions.edit(nameOf(7)).set(HEALTH, -1);
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("a World lets go of the values of definitions that are gone, without shrinkToFit") {
    World world;
    world.registerStore(MESH);
    const auto used = std::make_shared<int>();
    const auto unused = std::make_shared<int>();
    for (int level = 0; level < 100; ++level) {
        Definitions definitions;
        definitions.define("statue " + std::to_string(level)).set(MESH, used);
        definitions.define("spare").set(MESH, unused);
        world.disposeEntity(definitions.instantiate(world, "statue " + std::to_string(level)));
    }
    CHECK(unused.use_count() == 1);
    CHECK(used.use_count() == 2); // the last level's, until the next new definition is used
}

TEST_CASE("every link of a long chain of bases has what lies below it, in any order of use") {
    constexpr int LENGTH = 300;
    Scene s;
    int dressed = 0;
    s.definitions.define("gun");
    s.definitions.define("0").set(HEALTH, 0).set(ARMOUR, 5);
    for (int link = 1; link < LENGTH; ++link) {
        Definition definition = s.definitions.define(std::to_string(link)).extends(std::to_string(link - 1));
        if (link % 10 == 0) {
            definition.set(HEALTH, link);
        }
        if (link % 100 == 0) {
            definition.child("gun").dress([&dressed](Entity&) { ++dressed; });
        }
    }
    const int stride = GENERATE(1, 7, LENGTH - 1);
    for (int turn = 0; turn < LENGTH; ++turn) {
        const int link = turn * stride % LENGTH;
        dressed = 0;
        const EntityId id = s.definitions.instantiate(s.world, std::to_string(link));
        const std::vector<int> found{s.world.getRequired(id, HEALTH), s.world.getRequired(id, ARMOUR), dressed,
                                     static_cast<int>(s.world.memberCount())};
        REQUIRE(found == std::vector<int>{link / 10 * 10, 5, link / 100, 1 + (link / 100)});
        s.world.disposeEntity(id);
    }
    s.definitions.edit("0").set(ARMOUR, 6);
    CHECK(s.world.getRequired(s.definitions.instantiate(s.world, "299"), ARMOUR) == 6);
}

TEST_CASE("a definition with many keys has one value for each") {
    World world;
    std::deque<ComponentKey<int>> keys;
    Definitions definitions;
    Definition base = definitions.define("base");
    Definition variant = definitions.define("variant").extends("base");
    for (int number = 0; number < 40; ++number) {
        const ComponentKey<int>& key = keys.emplace_back("key");
        world.registerStore(key);
        base.set(key, -1).set(key, number);
        if (number % 3 == 0) {
            variant.set(key, 100);
        }
    }
    const EntityId id = definitions.instantiate(world, "variant");
    for (std::size_t number = 0; number < keys.size(); ++number) {
        CHECK(world.getRequired(id, keys[number]) == (number % 3 == 0 ? 100 : static_cast<int>(number)));
    }
    world.dispose(); // before its keys
}

TEST_CASE("families of plain data come out the same whether or not anyone observes them") {
    Scene plain;
    Scene observed;
    observed.world.onAdded(HEALTH, [](EntityId, int&) {});
    for (Scene* s : {&plain, &observed}) {
        s->definitions.define("hand").set(HEALTH, 3).set(POS, {1, 2});
        s->definitions.define("arm").set(HEALTH, 2).child("hand").child("hand", with(HEALTH, 4));
        s->definitions.define("body").set(HEALTH, 1).set(POS, {3, 4}).child("arm").child("arm", with(ARMOUR, 5));
        for (int count = 0; count < 400; ++count) { // past the end of a block, with holes
            const EntityId id = s->definitions.instantiate(s->world, "body", with(ARMOUR, count), with(HEALTH, -count));
            if (count % 7 == 0) {
                s->world.disposeEntity(*s->world.childrenOf(id).begin());
            }
        }
    }
    CHECK(plain.checksum() == observed.checksum());
    CHECK(plain.values() == observed.values());
    CHECK(plain.trees() == observed.trees());
    CHECK(plain.trees().starts_with("0(2(3 4)) -1(2(3 4) 2(3 4))"));
}

} // namespace definition_growth_test
