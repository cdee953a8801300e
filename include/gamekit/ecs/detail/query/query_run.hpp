#pragma once

#include "../objects/members.hpp"
#include "../storage/structural_guard.hpp"
#include "query_terms.hpp"
#include "selection.hpp"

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
template <std::size_t... I, class... Terms>
class BasicQueryRun<std::index_sequence<I...>, Terms...> {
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
        : members_{&members}, lock_{members.guard, StructuralGuard::Reason::Query},
          selection_{operation, members, keys.data(), filter},
          optionalStores_{(I < kRequired ? nullptr : &members.stores.require(operation, *keys[I]))...} {}

    [[nodiscard]] const Selection<kRequired>& selection() const noexcept { return selection_; }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const StoreRecord& store(std::size_t position) const noexcept {
        return position < kRequired ? selection_.store(position) : *optionalStores_[position];
    }
    [[nodiscard]] const IdPool& ids() const noexcept { return members_->ids(); }

    [[nodiscard]] Row row(std::uint32_t index) const {
        return {members_->ids().idAt(index), Term<Terms>::at(store(I), members_->ids(), index)...};
    }

    /// A `Parallel` walk can't stop early, and needs any objects to be built already.
    template <bool Parallel = false, class Visitor>
    void visit(Cursor cursor, Visitor& visitor) const {
        static_assert(firstArgumentOf<Visitor>() != FirstArgument::Unknown,
                      "write the visitor as [](A&, B&), [](EntityId, A&, B&) or [](Entity&, A&, B&): a reference for "
                      "each key in order, then a pointer for each optional key. A const World gives const values, and "
                      "no Entity&");
        if (!selection_.isPaged()) [[unlikely]] {
            visitAnyStores<Parallel>(cursor, visitor);
            return;
        }
        BlockCursor at{};
        while (selection_.nextBlock(cursor, at) &&
               visitBlock<Parallel>(at, visitor, Term<Terms>::page(store(I), members_->ids(), at.block)...)) {
        }
    }

private:
    template <bool Parallel, class Visitor>
    GAMEKIT_DETAIL_INLINE bool call([[maybe_unused]] Visitor& visitor, [[maybe_unused]] std::uint32_t index,
                                    [[maybe_unused]] Argument<Terms>... values) const {
        constexpr FirstArgument first = firstArgumentOf<Visitor>();
        if constexpr (first == FirstArgument::Id) {
            return callVisitor<!Parallel>(visitor, members_->ids().idAt(index), values...);
        } else if constexpr (first == FirstArgument::Value) {
            return callVisitor<!Parallel>(visitor, values...);
        } else if constexpr (first == FirstArgument::Object) {
            return callVisitor<!Parallel>(visitor, Parallel ? *members_->table.object(index) : members_->object(index),
                                          values...);
        } else {
            return false;
        }
    }

    template <bool Parallel, class Visitor>
    GAMEKIT_DETAIL_INLINE bool visitBlock(BlockCursor at, Visitor& visitor,
                                          const typename Term<Terms>::Page... pages) const {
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
                if ((!selection_.needsCheck() || selection_.accepts(index)) &&
                    !call<Parallel>(visitor, index, Term<Terms>::at(store(I), members_->ids(), index)...)) {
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
