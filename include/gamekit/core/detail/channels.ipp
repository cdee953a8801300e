#pragma once

#include "channels.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY std::shared_ptr<Channel> Channels::find(const EventKeyBase& key) const noexcept {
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

GAMEKIT_DETAIL_BODY Channel& Channels::obtain(const EventKeyBase& key) {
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

GAMEKIT_DETAIL_BODY void Channels::clearListeners() const noexcept {
    for (const std::shared_ptr<Channel>& channel : all_) {
        channel->listeners.clear();
    }
}

GAMEKIT_DETAIL_BODY void Channels::reserveIndex() {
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

} // namespace gamekit::detail
