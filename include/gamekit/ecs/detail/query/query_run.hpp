#pragma once

#include "../objects/members.hpp"
#include "../threads/structural_guard.hpp"
#include "page_decoder.hpp"
#include "query_access.hpp"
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

template <bool ReadOnly, class Positions, class... Terms>
class BasicQueryRun;

/// One pass of a query: its stores, the guard, and the loops that call the visitor.
template <bool ReadOnly, std::size_t... Nth, class... Terms>
class BasicQueryRun<ReadOnly, std::index_sequence<Nth...>, Terms...> {
    template <class T>
    using Argument = typename Term<T>::Argument;

    template <class Visitor, std::size_t Position>
    static constexpr bool kTakesConst =
        TakesWithOrWithoutId<Visitor, EntityId, TermArgument<Terms, Nth == Position>...>;

public:
    static constexpr std::size_t kRequired = (std::size_t{Term<Terms>::kRequired} + ... + 0);
    static constexpr bool kReadOnly = ReadOnly;
    static constexpr bool kOwnValues = (Term<Terms>::kOwn && ...);

    using Keys = std::array<TermKeys, sizeof...(Terms)>;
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

    /// The terms that are const whatever the visitor takes.
    static constexpr ReadTerms kConstTerms = (readTermIf(std::is_const_v<typename Term<Terms>::Value>, Nth) | ... | 0);

    template <class Visitor>
    static constexpr ReadTerms termsReadBy() noexcept {
        if constexpr (!kReadOnly && NamesItsParameters<Visitor>) {
            return (readTermIf(kTakesConst<Visitor, Nth>, Nth) | ... | kConstTerms);
        } else {
            return kConstTerms;
        }
    }

    GAMEKIT_DETAIL_INLINE BasicQueryRun(const char* operation, Members& members, const Keys& keys,
                                        const QueryFilter& filter)
        : members_{&members}, lock_{members.storage.guard, StructuralGuard::Reason::Query},
          selection_{operation, members.storage, requiredStores(operation, members.storage, keys), filter, sources_},
          stores_{(Nth < kRequired ? TermStores{sources_[Nth < kRequired ? Nth : 0].record, nullptr}
                                   : lookUp(operation, members.storage, keys[Nth]))...} {}

    GAMEKIT_DETAIL_INLINE static std::array<const StoreRecord*, kRequired>
    requiredStores([[maybe_unused]] const char* operation, [[maybe_unused]] const Storage& storage,
                   [[maybe_unused]] const Keys& keys) {
        std::array<const StoreRecord*, kRequired> stores{};
        ((Nth < kRequired ? void(stores[Nth] = &storage.stores.require(operation, *keys[Nth].values)) : void()), ...);
        return stores;
    }

    /// Call after moving a run.
    void settleIn() noexcept { selection_.moveSourcesTo(sources_); }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Selection& selection() const noexcept { return selection_; }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const StoreRecord& store(std::size_t position) const noexcept {
        return *stores_[position].values;
    }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE TermStores storesOf(std::size_t position) const noexcept {
        return stores_[position];
    }
    [[nodiscard]] GAMEKIT_DETAIL_INLINE const Storage& storage() const noexcept { return members_->storage; }

    [[nodiscard]] Row row(std::uint32_t index) const {
        return {storage().ids().idAt(index), Term<Terms>::at(stores_[Nth], storage(), index)...};
    }

    /// A `Parallel` walk can't stop early, and needs any objects to be built already.
    template <bool Parallel = false, class Visitor>
    void visit(Cursor cursor, Visitor& visitor) const {
        requireVisitor<Visitor>();
        if (!selection_.conditions().arePaged()) [[unlikely]] {
            visitOneByOne<Parallel>({cursor}, visitor);
            return;
        }
        PageDecoder decoder{selection_.conditions()};
        for (BlockCursor at{cursor}; selection_.nextWords(at, kOwnValues ? Heads::WhereSplit : Heads::Apart);) {
            [[maybe_unused]] const std::uint32_t index = (at.block * kBlockSize) + (lowestBit(at.occupied) * kWordSize);
            if (!visitPage<Parallel>(at.block * kBlockSize, decoder.matchesIn(at.block, at.occupied), visitor,
                                     Term<Terms>::slotsAround(stores_[Nth], storage(), index)...)) {
                return;
            }
        }
    }

    template <class Visitor>
    void visitPart(const WalkPart& part, Visitor& visitor) const {
        if (part.splitsWords()) {
            visitOneByOne<true>(part, visitor);
        } else {
            visit<true>(part.cursor, visitor);
        }
    }

    template <class Visitor>
    void visitTopDown(TopDownScratch& scratch, Visitor& visitor) const {
        requireVisitor<Visitor>();
        TopDownOrder order{storage(), scratch};
        if (!selection_.conditions().arePaged()) [[unlikely]] {
            bool going = true;
            selection_.eachIndex([&](std::uint32_t index) {
                if (Word none = 0; going && order.enterWord(index / kWordSize, bitOf(index)) != 0) {
                    going = visitAncestors(order, index, none, visitor) && visitOne<false>(visitor, index);
                }
            });
            return;
        }
        for (BlockCursor at{selection_.all()}; selection_.nextWords(at, Heads::Apart);) {
            const std::uint32_t index = (at.block * kBlockSize) + (lowestBit(at.occupied) * kWordSize);
            if (!visitPageTopDown(order, at, storage().hierarchy.linksAround(index), visitor,
                                  Term<Terms>::slotsAround(stores_[Nth], storage(), index)...)) {
                return;
            }
        }
    }

private:
    static TermStores lookUp(const char* operation, const Storage& storage, TermKeys keys) {
        return {&storage.stores.require(operation, *keys.values),
                keys.relation != nullptr ? &storage.stores.require(operation, *keys.relation) : nullptr};
    }

