#pragma once

#include "../../core/detail/hasher.hpp"
#include "../../core/detail/unwind.hpp"
#include "flat_layout.hpp"
#include "lane_sum.hpp"
#include "page_lanes.hpp"
#include "scalars.hpp"
#include "type_description.hpp"
#include "value_hash.hpp"
#include "value_walk.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gamekit::detail {

/// Hashes the values of one key, a *word* of 64 slots at a time: its number, a bit for each slot that has a value, and
/// where the values are. Words come in ascending order. The three ways to give a word all hash alike.
/// Flat types are summed in lanes (see lane_sum.hpp), and the others are walked. Only a codec allocates.
class ColumnHasher : Pinned {
public:
    static constexpr std::size_t kSlots = 64;

    ColumnHasher(const TypeDescription& type, const FlatLayout& layout, const ValueWalk& walk) noexcept
        : type_{&type}, layout_{&layout}, walk_{walk} {
        for (const ScalarRun& run : layout.runs()) {
            units_ += run.count * unitsInScalar(run);
        }
    }

    /// The values lie in slots side by side, with room between them for those that are missing. That room may hold
    /// anything. `first` is the first value, and there must be one.
    void addSpread(std::size_t word, std::uint64_t bits, const void* first) {
        const auto* const bytes = static_cast<const std::byte*>(first);
        const std::size_t size = type_->size;
        if (isNarrow() && ~bits == 0) {
            addWord(word, bits, sumOfPage(bytes));
        } else if (isNarrow() && size >= 4 && size <= kLargestCopied && std::popcount(bits) >= kFewestCopied) {
            addWord(word, bits, sumWithHoles(bytes, bits));
        } else {
            addListed(word, bits,
                      [&](std::size_t slot, std::size_t) { return bytes + ((slot - lowestOf(bits)) * size); });
        }
    }

    /// The values lie side by side, with no room for the slots that have none.
    void addPacked(std::size_t word, std::uint64_t bits, const void* first) {
        if (~bits == 0) {
            return addSpread(word, bits, first);
        }
        addListed(word, bits, [&](std::size_t, std::size_t number) {
            return static_cast<const std::byte*>(first) + (number * type_->size);
        });
    }

    /// The values lie anywhere: `addressOfSlot(slot)` finds each.
    template <class Find>
    void addScattered(std::size_t word, std::uint64_t bits, Find addressOfSlot) {
        addListed(word, bits, [&](std::size_t slot, std::size_t) { return addressOfSlot(slot); });
    }

    /// True if a word takes one sum, which can be kept from `lastSum` and given to `addWord` in place of its values.
    [[nodiscard]] bool isNarrow() const noexcept { return layout_->isFlat() && units_ <= kMaxNarrowUnits; }

    [[nodiscard]] std::uint64_t lastSum() const noexcept { return lastSum_; }

    /// A full word takes a single step of the serial hash.
    void addWord(std::size_t word, std::uint64_t bits, std::uint64_t sum) noexcept {
        lastSum_ = sum;
        if (~bits != 0) {
            hasher_.add(bits);
        }
        hasher_.add(sum + (word * 0x9E3779B97F4A7C15U));
    }

    [[nodiscard]] std::uint64_t digest() const noexcept { return hasher_.digest(); }

private:
    enum class Scalars : bool { All, LeftByLanes };

    /// A whole word of values this small takes one sum.
    static constexpr std::size_t kMaxNarrowUnits = kLaneFactors / kSlots;
    /// A word with holes is summed from a copy that has zeros in them, if its values are small and many enough.
    static constexpr std::size_t kLargestCopied = PageLanes::kLargestValue;
    static constexpr int kFewestCopied = 20;

    static std::size_t lowestOf(std::uint64_t bits) noexcept {
        return static_cast<std::size_t>(std::countr_zero(bits));
    }

    template <class Find>
    void addListed(std::size_t word, std::uint64_t bits, Find find) {
        const void* addresses[kSlots];
        std::uint32_t positions[kSlots];
        std::size_t count = 0;
        for (std::uint64_t rest = bits; rest != 0; rest &= rest - 1, ++count) {
            addresses[count] = find(lowestOf(rest), count);
            positions[count] = static_cast<std::uint32_t>(lowestOf(rest) * units_);
        }
        if (count != 0) {
            addEach(word, bits, {addresses, positions, count});
        }
    }

