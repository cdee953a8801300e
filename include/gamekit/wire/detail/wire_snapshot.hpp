#pragma once

// A snapshot is a magic word, the format's version, the Schema's fingerprint, the ids, the members, and each key's
// values.

#include "../../json/detail/saved_origins.hpp"
#include "../../json/file_result.hpp"
#include "../../state/detail/snapshot/snapshot_builder.hpp"
#include "../../state/detail/snapshot/snapshot_data.hpp"
#include "key_table.hpp"
#include "members_reader.hpp"
#include "members_writer.hpp"
#include "wire_columns.hpp"
#include "wire_ids.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

inline constexpr std::string_view kSnapshotMagic = "gamekit state";
inline constexpr std::uint64_t kSnapshotVersion = 1;

inline void writeFingerprint(WireWriter& out, const KeyTable& keys) {
    out.text(kSnapshotMagic);
    out.number(kSnapshotVersion);
    keys.writeFingerprint(out);
}

/// Returns how it differs from this one's. Malformed bytes leave a fault in `in`.
inline std::string compareFingerprint(WireReader& in, const KeyTable& keys) {
    if (in.text() != kSnapshotMagic) {
        return "these bytes are not from a WireFormat";
    }
    if (const std::uint64_t version = in.number(); in.ok() && version != kSnapshotVersion) {
        return join({"the bytes have format ", toText(version), ", and this gamekit reads ", toText(kSnapshotVersion)});
    }
    return keys.compareFingerprint(in);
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
    return bytes;
}

struct DecodeSettings {
    const char* operation;
    const DefinitionLibrary* library;
    std::size_t maxIndices;
    std::uint32_t tag;
};

/// `out` starts empty, and is of no use after a failure.
inline FileResult decodeSnapshot(const DecodeSettings& settings, const SchemaData& schema,
                                 std::span<const std::byte> bytes, SnapshotData& out) {
    const KeyTable keys{settings.operation, schema};
    WireReader in{bytes};
    if (std::string mismatch = compareFingerprint(in, keys); !mismatch.empty()) {
        return FileResult{std::move(mismatch)};
    }
    SnapshotBuilder builder;
    SavedOrigins origins{settings.operation, settings.library};
    const IndexBits live = IdsReader{in, keys, settings.tag, out.ids}.read(settings.maxIndices, builder.ids());
    if (in.ok()) {
        MembersReader{in, live, builder}.read(origins);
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
    FileResult result = in.finish();
    if (result) {
        builder.finish(origins.list(), out);
    }
    return result;
}

} // namespace gamekit::detail
