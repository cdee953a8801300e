#pragma once

#include "../../../core/detail/hasher.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../ecs/world.hpp"
#include "../objects/object_capturer.hpp"
#include "../objects/objects_section.hpp"
#include "../schema_data.hpp"
#include "snapshot_data.hpp"

#include <cstdint>

namespace gamekit::detail {

inline constexpr const char* kChecksum = "Schema::checksum";

// The order of the keys is not part of the state, so their digests are summed.

inline std::uint64_t checksum(const SchemaData& schema, const World& whole) {
    WorldCore& world = WorldAccess::core(whole);
    const Storage& storage = world.storage;
    storage.guard.requireSerial({kChecksum});
    schema.requireMatch(kChecksum, storage.stores);
    schema.requireContextsListed(kChecksum, world.contexts);
    std::uint64_t values = 0;
    for (const SchemaEntry& entry : schema.entries) {
        values += digestOfValues(kChecksum, entry, storage, world.contexts);
    }
    for (const SchemaEntry& entry : schema.edges) {
        values += digestOfEdges(kChecksum, entry, edgeStoreOf(storage, entry).edges, storage.ids().state().tag);
    }
    Hasher hasher;
    hasher.add(values);
    hashIds(hasher, storage.ids(), storage.signatures.shapes());
    hashRecords(hasher, storage.ids(), storage.records, world.origins, storage.hierarchy);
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
        values += digestOfValues(kChecksum, column, snapshot.ids);
    }
    for (const CapturedEdges::OfKey& key : snapshot.edges) {
        values += digestOfEdges(kChecksum, key.entry, *key.edges, snapshot.ids.state().tag);
    }
    Hasher hasher;
    hasher.add(values);
    hashIds(hasher, snapshot.ids, snapshot.ids);
    hashRecords(hasher, snapshot.ids, snapshot.records, snapshot.records, snapshot.hierarchy);
    hashActivity(hasher, snapshot.activity);
    hashSaveIds(hasher, snapshot.ids, snapshot.saveIds);
    hashObjects(hasher, kChecksum, snapshot.objects, snapshot.ids.state().tag);
    hashExternals(hasher, snapshot.externals);
    return hasher.digest();
}

} // namespace gamekit::detail