    void addEach(std::size_t word, std::uint64_t bits, ListedPlaces values) {
        addWord(word, bits, isNarrow() ? sumByField(values, Scalars::All) : 0);
        for (std::size_t number = 0; !isNarrow() && number < values.count; ++number) {
            const std::byte* const value = values.address(number);
            layout_->isFlat() ? addWide(value) : hashValue(hasher_, *type_, value, walk_);
        }
    }

    [[nodiscard]] GAMEKIT_DETAIL_NOINLINE std::uint64_t sumWithHoles(const std::byte* first,
                                                                     std::uint64_t bits) noexcept {
        const std::size_t size = type_->size;
        alignas(64) std::byte copy[kSlots * kLargestCopied];
        const std::size_t end = kSlots - static_cast<std::size_t>(std::countl_zero(bits));
        std::memcpy(copy + (lowestOf(bits) * size), first, (end - lowestOf(bits)) * size);
        const auto clearAt = [&](std::size_t offset, auto zero) {
            std::byte* const start = copy + (offset + sizeof zero <= size ? offset : size - sizeof zero);
            for (std::uint64_t rest = ~bits; rest != 0; rest &= rest - 1) {
                writeAs(start + (lowestOf(rest) * size), zero);
            }
        };
        for (std::size_t offset = 0; offset < size; offset += size < 8 ? 4 : 8) {
            size < 8 ? clearAt(offset, std::uint32_t{0}) : clearAt(offset, std::uint64_t{0});
        }
        return sumOfPage(copy);
    }

    [[nodiscard]] std::uint64_t sumOfPage(const std::byte* page) noexcept {
        if (!lanesAreKnown_) {
            lanesAreKnown_ = true;
            lanesPay_ = units_ != 0 && lanes_.prepare(*layout_, units_);
        }
        const SpacedPlaces values{page, type_->size, units_, kSlots};
        if (std::uint64_t sum = 0; lanesPay_ && lanes_.sum(page, sum)) {
            return sum + (lanes_.takesAll() ? 0 : sumByField(values, Scalars::LeftByLanes));
        }
        return sumByField(values, Scalars::All);
    }

    template <class Places>
    [[nodiscard]] std::uint64_t sumByField(Places values, Scalars which) const noexcept {
        std::uint64_t sum = 0;
        const std::uint32_t* factors = factors_;
        for (const ScalarRun& run : layout_->runs()) {
            for (std::size_t number = 0; number < run.count; ++number, factors += unitsInScalar(run)) {
                const std::size_t offset = run.offset + (number * run.size);
                if (which == Scalars::All || !PageLanes::takes(run, offset)) {
                    sum += sumOfScalars(run, values, offset, factors, walk_);
                }
            }
        }
        return sum;
    }

    /// Sums along one large value, and starts afresh whenever the factors run out.
    void addWide(const std::byte* value) noexcept {
        std::uint64_t sum = 0;
        std::size_t position = 0;
        for (const ScalarRun& run : layout_->runs()) {
            const std::size_t units = unitsInScalar(run);
            for (std::size_t done = 0; done < run.count;) {
                const std::size_t room = (kLaneFactors - position + units - 1) / units;
                const std::size_t count = run.count - done < room ? run.count - done : room;
                sum += sumOfScalars(run, SpacedPlaces{value + (done * run.size), run.size, units, count}, run.offset,
                                    factors_ + position, walk_);
                done += count;
                position += count * units;
                if (position >= kLaneFactors) {
                    hasher_.add(sum);
                    sum = position = 0;
                }
            }
        }
        hasher_.add(sum);
    }

    const TypeDescription* type_;
    const FlatLayout* layout_;
    ValueWalk walk_;
    const std::uint32_t* factors_ = laneFactors();
    Hasher hasher_;
    std::uint64_t lastSum_ = 0;
    std::size_t units_ = 0; // in one value
    bool lanesAreKnown_ = false;
    bool lanesPay_ = false;
    PageLanes lanes_;
};

} // namespace gamekit::detail
