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
    [[nodiscard]] std::shared_ptr<Channel> find(const EventKeyBase& key) const noexcept;

    Channel& obtain(const EventKeyBase& key);

    void clearListeners() const noexcept;

private:
    static constexpr std::size_t kMostScanned = 8;

    void reserveIndex();

    Vector<std::shared_ptr<Channel>> all_;
    Owned<HashIndex<std::uint32_t>> index_; // of positions, counted from 1
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "channels.ipp"
#endif
