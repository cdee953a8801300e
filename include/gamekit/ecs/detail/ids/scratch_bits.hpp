#pragma once

#include "../../../core/detail/vector.hpp"
#include "blocks.hpp"

#include <cstdint>

namespace gamekit::detail {

/// A bitset that is walked and cleared in time proportional to what was set.
class ScratchBits {
public:
    [[nodiscard]] bool isUntouched() const noexcept { return touched_.empty(); }
    [[nodiscard]] bool test(std::uint32_t index) const noexcept { return testBit(bits_, index); }
    [[nodiscard]] Word word(std::size_t number) const noexcept { return wordAt(bits_, number); }

    /// After this, setting bits below `indexCount` can't fail.
    void reserve(std::size_t indexCount) {
        bits_.growTo(indexCount / kWordSize);
        touched_.reserve(indexCount / kWordSize);
    }

    void flip(std::uint32_t index) { edit(index / kWordSize) ^= bitOf(index); }
    void set(std::uint32_t index) { edit(index / kWordSize) |= bitOf(index); }

    void setAll(std::uint32_t number, Word bits) {
        if (bits != 0) {
            edit(number) |= bits;
        }
    }

    /// For a set that has only gained bits. It ascends if they were set in ascending order.
    template <class Visitor>
    void each(Visitor visit) const {
        for (const std::uint32_t number : touched_) {
            eachBitOf(bits_[number], number, visit);
        }
    }

    void clear() noexcept {
        for (const std::uint32_t number : touched_) {
            bits_[number] = 0;
        }
        touched_.clear();
    }

private:
    GAMEKIT_DETAIL_HOT Word& edit(std::uint32_t number) {
        if (word(number) == 0) [[unlikely]] {
            touch(number);
        }
        return bits_[number];
    }

    GAMEKIT_DETAIL_NOINLINE void touch(std::uint32_t number) {
        if (number >= bits_.size()) {
            bits_.growTo(((std::size_t{number} / kBlockWords) + 1) * kBlockWords);
        }
        touched_.push_back(number);
    }

    Vector<Word> bits_;
    Vector<std::uint32_t> touched_;
};

} // namespace gamekit::detail
