#pragma once

#include "../fwd.hpp"

namespace gamekit {

/// The World that owns an Entity, as far as disposal goes. Only World implements this.
class IEntityWorldOwner {
public:
    IEntityWorldOwner(const IEntityWorldOwner&) = delete;
    IEntityWorldOwner& operator=(const IEntityWorldOwner&) = delete;
    virtual ~IEntityWorldOwner() = default;

    /// Throws InvalidOperation if a member can't be disposed directly now, as during a query, phase or flush.
    virtual void beforeEntityDispose(Entity& entity) = 0;

    /// Throws InvalidOperation for a member that has not been disposed. Disposal itself releases a member's id and
    /// indexed components, so games need not call this.
    virtual void onEntityDisposed(Entity& entity) = 0;

private:
    friend World;

    IEntityWorldOwner() = default;
};

} // namespace gamekit
