#pragma once

#include "../../../ecs/detail/ids/scratch_bits.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "snapshot_data.hpp"

#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// Who goes in a restore, and who comes back. Everyone else survives. An index can be in both sets.
class Turnover {
public:
    [[nodiscard]] const ScratchBits& doomed() const noexcept { return doomed_; }
    [[nodiscard]] const ScratchBits& returning() const noexcept { return returning_; }

    void find(const Storage& storage, const SnapshotData& snapshot, Source source) {
        const IdPool& live = storage.ids();
        const CapturedIds& captured = snapshot.ids;
        const std::size_t blocks =
            live.blockCount() > captured.blockCount() ? live.blockCount() : captured.blockCount();
        for (ScratchBits* set : {&doomed_, &returning_}) {
            set->clear();
            set->reserve(blocks * kBlockSize);
        }
        const bool inOwnPast = source == Source::Own && storage.records.descendsFrom(snapshot.records.counters());
        captured.pages().eachChanged(live.versions(), source, [&](std::uint32_t block, const IdPage* page) {
            const std::uint32_t nowReach = block < live.blockCount() ? live.block(block).reach : 0;
            const std::uint32_t thenReach = page != nullptr ? page->block.reach : 0;
            for (std::uint32_t word = 0; word < nowReach || word < thenReach; ++word) {
                const std::uint32_t number = (block * kBlockWords) + word;
                const std::uint32_t first = word * kWordSize;
                const auto* const now = word < nowReach ? live.stampsOf(block) + first : nullptr;
                const auto* const then = word < thenReach ? page->stamps.data() + first : nullptr;
                Word replaced = kFullWord;
                if (source == Source::Own && now != nullptr && then != nullptr) {
                    replaced = differences(now, then) | (inOwnPast ? 0 : otherBirths(storage, snapshot, number));
                }
                if (replaced != 0) {
                    doomed_.setAll(number, occupiedAmong(now, replaced));
                    returning_.setAll(number, occupiedAmong(then, replaced));
                }
            }
        });
    }

private:
    /// A bit for each of 64 stamps that differ.
    static Word differences(const std::uint32_t* left, const std::uint32_t* right) noexcept {
        Word bits = 0;
        if (std::memcmp(left, right, kWordSize * sizeof *left) != 0) {
            for (std::size_t group = 0; group < kWordSize; group += 4) {
                if (std::memcmp(left + group, right + group, 4 * sizeof *left) != 0) [[unlikely]] {
                    for (std::size_t slot = group; slot < group + 4; ++slot) {
                        bits |= static_cast<Word>(left[slot] != right[slot]) << slot;
                    }
                }
            }
        }
        return bits;
    }

    /// Two futures of one World may give the same id to different members.
    static Word otherBirths(const Storage& storage, const SnapshotData& snapshot, std::uint32_t number) noexcept {
        Word bits = 0;
        if (storage.records.pages().version(number) != snapshot.records.pages().version(number)) {
            for (std::uint32_t index = number * kWordSize; index < (number + 1) * kWordSize; ++index) {
                const bool same = storage.records.pages().valueOrZero(index).epoch == snapshot.records[index].epoch;
                bits |= same ? 0 : bitOf(index);
            }
        }
        return bits;
    }

    static Word occupiedAmong(const std::uint32_t* stamps, Word asked) noexcept {
        Word occupied = 0;
        eachBitOf(stamps != nullptr ? asked : 0, 0,
                  [&](std::uint32_t slot) { occupied |= static_cast<Word>((stamps[slot] & kTagMask) != 0) << slot; });
        return occupied;
    }

    ScratchBits doomed_;
    ScratchBits returning_;
};

} // namespace gamekit::detail
