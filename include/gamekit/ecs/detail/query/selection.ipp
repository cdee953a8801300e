#pragma once

#include "selection.hpp"

#include "../threads/core_count.hpp"

#include "../../../core/detail/sort.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY bool Selection::nextCandidates(Cursor& cursor, Candidates& out,
                                                                           std::uint32_t enough) const noexcept {
    std::uint32_t* next = out.indices;
    Cursor at = cursor; // the compiler must take any other for one of the indices
    for (; listed_ && at.next < at.end && next < out.indices + enough; ++at.next) {
        *next++ = list_[at.next].index();
    }
    while (!listed_ && at.next < at.end && next < out.indices + enough) {
        const std::uint32_t base = at.next / kWordSize * kWordSize;
        for (Word occupied = takeSummary(at); occupied != 0; occupied &= occupied - 1) {
            const std::uint32_t word = base + lowestBit(occupied);
            next = decode(conditions_.word(word), word * kWordSize, next);
            if (next >= out.indices + enough) {
                at.next = word + 1;
                break;
            }
        }
    }
    cursor = at;
    out.count = static_cast<std::uint32_t>(next - out.indices);
    return out.count != 0;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY EntityId Selection::first() const {
    Candidates candidates;
    for (Cursor cursor = all(); nextCandidates(cursor, candidates, 1);) {
        for (std::uint32_t position = 0; position < candidates.count; ++position) {
            if (accepts(candidates.indices[position])) {
                return conditions_.storage().ids().idAt(candidates.indices[position]);
            }
        }
    }
    return {};
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::size_t Selection::count() const {
    std::size_t total = 0;
    if (conditions_.areOneStore()) {
        total = conditions_.smallestStore()->size();
    } else if (conditions_.involveCustomStores()) {
        eachIndex([&](std::uint32_t) { ++total; });
    } else {
        BlockBits matches;
        for (BlockCursor at{all()}; nextWords(at);) {
            const MatchWords words = conditions_.view(at.block, at.occupied, matches);
            for (; at.occupied != 0; at.occupied &= at.occupied - 1) {
                total += countOf(words[lowestBit(at.occupied)]);
            }
        }
    }
    return total;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY std::size_t Selection::split(std::span<WalkPart> parts) const {
    const auto eachUnit = [&](auto visit) {
        for (std::uint32_t position = 0; listed_ && position < end_; ++position) {
            if (accepts(list_[position].index())) {
                visit(position, Word{1});
            }
        }
        for (Cursor at = all(); !listed_ && at.next < at.end;) {
            const std::uint32_t number = at.next / kWordSize;
            eachBitOf(takeSummary(at), number, [&](std::uint32_t word) {
                if (const Word bits = matchesIn(word); bits != 0) {
                    visit(word, bits);
                }
            });
        }
    };
    std::size_t total = 0;
    eachUnit([&](std::uint32_t, Word bits) { total += countOf(bits); });
    const std::size_t share = (total + parts.size() - 1) / parts.size();
    const bool byWords = listed_ || share >= kWordSize || total >= kPartsForACore * coreCount() * kWordSize;
    std::size_t count = 0;
    std::size_t taken = share;
    const auto take = [&](std::uint32_t unit, std::size_t matches, std::uint32_t first, std::uint32_t last) {
        if (taken >= share && count < parts.size()) { // a custom store may answer differently this time
            parts[count++] = {.cursor = {unit, unit}, .firstIndex = first};
            taken = 0;
        }
        parts[count - 1].cursor.end = unit + 1;
        parts[count - 1].lastIndex = last;
        taken += matches;
    };
    eachUnit([&](std::uint32_t unit, Word bits) {
        if (byWords) {
            take(unit, countOf(bits), 0, kNoIndex);
        } else {
            eachBitOf(bits, unit, [&](std::uint32_t index) { take(unit, 1, index, index); });
        }
    });
    return count;
}

GAMEKIT_DETAIL_BODY Word Selection::matchesIn(std::uint32_t word) const {
    Word bits = conditions_.word(word);
    if (conditions_.involveCustomStores()) {
        eachBitOf(bits, word, [&](std::uint32_t index) { bits ^= conditions_.accept(index) ? 0 : bitOf(index); });
    }
    return bits;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void Selection::leadWithSmallestStore() {
    const StoreRecord* const lead = conditions_.smallestStore();
    if (lead == nullptr || !lead->isCustom()) {
        if (lead != nullptr) {
            conditions_.findCandidatesIn(lead->column());
        }
        end_ = conditions_.blockCount() * kBlockWords;
        return;
    }
    for (const EntityId id : lead->store().snapshotIds()) {
        list_.push_back(id);
    }
    sortBy(list_);
    EntityId previous;
    const IdPool& ids = conditions_.storage().ids();
    list_.keepIf([&](EntityId id) { return ids.isAlive(id) && std::exchange(previous, id) != id; });
    listed_ = true;
    end_ = static_cast<std::uint32_t>(list_.size());
}

} // namespace gamekit::detail
