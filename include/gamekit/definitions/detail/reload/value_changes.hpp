#pragma once

#include "../../../state/detail/schema_data.hpp"
#include "../../../values/detail/value_defaults.hpp"
#include "../../../values/detail/value_order.hpp"
#include "../child_index.hpp"
#include "../definition_library.hpp"
#include "../flattener.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// A component that a member is given both before and after a reload, with another value.
struct ValueChange {
    const SchemaEntry* entry;
    const void* before; // these live in the two libraries
    const void* after;
};

using ValueChanges = std::vector<ValueChange>;

/// Works out what a reload changes in the values of a member, once for each origin that is asked for.
class ChangeFinder {
public:
    ChangeFinder(const SchemaData& schema, const DefinitionLibrary& before, const DefinitionLibrary& after)
        : schema_{&schema}, before_{before}, after_{after} {}

    [[nodiscard]] bool isDropped(const Origin& origin) const {
        return before_.library->find(origin.name) != nullptr && after_.library->find(origin.name) == nullptr;
    }

    /// The origin must last as long as this. A child that its parent's definition has lost keeps its overrides.
    const ValueChanges& of(const Origin& origin) {
        const auto [place, isNew] = found_.try_emplace(&origin);
        if (isNew) {
            const ChildIndex::Child* const former = before_.children.inRole(origin.role, origin.name);
            const ChildIndex::Child* const later = after_.children.inRole(origin.role, origin.name);
            const ValueList laters =
                after_.valuesOf(origin.name, former != nullptr && later != nullptr ? later : former);
            for (const DefinedValue& value : before_.valuesOf(origin.name, former)) {
                addIfChanged(place->second, value, laters.find(value.key));
            }
        }
        return place->second;
    }

private:
    struct Side {
        explicit Side(const DefinitionLibrary& source) noexcept
            : library{&source}, values{source, Flattener::Children::LeftOut}, children{source} {}

        ValueList valuesOf(std::string_view name, const ChildIndex::Child* child) {
            const DefinitionData* const definition = library->find(name);
            ValueList all = definition != nullptr ? values.flatten(*definition).values : ValueList{};
            if (child != nullptr) {
                overlay(all, ChildIndex::overridesOf(*child));
            }
            return all;
        }

        const DefinitionLibrary* library;
        Flattener values;
        ChildIndex children;
    };

    void addIfChanged(ValueChanges& changes, const DefinedValue& former, const DefinedValue* later) const {
        const SchemaEntry* const entry = schema_->find(*former.key);
        if (later != nullptr && entry != nullptr && entry->description != nullptr &&
            compareValues(*entry->description, former.value.get(), later->value.get()) != 0 &&
            partsHaveDefaults(*entry->description)) {
            changes.push_back({entry, former.value.get(), later->value.get()});
        }
    }

    const SchemaData* schema_;
    Side before_;
    Side after_;
    std::unordered_map<const Origin*, ValueChanges> found_;
};

} // namespace gamekit::detail
