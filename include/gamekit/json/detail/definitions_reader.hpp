#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "../../state/detail/definitions/definition_library.hpp"
#include "../../state/detail/schema_data.hpp"
#include "../../state/detail/snapshot/value_array.hpp"
#include "document_reader.hpp"
#include "file_keys.hpp"
#include "value_reader.hpp"

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Reads a definition file into a library of its own, checking it against the definitions that are already known.
class DefinitionsReader : Pinned {
public:
    DefinitionsReader(const char* operation, const SchemaData& schema, const DefinitionLibrary& known,
                      DocumentReader& document, DefinitionLibrary& out)
        : components_{operation, schema, FileKeys::Kind::Components}, known_{known}, document_{document}, out_{out},
          values_{document,
                  [&document](const Json&, EntityId&) {
                      return document.refuse({"a definition can't refer to an entity; write null"});
                  },
                  ValueReader::Unnamed::Refuse} {}

    bool read(const Json& file) {
        // The version comes first, since a newer file may have keys that this release doesn't know.
        return document_.ifPresent(file, "gamekit",
                                   [&](const Json& node) { return document_.readFormatVersion(node); }) &&
               document_.expectObject(file, {"gamekit", "definitions"}) &&
               document_.required(file, "definitions", [&](const Json& node) { return readAll(node); });
    }

private:
    enum class Visit { NotYet, Open, Done };

    bool readAll(const Json& all) {
        const auto declareOne = [&](std::string_view name, const Json&) { return declare(name); };
        const auto linkOne = [&](std::string_view name, const Json& node) {
            nodes_.emplace(out_.find(name), node);
            return readLinks(node, *out_.find(name));
        };
        const auto orderOne = [&](std::string_view name, const Json&) { return orderFrom(*find(name)); };
        if (!document_.eachMember(all, declareOne) || !document_.eachMember(all, linkOne) ||
            !document_.eachMember(all, orderOne)) {
            return false;
        }
        for (DefinitionData* definition : ordered_) {
            const DocumentReader::Step step{document_, definition->origin.name};
            if (!readContents(nodes_.at(definition), *definition)) {
                return false;
            }
        }
        return true;
    }

    bool declare(std::string_view name) {
        if (name.empty()) {
            return document_.refuse({"the name is empty; give one"});
        }
        if (known_.find(name) != nullptr) {
            return document_.refuse({inQuotes(name), " is already defined; rename one of the two"});
        }
        out_.definitions.emplace(name, makeShared<DefinitionData>()).first->second->origin.name = name;
        return true;
    }

    [[nodiscard]] const DefinitionData* find(std::string_view name) const {
        const DefinitionData* definition = out_.find(name);
        return definition != nullptr ? definition : known_.find(name);
    }

    bool readLinks(const Json& node, DefinitionData& definition) {
        const auto readChildren = [&](const Json& children) {
            return document_.eachElement(children, [&](std::size_t, const Json& child) {
                return readChild(child, definition.fromFile.children.append({}));
            });
        };
        return document_.expectObject(node, {"extends", "components", "children"}) &&
               document_.ifPresent(node, "extends",
                                   [&](const Json& base) { return readName(base, definition.base); }) &&
               document_.ifPresent(node, "children", readChildren);
    }

    bool readChild(const Json& node, DefinedChild& child) {
        if (!node.isObject()) {
            return readName(node, child.definition);
        }
        return document_.expectObject(node, {"definition", "components"}) &&
               document_.required(node, "definition",
                                  [&](const Json& name) { return readName(name, child.definition); });
    }

    bool readName(const Json& node, std::string& name) {
        if (!values_.readString(node, name)) {
            return false;
        }
        if (find(name) != nullptr) {
            return true;
        }
        std::vector<std::string_view> names = keysOf(out_.definitions);
        for (const std::string_view other : keysOf(known_.definitions)) {
            names.push_back(other);
        }
        return document_.refuseUnknown("definition", name, names);
    }

