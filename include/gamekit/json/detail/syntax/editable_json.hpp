#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../file_limits.hpp"
#include "packed_json.hpp"

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace gamekit::detail {

/// A document as the tree that migrations edit. The walks recurse no deeper than a file may nest.
class EditableJson : Pinned {
public:
    EditableJson();
    ~EditableJson();

    /// Empties the file.
    void takeFrom(ParsedFile& file);

    void copyTo(ParsedFile& file) const;

    nlohmann::json& root; // owned, and a reference so that the class needs only json_fwd.hpp

private:
    static void unpack(const Json& node, nlohmann::json& out);
    static void pack(const nlohmann::json& node, JsonPacker& out, std::size_t depth);
    static void dismantle(nlohmann::json& node, std::size_t depth) noexcept;
};

inline EditableJson::EditableJson() : root{*new nlohmann::json} {}

inline EditableJson::~EditableJson() {
    dismantle(root,
              0); // nlohmann/json's own destructor allocates, which would end a program that has run out of memory
    delete &root;
}

inline void EditableJson::takeFrom(ParsedFile& file) {
    unpack(file.root, root);
    file = {};
}

inline void EditableJson::copyTo(ParsedFile& file) const {
    file = {};
    JsonPacker packer{/*expectedBytes=*/4096};
    pack(root, packer, 0);
    packer.moveTo(file);
}

// Only through nlohmann::json's own functions, which keep the parent pointers that JSON_DIAGNOSTICS adds.
inline void EditableJson::unpack(const Json& node, nlohmann::json& out) {
    switch (node.kind()) {
    case Json::Kind::Null:
        break;
    case Json::Kind::Boolean:
        out = node.isTrue();
        break;
    case Json::Kind::Natural:
        out = node.integer();
        break;
    case Json::Kind::Negative:
        out = static_cast<std::int64_t>(node.integer());
        break;
    case Json::Kind::Real:
        out = node.real();
        break;
    case Json::Kind::String:
        out = std::string{node.text()};
        break;
    case Json::Kind::Array:
        out = nlohmann::json::array();
        for (const Json element : node) {
            unpack(element, out.emplace_back());
        }
        break;
    case Json::Kind::Object:
        out = nlohmann::json::object();
        for (Json::Iterator name = node.begin(); name != node.end(); ++ ++name) {
            unpack((*name).named(), out[std::string{(*name).text()}]);
        }
    }
}

inline void EditableJson::pack(const nlohmann::json& node, JsonPacker& out, std::size_t depth) {
    if (node.is_structured() && depth <= MAX_FILE_NESTING) { // a reader refuses whatever lies deeper, unseen
        const std::size_t contents = out.open();
        for (auto item = node.begin(); item != node.end(); ++item) {
            if (node.is_object()) {
                out.addString(item.key());
            }
            pack(*item, out, depth + 1);
        }
        out.close(node.is_object() ? Json::Kind::Object : Json::Kind::Array, contents);
    } else if (node.is_string()) {
        out.addString(node.get_ref<const std::string&>());
    } else if (node.is_number_unsigned()) {
        out.addNatural(node.get<std::uint64_t>());
    } else if (node.is_number_integer()) {
        out.addInteger(node.get<std::int64_t>());
    } else if (node.is_number_float()) {
        out.addReal(node.get<double>());
    } else if (node.is_boolean()) {
        out.addBoolean(node.get<bool>());
    } else {
        out.addNull();
    }
}

inline void EditableJson::dismantle(nlohmann::json& node, std::size_t depth) noexcept {
    if (node.is_structured() && depth <= MAX_FILE_NESTING) { // only a migration can nest deeper
        for (nlohmann::json& child : node) {
            dismantle(child, depth + 1);
        }
        node.clear();
    }
}

} // namespace gamekit::detail
