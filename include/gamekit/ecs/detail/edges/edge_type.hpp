#pragma once

#include "../../../core/entity_id.hpp"
#include "../stores/copyable_type.hpp"

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace gamekit::detail {

/// One edge from a member. Files, definitions and clones carry a member's edges as a list of these, like any value.
template <class T>
struct ListedEdge {
    EntityId to;
    T value;
};

template <class T>
using EdgeList = std::vector<ListedEdge<T>>;

/// What code that doesn't know an edge's type needs.
struct EdgeType {
    const ValueType* value;
    std::size_t (*count)(const void* list) noexcept;
    void* (*at)(void* list, std::size_t position, EntityId& to) noexcept; // gives the value
    // Only a Schema has these: a type may claim to be copyable, and fail to compile when it is copied.
    const CopyableType* copyable = nullptr;
    void (*append)(void* list, EntityId to, const void* value) = nullptr;
    void (*makeList)(void* place) = nullptr;
};

template <class T, bool Copies>
constexpr EdgeType makeEdgeType() noexcept {
    static_assert(std::is_nothrow_move_constructible_v<T> && !std::is_const_v<T>,
                  "an edge's value must be movable without throwing");
    EdgeType type{&kValueType<T>,
                  [](const void* list) noexcept { return static_cast<const EdgeList<T>*>(list)->size(); },
                  [](void* list, std::size_t position, EntityId& to) noexcept -> void* {
                      ListedEdge<T>& edge = (*static_cast<EdgeList<T>*>(list))[position];
                      to = edge.to;
                      return std::addressof(edge.value);
                  }};
    if constexpr (Copies) {
        type.copyable = &kCopyableType<T>;
        type.append = [](void* list, EntityId to, const void* value) {
            static_cast<EdgeList<T>*>(list)->push_back({to, *static_cast<const T*>(value)});
        };
        type.makeList = [](void* place) { ::new (place) EdgeList<T>{}; };
    }
    return type;
}

template <class T, bool Copies = false>
inline constexpr EdgeType kEdgeType = makeEdgeType<T, Copies>();

} // namespace gamekit::detail
