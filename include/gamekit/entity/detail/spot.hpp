#pragma once

#include "entity_node.hpp"
#include "membership.hpp"

#include <cstdint>

namespace gamekit::detail {

/// A position in a tree: an object, or a member that has none. Walks go by spots, so that they build nothing.
template <class E>
class BasicSpot {
public:
    BasicSpot() = default;
    GAMEKIT_DETAIL_HOT BasicSpot(E* entity) noexcept : holder_{entity} {}
    GAMEKIT_DETAIL_HOT BasicSpot(E& entity) noexcept : holder_{&entity} {}

    BasicSpot(Membership& world, std::uint32_t index) noexcept {
        if (index != kNoIndex) {
            E* const object = world.objectAt(index);
            holder_ = object != nullptr ? static_cast<void*>(object) : &world;
            index_ = object != nullptr ? kNoIndex : index;
        }
    }

    GAMEKIT_DETAIL_HOT explicit operator bool() const noexcept { return holder_ != nullptr; }

    GAMEKIT_DETAIL_HOT bool operator==(const BasicSpot& other) const noexcept {
        return isObject() && other.isObject() ? holder_ == other.holder_ : index() == other.index();
    }

    /// Null if it has none. A hook may have built it since this spot was found.
    [[nodiscard]] GAMEKIT_DETAIL_HOT E* object() const noexcept {
        return isObject() ? static_cast<E*>(holder_) : world()->objectAt(index_);
    }

    /// Null unless it is a member.
    [[nodiscard]] GAMEKIT_DETAIL_HOT Membership* world() const noexcept {
        return isObject() ? node().owner : static_cast<Membership*>(holder_);
    }

    /// kNoIndex unless it is a member.
    [[nodiscard]] std::uint32_t index() const noexcept {
        return isObject() && holder_ != nullptr && node().owner != nullptr ? node().id.index() : index_;
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT EntityState state() const noexcept {
        return isObject() ? node().state.get() : world()->stateOf(index_);
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isSwitchedOff() const noexcept {
        return isObject() ? node().state.isSwitchedOff() : world()->isSwitchedOff(index_);
    }

    [[nodiscard]] GAMEKIT_DETAIL_HOT BasicSpot parent() const noexcept {
        return isObject() ? BasicSpot{node().parent} : kin(Membership::Kin::Parent);
    }

    /// A member's neighbour among the members.
    [[nodiscard]] BasicSpot kin(Membership::Kin which) const noexcept {
        return {*world(), world()->kinOf(index(), which)};
    }

    /// Its place among the children of a member.
    [[nodiscard]] std::uint64_t place() const noexcept {
        return world() != nullptr ? world()->placeOf(index()) : node().place;
    }

private:
    [[nodiscard]] GAMEKIT_DETAIL_HOT bool isObject() const noexcept { return index_ == kNoIndex; }
    [[nodiscard]] GAMEKIT_DETAIL_HOT const EntityNode& node() const noexcept {
        return nodeOf(*static_cast<const E*>(holder_));
    }

    // Two words, so that it travels in registers.
    void* holder_ = nullptr; // the object, or else the member's World
    std::uint32_t index_ = kNoIndex;
};

using Spot = BasicSpot<Entity>;

} // namespace gamekit::detail
