#include "studio.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

#include <gamekit/state/detail/kept_values.hpp>
#include <gamekit/wire.hpp>

namespace unknown_data_test {

using namespace json_studio;

/// Its numbers and its string look like references.
struct Bond {
    EntityId master;
    int level = 0;
    std::string word;
    std::vector<EntityId> pack;
};

class Pet : public Entity {};

constexpr EventKey<int> HOWL{"howl"};

/// Listens to the World and to its owner.
template <int Kind>
struct Ears {
    void onActivate(Entity& owner) const {
        World::of(owner)->events().on(HOWL, [](int) {});
        owner.events().on(HOWL, [](int) {});
    }
};

class Wild : public Entity {
public:
    int rage = 0;
};

} // namespace unknown_data_test

template <>
inline constexpr auto gamekit::fields<unknown_data_test::Wild> =
    std::tuple{field("rage", &unknown_data_test::Wild::rage)};

namespace unknown_data_test {

constexpr ComponentKey<Bond> BOND{"bond"};
constexpr ContextKey<Bond> OATH{"oath"};
constexpr EdgeKey<int> LIKES{"likes"};
constexpr RelationKey FOLLOWS{"follows"};

struct Vanilla {
    explicit Vanilla(bool keeps = true) {
        definitions.define("wolf").set(HULL, {});
        schema.add(HULL).add(MATCH).addEffect<Pos>("push");
        if (keeps) {
            keepUnknownData(schema);
        }
        schema.registerStores(world);
    }

    EntityId operator[](const char* saveId) const { return world.findBySaveId(saveId); }
    [[nodiscard]] std::string save() const { return format.save(world); }

    Schema schema;
    Definitions definitions;
    SaveFormat format{schema, 1, definitions};
    World world;
};

struct WithMod : Vanilla {
    explicit WithMod(const std::string& text = {}) : Vanilla{false} {
        definitions.define("dragon").namedChild("rider", "wolf");
        schema.add(BOND).add(OATH).add(LIKES).add(FOLLOWS).add(CARGO).addClass<Pet>("pet").addEffect<Bond>("charm");
        schema.addExternal(
            "lua", [this](const World&, std::vector<std::byte>& out) { out = bytes; },
            [this](World&, std::span<const std::byte> in) { bytes.assign(in.begin(), in.end()); });
        schema.registerStores(world);
        if (!text.empty()) {
            format.load(world, text);
        }
    }

