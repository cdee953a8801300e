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
    BasicSpot(E* entity) noexcept : object_{entity} {}
    BasicSpot(E& entity) noexcept : object_{&entity} {}

    BasicSpot(Membership& world, std::uint32_t index) noexcept
        : object_{index != kNoIndex ? world.objectAt(index) : nullptr}, world_{index != kNoIndex ? &world : nullptr},
          index_{index} {}

    explicit operator bool() const noexcept { return object_ != nullptr || world_ != nullptr; }

    bool operator==(const BasicSpot& other) const noexcept {
        return object_ != nullptr && other.object_ != nullptr ? object_ == other.object_ : index() == other.index();
    }

    /// Null if it has none. A hook may have built it since this spot was found.
    [[nodiscard]] E* object() const noexcept { return object_ != nullptr ? object_ : world_->objectAt(index_); }

    /// Null unless it is a member.
    [[nodiscard]] Membership* world() const noexcept { return object_ != nullptr ? nodeOf(*object_).owner : world_; }

    /// kNoIndex unless it is a member.
    [[nodiscard]] std::uint32_t index() const noexcept {
        if (object_ == nullptr) {
            return index_;
        }
        return nodeOf(*object_).owner != nullptr ? nodeOf(*object_).id.index() : kNoIndex;
    }

    [[nodiscard]] EntityState state() const noexcept {
        return object_ != nullptr ? nodeOf(*object_).state.get() : world_->stateOf(index_);
    }

    [[nodiscard]] bool isSwitchedOff() const noexcept {
        return object_ != nullptr ? nodeOf(*object_).state.isSwitchedOff() : world_->isSwitchedOff(index_);
    }

    [[nodiscard]] BasicSpot parent() const noexcept {
        return object_ != nullptr ? BasicSpot{nodeOf(*object_).parent} : kin(Membership::Kin::Parent);
    }

    /// A member's neighbour among the members.
    [[nodiscard]] BasicSpot kin(Membership::Kin which) const noexcept {
        return {*world(), world()->kinOf(index(), which)};
    }

    /// Its place among the children of a member.
    [[nodiscard]] std::uint64_t place() const noexcept {
        return world() != nullptr ? world()->placeOf(index()) : nodeOf(*object_).place;
    }

private:
    E* object_ = nullptr;
    Membership* world_ = nullptr;
    std::uint32_t index_ = kNoIndex;
};

using Spot = BasicSpot<Entity>;

} // namespace gamekit::detail
