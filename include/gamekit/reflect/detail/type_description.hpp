#pragma once

#include "../fields.hpp"
#include "value_kind.hpp"

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

struct TypeDescription;

/// A field of a record, an element of a tuple or an alternative of a variant.
struct PartDescription {
    std::string_view name; ///< Fields only.
    const TypeDescription* type = nullptr;
    const void* (*in)(const void* whole) = nullptr;
    /// The part, to be overwritten. A variant first takes this alternative: null if that has no default value.
    void* (*open)(void* whole) = nullptr;
};

/// One element of a container. Only maps have keys.
struct Entry {
    const void* key = nullptr;
    const void* value = nullptr;
};

using VisitEntry = void (*)(void* context, Entry entry);
/// Gives a default-constructed entry its contents, or returns false.
using FillEntry = bool (*)(void* context, void* key, void* value);

/// A type as data, so that what reads and writes values is compiled once and not for each type.
struct TypeDescription {
    ValueKind kind = ValueKind::Unknown;
    bool unordered = false;  ///< A container whose iteration order is no part of its value.
    bool uniqueKeys = false; ///< A set or a map, and not a multiset or a multimap.
    std::size_t size = 0;
    void (*construct)(void* place) = nullptr; ///< Builds the default value. Null if there is none, and for C arrays.

    // Records, tuples and variants.
    const PartDescription* parts = nullptr;
    std::size_t partCount = 0;
    std::size_t (*alternative)(const void* variant) = nullptr; ///< Not below partCount if the variant is valueless.

    // Optionals, arrays, sequences, sets and maps.
    const TypeDescription* key = nullptr;
    const TypeDescription* element = nullptr;
    std::size_t (*count)(const void* container) = nullptr;
    void (*visit)(const void* container, VisitEntry, void* context) = nullptr;
    void (*clear)(void* container) = nullptr; ///< Null for arrays.
    /// Adds an entry, unless its key is taken or `fill` refuses. Null for arrays and if entries have no default value.
    bool (*add)(void* container, FillEntry fill, void* context) = nullptr;

    template <class Visitor>
    void forEach(const void* container, Visitor visitor) const {
        visit(container, [](void* context, Entry entry) { (*static_cast<Visitor*>(context))(entry); }, &visitor);
    }
};

/// Defined out of line, so that a type that holds itself can take the address of its own description.
template <class T>
struct Described {
    static const TypeDescription kType;
};

template <class T>
const T& as(const void* value) noexcept {
    return *static_cast<const T*>(value);
}

/// Like std::addressof, whose header is large.
template <class T>
const void* addressOf(const T& value) noexcept {
    return &reinterpret_cast<const char&>(value);
}

template <class T>
void* addressToWrite(T& value) noexcept {
    return const_cast<void*>(addressOf(value));
}

template <class T, std::size_t Index, class Part>
struct PartAccess {
    static const void* in(const void* whole) {
        if constexpr (HasFields<T>) {
            return addressOf(as<T>(whole).*std::get<Index>(fields<T>).member);
        } else {
            using std::get;
            return addressOf(get<Index>(as<T>(whole)));
        }
    }

    static void* open(void* whole) {
        if constexpr (kindOf<T>() != ValueKind::Variant) {
            return const_cast<void*>(in(whole));
        } else {
            return addressToWrite(static_cast<T*>(whole)->template emplace<Index>());
        }
    }

    static constexpr PartDescription description() noexcept {
        PartDescription part{{}, &Described<Part>::kType, &in, nullptr};
        if constexpr (kindOf<T>() != ValueKind::Variant || std::is_default_constructible_v<Part>) {
            part.open = &open;
        }
        if constexpr (HasFields<T>) {
            part.name = std::get<Index>(fields<T>).name;
        }
        return part;
    }
};

template <class T, class Indices, class... Parts>
struct PartTable;

template <class T, std::size_t... Indices, class... Parts>
struct PartTable<T, std::index_sequence<Indices...>, Parts...> {
    static constexpr PartDescription kParts[sizeof...(Parts)] = {PartAccess<T, Indices, Parts>::description()...};

    static constexpr bool namesDiffer() noexcept {
        for (std::size_t later = 1; later < sizeof...(Parts); ++later) {
            for (std::size_t earlier = 0; earlier < later; ++earlier) {
                if (kParts[earlier].name == kParts[later].name) {
                    return false;
                }
            }
        }
        return true;
    }
};

template <class T, class... Parts>
constexpr void describeParts(TypeDescription& type, TypeList<Parts...> /*parts*/) noexcept {
    if constexpr (sizeof...(Parts) != 0) {
        using Table = PartTable<T, std::index_sequence_for<Parts...>, Parts...>;
        static_assert(!HasFields<T> || Table::namesDiffer(), "two fields of this type have one name: rename one");
        type.parts = Table::kParts;
        type.partCount = sizeof...(Parts);
    }
    if constexpr (kindOf<T>() == ValueKind::Variant) {
        type.alternative = [](const void* variant) -> std::size_t { return as<T>(variant).index(); };
    }
}

