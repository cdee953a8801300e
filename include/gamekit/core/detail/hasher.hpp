#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gamekit::detail {

/// Hashes a sequence of numbers and strings, alike on every platform. It finds accidents, not forgeries.
class Hasher {
public:
    /// Each step is one-to-one in the word and in the state, so a single changed word always changes the digest.
    constexpr void add(std::uint64_t word) noexcept {
        state_ = (state_ ^ mix(word + kGoldenRatio)) * kGoldenRatio;
        state_ ^= state_ >> 29;
    }

    constexpr void add(std::string_view text) noexcept {
        add(std::uint64_t{text.size()});
        for (std::size_t start = 0; start < text.size(); start += 8) {
            std::uint64_t word = 0;
            for (std::size_t byte = 0; byte < 8 && start + byte < text.size(); ++byte) {
                word |= std::uint64_t{static_cast<unsigned char>(text[start + byte])} << (8 * byte);
            }
            add(word);
        }
    }

    [[nodiscard]] constexpr std::uint64_t digest() const noexcept { return mix(state_); }

private:
    static constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15U;

    /// The SplitMix64 finaliser.
    static constexpr std::uint64_t mix(std::uint64_t bits) noexcept {
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
        return bits ^ (bits >> 31);
    }

    std::uint64_t state_ = kGoldenRatio;
};

} // namespace gamekit::detail
