#pragma once

// For each target of a relation, its sources in ascending order. Most lists are one short array. A long one is an array
// of runs, so that a change moves little. Always being sorted lets several threads read, and a loop go on after
// changes.

#include "../../../core/detail/arena.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/entity_id.hpp"
#include "../ids/page_table.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gamekit::detail {

class SourceLists : Pinned {
public:
    /// Some neighbouring sources. `isLast` unless more may follow.
    struct Stretch {
        const EntityId* begin = nullptr;
        const EntityId* end = nullptr;
        bool isLast = true;
    };

    /// The first sources of a target from an index on. It is empty only if there are none.
    [[nodiscard]] GAMEKIT_DETAIL_HOT Stretch from(std::uint32_t target, std::uint32_t index) const noexcept {
        if (!lists_.hasSlot(target)) {
            return {};
        }
        const Array& list = listOf(target);
        if (list.isLong() || index != 0) [[unlikely]] {
            return seek(list, index);
        }
        return {list.ids(), list.ids() + list.size, true};
    }

    GAMEKIT_DETAIL_HOT void prepareTarget(std::uint32_t target) {
        if (!lists_.hasSlot(target)) [[unlikely]] {
            lists_.addSlot(target, Room::Head);
        }
        prefetch(listOf(target).data); // in a large World, neither the list nor its ids are in the cache
    }

    /// Makes room for `count` additions to any lists, which hold `listed` sources now. An addition takes at most one
    /// run. And since arrays double and runs split in halves, all of them take at most four slots for each source.
    GAMEKIT_DETAIL_HOT void reserve(std::size_t count, std::size_t listed) {
        const std::size_t room = lesser(count, ((listed + count) * 4 / kRunSize) + 1) * kRunSize;
        const std::size_t runs = runCount_ + (2 * lesser(count, (listed + count) / (kRunSize / 2)));
        memory_.reserve((room * sizeof(EntityId)) + (4 * runs * sizeof(Array)) + (2 * kCacheLine));
    }

    /// Needs the target to have been prepared, and room to have been reserved.
    GAMEKIT_DETAIL_HOT void add(std::uint32_t target, EntityId source) noexcept {
        Array& list = listOf(target);
        if (list.isLong() || list.size == list.capacity()) [[unlikely]] {
            insert(makeRoom(list, source.index()), source);
        } else {
            insert(list, source);
        }
    }

    /// Does nothing if the source is not listed.
    GAMEKIT_DETAIL_HOT void remove(std::uint32_t target, std::uint32_t source) noexcept {
        if (!lists_.hasSlot(target)) [[unlikely]] {
            return;
        }
        if (Array& list = listOf(target); list.isLong()) [[unlikely]] {
            removeFromRuns(list, source);
        } else {
            erase(list, source);
        }
    }

    /// Empties a list, and keeps its memory for others.
    void clear(std::uint32_t target) noexcept;

private:
    // An array of size class `n` has room for 2 to the `n` ids, or for half as many runs. Class 0 has no memory.
    static constexpr std::uint32_t kSmallestClass = 2;
    static constexpr std::uint32_t kRunClass = 8;
    static constexpr std::uint32_t kRunSize = 1U << kRunClass;
    static constexpr std::uint32_t kLongFlag = 1U << 31;

    /// A list, or one run of a long list.
    struct alignas(2 * sizeof(EntityId)) Array {
        [[nodiscard]] GAMEKIT_DETAIL_HOT bool isLong() const noexcept { return (tag & kLongFlag) != 0; }
        [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t sizeClass() const noexcept { return tag & ~kLongFlag; }
        [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint32_t capacity() const noexcept { return (1U << tag) & ~1U; }
        [[nodiscard]] GAMEKIT_DETAIL_HOT EntityId* ids() const noexcept { return static_cast<EntityId*>(data); }
        [[nodiscard]] Array* runs() const noexcept { return static_cast<Array*>(data); }

        void* data;
        std::uint32_t size;
        std::uint32_t tag; // a list's size class and kLongFlag; for a run, an index above all in the runs before it
    };

    [[nodiscard]] GAMEKIT_DETAIL_HOT Array& listOf(std::uint32_t target) const noexcept {
        return *valuesAt<Array>(lists_[target / kBlockSize].at(target, sizeof(Array)));
    }

    /// The position of the first id that is not below the index.
    [[nodiscard]] GAMEKIT_DETAIL_HOT static std::uint32_t lowerBound(const Array& ids, std::uint32_t index) noexcept {
        std::uint32_t low = 0;
        for (std::uint32_t count = ids.size; count > 1;) {
            const std::uint32_t half = count / 2;
            low += ids.ids()[low + half - 1].index() < index ? half : 0;
            count -= half;
        }
        return low + (ids.size != 0 && ids.ids()[low].index() < index ? 1 : 0);
    }

    /// The position of the run where an index belongs.
    [[nodiscard]] static std::uint32_t runFor(const Array& list, std::uint32_t index) noexcept;

    [[nodiscard]] static Stretch seek(const Array& list, std::uint32_t index) noexcept;

    GAMEKIT_DETAIL_HOT static void insert(Array& ids, EntityId source) noexcept {
        EntityId* const all = ids.ids();
        std::uint32_t position = ids.size;
        if (position != 0 && all[position - 1].index() > source.index()) {
            position = lowerBound(ids, source.index());
            std::memmove(all + position + 1, all + position, (ids.size - position) * sizeof *all);
        }
        all[position] = source;
        ++ids.size;
    }

    GAMEKIT_DETAIL_HOT static void erase(Array& ids, std::uint32_t source) noexcept {
        EntityId* const all = ids.ids();
        const std::uint32_t size = ids.size;
        const std::uint32_t position = size != 0 && all[0].index() == source ? 0 : lowerBound(ids, source);
        if (position < size && all[position].index() == source) {
            ids.size = size - 1;
            std::memmove(all + position, all + position + 1, (size - 1 - position) * sizeof *all);
        }
    }

    void removeFromRuns(Array& list, std::uint32_t source) noexcept;

    /// Gives the array that has room for the index.
    Array& makeRoom(Array& list, std::uint32_t index);

    void grow(Array& list, std::size_t usedBytes);

    void* take(std::uint32_t sizeClass);

    void giveBack(void* array, std::uint32_t sizeClass) noexcept;

    PageTable lists_{sizeof(Array), alignof(Array), 1, PageTable::Slots::Zeroed};
    Arena memory_;
    std::size_t runCount_ = 0; // of all long lists
    void* spares_[32] = {};    // by size class; each holds the address of the next
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "source_lists.ipp"
#endif
