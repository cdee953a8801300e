#pragma once

#include "../../../core/entity_id.hpp"
#include "../../visit.hpp"
#include "../storage/storage.hpp"

#include <cstdint>
#include <type_traits>

namespace gamekit::detail {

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

    GAMEKIT_DETAIL_INLINE static Slots slotsAround(const StoreRecord& record, const Storage& /*storage*/,
                                                   std::uint32_t index) noexcept {
        return {valuesAt<T>(record.column().page(index / kBlockSize).pieceOf(index))};
    }

    GAMEKIT_DETAIL_INLINE static T& at(const StoreRecord& record, const Storage& storage, std::uint32_t index) {
        return record.isPaged() ? *record.column().pagedAt<T>(index)
                                : *static_cast<T*>(record.find(storage.ids().idAt(index)));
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
            return at(*record, *storage, first + static_cast<std::uint32_t>(slot));
        }
        const StoreRecord* record;
        const Storage* storage;
        std::uint32_t first;
    };

    static Slots slotsAround(const StoreRecord& record, const Storage& storage, std::uint32_t index) noexcept {
        return {&record, &storage, index / kBlockSize * kBlockSize};
    }

    GAMEKIT_DETAIL_INLINE static T* at(const StoreRecord& record, const Storage& storage, std::uint32_t index) {
        if (record.isPaged()) {
            return record.column().has(index) ? record.column().pagedAt<T>(index) : nullptr;
        }
        return static_cast<T*>(record.find(storage.ids().idAt(index)));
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
        GAMEKIT_DETAIL_INLINE const T* operator[](std::size_t slot) const {
            const std::uint32_t parent = links != nullptr ? links[slot].parent : StoredIndex{};
            return parent != kNoIndex ? Term<Optional<const T>>::at(*record, *storage, parent) : nullptr;
        }
        const StoreRecord* record;
        const Storage* storage;
        const Links* links;
    };

    static Slots slotsAround(const StoreRecord& record, const Storage& storage, std::uint32_t index) noexcept {
        return {&record, &storage, storage.hierarchy.linksAround(index)};
    }

    static const T* at(const StoreRecord& record, const Storage& storage, std::uint32_t index) {
        return slotsAround(record, storage, index)[index % kBlockSize];
    }
};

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
