#pragma once

// A snapshot is a magic word, the format's version, the Schema's fingerprint, the ids, the members, each key's
// values, each key's edges, each external's bytes, the objects if any hold state, and a seal over all that.
// Format 1 has no seal, and its members don't say what they were made as.

#include "../../core/file_result.hpp"
#include "../../definitions/detail/origin_table.hpp"
#include "../../state/detail/snapshot/snapshot_builder.hpp"
#include "../../state/detail/snapshot/snapshot_data.hpp"
#include "key_table.hpp"
#include "members_reader.hpp"
#include "members_writer.hpp"
#include "seal.hpp"
#include "wire_columns.hpp"
#include "wire_edges.hpp"
#include "wire_ids.hpp"
#include "wire_objects.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

inline constexpr std::string_view kSnapshotMagic = "gamekit state";

inline void writeFingerprint(WireWriter& out, const KeyTable& keys) {
    out.text(kSnapshotMagic);
    out.number(kWireFormat);
    keys.writeFingerprint(out);
}

/// Reads the magic word and the version. Returns why the rest can't be read, or nothing.
inline std::string readFormat(WireReader& in, std::uint64_t& format) {
    if (in.text() != kSnapshotMagic) {
        return "these bytes are not from a WireFormat";
    }
    if (format = in.number(); in.ok() && (format == 0 || format > kWireFormat)) {
        return join({"the bytes have format ", toText(format), ", and this gamekit reads up to ", toText(kWireFormat)});
    }
    return {};
}

/// The members that a context's values are a subset of.
inline IndexBits contextIndex() {
    IndexBits bits(1);
    setBit(bits, 0);
    return bits;
}

inline std::vector<std::byte> encodeSnapshot(const char* operation, const SchemaData& schema,
                                             const SnapshotData& snapshot) {
    const KeyTable keys{operation, schema};
    for (const PartKind* kind : keys.parts()) {
        kind->entry.requireWhole(operation);
    }
    std::size_t likelySize = 1024 + (5 * snapshot.ids.liveCount());
    for (const CapturedValues& column : snapshot.columns) {

        likelySize += 64 + (column.count * wireSizeOf(*column.entry.layout));
    }
    std::vector<std::byte> bytes;
    bytes.reserve(likelySize);
    WireWriter out{bytes};
    writeFingerprint(out, keys);
    const IndexBits live = writeIds(out, operation, keys, snapshot.ids);
    MembersWriter{out, snapshot, live}.write();
    const IndexBits context = contextIndex();
    keys.each([&](std::size_t position) {
        const SchemaEntry& entry = schema.entries[position];
        writeColumn(out, {{operation, entry.key}, snapshot.ids.state().tag}, entry.isContext() ? context : live,
                    *snapshot.find(*entry.key, position));
    });
    for (const auto& [label, entry] : keys.edges()) {
        writeEdges(out, {{operation, entry->key}, snapshot.ids.state().tag}, *entry, *snapshot.edges.find(*entry->key));
    }
    keys.eachExternal([&](std::string_view name) { out.block(findExternal(snapshot.externals, name)->bytes); });
    if (!snapshot.objects.isEmpty()) {
        writeObjects(out, operation, keys, snapshot.objects, snapshot.ids.state().tag);
    }
    out.fixed(sealOf(bytes), kSealBytes);
    return bytes;
}

struct DecodeSettings {
    const char* operation;
    const DefinitionLibrary* library;
    std::size_t maxIndices;
    std::uint32_t tag;
    bool tagIsWires;
};

/// `out` starts empty, and is of no use after a failure.
inline FileResult decodeSnapshot(const DecodeSettings& settings, const SchemaData& schema,
                                 std::span<const std::byte> bytes, SnapshotData& out) {
    const KeyTable keys{settings.operation, schema};
    WireReader in{bytes};
    std::uint64_t format = 0;
    if (std::string why = readFormat(in, format); !why.empty()) {
        return FileResult{std::move(why)};
    }
    if (in.ok() && format != 1) {
        const std::size_t start = bytes.size() - in.left();
        const std::span<const std::byte> sealed = bytes.first(in.left() >= kSealBytes ? bytes.size() - kSealBytes : 0);
        if (sealed.empty() || sealOf(sealed) != readAs<std::uint64_t>(sealed.data() + sealed.size())) {
            return FileResult{"the bytes are damaged or cut short: their seal is wrong"};
        }
        in = WireReader{sealed};
        in.raw(start);
    }
    if (std::string mismatch = keys.compareFingerprint(in, format); !mismatch.empty()) {
        return FileResult{std::move(mismatch)};
    }
    SnapshotBuilder builder;
    OriginTable origins{settings.operation, "WireFormat", schema, settings.library};
    const IndexBits live =
        IdsReader{in, keys, settings.tag, settings.tagIsWires, out.ids}.read(settings.maxIndices, builder.ids());
    if (in.ok()) {
        MembersReader{in, live, builder}.read(origins, format);
    }
    const IndexBits context = contextIndex();
    const KeyBase* latest = nullptr;
    out.columns.resize(schema.entries.size());
    keys.each([&](std::size_t position) {
        if (in.ok()) {
            CapturedValues& column = out.columns[position];
            column.entry = schema.entries[position];
            latest = column.entry.key;
            readColumn(in, column.entry.isContext() ? context : live, column, settings.tag);
            if (column.entry.isRelation) {
                requireLiveTargets(in, builder.ids(), column);
            }
        }
    });
    if (!in.ok() && latest != nullptr) {
        return FileResult{join({"in the values of \"", latest->label(), "\", ", in.finish().message()})};
    }
    out.edges.list(schema);
    for (const auto& [label, entry] : keys.edges()) {
        readEdges(in, live, *entry, *out.edges.find(*entry->key), settings.tag);
    }
    listExternals(schema, out.externals);
    keys.eachExternal([&](std::string_view name) {
        const std::span<const std::byte> block = in.block();
        const_cast<CapturedExternal*>(findExternal(out.externals, name))->bytes.assign(block.begin(), block.end());
    });
    out.objects.reset(schema.objects);
    if (format != 1 && in.left() != 0) {
        readObjects(in, keys, live, settings.tag, out.objects);
    }
    FileResult result = in.finish();
    if (result) {
        builder.finish(origins.list(), out);
    }
    return !result || areDetachedSound(out) ? std::move(result)
                                            : FileResult{"a member is detached, but not below a detached parent"};
}

} // namespace gamekit::detail
