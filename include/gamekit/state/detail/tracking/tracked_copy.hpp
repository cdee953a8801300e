#pragma once

// What a ChangeTracker last reported: a value, an id's stamp and the member's kind for each index, in pages like the
// store's own.
//
// Each difference is copied, then reported, and only then taken in, by steps that can't fail. So a throw loses nothing
// and repeats nothing that the visitor has finished with, and a write by the visitor is the next poll's difference.

#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../ecs/detail/ids/page_table.hpp"
#include "../../../ecs/detail/stores/column.hpp"
#include "../../../values/detail/describe.hpp"
#include "../../../values/detail/scalars.hpp"
#include "../../../values/detail/value_identity.hpp"
#include "tracked_store.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <optional>
#include <type_traits>

namespace gamekit::detail {

template <class T>
class TrackedCopy : Pinned {
public:
    TrackedCopy(WorldCore& world, const ComponentKeyBase& key) : store_{world, key} {
        if constexpr (Describable<T>) {
            everyByteCounts_ = identity_.emplace(*describe<T>(), store_.site()).countsEveryByte();
        }
    }

    template <class Visitor>
    void poll(Visitor& visitor) {
        const TrackedStore::Reading reading{store_};
        if (const PageVersions* const versions = store_.versions()) {
            pollChangedPages(*versions, visitor);
        } else {
            polled_.clear();
            for (std::uint32_t block = 0;
                 block / kBlocksInPart < store_.summary().size() || block < values_.blockCount(); ++block) {
                pollBlock(block, visitor);
            }
        }
        if (values_.blockCount() > store_.blockCount()) { // the World has shrunk, or is gone
            values_.dropEmptyPages();
            for (PageTable* table : {&stamps_, &kinds_}) {
                table->dropIf([&](std::size_t block) { return block >= store_.blockCount(); });
            }
        }
    }

private:
    static constexpr std::uint32_t kBlocksInPart = kWordSize / kBlockWords; // of a summary

    /// Small plain values are kept in place. The others are on the heap, where a swap can't fail.
    static constexpr bool kInPlace = PlainData<T> && sizeof(T) <= 128;
    using Kept = std::conditional_t<kInPlace, T, Owned<T>>;

    /// The versions at which a group of a const key's pages, and each of them, were last right.
    struct PolledGroup {
        std::uint64_t version = PageVersions::kUnknown;
        std::array<std::uint64_t, PageVersions::kGroupSize> pages{};
    };

    /// A value on its way into the copy.
    struct Bytes {
        std::byte bytes[sizeof(Kept)];
    };

    template <class Visitor>
    void pollChangedPages(const PageVersions& versions, Visitor& visitor) {
        constexpr std::uint32_t size = PageVersions::kGroupSize;
        while (polled_.size() < versions.groupCount()) {
            polled_.push_back({}).pages.fill(PageVersions::kUnknown);
        }
        for (std::uint32_t group = 0; group < polled_.size(); ++group) {
            pollIfChanged(
                polled_[group].version, [&] { return versions.ofGroup(group); },
                [&] {
                    for (std::uint32_t page = group * size; page < (group + 1) * size; ++page) {
                        pollIfChanged(
                            polled_[group].pages[page % size], [&] { return versions[page]; },
                            [&] { pollConstPage(page, visitor); });
                    }
                });
        }
    }

    template <class Version, class Poll>
    GAMEKIT_DETAIL_HOT static void pollIfChanged(std::uint64_t& polled, Version current, Poll poll) {
        if (const std::uint64_t version = current(); polled != version) [[unlikely]] {
            polled = PageVersions::kUnknown; // until it is done
            poll();
            // What the visitor has set may be in the copy, and a restore may bring the version back.
            polled = current() == version ? version : PageVersions::kUnknown;
        }
    }

    template <class Visitor>
    void pollConstPage(std::uint32_t page, Visitor& visitor) {
        for (std::uint32_t number = page * kConstPageWords; number < (page + 1) * kConstPageWords; ++number) {
            if (testBit(store_.summary(), number) || testBit(values_.summary(), number)) {
                pollWord(number, visitor);
            }
        }
    }

    template <class Visitor>
    void pollBlock(std::uint32_t block, Visitor& visitor) {
        const Word part =
            wordAt(store_.summary(), block / kBlocksInPart) | wordAt(values_.summary(), block / kBlocksInPart);
        const Word words = (part >> (block % kBlocksInPart * kBlockWords)) & kWholeBlock;
        if (words != kWholeBlock || !isUnchanged(block)) {
            eachBitOf(words, 0, [&](std::uint32_t word) { pollWord((block * kBlockWords) + word, visitor); });
        }
    }

