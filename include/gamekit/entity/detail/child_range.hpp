#pragma once

#include "../../core/detail/fail.hpp"
#include "entity_node.hpp"
#include "siblings.hpp"
#include "spot.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace gamekit::detail {

/// An entity's children, in order. The loop's body may detach or dispose the child that it was given. The loop
/// builds the objects of members that have none.
template <class E>
class ChildRange {
    using Order = BasicSiblings<E>;

public:
    class Iterator {
    public:
        using value_type = E;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        explicit Iterator(E& parent) : parent_{&parent} {
            if (const Membership* world = nodeOf(parent).owner) {
                world->awaitTurn();
            }
            last_ = share(Order::last(parent));
            moveTo(share(Order::first(parent)));
        }

        E& operator*() const noexcept { return *current_; }
        E* operator->() const noexcept { return current_.get(); }
        bool operator==(const Iterator& other) const noexcept { return current_ == other.current_; }

        Iterator& operator++() {
            const bool finished = !following_ || current_ == last_;
            // Letting go of a former child may dispose it, and its hooks may remove others.
            while (dropIfGone(current_) || dropIfGone(following_) || dropIfGone(last_)) {
            }
            if (finished || parentIsGone()) {
                moveTo(nullptr);
            } else if (following_) {
                moveTo(following_);
            } else if (current_) {
                moveTo(share(Order::next(*current_)));
            } else {
                fail<InvalidOperation>({"Entity::children"}, "both the current child and the next one left during "
                                                             "the loop; use disposeDeferred, or copy the list first");
            }
            return *this;
        }

        Iterator operator++(int) {
            Iterator before = *this;
            ++*this;
            return before;
        }

    private:
        bool dropIfGone(std::shared_ptr<E>& child) const noexcept {
            const bool gone = child && nodeOf(*child).parent != parent_;
            if (gone) {
                child.reset();
            }
            return gone;
        }

        [[nodiscard]] bool parentIsGone() const noexcept {
            return parent_->state() == EntityState::Disposed && !Order::first(*parent_);
        }

        static std::shared_ptr<E> share(BasicSpot<E> child) {
            if (!child) {
                return nullptr;
            }
            return nodeOf(child.object() != nullptr ? *child.object() : child.world()->buildObjectAt(child.index()))
                .held;
        }

        void moveTo(std::shared_ptr<E> child) {
            following_ = child ? share(Order::next(*child)) : nullptr;
            current_ = std::move(child);
        }

        E* parent_ = nullptr;
        std::shared_ptr<E> current_;
        std::shared_ptr<E> following_;
        std::shared_ptr<E> last_;
    };

    explicit ChildRange(const E& parent) noexcept
        : parent_{const_cast<E*>(&parent)}, alive_{parent.weak_from_this().lock()} {}

    [[nodiscard]] Iterator begin() const { return Iterator{*parent_}; }
    [[nodiscard]] Iterator end() const noexcept { return {}; }
    [[nodiscard]] bool empty() const noexcept {
        return nodeOf(*parent_).firstUnowned == nullptr && firstMember() == kNoIndex;
    }

    [[nodiscard]] std::size_t size() const noexcept {
        std::size_t count = 0;
        for (const E* child = nodeOf(*parent_).firstUnowned; child != nullptr; child = nodeOf(*child).nextUnowned) {
            ++count;
        }
        for (std::uint32_t child = firstMember(); child != kNoIndex; ++count) {
            child = nodeOf(*parent_).owner->kinOf(child, Membership::Kin::Next);
        }
        return count;
    }

private:
    [[nodiscard]] std::uint32_t firstMember() const noexcept {
        const auto& node = nodeOf(*parent_);
        return node.owner != nullptr ? node.owner->kinOf(node.id.index(), Membership::Kin::FirstChild) : kNoIndex;
    }

    E* parent_;
    std::shared_ptr<const E> alive_;
};

} // namespace gamekit::detail
