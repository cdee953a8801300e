#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../definitions/detail/definition_library.hpp"
#include "../../../definitions/detail/flattener.hpp"
#include "../../../definitions/detail/reload/child_finder.hpp"
#include "../../../definitions/detail/reload/placeholders.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../../state/detail/snapshot/edges_section.hpp"
#include "../../../state/detail/snapshot/value_array.hpp"
#include "../components/part_list.hpp"
#include "../components/value_reader.hpp"
#include "../syntax/document_reader.hpp"
#include "definition_keys.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>

#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Reads the values of a draft's definitions and of their children. All bases and children must be linked by then.
class ContentsReader : Pinned {
public:
    ContentsReader(const SchemaData& schema, const DefinitionLibrary& draft)
        : keys_{schema}, parts_{schema}, rules_{rulesOf(schema.objects)}, draft_{draft}, finder_{draft},
          values_{draft, Flattener::Children::LeftOut} {}

    /// The definition's base and its children's definitions must have been read.
    bool read(DocumentReader& document, const Json& node, DefinitionData& definition) {
        document_ = &document;
        definition_ = &definition;
        return readContents(node, definition.base, definition.fromFile);
    }

    /// So must the definition itself, and the patches before this one but none after it.
    bool readPatch(DocumentReader& document, const Json& node, DefinitionData& definition, Patch& patch) {
        document_ = &document;
        definition_ = &definition;
        return document.ifPresent(node, "remove", [&](const Json& lists) { return readRemovals(lists, patch); }) &&
               readContents(node, definition.name, patch);
    }

private:
    static constexpr std::size_t kMostEffects = 256;

    /// What the values in `holder` are read over.
    Holdings holdingsOf(std::string_view name, const Json& holder) {
        const DefinitionData* const definition =
            holder.contains("components") || holder.contains("object") ? draft_.find(name) : nullptr;
        return definition != nullptr ? values_.flatten(*definition) : FlatDefinition{};
    }

    bool readContents(const Json& node, std::string_view beneath, Contents& out) {
        const auto readChildren = [&](const Json& children) {
            return document_->eachElement(children, [&](std::size_t index, const Json& child) {
                return readChild(child, out, out.children[index]);
            });
        };
        return readHoldings(node, holdingsOf(beneath, node), out, false) &&
               document_->ifPresent(node, "children", readChildren);
    }

    /// What is not there may be removed too, since another mod may have come first.
    bool readRemovals(const Json& lists, Patch& patch) {
        const auto readLabel = [&](std::size_t, const Json& label) {
            const SchemaEntry* const entry = document_->expect(label.isString(), label, "a label")
                                                 ? keys_.component(*document_, label.text())
                                                 : nullptr;
            return entry != nullptr && (patch.removedKeys.push_back(entry->key), true);
        };
        const auto readKind = [&](const PartKind& kind, const Json& element, std::uint32_t) {
            patch.removedParts.push_back(kind.identity);
            return document_->expectObject(element, {nameOf(kind.role())}) &&
                   (kind.role() != PartRole::Context || document_->refuse({"a definition gives no context"}));
        };
        const auto requireUnnamed = [&](std::size_t index, const Json&) {
            const std::string& made = patch.removedUnnamed[index];
            return finder_.children().hasUnnamed(*definition_, made) ||
                   document_->refuse({"no unnamed child is made from ", inQuotes(made),
                                      R"(; for a named one, write its "name" and "remove": true in "children")"});
        };
        return document_->ifPresent(lists, "components", [&](const Json& list) {
            return document_->eachElement(list, readLabel);
        }) && document_->ifPresent(lists, "object", [&](const Json& list) {
            return parts_.each(*document_, list, readKind);
        }) && document_->ifPresent(lists, "unnamedChildren", [&](const Json& list) {
            return document_->eachElement(list, requireUnnamed);
        });
    }

    /// The named child as it is beneath one layer of the definition. It has no definition if there is none.
    DefinedChild childBeneath(const Contents& layer, std::string_view name) {
        ChildList found;
        const DefinitionData* const base = draft_.find(definition_->base);
        if (const ChildIndex::Child* const child = base != nullptr ? finder_.children().named(*base, name) : nullptr) {
            // A variant that was written before a patch may go on changing a child that the patch removes.
            found.append({std::string{name}, child->source->definition, ChildIndex::overridesOf(*child),
                          child->removed && child->change->removed && !child->change->inPatch});
        }
        const Contents* each = &definition_->fromFile;
        for (std::size_t next = 0; each != &layer; each = &definition_->patches[next++]) {
            if (const DefinedChild* const change = each->children.find(name)) {
                overlay(found, *change);
                found[0].removed = found[0].removed && !change->inPatch;
            }
        }
        return found.empty() ? DefinedChild{} : std::move(found[0]);
    }

    bool readChild(const Json& node, const Contents& layer, DefinedChild& child) {
        if (!child.definition.empty()) {
            return readHoldings(node, holdingsOf(child.definition, node), child.overrides, true);
        }
        const DefinedChild changed = childBeneath(layer, child.name);
        if (changed.definition.empty() || (changed.removed && !child.removed)) {
            return refuseChange(child, changed.removed);
        }
        Holdings before = holdingsOf(changed.definition, node);
        overlay(before, changed.overrides);
        return readHoldings(node, before, child.overrides, true);
    }

