#pragma once

#include "../../core/detail/unwind.hpp"
#include "flat_layout.hpp"
#include "lane_sum.hpp"
#include "scalars.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Sums 64 values that lie side by side, in one loop of lanes. It reads them as *cells* of 4 bytes, and
/// has for each cell the factor of the unit that lies there and a mask that drops padding. Scalars that are not a unit
/// as they lie are left to the caller.
class PageLanes : Pinned {
public:
    static constexpr std::size_t kLargestValue = 128;

    /// Whether the lanes sum a scalar of the run that lies at this offset.
    static constexpr bool takes(const ScalarRun& run, std::size_t offset) noexcept {
        return offset % 4 == 0 &&
               (run.size == 4 * unitsInScalar(run) || (run.size < 4 && run.kind != ValueKind::Signed));
    }

    /// `units` is how many a value of the flat layout has. Returns false if lanes would not pay.
    bool prepare(const FlatLayout& layout, std::size_t units) noexcept {
        if (std::endian::native != std::endian::little || layout.valueSize() % 4 != 0 ||
            layout.valueSize() > kLargestValue) {
            return false;
        }
        cells_ = layout.valueSize() / 4;
        std::size_t unitOfCell[kMaxCells] = {};
        std::size_t unit = 0;
        std::size_t taken = 0;
        for (const ScalarRun& run : layout.runs()) {
            const std::size_t width = unitsInScalar(run);
            for (std::size_t offset = run.offset; offset < run.offset + (run.count * run.size);
                 offset += run.size, unit += width) {
                for (std::size_t half = 0; half < width && takes(run, offset); ++half, ++taken) {
                    const std::size_t cell = (offset / 4) + half;
                    if (kept_[cell] != 0) { // one member under two names
                        return false;
                    }
                    unitOfCell[cell] = unit + half;
                    kept_[cell] = run.size < 4 ? (1U << (8U * run.size)) - 1 : ~0U;
                    magnitudes_[cell] = run.kind == ValueKind::Float || half == 1 ? 0x7FFFFFFFU : 0U;
                }
            }
        }
        for (std::size_t cell = cells_; cell < cells_ + kStep; ++cell) {
            kept_[cell] = kept_[cell - cells_];
            magnitudes_[cell] = magnitudes_[cell - cells_];
        }
        const std::uint32_t* const factors = laneFactors();
        for (std::size_t slot = 0; slot < kStep; ++slot) {
            for (std::size_t cell = 0; cell < cells_; ++cell) {
                factors_[(slot * cells_) + cell] = factors[(slot * units) + unitOfCell[cell]];
            }
        }
        factors_[kStep * cells_] = 0;
        maskStep_ = kStep % cells_;
        takesAll_ = taken == units;
        return 3 * taken >= cells_;
    }

    [[nodiscard]] bool takesAll() const noexcept { return takesAll_; }

    /// Returns false if a value may hold a NaN, which needs folding.
    bool sum(const std::byte* page, std::uint64_t& result) const noexcept {
        // Two of each, so that no step waits for the one before it.
        LaneSum totals[2];
        Lanes aboveInfinity[2] = {}; // in their top bits
        for (std::size_t first = 0, mask = 0; first < kStep * cells_; first += kStep) {
            const auto addCells = [&](std::size_t cell, LaneSum& total, Lanes& above) {
                const Lanes units = readAs<Lanes>(page + (4 * (first + cell))) & readAs<Lanes>(kept_ + mask + cell);
                total.add(units, factors_ + first + cell);
                above |= (units & readAs<Lanes>(magnitudes_ + mask + cell)) + 0x007FFFFFU;
            };
            for (std::size_t cell = 0; cell < kStep / 2; cell += kLaneCount) {
                addCells(cell, totals[0], aboveInfinity[0]);
                addCells(cell + (kStep / 2), totals[1], aboveInfinity[1]);
            }
            mask += maskStep_;
            mask -= mask >= cells_ ? cells_ : 0;
        }
        result = totals[0].total() + totals[1].total();
        return (bitsOfAnyLane(aboveInfinity[0] | aboveInfinity[1]) >> 31) == 0;
    }

private:
    static constexpr std::size_t kStep = 64; // a fixed count, which g++ needs in order to vectorise at -O2
    static constexpr std::size_t kMaxCells = kLargestValue / 4;

    alignas(64) std::uint32_t factors_[(kStep * kMaxCells) + 1];
    // By cell of one value, and then repeated, so that a step may start at any cell.
    std::uint32_t kept_[kMaxCells + kStep] = {};
    std::uint32_t magnitudes_[kMaxCells + kStep] = {};
    std::size_t cells_ = 0;
    std::size_t maskStep_ = 0;
    bool takesAll_ = false;
};

} // namespace gamekit::detail
