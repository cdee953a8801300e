#pragma once

#include "../core/entity_id.hpp"
#include "../entity/entity.hpp"
#include "../fwd.hpp"

#include <concepts>
#include <memory>

namespace gamekit {

namespace detail {
class CommandBuffer;
class Objects;
} // namespace detail

/// A parameter that takes a World's member as `EntityId`, `Entity&`, `Entity*` or `EntityPtr`. It borrows; don't
/// store it. A null pointer counts as the null id.
class MemberRef {
public:
    /// Refers to the member with this id.
    MemberRef(EntityId id) noexcept : id_{id} {}

    /// Refers to `entity`.
    MemberRef(const Entity& entity) noexcept : object_{&entity} {}

    /// Refers to `*entity`.
    MemberRef(const Entity* entity) noexcept : object_{entity} {}

    /// Refers to `*entity`.
    template <std::derived_from<Entity> Object>
    MemberRef(const std::shared_ptr<Object>& entity) noexcept : object_{entity.get()} {}

private:
    friend detail::CommandBuffer;
    friend detail::Objects;

    const Entity* object_ = nullptr;
    EntityId id_;
};

} // namespace gamekit
