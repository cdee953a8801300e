#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "snapshot_data.hpp"

#include <atomic>

namespace gamekit::detail {

/// The pages that a World last captured, through which its snapshots share. A World has them only once a Schema with a
/// const key has read it: the others' warm captures allocate nothing, and keep no second copy.
struct LatestPages {
    static inline char cacheKey = 0;

    /// Null for a key that is not const.
    [[nodiscard]] CapturedValues* columnFor(const SchemaEntry& entry, const Storage& storage) {
        const StoreRecord* const record = entry.isContext() ? nullptr : storage.stores.find(*entry.key);
        if (record == nullptr || record->versions() == nullptr) {
            return nullptr;
        }
        columns.growTo(std::size_t{record->ordinal()} + 1);
        CapturedValues& column = columns[record->ordinal()];
        if (column.entry.key == nullptr) {
            column.entry = entry;
        }
        return &column;
    }

    /// For a snapshot of its own World that is being restored, so that the next capture shares with that.
    void shareWith(const SnapshotData& snapshot, const Storage& storage) {
        ids.sharePages(snapshot.ids);
        records.sharePages(snapshot.records.pages());
        links.sharePages(snapshot.hierarchy.pages());
        for (const CapturedValues& captured : snapshot.columns) {
            if (CapturedValues* const column = columnFor(captured.entry, storage)) {
                column->digest = {};
                column->pages.share(captured.pages);
                column->digest = captured.digest;
            }
        }
    }

    CapturedIds ids;
    CapturedBytes records;
    CapturedBytes links;
    Vector<CapturedValues> columns; // by ordinal
};

/// Calls `work(LatestPages*)`. That is null if there is no const key, and while another thread has the pages.
template <class Work>
auto withLatestPages(const SchemaData& schema, WorldCore& world, Work work) {
    const bool borrowed = schema.addsConstKeyOf(world.storage.stores) &&
                          !world.readersCachesAreLent.exchange(true, std::memory_order_acquire);
    const ScopeExit giveBack{[&] {
        if (borrowed) {
            world.readersCachesAreLent.store(false, std::memory_order_release);
        }
    }};
    return work(borrowed ? &world.readersCaches.obtain<LatestPages>() : nullptr);
}

} // namespace gamekit::detail
