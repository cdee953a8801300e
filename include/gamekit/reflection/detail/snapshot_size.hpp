#pragma once

#include "../../state/detail/snapshot/snapshot_data.hpp"
#include "../../values/detail/encoded.hpp"
#include "../../values/detail/value_walk.hpp"

#include <cstddef>
#include <string>

namespace gamekit::detail {

/// About how many bytes a copy of the value has on the heap. What a codec encodes stands in for what it hides.
inline std::size_t ownedBytes(const TypeDescription& type, const void* value, std::size_t depth = 0) {
    ValueWalk{{"memoryOf"}}.requireDepth(depth++);
    if (type.kind == ValueKind::String) {
        return as<std::string>(value).size() > std::string{}.capacity() ? as<std::string>(value).capacity() : 0;
    }
    if (type.kind == ValueKind::Coded) {
        const Encoded standIn{type, value};
        return ownedBytes(standIn.type(), standIn.get(), depth);
    }
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < type.partCount; ++index) {
        if (type.kind != ValueKind::Variant || type.alternative(value) == index) {
            bytes += ownedBytes(*type.parts[index].type, type.parts[index].in(value), depth);
        }
    }
    if (type.element != nullptr && type.kind != ValueKind::Optional && type.kind != ValueKind::Array) {
        const std::size_t links = type.key != nullptr || type.kind == ValueKind::Set ? 4 * sizeof(void*) : 0;
        bytes += type.count(value) * (links + type.element->size + (type.key != nullptr ? type.key->size : 0));
    }
    if (type.element != nullptr && (type.key != nullptr || !isScalar(type.element->kind))) {
        type.forEach(value, [&](Entry entry) {
            bytes += ownedBytes(*type.element, entry.value, depth);
            bytes += type.key != nullptr ? ownedBytes(*type.key, entry.key, depth) : 0;
        });
    }
    return bytes;
}

inline std::size_t snapshotBytes(const SnapshotData& data) {
    const IdState& ids = data.ids.state();
    const std::size_t links = data.hierarchy.childCount() != 0 ? sizeof(Links) : 0;
    std::size_t bytes = sizeof data + (ids.blocks.size() * sizeof(IdBlock)) +
                        (ids.stamps.size() * (sizeof(std::uint32_t) + sizeof(MemberRecord) + links));
    for (const CapturedValues& column : data.columns) {
        bytes += sizeof column + (column.words.capacity() * sizeof(CapturedValues::Held)) +
                 (column.values.size() * column.entry.type->size);
        if (!column.entry.type->plain && column.entry.description != nullptr) {
            column.each([&](std::uint32_t /*index*/, std::uint32_t position) {
                bytes += ownedBytes(*column.entry.description, column.values.at(position));
            });
        }
    }
    for (const CapturedObject& object : data.objects.objects) {
        bytes += sizeof object + (object.listenerCount * sizeof(CapturedListener));
        for (const CapturedPart& part : data.objects.partsOf(object)) {
            const SchemaEntry& entry = part.kind->entry;
            bytes += sizeof part + entry.type->size;
            bytes +=
                !entry.type->plain && entry.description != nullptr ? ownedBytes(*entry.description, part.value) : 0;
        }
    }
    for (const CapturedExternal& external : data.externals) {
        bytes += external.bytes.capacity();
    }
    return bytes;
}

} // namespace gamekit::detail
