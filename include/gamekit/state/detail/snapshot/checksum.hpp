#pragma once

#include "../../../core/detail/hasher.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../ecs/world.hpp"
#include "../objects/object_capturer.hpp"
#include "../objects/objects_section.hpp"
#include "../schema_data.hpp"
#include "latest_pages.hpp"
#include "snapshot_data.hpp"

#include <cstdint>

namespace gamekit::detail {

inline constexpr const char* kChecksum = "Schema::checksum";

// The order of the keys is not part of the state, so their digests are summed.

/// With `latest`, what has stayed as it was is not read again.
inline Hasher hashValuesAndMembers(const SchemaData& schema, const WorldCore& world, LatestPages* latest) {
    const Storage& storage = world.storage;
    const std::uint32_t tag = storage.ids().state().tag;
    std::uint64_t values = 0;
    for (const SchemaEntry& entry : schema.entries) {
        if (CapturedValues* const column = latest != nullptr ? latest->columnFor(entry, storage) : nullptr) {
            column->capture(storage, *storage.stores.find(*entry.key), Source::Own, nullptr);
            values += digestOfValues(kChecksum, *column, tag);
        } else {
            values += digestOfValues(kChecksum, entry, storage, world.contexts);
        }
    }
    for (const SchemaEntry& entry : schema.edges) {
        values += digestOfEdges(kChecksum, entry, edgeStoreOf(storage, entry).edges, tag);
    }
    Hasher hasher;
    hasher.add(values);
    const auto hashMembers = [&](const auto& ids, const auto& records, const auto& links) {
        hashIds(hasher, ids, storage.signatures.shapes());
        hashRecords(hasher, ids, records, storage.hierarchy.childCount() != 0 ? &links : nullptr, world.origins);
    };
    const VersionedBytes& records = storage.records.pages();
    const VersionedBytes& links = storage.hierarchy.pages();
    if (latest != nullptr) {
        latest->ids.capture(storage.ids(), Source::Own);
        latest->records.capture(records, storage.ids(), Source::Own);
        latest->links.capture(links, storage.ids(), Source::Own);
        hashMembers(latest->ids, latest->records, latest->links);
    } else {
        hashMembers(storage.ids(), records, links);
    }
    return hasher;
}

inline std::uint64_t checksum(const SchemaData& schema, const World& whole) {
    WorldCore& world = WorldAccess::core(whole);
    const Storage& storage = world.storage;
    storage.guard.requireSerial({kChecksum});
    schema.requireMatch(kChecksum, storage.stores);
    schema.requireContextsListed(kChecksum, world.contexts);
    Hasher hasher = withLatestPages(schema, world, [&](LatestPages* latest) { // versions are right between changes only
        return hashValuesAndMembers(schema, world, storage.guard.isCallingBack() ? nullptr : latest);
    });
    hasher.add(storage.records.counters().nextRootPlace);
    hashActivity(hasher, storage.activity);
    hashSaveIds(hasher, storage.ids(), storage.saveIds);
    if (const ObjectRules& rules = rulesOf(schema.objects);
        !schema.externals.empty() || rules.addsHooks() || rules.concerns(world.objects.census())) {
        const StructuralGuard::ReadLock lock{world.storage.guard, StructuralGuard::Reason::Query};
        CapturedObjects objects;
        ObjectCapturer{}.captureAll(kChecksum, schema, world, objects, ObjectCapturer::Values::Borrowed);
        hashObjects(hasher, kChecksum, objects, storage.ids().state().tag);
        CapturedExternals externals;
        captureExternals(schema, whole, externals);
        hashExternals(hasher, externals);
    }
    return hasher.digest();
}

inline std::uint64_t checksum(const SchemaData& schema, const SnapshotData& snapshot) {
    snapshot.requireOf(kChecksum, schema);
    std::uint64_t values = 0;
    for (const CapturedValues& column : snapshot.columns) {
        values += digestOfValues(kChecksum, column, snapshot.ids.state().tag);
    }
    for (const CapturedEdges::OfKey& key : snapshot.edges) {
        values += digestOfEdges(kChecksum, key.entry, *key.edges, snapshot.ids.state().tag);
    }
    Hasher hasher;
    hasher.add(values);
    hashIds(hasher, snapshot.ids, snapshot.ids);
    hashRecords<CapturedIds, CapturedBytes>(
        hasher, snapshot.ids, snapshot.records.pages(),
        snapshot.hierarchy.childCount() != 0 ? &snapshot.hierarchy.pages() : nullptr, snapshot.records);
    hasher.add(snapshot.records.counters().nextRootPlace);
    hashActivity(hasher, snapshot.activity);
    hashSaveIds(hasher, snapshot.ids, snapshot.saveIds);
    hashObjects(hasher, kChecksum, snapshot.objects, snapshot.ids.state().tag);
    hashExternals(hasher, snapshot.externals);
    return hasher.digest();
}

} // namespace gamekit::detail
