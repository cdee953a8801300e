#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../ecs/world.hpp"
#include "../objects/object_capturer.hpp"
#include "../schema_data.hpp"
#include "snapshot_data.hpp"

#include <cstddef>
#include <utility>

namespace gamekit::detail {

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
    out.ids.capture(storage, source);
    out.records.capture(storage, world.origins, source);
    out.hierarchy.capture(storage, source);
    out.activity.capture(storage.activity);
    out.saveIds = storage.saveIds;
    out.columns.resize(schema.entries.size());
    for (std::size_t position = 0; position < out.columns.size(); ++position) {
        CapturedValues& column = out.columns[position];
        column.entry = schema.entries[position];
        if (column.entry.isContext()) {
            column.captureContext(world.contexts.addressOf(*column.entry.key));
        } else {
            column.capture(storage, *storage.stores.find(*column.entry.key));
        }
    }
    out.edges.capture(schema, storage);
    if (source == Source::Foreign) {
        out.objects.reset(schema.objects);
    }
    out.objectCapturer.recapture(site.operation, schema, world, out.objects);
    captureExternals(schema, whole, out.externals);
    out.source = world.lifetime.watch();
}

} // namespace gamekit::detail
