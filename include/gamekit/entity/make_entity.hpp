#pragma once

#include "entity.hpp"

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace gamekit {

namespace detail {

/// Disposes an entity just before its destructor, while a subclass's hooks can still be reached.
template <class T>
struct DisposingAllocator {
    using value_type = T;

    DisposingAllocator() = default;
    template <class Other>
    DisposingAllocator(const DisposingAllocator<Other>& /*other*/) noexcept {}

    T* allocate(std::size_t count) { return std::allocator<T>{}.allocate(count); }
    void deallocate(T* memory, std::size_t count) noexcept { std::allocator<T>{}.deallocate(memory, count); }

    template <class Object>
    void destroy(Object* object) noexcept {
        if constexpr (std::is_base_of_v<Entity, Object>) {
            EntityAccess::disposeForDestructor<Entity>(*object);
        }
        object->~Object();
    }

    bool operator==(const DisposingAllocator&) const = default;
};

} // namespace detail

/// Builds an Entity or a subclass. Dropping its last owner disposes it, subclass hooks included.
template <std::derived_from<Entity> Object = Entity, class... Args>
[[nodiscard]] std::shared_ptr<Object> makeEntity(Args&&... args) {
    return std::allocate_shared<Object>(detail::DisposingAllocator<Object>{}, std::forward<Args>(args)...);
}

} // namespace gamekit
