#pragma once

#include "../../core/detail/fail.hpp"
#include "entity_node.hpp"

#include <cstddef>
#include <memory>

namespace gamekit::detail {

/// An entity's children, in order. The loop's body may detach or dispose the child that it was given.
template <class E>
class ChildRange {
public:
    class Iterator {
    public:
        using value_type = E;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        explicit Iterator(const E& parent) noexcept : parent_{&parent} {
            if (E* first = nodeOf(parent).firstChild) {
                last_ = nodeOf(*nodeOf(*first).previousSibling).held;
                moveTo(first);
            }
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
                moveTo(following_.get());
            } else if (current_) {
                moveTo(nodeOf(*current_).nextSibling);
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
            return nodeOf(*parent_).state == EntityState::Disposed && nodeOf(*parent_).firstChild == nullptr;
        }

        void moveTo(E* child) noexcept {
            current_ = child != nullptr ? nodeOf(*child).held : nullptr;
            const E* sibling = child != nullptr ? nodeOf(*child).nextSibling : nullptr;
            following_ = sibling != nullptr ? nodeOf(*sibling).held : nullptr;
        }

        const E* parent_ = nullptr;
        std::shared_ptr<E> current_;
        std::shared_ptr<E> following_;
        std::shared_ptr<E> last_;
    };

    explicit ChildRange(const E& parent) noexcept : parent_{&parent}, alive_{parent.weak_from_this().lock()} {}

    [[nodiscard]] Iterator begin() const noexcept { return Iterator{*parent_}; }
    [[nodiscard]] Iterator end() const noexcept { return {}; }
    [[nodiscard]] bool empty() const noexcept { return nodeOf(*parent_).firstChild == nullptr; }

    [[nodiscard]] std::size_t size() const noexcept {
        std::size_t count = 0;
        for (const E* child = nodeOf(*parent_).firstChild; child != nullptr; child = nodeOf(*child).nextSibling) {
            ++count;
        }
        return count;
    }

private:
    const E* parent_;
    std::shared_ptr<const E> alive_;
};

} // namespace gamekit::detail
