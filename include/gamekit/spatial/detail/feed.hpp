#pragma once

#include "../../core/detail/owned.hpp"
#include "../../ecs/world.hpp"
#include "../../state/change_tracker.hpp"

#include <cstddef>
#include <type_traits>
#include <utility>

namespace gamekit::spatial::detail {

/// Whether a tracker finds the key's changes without reading the values that stay as they are.
template <class Key>
inline constexpr bool kIsCheapToTrack = std::is_const_v<typename Key::Value>;

/// What a Grid is following: one key of one World, read in one way.
class Feed {
public:
    Feed(const World& world, const KeyBase& key, const void* kind) noexcept : world_{&world}, key_{&key}, kind_{kind} {}
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;
    virtual ~Feed() = default;

    [[nodiscard]] bool follows(const World& world, const KeyBase& key, const void* kind) const noexcept {
        return world_ == &world && key_ == &key && kind_ == kind;
    }

private:
    const World* world_;
    const KeyBase* key_;
    const void* kind_;
};

template <class Key, class Locate>
class TrackerFeed final : public Feed {
public:
    static inline char kind = 0; // its address tells the instantiations apart

    TrackerFeed(const World& world, const Key& key) : Feed{world, key, &kind}, tracker{world, key} {}

    decltype(ChangeTracker{std::declval<const World&>(), std::declval<const Key&>()}) tracker;
    std::size_t values = 0; // that the tracker knows of
};

} // namespace gamekit::spatial::detail
