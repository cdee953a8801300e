#pragma once

// One key's values: the set of members that have one, in which a context counts as index 0, and then the values. Those
// of a flat type are copied in bulk, which gives the same bytes as a ValueEncoder.

#include "../../state/detail/snapshot/values_section.hpp"
#include "../../values/detail/flat_layout.hpp"
#include "member_sets.hpp"
#include "number_chunks.hpp"
#include "value_decoder.hpp"
#include "value_encoder.hpp"
#include "wire_scalars.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace gamekit::detail {

inline std::size_t wireSizeOf(const FlatLayout& layout) noexcept {
    std::size_t size = 0;
    for (const ScalarRun& run : layout.runs()) {
        size += run.count * run.size;
    }
    return size;
}

/// Calls `mend(kind, bytes, count)` for the scalars of `count` values that lie as they do on the wire.
template <class Mend>
void eachPackedRun(const FlatLayout& layout, std::byte* bytes, std::size_t count, Mend mend) {
    if (layout.runs().size() == 1) {
        return mend(layout.runs()[0].kind, bytes, count * layout.runs()[0].count);
    }
    for (; count != 0 && !layout.runs().empty(); --count) {
        for (const ScalarRun& run : layout.runs()) {
            mend(run.kind, bytes, run.count);
            bytes += run.count * run.size;
        }
    }
}

inline void writeFlatValues(WireWriter& out, const FlatLayout& layout, const CapturedList& column, std::uint32_t tag) {
    const std::size_t size = wireSizeOf(layout);
    const bool gapless = layout.isGapless();
    for (const CapturedValues::Held& held : column.words) {
        std::byte* const first = out.extend(countOf(held.bits) * size).data();
        std::byte* to = first;
        for (Word left = held.bits; left != 0;) {
            const std::uint32_t slot = lowestBit(left);
            const auto length = static_cast<std::size_t>(std::countr_one(left >> slot));
            const std::byte* from = column.values.at(column.positionOf(held, slot));
            left &= left + bitOf(slot);
            if (gapless) {
                std::memcpy(to, from, length * size);
                to += length * size;
            }
            for (std::size_t value = 0; !gapless && value < length; ++value, from += layout.valueSize()) {
                for (const ScalarRun& run : layout.runs()) {
                    std::memcpy(to, from + run.offset, run.count * run.size);
                    to += run.count * run.size;
                }
            }
        }
        eachPackedRun(layout, first, countOf(held.bits), [&](ValueKind kind, std::byte* bytes, std::size_t count) {
            mendForWire(kind, bytes, count, tag);
        });
    }
}

inline void writeColumn(WireWriter& out, const ValueWalk& walk, const IndexBits& live, const CapturedValues& key) {
    CapturedList spare;
    const CapturedList& column = key.asList(spare);
    writeMemberSet(out, live, column.words);
    if (key.entry.layout->isFlat()) {
        return writeFlatValues(out, *key.entry.layout, column, walk.tag);
    }
    ValueEncoder encoder{out, walk};
    column.each([&](std::uint32_t, std::uint32_t position) {
        const std::size_t start = out.size();
        encoder.write(*key.entry.description, column.values.at(position));
        if (out.size() == start) {
            out.number(0);
        }
    });
}

inline void readFlatValues(WireReader& in, CapturedValues& column, std::uint32_t tag) {
    const SchemaEntry& entry = column.entry;
    const FlatLayout& layout = *entry.layout;
    const std::byte* from = in.raw(std::uint64_t{column.count} * wireSizeOf(layout)).data();
    if (!in.ok()) {
        return;
    }
    bool valid = true;
    const auto mend = [&](ValueKind kind, std::byte* bytes, std::size_t count) {
        valid = mendFromWire(kind, bytes, count, tag) && valid;
    };
    column.values.reset(*entry.type, column.count);
    if (entry.type->plain && layout.isGapless()) {
        column.values.append(from, column.count);
        eachPackedRun(layout, column.values.at(0), column.count, mend);
    }
    while (column.values.size() < column.count) {
        auto* const value = static_cast<std::byte*>(column.values.emplace(entry.description->construct));
        for (const ScalarRun& run : layout.runs()) {
            std::memcpy(value + run.offset, from, run.count * run.size);
            mend(run.kind, value + run.offset, run.count);
            from += run.count * run.size;
        }
    }
    if (!valid) {
        in.refuse(kBadScalar);
    }
}

/// The column is empty, and has its entry.
inline void readColumn(WireReader& in, const IndexBits& live, CapturedValues& column, std::uint32_t tag) {
    readMemberSet(in, live, [&](std::uint32_t number, Word bits) {
        column.words.push_back({bits, number, static_cast<std::uint32_t>(column.count)});
        column.count += countOf(bits);
    });
    if (column.entry.layout->isFlat()) {
        return readFlatValues(in, column, tag);
    }
    if (column.count > in.left()) {
        in.refuse("the bytes end too soon");
        return;
    }
    column.values.reset(*column.entry.type, column.count);
    ValueDecoder decoder{in, tag};
    while (column.values.size() < column.count && in.ok()) {
        const std::size_t left = in.left();
        decoder.read(*column.entry.description, column.values.emplace(column.entry.description->construct));
        if (in.left() == left) {
            in.number(0);
        }
    }
}

/// For a relation's column.
inline void requireLiveTargets(WireReader& in, const IdPool& ids, const CapturedValues& column) {
    for (std::size_t position = 0; position < column.values.size(); ++position) {
        if (const auto target = readAs<EntityId>(column.values.at(position)); !target || !ids.isAlive(target)) {
            in.refuse("a relation's target is not alive");
        }
    }
}

} // namespace gamekit::detail
