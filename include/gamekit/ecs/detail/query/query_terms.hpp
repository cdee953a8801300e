#pragma once

#include "../../../core/entity_id.hpp"
#include "../../visit.hpp"
#include "../storage/id_pool.hpp"
#include "../storage/store_record.hpp"

#include <cstdint>
#include <type_traits>

namespace gamekit::detail {

/// How a query reaches one of its components: by index in any store, or by slot within one page.
template <class T>
struct Term {
    using Value = T;
    using Argument = T&;
    static constexpr bool kRequired = true;

    struct Page {
        GAMEKIT_DETAIL_INLINE T& operator[](std::size_t slot) const noexcept { return values[slot]; }
        T* values;
    };

    GAMEKIT_DETAIL_INLINE static Page page(const StoreRecord& record, const IdPool& /*ids*/,
                                           std::uint32_t block) noexcept {
        return {valuesAt<T>(record.column.page(block))};
    }

    GAMEKIT_DETAIL_INLINE static T& at(const StoreRecord& record, const IdPool& ids, std::uint32_t index) {
        return record.paged ? *record.column.pagedAt<T>(index) : *static_cast<T*>(record.find(ids.idAt(index)));
    }

    static T* address(T& argument) noexcept { return std::addressof(argument); }
};

template <class T>
struct Term<Optional<T>> {
    using Value = T;
    using Argument = T*;
    static constexpr bool kRequired = false;

    struct Page {
        GAMEKIT_DETAIL_INLINE T* operator[](std::size_t slot) const {
            return at(*record, *ids, first + static_cast<std::uint32_t>(slot));
        }
        const StoreRecord* record;
        const IdPool* ids;
        std::uint32_t first;
    };

    static Page page(const StoreRecord& record, const IdPool& ids, std::uint32_t block) noexcept {
        return {&record, &ids, block * kBlockSize};
    }

    static T* at(const StoreRecord& record, const IdPool& ids, std::uint32_t index) {
        if (record.paged) {
            return record.column.has(index) ? record.column.pagedAt<T>(index) : nullptr;
        }
        return static_cast<T*>(record.find(ids.idAt(index)));
    }

    static T* address(T* argument) noexcept { return argument; }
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
