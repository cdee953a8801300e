#pragma once

#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../file_limits.hpp"
#include "packed_json.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace gamekit::detail {

/// A document as the tree that migrations edit.
class MigrationTree : Pinned {
public:
    virtual ~MigrationTree() = default;

    /// Empties the file.
    virtual void takeFrom(ParsedFile& file) = 0;
    virtual void copyTo(ParsedFile& file) const = 0;
    /// Runs a migration's function. If that trips over a damaged file, this returns the error of nlohmann/json.
    virtual std::string edit(const void* function) = 0;
};

struct Migration {
    std::uint32_t from;
    std::shared_ptr<const void> function;
    Owned<MigrationTree> (*makeTree)();
};

/// A template, so that only a file with a migration compiles it, against the game's own nlohmann/json. The walks
/// recurse no deeper than a file may nest.
template <class Tree>
class EditableJson final : public MigrationTree {
public:
    // nlohmann/json's own destructor allocates, which would end a program that has run out of memory.
    ~EditableJson() override { dismantle(root_, 0); }

    static Owned<MigrationTree> make() { return makeOwned<EditableJson>(); }

    void takeFrom(ParsedFile& file) override {
        unpack(file.root, root_);
        file = {};
    }

    void copyTo(ParsedFile& file) const override {
        file = {};
        JsonPacker packer{/*expectedBytes=*/4096};
        pack(root_, packer, 0);
        packer.moveTo(file);
    }

    std::string edit(const void* function) override {
#if GAMEKIT_DETAIL_EXCEPTIONS
        try {
#endif
            (*static_cast<const std::function<void(Tree&)>*>(function))(root_);
#if GAMEKIT_DETAIL_EXCEPTIONS
        } catch (const typename Tree::exception& error) {
            return error.what();
        }
#endif
        return {};
    }

private:
    // Only through nlohmann::json's own functions, which keep the parent pointers that JSON_DIAGNOSTICS adds.
    static void unpack(const Json& node, Tree& out) {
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
            out = Tree::array();
            for (const Json element : node) {
                unpack(element, out.emplace_back());
            }
            break;
        case Json::Kind::Object:
            out = Tree::object();
            for (Json::Iterator name = node.begin(); name != node.end(); ++ ++name) {
                unpack((*name).named(), out[std::string{(*name).text()}]);
            }
        }
    }

    static void pack(const Tree& node, JsonPacker& out, std::size_t depth) {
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
            out.addString(node.template get_ref<const std::string&>());
        } else if (node.is_number_unsigned()) {
            out.addNatural(node.template get<std::uint64_t>());
        } else if (node.is_number_integer()) {
            out.addInteger(node.template get<std::int64_t>());
        } else if (node.is_number_float()) {
            out.addReal(node.template get<double>());
        } else if (node.is_boolean()) {
            out.addBoolean(node.template get<bool>());
        } else {
            out.addNull();
        }
    }

    static void dismantle(Tree& node, std::size_t depth) noexcept {
        if (node.is_structured() && depth <= MAX_FILE_NESTING) { // only a migration can nest deeper
            for (Tree& child : node) {
                dismantle(child, depth + 1);
            }
            node.clear();
        }
    }

    Tree root_;
};

} // namespace gamekit::detail
