#pragma once

#include "../../ecs/detail/query/query_run.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// The value that holds a field of type `T`, as bytes.
template <class T>
struct HolderOf {
    using Bytes = std::byte*;
};

/// It is not required, since the query's filter has its key. Its slots are only for a paged store.
template <class T>
struct Term<HolderOf<T>> {
    using Value = std::byte;
    using Argument = std::byte*;
    static constexpr bool kRequired = false;
    static constexpr bool kOwn = true;

    struct Slots {
        GAMEKIT_DETAIL_INLINE std::byte* operator[](std::size_t slot) const noexcept { return values + (slot * size); }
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

template <class Visitor, class Positions, class... T>
struct FieldVisitor;

/// Hands a visitor the fields within the values that a run finds.
template <class Visitor, std::size_t... Nth, class... T>
struct FieldVisitor<Visitor, std::index_sequence<Nth...>, T...> {
    using Run = BasicQueryRun<false, std::index_sequence<Nth...>, HolderOf<T>...>;

    GAMEKIT_DETAIL_INLINE auto operator()([[maybe_unused]] EntityId id, typename HolderOf<T>::Bytes... values) const {
        if constexpr (std::is_invocable_v<Visitor&, EntityId, T&...>) {
            return (*visitor)(id, *static_cast<T*>(static_cast<void*>(values + offsets[Nth]))...);
        } else {
            static_assert(std::is_invocable_v<Visitor&, T&...>,
                          "write the visitor as [](A&, B&) or [](EntityId, A&, B&): a reference for each field");
            return (*visitor)(*static_cast<T*>(static_cast<void*>(values + offsets[Nth]))...);
        }
    }

    Visitor* visitor;
    std::array<std::size_t, sizeof...(T)> offsets;
};

} // namespace gamekit::detail
