#pragma once

// What a checksum takes from the members themselves, a word of 64 at a time. Like values, they are summed with a factor
// for each slot of a block (see lane_sum.hpp), so slots and pages that are empty add nothing and may be left out.

#include "../../../core/entity_id.hpp"
#include "../../../ecs/detail/ids/blocks.hpp"
#include "../../../ecs/detail/ids/records.hpp"
#include "../../../ecs/detail/links/hierarchy.hpp"
#include "../../../values/detail/lane_sum.hpp"
#include "../../../values/detail/scalars.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// A stamp's generation and whether it is live, without the World's tag.
template <class Stamps>
GAMEKIT_DETAIL_HOT Stamps untaggedStamp(Stamps stamp) noexcept {
    return (stamp & ~kTagMask) | (((stamp & kTagMask) + kTagMask) >> kTagBits);
}

/// Sums the first `count` stamps of a block, which are whole words. Those that equal its last add nothing.
inline std::uint64_t sumOfStamps(const std::uint32_t* stamps, std::size_t count, std::uint32_t last,
                                 const std::uint32_t* factors) noexcept {
    const std::uint32_t tail = untaggedStamp(last);
    LaneSum sum;
    GAMEKIT_DETAIL_UNROLLED
    for (std::size_t slot = 0; slot < count; slot += kLaneCount) {
        sum.add(untaggedStamp(readAs<Lanes>(stamps + slot)) ^ tail, factors + slot);
    }
    return sum.total();
}

/// One word's members. A free slot has a stale record, and no links.
struct MemberWord {
    [[nodiscard]] GAMEKIT_DETAIL_HOT MemberRecord recordAt(std::size_t slot) const noexcept {
        return readAs<MemberRecord>(records + (slot * sizeof(MemberRecord)));
    }

    /// All ones for a live slot, and otherwise 0.
    [[nodiscard]] GAMEKIT_DETAIL_HOT std::uint64_t maskOf(std::size_t slot) const noexcept {
        return std::uint64_t{0} - ((stamps[slot] & kTagMask) != 0 ? 1U : 0U);
    }

    [[nodiscard]] bool isAllLive() const noexcept {
        std::uint32_t shared = kTagMask; // every live stamp has the same tag
        for (std::size_t slot = 0; slot < kWordSize; ++slot) {
            shared &= stamps[slot];
        }
        return shared != 0;
    }

    /// Sums the roots' places in adoption order, and the children's parents and next siblings: a child's place is not
    /// state. `origins` gains the bits of every record's origin.
    [[nodiscard]] std::uint64_t sumOfPlaces(std::uint32_t& origins) const noexcept {
        std::uint64_t sum = 0;
        std::uint32_t anyOrigin = 0;
        if (links == nullptr && isAllLive()) {
            GAMEKIT_DETAIL_UNROLLED
            for (std::size_t slot = 0; slot < kWordSize; ++slot) {
                const MemberRecord record = recordAt(slot);
                sum += record.place * factors[slot];
                anyOrigin |= record.origin;
            }
        } else if (links == nullptr) {
            GAMEKIT_DETAIL_UNROLLED
            for (std::size_t slot = 0; slot < kWordSize; ++slot) {
                const MemberRecord record = recordAt(slot);
                sum += (record.place & maskOf(slot)) * factors[slot];
                anyOrigin |= record.origin;
            }
        } else {
            GAMEKIT_DETAIL_UNROLLED
            for (std::size_t slot = 0; slot < kWordSize; ++slot) {
                const MemberRecord record = recordAt(slot);
                const auto link = readAs<Links>(links + (slot * sizeof(Links)));
                const std::uint64_t parent = std::uint32_t{link.parent} + 1U; // 0 for none
                const std::uint64_t next = std::uint32_t{link.next} + 1U;
                const std::uint64_t ifRoot = maskOf(slot) & (std::uint64_t{0} - (parent == 0 ? 1U : 0U));
                const std::uint64_t place = (record.place & ifRoot) | next; // a root has no sibling
                sum += (place * factors[slot]) + (parent * factors[kBlockSize + slot]);
                anyOrigin |= record.origin;
            }
        }
        origins = anyOrigin;
        return sum;
    }

    /// `digestOf(number)` stands for a definition, and gives 0 for none.
    template <class Digests>
    [[nodiscard]] std::uint64_t sumOfOrigins(Digests& digestOf) const {
        std::uint64_t sum = 0;
        GAMEKIT_DETAIL_UNROLLED
        for (std::size_t slot = 0; slot < kWordSize; ++slot) {
            sum += digestOf(recordAt(slot).origin & static_cast<std::uint32_t>(maskOf(slot))) * factors[slot];
        }
        return sum;
    }

    const std::uint32_t* stamps;
    const std::byte* records;
    const std::byte* links; // null if nobody here has any
    const std::uint32_t* factors;
};

} // namespace gamekit::detail
