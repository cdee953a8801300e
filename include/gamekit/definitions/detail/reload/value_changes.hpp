#pragma once

#include "../../../state/detail/objects/object_rules.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../../state/detail/snapshot/edges_section.hpp"
#include "../../../state/detail/snapshot/value_array.hpp"
#include "../../../values/detail/value_defaults.hpp"
#include "../../../values/detail/value_order.hpp"
#include "../child_index.hpp"
#include "../definition_library.hpp"
#include "../flattener.hpp"
#include "gained_value.hpp"
#include "placeholders.hpp"

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// A value that a member is given both before and after a reload, and that differs.
struct ValueChange {
    [[nodiscard]] const CopyableType& type() const noexcept { return to ? *entry->edges->copyable : *entry->type; }
    [[nodiscard]] const TypeDescription& description() const {
        return to ? edgeValueOf("", *entry) : *entry->description;
    }

    const SchemaEntry* entry;
    std::shared_ptr<const void> before;
    std::shared_ptr<const void> after;
    const PartKind* part = nullptr; // null for a store's
    // Among the effects of its type that the member is given.
    std::size_t rank = 0;
    std::size_t among = 1;
    std::optional<MemberPath> to = {}; // if it is an edge's
};

using ValueChanges = std::vector<ValueChange>;

struct MemberChanges {
    ValueChanges changed;
    std::vector<Gain> gained;
};

/// Works out what a reload changes in the values of a member, once for each origin that is asked for.
class ChangeFinder {
public:
    ChangeFinder(const SchemaData& schema, const DefinitionLibrary& before, const DefinitionLibrary& after)
        : schema_{&schema}, before_{before}, after_{after} {}

    [[nodiscard]] bool isDropped(const Origin& origin) const {
        return before_.library->find(origin.name) != nullptr && after_.library->find(origin.name) == nullptr;
    }

    /// The origin must last as long as this. A child that its parent's definition has lost keeps its overrides.
    const MemberChanges& of(const Origin& origin) {
        const auto [place, isNew] = found_.try_emplace(&origin);
        if (isNew) {
            const ChildIndex::Child* const former = before_.children.inRole(origin.role, origin.name);
            const ChildIndex::Child* const later = after_.children.inRole(origin.role, origin.name);
            const Holdings formers = before_.holdingsOf(origin.name, former);
            const Holdings laters =
                after_.holdingsOf(origin.name, former != nullptr && later != nullptr ? later : former);
            for (const DefinedValue& value : formers.values) {
                const DefinedValue* const next = laters.values.find(value.key);
                if (const SchemaEntry* const edges = schema_->findEdges(*value.key);
                    next != nullptr && edges != nullptr) {
                    addEdges(place->second.changed, *edges, value, *next);
                } else if (next != nullptr) {
                    addIfChanged(place->second.changed, {schema_->find(*value.key), value.value, next->value});
                }
            }
            addParts(place->second.changed, formers.parts, laters.parts);
            if (before_.library->find(origin.name) != nullptr) { // or else it is not this library's member
                addGains(place->second.gained, formers, laters);
            }
        }
        return place->second;
    }

private:
    struct Side {
        explicit Side(const DefinitionLibrary& source) noexcept
            : library{&source}, values{source, Flattener::Children::LeftOut}, children{source} {}

        Holdings holdingsOf(std::string_view name, const ChildIndex::Child* child) {
            const DefinitionData* const definition = library->find(name);
            Holdings all = definition != nullptr ? values.flatten(*definition) : FlatDefinition{};
            if (child != nullptr) {
                overlay(all, ChildIndex::overridesOf(*child));
            }
            return all;
        }

        const DefinitionLibrary* library;
        Flattener values;
        ChildIndex children;
    };

    using PartValues = std::unordered_map<const PartKind*, std::vector<std::shared_ptr<const void>>>;

    static void addIfChanged(ValueChanges& changes, ValueChange change) {
        if (change.entry != nullptr && change.entry->description != nullptr &&
            compareValues(change.description(), change.before.get(), change.after.get()) != 0 &&
            partsHaveDefaults(change.description())) {
            changes.push_back(std::move(change));
        }
    }

    /// Edges are paired by the paths of their other ends.
    static void addEdges(ValueChanges& changes, const SchemaEntry& entry, const DefinedValue& before,
                         const DefinedValue& after) {
        Placeholders paths;
        const auto byTarget = [&](const DefinedValue& defined) {
            const auto list = std::make_shared<ValueArray>();
            list->reset(*defined.type, 1);
            list->append(defined.value.get());
            writeReferences(defined, list->at(0), [&](const MemberPath& path) { return paths.of(path); });
            std::map<EntityId, std::shared_ptr<const void>> values;
            for (std::size_t position = 0; position < entry.edges->count(list->at(0)); ++position) {
                EntityId to;
                const void* const value = entry.edges->at(list->at(0), position, to);
                values[to] = {list, value};
            }
            return values;
        };
        const auto laters = byTarget(after);
        for (const auto& [to, value] : byTarget(before)) {
            if (const auto later = laters.find(to); isPlaceholder(to) && later != laters.end()) {
                addIfChanged(changes,
                             {.entry = &entry, .before = value, .after = later->second, .to = paths.pathOf(to)});
            }
        }
    }

    static void addGains(std::vector<Gain>& gained, const Holdings& formers, const Holdings& laters) {
        for (const DefinedValue& value : laters.values) {
            if (formers.values.find(value.key) == nullptr) {
                gained.push_back({value});
            }
        }
        for (const DefinedPart& part : laters.parts) {
            bool isNew = part.identity.role == PartRole::Local;
            for (const DefinedPart& former : formers.parts) {
                isNew = isNew && former.identity != part.identity;
            }
            if (isNew) {
                gained.push_back({part.value, part.maker});
            }
        }
    }

    [[nodiscard]] PartValues byKind(const PartList& parts) const {
        PartValues all;
        for (const DefinedPart& part : parts) {
            if (const PartKind* const kind = rulesOf(schema_->objects).find(part.identity)) {
                all[kind].push_back(part.value.value ? part.value.value : defaultValueOf(kind->entry));
            }
        }
        return all;
    }

    /// Effects of one type are paired by position, if their number is the same.
    void addParts(ValueChanges& changes, const PartList& formers, const PartList& laters) const {
        PartValues after = byKind(laters);
        for (const auto& [kind, before] : byKind(formers)) {
            for (std::size_t rank = 0; rank < before.size() && after[kind].size() == before.size(); ++rank) {
                addIfChanged(changes, {&kind->entry, before[rank], after[kind][rank], kind, rank, before.size()});
            }
        }
    }

    const SchemaData* schema_;
    Side before_;
    Side after_;
    std::unordered_map<const Origin*, MemberChanges> found_;
};

} // namespace gamekit::detail
