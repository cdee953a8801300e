#pragma once

#include "edge_lists.hpp"

#include <cstring>

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY std::size_t EdgeLists::sizeOf(EdgeSide side, std::uint32_t member) const noexcept {
    std::size_t size = 0;
    for (Stretch some = from(side, member); some.begin != some.end; some = from(side, member, some.end[-1].other + 1)) {
        size += static_cast<std::size_t>(some.end - some.begin);
    }
    return size;
}

GAMEKIT_DETAIL_BODY void EdgeLists::prepare(std::uint32_t member) {
    if (const std::uint32_t word = member / kWordSize; headsOf(word) == nullptr) {
        headsByWord_.growTo(std::size_t{word} + 1);
        heads_.push_back({});
        headsByWord_[word] = static_cast<std::uint32_t>(heads_.size());
    }
}

// An addition takes at most a run and a longer array of runs. In all, arrays that double take at most 4 entries for
// each that is listed, and runs that split in halves take under 3.
GAMEKIT_DETAIL_BODY void EdgeLists::reserve(std::size_t count) {
    const std::size_t listed = entryCount_ + count;
    const std::size_t runs = runCount_ + lesser(count, listed / (kRunSize / 4));
    memory_.reserveMore(lesser(count * kRunSize, 7 * listed) + (4 * runs));
}

GAMEKIT_DETAIL_BODY void EdgeLists::add(EdgeSide side, std::uint32_t member, EdgeEntry entry) noexcept {
    Heads& heads = heads_[headsByWord_[member / kWordSize] - 1];
    List& list = heads.lists[static_cast<std::size_t>(side)][member % kWordSize];
    heads.sources |= side == EdgeSide::From ? bitOf(member) : 0;
    ++entryCount_;
    if (!list.isLong() && list.size() == kRunSize / 2) {
        const std::uint32_t run = makeRun(list.start, list.size());
        giveBack(list.start, list.sizeClass());
        list = {0, 1U << 31};
        insertAt(list, 0, {0, run});
    }
    list.isLong() ? addToRuns(list, entry)
                  : insertAt(list, lowerBound(memory_.data() + list.start, list.size(), entry.other), entry);
}

GAMEKIT_DETAIL_BODY void EdgeLists::remove(EdgeSide side, std::uint32_t member, std::uint32_t other) noexcept {
    Heads& heads = heads_[headsByWord_[member / kWordSize] - 1];
    List& list = heads.lists[static_cast<std::size_t>(side)][member % kWordSize];
    --entryCount_;
    if (list.isLong()) {
        const std::uint32_t number = runFor(list, other);
        const std::uint32_t start = memory_[list.start + number].cell;
        EdgeEntry* const entries = &memory_[start + 1];
        const std::uint32_t position = lowerBound(entries, memory_[start].other, other);
        std::memmove(entries + position, entries + position + 1, (--memory_[start].other - position) * sizeof *entries);
        if (memory_[start].other == 0) {
            giveBack(start, kRunClass);
            --runCount_;
            eraseAt(list, number);
        }
    } else {
        eraseAt(list, lowerBound(&memory_[list.start], list.size(), other));
    }
    heads.sources &= side == EdgeSide::From && list.size() == 0 ? ~bitOf(member) : kFullWord;
}

GAMEKIT_DETAIL_BODY void EdgeLists::reserveFor(const EdgeLists& other) {
    headsByWord_.reserve(other.headsByWord_.size());
    heads_.reserve(other.heads_.size());
    memory_.reserve(other.memory_.size());
}

GAMEKIT_DETAIL_BODY EdgeLists EdgeLists::compacted() const {
    EdgeLists packed;
    eachEdge([&](std::uint32_t source, EdgeEntry entry) {
        packed.prepare(source);
        packed.prepare(entry.other);
        packed.reserve(2);
        packed.add(EdgeSide::From, source, entry);
        packed.add(EdgeSide::To, entry.other, {source, entry.cell});
    });
    packed.memory_.shrinkToFit();
    return packed;
}

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY EdgeLists::Stretch EdgeLists::seek(List list,
                                                                               std::uint32_t index) const noexcept {
    for (std::uint32_t number = runFor(list, index); number < list.size(); ++number) {
        const EdgeEntry* const run = &memory_[memory_[list.start + number].cell];
        if (const std::uint32_t position = lowerBound(run + 1, run->other, index); position != run->other) {
            return {run + 1 + position, run + 1 + run->other, number + 1 == list.size()};
        }
    }
    return {};
}

