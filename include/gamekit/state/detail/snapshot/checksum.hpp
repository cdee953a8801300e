#pragma once

#include "../../../ecs/detail/world_core.hpp"
#include "../../../reflect/detail/hasher.hpp"
#include "../../../reflect/detail/value_hash.hpp"
#include "../schema_data.hpp"
#include "capture.hpp"
#include "snapshot_data.hpp"

#include <cstdint>
#include <string_view>

namespace gamekit::detail {

// Where the order of things is not part of the state (stores, keys, save ids), their digests are summed.

inline std::uint64_t digestOfShape(const Shape& shape) {
    std::uint64_t sum = 0;
    for (const StoreRecord* record : shape.stores) {
        Hasher label;
        label.add(record->key->label());
        sum += label.digest();
    }
    return sum;
}

inline void hashAllocator(Hasher& hasher, const Members& members) {
    const IdState& ids = members.ids().state();
    for (const IdBlock& block : ids.blocks) {
        hasher.add(digestOfShape(members.signatures.shape(block.shape)));
    }
    for (const std::uint32_t stamp : ids.stamps) {
        hasher.add((std::uint64_t{stamp >> kTagBits} << 1) | ((stamp & kTagMask) != 0 ? 1U : 0U));
    }
    for (std::size_t block = ids.blocks.size(); block < ids.firstGenerations.size(); ++block) {
        if (ids.firstGenerations[block] != 1) {
            hasher.add((std::uint64_t{block} << 32) | ids.firstGenerations[block]);
        }
    }
}

inline void hashMembers(Hasher& hasher, const WorldCore& world) {
    const Members& members = world.members;
    for (std::uint32_t index = 0; index < members.ids().indexCount(); ++index) {
        if (members.ids().isOccupied(index)) {
            const MemberRecord& record = members.table.record(index);
            const std::uint64_t place = members.isRoot(index) ? record.order + 1 : 0;
            const std::uint64_t inactive = testBit(members.table.inactive(), index) ? 1 : 0;
            hasher.add((place << 2) | (inactive << 1) | (record.origin != 0 ? 1U : 0U));
            if (const Origin* origin = world.origins.find(record.origin)) {
                hasher.add(origin->name);
            }
        }
    }
    hasher.add(members.nextOrder);
    eachLink(members, [&](Link link) { hasher.add((std::uint64_t{link.child} << 32) | link.parent); });
    std::uint64_t saveIds = 0;
    world.saveIds.each(members.ids(), [&](EntityId id, std::string_view name) {
        Hasher one;
        one.add(std::uint64_t{id.index()});
        one.add(name);
        saveIds += one.digest();
    });
    hasher.add(saveIds);
}

inline std::uint64_t digestOfKey(const char* operation, const SchemaEntry& entry, const WorldCore& world) {
    const TypeDescription& description = entry.requireDescription(operation);
    ValueWalk walk{{operation, entry.key}, world.members.ids().state().tag};
    Hasher hasher;
    hasher.add(entry.key->label());
    if (!entry.isContext()) {
        const StoreRecord& record = *world.members.stores.find(*entry.key);
        eachHolder(world.members.ids(), record, [&](EntityId id) {
            hasher.add(std::uint64_t{id.index()});
            walk.site.entity = id;
            hashValue(hasher, description, record.find(id), walk);
        });
    } else if (const void* value = world.contexts.addressOf(*entry.key)) {
        hasher.add(std::uint64_t{kNoIndex});
        hashValue(hasher, description, value, walk);
    }
    return hasher.digest();
}

inline std::uint64_t checksum(const SchemaData& schema, const WorldCore& world) {
    const char* const operation = "Schema::checksum";
    world.members.guard.requireSerial({operation});
    schema.requireMatch(operation, world.members.stores);
    std::uint64_t values = 0;
    for (const SchemaEntry& entry : schema.entries) {
        values += digestOfKey(operation, entry, world);
    }
    Hasher hasher;
    hasher.add(values);
    hashAllocator(hasher, world.members);
    hashMembers(hasher, world);
    return hasher.digest();
}

} // namespace gamekit::detail
