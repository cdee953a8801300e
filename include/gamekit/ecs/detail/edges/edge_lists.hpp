#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/vector.hpp"
#include "../ids/blocks.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

enum class EdgeSide : std::uint8_t { From, To };

constexpr EdgeSide opposite(EdgeSide side) noexcept {
    return side == EdgeSide::From ? EdgeSide::To : EdgeSide::From;
}

struct EdgeEntry {
    std::uint32_t other; // the index of the member at the other end
    std::uint32_t cell;  // where its value is
};

/// For each member, the edges from it and those to it, in ascending order. Most lists are one short array. A long one
/// is an array of runs, so that a change moves little. All lie in one piece of memory by offsets, so a copy is a
/// memcpy.
class EdgeLists {
public:
    /// Some neighbouring entries. `isLast` unless more may follow.
    struct Stretch {
        const EdgeEntry* begin = nullptr;
        const EdgeEntry* end = nullptr;
        bool isLast = true;
    };

    [[nodiscard]] std::size_t entryCount() const noexcept { return entryCount_; }

    /// The first entries of a list from an index on. It is empty only if there are none.
    [[nodiscard]] GAMEKIT_DETAIL_HOT Stretch from(EdgeSide side, std::uint32_t member,
                                                  std::uint32_t index = 0) const noexcept {
        const Heads* const heads = headsOf(member / kWordSize);
        if (heads == nullptr) {
            return {};
        }
        const List list = heads->lists[static_cast<std::size_t>(side)][member % kWordSize];
        if (list.isLong()) [[unlikely]] {
            return seek(list, index);
        }
        const EdgeEntry* const entries = memory_.data() + list.start;
        return {entries + (index != 0 ? lowerBound(entries, list.size(), index) : 0), entries + list.size(), true};
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT const EdgeEntry* find(EdgeSide side, std::uint32_t member,
                                                           std::uint32_t other) const noexcept {
        const Stretch some = from(side, member, other);
        return some.begin != some.end && some.begin->other == other ? some.begin : nullptr;
    }

    /// The visitor changes no list.
    template <class Visitor>
    void each(EdgeSide side, std::uint32_t member, Visitor visit) const {
        for (Stretch some = from(side, member); some.begin != some.end;
             some = some.isLast ? Stretch{} : from(side, member, some.end[-1].other + 1)) {
            for (const EdgeEntry* entry = some.begin; entry != some.end; ++entry) {
                visit(*entry);
            }
        }
    }

    [[nodiscard]] std::size_t sizeOf(EdgeSide side, std::uint32_t member) const noexcept;

    [[nodiscard]] std::size_t memoryUsed() const noexcept {
        return (headsByWord_.capacity() * sizeof(std::uint32_t)) + (heads_.capacity() * sizeof(Heads)) +
               (memory_.capacity() * sizeof(EdgeEntry));
    }

    /// No later word has a member with edges.
    [[nodiscard]] std::uint32_t wordCount() const noexcept { return static_cast<std::uint32_t>(headsByWord_.size()); }

    /// A bit for each of 64 members that has an edge from it.
    [[nodiscard]] Word sourcesIn(std::uint32_t word) const noexcept {
        const Heads* const heads = headsOf(word);
        return heads != nullptr ? heads->sources : 0;
    }

    /// Visits each edge once, as its source and its entry in that one's list.
    template <class Visitor>
    void eachEdge(Visitor visit) const {
        for (std::uint32_t word = 0; word < wordCount(); ++word) {
            eachBitOf(sourcesIn(word), word, [&](std::uint32_t from) {
                each(EdgeSide::From, from, [&](EdgeEntry entry) { visit(from, entry); });
            });
        }
    }

    /// Gives the member its two lists.
    void prepare(std::uint32_t member);

    /// After this, `count` additions to prepared members can't fail, whatever is removed between them.
    void reserve(std::size_t count);

    /// The other end is not listed yet.
    void add(EdgeSide side, std::uint32_t member, EdgeEntry entry) noexcept;

    /// The other end is listed.
    void remove(EdgeSide side, std::uint32_t member, std::uint32_t other) noexcept;

    /// After this, assigning `other` can't fail.
    void reserveFor(const EdgeLists& other);

    /// The same lists, without the room that removals have left.
    [[nodiscard]] EdgeLists compacted() const;

private:
    // An array of class `n` has room for 2 to the `n` entries. A run's first entry holds its size.
    static constexpr std::uint32_t kSmallestClass = 1;
    static constexpr std::uint32_t kRunClass = 7;
    static constexpr std::uint32_t kRunSize = 1U << kRunClass;
    static constexpr std::uint32_t kSizeBits = 26;

    /// A long one's entries are its runs: an index that none in the run is below, and where the run starts.
    struct List {
        [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t size() const noexcept { return bits & ((1U << kSizeBits) - 1); }
        [[nodiscard]] std::uint32_t sizeClass() const noexcept { return (bits >> kSizeBits) & 31U; }
        [[nodiscard]] GAMEKIT_DETAIL_HOT bool isLong() const noexcept { return (bits >> 31) != 0; }

        std::uint32_t start;
        std::uint32_t bits;
    };

    /// Of 64 members.
    struct Heads {
        Word sources;
        List lists[2][kWordSize];
    };

    [[nodiscard]] GAMEKIT_DETAIL_HOT const Heads* headsOf(std::uint32_t word) const noexcept {
        return word < headsByWord_.size() && headsByWord_[word] != 0 ? &heads_[headsByWord_[word] - 1] : nullptr;
    }

    /// The position of the first entry that is not below the index.
    [[nodiscard]] GAMEKIT_DETAIL_HOT static std::uint32_t lowerBound(const EdgeEntry* entries, std::uint32_t size,
                                                                     std::uint32_t index) noexcept {
        std::uint32_t low = 0;
        for (std::uint32_t count = size; count > 1;) {
            const std::uint32_t half = count / 2;
            low += entries[low + half - 1].other < index ? half : 0;
            count -= half;
        }
        return low + (size != 0 && entries[low].other < index ? 1 : 0);
    }

    [[nodiscard]] GAMEKIT_DETAIL_PURE Stretch seek(List list, std::uint32_t index) const noexcept;

    /// The position in a long list of the run where an index belongs.
    [[nodiscard]] std::uint32_t runFor(List list, std::uint32_t index) const noexcept;

    void addToRuns(List& list, EdgeEntry entry) noexcept;
    void insertAt(List& list, std::uint32_t position, EdgeEntry entry) noexcept;
    void eraseAt(List& list, std::uint32_t position) noexcept;

    /// A new run with these entries.
    std::uint32_t makeRun(std::uint32_t from, std::uint32_t count) noexcept;

    std::uint32_t take(std::uint32_t sizeClass) noexcept;
    void giveBack(std::uint32_t start, std::uint32_t sizeClass) noexcept;

    Vector<std::uint32_t> headsByWord_; // numbers in `heads_`, from 1
    Vector<Heads> heads_;
    Vector<EdgeEntry> memory_;
    std::uint32_t spares_[32] = {}; // by class: where one starts, plus 1. Each holds the next
    std::size_t entryCount_ = 0;
    std::size_t runCount_ = 0;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "edge_lists.ipp"
#endif
