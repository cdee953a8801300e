#pragma once

#include "../core/detail/fail.hpp"
#include "../fwd.hpp"

#include <concepts>
#include <memory>

namespace gamekit {

/// A parameter that takes an entity as `Entity&`, `Entity*` or `EntityPtr`. It borrows; don't store it.
class EntityRef {
public:
    /// Refers to `entity`.
    EntityRef(Entity& entity) noexcept : entity_{&entity} {}

    /// Refers to `*entity`. The call that receives a null one throws.
    EntityRef(Entity* entity) noexcept : entity_{entity} {}

    /// Refers to `*entity`. The call that receives a null one throws.
    template <std::derived_from<Entity> Object>
    EntityRef(const std::shared_ptr<Object>& entity) noexcept : entity_{entity.get()} {}

private:
    friend Entity;
    friend World;

    [[nodiscard]] Entity& require(const char* operation) const {
        if (entity_ == nullptr) {
            detail::fail<StaleHandle>({operation}, "the entity is null; check the pointer first");
        }
        return *entity_;
    }

    Entity* entity_;
};

} // namespace gamekit
