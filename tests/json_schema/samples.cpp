// Prints JSON Schemas, and definition files with the loader's verdict on each, for validate.py to judge again.

#include "../../examples/arena/game/schema.hpp"
#include "support/coded_types.hpp"
#include "support/contents_of.hpp"
#include "support/every_kind.hpp"

#include <gamekit/json.hpp>

#include <nlohmann/json.hpp>

#include <cstdio>
#include <iterator>
#include <random>
#include <string>
#include <vector>

namespace samples {

using namespace gamekit;

enum class Unit { Milli, Mega, Plus };
struct Tag {};

class Ship : public Entity {};

constexpr ComponentKey<support::EveryKind> CARGO{"cargo"};
constexpr ComponentKey<support::Worker> WORKER{"worker"};
constexpr ComponentKey<support::Packed> PACKED{"packed"};
constexpr ComponentKey<Unit> UNIT{"unit"};
constexpr ComponentKey<Tag> TAG{"a/\"tag\""};
constexpr ComponentKey<std::minstd_rand> DICE{"dice"};
constexpr RelationKey OPENS{"opens"};
constexpr ContextKey<int> SCORE{"score"};

} // namespace samples

template <>
inline constexpr auto gamekit::enumNames<samples::Unit> = std::array{
    enumName("mm", samples::Unit::Milli), enumName("Mm", samples::Unit::Mega), enumName("c++", samples::Unit::Plus)};

namespace samples {

constexpr const char* COMPONENTS[]{R"("cargo": {})",
                                   R"("cargo": 1)",
                                   R"("crago": {})",
                                   R"("cargo": {"tilte": ""})",
                                   R"("dice": 1)",
                                   R"("score": 1)",
                                   R"("opens": ".")",
                                   R"("opens": null)",
                                   R"("opens": 1)",
                                   R"("cargo": {"title": "ore", "flag": true})",
                                   R"("cargo": {"title": 1})",
                                   R"("cargo": {"flag": 1})",
                                   R"("cargo": {"letter": 255, "stance": -128})",
                                   R"("cargo": {"letter": 256})",
                                   R"("cargo": {"stance": -129})",
                                   R"("cargo": {"wide": -9223372036854775808, "mask": 18446744073709551615})",
                                   R"("cargo": {"mask": -1})",
                                   R"("cargo": {"wide": 2.0})",
                                   R"("cargo": {"wide": 2.5})",
                                   R"("cargo": {"ratio": "NaN", "precise": 1e300})",
                                   R"("cargo": {"ratio": 1e39})",
                                   R"("cargo": {"ratio": "1"})",
                                   R"("cargo": {"target": "."})",
                                   R"("cargo": {"target": null})",
                                   R"("cargo": {"target": 1})",
                                   R"("cargo": {"grid": [[1, 2], [3, 4]]})",
                                   R"("cargo": {"grid": [[1, 2], [3]]})",
                                   R"("cargo": {"sides": [[1], {"hp": 2}]})",
                                   R"("cargo": {"sides": [[1, 2], {}]})",
                                   R"("cargo": {"pair": [1, "a"], "tuple": [true, 1]})",
                                   R"("cargo": {"pair": ["a", 1]})",
                                   R"("cargo": {"pair": [1]})",
                                   R"("cargo": {"shield": null, "twice": [null]})",
                                   R"("cargo": {"shield": {"hp": 1}, "twice": [1]})",
                                   R"("cargo": {"twice": 1})",
                                   R"("cargo": {"order": {"index": 2, "value": {"hp": 1}}})",
                                   R"("cargo": {"order": {"index": 0}})",
                                   R"("cargo": {"order": {"index": 3}})",
                                   R"("cargo": {"order": {"value": 1}})",
                                   R"("cargo": {"order": {"index": 1, "value": {}}})",
                                   R"("cargo": {"bits": [true], "ranks": [1, 2], "log": []})",
                                   R"("cargo": {"bits": [1]})",
                                   R"("cargo": {"stock": {"ore": 1}, "names": [[1, "a"]]})",
                                   R"("cargo": {"stock": [["ore", 1]]})",
                                   R"("cargo": {"stock": {"ore": "1"}})",
                                   R"("cargo": {"names": {"1": "a"}})",
                                   R"("cargo": {"tree": {"branches": [{"branches": [[1, []]]}]}})",
                                   R"("cargo": {"tree": {"branches": [{"branches": [{"leafs": 1}]}]}})",
                                   R"("worker": {"job": "miner", "switches": 3, "shift": 20, "rest": 0.5})",
                                   R"("worker": {"job": "MINER"})",
                                   R"("worker": {"job": -1})",
                                   R"("worker": {"job": 7})",
                                   R"("worker": {"job": "minor"})",
                                   R"("worker": {"switches": {}})",
                                   R"("worker": {"cache": null})",
                                   R"("packed": {"span": [1, 2], "cells": [1, 2]})",
                                   R"("packed": {"cells": [1]})",
                                   R"("unit": "mm")",
                                   R"("unit": "Mm")",
                                   R"("unit": "MM")",
                                   R"("unit": "C++")",
                                   R"("unit": "cc")",
                                   R"("a/\"tag\"": true)",
                                   R"("a/\"tag\"": {})",
                                   R"("a/\"tag\"": false)",
                                   R"("a/\"tag\"": [])"};

