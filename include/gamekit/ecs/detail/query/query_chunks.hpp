#pragma once

#include "query_run.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

template <class Visitor, class Positions, class... Terms>
class ChunkWalk;

/// Hands a query's matches to a visitor as spans of values that lie side by side.
template <class Visitor, std::size_t... Nth, class... Terms>
class ChunkWalk<Visitor, std::index_sequence<Nth...>, Terms...> {
    template <class T>
    using Span = std::span<typename Term<T>::Value>;

    static constexpr bool kWantsIds = !std::is_invocable_v<Visitor&, Span<Terms>...>;

public:
    ChunkWalk(const QueryRun<Terms...>& run, Visitor& visitor) noexcept : run_{&run}, visitor_{&visitor} {}

    void walk() {
        const auto& selection = run_->selection();
        if (!selection.isPaged() || !(run_->store(Nth).isPaged() && ...)) {
            selection.eachIndex([&](std::uint32_t index) { visitRun(index, 1); });
            return;
        }
        BlockCursor at{};
        for (Cursor cursor = selection.all(); going_ && selection.nextBlock(cursor, at);) {
            while (at.words != 0) {
                const Piece piece = selection.nextPiece(at);
                const auto first = (at.block * kBlockSize) + static_cast<std::uint32_t>(piece.slot);
                if (piece.end != 0) {
                    visitRun(first, static_cast<std::uint32_t>(piece.end - piece.slot));
                }
                // Adding the lowest bit carries through the lowest run of ones, which the mask then drops.
                for (Word bits = piece.bits; bits != 0; bits &= bits + (bits & (0 - bits))) {
                    const std::uint32_t start = lowestBit(bits);
                    visitRun(first + start, lowestBit(~(bits >> start)));
                }
            }
        }
    }

private:
    /// Cuts the run wherever an optional component starts or stops.
    void visitRun(std::uint32_t first, std::uint32_t length) {
        for (const std::uint32_t end = first + length; going_ && first < end;) {
            std::uint32_t next = (Term<Terms>::kRequired && ...) ? end : first + 1;
            while (next < end &&
                   ((run_->store(Nth).column().has(next) == run_->store(Nth).column().has(first)) && ...)) {
                ++next;
            }
            going_ = visitChunk(first, next - first);
            first = next;
        }
    }

    bool visitChunk(std::uint32_t first, std::uint32_t length) {
        if constexpr (kWantsIds) {
            static_assert(
                std::is_invocable_v<Visitor&, std::span<const EntityId>, Span<Terms>...>,
                "write the visitor as [](std::span<A>, std::span<B>), or put std::span<const EntityId> first");
            for (std::uint32_t offset = 0; offset < length; ++offset) {
                ids_[offset] = run_->storage().ids().idAt(first + offset);
            }
            return callVisitor(*visitor_, std::span<const EntityId>{ids_.data(), length},
                               spanAt<Terms>(Nth, first, length)...);
        } else {
            return callVisitor(*visitor_, spanAt<Terms>(Nth, first, length)...);
        }
    }

    template <class T>
    [[nodiscard]] Span<T> spanAt(std::size_t position, std::uint32_t first, std::uint32_t length) const {
        auto* const values = Term<T>::address(Term<T>::at(run_->store(position), run_->storage(), first));
        return {values, values != nullptr ? length : 0};
    }

    const QueryRun<Terms...>* run_;
    Visitor* visitor_;
    bool going_ = true;
    std::array<EntityId, kWantsIds ? kBlockSize : 0> ids_;
};

} // namespace gamekit::detail