    bool readContents(const Json& node, DefinitionData& definition) {
        const auto readOverrides = [&](const Json& children) {
            return document_.eachElement(children, [&](std::size_t index, const Json& child) {
                return readValues(child, find(definition.fromFile.children[index].definition),
                                  definition.fromFile.children[index].overrides);
            });
        };
        return readValues(node, find(definition.base), definition.fromFile.values) &&
               document_.ifPresent(node, "children", readOverrides);
    }

    /// Reads each value over a copy of the one that `source` has, or else over the default.
    bool readValues(const Json& holder, const DefinitionData* source, ValueList& values) {
        return document_.ifPresent(holder, "components", [&](const Json& object) {
            return components_.eachValue(document_, object, [&](std::size_t key, const Json& node) {
                const SchemaEntry& entry = components_[key];
                const auto storage = std::make_shared<ValueArray>();
                storage->reset(*entry.type, 1);
                const bool replacedWhole = entry.description->clear != nullptr;
                if (const void* inherited = replacedWhole ? nullptr : valueIn(source, key)) {
                    storage->append(inherited);
                } else {
                    storage->emplace(entry.description->construct);
                }
                void* const value = storage->at(0);
                values.append({entry.key, entry.type, {storage, value}, {}});
                return values_.read(node, *entry.description, value);
            });
        });
    }

    /// The value that a definition has or inherits, or null. Answers are kept, so a chain is walked once for a key.
    const void* valueIn(const DefinitionData* definition, std::size_t key) {
        std::vector<const void**> unanswered;
        const void* found = nullptr;
        for (; definition != nullptr && found == nullptr; definition = find(definition->base)) {
            const auto [answer, added] = answers_[definition].try_emplace(key, nullptr);
            if (!added) {
                found = answer->second;
                break;
            }
            unanswered.push_back(&answer->second);
            for (const Contents* contents : {&definition->fromFile, &definition->fromCode}) {
                const DefinedValue* own = contents->values.find(components_[key].key);
                found = own != nullptr ? own->value.get() : found;
            }
        }
        for (const void** answer : unanswered) {
            *answer = found;
        }
        return found;
    }

    struct Open {
        const DefinitionData* definition;
        std::size_t nextLink; // its children, then its base
    };

    /// Extends `ordered_` depth first, without recursion, or refuses a cycle. Bases and children count alike, because
    /// children are inherited.
    bool orderFrom(const DefinitionData& start) {
        if (visits_[&start] == Visit::Done) {
            return true;
        }
        std::vector<Open> path{{&start, 0}};
        visits_[&start] = Visit::Open;
        while (!path.empty()) {
            const DefinitionData& current = *path.back().definition;
            const std::size_t link = path.back().nextLink++;
            if (link > current.childCount()) {
                visits_[&current] = Visit::Done;
                if (DefinitionData* own = out_.find(current.origin.name)) {
                    ordered_.push_back(own);
                }
                path.pop_back();
            } else if (const DefinitionData* next =
                           find(link < current.childCount() ? current.child(link).definition : current.base)) {
                Visit& visit = visits_[next];
                if (visit == Visit::Open) {
                    return refusePath(path, *next);
                }
                if (visit == Visit::NotYet) {
                    visit = Visit::Open;
                    path.push_back({next, 0});
                }
            }
        }
        return true;
    }

    bool refusePath(const std::vector<Open>& path, const DefinitionData& repeated) {
        std::string names;
        for (const Open& step : path) {
            if (!names.empty() || step.definition == &repeated) {
                const bool byBase = step.nextLink > step.definition->childCount();
                names += join({inQuotes(step.definition->origin.name), byBase ? " extends " : " has the child "});
            }
        }
        return document_.refuse({"the definitions form a cycle: ", clipped(names, 400), inQuotes(repeated.origin.name),
                                 "; break one link"});
    }

    FileKeys components_;
    const DefinitionLibrary& known_;
    DocumentReader& document_;
    DefinitionLibrary& out_;
    ValueReader values_;
    std::unordered_map<const DefinitionData*, Visit> visits_;
    std::unordered_map<const DefinitionData*, Json> nodes_;
    std::vector<DefinitionData*> ordered_; // the file's, each after its base and its children
    std::unordered_map<const DefinitionData*, std::map<std::size_t, const void*>> answers_;
};

} // namespace gamekit::detail
