#pragma once

#include "../objects/members.hpp"
#include "../storage/structural_guard.hpp"
#include "query_terms.hpp"
#include "selection.hpp"
#include "top_down.hpp"

#include <array>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

enum class FirstArgument : std::uint8_t { Id, Value, Object, Unknown };

template <class Positions, class... Terms>
class BasicQueryRun;

/// One pass of a query: its stores, the guard, and the loops that call the visitor.
template <std::size_t... Nth, class... Terms>
class BasicQueryRun<std::index_sequence<Nth...>, Terms...> {
    template <class T>
    using Argument = typename Term<T>::Argument;

public:
    static constexpr std::size_t kRequired = (std::size_t{Term<Terms>::kRequired} + ...);
    static constexpr bool kReadOnly = (std::is_const_v<typename Term<Terms>::Value> && ...);

    using Keys = std::array<const ComponentKeyBase*, sizeof...(Terms)>;
    using Row = std::tuple<EntityId, Argument<Terms>...>;

    /// Tried in this order, so that a generic first parameter is given the id.
    template <class Visitor>
    static constexpr FirstArgument firstArgumentOf() noexcept {
        if constexpr (std::is_invocable_v<Visitor&, EntityId, Argument<Terms>...>) {
            return FirstArgument::Id;
        } else if constexpr (std::is_invocable_v<Visitor&, Argument<Terms>...>) {
            return FirstArgument::Value;
        } else if constexpr (!kReadOnly && std::is_invocable_v<Visitor&, Entity&, Argument<Terms>...>) {
            return FirstArgument::Object;
        } else {
            return FirstArgument::Unknown;
        }
    }

    GAMEKIT_DETAIL_INLINE BasicQueryRun(const char* operation, Members& members, const Keys& keys,
                                        const QueryFilter& filter)
        : members_{&members}, lock_{members.storage.guard, StructuralGuard::Reason::Query},
          selection_{operation, members.storage, keys.data(), filter},
          optionalStores_{(Nth < kRequired ? nullptr : &members.storage.stores.require(operation, *keys[Nth]))...} {}

    [[nodiscard]] const Selection<kRequired>& selection() const noexcept { return selection_; }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const StoreRecord& store(std::size_t position) const noexcept {
        return position < kRequired ? selection_.store(position) : *optionalStores_[position];
    }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Storage& storage() const noexcept { return members_->storage; }

    [[nodiscard]] Row row(std::uint32_t index) const {
        return {storage().ids().idAt(index), Term<Terms>::at(store(Nth), storage(), index)...};
    }

    /// A `Parallel` walk can't stop early, and needs any objects to be built already.
    template <bool Parallel = false, class Visitor>
    void visit(Cursor cursor, Visitor& visitor) const {
        requireVisitor<Visitor>();
        if (!selection_.isPaged()) [[unlikely]] {
            visitAnyStores<Parallel>(cursor, visitor);
            return;
        }
        BlockCursor at{};
        while (selection_.nextBlock(cursor, at)) {
            if constexpr (!(Term<Terms>::kOwn &&
                            ...)) { // the pages of other members' data may be split where ours aren't
                if (BlockCursor head = at; (at.words & 1U) != 0) {
                    head.words = 1;
                    at.words ^= 1;
                    if (!visitBlock<Parallel>(head, visitor)) {
                        return;
                    }
                }
            }
            if (at.words != 0 && !visitBlock<Parallel>(at, visitor)) {
                return;
            }
        }
    }

    template <class Visitor>
    void visitTopDown(TopDownScratch& scratch, Visitor& visitor) const {
        requireVisitor<Visitor>();
        TopDownOrder order{storage(), scratch};
        Cursor cursor = selection_.all();
        if (!selection_.isPaged()) [[unlikely]] {
            bool going = true;
            selection_.eachIndex([&](std::uint32_t index) {
                if (Word none = 0; going && order.enterWord(index / kWordSize, bitOf(index)) != 0) {
                    going = visitAncestors(order, index, none, visitor) && visitOne<false>(visitor, index);
                }
            });
            return;
        }
        for (BlockCursor at{}; selection_.nextBlock(cursor, at);) {
            for (; at.words != 0; at.words &= at.words - 1) {
                const std::uint32_t word = (at.block * kBlockWords) + lowestBit(at.words);
                if (!visitWordTopDown(order, word, visitor,
                                      Term<Terms>::slotsAround(store(Nth), storage(), word * kWordSize)...)) {
                    return;
                }
            }
        }
    }

private:
    template <class Visitor>
    static constexpr void requireVisitor() noexcept {
        static_assert(
            firstArgumentOf<Visitor>() != FirstArgument::Unknown,
            "write the visitor as [](A&, B&), [](EntityId, A&, B&) or [](Entity&, A&, B&): a reference for "
            "each key in order, then a pointer for each optional or parent key. A const World gives const values, and "
            "no Entity&");
    }

