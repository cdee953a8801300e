#pragma once

#include "../edges/edge_store.hpp"
#include "relations.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY bool Relations::isTarget(EntityId id) const noexcept {
    bool found = false;
    for (const StoreRecord* record : stores_) {
        const SourceLists::Stretch some = record->relation()->sourcesFrom(id, 0);
        found = found || some.begin != some.end;
    }
    for (const EdgeStore* store : edgeStores_) {
        const EdgeLists::Stretch some = store->edges.lists().from(EdgeSide::To, id.index());
        found = found || some.begin != some.end;
    }
    return found;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Relations::onGone(EntityId id) noexcept {
    // NOLINTNEXTLINE(modernize-loop-convert): a value's destructor may register more
    for (std::size_t position = 0; position < edgeStores_.size(); ++position) {
        edgeStores_[position]->removeAll(EdgeSide::To, id.index());
    }
    for (StoreRecord* record : stores_) {
        record->relation()->onTargetGone(id, cascading_,
                                         [record](std::uint32_t source) { record->removePlain(source); });
    }
}

GAMEKIT_DETAIL_BODY Relation* Relations::withCondemned() const noexcept {
    for (const StoreRecord* record : stores_) {
        if (record->relation()->nextCondemned()) {
            return record->relation();
        }
    }
    return nullptr;
}

} // namespace gamekit::detail
