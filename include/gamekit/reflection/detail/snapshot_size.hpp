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

inline std::size_t listBytes(const SchemaEntry& entry, const CapturedList& list) {
    std::size_t bytes = (list.words.capacity() * sizeof(CapturedList::Held)) + (list.values.size() * entry.type->size);
    if (!entry.type->plain && entry.description != nullptr) {
        list.each([&](std::uint32_t /*index*/, std::uint32_t position) {
            bytes += ownedBytes(*entry.description, list.values.at(position));
        });
    }
    return bytes;
}

/// Without the pages that it shares with `other`.
inline std::size_t snapshotBytes(const SnapshotData& data, const SnapshotData& other) {
    const auto wordBytes = [](const WordsPage& page) { return page.units.capacity() * sizeof(std::uint64_t); };
    std::size_t bytes = sizeof data + (data.ids.state().firstGenerations.capacity() * sizeof(std::uint32_t));
    bytes += data.ids.pages().bytesBeside(
        other.ids.pages(), [](const IdPage& page) { return page.stamps.capacity() * sizeof(std::uint32_t); });
    bytes += data.records.pages().pages().bytesBeside(other.records.pages().pages(), wordBytes);
    bytes += data.hierarchy.pages().pages().bytesBeside(other.hierarchy.pages().pages(), wordBytes);
    const SharedPages<ValuePage> none;
    for (const CapturedValues& column : data.columns) {
        const CapturedValues* const twin = other.find(*column.entry.key);
        bytes += sizeof column + listBytes(column.entry, column) +
                 column.pages.bytesBeside(twin != nullptr ? twin->pages : none,
                                          [&](const ValuePage& page) { return listBytes(column.entry, page); });
    }
    for (const CapturedEdges::OfKey& key : data.edges) {
        bytes += key.edges->memoryUsed();
        if (!key.entry.edges->value->plain && key.entry.description != nullptr) {
            key.edges->each([&](std::uint32_t, std::uint32_t, const void* value) {
                bytes += ownedBytes(edgeValueOf("", key.entry), value);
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
