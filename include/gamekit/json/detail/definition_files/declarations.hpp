#pragma once

// A file's "declare": components and their fields. mods::declare adds them to a Schema, and loading checks that it has.

#include "../../../core/detail/scratch.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../../values/detail/value_diff.hpp"
#include "../components/value_reader.hpp"
#include "../syntax/document_reader.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// What a declaration calls a field's type. No declaration has one that starts with a question mark.
inline std::string declaredNameOf(const TypeDescription& type) {
    switch (type.names == nullptr ? type.kind : ValueKind::Unknown) {
    case ValueKind::Boolean:
        return "bool";
    case ValueKind::Signed:
        return "int" + toText(8 * type.size);
    case ValueKind::Float:
        return "float";
    case ValueKind::Double:
        return "double";
    case ValueKind::String:
        return "string";
    case ValueKind::Id:
        return "id";
    case ValueKind::Sequence:
        return declaredNameOf(*type.element) + "[]";
    default:
        return "?";
    }
}

/// Calls `read(name, type's name, node)` for each field of a declaration.
template <class Read>
bool eachDeclaredField(DocumentReader& document, const Json& list, Read read) {
    const auto isText = [&](const Json& node) { return document.expect(node.isString(), node, "a string"); };
    return document.eachElement(list, [&](std::size_t, const Json& node) {
        return document.expectObject(node, {"name", "type", "default"}) && document.required(node, "name", isText) &&
               document.required(node, "type", isText) &&
               read(node.find("name")->text(), node.find("type")->text(), node);
    });
}

/// Reads a field's default, if it has one, over a value that is zero or empty.
inline bool readDeclaredDefault(DocumentReader& document, const Json& node, const TypeDescription& type, void* value) {
    const auto refuse = [&](const Json&, EntityId&) { return document.refuse({"the default of an id must be null"}); };
    return document.ifPresent(
        node, "default", [&](const Json& given) { return ValueReader{document, refuse}.read(given, type, value); });
}

inline bool isAsDeclared(DocumentReader& document, const Json& list, const SchemaEntry& entry) {
    const TypeDescription* const type = entry.description;
    if (type == nullptr || type->kind != ValueKind::Record || type->construct == nullptr ||
        type->partCount != list.size()) {
        return false;
    }
    Scratch known;
    Scratch declared;
    for (Scratch* value : {&known, &declared}) {
        type->construct(value->reserve(type->size, type->alignment));
        value->own(entry.type->destroy);
    }
    const PartDescription* next = type->parts;
    const auto readField = [&](std::string_view name, std::string_view typeName, const Json& node) {
        const PartDescription& part = *next++;
        if (part.name != name || declaredNameOf(*part.type) != typeName || typeName.starts_with('?')) {
            return false;
        }
        void* const value = part.open(declared.get());
        if (part.type->kind == ValueKind::String) {
            static_cast<std::string*>(value)->clear();
        } else if (isScalar(part.type->kind)) {
            Scratch zero;
            part.type->construct(zero.get());
            copyValueBytes(static_cast<std::byte*>(value), zero.get(), part.type->size);
        } else {
            part.type->clear(value);
        }
        return readDeclaredDefault(document, node, *part.type, value);
    };
    return eachDeclaredField(document, list, readField) && !diffValues(*type, known.get(), declared.get());
}

/// Refuses a file whose declarations the Schema doesn't have, so that none is passed over in silence.
inline bool requireDeclarations(DocumentReader& document, const Json& root, const SchemaData& schema) {
    const auto require = [&](std::string_view name, const Json& list) {
        for (const SchemaEntry& entry : schema.entries) {
            if (!entry.isContext() && entry.key->label() == name) {
                return isAsDeclared(document, list, entry) ||
                       document.refuse({"the Schema has this component with other fields or defaults; to change them, "
                                        "start from a new Schema"});
            }
        }
        return document.refuse({"the Schema doesn't have this component; pass the file to mods::declare first"});
    };
    return document.ifPresent(root, "declare", [&](const Json& all) { return document.eachMember(all, require); });
}

} // namespace gamekit::detail
