#pragma once

#include "../keys.hpp"
#include "hash_index.hpp"
#include "listener_list.hpp"
#include "owned.hpp"

#include <cstddef>
#include <utility>

namespace gamekit::detail {

/// A scope's listeners by key, in the order that the keys were first used. A few are scanned, and many are indexed.
class Channels {
public:
    Channels() = default;
    Channels(Channels&& other) noexcept : first_{std::move(other.first_)}, index_{std::move(other.index_)} {}
    ~Channels();

    /// Null if nobody has listened to the key.
    [[nodiscard]] GAMEKIT_DETAIL_HOT ListenerList* find(const EventKeyBase& key) const noexcept {
        Channel* channel = first_.get();
        if (index_) [[unlikely]] {
            channel = index_->all.find(hashOfAddress(&key), [&](const Channel* found) { return found->key == &key; });
        }
        while (channel != nullptr && channel->key != &key) {
            channel = channel->next.get();
        }
        return channel != nullptr ? &channel->listeners : nullptr;
    }

    ListenerList& obtain(const EventKeyBase& key);

    void clearListeners() const noexcept;

private:
    static constexpr std::size_t kMostScanned = 8;

    struct Channel {
        const EventKeyBase* key = nullptr;
        ListenerList listeners;
        Owned<Channel> next;
    };

    struct Index {
        HashIndex<Channel*> all;
        Channel* last = nullptr;
    };

    void buildIndex();

    Owned<Channel> first_;
    Owned<Index> index_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "channels.ipp"
#endif
