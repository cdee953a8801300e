#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../state/detail/objects/part_names.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../../values/detail/type_description.hpp"
#include "../../../values/detail/value_defaults.hpp"
#include "../../file_limits.hpp"
#include "../components/brackets.hpp"
#include "definition_keys.hpp"

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// All of a definition file that no Schema changes. It is draft 7, which editors know best.
inline constexpr const char* kDefinitionFileOutline = R"({
"$schema": "http://json-schema.org/draft-07/schema#",
"title": "gamekit definitions",
"allowComments": true,
"type": "object",
"properties": {
  "$schema": {"type": "string"},
  "gamekit": {"description": "The format's version.", "type": "integer", "minimum": 1},
  "declare": {"description": "Components that mods::declare defines.", "type": "object",
              "additionalProperties": {"type": "array", "items": {"$ref": "#/definitions/field"}}},
  "definitions": {"type": "object", "propertyNames": {"minLength": 1},
                  "additionalProperties": {"$ref": "#/definitions/definition"}},
  "patches": {"description": "Changes to the definitions of earlier files.", "type": "object",
              "propertyNames": {"minLength": 1}, "additionalProperties": {"$ref": "#/definitions/patch"}}},
"anyOf": [{"required": ["definitions"]}, {"required": ["patches"]}, {"required": ["declare"]}],
"additionalProperties": false,
"definitions": {
  "definition": {
    "type": "object",
    "properties": {
      "extends": {"description": "The definition that this one starts from.", "type": "string", "minLength": 1},
      "components": {"$ref": "#/definitions/components"},
      "object": {"$ref": "#/definitions/object"},
      "children": {"type": "array", "items": {"$ref": "#/definitions/child"}}},
    "additionalProperties": false},
  "patch": {
    "type": "object",
    "properties": {
      "remove": {
        "description": "What to take away first.",
        "type": "object",
        "properties": {
          "components": {"type": "array", "items": false},
          "object": {"allOf": [{"$ref": "#/definitions/object"}], "items": {"maxProperties": 1}},
          "unnamedChildren": {"description": "The definitions that they are made from.",
                              "type": "array", "items": {"type": "string", "minLength": 1}}},
        "additionalProperties": false},
      "components": {"$ref": "#/definitions/components"},
      "object": {"$ref": "#/definitions/object"},
      "children": {"type": "array", "items": {"$ref": "#/definitions/child"}}},
    "additionalProperties": false},
  "field": {
    "type": "object",
    "properties": {
      "name": {"type": "string", "pattern": "^[A-Za-z0-9_]+$"},
      "type": {"enum": ["bool", "int32", "int64", "float", "double", "string", "id",
                        "bool[]", "int32[]", "int64[]", "float[]", "double[]", "string[]", "id[]"]},
      "default": {"description": "Leave it out for zero, empty or null."}},
    "required": ["name", "type"],
    "additionalProperties": false},
  "child": {
    "type": ["string", "object"],
    "minLength": 1,
    "properties": {
      "name": {"description": "What variants and references call this child.",
               "type": "string", "pattern": "^[^/]+$", "not": {"const": "."}},
      "definition": {"description": "Leave it out to change the inherited child of this name.",
                     "type": "string", "minLength": 1},
      "components": {"$ref": "#/definitions/components"},
      "object": {"$ref": "#/definitions/object"},
      "remove": {"description": "Leaves out the inherited child of this name.", "type": "boolean"}},
    "additionalProperties": false,
    "anyOf": [{"required": ["definition"]}, {"required": ["name"]}],
    "if": {"properties": {"remove": {"const": true}}, "required": ["remove"]},
    "then": {"required": ["name"], "maxProperties": 2}},
  "components": {"type": "object", "properties": {}, "additionalProperties": false},
  "object": {"description": "Its class, local components and effects.", "type": "array", "items": false},
  "ticks": {"description": "Leave it out for a lasting effect.", "type": "integer", "minimum": 1, "maximum": 4294967295},
  "reference": {"description": "The name of a child, \".\" for the definition's own member, or null.",
                "type": ["string", "null"], "minLength": 1}}})";

/// Says in JSON Schema what ValueReader takes in a definition file.
class JsonSchemaWriter {
public:
    using Node = nlohmann::json;

