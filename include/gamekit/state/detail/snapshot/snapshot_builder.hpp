#pragma once

#include "../../../core/detail/lifetime.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../ecs/detail/objects/origins.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "../../../values/detail/scalars.hpp"
#include "snapshot_data.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Makes the members of a snapshot that no World has captured, such as a save's. It builds their records in the
/// snapshot's own form, and the rest as plain data that it captures. The caller adds the shapes and the values to the
/// snapshot itself.
class SnapshotBuilder : Pinned {
public:
    /// The caller issues all the ids, before it adds any member.
    [[nodiscard]] IdPool& ids() noexcept { return storage_.ids(); }

    /// Adds a live index as the last root, or as the last child of a member that has been added.
    void addMember(std::uint32_t index, std::uint32_t parent, bool switchedOn) {
        prepare(index);
        std::uint64_t& nextPlace = parent == kNoIndex ? counters_.nextRootPlace : counters_.nextChildPlace;
        writeAs(recordAt(index) + offsetof(MemberRecord, place), nextPlace++);
        if (parent != kNoIndex) {
            storage_.prepareLinks(index);
            storage_.prepareLinks(parent);
            storage_.hierarchy.link(index, parent);
        }
        if (!switchedOn || (parent != kNoIndex && !storage_.activity.isActive(parent))) {
            storage_.activity.set(index, false, false);
            storage_.activity.setSwitchedOff(index, !switchedOn && parent != kNoIndex);
        }
    }

    /// Adds live indices of one word as roots with these places, in place of `addMember`. The caller then sets the
    /// next.
    void addRoots(std::uint32_t word, Word roots, const std::uint64_t* places, Word inactive) {
        if (roots == 0) {
            return;
        }
        prepare(word * kWordSize);
        std::byte* const first = recordAt(word * kWordSize) + offsetof(MemberRecord, place);

        for (Word left = roots; left != 0;) {
            const std::uint32_t slot = lowestBit(left);
            const auto length = static_cast<std::size_t>(std::countr_one(left >> slot));
            std::byte* const run = first + (slot * sizeof(MemberRecord));
            for (std::size_t at = 0; at < length; ++at) {
                writeAs(run + (at * sizeof(MemberRecord)), places[at]);
            }
            places += length;
            left &= left + bitOf(slot);
        }
        eachBitOf(roots & inactive, word, [&](std::uint32_t index) { storage_.activity.set(index, false, false); });
    }

    void setNextRootPlace(std::uint64_t place) noexcept { counters_.nextRootPlace = place; }

    /// The number is one more than the position in the list that `finish` is given.
    void setOrigin(std::uint32_t index, std::uint32_t number) noexcept {
        writeAs(recordAt(index) + offsetof(MemberRecord, origin), number);
    }

    /// No other member may have the name.
    void setSaveId(EntityId id, std::string_view name) { storage_.saveIds.assign(storage_.ids(), id, name); }

    void finish(Origins::List origins, SnapshotData& out) {
        out.ids.capture(storage_.ids(), Source::Foreign);
        out.records.adopt(std::move(records_), storage_.ids(), counters_, std::move(origins));
        out.hierarchy.capture(storage_, Source::Foreign);
        out.activity.capture(storage_.activity);
        out.saveIds = storage_.saveIds;
        out.source = Lifetime{}.watch(); // no World's, so none of a World's present members survives its restore
    }

private:
    static constexpr std::size_t kUnitsInWord = WordsPage::unitsInWord(sizeof(MemberRecord));

    /// Makes the records of its block, as zeros.
    void prepare(std::uint32_t index) {
        if (const std::uint32_t block = index / kBlockSize; block >= records_.size() || records_[block].count == 0) {
            storage_.activity.prepare(std::size_t{block} + 1);
            records_.growTo(std::size_t{block} + 1);
            records_[block].units.growTo(ids().block(block).reach * kUnitsInWord);
            records_[block].count = ids().block(block).reach;
        }
    }

    [[nodiscard]] std::byte* recordAt(std::uint32_t index) noexcept {
        std::uint64_t* const first = &records_[index / kBlockSize].units[(wordInBlock(index) * kUnitsInWord) + 1];
        return reinterpret_cast<std::byte*>(first) + (index % kWordSize * sizeof(MemberRecord));
    }

    Storage storage_{~std::size_t{0}};
    Vector<WordsPage> records_; // by block
    RecordCounters counters_;
};

} // namespace gamekit::detail
