#pragma once

// A set of members is the count of its words that are not empty. Each has its distance from the one before, with a flag
// that it holds every live index, and otherwise its bits.

#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/ids/blocks.hpp"
#include "../wire_reader.hpp"
#include "../wire_writer.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// A bit for each index of a snapshot.
using IndexBits = Vector<Word>;

/// Each of `words` has a `number` and `bits`.
template <class Words>
void writeMemberSet(WireWriter& out, const IndexBits& live, const Words& words) {
    out.number(words.size());
    std::uint64_t next = 0;
    for (const auto& word : words) {
        const bool whole = word.bits == live[word.number];
        out.number(((word.number - next) << 1) | (whole ? 1U : 0U));
        if (!whole) {
            out.fixed(word.bits, sizeof(Word));
        }
        next = std::uint64_t{word.number} + 1;
    }
}

/// Calls `visit(number, bits)` for each word, in ascending order.
template <class Visitor>
void readMemberSet(WireReader& in, const IndexBits& live, Visitor visit) {
    std::uint64_t next = 0;
    for (std::uint64_t count = in.number(live.size()); count != 0 && in.ok(); --count) {
        const std::uint64_t step = in.number(2 * std::uint64_t{live.size()});
        const auto number = static_cast<std::uint32_t>(next + (step >> 1));
        const Word bits = (step & 1) != 0 ? wordAt(live, number) : in.fixed(sizeof(Word));
        if (bits == 0 || (bits & ~wordAt(live, number)) != 0) {
            in.refuse("a set of members names an index that is not alive");
        } else {
            visit(number, bits);
        }
        next = std::uint64_t{number} + 1;
    }
}

} // namespace gamekit::detail
