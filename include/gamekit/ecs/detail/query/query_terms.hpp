#pragma once

#include "../../../core/entity_id.hpp"
#include "../../visit.hpp"
#include "../storage.hpp"
#include "values_near.hpp"

#include <cstdint>
#include <type_traits>

namespace gamekit::detail {

/// The keys of one term of a query.
struct TermKeys {
    const ComponentKeyBase* values;
    const ComponentKeyBase* relation = nullptr; // that leads to the member who has them
};

struct TermStores {
    const StoreRecord* values;
    const StoreRecord* relation;
};

/// How a query reaches one of its components: by index in any store, or by slot within one piece of a page.
template <class T>
struct Term {
    using Value = T;
    using Argument = T&;
    static constexpr bool kRequired = true;
    static constexpr bool kOwn = true;

    struct Slots {
        GAMEKIT_DETAIL_INLINE T& operator[](std::size_t slot) const noexcept { return values[slot]; }
        T* values;
    };

    GAMEKIT_DETAIL_INLINE static Slots slotsAround(TermStores stores, const Storage& /*storage*/,
                                                   std::uint32_t index) noexcept {
        return {valuesAt<T>(stores.values->column().page(index / kBlockSize).pieceOf(index))};
    }

    GAMEKIT_DETAIL_INLINE static T& at(TermStores stores, const Storage& storage, std::uint32_t index) {
        return stores.values->isPaged() ? *stores.values->column().pagedAt<T>(index)
                                        : *static_cast<T*>(stores.values->find(storage.ids().idAt(index)));
    }

    static T* address(T& argument) noexcept { return std::addressof(argument); }
};

template <class T>
struct Term<Optional<T>> {
    using Value = T;
    using Argument = T*;
    static constexpr bool kRequired = false;
    static constexpr bool kOwn = true;

    struct Slots {
        GAMEKIT_DETAIL_INLINE T* operator[](std::size_t slot) const {
            return values.find(first + static_cast<std::uint32_t>(slot));
        }
        ValuesNear<T> values;
        std::uint32_t first;
    };

    static Slots slotsAround(TermStores stores, const Storage& storage, std::uint32_t index) noexcept {
        return {{*stores.values, storage, index}, index / kBlockSize * kBlockSize};
    }

    GAMEKIT_DETAIL_INLINE static T* at(TermStores stores, const Storage& storage, std::uint32_t index) {
        return findValue<T>(*stores.values, storage, index);
    }

    static T* address(T* argument) noexcept { return argument; }
};

template <class T>
struct Term<OfParent<T>> {
    using Value = const T;
    using Argument = const T*;
    static constexpr bool kRequired = false;
    static constexpr bool kOwn = false;

    struct Slots {
        GAMEKIT_DETAIL_INLINE const T* operator[](std::size_t slot) const { return values.find(links[slot].parent); }
        ValuesNear<const T> values;
        const Links* links;
    };

    GAMEKIT_DETAIL_INLINE static Slots slotsAround(TermStores stores, const Storage& storage,
                                                   std::uint32_t index) noexcept {
        return {{*stores.values, storage, index}, storage.hierarchy.linksAround(index)};
    }

    static const T* at(TermStores stores, const Storage& storage, std::uint32_t index) {
        const std::uint32_t parent = storage.hierarchy.parentOf(index);
        return parent != kNoIndex ? findValue<const T>(*stores.values, storage, parent) : nullptr;
    }
};

template <class T>
struct Term<OfTarget<T>> {
    using Value = const T;
    using Argument = const T*;
    static constexpr bool kRequired = false;
    static constexpr bool kOwn = false;

    struct Slots {
        GAMEKIT_DETAIL_INLINE const T* operator[](std::size_t slot) const {
            return at(stores, *storage, first + static_cast<std::uint32_t>(slot));
        }
        TermStores stores;
        const Storage* storage;
        std::uint32_t first;
    };

    static Slots slotsAround(TermStores stores, const Storage& storage, std::uint32_t index) noexcept {
        return {stores, &storage, index / kBlockSize * kBlockSize};
    }

    GAMEKIT_DETAIL_INLINE static const T* at(TermStores stores, const Storage& storage, std::uint32_t index) {
        const Column& targets = stores.relation->column();
        const EntityId target = targets.has(index) ? *targets.pagedAt<EntityId>(index) : EntityId{};
        // An observer of a spawn or a restore may come upon a target that is yet to be dropped.
        return storage.ids().isAlive(target) ? findValue<const T>(*stores.values, storage, target.index()) : nullptr;
    }
};

/// Stands first in the type of a const World's query with no key, since nothing else there could say so.
template <>
struct Term<const void> {
    using Value = const void;
    static constexpr bool kOwn = true;
};

/// Likewise where the World is not const, though all of the keys are.
template <>
struct Term<void> {
    using Value = void;
    static constexpr bool kOwn = true;
};

template <class... Terms>
inline constexpr bool kIsReadOnly = (Term<Terms>::kOwn || ...) && (std::is_const_v<typename Term<Terms>::Value> && ...);

/// Calls a visitor, and says whether to go on.
template <bool MayStop = true, class Visitor, class... Arguments>
GAMEKIT_DETAIL_INLINE bool callVisitor(Visitor& visitor, Arguments&&... arguments) {
    using Result = std::invoke_result_t<Visitor&, Arguments...>;
    if constexpr (std::is_void_v<Result>) {
        visitor(static_cast<Arguments&&>(arguments)...);
        return true;
    } else {
        static_assert(std::is_same_v<Result, Visit>,
                      "return nothing from the visitor, or Visit::Continue or Visit::Stop");
        static_assert(MayStop, "eachParallel can't stop early; return nothing from the visitor, or use each");
        return visitor(static_cast<Arguments&&>(arguments)...) == Visit::Continue;
    }
}

} // namespace gamekit::detail
