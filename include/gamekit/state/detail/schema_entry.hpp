#pragma once

#include "../../core/keys.hpp"
#include "../../ecs/detail/stores/copyable_type.hpp"
#include "../../values/detail/describe.hpp"
#include "objects/part_types.hpp"

#include <memory>
#include <string>

namespace gamekit::detail {

class FlatLayout;
struct EdgeType;

/// One key of simulation state. Two entries may have the same label, which only a file can't allow.
struct SchemaEntry {
    [[nodiscard]] bool isContext() const noexcept { return role == PartRole::Context; }

    [[nodiscard]] const TypeDescription& requireDescription(const char* operation) const;

    /// For a call that would drop a member that `fields` forgets.
    void requireWhole(const char* operation) const;

    /// For a call that has to find each id in a value.
    void requireVisibleIds(const char* operation) const {
        if (!type->plain || type->size >= sizeof(EntityId)) {
            requireWhole(operation);
        }
    }

    [[nodiscard]] std::string whyUndescribed() const;

    const KeyBase* key;
    const CopyableType* type;
    const TypeDescription* description;                      // null without `fields`
    const PartMaker* maker;                                  // for where an object holds it
    PartRole role;                                           // likewise: a component is Local
    void (*appendPathToOpaque)(std::string& path) = nullptr; // only without a description
    std::shared_ptr<const FlatLayout> layout = nullptr;      // only with a description
    std::shared_ptr<const void> initial = nullptr;           // of a context that a save lacks
    bool holdsIds = false;
    bool hasUnlistedMember = false;
    bool hasCaches = false;          // some of it is not state, and the rest can be written without that
    bool isRelation = false;         // its values are the targets, as EntityId
    const EdgeType* edges = nullptr; // if it is an edge key, whose values are then EdgeLists
};

SchemaEntry withLayout(SchemaEntry entry);

template <class T, PartRole Role>
SchemaEntry makeSchemaEntry(const KeyBase* key) {
    using Value = typename PartValue<T>::Type;
    if constexpr (Describable<Value>) {
        return withLayout({key, &kCopyableType<Value>, describe<Value>(), &kPartMaker<T, Role>, Role});
    } else {
        return {key, &kCopyableType<Value>, nullptr, &kPartMaker<T, Role>, Role, &appendPathToOpaque<Value>};
    }
}

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "schema_entry.ipp"
#endif
