#include "support/catch.hpp"
#include "support/refusal.hpp"
#include "twins.hpp"

#include <gamekit/json.hpp>
#include <gamekit/reflection.hpp>
#include <gamekit/wire.hpp>

#include <string>
#include <vector>

namespace mods_components_test {

using namespace twins;

/// The same state twice.
struct Both : Modded {
    Both() {
        typedSchema.add(MANA).add(BOOK).add(CURSED).registerStores(typed);
        for (int number = 0; number < 100; ++number) {
            const EntityId a = typed.spawn();
            const EntityId b = members.emplace_back(world.spawn());
            typed.put(a, MANA, {.left = number, .source = a});
            mods::Value value{mana};
            value[left] = number;
            value[source] = b;
            value.put(world, b);
            if (number % 3 == 0) {
                typed.put(a, BOOK, {}).readers = {a};
                typed.put(a, CURSED, {});
                mods::Value{book}.put(world, b);
                *readers.get(world, b) = {b};
                mods::Value{cursed}.put(world, b);
            }
        }
    }

    Schema typedSchema;
    World typed;
    std::vector<EntityId> members;
};

TEST_CASE_METHOD(Both, "a component defined at run time has the text, bytes and checksum of its struct") {
    const std::uint64_t sum = typedSchema.checksum(typed);
    CHECK(schema.checksum(world) == sum);
    CHECK(schema.audit(world).empty());
    CHECK(definitionsJsonSchema(schema) == definitionsJsonSchema(typedSchema));

    const std::string text = SaveFormat{typedSchema, 1}.save(typed);
    CHECK(SaveFormat{schema, 1}.save(world) == text);
    Modded loaded;
    SaveFormat{loaded.schema, 1}.load(loaded.world, text);
    CHECK(SaveFormat{loaded.schema, 1}.save(loaded.world) == text);

    Snapshot ours;
    Snapshot theirs;
    schema.capture(world, ours);
    typedSchema.capture(typed, theirs);
    const std::vector<std::byte> bytes = WireFormat{typedSchema}.encode(theirs);
    CHECK(WireFormat{schema}.encode(ours) == bytes);
    CHECK(WireFormat{schema}.checkFingerprint(WireFormat{typedSchema}.fingerprint()));
    WireFormat{loaded.schema}.decode(bytes, ours);
    loaded.schema.restore(loaded.world, ours);
    CHECK(loaded.schema.checksum(loaded.world) == sum);
}

TEST_CASE_METHOD(Both, "a restore brings such values back, and survivors keep their addresses") {
    Snapshot snapshot;
    schema.capture(world, snapshot);
    const std::string* const address = title.get(world, members[0]);
    *title.get(world, members[0]) = "other";
    *left.get(world, members[1]) = -1;
    CHECK(mods::remove(world, members[3], book));
    CHECK_FALSE(mods::remove(world, members[3], book));
    mods::Value{book}.set(world, members[4]);
    world.disposeEntity(members[6]);
    CHECK(schema.checksum(world) != schema.checksum(snapshot));

    schema.restore(world, snapshot);
    CHECK(schema.checksum(world) == typedSchema.checksum(typed));
    CHECK(title.get(world, members[0]) == address);
    CHECK(*address == LONG_TEXT);
}

TEST_CASE_METHOD(Both, "a clone's references lead to the clone") {
    const EntityId copy = schema.clone(world, members[3]);
    CHECK(*source.get(world, copy) == copy);
    CHECK(*readers.get(world, copy) == std::vector{copy});
    CHECK(world.has(copy, cursed));
}

TEST_CASE_METHOD(Modded, "paths reach the fields, and a new value has its defaults") {
    reflection::Reflector reflector{world, schema};
    const EntityId id = world.spawn();
    reflector.add(id, "book");
    reflector.write(id, "book.pages", 9);
    CHECK(*pages.get(world, id) == 9);
    CHECK(*title.get(world, id) == LONG_TEXT);
    CHECK_FALSE(reflector.tryWrite(id, "book.pagse", 9));
}

TEST_CASE_METHOD(Modded, "definitions give such components, and a typo is refused") {
    Definitions definitions;
    CHECK_FALSE(
        tryLoadDefinitions(definitions, schema, R"({"definitions": {"a": {"components": {"mana": {"lef": 5}}}}})"));
    loadDefinitions(definitions, schema,
                    R"({"definitions": {"a": {"components": {"mana": {"left": 5}, "book": {"readers": ["."]}}}}})");
    const EntityId id = definitions.instantiate(world, "a");
    CHECK(*left.get(world, id) == 5);
    CHECK(*readers.get(world, id) == std::vector{id});
    CHECK(*pages.get(world, id) == 3);
}

TEST_CASE_METHOD(Modded, "values are deferred under the guard") {
    const EntityId id = world.spawn();
    mods::Value value{book};
    world.runPhase([&] {
        CHECK_THROWS_AS(value.set(world, id), InvalidOperation);
        value.deferPut(world, id);
        value[pages] = 8;
        value.deferSet(world, id);
        value[pages] = 9;
        mods::Value{mana}.deferSet(world, id);
    });
    CHECK(pages.get(world, id) == nullptr);
    world.flush();
    CHECK(*pages.get(world, id) == 8);
    CHECK(*title.get(world, id) == LONG_TEXT);
    CHECK(*left.get(world, id) == 10);

    CHECK_THROWS_AS(value.put(world, id), DuplicateRegistration);
    value.deferPut(world, id);
    CHECK_THROWS_AS(world.flush(), BatchConflict);
    world.deferRemoveComponent(id, book);
    world.flush();
    CHECK_FALSE(world.has(id, book));
    CHECK_THROWS_AS(value[left], InvalidOperation);
}

TEST_CASE("the largest components keep every field apart") {
    for (const int lists : {0, 16}) {
        std::vector<mods::FieldSpec> specs;
        specs.reserve(65);
        for (int number = 0; number < 64; ++number) {
            specs.emplace_back("f" + std::to_string(number),
                               number < lists ? mods::Data{std::vector<bool>{true}} : mods::Data{std::int64_t{number}});
        }
        Schema schema;
        World world;
        const mods::Component& large = mods::define(schema, "large", specs);
        schema.registerStores(world);
        mods::Value{large}.put(world, world.spawn());
        const EntityId copy = schema.clone(world, world.query().first());
        for (int number = lists; number < 64; ++number) {
            CHECK(*mods::Field<std::int64_t>{schema, "large", "f" + std::to_string(number)}.get(world, copy) == number);
        }
        specs.push_back({"more", 1});
        CHECK_FALSE(mods::tryDefine(schema, "larger", specs));
        specs.pop_back();
        specs.back().initial = std::string{};
        CHECK(static_cast<bool>(mods::tryDefine(schema, "wordier", specs)) == (lists == 0));
    }
}

TEST_CASE_METHOD(Modded, "a bad definition is refused by name, and changes nothing") {
    static constexpr ComponentKey<int> SPRITE{"sprite"};
    schema.ignore(SPRITE);
    const std::uint64_t before = schema.checksum(world);
    const auto refuses = [&](const char* name, const std::vector<mods::FieldSpec>& specs, const char* cause) {
        return support::messageOf<InvalidOperation>([&] { mods::define(schema, name, specs); }).find(cause) !=
               std::string::npos;
    };
    CHECK(refuses("", {}, "can't name a component"));
    CHECK(refuses("local:a", {}, "can't name a component"));
    CHECK(refuses("a", {{"x.y", 1}}, "can't name a field"));
    CHECK(refuses("a", {{"x", 1}, {"x", 2}}, "two fields are named \"x\""));
    CHECK(refuses("cursed", {{"x", 1}}, "a different component named \"cursed\""));
    CHECK(refuses("sprite", {}, "a different component named \"sprite\""));
    World other;
    CHECK(refuses("a", {{"x", other.spawn()}}, "names a member"));
    CHECK(refuses("a", {{"x", std::vector{other.spawn()}}}, "names a member"));
    CHECK(&mods::define(schema, "cursed", {}) == &cursed);
    CHECK(schema.checksum(world) == before);
}

TEST_CASE("a key owns its label, and outlives its Schema") {
    Snapshot snapshot;
    const mods::Component* key = nullptr;
    {
        Modded game;
        std::string name = "a_name_that_is_too_long_to_lie_within_a_string";
        key = &mods::define(game.schema, name, {{"text", std::string{LONG_TEXT}}});
        name.assign(name.size(), 'x');
        game.schema.registerStores(game.world);
        mods::Value{*key}.put(game.world, game.world.spawn());
        game.schema.capture(game.world, snapshot);
        CHECK(mods::findComponent(game.schema, key->label()) == key);
    }
    CHECK(key->label() == "a_name_that_is_too_long_to_lie_within_a_string");
}

} // namespace mods_components_test
