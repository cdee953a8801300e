#pragma once

#include "../../core/detail/large_values.hpp"
#include "../fields.hpp"
#include "describable.hpp"
#include "type_description.hpp"

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// Whether no two of the items have one name. It hashes, to keep a long enum within the compiler's limits.
template <class Named, std::size_t Count>
constexpr bool namesDiffer(const Named (&items)[Count]) noexcept {
    std::size_t table[2 * Count] = {}; // an item's position, plus 1
    for (std::size_t position = 0; position < Count; ++position) {
        std::size_t home = 0;
        for (const char letter : items[position].name) {
            home = (home * 131) + static_cast<unsigned char>(letter);
        }
        for (home %= 2 * Count; table[home] != 0; home = (home + 1) % (2 * Count)) {
            if (items[table[home] - 1].name == items[position].name) {
                return false;
            }
        }
        table[home] = position + 1;
    }
    return true;
}

/// Binds no reference to the member, which in a packed struct may be unaligned.
template <class T, std::size_t Number, bool Transient>
const void* listedMemberIn(const void* whole) {
    return const_cast<const char*>(
        &reinterpret_cast<const volatile char&>(static_cast<const T*>(whole)->*kListed<T, Number, Transient>.member));
}

template <class T, std::size_t Index, class Part>
struct PartAccess {
    static constexpr ValueKind kKind = kindOf<T>();
    using Stored = std::conditional_t<(alignof(Part) > alignof(T)) && !isScalar(kindOf<Part>()), Unaligned<Part>, Part>;

    static const void* in(const void* whole) {
        if constexpr (HasFields<T>) {
            return listedMemberIn<T, Index, false>(whole);
        } else if constexpr (kKind == ValueKind::Record) {
            return bindMembers<kMemberCount<T>>(as<T>(whole)).addresses[Index];
        } else {
            using std::get;
            return addressOf(get<Index>(as<T>(whole)));
        }
    }

    static void* open(void* whole) {
        if constexpr (kKind != ValueKind::Variant) {
            return const_cast<void*>(in(whole));
        } else {
            return addressToWrite(static_cast<T*>(whole)->template emplace<Index>());
        }
    }

    static constexpr PartDescription description() noexcept {
        PartDescription part{{}, &Described<Stored>::kType, &in, nullptr};
        if constexpr (kKind != ValueKind::Variant || std::is_default_constructible_v<Part>) {
            part.open = &open;
        }
        if constexpr (kKind == ValueKind::Record) {
            part.name = nameOfField<T, Index>();
        }
        return part;
    }
};

template <class T, class Indices, class... Parts>
struct PartTable;

template <class T, std::size_t... Indices, class... Parts>
struct PartTable<T, std::index_sequence<Indices...>, Parts...> {
    static constexpr PartDescription kParts[sizeof...(Parts)] = {PartAccess<T, Indices, Parts>::description()...};
};

template <class T, class... Parts>
constexpr void describeParts(TypeDescription& type, TypeList<Parts...> /*parts*/) noexcept {
    if constexpr (sizeof...(Parts) != 0) {
        using Table = PartTable<T, std::index_sequence_for<Parts...>, Parts...>;
        static_assert(!HasFields<T> || namesDiffer(Table::kParts), "two fields of this type have one name: rename one");
        type.parts = Table::kParts;
        type.partCount = sizeof...(Parts);
    }
    if constexpr (kindOf<T>() == ValueKind::Variant) {
        type.alternative = [](const void* variant) -> std::size_t { return as<T>(variant).index(); };
    }
}

template <class T, std::size_t... Numbers>
inline constexpr TransientDescription kTransients[sizeof...(Numbers)] = {
    {&listedMemberIn<T, Numbers, true>, sizeof(typename decltype(kListed<T, Numbers, true>)::Value)}...};

template <class T, class Member, class Pointer>
concept AtFixedOffset = requires(Pointer member) { static_cast<Member T::*>(member); };

#ifdef GAMEKIT_DETAIL_KNOWS_PADDING
template <class T>
bool isPaddingOf(std::size_t start, std::size_t end) noexcept {
    Unbuilt<T> marks;
    std::memset(static_cast<void*>(&marks), 1, sizeof marks);
    __builtin_clear_padding(&marks);
    return std::memchr(reinterpret_cast<const char*>(&marks) + start, 1, end - start) == nullptr;
}
#endif

/// What a flat layout and an audit need to know of a struct with `fields`.
template <class T, class... Listed>
constexpr void describeMembers(TypeDescription& type, const std::tuple<Listed...>& /*listed*/) noexcept {
    type.fixedOffsets = (AtFixedOffset<T, typename Listed::Value, decltype(Listed::member)> && ...);
    if (type.fixedOffsets && !std::is_polymorphic_v<T> && !std::is_empty_v<T>) {
        type.gaps = std::has_unique_object_representations_v<T> ? Gaps::AreMembers : Gaps::MayBePadding;
    }
    if constexpr (std::is_polymorphic_v<T> && std::is_default_constructible_v<T> && std::is_copy_constructible_v<T>) {
        type.gaps = type.fixedOffsets ? Gaps::MayBePadding : Gaps::Unknown;
        type.destroyPolymorphic = [](void* value) noexcept { static_cast<T*>(value)->T::~T(); };
    }
#ifdef GAMEKIT_DETAIL_KNOWS_PADDING
    if constexpr (!std::is_aggregate_v<T> && !std::is_abstract_v<T> && !Large<T>) {
        type.isPadding = &isPaddingOf<T>;
    }
#endif
    // A C array takes an initialiser for each element.
    constexpr std::size_t initialisers =
        (std::size_t{0} + ... +
         (sizeof(typename Listed::Value) / sizeof(std::remove_all_extents_t<typename Listed::Value>)));
    if constexpr (kMemberCount<T> != 0) {
        type.hasUnlistedMember = kMemberCount<T> > sizeof...(Listed);
    } else if constexpr (std::is_aggregate_v<T> && initialisers < 128) {
        type.hasUnlistedMember = []<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
            return TakesInBraces<T, Numbers...>;
        }(std::make_index_sequence<initialisers + 1>{});
    }
    if constexpr (constexpr std::size_t count = ListedPositions<T, true, std::tuple<Listed...>>::kCount; count != 0) {
        type.transientCount = count;
        type.transients = []<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
            return &kTransients<T, Numbers...>[0];
        }(std::make_index_sequence<count>{});
    }
}

} // namespace gamekit::detail