    template <class Visitor>
    GAMEKIT_DETAIL_HOT void pollWord(std::uint32_t number, Visitor& visitor) {
        if constexpr (kInPlace) {
            if (const Column* const column = store_.pagedColumn()) {
                return pollPagedWord(*column, number, visitor);
            }
        }
        pollEachIndex(number, store_.word(number), visitor);
    }

    template <class Visitor>
    GAMEKIT_DETAIL_HOT void pollPagedWord(const Column& column, std::uint32_t number, Visitor& visitor) {
        const std::uint32_t first = number * kWordSize;
        const Word bits = column.word(number);
        const std::uint64_t version = store_.birthVersion(number);
        const bool sameMembers = bits == values_.word(number) && version != 0 && version == stamps_.word(number);
        if (!sameMembers) {
            pollEachIndex(number, bits, visitor);
            if (bits == 0) {
                return;
            }
        }
        const T* const live = column.pagedAt<T>(first);
        T* const kept = values_.pagedAt<T>(first);
        if (sameMembers && (sameBytes(kept, live, kWordSize) || pollValues(first, bits, kept, live, visitor))) {
            return;
        }
        // With the empty slots alike too, one comparison covers the word.
        eachBitOf(~bits, 0, [&](std::uint32_t slot) { copyBytes(kept + slot, live + slot); });
    }

    /// For a word of a page whose members are as they were. Returns whether the bytes of any value differed.
    template <class Visitor>
    GAMEKIT_DETAIL_HOT bool pollValues(std::uint32_t first, Word bits, T* kept, const T* live, Visitor& visitor) {
        const std::uint32_t* const stamps = &stampAt(first);
        const bool everyByteCounts = everyByteCounts_;
        bool differed = false;
        const auto pollSlot = [&](std::uint32_t slot) {
            if (!sameBytes(kept + slot, live + slot)) {
                const auto fresh = readAs<Bytes>(live + slot);
                if (everyByteCounts || !identity_->same(kept + slot, live + slot)) {
                    visitor(IdBits::make(first + slot, stamps[slot]), static_cast<const T*>(kept + slot), live + slot);
                }
                copyBytes(kept + slot, &fresh);
                differed = true;
            }
        };
        const Word suspects = bits & slotsOfGroupsThatDiffer(kept, live);
        if (suspects == kFullWord) {
            for (std::uint32_t slot = 0; slot < kWordSize; ++slot) {
                pollSlot(slot);
            }
        } else {
            eachBitOf(suspects, 0, pollSlot);
        }
        return differed;
    }

    template <class Visitor>
    GAMEKIT_DETAIL_HOT void pollEachIndex(std::uint32_t number, Word bits, Visitor& visitor) {
        const Word before = values_.word(number);
        if (bits != 0) {
            prepareWord(number * kWordSize);
        }
        std::uint64_t& version = stamps_[number / kBlockWords].wordOf(number * kWordSize);
        version = 0; // until the word is done
        for (Word rest = before | bits; rest != 0; rest &= rest - 1) {
            const std::uint32_t index = (number * kWordSize) + lowestBit(rest);
            const EntityId id = (bits & bitOf(index)) != 0 ? store_.idAt(index) : EntityId{};
            const auto* const live = static_cast<const T*>(id ? store_.find(id) : nullptr);
            const T* old = (before & bitOf(index)) != 0 ? valueAt(index) : nullptr;
            if (old != nullptr &&
                (live == nullptr || stampAt(index) != IdBits::stamp(id) || kindAt(index) != store_.kindAt(index))) {
                visitor(IdBits::make(index, stampAt(index)), old, static_cast<const T*>(nullptr));
                values_.erase(index);
                old = nullptr;
            }
            if (live != nullptr) {
                pollValue(id, old, *live, visitor);
            }
        }
        version = store_.birthVersion(number);
    }

    template <class Visitor>
    GAMEKIT_DETAIL_HOT void pollValue(EntityId id, const T* old, const T& live, Visitor& visitor) {
        const auto* const now = static_cast<const T*>(addressOf(live));
        if (old != nullptr && same(old, now)) {
            return;
        }
        Kept* const kept = values_.pagedAt<Kept>(id.index());
        if constexpr (kInPlace) {
            const auto fresh = readAs<Bytes>(now);
            visitor(id, old, now);
            copyBytes(kept, &fresh);
        } else {
            copyToSpare(live);
            visitor(id, old, now);
            (old != nullptr ? kept : ::new (kept) Kept)->swap(spare_);
        }
        if (old == nullptr) {
            stampAt(id.index()) = IdBits::stamp(id);
            kindAt(id.index()) = store_.kindAt(id.index());
            values_.show(values_.wordOf(id.index()), id.index());
        }
    }

