#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../ecs/world.hpp"
#include "../objects/object_capturer.hpp"
#include "../schema_data.hpp"
#include "latest_pages.hpp"
#include "snapshot_data.hpp"

#include <cstddef>
#include <utility>

namespace gamekit::detail {

inline void captureValues(const SchemaData& schema, const WorldCore& world, Source source, LatestPages* latest,
                          Vector<CapturedValues>& out) {
    out.resize(schema.entries.size());
    for (std::size_t position = 0; position < out.size(); ++position) {
        CapturedValues& column = out[position];
        const SchemaEntry& entry = schema.entries[position];
        if (source == Source::Foreign || column.entry.key != entry.key) {
            column.forget();
        }
        column.entry = entry;
        if (entry.isContext()) {
            column.captureContext(world.contexts.addressOf(*entry.key));
        } else {
            column.capture(world.storage, *world.storage.stores.find(*entry.key), source,
                           latest != nullptr ? latest->columnFor(entry, world.storage) : nullptr);
        }
    }
}

inline void capture(const SchemaData& schema, const World& whole, SnapshotData& out) {
    WorldCore& world = WorldAccess::core(whole);
    const Site site{"Schema::capture"};
    Storage& storage = world.storage;
    storage.requireReadable(site);
    storage.requireOpen(site);
    if (!world.commands.isEmpty()) {
        fail<InvalidOperation>(
            site,
            "commands are pending, and a snapshot can't hold them; call flush first, or settle if hooks defer more");
    }
    if (out.readers.any()) {
        fail<InvalidOperation>(site, "the snapshot is being restored; capture into another one, or afterwards");
    }
    schema.requireMatch(site.operation, storage.stores);
    schema.requireContextsListed(site.operation, world.contexts);

    const StructuralGuard::ReadLock lock{storage.guard, StructuralGuard::Reason::Query};
    const Source source = world.lifetime.isWatchedBy(std::exchange(out.source, {})) ? Source::Own : Source::Foreign;
    withLatestPages(schema, world, [&](LatestPages* latest) {
        out.ids.capture(storage, source, latest != nullptr ? &latest->ids : nullptr);
        out.records.capture(storage, world.origins, source, latest != nullptr ? &latest->records : nullptr);
        out.hierarchy.capture(storage, source, latest != nullptr ? &latest->links : nullptr);
        captureValues(schema, world, source, latest, out.columns);
    });
    out.activity.capture(storage.activity);
    out.saveIds = storage.saveIds;
    out.edges.capture(schema, storage);
    if (source == Source::Foreign) {
        out.objects.reset(schema.objects);
    }
    out.objectCapturer.recapture(site.operation, schema, world, out.objects);
    captureExternals(schema, whole, out.externals);
    out.source = world.lifetime.watch();
}

} // namespace gamekit::detail
