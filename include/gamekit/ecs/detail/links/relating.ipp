#pragma once

#include "relating.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_COLD GAMEKIT_DETAIL_BODY void failToRelate(const Storage& storage, const RelationKey& key,
                                                          EntityId source, EntityId target) {
    const Site site{"World::relate", &key, source};
    storage.guard.requireFree(site, "relations can't change", "use deferRelate");
    storage.requireAlive(site);
    static_cast<void>(storage.stores.require(site.operation, key, source));
    fail<StaleHandle>(site, {"the target, ", toText(target),
                             ", is not a live member of this World; check isAlive first, or use unrelate"});
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void relate(Storage& storage, const RelationKey& key, EntityId source,
                                                        EntityId target) {
    StoreRecord* const record = storage.stores.find(key);
    if (record == nullptr || storage.guard.isHeld() || !storage.ids().isAlive(source) || !storage.ids().isAlive(target))
        [[unlikely]] {
        failToRelate(storage, key, source, target);
    }
    record->relation()->prepare(1);
    relateUnguarded(storage, *record, source, target);
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void unrelate(Storage& storage, const RelationKey& key, EntityId source) {
    if (!storage.ids().isAlive(source)) {
        return;
    }
    if (storage.guard.isHeld() && !storage.isLeaving(source)) [[unlikely]] {
        storage.guard.requireFree({"World::unrelate", &key, source}, "relations can't change", "use deferUnrelate");
    }
    if (StoreRecord* const record = storage.stores.find(key); record != nullptr && !storage.guard.isHeld()) {
        record->unrelate(source.index());
    }
}

GAMEKIT_DETAIL_BODY void unrelateUnlessAlive(Storage& storage, StoreRecord& record, std::uint32_t source) noexcept {
    if (!storage.ids().isAlive(record.relation()->targetOf(source))) {
        record.unrelate(source);
    }
}

GAMEKIT_DETAIL_BODY std::size_t SourceIds::size() const noexcept {
    std::size_t count = 0;
    for (Iterator source = begin(); source != end(); ++source) {
        ++count;
    }
    return count;
}

} // namespace gamekit::detail
