#pragma once

#include "../../core/detail/scratch.hpp"
#include "../../ecs/detail/edges/edge_set.hpp"
#include "schema_data.hpp"

#include <cstdint>

namespace gamekit::detail {

/// The edges from one member, as a value of the entry's type.
class ListedEdges : Pinned {
public:
    template <class Ids>
    ListedEdges(const SchemaEntry& entry, const EdgeSet& edges, const Ids& ids, std::uint32_t from) {
        entry.edges->makeList(list_.reserve(entry.type->size, entry.type->alignment));
        list_.own(entry.type->destroy);
        edges.list(*entry.edges, from, list_.get(), [&](std::uint32_t to) { return ids.idAt(to); });
    }

    [[nodiscard]] void* get() const noexcept { return list_.get(); }

private:
    Scratch list_;
};

} // namespace gamekit::detail
