#pragma once

#include "../ecs/world.hpp"
#include "detail/world_posts.hpp"
#include "handle.hpp"
#include "queue.hpp"

#include <cstdint>
#include <optional>
#include <type_traits>

/// Timers and messages. These calls work under the guard. In eachParallel, all but `deferPost` wait for the earlier
/// visits. They throw MissingRegistration if the World has no such Queue, and change nothing if they throw.
namespace gamekit::timers {

/// Adds a value that is due from `tick` on. For a message, give the current tick.
template <class T>
Handle post(World& world, const Key<T>& key, std::uint64_t tick, std::type_identity_t<T> value) {
    const char* const operation = "timers::post";
    const detail::Parcel<T> parcel{value};
    return detail::openPosts(operation, world, key).post({operation, &key}, tick, parcel);
}

/// Defers `post`, as a command among the others. Skipped if the Queue has gone by then.
template <class T>
void deferPost(World& world, const Key<T>& key, std::uint64_t tick, std::type_identity_t<T> value) {
    detail::DeferredPost<T>::record(gamekit::detail::WorldAccess::core(world), key, tick, value);
}

/// Drops a post. False if it has been taken or cancelled already, or the handle is null.
template <class T>
bool cancel(World& world, const Key<T>& key, Handle handle) {
    return detail::openPosts("timers::cancel", world, key).cancel(handle);
}

/// Removes and returns the next value that is due at `tick` or before: the earliest, and of those the first posted.
/// Empty if none is due.
template <class T>
[[nodiscard]] std::optional<T> takeDue(World& world, const Key<T>& key, std::uint64_t tick) {
    return detail::openPosts("timers::takeDue", world, key).takeDue(tick);
}

} // namespace gamekit::timers
