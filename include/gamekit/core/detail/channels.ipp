#pragma once

#include "channels.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY Channels::~Channels() {
    while (first_) { // without recursion
        first_ = std::move(first_->next);
    }
}

GAMEKIT_DETAIL_BODY ListenerList& Channels::obtain(const EventKeyBase& key) {
    if (ListenerList* const listeners = find(key)) {
        return *listeners;
    }
    Owned<Channel>* end = index_ ? &index_->last->next : &first_;
    std::size_t scanned = 0;
    for (; *end; end = &(*end)->next) {
        ++scanned;
    }
    if (scanned == kMostScanned) {
        buildIndex();
    }
    Owned<Channel> added = makeOwned<Channel>();
    added->key = &key;
    if (index_) {
        index_->all.add(hashOfAddress(&key), added.get());
        index_->last = added.get();
    }
    *end = std::move(added);
    return (*end)->listeners;
}

GAMEKIT_DETAIL_BODY void Channels::clearListeners() const noexcept {
    for (Channel* channel = first_.get(); channel != nullptr; channel = channel->next.get()) {
        channel->listeners.clear();
    }
}

GAMEKIT_DETAIL_BODY void Channels::buildIndex() {
    Owned<Index> index = makeOwned<Index>();
    for (Channel* channel = first_.get(); channel != nullptr; channel = channel->next.get()) {
        index->all.add(hashOfAddress(channel->key), channel);
        index->last = channel;
    }
    index_ = std::move(index);
}

} // namespace gamekit::detail
