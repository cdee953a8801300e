#pragma once

#include "tracked_store.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY StructuralGuard& TrackedStore::guardToHold() {
    if (isBeingRead_) {
        fail<InvalidOperation>(site_, "the tracker is already in a poll; call this afterwards");
    }
    StructuralGuard& guard = world_.hasEnded() ? guardOfNothing_ : storage_->guard;
    guard.requireOutsideVisit(site_);
    guard.requireDeclared(site_.operation, *site_.key, KeyAccess::Read);
    return guard;
}

GAMEKIT_DETAIL_BODY void TrackedStore::open() {
    record_ = nullptr;
    listedSummary_.clear();
    if (world_.hasEnded()) {
        return;
    }
    record_ = storage_->stores.find(*site_.key);
    versionsHold_ = !storage_->guard.isCallingBack();
    if (record_ != nullptr && record_->isCustom()) {
        listed_.assign(blockCount() * kBlockWords, 0);
        listedSummary_.assign((listed_.size() / kWordSize) + 1, 0);
        for (const EntityId id : record_->store().snapshotIds()) {
            if (storage_->ids().isAlive(id)) {
                setBit(listed_, id.index());
                setBit(listedSummary_, id.index() / kWordSize);
            }
        }
    }
}

} // namespace gamekit::detail