    /// Narrows a word down to the groups of 8 slots whose bytes differ, with no branch to mispredict.
    static Word slotsOfGroupsThatDiffer(const void* a, const void* b) noexcept {
        Word suspects = 0;
        for (std::size_t group = 0; group < 8; ++group) {
            Word difference = 0;
            for (std::size_t part = 0; part < sizeof(T); ++part) { // a group is this many times 8 bytes
                const std::size_t offset = ((group * sizeof(T)) + part) * sizeof(Word);
                difference |= readAs<Word>(static_cast<const std::byte*>(a) + offset) ^
                              readAs<Word>(static_cast<const std::byte*>(b) + offset);
            }
            suspects |= (Word{difference != 0 ? 1U : 0U} * 0xFFU) << (8 * group);
        }
        return suspects;
    }

    /// A short cut for a block that is full of words, all with the members and the bytes that they had.
    [[nodiscard]] bool isUnchanged(std::uint32_t block) const noexcept {
        const Column* const column = store_.pagedColumn();
        if (!kInPlace || column == nullptr || block >= column->blockCount() || block >= values_.blockCount()) {
            return false;
        }
        const Page& live = column->page(block);
        const Page& kept = values_.page(block);
        const Word* const versions = store_.birthVersions(block);
        const auto sameWords = [](const Word* a, const Word* b) { return std::memcmp(a, b, sizeof kNoWords) == 0; };
        return sameWords(live.words, kept.words) && versions != nullptr && sameWords(versions, stamps_[block].words) &&
               sameBytes(live.pieces[0], kept.pieces[0], kWordSize) &&
               sameBytes(live.pieces[1] + (kWordSize * sizeof(T)), kept.pieces[1] + (kWordSize * sizeof(T)),
                         kBlockSize - kWordSize);
    }

    void prepareWord(std::uint32_t first) {
        if (!stamps_.hasSlot(first)) {
            stamps_.addSlot(first, store_.roomAt(first));
        }
        if (!kinds_.hasSlot(first)) {
            kinds_.addSlot(first, store_.roomAt(first));
        }
        if (!values_.hasSlot(first)) {
            values_.prepare(first, store_.roomAt(first));
        }
    }

    void copyToSpare(const T& live) {
        if constexpr (std::is_copy_assignable_v<T>) {
            if (spare_) {
                *spare_ = live;
                return;
            }
        }
        spare_ = makeOwned<T>(live);
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool same(const T* a, const T* b) const {
        return (PlainData<T> && sameBytes(a, b)) || (PlainData<T> && everyByteCounts_ ? false : sameFields(a, b));
    }

    [[nodiscard]] bool sameFields(const T* a, const T* b) const {
        return identity_ ? identity_->same(a, b) : sameBytes(a, b);
    }

    GAMEKIT_DETAIL_HOT static bool sameBytes(const void* a, const void* b, std::size_t count = 1) noexcept {
        return std::memcmp(a, b, count * sizeof(T)) == 0;
    }

    GAMEKIT_DETAIL_HOT static void copyBytes(void* to, const void* from) noexcept { std::memcpy(to, from, sizeof(T)); }

    [[nodiscard]] const T* valueAt(std::uint32_t index) const noexcept {
        if constexpr (kInPlace) {
            return values_.pagedAt<T>(index);
        } else {
            return values_.pagedAt<Kept>(index)->get();
        }
    }

    [[nodiscard]] std::uint32_t& stampAt(std::uint32_t index) const noexcept {
        return *valuesAt<std::uint32_t>(stamps_[index / kBlockSize].at(index, sizeof(std::uint32_t)));
    }

    [[nodiscard]] std::uint32_t& kindAt(std::uint32_t index) const noexcept {
        return *valuesAt<std::uint32_t>(kinds_[index / kBlockSize].at(index, sizeof(std::uint32_t)));
    }

    TrackedStore store_;
    Column values_{kValueType<Kept>, StoreLayout::Paged};
    // Its words hold the birthVersion at which their stamps were last right.
    PageTable stamps_{sizeof(std::uint32_t), alignof(std::uint32_t), SlabPool::kMaxSlabPieces,
                      PageTable::Slots::Uninitialised};
    PageTable kinds_{sizeof(std::uint32_t), alignof(std::uint32_t), SlabPool::kMaxSlabPieces,
                     PageTable::Slots::Uninitialised};
    Vector<PolledGroup> polled_;
    Owned<T> spare_; // the last value that was replaced, whose memory the next copy reuses
    std::optional<ValueIdentity> identity_;
    bool everyByteCounts_ = true;
};

} // namespace gamekit::detail
