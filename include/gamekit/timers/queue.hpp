#pragma once

#include "../core/keys.hpp"
#include "../values/value_codec.hpp"
#include "detail/posts.hpp"
#include "handle.hpp"

#include <cstddef>
#include <optional>
#include <type_traits>

namespace gamekit::timers {

namespace detail {
struct QueueAccess;
}

/// Values that wait for their ticks, as a context of a World. The functions of this namespace change it. Copies share
/// what they have in common, so a snapshot of it is quick however much is waiting.
template <class T>
class Queue {
    static_assert(std::is_copy_constructible_v<T> && !std::is_const_v<T>,
                  "a posted value is simulation state, so it must be copyable and not const");

public:
    /// How many posts wait, due or not.
    [[nodiscard]] std::size_t size() const noexcept { return posts_.size(); }

    /// True until the post is taken or cancelled.
    [[nodiscard]] bool contains(Handle handle) const noexcept { return posts_.contains(handle); }

private:
    friend detail::QueueAccess;

    detail::Posts<T> posts_;
};

/// Names a Queue. Add it to the Schema and set it on the World, as any other context.
template <class T>
using Key = ContextKey<Queue<T>>;

namespace detail {

struct QueueAccess {
    template <class AnyQueue>
    static auto& postsOf(AnyQueue& queue) noexcept {
        return queue.posts_;
    }
};

} // namespace detail
} // namespace gamekit::timers

/// A Queue is simulation state, and the ids in its values are references.
template <class T>
struct gamekit::ValueCodec<gamekit::timers::Queue<T>> {
    /// Its posts, in the order that they will be taken.
    static timers::detail::PostList<T> encode(const timers::Queue<T>& queue) {
        return timers::detail::QueueAccess::postsOf(queue).list();
    }

    /// Sorts the posts, and gives a new number to each that lacks one of its own.
    static std::optional<timers::Queue<T>> decode(timers::detail::PostList<T> list) {
        timers::Queue<T> queue;
        if (!timers::detail::QueueAccess::postsOf(queue).fill(list)) {
            return std::nullopt;
        }
        return queue;
    }
};
