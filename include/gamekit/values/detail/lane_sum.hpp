#pragma once

// The arithmetic of a fast checksum. Plain values are seen as a row of 32-bit *units*, and each unit is multiplied by
// the odd factor of its position. The products are summed in 64 bits.
//
// A sum can be taken in any order and in as many lanes as the processor has, and a zero adds nothing. So a page that is
// summed as it lies gives what its values give one by one, wherever they are kept and however they are padded. One
// changed unit always changes the sum, and so do two units that swap. It finds accidents, not forgeries.

#include "../../core/detail/compiler.hpp"
#include "../../core/detail/hasher.hpp"
#include "flat_layout.hpp"
#include "scalars.hpp"
#include "value_walk.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

inline constexpr std::size_t kLaneFactors = 4096; // how many units one sum may span

/// The factor of each position. There is one more than kLaneFactors, for a double that starts at the last.
inline const std::uint32_t* laneFactors() noexcept {
    struct Table {
        Table() noexcept {
            for (std::size_t position = 0; position <= kLaneFactors; ++position) {
                Hasher hasher;
                hasher.add(position);
                factors[position] = static_cast<std::uint32_t>(hasher.digest()) | 0x80000001U;
            }
        }
        alignas(64) std::uint32_t factors[kLaneFactors + 1];
    };
    static const Table table;
    return table.factors;
}

#ifdef GAMEKIT_DETAIL_SSE2_LANES

/// Units side by side, on which the operators work lane by lane.
using Lanes = std::uint32_t __attribute__((vector_size(16)));

/// Sums units times their factors. It may read one factor past those that it uses.
class LaneSum {
public:
    GAMEKIT_DETAIL_INLINE void add(Lanes units, const std::uint32_t* factors) noexcept {
        even_ += timesEven(reinterpret_cast<Pair>(units), factors);
        odd_ += timesEven(reinterpret_cast<Pair>(units) >> 32, factors + 1);
    }

    [[nodiscard]] std::uint64_t total() const noexcept { return even_[0] + even_[1] + odd_[0] + odd_[1]; }

private:
    using Pair = std::uint64_t __attribute__((vector_size(16)));
    using Operand = int __attribute__((vector_size(16)));

    GAMEKIT_DETAIL_INLINE static Pair timesEven(Pair units, const std::uint32_t* factors) noexcept {
        return reinterpret_cast<Pair>(
            __builtin_ia32_pmuludq128(reinterpret_cast<Operand>(units), readAs<Operand>(factors)));
    }

    Pair even_ = {};
    Pair odd_ = {};
};

inline std::uint32_t bitsOfAnyLane(Lanes lanes) noexcept {
    return lanes[0] | lanes[1] | lanes[2] | lanes[3];
}

#else

// One lane, in loops that the compiler may vectorise.
using Lanes = std::uint32_t;

class LaneSum {
public:
    GAMEKIT_DETAIL_INLINE void add(Lanes unit, const std::uint32_t* factor) noexcept {
        total_ += std::uint64_t{unit} * *factor;
    }
    [[nodiscard]] std::uint64_t total() const noexcept { return total_; }

private:
    std::uint64_t total_ = 0;
};

inline std::uint32_t bitsOfAnyLane(Lanes lane) noexcept {
    return lane;
}

#endif

inline constexpr std::size_t kLaneCount = sizeof(Lanes) / 4;

/// What a 64-bit integer puts in the place of a unit. One that fits in 32 bits gives those, so `long` and `size_t` sum
/// alike on every platform.
constexpr std::uint64_t unitOfWide(std::uint64_t bits, bool isSigned) noexcept {
    const std::uint64_t excess = (bits + (isSigned ? 0x80000000U : 0U)) >> 32;
    return (bits & 0xFFFFFFFFU) + (excess * 0x9E3779B97F4A7C15U);
}

constexpr std::size_t unitsInScalar(const ScalarRun& run) noexcept {
    return run.kind == ValueKind::Double ? 2 : 1;
}

/// Places that are evenly spaced, in memory and among the units.
struct SpacedPlaces {
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const std::byte* address(std::size_t number) const noexcept {
        return first + (number * bytesApart);
    }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::size_t position(std::size_t number) const noexcept {
        return number * unitsApart;
    }

    const std::byte* first;
    std::size_t bytesApart;
    std::size_t unitsApart;
    std::size_t count;
};

/// Places that lie anywhere, each with the position of its first unit.
struct ListedPlaces {
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const std::byte* address(std::size_t number) const noexcept {
        return static_cast<const std::byte*>(addresses[number]);
    }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE std::size_t position(std::size_t number) const noexcept {
        return positions[number];
    }

    const void* const* addresses;
    const std::uint32_t* positions;
    std::size_t count;
};

/// Sums the scalar of the run's kind that lies at one offset from each place.
template <class Places>
std::uint64_t sumOfScalars(const ScalarRun& run, Places places, std::size_t offset, const std::uint32_t* factors,
                           const ValueWalk& walk) noexcept {
    const auto sumOf = [&](auto termAt) {
        std::uint64_t sum = 0;
        for (std::size_t number = 0; number < places.count; ++number) {
            sum += termAt(places.address(number) + offset, factors + places.position(number));
        }
        return sum;
    };
    using At = const std::byte*;
    using Factor = const std::uint32_t*;
    const bool isSigned = run.kind == ValueKind::Signed;
    const std::uint32_t sign = isSigned && run.size < 4 ? 1U << ((8U * run.size) - 1) : 0U;
    if (run.kind == ValueKind::Float) {
        return sumOf(
            [](At at, Factor by) { return foldNans(readAs<std::uint32_t>(at), kFloatInfinity, kFloatSign) * *by; });
    }
    if (run.kind == ValueKind::Double) {
        return sumOf([](At at, Factor by) {
            const std::uint64_t bits = foldNans(readAs<std::uint64_t>(at), kDoubleInfinity, kDoubleSign);
            return ((bits & 0xFFFFFFFFU) * by[0]) + ((bits >> 32) * by[1]);
        });
    }
    if (run.kind == ValueKind::Id) {
        return sumOf([&](At at, Factor by) { return idBits(readAs<EntityId>(at), walk) * *by; });
    }
    switch (run.size) {
    case 1:
        return sumOf([=](At at, Factor by) { return std::uint64_t{(readAs<std::uint8_t>(at) ^ sign) - sign} * *by; });
    case 2:
        return sumOf([=](At at, Factor by) { return std::uint64_t{(readAs<std::uint16_t>(at) ^ sign) - sign} * *by; });
    case 4:
        return sumOf([](At at, Factor by) { return std::uint64_t{readAs<std::uint32_t>(at)} * *by; });
    default:
        return sumOf([=](At at, Factor by) { return unitOfWide(readAs<std::uint64_t>(at), isSigned) * *by; });
    }
}

} // namespace gamekit::detail
