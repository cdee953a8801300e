#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/file_result.hpp"
#include "../../../definitions/detail/definition_library.hpp"
#include "../../../definitions/detail/definition_map.hpp"
#include "../../../definitions/detail/member_counter.hpp"
#include "../../../definitions/detail/reload/definition_order.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../file_limits.hpp"
#include "../components/value_reader.hpp"
#include "../syntax/document_reader.hpp"
#include "../syntax/parse.hpp"
#include "contents_reader.hpp"

#include <cstddef>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Reads definition files into a draft, checking them against each other and against the library beneath it.
class DefinitionsReader : Pinned {
public:
    explicit DefinitionsReader(DefinitionLibrary& draft) noexcept : draft_{draft} {}

    /// Parses a file, and declares its names.
    FileResult add(std::string_view text, std::string_view source) {
        File& file = files_.emplace_back(source);
        if (FileResult parsed = parseDocument(text, source, MAX_FILE_BYTES, file.parsed); !parsed) {
            return parsed;
        }
        DocumentReader& document = file.document;
        const Json root = file.parsed.root;
        const auto declareAll = [&](const Json& all) {
            return document.eachMember(
                all, [&](std::string_view name, const Json& node) { return declare(file, name, node); });
        };
        // The version comes first, since a newer file may have keys that this release doesn't know.
        static_cast<void>(
            document.ifPresent(root, "gamekit", [&](const Json& node) { return document.readFormatVersion(node); }) &&
            document.expectObject(root, {"$schema", "gamekit", "definitions"}) &&
            document.ifPresent(root, "$schema",
                               [&](const Json& node) { return document.expect(node.isString(), node, "a string"); }) &&
            document.required(root, "definitions", declareAll));
        return document.result();
    }

    /// Reads the definitions of all files that were added.
    FileResult finish(const SchemaData& schema) {
        for (const Declared& declared : declared_) {
            if (const Place place{declared}; !readLinks(declared)) {
                return declared.file->document.result();
            }
        }
        DefinitionOrder order{draft_};
        for (const Declared& declared : declared_) {
            if (const std::string cycle = order.add(*declared.definition); !cycle.empty()) {
                const Place place{declared};
                declared.file->document.refuse({cycle});
                return declared.file->document.result();
            }
        }
        ContentsReader contents{schema, draft_};
        MemberCounter counter{draft_};
        for (const DefinitionData* definition : order.list()) {
            if (const Declared* declared = declarationOf(definition)) {
                DocumentReader& document = declared->file->document;
                if (const Place place{*declared};
                    counter.isTooLarge(*definition) ? !document.refuse({whyTooManyMembers(definition->name)})
                                                    : !contents.read(document, declared->node, *declared->definition)) {
                    return document.result();
                }
            }
        }
        return {};
    }

private:
    struct File {
        explicit File(std::string_view name) : source{name} {}

        std::string source;
        ParsedFile parsed;
        DocumentReader document{source};
    };

    struct Declared {
        DefinitionData* definition;
        File* file;
        Json node;
    };

    /// Takes a definition's file back to it, for the sake of messages.
    struct Place {
        explicit Place(const Declared& declared) noexcept
            : all{declared.file->document, "definitions"}, one{declared.file->document, declared.definition->name} {}

        DocumentReader::Step all;
        DocumentReader::Step one;
    };

    [[nodiscard]] const Declared* declarationOf(const DefinitionData* definition) const {
        const auto found = numbers_.find(definition);
        return found != numbers_.end() ? &declared_[found->second] : nullptr;
    }

    bool declare(File& file, std::string_view name, const Json& node) {
        if (name.empty()) {
            return file.document.refuse({"the name is empty; give one"});
        }
        if (const DefinitionData* twin = draft_.find(name)) {
            const Declared* const first = declarationOf(twin);
            return file.document.refuse({inQuotes(name), " is already defined", first != nullptr ? " in " : "",
                                         first != nullptr ? first->file->source : "", "; rename one of the two"});
        }
        DefinitionData& definition = *draft_.definitions->emplace(name, makeShared<DefinitionData>()).first->second;
        definition.name = name;
        definition.owner = draft_.owner;
        numbers_.emplace(&definition, declared_.size());
        declared_.push_back({&definition, &file, node});
        return true;
    }

