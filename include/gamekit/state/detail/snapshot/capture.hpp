#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../schema_data.hpp"
#include "snapshot_data.hpp"

#include <cstdint>
#include <memory>
#include <utility>

namespace gamekit::detail {

/// Visits the live members that a store holds, in id order.
template <class Visitor>
void eachHolder(const IdPool& ids, const StoreRecord& record, Visitor visit) {
    if (!record.custom) {
        eachBit(record.column.bits(), [&](std::uint32_t index) { visit(ids.idAt(index)); });
        return;
    }
    for (std::uint32_t index = 0; index < ids.indexCount(); ++index) { // unlike snapshotIds, this allocates nothing
        if (ids.isOccupied(index) && record.has(ids.idAt(index))) {
            visit(ids.idAt(index));
        }
    }
}

inline void captureStore(const IdPool& ids, const StoreRecord& record, CapturedValues& out) {
    out.wholeWords = record.paged && out.entry.type->plain;
    if (out.wholeWords) {
        out.bits = record.column.bits();
        out.count = record.column.size();
        std::size_t slotCount = 0;
        eachStretch(out.bits, [&](std::uint32_t, std::uint32_t length) { slotCount += length; });
        out.values.reset(*out.entry.type, slotCount);
        eachStretch(out.bits, [&](std::uint32_t first, std::uint32_t length) {
            out.values.append(record.column.at(first), length);
        });
        return;
    }
    out.bits.assign(ids.indexCount() / kWordSize, 0);
    out.count = 0;
    eachHolder(ids, record, [&](EntityId id) {
        out.bits[id.index() / kWordSize] |= bitOf(id.index());
        ++out.count;
    });
    out.values.reset(*out.entry.type, out.count);
    eachBit(out.bits, [&](std::uint32_t index) { out.values.append(record.find(ids.idAt(index))); });
}

inline void captureContext(const void* value, CapturedValues& out) {
    out.wholeWords = false;
    out.count = value != nullptr ? 1 : 0;
    out.bits.assign(1, out.count);
    out.values.reset(*out.entry.type, 1);
    out.values.append(value, out.count);
}

inline void captureMembers(const Members& members, SnapshotData& out) {
    out.ids = members.ids().state();
    out.shapeKeys.clear();
    for (std::uint32_t shape = 0; shape < members.signatures.shapeCount(); ++shape) {
        for (const StoreRecord* record : members.signatures.shape(shape).stores) {
            out.shapeKeys.push_back(record->key);
        }
        out.shapeKeys.push_back(nullptr);
    }
    out.records.growTo(out.indexCount());
    out.recordVersions.growTo(out.indexCount() / kWordSize);
    out.recordedBlocks.assign((out.ids.blocks.size() / kWordSize) + 1, 0);
    for (std::uint32_t first = 0; first < out.indexCount(); first += kBlockSize) {
        if (const std::uint32_t block = first / kBlockSize; members.table.hasRecords(block)) {
            out.recordedBlocks[block / kWordSize] |= bitOf(block);
            const RecordPage& page = members.table.page(block);
            copyChangedRecords(&out.records[first], &out.recordVersions[first / kWordSize], page.records,
                               page.versions);
        }
    }
    out.nextOrder = members.nextOrder;
    out.epoch = members.epoch;
    out.inactive = members.table.inactive();
    out.links.clear();
    eachLink(members, [&](Link link) { out.links.push_back(link); });
}

inline void capture(const SchemaData& schema, WorldCore& world, SnapshotData& out) {
    const Site site{"Schema::capture"};
    Members& members = world.members;
    members.requireReadable(site);
    members.requireOpen(site);
    if (!world.commands.isEmpty()) {
        fail<InvalidOperation>(
            site,
            "commands are pending, and a snapshot can't hold them; call flush first, or settle if hooks defer more");
    }
    if (out.readers.any()) {
        fail<InvalidOperation>(site, "the snapshot is being restored; capture into another one, or afterwards");
    }
    schema.requireMatch(site.operation, members.stores);

    const StructuralGuard::ReadLock lock{members.guard, StructuralGuard::Reason::Query};
    const std::shared_ptr<const void> formerSource = std::exchange(out.source, nullptr);
    if (formerSource != world.identity()) { // versions mean nothing in another World
        out.records.clear();
        out.recordVersions.clear();
    }
    captureMembers(members, out);
    out.origins = world.origins.list();
    out.saveIds = world.saveIds;
    out.columns.resize(schema.entries.size());
    for (std::size_t position = 0; position < out.columns.size(); ++position) {
        CapturedValues& column = out.columns[position];
        column.entry = schema.entries[position];
        if (column.entry.isContext()) {
            captureContext(world.contexts.addressOf(*column.entry.key), column);
        } else {
            captureStore(members.ids(), *members.stores.find(*column.entry.key), column);
        }
    }
    out.source = world.identity();
}

} // namespace gamekit::detail