constexpr const char* PARTS[]{R"({"class": "ship"})",
                              R"({"class": "ship", "value": {}})",
                              R"({"class": "shp"})",
                              R"({"class": "ship", "ticks": 1})",
                              R"({"class": "ship", "listeners": []})",
                              R"({"local": "unit", "value": "mm"})",
                              R"({"local": "unit", "value": {}})",
                              R"({"local": "cargo", "value": {"target": "."}})",
                              R"({"local": "dice"})",
                              R"({"local": "opens"})",
                              R"({"local": "unit", "effect": "work"})",
                              R"({"effect": "work", "value": {"job": "miner"}, "ticks": 4294967295})",
                              R"({"effect": "work", "ticks": 0})",
                              R"({"effect": "work", "given": true})",
                              R"({"context": "score"})",
                              "{}",
                              R"("ship")"};

constexpr const char* CHILDREN[]{R"("leaf")",
                                 R"("")",
                                 "1",
                                 "{}",
                                 R"({"definition": "leaf"})",
                                 R"({"name": "new", "definition": "leaf"})",
                                 R"({"name": "old", "components": {"unit": "mm"}})",
                                 R"({"name": "old", "components": {"unit": 9}})",
                                 R"({"name": "old", "object": [{"class": "ship"}]})",
                                 R"({"name": "old", "object": {"class": "ship"}})",
                                 R"({"name": "old", "remove": true})",
                                 R"({"name": "old", "remove": false})",
                                 R"({"name": "old", "remove": 1})",
                                 R"({"remove": true})",
                                 R"({"name": "old", "definition": "leaf", "remove": true})",
                                 R"({"name": "a/b", "definition": "leaf"})",
                                 R"({"name": ".", "definition": "leaf"})",
                                 R"({"name": "", "definition": "leaf"})",
                                 R"({"definition": "leaf", "children": []})"};

constexpr const char* PATCHES[]{
    "{}",
    "[]",
    R"({"extends": "twig"})",
    R"({"components": {"unit": "mm"}, "object": [{"class": "ship"}], "children": ["twig"]})",
    R"({"components": {"unit": 9}})",
    R"({"remove": {"components": ["unit"], "unnamedChildren": ["twig"]}})",
    R"({"remove": {"components": ["dice"]}})",
    R"({"remove": {"unnamedChildren": [""]}})",
    R"({"remove": {"object": [{"effect": "work"}]}})",
    R"({"remove": {"object": [{"effect": "work", "ticks": 1}]}})",
    R"({"remove": {"object": [{"context": "score"}]}})",
    R"({"remove": {"children": []}})",
    R"({"remove": true})"};

constexpr const char* FILES[]{R"({"$schema": "units.schema.json", "gamekit": 1, "definitions": {}})",
                              R"({"$schema": 1, "definitions": {}})",
                              R"({"gamekit": 3, "definitions": {}})",
                              "{}",
                              "[]",
                              R"({"definitions": {}, "entities": []})",
                              R"({"definitions": {"": {}}})",
                              R"({"declare": {}})",
                              R"({"declare": {"a": [{"name": "x", "type": "int"}]}})",
                              R"({"definitions": {"a": []}})",
                              R"({"definitions": {"a": {"extend": "a"}}})"};

nlohmann::json suiteOf(const Schema& schema, const std::vector<std::string>& texts) {
    nlohmann::json suite;
    suite["schema"] = nlohmann::json::parse(definitionsJsonSchema(schema));
    for (const std::string& text : texts) {
        Definitions definitions;
        definitions.define("twig");
        definitions.define("patched").child("twig");
        nlohmann::json sample;
        sample["file"] = nlohmann::json::parse(text, nullptr, true, /*ignore_comments*/ true);
        sample["refusal"] = tryLoadDefinitions(definitions, schema, text).message();
        suite["samples"].push_back(sample);
    }
    return suite;
}

nlohmann::json everyKind() {
    Schema schema;
    schema.add(CARGO).add(WORKER).add(PACKED).add(UNIT).add(TAG).add(DICE).add(SCORE).add(OPENS);
    schema.addClass<Ship>("ship").addEffect<support::Worker>("work");
    std::vector<std::string> texts(std::begin(FILES), std::end(FILES));
    for (const std::string components : COMPONENTS) {
        texts.push_back(R"({"definitions": {"a": {"components": {)" + components + "}}}}");
    }
    for (const std::string part : PARTS) {
        texts.push_back(R"({"definitions": {"a": {"object": [)" + part + "]}}}");
    }
    for (const std::string patch : PATCHES) {
        texts.push_back(R"({"patches": {"patched": )" + patch + "}}");
    }
    for (const std::string child : CHILDREN) {
        texts.push_back(R"({"definitions": {"leaf": {}, "base": {"children": [{"name": "old", "definition": "leaf"}]},
                            "a": {"extends": "base", "children": [)" +
                        child + "]}}}");
    }
    return suiteOf(schema, texts);
}

nlohmann::json ofArena() {
    const std::string text = support::contentsOf(GAMEKIT_TEST_DIR "/../examples/arena/definitions.json");
    std::string misspelt = text;
    misspelt.insert(misspelt.find("bulletSpeed"), "x");
    return suiteOf(arena::makeSchema(), {text, misspelt});
}

} // namespace samples

int main() {
    nlohmann::json suites;
    suites["every kind"] = samples::everyKind();
    suites["arena"] = samples::ofArena();
    return std::puts(suites.dump().c_str()) < 0 ? 1 : 0;
}
