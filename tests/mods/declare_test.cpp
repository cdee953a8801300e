#include "support/catch.hpp"
#include "support/temporary_folder.hpp"
#include "twins.hpp"

#include <gamekit/json.hpp>

#include <filesystem>
#include <fstream>
#include <string>

namespace mods_declare_test {

using namespace twins;

constexpr const char* WIZARDS = R"({
  "declare": {
    "cursed": [],
    "mana": [{"name": "lit", "type": "bool", "default": true}, {"name": "pool", "type": "double", "default": 2.5},
             {"name": "left", "type": "int32", "default": 10}, {"name": "rate", "type": "float", "default": 0.5},
             {"name": "source", "type": "id"}, {"name": "spent", "type": "int64", "default": -7}],
    "notes": [{"name": "title", "type": "string"}, {"name": "lines", "type": "string[]", "default": ["a"]}]},
  "definitions": {"wizard": {"components": {"mana": {"left": 4, "source": "."}, "notes": {}}}}})";

std::string declaring(const std::string& fieldList) {
    return R"({"declare": {"first": [], "tag": [)" + fieldList + "]}}";
}

TEST_CASE("a file declares the components that code would define, and may be loaded again") {
    Schema schema;
    Definitions definitions;
    DefinitionFiles files;
    files.addText(WIZARDS, "wizards");
    CHECK(files.tryLoad(definitions, schema).message() ==
          "wizards, at declare.cursed: the Schema doesn't have this component; pass the file to mods::declare first");
    World world;
    for (int round = 0; round < 2; ++round) {
        mods::declare(schema, WIZARDS);
        schema.registerStores(world);
        files.load(definitions, schema, {&world});
    }
    CHECK(mods::findComponent(schema, "mana") == &Modded{}.mana);
    const EntityId id = definitions.instantiate(world, "wizard");
    CHECK(*mods::Field<std::int32_t>{schema, "mana", "left"}.get(world, id) == 4);
    CHECK(*mods::Field<EntityId>{schema, "mana", "source"}.get(world, id) == id);
    CHECK(mods::Field<std::vector<std::string>>{schema, "notes", "lines"}.get(world, id)->at(0) == "a");
}

TEST_CASE("a declaration that has changed is refused, and not passed over") {
    Schema schema;
    Definitions definitions;
    const std::string first = declaring(R"({"name": "a", "type": "int32", "default": 1})");
    mods::declare(schema, first);
    CHECK(tryLoadDefinitions(definitions, schema, first));
    for (const char* changed :
         {"", R"({"name": "a", "type": "int32"})", R"({"name": "b", "type": "int32", "default": 1})",
          R"({"name": "a", "type": "int64", "default": 1})"}) {
        CHECK(
            mods::tryDeclare(schema, declaring(changed)).message().find("at declare.tag: the Schema has a different") !=
            std::string::npos);
        CHECK(tryLoadDefinitions(definitions, schema, declaring(changed)).message().find("other fields or defaults") !=
              std::string::npos);
    }
}

TEST_CASE("a bad declaration names its file and place, and adds nothing") {
    const auto refuses = [](const std::string& text, const char* start) {
        Schema schema;
        const FileResult result = mods::tryDeclare(schema, text, "mod");
        INFO(result.message());
        CHECK(result.message().starts_with(start));
        CHECK(mods::findKey(schema, "first") == nullptr);
    };
    refuses("{", "mod, line 1");
    refuses("[]", "mod, at the top level: expected an object");
    refuses(R"({"declare": {"tag": {}}})", "mod, at declare.tag: expected an array");
    refuses(declaring("1"), "mod, at declare.tag[0]: expected an object");
    refuses(declaring(R"({"name": "a"})"), R"(mod, at declare.tag[0]: the key "type" is missing)");
    refuses(declaring(R"({"name": "a", "type": "flaot"})"), R"(mod, at declare.tag[0]: unknown type "flaot"; did you)");
    refuses(declaring(R"({"name": "a", "type": "int32", "default": 1.5})"), "mod, at declare.tag[0].default: expected");
    refuses(declaring(R"({"name": "a", "type": "id[]", "default": ["."]})"), "mod, at declare.tag[0].default[0]: the");
    refuses(declaring(R"({"name": "a b", "type": "id"})"), R"(mod, at declare.tag: "a b" can't name a field)");
}

TEST_CASE("declarations are read from a disk") {
    const support::TemporaryFolder temporary;
    const std::filesystem::path path = temporary.folder / "wizards.json";
    Schema schema;
    CHECK_THROWS_AS(mods::declareFile(schema, path), LoadError);
    std::ofstream{path} << WIZARDS;
    mods::declareFile(schema, path);
    CHECK(mods::findComponent(schema, "notes") != nullptr);
}

} // namespace mods_declare_test
