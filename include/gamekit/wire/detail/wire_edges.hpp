#pragma once

// One key's edges are a count, and for each the distance from the source before, its target and its value. The target
// is the distance from the one before, if the source is the same.

#include "../../state/detail/snapshot/edges_section.hpp"
#include "member_sets.hpp"
#include "value_decoder.hpp"
#include "value_encoder.hpp"

#include <cstdint>

namespace gamekit::detail {

inline void writeEdges(WireWriter& out, const ValueWalk& walk, const SchemaEntry& entry, const EdgeSet& edges) {
    entry.requireWhole(walk.site.operation);
    const TypeDescription& type = edgeValueOf(walk.site.operation, entry);
    ValueEncoder encoder{out, walk};
    std::uint32_t source = 0;
    std::uint32_t next = 0;
    out.number(edges.size());
    edges.each([&](std::uint32_t from, std::uint32_t to, const void* value) {
        out.number(from - source);
        out.number(to - (std::exchange(source, from) == from ? next : 0));
        next = to + 1;
        encoder.write(type, value);
    });
}

inline void readEdges(WireReader& in, const IndexBits& live, const SchemaEntry& entry, EdgeSet& edges,
                      std::uint32_t tag) {
    const TypeDescription& type = edgeValueOf("", entry);
    const auto isLive = [&](std::uint64_t index) {
        return index < kNoIndex && testBit(live, static_cast<std::uint32_t>(index));
    };
    std::uint64_t from = 0;
    std::uint64_t next = 0;
    for (std::uint64_t left = in.number(in.left()); left != 0 && in.ok(); --left) {
        const std::uint64_t step = in.number(UINT32_MAX);
        const std::uint64_t to = (step == 0 ? next : 0) + in.number(UINT32_MAX);
        from += step;
        next = to + 1;
        Scratch value;
        type.construct(value.reserve(type.size, type.alignment));
        value.own(entry.edges->value->destroy);
        ValueDecoder{in, tag}.read(type, value.get());
        if (!isLive(from) || !isLive(to)) {
            in.refuse("an edge's end is not alive");
            return;
        }
        edges.prepare(static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to));
        edges.set(static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to), value.get());
    }
}

} // namespace gamekit::detail