    std::vector<std::byte> bytes;
};

/// Members a to d have the refs 1 to 4.
std::string moddedSave() {
    WithMod game;
    for (const char* name : {"a", "b", "c", "d"}) {
        game.world.setSaveId(game.world.adoptEntity(name[0] == 'd' ? EntityPtr{makeEntity<Pet>()} : makeEntity()),
                             name);
    }
    const Bond bond{game["c"], 3, "b", {game["a"], game["b"], game["d"]}};
    game.world.put(game["d"], BOND, bond);
    game.world.put(game["d"], HULL, {});
    game.world.setContext(OATH, bond);
    game.world.setContext(MATCH, {});
    game.world.setEdge(game["d"], LIKES, game["a"], 2);
    game.world.setEdge(game["d"], LIKES, game["b"], 4);
    game.world.relate(game["b"], FOLLOWS, game["c"]);
    game.world.relate(game["c"], FOLLOWS, game["a"]);
    game.world.resolve(game["b"])->addComponent(BOND, bond);
    game.world.resolve(game["d"])->addEffect(Pos{});
    game.world.resolve(game["d"])->addEffect(bond, 2);
    game.world.resolve(game["d"])->addEffect(Pos{1, 1});
    game.world.setSaveId(game.definitions.instantiate(game.world, "dragon"), "dragon");
    game.bytes = {std::byte{7}};
    return game.save();
}

TEST_CASE("a save whose mod is gone is refused unless the game keeps unknown data") {
    Vanilla strict{false};
    CHECK_THAT(strict.format.tryLoad(strict.world, moddedSave()).message(), ContainsSubstring("unknown component"));

    Vanilla game;
    game.format.load(game.world, moddedSave());
    std::string report;
    for (const UnknownData& unknown : game.format.unknownData(game.world)) {
        report += unknown.kind + " " + unknown.name + " " + std::to_string(unknown.count) + ", ";
    }
    CHECK(report == "class pet 1, component bond 1, component follows 2, component likes 1, context oath 1, "
                    "definition dragon 1, effect charm 1, external lua 1, local bond 1, ");
    CHECK(game.save() == moddedSave());

    strict.definitions.instantiate(strict.world, "wolf");
    game.format.load(game.world, strict.save());
    CHECK(game.format.unknownData(game.world).empty());
    CHECK(game.save() == strict.save());
    CHECK(definitionsJsonSchema(game.schema) == definitionsJsonSchema(strict.schema));
}

TEST_CASE("kept references follow their members as refs change, and numbers stay") {
    const auto play = [](Vanilla& game) {
        game.world.disposeEntity(game["a"]);
        game.world.setSaveId(game.world.spawn(), "new");
    };
    Vanilla game;
    game.format.load(game.world, moddedSave());
    Snapshot snapshot;
    game.schema.capture(game.world, snapshot);
    game.world.disposeEntity(game["d"]);
    game.schema.restore(game.world, snapshot);
    play(game);
    game.schema.capture(game.world, snapshot);
    CHECK(game.format.save(snapshot) == game.save());

    Vanilla peer;
    WireFormat{peer.schema, peer.definitions}.decode(WireFormat{game.schema}.encode(snapshot), snapshot);
    peer.schema.restore(peer.world, snapshot);
    CHECK(peer.schema.checksum(peer.world) == game.schema.checksum(game.world));
    peer.format.load(peer.world, peer.save());
    CHECK(peer.save() == game.save());
    peer.world.disposeEntity(peer["new"]);

    WithMod back{peer.save()};
    WithMod always{moddedSave()};
    always.world.disposeEntity(always["a"]);
    CHECK(back.save() == always.save());
    const Bond& bond = back.world.getRequired(back["d"], BOND);
    CHECK(bond.master == back["c"]);
    CHECK(bond.level == 3);
    CHECK(bond.word == "b");
    CHECK(bond.pack == std::vector{EntityId{}, back["b"], back["d"]});
}

TEST_CASE("kept references are right in clones and parts") {
    Vanilla game;
    game.format.load(game.world, moddedSave());
    game.world.setSaveId(game.schema.clone(game.world, game["d"]), "copy");
    const std::string part = game.format.save(game.world, std::vector{game["d"]});
    game.world.disposeEntity(game["d"]);
    game.format.loadInto(game.world, part);

    const WithMod back{game.save()};
    for (const char* name : {"copy", "d"}) {
        const Bond& bond = back.world.getRequired(back[name], BOND);
        CHECK(bond.pack == std::vector{back["a"], back["b"], back[name]});
        CHECK(bond.level == 3);
        CHECK(*back.world.getEdge(back[name], LIKES, back["b"]) == 4);
    }
}

TEST_CASE("a reference by save id or by an odd ref is kept too") {
    Vanilla game;
    game.format.load(game.world, saveOf(R"({"saveId": "x", "ref": 70}, {"saveId": "y", "ref": 0},
        {"saveId": "z", "components": {"bond": {"master": "x", "word": "x", "level": 70, "pack": [0, 70.0, "y"]}}})"));
    const EntityId x = game["x"];
    game.world.setSaveId(x, "renamed");
    game.world.setSaveId(game.world.spawn(), "x");
    const WithMod back{game.save()};
    const Bond& bond = back.world.getRequired(back["z"], BOND);
    CHECK(bond.master == back["renamed"]);
    CHECK(bond.pack == std::vector{back["y"], back["renamed"], back["y"]});
    CHECK(bond.word + std::to_string(bond.level) == "x70");
}

TEST_CASE("a member whose class is unknown is of its definition's meanwhile, and both are saved") {
    Vanilla game;
    game.schema.addClass<Wild>("wild");
    game.definitions.edit("wolf").setClass<Wild>().addEffect(Pos{});
    const auto wild = [&]() -> Wild& { return static_cast<Wild&>(*game.world.resolve(game["w"])); };
    game.format.load(game.world, saveOf(R"({"saveId": "w", "definition": "wolf", "object": [{"class": "pet"}]})"));
    wild().rage = 3;
    game.format.load(game.world, game.save());
    CHECK(wild().rage == 3);
    CHECK_THAT(game.save(),
               ContainsSubstring(R"([{"class": "pet", "standIn": {"class": "wild", "value": {"rage": 3}}}])"));
    CHECK_THAT(WithMod{game.save()}.save(), ContainsSubstring(R"([{"class": "pet", "value": {}}])"));
}

TEST_CASE("an object with only unknown parts doesn't get back those that it had lost") {
    Vanilla game;
    game.definitions.edit("wolf").addEffect(Pos{});
    game.format.loadInto(game.world, saveOf(R"({"definition": "wolf", "object": [{"effect": "charm"}]})"));
    game.format.load(game.world, game.save());
    CHECK_THAT(game.save(), ContainsSubstring(R"("object": [{"effect": "charm"}])"));
}

TEST_CASE("a kept effect holds its place while others end and begin") {
    const auto play = [](Vanilla& game) {
        Entity& pet = *game.world.resolve(game["d"]);
        pet.effects().remove(pet.effects().list().front());
        pet.addEffect(Pos{2, 2});
    };
    Vanilla game;
    game.format.load(game.world, moddedSave());
    play(game);
    WithMod always{moddedSave()};
    play(always);
    CHECK(game.save() == always.save());

    const Effects effects = game.world.resolve(game["d"])->effects();
    effects.remove(effects.list().front()); // the kept one's place
    CHECK_THAT(game.save(), ContainsSubstring(R"({"effect": "charm")"));
}

TEST_CASE("kept listeners hold their order among known ones") {
    WithMod modded;
    modded.schema.addEffect<Ears<0>>("ears").addEffect<Ears<1>>("feelers");
    for (int count = 0; count < 2; ++count) {
        const EntityPtr member = makeEntity();
        modded.world.adoptEntity(member);
        member->addEffect(Ears<1>{});
        member->addEffect(Ears<0>{});
        member->activate();
    }
    REQUIRE_THAT(modded.save(), ContainsSubstring(R"("order": 3)"));
    Vanilla game;
    game.schema.addEffect<Ears<0>>("ears");
    game.format.load(game.world, modded.save());
    CHECK_THAT(game.save(), ContainsSubstring(modded.save().substr(0, modded.save().find("\"externals\"") - 4)));
}

TEST_CASE("a game with no hooks of its own keeps which members wait for onAttach") {
    Schema schema;
    keepUnknownData(schema);
    World world;
    schema.registerStores(world);
    const SaveFormat format{schema, 1};
    format.load(world, saveOf(R"({"ref": 1, "active": false},
        {"ref": 2, "parent": 1, "attached": false, "object": [{"class": "pet"}]})"));
    CHECK_THAT(format.save(world), ContainsSubstring(R"("attached": false)"));
}

TEST_CASE("a released save passes whole through a game that knows none of it") {
    Schema schema;
    keepUnknownData(schema);
    World world;
    schema.registerStores(world);
    const SaveFormat format{schema, 1};
    format.loadFile(world, SAVE_V1);
    Game direct;
    direct.format.loadFile(direct.world, SAVE_V1);
    Game indirect;
    indirect.load(format.save(world));
    CHECK(indirect.save() == direct.save());
}

TEST_CASE("a bad file is refused although unknown data is kept") {
    const std::pair<const char*, const char*> cases[] = {
        {R"("components": {"hull": {"hpp": 1}})", "unknown field"},
        {R"("components": {"bond": 1}, "keptRefs": [])", "entities[0].keptRefs: expected an object"},
        {R"("components": {"bond": 1}, "keptRefs": {"bond": [[1]]})", "keptRefs.bond[0]: expected a ref or a save id"},
        {R"("components": {"bond": 1}, "keptRefs": {"bond": [[-1, 1]]})", "expected a ref or a save id"},
        {R"("components": {"bond": 1}, "keptRefs": {"bond": [[1, 9]]})", "no entity in the file has the ref 9"},
        {R"("components": {"bond": 1}, "keptRefs": {"bond": [[1, 1], [1, null]]})", "an earlier entry"},
        {R"("components": {"tie": 1}, "keptRefs": {"bond": []})", "rename or remove the two together"},
        {R"("object": [{"class": "pet"}, {"class": "toy"}])", "object[1]: the object already has a class"},
        {R"("object": [{"class": "pet", "effect": "charm"}])", "object[0]"},
        {R"("object": [{"effect": "charm", "keptRefs": 1}])", "object[0].keptRefs: expected an array"},
        {R"("object": [{"effect": "charm"}, 1])", "object[1]: expected an object"},
        {R"("componets": {})", "unknown key"},
    };
    Vanilla game;
    game.format.load(game.world, moddedSave());
    for (const auto& [text, message] : cases) {
        CHECK_THAT(game.format.tryLoad(game.world, saveOf(std::string{R"({"ref": 1, )"} + text + "}")).message(),
                   ContainsSubstring(message));
    }
    CHECK(game.save() == moddedSave());
}

TEST_CASE("a save is refused if it would lose a kept value, or not load") {
    Vanilla game;
    game.format.load(game.world, moddedSave());
    const auto refusal = [&] { return support::messageOf<SaveError>([&] { static_cast<void>(game.save()); }); };
    SECTION("the mod has come back without a load") {
        game.schema.add(BOND).registerStores(game.world);
        CHECK(game.save() == moddedSave());
        game.world.put(game["d"], BOND, {});
        CHECK_THAT(refusal(),
                   ContainsSubstring(R"(kept the unknown component "bond", and the game has given another)"));
    }
    SECTION("a peer has changed the text") {
        game.world.getRequired(game["d"], detail::kKeptOfMember).back().text = R"(1, "hull": 2)";
        CHECK_THAT(refusal(), ContainsSubstring("what no save could hold"));
    }
}

} // namespace unknown_data_test