    template <class Visitor>
    static constexpr void requireVisitor() noexcept {
        static_assert(firstArgumentOf<Visitor>() != FirstArgument::Unknown,
                      "write the visitor as [](A&, B&), [](EntityId, A&, B&) or [](Entity&, A&, B&): a reference for "
                      "each key in order, then a pointer for each optional, parent or target key. A const World gives "
                      "const values, and no Entity&. A const component is a const T&: change it with World::set");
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
        return call<Parallel>(visitor, index, Term<Terms>::at(stores_[Nth], storage(), index)...);
    }

    template <class Visitor>
    GAMEKIT_DETAIL_INLINE bool visitPageTopDown(TopDownOrder& order, const BlockCursor& at, const Links* links,
                                                Visitor& visitor, const typename Term<Terms>::Slots... pages) const {
        const std::uint32_t first = at.block * kBlockSize;
        for (Word words = at.occupied; words != 0; words &= words - 1) {
            const std::uint32_t word = (at.block * kBlockWords) + lowestBit(words);
            const std::size_t start = std::size_t{word % kBlockWords} * kWordSize;
            Word due = order.enterWord(word, selection_.conditions().word(word));
            if (due == kFullWord) { // a plain loop, for as long as no parent is late
                std::size_t slot = start;
                for (; slot < start + kWordSize &&
                       order.isClearAmongMatches(first + static_cast<std::uint32_t>(slot), links[slot].parent);
                     ++slot) {
                    if (!call<false>(visitor, first + static_cast<std::uint32_t>(slot), pages[slot]...)) {
                        return false;
                    }
                }
                due = slot < start + kWordSize ? kFullWord << (slot - start) : 0;
            }
            while (due != 0) {
                const std::size_t slot = start + lowestBit(due);
                const std::uint32_t index = first + static_cast<std::uint32_t>(slot);
                due &= due - 1;
                if (!order.isClear(index, links[slot].parent)) [[unlikely]] {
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
        }
        return true;
    }

    template <class Visitor>
    GAMEKIT_DETAIL_NOINLINE bool visitAncestors(TopDownOrder& order, std::uint32_t index, Word& due,
                                                Visitor& visitor) const {
        const Vector<std::uint32_t>& ancestors = order.takeAncestors(index, due);
        for (std::size_t next = ancestors.size(); next-- > 0;) {
            if (selection_.conditions().accept(ancestors[next]) && !visitOne<false>(visitor, ancestors[next])) {
                return false;
            }
        }
        return true;
    }

    template <bool Parallel, class Visitor>
    GAMEKIT_DETAIL_INLINE bool visitPage(std::uint32_t first, const PageMatches matches, Visitor& visitor,
                                         const typename Term<Terms>::Slots... pages) const {
        for (const Slot *run = matches.runs, *const last = matches.runsEnd; run != last; run += 2) {
            const std::size_t end = run[1];
            GAMEKIT_DETAIL_UNROLLED
            for (std::size_t slot = run[0]; slot < end; ++slot) {
                if (!call<Parallel>(visitor, first + static_cast<std::uint32_t>(slot), pages[slot]...)) {
                    return false;
                }
            }
        }
        GAMEKIT_DETAIL_UNROLLED
        for (std::size_t position = 0; position < matches.listCount; ++position) {
            const std::size_t slot = matches.list[position];
            if (!call<Parallel>(visitor, first + static_cast<std::uint32_t>(slot), pages[slot]...)) {
                return false;
            }
        }
        for (Word words = matches.occupied; words != 0; words &= words - 1) {
            const std::uint32_t word = lowestBit(words);
            for (Word bits = matches.words[word]; bits != 0; bits &= bits - 1) {
                const std::uint32_t slot = (word * kWordSize) + lowestBit(bits);
                if (!call<Parallel>(visitor, first + slot, pages[slot]...)) {
                    return false;
                }
            }
        }
        return true;
    }

    template <bool Parallel, class Visitor>
    GAMEKIT_DETAIL_NOINLINE void visitOneByOne(WalkPart part, Visitor& visitor) const {
        Candidates candidates;
        while (selection_.nextCandidates(part.cursor, candidates)) {
            for (std::uint32_t position = 0; position < candidates.count; ++position) {
                const std::uint32_t index = candidates.indices[position];
                if (part.covers(index) && selection_.accepts(index) && !visitOne<Parallel>(visitor, index)) {
                    return;
                }
            }
        }
    }

    Members* members_;
    std::conditional_t<kReadOnly, StructuralGuard::ReadLock, StructuralGuard::Lock> lock_;
    KeySource sources_[kRequired + QueryFilter::kMaxKeys];
    Selection selection_;
    TermStores stores_[sizeof...(Terms) + 1]; // an array can't be empty
};

template <class... Terms>
struct RunOf {
    using Type = BasicQueryRun<kIsReadOnly<Terms...>, std::index_sequence_for<Terms...>, Terms...>;
};

template <class... Terms>
struct RunOf<const void, Terms...> {
    using Type = BasicQueryRun<true, std::index_sequence_for<Terms...>, Terms...>;
};

template <class... Terms>
struct RunOf<void, Terms...> {
    using Type = BasicQueryRun<false, std::index_sequence_for<Terms...>, Terms...>;
};

template <class... Terms>
using QueryRun = typename RunOf<Terms...>::Type;

} // namespace gamekit::detail