GAMEKIT_DETAIL_BODY std::uint32_t EdgeLists::runFor(List list, std::uint32_t index) const noexcept {
    return lowerBound(&memory_[list.start] + 1, list.size() - 1, index + 1); // the first run takes all that is lower
}

GAMEKIT_DETAIL_BODY void EdgeLists::addToRuns(List& list, EdgeEntry entry) noexcept {
    const std::uint32_t number = runFor(list, entry.other);
    std::uint32_t start = memory_[list.start + number].cell;
    if (memory_[start].other == kRunSize - 1) {
        const std::uint32_t upper = makeRun(start + 1 + (kRunSize / 2), (kRunSize / 2) - 1);
        const std::uint32_t lowest = memory_[upper + 1].other;
        memory_[start].other = kRunSize / 2;
        insertAt(list, number + 1, {lowest, upper});
        start = entry.other < lowest ? start : upper;
    }
    EdgeEntry* const entries = &memory_[start + 1];
    const std::uint32_t position = lowerBound(entries, memory_[start].other, entry.other);
    std::memmove(entries + position + 1, entries + position, (memory_[start].other++ - position) * sizeof *entries);
    entries[position] = entry;
}

GAMEKIT_DETAIL_BODY void EdgeLists::insertAt(List& list, std::uint32_t position, EdgeEntry entry) noexcept {
    const std::uint32_t size = list.size();
    if (size == 0) {
        list = {take(kSmallestClass), list.bits | (kSmallestClass << kSizeBits)};
    } else if (size == 1U << list.sizeClass()) {
        const std::uint32_t roomier = take(list.sizeClass() + 1);
        std::memcpy(&memory_[roomier], &memory_[list.start], size * sizeof entry);
        giveBack(list.start, list.sizeClass());
        list = {roomier, list.bits + (1U << kSizeBits)};
    }
    EdgeEntry* const entries = &memory_[list.start];
    std::memmove(entries + position + 1, entries + position, (size - position) * sizeof entry);
    entries[position] = entry;
    ++list.bits;
}

GAMEKIT_DETAIL_BODY void EdgeLists::eraseAt(List& list, std::uint32_t position) noexcept {
    --list.bits;
    EdgeEntry* const entries = &memory_[list.start];
    std::memmove(entries + position, entries + position + 1, (list.size() - position) * sizeof *entries);
    if (list.size() == 0) {
        giveBack(list.start, list.sizeClass());
        list = {};
    }
}

GAMEKIT_DETAIL_BODY std::uint32_t EdgeLists::makeRun(std::uint32_t from, std::uint32_t count) noexcept {
    const std::uint32_t start = take(kRunClass);
    memory_[start] = {count, 0};
    std::memcpy(&memory_[start + 1], &memory_[from], count * sizeof(EdgeEntry));
    ++runCount_;
    return start;
}

GAMEKIT_DETAIL_BODY std::uint32_t EdgeLists::take(std::uint32_t sizeClass) noexcept {
    if (const std::uint32_t spare = spares_[sizeClass]; spare != 0) {
        spares_[sizeClass] = memory_[spare - 1].other;
        return spare - 1;
    }
    const auto start = static_cast<std::uint32_t>(memory_.size());
    memory_.growTo(memory_.size() + (std::size_t{1} << sizeClass));
    return start;
}

GAMEKIT_DETAIL_BODY void EdgeLists::giveBack(std::uint32_t start, std::uint32_t sizeClass) noexcept {
    memory_[start].other = spares_[sizeClass];
    spares_[sizeClass] = start + 1;
}

} // namespace gamekit::detail
