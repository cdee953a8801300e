#pragma once

#include "../../core/detail/scratch.hpp"
#include "../../core/detail/vector.hpp"
#include "describable.hpp"
#include "type_description.hpp"

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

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
        Scratch elementPlace;
        Element& element = elementPlace.makeDefault<Element>();
        if constexpr (kKind == ValueKind::Map) {
            Scratch keyPlace;
            auto& key = keyPlace.makeDefault<typename T::key_type>();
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

    static void erase(void* container, std::size_t position) {
        auto entry = static_cast<T*>(container)->begin();
        for (; position != 0; --position) {
            ++entry;
        }
        static_cast<T*>(container)->erase(entry);
    }

    static const void* data(const void* container) {
        if constexpr (std::is_array_v<T>) {
            return container;
        } else {
            return as<T>(container).data();
        }
    }

    static void rekey(void* container, EditEntries edit, void* context) {
        T& items = *static_cast<T*>(container);
        Vector<typename T::node_type> nodes;
        nodes.reserve(items.size());
        Vector<Entry> entries(items.size());
        for (Entry& entry : entries) {
            const auto& node = nodes.push_back(items.extract(items.begin()));
            if constexpr (kKind == ValueKind::Map) {
                entry = {addressOf(node.key()), addressOf(node.mapped())};
            } else {
                entry = {nullptr, addressOf(node.value())};
            }
        }
        for (const std::size_t position : edit(context, entries)) {
            items.insert(items.end(), std::move(nodes[position]));
        }
    }
};

template <class T>
concept Fillable = std::is_default_constructible_v<T> && std::is_move_constructible_v<T>;

// Concepts, because older compilers report a bad parameter of a bare requires-expression as an error.
template <class T>
concept Hashed = requires { typename T::hasher; };

template <class T>
concept ComparesWithoutState = std::is_empty_v<typename T::key_compare> || std::is_empty_v<typename T::key_equal>;

template <class T>
concept HasUniqueKeys = requires(T& items, typename T::value_type item) { items.insert(std::move(item)).second; };

template <class T>
concept HasFillableKeys = !MapLike<T> || Fillable<typename T::key_type>;

template <class T, class Element>
concept Contiguous = std::is_array_v<T> || requires(const T& items) {
    { items.data() } -> std::same_as<const Element*>;
};

/// Only such keys are ever rewritten, so only their containers pay for the code that does it.
template <class T>
concept KeysMayHoldIds = requires(T& items) {
    items.extract(items.begin());
    requires kindOf<typename T::key_type>() >= ValueKind::Id;
};

template <class T, class Element>
constexpr void describeContainer(TypeDescription& type, TypeList<Element> /*parts*/) noexcept {
    using Access = ContainerAccess<T, Element>;
    type.unordered = Hashed<T>;
    type.uniqueKeys = HasUniqueKeys<T>;
    type.statelessComparison = ComparesWithoutState<T>;
    type.element = &Described<Element>::kType;
    type.count = &Access::count;
    type.visit = &Access::visit;
    if constexpr (Contiguous<T, Element>) {
        type.data = &Access::data;
    }
    if constexpr (std::is_array_v<T>) {
        type.length = std::extent_v<T>;
    } else if constexpr (Access::kKind == ValueKind::Array && Contiguous<T, Element>) {
        type.length = sizeof(T) == std::tuple_size_v<T> * sizeof(Element) ? std::tuple_size_v<T> : 0;
    }
    if constexpr (KeysMayHoldIds<T>) {
        type.rekey = &Access::rekey;
    }
    if constexpr (SetLike<T> || (SequenceLike<T> && std::is_nothrow_move_assignable_v<Element>)) {
        type.erase = &Access::erase;
    }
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

} // namespace gamekit::detail