    bool readLinks(const Declared& declared) {
        DocumentReader& document = declared.file->document;
        const auto readBase = [&](const Json& base) {
            return readDefinitionName(declared, base, declared.definition->base);
        };
        const auto readChildren = [&](const Json& children) {
            return document.eachElement(children, [&](std::size_t, const Json& node) {
                DefinedChild child;
                const bool good = node.isObject() ? readChild(declared, node, child)
                                                  : readDefinitionName(declared, node, child.definition);
                if (good) {
                    declared.definition->fromFile.children.append(std::move(child));
                }
                return good;
            });
        };
        return document.expectObject(declared.node, {"extends", "components", "object", "children"}) &&
               document.ifPresent(declared.node, "extends", readBase) &&
               document.ifPresent(declared.node, "children", readChildren);
    }

    bool readChild(const Declared& parent, const Json& node, DefinedChild& child) {
        DocumentReader& document = parent.file->document;
        const auto readName = [&](const Json& name) { return readChildName(parent, name, child.name); };
        const auto readDefinition = [&](const Json& name) {
            return readDefinitionName(parent, name, child.definition);
        };
        const auto readRemove = [&](const Json& flag) {
            child.removed = flag.isTrue();
            return document.expect(flag.isBoolean(), flag, "true or false");
        };
        if (!document.expectObject(node, {"name", "definition", "components", "object", "remove"}) ||
            !document.ifPresent(node, "name", readName) || !document.ifPresent(node, "remove", readRemove)) {
            return false;
        }
        if (child.removed && (child.name.empty() || node.size() != 2)) {
            return document.refuse(
                {R"(to remove an inherited child, write its "name" and "remove": true, and no more)"});
        }
        return child.name.empty() ? document.required(node, "definition", readDefinition)
                                  : document.ifPresent(node, "definition", readDefinition);
    }

    static bool readChildName(const Declared& parent, const Json& node, std::string& name) {
        DocumentReader& document = parent.file->document;
        if (!document.expect(node.isString(), node, "a string")) {
            return false;
        }
        name = node.text();
        if (!isChildName(name)) {
            return document.refuse({kChildNameRule});
        }
        return parent.definition->fromFile.children.find(name) == nullptr ||
               document.refuse({"an earlier child is named ", inQuotes(name), " too; rename one of the two"});
    }

    bool readDefinitionName(const Declared& user, const Json& node, std::string& name) const {
        DocumentReader& document = user.file->document;
        return ValueReader{document, {}}.readString(node, name) &&
               (draft_.find(name) != nullptr || refuseUnknown(user, name));
    }

    [[nodiscard]] bool refuseUnknown(const Declared& user, std::string_view name) const {
        // A name that is only near, such as "orc 2" for "orc", is no guess if its definition needs the missing one too.
        std::vector<std::string_view> names;
        for (const Declared& declared : declared_) {
            const std::optional<Json> base = declared.node.find("extends");
            if (&declared != &user && !(base && base->isString() && base->text() == name)) {
                names.emplace_back(declared.definition->name);
            }
        }
        for (const auto& [known, definition] : *draft_.beneath->definitions) {
            if (!draft_.replaces(*definition)) {
                names.emplace_back(known);
            }
        }
        const std::string guess = suggestion(name, names);
        return user.file->document.refuse(
            {"unknown definition ", inQuotes(name), guess.starts_with("; did you mean") ? guess + " No" : "; no",
             " loaded file defines it. If another file does, load that first, or both with one DefinitionFiles"});
    }

    DefinitionLibrary& draft_;
    std::list<File> files_;
    std::vector<Declared> declared_;
    std::unordered_map<const DefinitionData*, std::size_t> numbers_; // in declared_
};

} // namespace gamekit::detail
