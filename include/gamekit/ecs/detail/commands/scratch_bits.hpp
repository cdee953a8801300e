#pragma once

#include "../../../core/detail/vector.hpp"
#include "../storage/blocks.hpp"

#include <cstdint>

namespace gamekit::detail {

/// A bitset that is cleared in time proportional to what was set.
class ScratchBits {
public:
    [[nodiscard]] bool test(std::uint32_t index) const noexcept { return testBit(bits_, index); }

    void flip(std::uint32_t index) {
        const std::uint32_t word = index / kWordSize;
        if (wordAt(bits_, word) == 0) [[unlikely]] {
            touch(word);
        }
        bits_[word] ^= bitOf(index);
    }

    void clear() noexcept {
        for (const std::uint32_t word : touched_) {
            bits_[word] = 0;
        }
        touched_.clear();
    }

private:
    GAMEKIT_DETAIL_NOINLINE void touch(std::uint32_t word) {
        bits_.growTo(((std::size_t{word} / kBlockWords) + 1) * kBlockWords);
        touched_.push_back(word);
    }

    Vector<Word> bits_;
    Vector<std::uint32_t> touched_;
};

} // namespace gamekit::detail
