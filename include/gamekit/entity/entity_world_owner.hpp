#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/unwind.hpp"
#include "../core/keys.hpp"
#include "../fwd.hpp"

namespace gamekit {

namespace detail {
template <class E>
class BasicLifecycle;
template <class E>
class BasicTransition;
} // namespace detail

/// How an Entity reaches the World that owns it. Only World implements this.
class IEntityWorldOwner {
public:
    IEntityWorldOwner(const IEntityWorldOwner&) = delete;
    IEntityWorldOwner& operator=(const IEntityWorldOwner&) = delete;
    virtual ~IEntityWorldOwner() = default;

    /// Throws InvalidOperation if a member can't be disposed directly now, as during a query, phase or flush.
    virtual void beforeEntityDispose(Entity& entity) = 0;

    /// Releases a disposed member's id and indexed components. Disposal sees to this, so games need not call it.
    virtual void onEntityDisposed(Entity& entity) = 0;

private:
    friend Entity;
    friend World;
    friend detail::BasicLifecycle<Entity>;
    friend detail::BasicTransition<Entity>;

    IEntityWorldOwner() = default;

    virtual void beforeMemberChange(const detail::Site& site, const char* remedy) const = 0;
    virtual void release(Entity& member, detail::FirstError& errors) = 0;
    virtual void onActivityChanged(const Entity& member) noexcept = 0;
    virtual void onParentChanged(const Entity& member) noexcept = 0;
    virtual void onTransition(bool begins) noexcept = 0;
    [[nodiscard]] virtual void* findContext(const ContextKeyBase& key) const noexcept = 0;
};

} // namespace gamekit
