#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/owned.hpp"
#include "../core/entity_id.hpp"
#include "../core/keys.hpp"
#include "../ecs/world.hpp"
#include "../values/detail/describe.hpp"
#include "detail/tracking/tracked_copy.hpp"

#include <concepts>
#include <type_traits>

namespace gamekit {

/// Reports how one component's values differ from what they were at its last poll, whatever changed them. It keeps a
/// copy and compares, so nothing has to be marked; for a const component it skips the blocks in which none was set. It
/// feeds mirrors, such as grids and sprites, and is not simulation state. It may outlive its World.
template <class T>
class ChangeTracker {
    static_assert(std::is_copy_constructible_v<T>, "a ChangeTracker keeps copies, so the component must be copyable");
    static_assert(detail::Describable<T> || detail::Unpadded<T>,
                  "a ChangeTracker must tell values from padding: specialise gamekit::fields for the component");

public:
    /// Tracks a component or a relation's targets, starting from no values. Throws MissingRegistration if the World has
    /// no store for it.
    template <detail::NamedStoreKey Key>
        requires((detail::NamedRelationKey<Key> && std::same_as<T, EntityId>) ||
                 (detail::NamedComponentKey<Key> && std::same_as<detail::ValueOf<Key>, T>))
    ChangeTracker(const World& world, Key&& key)
        : copy_{detail::makeOwned<detail::TrackedCopy<T>>(detail::WorldAccess::core(world), key)} {}

    /// Calls `visitor(EntityId, const T* before, const T* after)` for each difference, in id order, under the guard.
    /// `before` is null for a value that was added, and `after` for one that was removed. Once the World is gone, all
    /// its values count as removed. If anything throws, the next poll goes on from the difference that was in hand.
    template <class Visitor>
    void poll(Visitor&& visitor) {
        static_assert(std::is_invocable_v<Visitor&, EntityId, const T*, const T*>,
                      "write the visitor as [](EntityId id, const T* before, const T* after)");
        static_assert(std::is_void_v<std::invoke_result_t<Visitor&, EntityId, const T*, const T*>>,
                      "a poll can't stop early: return nothing from the visitor");
        if (!copy_) {
            detail::fail<InvalidOperation>({"ChangeTracker::poll"},
                                           "the tracker has been moved from; assign it another");
        }
        copy_->poll(visitor);
    }

private:
    detail::Owned<detail::TrackedCopy<T>> copy_;
};

/// Takes the component's type from the key.
template <detail::NamedComponentKey Key>
ChangeTracker(const World&, Key&&) -> ChangeTracker<detail::ValueOf<Key>>;

/// A relation's values are its targets.
template <detail::NamedRelationKey Key>
ChangeTracker(const World&, Key&&) -> ChangeTracker<EntityId>;

} // namespace gamekit
