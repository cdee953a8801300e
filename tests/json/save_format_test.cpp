#include "game.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <stdexcept>

namespace save_format_test {

using namespace json_game;
using nlohmann::json;
using support::messageOf;

std::string saveOfVersion(int version) {
    return replaced(saveOf(R"({"saveId": "a", "components": {"hull": {"name": ""}}})"), R"("version": 1)",
                    R"("version": )" + std::to_string(version));
}

TEST_CASE("migrations run in order, from the file's version on") {
    Game game;
    game.format = SaveFormat{game.schema, 5};
    for (const std::uint32_t from : {4U, 1U, 2U}) { // version 4 only added fields
        game.format.addMigration(from, [from](json& save) {
            save["entities"][0]["components"]["hull"]["name"].get_ref<std::string&>() += std::to_string(from);
        });
    }
    const auto stepsFrom = [&](int version) {
        game.load(saveOfVersion(version));
        return game.world.getRequired(game.world.findBySaveId("a"), HULL).name;
    };
    CHECK(stepsFrom(1) == "124");
    CHECK(stepsFrom(2) == "24");
    CHECK(stepsFrom(3) == "4");
    CHECK(stepsFrom(5).empty());
    CHECK(json::parse(game.save())["version"].get<int>() == 5);
}

TEST_CASE("a migration can rename what the Schema no longer knows") {
    Game game;
    game.format = SaveFormat{game.schema, 2};
    game.format.addMigration(1, [](json& save) {
        json& components = save["entities"][0]["components"];
        components["hull"]["hp"] = components.at("life").get<int>() * 10;
        components.erase("life");
    });
    game.load(saveOf(R"({"saveId": "a", "components": {"life": 4}})"));
    CHECK(game.world.getRequired(game.world.findBySaveId("a"), HULL).hp == 40);
    CHECK_THAT(messageOf<LoadError>([&] { game.load(saveOf("{}")); }),
               ContainsSubstring("slot.json, at the top level: the migration from version 1 failed"));
}

TEST_CASE("a migration that throws, spoils the save or reaches for the World changes nothing") {
    Game game;
    const EntityId id = game.world.spawn(with(POS, {}));
    const auto loadAfter = [&](std::function<void(json&)> migration) {
        SaveFormat{game.schema, 2}.addMigration(1, std::move(migration)).load(game.world, saveOfVersion(1));
    };
    CHECK_THROWS_AS(loadAfter([](json&) { throw std::domain_error{"unsupported"}; }), std::domain_error);
    CHECK_THROWS_AS(loadAfter([](json& save) { save = 1; }), LoadError);
    CHECK_THROWS_AS(loadAfter([](json& save) { save["entities"][0] = "gone"; }), LoadError);
    CHECK_THROWS_AS(loadAfter([&](json&) { game.world.disposeEntity(id); }), InvalidOperation);
    const auto nestTooDeeply = [](json& save) {
        json* branch = &save["entities"][0]["components"]["cargo"]["tree"];
        for (std::size_t level = 0; level < MAX_FILE_NESTING; ++level) {
            branch = &(*branch)["branches"][0];
        }
    };
    CHECK_THAT(messageOf<LoadError>([&] { loadAfter(nestTooDeeply); }),
               ContainsSubstring("nest deeper than the limit"));
    CHECK(game.world.isAlive(id));
}

TEST_CASE("no migration runs on a save whose outline an earlier one has spoilt") {
    Game game;
    SaveFormat format{game.schema, 3};
    bool secondRan = false;
    format.addMigration(1, [](json& save) { save["entities"] = 7; });
    format.addMigration(2, [&](json&) { secondRan = true; });
    CHECK_THAT(format.tryLoad(game.world, saveOfVersion(1)).message(), ContainsSubstring("entities"));
    CHECK(!secondRan);
}

TEST_CASE("a migration must be a function, from an older version, and the only one from it") {
    const Schema schema;
    SaveFormat format{schema, 2};
    const auto nothing = [](json&) {};
    format.addMigration(1, nothing);
    CHECK_THROWS_AS(format.addMigration(1, nothing), DuplicateRegistration);
    CHECK_THROWS_AS(format.addMigration(2, nothing), InvalidOperation);
    CHECK_THROWS_AS(format.addMigration(0, nullptr), InvalidOperation);
}

struct Undescribed {
    const int* value = nullptr;
};

struct NoDefault {
    explicit NoDefault(int /*unused*/) {}
};

constexpr ComponentKey<int> OTHER_POS{"pos"};
constexpr ContextKey<Undescribed> UNDESCRIBED{"undescribed"};
constexpr ContextKey<std::vector<NoDefault>> NO_DEFAULT{"noDefault"};
constexpr ContextKey<Match> POS_CONTEXT{"pos"};

template <class Expected>
void checkSaveAndLoadThrow(Game& game, const std::string& cause) {
    CHECK_THAT(messageOf<Expected>([&] { static_cast<void>(game.save()); }), ContainsSubstring(cause));
    CHECK_THAT(messageOf<Expected>([&] { static_cast<void>(game.format.tryLoad(game.world, saveOf(""))); }),
               ContainsSubstring(cause));
}

TEST_CASE("a Schema or a World that files can't serve is refused by saving and loading alike") {
    Game game;
    SECTION("two components with one label") {
        game.world.registerStore(OTHER_POS);
        game.schema.add(OTHER_POS);
        checkSaveAndLoadThrow<DuplicateRegistration>(game, "(\"pos\"): two keys of the Schema have this label");
        Definitions definitions;
        CHECK_NOTHROW(loadDefinitions(definitions, game.schema, R"({"definitions": {}})")); // it names neither
    }
    SECTION("a store that is not listed") {
        game.world.registerStore(OTHER_POS);
        checkSaveAndLoadThrow<MissingRegistration>(game, "the Schema doesn't list it");
    }
    SECTION("a type with no fields") {
        game.schema.add(UNDESCRIBED);
        checkSaveAndLoadThrow<MissingRegistration>(game, "(\"undescribed\")");
    }
    SECTION("an element with no default") {
        game.schema.add(NO_DEFAULT);
        checkSaveAndLoadThrow<InvalidOperation>(game, "give it a default constructor");
    }
    SECTION("under the guard") {
        game.world.runPhase([&] { checkSaveAndLoadThrow<InvalidOperation>(game, "SaveFormat::"); });
    }
    SECTION("a disposed World") {
        game.world.dispose();
        checkSaveAndLoadThrow<InvalidOperation>(game, "disposed");
    }
}

TEST_CASE("a component and a context may share a label") {
    Game game;
    game.schema.add(POS_CONTEXT);
    game.world.setContext(POS_CONTEXT, {3, game.world.spawn(with(POS, {4, 0}))});
    game.load(game.save());
    CHECK(game.world.getRequired(game.world.getContext(POS_CONTEXT)->leader, POS).x == 4);
}

TEST_CASE("a World with pending commands is not saved") {
    Game game;
    game.world.deferSpawn(with(POS, {}));
    CHECK_THAT(messageOf<InvalidOperation>([&] { static_cast<void>(game.save()); }),
               ContainsSubstring("call flush first"));
}

TEST_CASE("what is written loads right up to each limit, and past it nothing is written") {
    Game game;
    game.world.setSaveId(game.world.spawn(with(CARGO, {})), "a");
    const auto nest = [&](std::size_t levels) {
        support::Branch* branch = &game.world.getRequired(game.world.findBySaveId("a"), CARGO).tree;
        for (std::size_t level = 0; level < levels; ++level) {
            branch->branches.resize(1);
            branch = branch->branches.data();
        }
    };
    const auto refusal = [&] { return messageOf<SaveError>([&] { static_cast<void>(game.save()); }); };

    nest(124); // the innermost array is the 255th bracket
    const std::string text = game.save();
    game.format.setMaxBytes(text.size());
    game.load(text);
    CHECK((game.save() == text));

    game.format.setMaxBytes(text.size() - 1);
    CHECK_THAT(refusal(), ContainsSubstring("raise it with setMaxBytes"));
    game.format.setMaxBytes(MAX_FILE_BYTES);
    nest(125);
    CHECK_THAT(refusal(), ContainsSubstring("(\"cargo\") on entity "));
    CHECK_THAT(refusal(), ContainsSubstring("nests deeper than a file may"));
}

} // namespace save_format_test
