#pragma once

// The section of the state that has the roots' adoption order and the members' definitions.

#include "../../../core/detail/hasher.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../ecs/detail/ids/scratch_bits.hpp"
#include "../../../ecs/detail/objects/origins.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "captured_pages.hpp"
#include "first_difference.hpp"
#include "hierarchy_section.hpp"
#include "ids_section.hpp"
#include "member_sums.hpp"

#include <cstdint>
#include <string_view>

namespace gamekit::detail {

class CapturedRecords {
public:
    [[nodiscard]] MemberRecord operator[](std::uint32_t index) const noexcept { return records_.valueOrZero(index); }
    [[nodiscard]] const CapturedPages<MemberRecord>& pages() const noexcept { return records_; }
    [[nodiscard]] const RecordCounters& counters() const noexcept { return counters_; }

    [[nodiscard]] const Origins::List& origins() const noexcept { return origins_; }
    [[nodiscard]] const Origin* find(std::uint32_t origin) const noexcept {
        return origin != 0 ? origins_[origin - 1].get() : nullptr;
    }

    void capture(const Storage& storage, const Origins& origins, Source source, CapturedBytes* latest) {
        records_.capture(storage.records.pages(), storage.ids(), source, latest);
        counters_ = storage.records.counters();
        if (source == Source::Foreign || originsRevision_ != origins.revision()) {
            origins.copyTo(origins_);
            originsRevision_ = origins.revision();
        }
    }

    /// For records by block that no World has captured. Their origins are numbered by the list.
    void adopt(Vector<WordsPage> pages, const IdPool& ids, const RecordCounters& counters, Origins::List origins) {
        records_.adopt(std::move(pages), sizeof(MemberRecord), ids);
        counters_ = counters;
        origins_ = std::move(origins);
    }

    void preparePages(Storage& storage, Source source) const {
        records_.eachLastIndex(storage.records.pages(), source, [&](std::uint32_t index) {
            storage.activity.prepare((index / kBlockSize) + 1);
            storage.records.pages().prepare(index, Room::Head);
            if (wordInBlock(index) != 0) {
                storage.decoded.prepare(index / kBlockSize);
            }
        });
    }

    /// Pins a foreign snapshot's origins, by their captured numbers. After this, `restore` can't fail.
    void prepareRestore(Storage& storage, Origins& origins, Source source, Vector<OriginPin>& pins) const {
        preparePages(storage, source);
        if (source == Source::Foreign) {
            origins.sweepIfDue(storage);
            pins.resize(1);
            for (const auto& origin : origins_) {
                pins.push_back(origin ? origins.pin(origin) : OriginPin{});
            }
        }
    }

    void restore(Storage& storage, Origins& origins, Source source, const Vector<OriginPin>& pins,
                 const ScratchBits& returning) const noexcept {
        Records& live = storage.records;
        records_.restore(live.pages(), source);
        live.rewind(counters_, source == Source::Own);
        if (source == Source::Foreign) {
            returning.each([&](std::uint32_t index) {
                MemberRecord& record = live.pages().edit(index);
                record = {record.place, live.counters().epoch, pins[record.origin].number};
            });
        } else if (originsRevision_ != origins.revision()) {
            returning.each([&](std::uint32_t index) { origins.revive(origins_, live[index].origin); });
        }
    }

private:
    CapturedPages<MemberRecord> records_;
    RecordCounters counters_;
    Origins::List origins_;
    std::uint64_t originsRevision_ = 0;
};

/// The digests of definitions' names by their numbers, with the recent ones remembered.
template <class AnyOrigins>
class OriginDigests {
public:
    explicit OriginDigests(const AnyOrigins& origins) noexcept : origins_{&origins} {}

    GAMEKIT_DETAIL_INLINE std::uint64_t operator()(std::uint32_t number) noexcept {
        Known& known = known_[number % kRemembered];
        if (known.number != number) [[unlikely]] {
            known = {number != 0 ? origins_->find(number)->nameDigest : 0, number};
        }
        return known.digest;
    }

private:
    static constexpr std::size_t kRemembered = 256;

    struct Known {
        std::uint64_t digest;
        std::uint32_t number;
    };

    const AnyOrigins* origins_;
    Known known_[kRemembered] = {};
};

/// Hashes the members' places, links and definitions. It takes the pages of a World, or captured ones. `links` is null
/// if nobody has any.
template <class Ids, class Pages, class AnyOrigins>
void hashRecords(Hasher& hasher, const Ids& ids, const Pages& records, const std::type_identity_t<Pages>* links,
                 const AnyOrigins& origins) {
    OriginDigests<AnyOrigins> digests{origins};
    const std::uint32_t* const factors = laneFactors();
    for (std::size_t block = 0; block < ids.blockCount(); ++block) {
        const BlockSums sums = sumOfBlock(ids, block, &IdPage::sumsOfMembers, [&] {
            BlockSums own;
            for (std::size_t word = 0; word < ids.block(block).reach; ++word) {
                const std::size_t number = (block * kBlockWords) + word;
                const MemberWord members{ids.stampsOf(block) + (word * kWordSize), records.bytesOf(number),
                                         links != nullptr ? links->bytesOf(number) : nullptr,
                                         factors + (word * kWordSize)};
                if (std::uint32_t anyOrigin = 0; members.records != nullptr) {
                    own.places += members.sumOfPlaces(anyOrigin);
                    own.definitions += anyOrigin != 0 ? members.sumOfOrigins(digests) : 0;
                }
            }
            return own;
        });
        hasher.add(sums.places);
        hasher.add(sums.definitions);
    }
}

inline void diffDefinitions(const CapturedIds& ids, const CapturedRecords& left, const CapturedRecords& right,
                            FirstDifference& first) {
    const auto nameOf = [](const CapturedRecords& records, std::uint32_t index) {
        const Origin* origin = records.find(records[index].origin);
        return origin != nullptr ? origin->name : std::string_view{};
    };
    if (!left.origins().empty() || !right.origins().empty()) {
        eachSharedMember(ids, first, [&](std::uint32_t index) {
            first.compare(index, "definition", nameOf(left, index), nameOf(right, index));
        });
    }
}

inline void diffRootOrder(const CapturedIds& ids, const CapturedHierarchy& hierarchy, const CapturedRecords& left,
                          const CapturedRecords& right, FirstDifference& first) {
    eachSharedMember(ids, first, [&](std::uint32_t index) {
        if (left[index].place != right[index].place && hierarchy.parentOf(index) == kNoIndex) {
            first.compare(index, "adoption order", toText(left[index].place), toText(right[index].place));
        }
    });
}

inline void diffNextRootPlace(const CapturedRecords& left, const CapturedRecords& right, FirstDifference& first) {
    first.compare(kNoIndex, "next adoption order", toText(left.counters().nextRootPlace),
                  toText(right.counters().nextRootPlace));
}

} // namespace gamekit::detail