    template <bool Parallel, class Visitor>
    GAMEKIT_DETAIL_INLINE bool call([[maybe_unused]] Visitor& visitor, [[maybe_unused]] std::uint32_t index,
                                    [[maybe_unused]] Argument<Terms>... values) const {
        constexpr FirstArgument first = firstArgumentOf<Visitor>();
        if constexpr (first == FirstArgument::Id) {
            return callVisitor<!Parallel>(visitor, storage().ids().idAt(index), values...);
        } else if constexpr (first == FirstArgument::Value) {
            return callVisitor<!Parallel>(visitor, values...);
        } else if constexpr (first == FirstArgument::Object) {
            return callVisitor<!Parallel>(
                visitor, Parallel ? *members_->objects.objectAt(index) : members_->objects.obtain(index), values...);
        } else {
            return false;
        }
    }

    template <bool Parallel, class Visitor>
    GAMEKIT_DETAIL_INLINE bool visitOne(Visitor& visitor, std::uint32_t index) const {
        return call<Parallel>(visitor, index, Term<Terms>::at(store(Nth), storage(), index)...);
    }

    template <class Visitor>
    GAMEKIT_DETAIL_INLINE bool visitWordTopDown(TopDownOrder& order, std::uint32_t word, Visitor& visitor,
                                                const typename Term<Terms>::Slots... pages) const {
        const Links* const links = storage().hierarchy.linksAround(word * kWordSize);
        for (Word due = order.enterWord(word, selection_.matchesIn(word)); due != 0;) {
            const std::uint32_t index = (word * kWordSize) + lowestBit(due);
            const std::size_t slot = index % kBlockSize;
            due &= due - 1;
            if (links != nullptr && !order.isClear(index, links[slot].parent)) [[unlikely]] {
                Word rest = due; // so that only this path needs it in memory
                if (!visitAncestors(order, index, rest, visitor)) {
                    return false;
                }
                due = rest;
            }
            if (!call<false>(visitor, index, pages[slot]...)) {
                return false;
            }
        }
        return true;
    }

    template <class Visitor>
    GAMEKIT_DETAIL_NOINLINE bool visitAncestors(TopDownOrder& order, std::uint32_t index, Word& due,
                                                Visitor& visitor) const {
        const Vector<std::uint32_t>& ancestors = order.takeAncestors(index, due);
        for (std::size_t next = ancestors.size(); next-- > 0;) {
            if (selection_.accepts(ancestors[next]) && !visitOne<false>(visitor, ancestors[next])) {
                return false;
            }
        }
        return true;
    }

    template <bool Parallel, class Visitor>
    GAMEKIT_DETAIL_INLINE bool visitBlock(BlockCursor at, Visitor& visitor) const {
        const std::uint32_t index = (at.block * kBlockSize) + (lowestBit(at.words) * kWordSize);
        return visitPiece<Parallel>(at, visitor, Term<Terms>::slotsAround(store(Nth), storage(), index)...);
    }

    template <bool Parallel, class Visitor>
    GAMEKIT_DETAIL_INLINE bool visitPiece(BlockCursor at, Visitor& visitor,
                                          const typename Term<Terms>::Slots... pages) const {
        const std::uint32_t first = at.block * kBlockSize;
        while (at.words != 0) {
            const Piece piece = selection_.nextPiece(at);
            for (std::size_t slot = piece.slot; slot < piece.end; ++slot) {
                if (!call<Parallel>(visitor, first + static_cast<std::uint32_t>(slot), pages[slot]...)) {
                    return false;
                }
            }
            for (Word bits = piece.bits; bits != 0; bits &= bits - 1) {
                const std::size_t slot = piece.slot + lowestBit(bits);
                if (!call<Parallel>(visitor, first + static_cast<std::uint32_t>(slot), pages[slot]...)) {
                    return false;
                }
            }
        }
        return true;
    }

    template <bool Parallel, class Visitor>
    GAMEKIT_DETAIL_NOINLINE void visitAnyStores(Cursor cursor, Visitor& visitor) const {
        Candidates candidates;
        while (selection_.nextCandidates(cursor, candidates)) {
            for (std::uint32_t position = 0; position < candidates.count; ++position) {
                const std::uint32_t index = candidates.indices[position];
                if ((!selection_.needsCheck() || selection_.accepts(index)) && !visitOne<Parallel>(visitor, index)) {
                    return;
                }
            }
        }
    }

    Members* members_;
    std::conditional_t<kReadOnly, StructuralGuard::ReadLock, StructuralGuard::Lock> lock_;
    Selection<kRequired> selection_;
    const StoreRecord* optionalStores_[sizeof...(Terms)];
};

template <class... Terms>
using QueryRun = BasicQueryRun<std::index_sequence_for<Terms...>, Terms...>;

} // namespace gamekit::detail
