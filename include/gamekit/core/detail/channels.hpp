#pragma once

#include "../keys.hpp"
#include "hash_index.hpp"
#include "listener_list.hpp"
#include "owned.hpp"
#include "vector.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace gamekit::detail {

struct Channel {
    const EventKeyBase* key = nullptr;
    ListenerList listeners;
};

/// A scope's listeners by key, in the order that the keys were first used. A few are scanned, and many are indexed.
class Channels {
public:
    /// Null if nobody has listened to the key.
    [[nodiscard]] std::shared_ptr<Channel> find(const EventKeyBase& key) const noexcept {
        if (index_) {
            const std::uint32_t number =
                index_->find(hashOfAddress(&key), [&](std::uint32_t found) { return all_[found - 1]->key == &key; });
            return number != 0 ? all_[number - 1] : nullptr;
        }
        for (const std::shared_ptr<Channel>& channel : all_) {
            if (channel->key == &key) {
                return channel;
            }
        }
        return nullptr;
    }

    Channel& obtain(const EventKeyBase& key) {
        if (const std::shared_ptr<Channel> channel = find(key)) {
            return *channel;
        }
        reserveIndex();
        all_.push_back(makeShared<Channel>());
        all_.back()->key = &key;
        if (index_) {
            index_->add(hashOfAddress(&key), static_cast<std::uint32_t>(all_.size()));
        }
        return *all_.back();
    }

    void clearListeners() const noexcept {
        for (const std::shared_ptr<Channel>& channel : all_) {
            channel->listeners.clear();
        }
    }

private:
    static constexpr std::size_t kMostScanned = 8;

    void reserveIndex() {
        if (!index_ && all_.size() == kMostScanned) {
            auto index = makeOwned<HashIndex<std::uint32_t>>();
            for (std::uint32_t number = 1; number <= kMostScanned; ++number) {
                index->add(hashOfAddress(all_[number - 1]->key), number);
            }
            index_ = std::move(index);
        }
        if (index_) {
            index_->reserveMore();
        }
    }

    Vector<std::shared_ptr<Channel>> all_;
    Owned<HashIndex<std::uint32_t>> index_; // of positions, counted from 1
};

} // namespace gamekit::detail
