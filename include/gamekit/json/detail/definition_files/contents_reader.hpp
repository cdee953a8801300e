#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../definitions/detail/definition_library.hpp"
#include "../../../definitions/detail/flattener.hpp"
#include "../../../definitions/detail/reload/child_finder.hpp"
#include "../../../definitions/detail/reload/placeholders.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../../state/detail/snapshot/value_array.hpp"
#include "../components/value_reader.hpp"
#include "../syntax/document_reader.hpp"
#include "definition_keys.hpp"

#include <cstddef>
#include <memory>

#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Reads the values of a draft's definitions and of their children. All bases and children must be linked by then.
class ContentsReader : Pinned {
public:
    ContentsReader(const SchemaData& schema, const DefinitionLibrary& draft)
        : keys_{schema}, draft_{draft}, finder_{draft}, values_{draft, Flattener::Children::LeftOut} {}

    /// The definition's base and its children's definitions must have been read.
    bool read(DocumentReader& document, const Json& node, DefinitionData& definition) {
        document_ = &document;
        definition_ = &definition;

        const auto readChildren = [&](const Json& children) {
            return document.eachElement(children, [&](std::size_t index, const Json& child) {
                return readChild(child, definition.fromFile.children[index]);
            });
        };
        return readValues(node, valuesOf(definition.base, node), definition.fromFile.values, false) &&
               document.ifPresent(node, "children", readChildren);
    }

private:
    /// What the components in `holder` are read over.
    ValueList valuesOf(std::string_view name, const Json& holder) {
        const DefinitionData* const definition = holder.contains("components") ? draft_.find(name) : nullptr;
        return definition != nullptr ? values_.flatten(*definition).values : ValueList{};
    }

    bool readChild(const Json& node, DefinedChild& child) {
        if (!child.definition.empty()) {
            return readValues(node, valuesOf(child.definition, node), child.overrides, true);
        }
        const DefinitionData* const base = draft_.find(definition_->base);
        const ChildIndex::Child* const changed =
            base != nullptr ? finder_.children().named(*base, child.name) : nullptr;
        if (changed == nullptr || (changed->removed && !child.removed)) {
            return refuseChange(child, changed != nullptr);
        }
        ValueList before = valuesOf(changed->source->definition, node);
        overlay(before, ChildIndex::overridesOf(*changed));
        return readValues(node, before, child.overrides, true);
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

    bool readValues(const Json& holder, const ValueList& before, ValueList& out, bool ofChild) {
        return document_->ifPresent(holder, "components", [&](const Json& object) {
            return document_->eachMember(object, [&](std::string_view label, const Json& node) {
                const SchemaEntry* const entry = keys_.component(*document_, label);
                return entry != nullptr && readValue(node, *entry, before.find(entry->key), out, ofChild);
            });
        });
    }

    /// Reads over a copy of the inherited value, or else over the default.
    bool readValue(const Json& node, const SchemaEntry& entry, const DefinedValue* inherited, ValueList& out,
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
        DefinedValue& defined = out.append({entry.key, entry.type, {storage, value}, {}});
        if (!placeholders.empty()) {
            Binding binding = placeholders.bind(*entry.key, type, value);
            defined.bindings = !binding.targets.empty() ? onlyBinding(std::move(binding)) : nullptr;
        }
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
    const DefinitionLibrary& draft_;
    ChildFinder finder_;
    Flattener values_;

    // Of the definition that is being read.
    DocumentReader* document_ = nullptr;
    const DefinitionData* definition_ = nullptr;
};

} // namespace gamekit::detail
