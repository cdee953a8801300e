#pragma once

#include "../../../core/detail/compiler.hpp"
#include "../../../core/detail/large_values.hpp"
#include "../../../core/detail/scratch.hpp"

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// Plain data: moving or destroying one runs no users' code and can't fail.
template <class T>
concept PlainData = std::is_trivially_copyable_v<T> && std::is_trivially_move_constructible_v<T>;

template <class T>
concept SmallPlainData = PlainData<T> && !Large<T>;

/// What code that doesn't know a component's type needs in order to handle its values.
struct ValueType {
    std::size_t size;
    std::size_t alignment;
    bool plain;
    void (*moveConstruct)(void* place, void* source);
    void (*moveAssign)(void* target, void* source); // null if the type has no assignment
    void (*destroy)(void* value) noexcept;
};

template <class T>
constexpr auto moveAssignerOf() noexcept -> void (*)(void*, void*) {
    if constexpr (std::is_move_assignable_v<T>) {
        return [](void* target, void* source) { *static_cast<T*>(target) = std::move(*static_cast<T*>(source)); };
    } else {
        return nullptr;
    }
}

template <class T>
void moveConstructAt(void* place, void* source) {
    ::new (place) T(std::move(*static_cast<T*>(source)));
}

template <class T>
inline constexpr ValueType kValueType{sizeof(T),           alignof(T),          PlainData<T>,
                                      &moveConstructAt<T>, moveAssignerOf<T>(), &destroyValue<T>};

/// memcpy, without the call for the sizes that components usually have.
GAMEKIT_DETAIL_HOT void copyValueBytes(std::byte* to, const void* source, std::size_t size) noexcept {
    const auto* const from = static_cast<const std::byte*>(source);
    if (size >= 8 && size <= 16) {
        std::memcpy(to, from, 8);
        std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size == 4) {
        std::memcpy(to, from, 4);
    } else {
        std::memcpy(to, from, size);
    }
}

} // namespace gamekit::detail
