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

        const auto readChildren = [&](const Json& children) {
            return document.eachElement(children, [&](std::size_t index, const Json& child) {
                return readChild(child, definition.fromFile.children[index]);
            });
        };
        return readHoldings(node, holdingsOf(definition.base, node), definition.fromFile, false) &&
               document.ifPresent(node, "children", readChildren);
    }

private:
    static constexpr std::size_t kMostEffects = 256;

    /// What the values in `holder` are read over.
    Holdings holdingsOf(std::string_view name, const Json& holder) {
        const DefinitionData* const definition =
            holder.contains("components") || holder.contains("object") ? draft_.find(name) : nullptr;
        return definition != nullptr ? values_.flatten(*definition) : FlatDefinition{};
    }

    bool readChild(const Json& node, DefinedChild& child) {
        if (!child.definition.empty()) {
            return readHoldings(node, holdingsOf(child.definition, node), child.overrides, true);
        }
        const DefinitionData* const base = draft_.find(definition_->base);
        const ChildIndex::Child* const changed =
            base != nullptr ? finder_.children().named(*base, child.name) : nullptr;
        if (changed == nullptr || (changed->removed && !child.removed)) {
            return refuseChange(child, changed != nullptr);
        }
        Holdings before = holdingsOf(changed->source->definition, node);
        overlay(before, ChildIndex::overridesOf(*changed));
        return readHoldings(node, before, child.overrides, true);
    }

    bool refuseChange(const DefinedChild& child, bool wasRemoved) {
        if (wasRemoved) {
            return document_->refuse(
                {"a base removes the child ", inQuotes(child.name), "; give a \"definition\" to put one in its place"});
        }
        const std::string hint = suggestChild(child.name, draft_, draft_.find(definition_->base));
        const bool lacksDefinition = !child.removed && !hint.starts_with("; did you mean");
        return document_->refuse({"no child named ", inQuotes(child.name), " is inherited",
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