    bool refuseChange(const DefinedChild& child, bool wasRemoved) {
        if (wasRemoved) {
            return document_->refuse({child.inPatch ? "the definition or " : "", "a base removes the child ",
                                      inQuotes(child.name), "; give a \"definition\" to put one in its place"});
        }
        const std::string hint =
            suggestChild(child.name, draft_, child.inPatch ? definition_ : draft_.find(definition_->base));
        const bool lacksDefinition = !child.removed && !hint.starts_with("; did you mean");
        return document_->refuse({"no child named ", inQuotes(child.name),
                                  child.inPatch ? " is there to patch" : " is inherited",
                                  lacksDefinition ? "; give a \"definition\" to add one" : std::string_view{hint}});
    }

    bool readHoldings(const Json& holder, const Holdings& before, Holdings& out, bool ofChild) {
        const auto readComponent = [&](std::string_view label, const Json& node) {
            const SchemaEntry* const entry = keys_.component(*document_, label);
            return entry != nullptr && readValue(node, *entry, before.values.find(entry->key),
                                                 out.values.append({entry->key, entry->type, {}, {}}), ofChild);
        };
        const auto readObject = [&](const Json& list) {
            return parts_.each(*document_, list, [&](const PartKind& kind, const Json& element, std::uint32_t ticks) {
                return readPart(kind, element, before.parts,
                                out.parts.push_back({kind.identity, &kind.maker(), {}, ticks}), ofChild);
            }) && isFewEnough(before.parts, out.parts);
        };
        return document_->ifPresent(holder, "components", [&](const Json& object) {
            return document_->eachMember(object, readComponent);
        }) && document_->ifPresent(holder, "object", readObject);
    }

    bool readPart(const PartKind& kind, const Json& element, const PartList& before, DefinedPart& out, bool ofChild) {
        if (kind.role() == PartRole::Context) {
            return document_->refuse({"a definition can't give a context; set it in a dresser"});
        }
        DefinedValue inherited;
        for (std::size_t position = 0; kind.role() != PartRole::Effect && position < before.size(); ++position) {
            inherited = rules_.find(before[position].identity) == &kind ? before[position].value : inherited;
        }
        // The key of a class or an effect goes with the Schema, which a definition may outlast.
        out.value = {kind.identity.isKeyed() ? kind.entry.key : nullptr, kind.entry.type, inherited.value,
                     inherited.bindings};
        if (!out.value.value) {
            out.value.value = parts_.defaultOf(kind);
        }
        return document_->expectObject(element, {nameOf(kind.role()), "value", "ticks"}) &&
               document_->ifPresent(element, "value", [&](const Json& node) {
                   const DefinedValue model = out.value;
                   return readValue(node, kind.entry, &model, out.value, ofChild);
               });
    }

    /// Effects add up, so a long chain of bases would otherwise take quadratic time.
    bool isFewEnough(const PartList& inherited, const PartList& own) {
        std::size_t effects = 0;
        for (const PartList* parts : {&inherited, &own}) {
            for (const DefinedPart& part : *parts) {
                effects += part.identity.role == PartRole::Effect ? 1U : 0U;
            }
        }
        return effects <= kMostEffects || document_->refuse({"a file may give a member ", toText(kMostEffects),
                                                             " effects, with those that it inherits, and this makes ",
                                                             toText(effects), "; remove some"});
    }

    /// Reads over a copy of the inherited value, or else over the default. `out` has its key and its type.
    bool readValue(const Json& node, const SchemaEntry& entry, const DefinedValue* inherited, DefinedValue& out,
                   bool ofChild) {
        const TypeDescription& type = *entry.description;
        Placeholders placeholders;
        const auto storage = std::make_shared<ValueArray>();
        storage->reset(*entry.type, 1);
        if (inherited != nullptr && type.clear == nullptr) { // containers are replaced whole
            storage->append(inherited->value.get());
            writeReferences(*inherited, storage->at(0), [&](const MemberPath& path) { return placeholders.of(path); });
        } else {
            storage->emplace(type.construct);
        }
        void* const value = storage->at(0);
        const auto resolve = [&](const Json& reference, EntityId& id) {
            MemberPath path{{}, ofChild};
            const bool good = readPath(reference, path.names);
            id = placeholders.of(path);
            return good;
        };
        if (!ValueReader{*document_, resolve, ValueReader::Unnamed::Refuse}.read(node, type, value)) {
            return false;
        }
        if (entry.edges != nullptr && repeatedTargetOf(*entry.edges, value)) {
            return document_->refuse({"two edges lead to one member; remove one"});
        }
        out.value = {storage, value};
        Binding binding = !placeholders.empty() ? placeholders.bind(out.key, type, value) : Binding{};
        out.bindings = !binding.targets.empty() ? onlyBinding(std::move(binding)) : nullptr;
        return true;
    }

    bool readPath(const Json& node, std::string& path) {
        constexpr const char* choices = R"(write a child's name, "." for the definition's own member, or null)";
        if (!node.isString()) {
            return document_->refuse({"a definition can't refer to an entity outside its instance; ", choices});
        }
        path = node.text();
        const std::string why = finder_.whyUnreachable(*definition_, path);
        const bool meansRoot = path.empty() || path == "root" || path == "self" || path == "parent" || path == ".." ||
                               path == definition_->name;
        if (!why.empty() && meansRoot) {
            return document_->refuse({"no child is named ", inQuotes(path), "; ", choices});
        }
        return why.empty() || document_->refuse({why});
    }

    DefinitionKeys keys_;
    PartListReader parts_;
    const ObjectRules& rules_;
    const DefinitionLibrary& draft_;
    ChildFinder finder_;
    Flattener values_;

    // Of the definition that is being read.
    DocumentReader* document_ = nullptr;
    const DefinitionData* definition_ = nullptr;
};

} // namespace gamekit::detail
