#pragma once

#include "blocks.hpp"
#include "versioned_pages.hpp"

#include <cstdint>

namespace gamekit::detail {

/// What a World knows of each member besides its id, links and values.
struct MemberRecord {
    /// A root's place in adoption order, which is state. Or a child's among its siblings, which is not: it only keeps
    /// members and unowned children in one order.
    std::uint64_t place;
    std::uint32_t epoch;  // restores before its birth. Never rewound, so id and epoch name one birth in any future
    std::uint32_t origin; // its definition: see Origins
};

struct RecordCounters {
    std::uint64_t nextRootPlace = 0;
    std::uint64_t nextChildPlace = 0; // never rewound, so that unowned children keep their places through a restore
    std::uint32_t epoch = 0;
};

/// Every member's record, and the counters that number them.
class Records {
public:
    explicit Records(PageVersions& blocks) noexcept : records_{blocks} {}

    [[nodiscard]] GAMEKIT_DETAIL_HOT const MemberRecord& operator[](std::uint32_t index) const noexcept {
        return records_[index];
    }
    [[nodiscard]] const RecordCounters& counters() const noexcept { return counters_; }

    [[nodiscard]] const VersionedPages<MemberRecord>& pages() const noexcept { return records_; }
    [[nodiscard]] VersionedPages<MemberRecord>& pages() noexcept { return records_; }

    /// Records a new root, whose slot is in `within` and whose id is becoming live.
    GAMEKIT_DETAIL_HOT void enrol(PageSlice within, std::uint32_t index, std::uint32_t origin) noexcept {
        MemberRecord& record = *valuesAt<MemberRecord>(within.at(index, sizeof record));
        records_.touchWord(within, index);
        record = {counters_.nextRootPlace++, counters_.epoch, origin};
    }

    void enrol(std::uint32_t index, std::uint32_t origin) noexcept { enrol(records_.sliceOf(index), index, origin); }

    /// Takes back the last `enrol`, of a birth that failed.
    void withdraw() noexcept { --counters_.nextRootPlace; }

    void placeAsLastRoot(std::uint32_t index) noexcept { place(index, counters_.nextRootPlace++); }
    GAMEKIT_DETAIL_HOT void place(std::uint32_t index, std::uint64_t at) noexcept { records_.edit(index).place = at; }
    [[nodiscard]] std::uint64_t takeChildPlace() noexcept { return counters_.nextChildPlace++; }

    /// True if this World is known to descend from its own capture, so that an equal id is the same member.
    [[nodiscard]] bool descendsFrom(const RecordCounters& captured) const noexcept {
        return captured.epoch == counters_.epoch ||
               (captured.epoch == restoredEpoch_ && captured.nextRootPlace < pastRootPlaces_);
    }

    /// Starts the epoch that follows a restore.
    void rewind(const RecordCounters& captured, bool isOwn) noexcept {
        counters_.nextRootPlace = captured.nextRootPlace;
        if (captured.nextChildPlace > counters_.nextChildPlace) {
            counters_.nextChildPlace = captured.nextChildPlace;
        }
        ++counters_.epoch;
        restoredEpoch_ = captured.epoch;
        pastRootPlaces_ = isOwn ? captured.nextRootPlace + 1 : 0;
    }

private:
    VersionedPages<MemberRecord> records_;
    RecordCounters counters_;
    std::uint32_t restoredEpoch_ = 0; // the last snapshot restored, and those before it in its epoch, are such a past
    std::uint64_t pastRootPlaces_ = 0;
};

} // namespace gamekit::detail
