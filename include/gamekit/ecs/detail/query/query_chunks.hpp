#pragma once

#include "query_run.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

template <class Visitor, class Run>
class ChunkWalk;

/// Hands a query's matches to a visitor as spans of values that lie side by side.
template <class Visitor, bool ReadOnly, std::size_t... Nth, class... Terms>
class ChunkWalk<Visitor, BasicQueryRun<ReadOnly, std::index_sequence<Nth...>, Terms...>> {
    using Run = BasicQueryRun<ReadOnly, std::index_sequence<Nth...>, Terms...>;

    template <class T>
    using Span = std::span<typename Term<T>::Value>;

    static constexpr bool kWantsIds = !std::is_invocable_v<Visitor&, Span<Terms>...>;

    template <std::size_t Position>
    static constexpr bool kTakesConst =
        TakesWithOrWithoutId<Visitor, std::span<const EntityId>, std::span<TermValue<Terms, Nth == Position>>...>;

public:
    ChunkWalk(const Run& run, Visitor& visitor) noexcept : run_{&run}, visitor_{&visitor} {}

    static constexpr ReadTerms termsRead() noexcept {
        if constexpr (!ReadOnly && NamesItsParameters<Visitor>) {
            return (readTermIf(kTakesConst<Nth>, Nth) | ... | Run::kConstTerms);
        } else {
            return Run::kConstTerms;
        }
    }

    void walk() {
        const auto& selection = run_->selection();
        if (!selection.conditions().arePaged() || !(run_->store(Nth).isPaged() && ...)) {
            selection.eachIndex([&](std::uint32_t index) { visitRun(index, 1); });
            return;
        }
        BlockBits room;
        for (BlockCursor at{selection.all()}; going_ && selection.nextWords(at);) {
            const MatchWords words = selection.conditions().view(at.block, at.occupied, room);
            if (at.occupied == kWholeBlock && words[0] == kFullWord && words.isFull()) {
                visitRun(at.block * kBlockSize, kBlockSize);
            } else {
                visitRuns(at.block * kBlockSize, at.occupied, words);
            }
        }
    }

private:
    void visitRuns(std::uint32_t base, Word occupied, const MatchWords words) {
        while (occupied != 0) {
            const std::uint32_t word = lowestBit(occupied);
            const std::uint32_t first = base + (word * kWordSize);
            occupied &= occupied - 1;
            if (words[word] == kFullWord) {
                std::uint32_t end = word + 1;
                for (; (occupied & bitOf(end)) != 0 && words[end] == kFullWord; ++end) {
                    occupied &= occupied - 1;
                }
                visitRun(first, (end - word) * kWordSize);
                continue;
            }
            // Adding the lowest bit carries through the lowest run of ones, which the mask then drops.
            for (Word bits = words[word]; bits != 0; bits &= bits + (bits & (0 - bits))) {
                const std::uint32_t start = lowestBit(bits);
                visitRun(first + start, lowestBit(~(bits >> start)));
            }
        }
    }

    /// Cuts the run wherever an optional component starts or stops, or its page is split.
    void visitRun(std::uint32_t first, std::uint32_t length) {
        for (const std::uint32_t end = first + length; going_ && first < end;) {
            std::uint32_t next = (Term<Terms>::kRequired && ...) ? end : first + 1;
            while (next < end && !(next % kBlockSize == kWordSize && (isSplitAt(Nth, first) || ...)) &&
                   ((run_->store(Nth).column().has(next) == run_->store(Nth).column().has(first)) && ...)) {
                ++next;
            }
            going_ = visitChunk(first, next - first);
            first = next;
        }
    }

    [[nodiscard]] bool isSplitAt(std::size_t position, std::uint32_t index) const noexcept {
        const Column& column = run_->store(position).column();
        return column.has(index) && column.page(index / kBlockSize).isSplit();
    }

    bool visitChunk(std::uint32_t first, std::uint32_t length) {
        if constexpr (kWantsIds) {
            static_assert(
                std::is_invocable_v<Visitor&, std::span<const EntityId>, Span<Terms>...>,
                "write the visitor as [](std::span<A>, std::span<B>), or put std::span<const EntityId> first. "
                "A const component is a std::span<const T>: change it with World::set");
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
        auto* const values = Term<T>::address(Term<T>::at(run_->storesOf(position), run_->storage(), first));
        return {values, values != nullptr ? length : 0};
    }

    const Run* run_;
    Visitor* visitor_;
    bool going_ = true;
    std::array<EntityId, kWantsIds ? kBlockSize : 0> ids_;
};

} // namespace gamekit::detail
