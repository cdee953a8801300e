#pragma once

#include "../ecs/member_ref.hpp"
#include "../ecs/world.hpp"
#include "../state/detail/listed_edges.hpp"
#include "../state/detail/objects/part_views.hpp"
#include "../state/schema.hpp"
#include "../values/detail/value_text.hpp"
#include "detail/label_text.hpp"
#include "formatters.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit {

/// A member's indexed components, one line each: `pos: {x: 1.5, y: 2.0}`. A value is shown if `schema` has added its
/// key and its type has `fields`. The parts of its object that are state follow, as in `effect:poison: {dose: 2}`.
/// Throws StaleHandle if the member is not alive.
[[nodiscard]] inline std::string formatValues(const World& world, MemberRef member, const Schema& schema) {
    const detail::WorldCore& core = detail::WorldAccess::core(world);
    core.storage.guard.requireNoDeclarations({"formatValues"});
    const EntityId id = core.objects.requireId("formatValues", member);
    std::string text;
    for (std::uint32_t ordinal = 0; ordinal < core.storage.stores.size(); ++ordinal) {
        const detail::StoreRecord& store = core.storage.stores[ordinal];
        const void* const value = store.find(id);
        if (value == nullptr) {
            continue;
        }
        const detail::SchemaEntry* const entry = detail::StateAccess::data(schema).find(store.key());
        const detail::SchemaEntry* const edges = detail::StateAccess::data(schema).findEdges(store.key());
        const detail::ValueWalk walk{{"formatValues", &store.key(), id}, detail::IdBits::tag(id)};
        if (edges != nullptr && edges->description != nullptr) {
            const detail::ListedEdges list{*edges, store.edges()->edges, core.storage.ids(), id.index()};
            text += fmt::format("{}: {}\n", store.key(), detail::valueText(*edges->description, list.get(), walk));
        } else if (entry != nullptr && entry->description != nullptr) {
            text += fmt::format("{}: {}\n", store.key(), detail::valueText(*entry->description, value, walk));
        } else {
            text += fmt::format("{}: ({})\n", store.key(),
                                entry != nullptr || edges != nullptr ? "no fields" : "not added to the schema");
        }
    }
    if (!detail::rulesOf(detail::StateAccess::data(schema).objects).concerns(core.objects.census())) {
        return text;
    }
    core.storage.guard.awaitTurn("formatValues"); // other workers may be building objects
    Entity* const object = core.objects.objectAt(id.index());
    for (const detail::PartView& part :
         object != nullptr ? detail::PartViews::of(detail::rulesOf(detail::StateAccess::data(schema).objects), *object)
                           : std::vector<detail::PartView>{}) {
        if (part.isState) {
            const std::size_t start = part.path.find(':') + 1;
            const detail::ValueWalk walk{{"formatValues", part.key, id}, detail::IdBits::tag(id)};
            text += fmt::format("{}{}: {}\n", part.path.substr(0, start), detail::labelText(part.path.substr(start)),
                                part.type != nullptr ? detail::valueText(*part.type, part.value, walk) : "(no fields)");
        }
    }
    return text;
}

} // namespace gamekit
