#pragma once

#include "../../../core/detail/vector.hpp"
#include "../ids/blocks.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Which members are not active, and why. A free index counts as active, so a spawn writes nothing here.
class Activity {
public:
    /// The last two are subsets of the first.
    struct Bits {
        Word inactive = 0;
        Word switchedOff = 0; // children that stay inactive under an active parent
        Word detached = 0;    // those that are owed an `onAttach`, and roots. It is captured with the objects
    };

    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::size_t inactiveCount() const noexcept { return inactiveCount_; }

    [[nodiscard]] GAMEKIT_DETAIL_HOT Bits word(std::size_t number) const noexcept {
        return number < words_.size() ? words_[number] : Bits{};
    }

    /// Visits the number and the bits of each word that has an inactive member by its turn.
    template <class Visitor>
    void eachWord(Visitor visit) const {
        for (std::uint32_t block = 0; inactiveCount_ != 0 && block < inactiveByBlock_.size(); ++block) {
            for (std::uint32_t number = block * kBlockWords;
                 inactiveByBlock_[block] != 0 && number < (block + 1) * kBlockWords; ++number) {
                if (words_[number].inactive != 0) {
                    visit(number, Bits{words_[number]});
                }
            }
        }
    }

    // These take an index that has been prepared.

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isActive(std::uint32_t index) const noexcept {
        return !test(&Bits::inactive, index);
    }
    [[nodiscard]] bool isSwitchedOff(std::uint32_t index) const noexcept { return test(&Bits::switchedOff, index); }
    [[nodiscard]] bool isDetached(std::uint32_t index) const noexcept { return test(&Bits::detached, index); }

    void set(std::uint32_t index, bool active, bool detached) noexcept {
        const std::uint32_t was = isActive(index) ? 0U : 1U;
        const std::uint32_t is = active ? 0U : 1U;
        inactiveCount_ = inactiveCount_ + is - was;
        inactiveByBlock_[index / kBlockSize] += is - was;
        assign(&Bits::inactive, index, !active);
        assign(&Bits::detached, index, detached);
    }

    void setSwitchedOff(std::uint32_t index, bool off) noexcept { assign(&Bits::switchedOff, index, off); }

    /// For an index that is being released.
    GAMEKIT_DETAIL_HOT void reset(std::uint32_t index) noexcept {
        if (inactiveCount_ != 0 && !isActive(index)) {
            set(index, true, false);
            setSwitchedOff(index, false);
        }
    }

    void prepare(std::size_t blockCount) {
        if (words_.size() < blockCount * kBlockWords) {
            inactiveByBlock_.growTo(blockCount);
            words_.growTo(blockCount * kBlockWords);
        }
    }

    void shrinkToFit(std::size_t blockCount) {
        words_.truncate(blockCount * kBlockWords);
        words_.shrinkToFit();
    }

private:
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool test(Word Bits::* set, std::uint32_t index) const noexcept {
        return (words_[index / kWordSize].*set & bitOf(index)) != 0;
    }

    void assign(Word Bits::* set, std::uint32_t index, bool member) noexcept {
        Word& bits = words_[index / kWordSize].*set;
        bits = member ? bits | bitOf(index) : bits & ~bitOf(index);
    }

    Vector<Bits> words_;
    Vector<std::uint32_t> inactiveByBlock_; // counts
    std::size_t inactiveCount_ = 0;
};

} // namespace gamekit::detail