    [[nodiscard]] std::string write(const SchemaData& schema) {
        Node file = Node::parse(kDefinitionFileOutline);
        file["properties"]["gamekit"]["maximum"] = FILE_FORMAT_VERSION;
        Node& shared = file["definitions"];
        const DefinitionKeys keys{schema};
        Node labels = Node::array();
        for (const auto& [label, key] : keys.components()) {
            if (key.whyUnreadable().empty()) {
                shared["components"]["properties"][std::string{label}] = describe(*key.entry->description);
                labels.push_back(std::string{label});
            }
        }
        if (!labels.empty()) {
            shared["patch"]["properties"]["remove"]["properties"]["components"]["items"] =
                single("enum", std::move(labels));
        }
        if (Node parts = describeParts(PartNames{schema}); !parts.empty()) {
            shared["object"]["items"] = single("anyOf", std::move(parts));
        }
        for (std::size_t number = 0; number < shared_.size(); ++number) { // the list grows meanwhile
            const TypeDescription& type = *shared_[number];
            shared[nameOf(number)] = type.codec != nullptr ? describe(*type.codec->type) : describeRecord(type);
        }
        return file.dump(2, ' ', false, Node::error_handler_t::replace) + '\n';
    }

private:
    static std::string nameOf(std::size_t number) { return join({"type", toText(number + 1)}); }

    static Node single(const char* keyword, Node value) {
        Node node;
        node[keyword] = std::move(value);
        return node;
    }

    static Node either(Node first, Node second) {
        return single("anyOf", Node::array({std::move(first), std::move(second)}));
    }

    static Node closedObject(Node properties) {
        Node node = single("type", "object");
        node["properties"] = std::move(properties);
        node["additionalProperties"] = false;
        return node;
    }

    /// `items` describes all elements, or is an array that describes each.
    static Node arrayOf(Node items, std::size_t fixedLength = 0) {
        Node node = single("type", "array");
        node["items"] = std::move(items);
        if (fixedLength != 0) {
            node["minItems"] = node["maxItems"] = fixedLength;
        }
        return node;
    }

    Node describeParts(const PartNames& names) {
        Node parts = Node::array();
        for (const auto& [name, kind] : names) {
            if (kind->role() != PartRole::Context && whyUnreadable(kind->entry, names.hasTwin(*kind)).empty()) {
                const char* const role = detail::nameOf(kind->role()).data();
                Node properties = single(role, single("const", std::string{kind->label()}));
                properties["value"] = describe(*kind->entry.description);
                if (kind->role() == PartRole::Effect) {
                    properties["ticks"] = single("$ref", "#/definitions/ticks");
                }
                parts.push_back(closedObject(std::move(properties)));
                parts.back()["required"] = Node::array({role});
            }
        }
        return parts;
    }

    Node describe(const TypeDescription& type) {
        switch (type.kind) {
        case ValueKind::Boolean:
        case ValueKind::Signed:
        case ValueKind::Unsigned:
            return type.names != nullptr ? describeEnum(type) : describeInteger(type);
        case ValueKind::Float:
        case ValueKind::Double:
            return describeReal(type);
        case ValueKind::String:
            return single("type", "string");
        case ValueKind::Id:
            return single("$ref", "#/definitions/reference");
        case ValueKind::Record:
        case ValueKind::Coded: // only through these two can a type hold itself
            return refer(type);
        case ValueKind::Tuple:
            return describeInOrder(type);
        case ValueKind::Variant:
            return describeVariant(type);
        case ValueKind::Optional:
            return either(single("type", "null"),
                          needsBrackets(type) ? arrayOf(describe(*type.element), 1) : describe(*type.element));
        case ValueKind::Map:
            return describeMap(type);
        default:
            return arrayOf(describe(*type.element), type.length);
        }
    }

    Node refer(const TypeDescription& type) {
        const auto [place, added] = numbers_.try_emplace(&type, shared_.size());
        if (added) {
            shared_.push_back(&type);
        }
        return single("$ref", "#/definitions/" + nameOf(place->second));
    }

    static Node numberOf(const TypeDescription& type, std::uint64_t bits) {
        if (type.kind == ValueKind::Boolean) {
            return bits != 0;
        }
        return type.kind == ValueKind::Signed ? Node(static_cast<std::int64_t>(bits)) : Node(bits);
    }

    static Node describeInteger(const TypeDescription& type) {
        if (type.kind == ValueKind::Boolean) {
            return single("type", "boolean");
        }
        Node node = single("type", "integer");
        node["minimum"] = lowestInteger(type);
        node["maximum"] = highestInteger(type);
        return node;
    }

