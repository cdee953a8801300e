#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/file_result.hpp"
#include "../../../definitions/detail/definition_library.hpp"
#include "../../../definitions/detail/definition_map.hpp"
#include "../../../definitions/detail/member_counter.hpp"
#include "../../../definitions/detail/reload/definition_order.hpp"
#include "../../../definitions/detail/reload/draft.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../file_limits.hpp"
#include "../components/value_reader.hpp"
#include "../syntax/document_reader.hpp"
#include "../syntax/parse.hpp"
#include "contents_reader.hpp"
#include "declarations.hpp"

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

    /// Parses a file, and declares its names. Patches apply in the order of these calls.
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
            document.expectObject(root, {"$schema", "gamekit", "declare", "definitions", "patches"}) &&
            document.ifPresent(root, "$schema",
                               [&](const Json& node) { return document.expect(node.isString(), node, "a string"); }) &&
            (root.contains("patches") || root.contains("declare")
                 ? document.ifPresent(root, "definitions", declareAll)
                 : document.required(root, "definitions", declareAll)));
        return document.result();
    }

    /// Reads the definitions of all files that were added.
    FileResult finish(const SchemaData& schema) {
        for (File& file : files_) {
            if (!requireDeclarations(file.document, file.parsed.root, schema)) {
                return file.document.result();
            }
        }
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
        MemberCounter counter{draft_};
        for (const DefinitionData* definition : order.list()) {
            if (const Declared* declared = declarationOf(definition);
                declared != nullptr && counter.isTooLarge(*definition)) {
                const Place place{*declared};
                declared->file->document.refuse({whyTooManyMembers(definition->name)});
                return declared->file->document.result();
            }
        }
        for (File& file : files_) {
            if (!linkPatches(file)) {
                return file.document.result();
            }
        }
        return readContents(schema);
    }

private:
    struct File {
        explicit File(std::string_view name) : source{name} {}

        std::string source;
        ParsedFile parsed;
        DocumentReader document{source};
        bool isLinked = false; // with its patches
    };

    /// A definition, or a patch to one.
    struct Declared {
        [[nodiscard]] Contents& contents() const noexcept {
            return patch ? definition->patches[*patch] : definition->fromFile;
        }

        DefinitionData* definition;
        File* file;
        Json node;
        std::optional<std::size_t> patch = {};
    };

    /// Takes a definition's file back to it, for the sake of messages.
    struct Place {
        explicit Place(const Declared& declared) noexcept
            : all{declared.file->document, declared.patch ? "patches" : "definitions"},
              one{declared.file->document, declared.definition->name} {}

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
            return file.document.refuse(
                {inQuotes(name), " is already defined", first != nullptr ? " in " : "",
                 first != nullptr ? first->file->source : "",
                 R"(; rename one of the two, or move this one to "patches" to change the other)"});
        }
        DefinitionData& definition = *draft_.definitions->emplace(name, makeShared<DefinitionData>()).first->second;
        definition.name = name;
        definition.owner = draft_.owner;
        numbers_.emplace(&definition, declared_.size());
        declared_.push_back({&definition, &file, node});
        return true;
    }

    /// Null after a refusal.
    DefinitionData* definitionToPatch(File& file, std::string_view name) {
        DefinitionData* const found = draft_.find(name);
        const Declared* const declared = declarationOf(found);
        if (found == nullptr) {
            static_cast<void>(refuseUnknown({nullptr, &file, {}}, name));
        } else if (declared != nullptr && declared->file == &file) {
            file.document.refuse({"this file defines ", inQuotes(name), " itself; make the change there"});
        } else if (declared != nullptr && !declared->file->isLinked) {
            file.document.refuse({inQuotes(name), " is defined in ", declared->file->source,
                                  ", which comes later; list that file first"});
        } else if (found->owner && found->owner != draft_.owner) {
            file.document.refuse({"a DefinitionFiles defines or patches ", inQuotes(name),
                                  ", and its next load would undo this patch; list this file in that one"});
        } else {
            DefinitionData* const own = draft_.findOwn(name) != nullptr ? found : &borrowDefinition(draft_, *found);
            own->owner = draft_.owner;
            return own;
        }
        return nullptr;
    }

    /// Each file is checked before the next is linked, so a cycle or a size is blamed on the one that brings it.
    bool linkPatches(File& file) {
        DocumentReader& document = file.document;
        bool addsChildren = false;
        const auto link = [&](std::string_view name, const Json& node) {
            DefinitionData* const definition = definitionToPatch(file, name);
            if (definition == nullptr) {
                return false;
            }
            definition->patches.push_back({});
            addsChildren = addsChildren || node.contains("children");
            patchNumbers_[definition].push_back(patches_.size());
            return readLinks(patches_.emplace_back(Declared{definition, &file, node, definition->patches.size() - 1}));
        };
        file.isLinked = document.ifPresent(file.parsed.root, "patches", [&](const Json& all) {
            return document.eachMember(all, link) && (!addsChildren || requireFinite(document));
        });
        return file.isLinked;
    }

    bool requireFinite(DocumentReader& document) const {
        DefinitionOrder order{draft_};
        MemberCounter counter{draft_};
        for (const auto& [name, definition] : *draft_.definitions) {
            if (const std::string cycle = order.add(*definition); !cycle.empty()) {
                return document.refuse({cycle});
            }
            if (counter.isTooLarge(*definition)) {
                return document.refuse({whyTooManyMembers(name)});
            }
        }
        return true;
    }

    FileResult readContents(const SchemaData& schema) {
        DefinitionOrder order{draft_};
        for (const std::vector<Declared>* list : {&declared_, &patches_}) {
            for (const Declared& declared : *list) {
                if (const std::string cycle = order.add(*declared.definition); !cycle.empty()) { // the code's own
                    const Place place{declared};
                    declared.file->document.refuse({cycle});
                    return declared.file->document.result();
                }
            }
        }
        ContentsReader contents{schema, draft_};
        for (const DefinitionData* definition : order.list()) {
            if (const Declared* declared = declarationOf(definition)) {
                if (const Place place{*declared};
                    !contents.read(declared->file->document, declared->node, *declared->definition)) {
                    return declared->file->document.result();
                }
            }
            for (const std::size_t number : patchNumbers_[definition]) {
                const Declared& patch = patches_[number];
                if (const Place place{patch}; !contents.readPatch(patch.file->document, patch.node, *patch.definition,
                                                                  static_cast<Patch&>(patch.contents()))) {
                    return patch.file->document.result();
                }
            }
        }
        return {};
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
                    child.inPatch = declared.patch.has_value();
                    declared.contents().children.append(std::move(child));
                }
                return good;
            });
        };
        const auto readRemovals = [&](const Json& lists) {
            return document.expectObject(lists, {"components", "object", "unnamedChildren"}) &&
                   document.ifPresent(lists, "unnamedChildren", [&](const Json& list) {
                       return document.eachElement(list, [&](std::size_t, const Json& name) {
                           auto& removed = static_cast<Patch&>(declared.contents()).removedUnnamed;
                           return readDefinitionName(declared, name, removed.push_back({}));
                       });
                   });
        };
        return document.expectObject(declared.node,
                                     {declared.patch ? "remove" : "extends", "components", "object", "children"}) &&
               document.ifPresent(declared.node, "extends", readBase) &&
               document.ifPresent(declared.node, "remove", readRemovals) &&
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
        return parent.contents().children.find(name) == nullptr ||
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
    std::vector<Declared> patches_;
    std::unordered_map<const DefinitionData*, std::vector<std::size_t>> patchNumbers_; // in patches_
};

} // namespace gamekit::detail
