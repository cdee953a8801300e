#pragma once

// What lets a query's run hand fields to a visitor.

#include "../../ecs/detail/query/query_run.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// A value as its bytes. With a `Size` of 0, that is known only at run time.
template <std::size_t Position, std::size_t Size>
struct ValueBytes {
    using Address = std::byte*;
};

/// It is not required, since the query's filter has its key. Its slots are only for a paged store.
template <std::size_t Position, std::size_t Size>
struct Term<ValueBytes<Position, Size>> {
    using Value = std::byte;
    using Argument = std::byte*;
    static constexpr bool kRequired = false;
    static constexpr bool kOwn = true;

    struct Slots {
        GAMEKIT_DETAIL_INLINE std::byte* operator[](std::size_t slot) const noexcept {
            return values + (slot * (Size != 0 ? Size : size));
        }
        std::byte* values;
        std::size_t size;
    };

    GAMEKIT_DETAIL_INLINE static Slots slotsAround(TermStores stores, const Storage& /*storage*/,
                                                   std::uint32_t index) noexcept {
        const Column& column = stores.values->column();
        return {valuesAt<std::byte>(column.page(index / kBlockSize).pieceOf(index)), column.type().size};
    }

    static std::byte* at(TermStores stores, const Storage& storage, std::uint32_t index) {
        return static_cast<std::byte*>(stores.values->find(storage.ids().idAt(index)));
    }
};

template <class Visitor, std::size_t Width, std::size_t Size, class Values, class Positions, class... T>
struct FieldVisitor;

/// Hands a visitor `Width` fields of each value that a run finds. If the values' `Size` is known, the fields fill them
/// in order, and the compiler can vectorise the loop as it does a typed one.
template <class Visitor, std::size_t Width, std::size_t Size, std::size_t... Values, std::size_t... Nth, class... T>
struct FieldVisitor<Visitor, Width, Size, std::index_sequence<Values...>, std::index_sequence<Nth...>, T...> {
    using Run = BasicQueryRun<false, std::index_sequence<Values...>, ValueBytes<Values, Size>...>;

    GAMEKIT_DETAIL_INLINE auto operator()([[maybe_unused]] EntityId id,
                                          typename ValueBytes<Values, Size>::Address... found) const {
        [[maybe_unused]] std::byte* const values[] = {found..., nullptr};
        if constexpr (std::is_invocable_v<Visitor&, EntityId, T&...>) {
            return (*visitor)(id, fieldIn<T, Nth>(values[Nth / Width])...);
        } else {
            static_assert(std::is_invocable_v<Visitor&, T&...>,
                          "write the visitor as [](A&, B&) or [](EntityId, A&, B&): a reference for each field");
            return (*visitor)(fieldIn<T, Nth>(values[Nth / Width])...);
        }
    }

    template <class Part, std::size_t Position>
    GAMEKIT_DETAIL_INLINE Part& fieldIn(std::byte* value) const noexcept {
        void* const place = value + (Size != 0 ? Position % Width * sizeof(Part) : offsets[Position]);
        return *static_cast<Part*>(place);
    }

    Visitor* visitor;
    std::array<std::size_t, sizeof...(T)> offsets;
};

/// The size of each, if all are numbers of one size, and otherwise 0.
template <class... T>
inline constexpr std::size_t kSizeOfNumbers = 0;

template <class First, class... Rest>
inline constexpr std::size_t kSizeOfNumbers<First, Rest...> =
    (std::is_arithmetic_v<First> && ... && (std::is_arithmetic_v<Rest> && sizeof(Rest) == sizeof(First)))
        ? sizeof(First)
        : 0;

} // namespace gamekit::detail
