#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/unwind.hpp"
#include "../core/detail/vector.hpp"
#include "../ecs/query.hpp"
#include "../ecs/visit.hpp"
#include "../ecs/world.hpp"
#include "detail/argument_uses.hpp"
#include "detail/kept_order.hpp"
#include "detail/sort_keys.hpp"

#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit {

/// Visits a query's matches by a key that the game computes, such as a depth, and those with equal keys by id. `Key` is
/// a number, an enum, an EntityId, a `std::string`, or a pair or a tuple of those.
///
/// It remembers its last pass, and sorts only what has changed since. That affects the speed alone, so it is not
/// simulation state. It borrows nothing between passes.
template <class Key>
class QuerySorter {
    static_assert(detail::kIsSortKey<Key>,
                  "sort by a number, an enum, an EntityId, a std::string, or a pair or a tuple of those");

public:
    /// Calls `keyOf(values...)` for each match, and then `visitor(values...)` in ascending order of the results, under
    /// the guard. Either may take an EntityId first, and the visitor may return Visit::Stop. Throws InvalidOperation
    /// for a NaN in a key, before any visit.
    template <class... Terms, class KeyOf, class Visitor>
    void each(const Query<Terms...>& query, KeyOf&& keyOf, Visitor&& visitor) {
        if (isRunning_) {
            detail::fail<InvalidOperation>({kOperation}, "the sorter is already in a pass; use another one here");
        }
        isRunning_ = true;
        const detail::ScopeExit done{[this] { isRunning_ = false; }};
        using Row = decltype(*query.begin());
        run(query, keyOf, visitor, static_cast<Row*>(nullptr), std::make_index_sequence<std::tuple_size_v<Row> - 1>{});
    }

private:
    static constexpr const char* kOperation = "QuerySorter::each";

    /// Each argument is a reference or a pointer.
    template <class AnyQuery, class KeyOf, class Visitor, class... Arguments, std::size_t... Nth>
    void run(const AnyQuery& query, KeyOf& keyOf, Visitor& visitor, std::tuple<EntityId, Arguments...>* /*row*/,
             std::index_sequence<Nth...> /*positions*/) {
        constexpr std::size_t width = sizeof...(Arguments);
        auto& rows = order_.nextRows();
        rows.resize(query.count());
        addresses_.resize(rows.size() * width);
        auto* row = rows.begin();
        const void** address = addresses_.begin();
        query.each([&, end = rows.end()](EntityId id, detail::ConstArgument<Arguments>... values) {
            if (row != end) { // a custom store answers to no guard
                *row = {id, Key{call(keyOf, id, values...)}};
                requireOrdered(id, row++->key);
                ((*address++ = addressOf<detail::ConstArgument<Arguments>>(values)), ...);
            }
        });
        rows.truncate(static_cast<std::size_t>(row - rows.begin()));
        order_.sort();

        // The query runs again only to hold the guard, and to check what a system has declared.
        using Uses = detail::ArgumentUses<Visitor, std::index_sequence<Nth...>, Arguments...>;
        query.each([&](EntityId /*id*/, typename Uses::template Of<Nth, Arguments>... /*values*/) {
            const auto* const sortedRows = order_.rows().data();
            const void* const* const addresses = addresses_.data();
            for (const detail::Ranked<Key>& ranked : order_.order()) {
                [[maybe_unused]] const void* const* const own = addresses + (ranked.row * width);
                const auto visit = [&] {
                    return call(visitor, sortedRows[ranked.row].id, argumentAt<Arguments>(own[Nth])...);
                };
                if (!detail::callVisitor(visit)) {
                    break;
                }
            }
            return Visit::Stop;
        });
    }

    /// Passes the id on if the function takes one.
    template <class Function, class... Arguments>
    GAMEKIT_DETAIL_INLINE static decltype(auto) call(Function& function, [[maybe_unused]] EntityId id,
                                                     Arguments&&... values) {
        if constexpr (std::is_invocable_v<Function&, EntityId, Arguments...>) {
            return function(EntityId{id}, static_cast<Arguments&&>(values)...);
        } else {
            static_assert(
                std::is_invocable_v<Function&, Arguments...>,
                "the key's function and the visitor each take all of the query's values, after an optional EntityId");
            return function(static_cast<Arguments&&>(values)...);
        }
    }

    template <class Argument>
    GAMEKIT_DETAIL_INLINE static const void* addressOf(std::type_identity_t<Argument> value) noexcept {
        if constexpr (std::is_reference_v<Argument>) {
            return std::addressof(value);
        } else {
            return value;
        }
    }

    template <class Argument>
    GAMEKIT_DETAIL_INLINE static Argument argumentAt(const void* address) noexcept {
        if constexpr (std::is_reference_v<Argument>) {
            return *static_cast<std::remove_reference_t<Argument>*>(const_cast<void*>(address));
        } else {
            return static_cast<Argument>(const_cast<void*>(address));
        }
    }

    GAMEKIT_DETAIL_INLINE static void requireOrdered(EntityId id, const Key& key) {
        if (const Key& same = key; key != same) [[unlikely]] {
            failUnordered(id);
        }
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD static void failUnordered(EntityId id) {
        detail::fail<InvalidOperation>({kOperation, nullptr, id},
                                       "its key is or holds a NaN, which has no place in any order; return a number");
    }

    detail::KeptOrder<Key> order_;
    detail::Vector<const void*> addresses_; // of each row's values
    bool isRunning_ = false;
};

} // namespace gamekit
