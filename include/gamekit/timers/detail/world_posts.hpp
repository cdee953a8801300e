#pragma once

#include "../../ecs/world.hpp"
#include "../queue.hpp"

#include <cstdint>

namespace gamekit::timers::detail {

using gamekit::detail::Site;

template <class T>
Posts<T>* findPosts(gamekit::detail::WorldCore& world, const Key<T>& key) noexcept {
    void* const queue = world.contexts.addressOf(key);
    return queue != nullptr ? &QueueAccess::postsOf(*static_cast<Queue<T>*>(queue)) : nullptr;
}

[[noreturn]] GAMEKIT_DETAIL_COLD inline void failWithoutQueue(const Site& site) {
    gamekit::detail::fail<MissingRegistration>(site,
                                               "the World has no such queue; call world.setContext(KEY, {}) first");
}

/// The posts, to be changed. A visit of eachParallel first waits for the earlier ones.
template <class T>
Posts<T>& openPosts(const char* operation, World& world, const Key<T>& key) {
    gamekit::detail::WorldAccess::core(world).storage.guard.awaitKey(operation, key,
                                                                     "call it outside eachParallel, or use deferPost");
    Queue<T>* const queue = world.getContext(key);
    if (queue == nullptr) {
        failWithoutQueue({operation, &key});
    }
    return QueueAccess::postsOf(*queue);
}

/// A command that posts.
template <class T>
class DeferredPost : public gamekit::detail::Finisher {
public:
    static void record(gamekit::detail::WorldCore& world, const Key<T>& key, std::uint64_t tick, T& value) {
        if (world.commands.isDropping()) {
            return;
        }
        if (findPosts(world, key) == nullptr) {
            failWithoutQueue({kOperation, &key});
        }
        const gamekit::detail::CommandBuffer::Recording recording{world.commands};
        DeferredPost post{world, key, tick, value};
        gamekit::detail::CommandBatch& batch = world.commands.current();
        batch.add(gamekit::detail::Op::Finish, EntityId{}, nullptr,
                  static_cast<Finisher*>(batch.payloads.moveIn(post)));
    }

private:
    static constexpr const char* kOperation = "timers::deferPost";

    DeferredPost(gamekit::detail::WorldCore& world, const Key<T>& key, std::uint64_t tick, T& value)
        : Finisher{&deliver, &makeRoom}, world_{&world}, key_{&key}, tick_{tick}, parcel_{value} {}

    static const char* makeRoom(Finisher& self, gamekit::detail::CommandBatch& batch) {
        const auto& post = static_cast<DeferredPost&>(self);
        if (Posts<T>* const posts = findPosts(*post.world_, *post.key_)) {
            posts->expect(batch.commands.size());
        }
        return nullptr;
    }

    static void deliver(Finisher& self, gamekit::detail::FirstError& /*errors*/) {
        const auto& post = static_cast<DeferredPost&>(self);
        if (Posts<T>* const posts = findPosts(*post.world_, *post.key_)) {
            posts->receive({kOperation, post.key_}, post.tick_, post.parcel_);
        }
    }

    gamekit::detail::WorldCore* world_;
    const Key<T>* key_;
    std::uint64_t tick_;
    Parcel<T> parcel_;
};

} // namespace gamekit::timers::detail