    static Node describeReal(const TypeDescription& type) {
        Node number = single("type", "number");
        if (type.kind == ValueKind::Float) {
            number["exclusiveMinimum"] = -kRoundsToInfiniteFloat;
            number["exclusiveMaximum"] = kRoundsToInfiniteFloat;
        }
        return either(std::move(number), unsuggested(Node::array({"Infinity", "-Infinity", "NaN"})));
    }

    /// Values that are allowed, but that an editor should not offer.
    static Node unsuggested(Node values) {
        Node node = single("enum", std::move(values));
        node["doNotSuggest"] = true;
        return node;
    }

    /// A regular expression for a name in any letter case.
    static std::string inAnyCase(std::string_view name) {
        std::string pattern;
        for (const char letter : name) {
            if (const char lower = lowerCase(letter); lower >= 'a' && lower <= 'z') {
                pattern += {'[', lower, static_cast<char>(lower - 'a' + 'A'), ']'};
            } else {
                pattern += std::string_view{R"(^$\.*+?()[]{}|)"}.find(letter) != std::string_view::npos ? "\\" : "";
                pattern += letter;
            }
        }
        return pattern;
    }

    static Node describeEnum(const TypeDescription& type) {
        struct Meaning {
            std::uint64_t bits;
            bool ambiguous;
        };
        Node names = Node::array();
        std::map<std::uint64_t, Node> numbers;
        std::map<std::string, Meaning> meanings;
        for (const NamedNumber* named = type.names; named != type.names + type.nameCount; ++named) {
            names.push_back(std::string{named->name});
            numbers.emplace(named->bits, numberOf(type, named->bits));
            Meaning& meaning = meanings.try_emplace(inAnyCase(named->name), Meaning{named->bits, false}).first->second;
            meaning.ambiguous = meaning.ambiguous || meaning.bits != named->bits;
        }
        Node values = Node::array();
        for (auto& entry : numbers) {
            values.push_back(std::move(entry.second));
        }
        std::string pattern;
        for (const auto& [spellings, meaning] : meanings) {
            pattern += meaning.ambiguous ? "" : join({pattern.empty() ? "" : "|", spellings});
        }
        Node node = either(single("enum", std::move(names)), unsuggested(std::move(values)));
        if (!pattern.empty()) {
            Node anyCase = single("type", "string");
            anyCase["pattern"] = join({"^(", pattern, ")$"});
            node["anyOf"].push_back(std::move(anyCase));
        }
        return node;
    }

    Node describeInOrder(const TypeDescription& type) {
        if (type.partCount == 0) {
            return single("const", Node::array());
        }
        Node items = Node::array();
        for (std::size_t index = 0; index < type.partCount; ++index) {
            items.push_back(describe(*type.parts[index].type));
        }
        return arrayOf(std::move(items), type.partCount);
    }

    /// One node with two types, and not a choice of two nodes, so that a validator can point at the wrong field.
    Node describeRecord(const TypeDescription& type) {
        if (type.partCount == 0) {
            return either(single("const", true), closedObject(Node::object()));
        }
        Node properties;
        for (std::size_t index = 0; index < type.partCount; ++index) {
            properties[std::string{type.parts[index].name}] = describe(*type.parts[index].type);
        }
        Node node = closedObject(std::move(properties));
        node.update(describeInOrder(type));
        node["type"] = Node::array({"object", "array"});
        return node;
    }

    Node describeVariant(const TypeDescription& type) {
        Node alternatives = Node::array();
        for (std::size_t index = 0; index < type.partCount; ++index) {
            Node properties = single("index", single("const", index));
            properties["value"] = describe(*type.parts[index].type);
            alternatives.push_back(closedObject(std::move(properties)));
            alternatives.back()["required"] = Node::array({"index"});
        }
        return single("anyOf", std::move(alternatives));
    }

    Node describeMap(const TypeDescription& type) {
        const Node element = describe(*type.element);
        Node node = arrayOf(arrayOf(Node::array({describe(*type.key), element}), 2));
        if (type.key->kind == ValueKind::String) {
            node["type"] = Node::array({"object", "array"});
            node["additionalProperties"] = element;
        }
        return node;
    }

    std::vector<const TypeDescription*> shared_; // the types that are written once and referred to
    std::map<const TypeDescription*, std::size_t> numbers_;
};

} // namespace gamekit::detail
