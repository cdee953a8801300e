#pragma once

#include "../../state/detail/snapshot/edges_section.hpp"
#include "../../values/detail/describe.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Null if they have no description.
inline const TypeDescription* typeOfEdges(const SchemaEntry* entry) {
    return entry != nullptr && entry->description != nullptr ? &edgeValueOf("", *entry) : nullptr;
}

/// The edges from one member, seen as a map from their other ends to their values where those lie.
struct EdgeView {
    /// Null if there are none, or their type has no description.
    template <class Ids>
    static std::shared_ptr<const EdgeView> of(const TypeDescription* valueType, const EdgeSet& edges, const Ids& ids,
                                              EntityId from) {
        const EdgeLists::Stretch first = edges.lists().from(EdgeSide::From, from.index());
        if (valueType == nullptr || first.begin == first.end) {
            return nullptr;
        }
        const auto view = std::make_shared<EdgeView>();
        edges.lists().each(EdgeSide::From, from.index(), [&](EdgeEntry edge) {
            view->entries.emplace_back(ids.idAt(edge.other), edges.at(edge.cell));
        });
        TypeDescription& map = view->type;
        map.kind = ValueKind::Map;
        map.uniqueKeys = true;
        map.key = describe<EntityId>();
        map.element = valueType;
        map.count = [](const void* self) { return as<EdgeView>(self).entries.size(); };
        map.visit = [](const void* self, VisitEntry visit, void* context) {
            for (const auto& [to, value] : as<EdgeView>(self).entries) {
                visit(context, {&to, value});
            }
        };
        return view;
    }

    TypeDescription type;
    std::vector<std::pair<EntityId, const void*>> entries;
};

} // namespace gamekit::detail
