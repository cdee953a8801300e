#pragma once

#include "../../core/detail/hasher.hpp"
#include "../../values/detail/lane_sum.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace gamekit::detail {

inline constexpr std::size_t kSealBytes = 8;

/// A digest of bytes, at about the speed of copying them. One changed bit always changes it. It finds accidents, not
/// forgeries.
inline std::uint64_t sealOf(std::span<const std::byte> bytes) noexcept {
    constexpr std::size_t step = 16; // whole lanes on every target
    const std::uint32_t* const factors = laneFactors();
    Hasher hasher;
    hasher.add(std::uint64_t{bytes.size()});
    while (bytes.size() >= step) {
        const std::size_t units = bytes.size() / 4 < kLaneFactors ? bytes.size() / step * (step / 4) : kLaneFactors;
        LaneSum sum;
        GAMEKIT_DETAIL_UNROLLED
        for (std::size_t unit = 0; unit < units; unit += kLaneCount) {
            sum.add(readAs<Lanes>(bytes.data() + (4 * unit)), factors + unit);
        }
        hasher.add(sum.total());
        bytes = bytes.subspan(4 * units);
    }
    hasher.add(std::string_view{reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return hasher.digest();
}

} // namespace gamekit::detail
