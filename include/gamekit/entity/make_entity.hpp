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
    if constexpr (std::same_as<Object, Entity>) {
        EntityPtr entity =
            std::allocate_shared<Entity>(detail::DisposingAllocator<Entity>{}, std::forward<Args>(args)...);
        detail::nodeOf(*entity).isPlain = true;
        return entity;
    } else {
        detail::Construction construction;
        auto object = std::allocate_shared<Object>(detail::DisposingAllocator<Object>{}, std::forward<Args>(args)...);
        construction.finish(*object, detail::kObjectType<Object>);
        return object;
    }
}

} // namespace gamekit