/// What the elements of a vector<bool>, which have no address, are visited as.
inline constexpr bool kBooleans[] = {false, true};

template <class T, class Element>
struct ContainerAccess {
    static constexpr ValueKind kKind = kindOf<T>();

    static std::size_t count([[maybe_unused]] const void* container) {
        if constexpr (kKind == ValueKind::Optional) {
            return as<T>(container).has_value() ? 1 : 0;
        } else if constexpr (std::is_array_v<T>) {
            return std::extent_v<T>;
        } else {
            return as<T>(container).size();
        }
    }

    static void visit(const void* container, VisitEntry visitor, void* context) {
        if constexpr (kKind == ValueKind::Optional) {
            if (as<T>(container).has_value()) {
                visitor(context, {nullptr, addressOf(*as<T>(container))});
            }
        } else {
            for (auto&& item : as<T>(container)) {
                if constexpr (kKind == ValueKind::Map) {
                    visitor(context, {addressOf(item.first), addressOf(item.second)});
                } else if constexpr (kKind == ValueKind::Sequence && std::is_same_v<Element, bool>) {
                    visitor(context, {nullptr, &kBooleans[item ? 1 : 0]});
                } else {
                    visitor(context, {nullptr, addressOf(item)});
                }
            }
        }
    }

    static void clear(void* container) {
        if constexpr (kKind == ValueKind::Optional) {
            static_cast<T*>(container)->reset();
        } else {
            static_cast<T*>(container)->clear();
        }
    }

    static bool add(void* container, FillEntry fill, void* context) {
        T& items = *static_cast<T*>(container);
        const std::size_t before = count(container);
        Element element = Element();
        if constexpr (kKind == ValueKind::Map) {
            auto key = typename T::key_type();
            if (fill(context, addressToWrite(key), addressToWrite(element))) {
                items.emplace(std::move(key), std::move(element));
            }
        } else if (fill(context, nullptr, addressToWrite(element))) {
            if constexpr (kKind == ValueKind::Sequence) {
                items.push_back(std::move(element));
            } else {
                items.emplace(std::move(element));
            }
        }
        return count(container) != before;
    }
};

template <class T>
concept Fillable = std::is_default_constructible_v<T> && std::is_move_constructible_v<T>;

// Concepts, because older compilers report a bad parameter of a bare requires-expression as an error.
template <class T>
concept Hashed = requires { typename T::hasher; };

template <class T>
concept HasUniqueKeys = requires(T& items, typename T::value_type item) { items.insert(std::move(item)).second; };

template <class T>
concept HasFillableKeys = !MapLike<T> || Fillable<typename T::key_type>;

template <class T, class Element>
constexpr void describeContainer(TypeDescription& type, TypeList<Element> /*parts*/) noexcept {
    using Access = ContainerAccess<T, Element>;
    type.unordered = Hashed<T>;
    type.uniqueKeys = HasUniqueKeys<T>;
    type.element = &Described<Element>::kType;
    type.count = &Access::count;
    type.visit = &Access::visit;
    if constexpr (Access::kKind != ValueKind::Array) {
        type.clear = &Access::clear;
        if constexpr (Fillable<Element> && HasFillableKeys<T>) {
            type.add = &Access::add;
        }
    }
}

template <class T, class Key, class Element>
constexpr void describeContainer(TypeDescription& type, TypeList<Key, Element> /*parts*/) noexcept {
    describeContainer<T>(type, TypeList<Element>{});
    type.key = &Described<Key>::kType;
}

template <class T>
constexpr TypeDescription makeDescription() noexcept {
    using enum ValueKind;
    constexpr ValueKind kind = kindOf<T>();
    TypeDescription type;
    type.kind = kind;
    type.size = sizeof(T);
    if constexpr (std::is_default_constructible_v<T> && !std::is_array_v<T>) {
        type.construct = [](void* place) { ::new (place) T(); };
    }
    if constexpr (kind == Record || kind == Tuple || kind == Variant) {
        describeParts<T>(type, partsOf<T>());
    } else if constexpr (kind == Optional || kind == Array || kind == Sequence || kind == Set || kind == Map) {
        describeContainer<T>(type, partsOf<T>());
    }
    return type;
}

template <class T>
constinit const TypeDescription Described<T>::kType = makeDescription<T>();

/// The description of `T`, or null if it or anything in it lacks `fields`.
template <class T>
constexpr const TypeDescription* describe() noexcept {
    if constexpr (Describable<T>) {
        return &Described<T>::kType;
    } else {
        return nullptr;
    }
}

} // namespace gamekit::detail
